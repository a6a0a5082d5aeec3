//! Spoof's charts.

pub mod crib_sheet;
pub mod solving;
pub mod strategy;
pub mod tournament;
