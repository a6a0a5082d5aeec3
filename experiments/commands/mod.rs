//! The commands of each game: their flags, and the records that they print.

pub mod life;
pub mod merge;
pub mod spoof;
pub mod tangram;
