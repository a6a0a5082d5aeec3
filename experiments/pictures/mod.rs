//! Figures for web pages: inline SVG, each with a sentence that says what it shows.

mod charts;
mod heat_map;
pub mod life;
pub mod spoof;
pub mod tangram;
