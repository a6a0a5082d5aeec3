//! Encodings, tables, numbers, WKT, GeoJSON, SVG and pictures.
#![no_main]

use parlor_formats::silhouettes::Silhouettes;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let pieces = parlor_tangram::PieceSet::tangram();
    parlor_fuzz::read(&Silhouettes { pieces }, bytes);
});
