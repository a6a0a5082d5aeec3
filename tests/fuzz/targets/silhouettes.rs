//! Encodings, tables, numbers, WKT, GeoJSON, SVG and pictures.
#![no_main]

use parlor_fuzz::input::silhouettes::Silhouettes;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| parlor_fuzz::read(&Silhouettes, bytes));
