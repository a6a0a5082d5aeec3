//! The commands of each game: their flags, and the records that they print.

pub mod completions;
pub mod life;
pub mod merge;
pub mod notices;
pub mod spoof;
pub mod tangram;
