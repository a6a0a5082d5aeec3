//! RLE, plaintext, Life 1.05 and 1.06, macrocell, apgcodes and rules.
#![no_main]

use parlor_formats::patterns::Patterns;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| parlor_fuzz::read(&Patterns::default(), bytes));
