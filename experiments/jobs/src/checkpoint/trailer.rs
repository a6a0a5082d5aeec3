//! The line after a run's entries, by which a missing or altered one is noticed.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;

use sha2::{Digest, Sha256};

use super::stored::read_line;

/// How the trailer starts, and no entry does.
pub(super) const START: &[u8] = b"{\"entries\":";

/// The trailer for the lines of `text` that come before any trailer, and the one that is there.
pub(super) fn of(mut text: impl BufRead) -> io::Result<(Vec<u8>, Option<Vec<u8>>)> {
    let (mut hash, mut lines) = (Sha256::new(), 0u64);
    let stored = loop {
        match read_line(&mut text)? {
            Some(line) if !line.starts_with(START) => hash.update(line),
            stored => break stored,
        }
        lines += 1;
    };
    let (entries, hash) = (lines.saturating_sub(1), hex::encode(hash.finalize()));
    let trailer = serde_json::json!({ "entries": entries, "sha256": hash });
    Ok((format!("{trailer}\n").into(), stored))
}

pub(super) fn of_file(path: &Path) -> io::Result<(Vec<u8>, Option<Vec<u8>>)> {
    of(BufReader::new(File::open(path)?))
}

/// Adds all of `file` to `hash`, as far as it can be read, and returns how many bytes that was.
pub(super) fn feed(hash: &mut Sha256, file: impl Read) -> io::Result<u64> {
    let (mut file, mut length) = (BufReader::with_capacity(1 << 16, file), 0);
    while let count @ 1.. = file.fill_buf()?.len() {
        hash.update(file.buffer());
        file.consume(count);
        length += count as u64;
    }
    Ok(length)
}

pub(crate) fn sha256(file: File) -> io::Result<String> {
    let mut hash = Sha256::new();
    feed(&mut hash, file).map(|_| hex::encode(hash.finalize()))
}
