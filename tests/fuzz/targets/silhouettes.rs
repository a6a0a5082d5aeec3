//! Encodings, tables, numbers, WKT, GeoJSON, SVG and pictures.
#![no_main]

use parlor_formats::silhouettes::Silhouettes;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    parlor_fuzz::read(&Silhouettes, bytes);
});
