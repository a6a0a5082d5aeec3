//! `parlor notices`: the licences ask that their texts go wherever the binary goes.

use std::io::Write;

use anyhow::Result;

use crate::cli::Status;

pub fn print() -> Result<Status> {
    std::io::stdout().write_all(include_bytes!("../../THIRD-PARTY-NOTICES"))?;
    Ok(Status::Answered)
}
