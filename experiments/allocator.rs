//! The system's allocator, except that a small block grows by moving to a new one.
//!
//! glibc's `realloc` bypasses the thread's cache and locks the heap that the block came from. Once
//! a few blocks have passed between threads, as a batch's items do, the threads queue for that lock.

// An allocator can only be written as unsafe code.
#![allow(unsafe_code)]

use std::alloc::{GlobalAlloc, Layout, System};

/// The largest block that glibc keeps in a thread's cache.
const SMALL: usize = 1024;

struct Allocator;

#[global_allocator]
static ALLOCATOR: Allocator = Allocator;

// SAFETY: every block comes from `System` and goes back to it with the same layout, and each method
// passes on its caller's promises unchanged.
unsafe impl GlobalAlloc for Allocator {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        unsafe { System.alloc(layout) }
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        unsafe { System.alloc_zeroed(layout) }
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        unsafe { System.dealloc(block, layout) }
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        if layout.size() > SMALL {
            return unsafe { System.realloc(block, layout, size) };
        }
        // SAFETY: the caller promises that `size` is above 0 and valid at this alignment. Both
        // blocks are live during the copy, so they do not overlap.
        unsafe {
            let moved = System.alloc(Layout::from_size_align_unchecked(size, layout.align()));
            if !moved.is_null() {
                moved.copy_from_nonoverlapping(block, layout.size().min(size));
                System.dealloc(block, layout);
            }
            moved
        }
    }
}

#[test]
fn a_block_keeps_its_contents_and_alignment_as_it_grows_and_shrinks() {
    #[derive(Clone, Copy)]
    #[repr(align(64))]
    struct Wide(usize);
    let mut items = Vec::new();
    for length in (1..40).chain((1..40).rev()) {
        items.reserve_exact(1);
        items.resize(length, Wide(length - 1));
        items.shrink_to_fit();
        assert!(items.as_ptr().is_aligned());
        assert!(items.iter().map(|item| item.0).eq(0..length));
    }
}
