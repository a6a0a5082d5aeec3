//! What the fuzz targets share.

use parlor_formats::{Input, Reader, find_files, items_in};

/// Reads `bytes` as a file, and every item in it. Errors are fine; a panic or a hang is not.
pub fn read(reader: &impl Reader, bytes: &[u8]) {
    let files = find_files(&[Input::memory("input", bytes)], &[], |_| false, &());
    for item in items_in(reader, files, Default::default()).flatten() {
        reader.parse_item(item, &());
    }
}
