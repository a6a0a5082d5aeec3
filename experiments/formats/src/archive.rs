//! Gzip, zip and tar, unpacked in memory within one limit.

use std::io::{self, Cursor, Read};

use flate2::read::MultiGzDecoder;

use crate::options::too_large;
use crate::{Cause, ReadOptions};

const TAR_MARK_AT: usize = 257;
/// What a member counts as at least, so that countless empty ones reach the limit too.
const LEAST_SIZE: u64 = 128;

/// A file of an archive, with its path there. It has no bytes if it was not wanted.
pub struct Member {
    pub path: String,
    pub bytes: Option<Result<Vec<u8>, Cause>>,
}

/// Counts all that is unpacked from one input.
pub struct Unpacker {
    limit: u64,
    left: u64,
}

impl Unpacker {
    pub fn new(options: ReadOptions) -> Self {
        let limit = options.max_bytes();
        Self { limit, left: limit }
    }

    fn spend(&mut self, size: u64) -> Result<(), Cause> {
        let left = self.left.checked_sub(size.max(LEAST_SIZE));
        self.left = left.ok_or_else(|| too_large("the file unpacks to", self.limit))?;
        Ok(())
    }

    /// The outer error is the limit, which ends the whole input.
    fn read(&mut self, packed: impl Read) -> Result<io::Result<Vec<u8>>, Cause> {
        let mut bytes = Vec::new();
        let outcome = packed
            .take(self.left.saturating_add(1))
            .read_to_end(&mut bytes);
        self.spend(bytes.len() as u64)?;
        Ok(outcome.map(|_| bytes))
    }

    /// `bytes` as they are, unless they are gzipped.
    pub fn gunzip(&mut self, bytes: Vec<u8>) -> Result<Vec<u8>, Cause> {
        if !bytes.starts_with(b"\x1f\x8b") {
            return Ok(bytes);
        }
        let unpacked = self.read(MultiGzDecoder::new(&bytes[..]))?;
        Ok(unpacked.map_err(|error| format!("the gzip file is damaged or cut short: {error}"))?)
    }

    /// In the archive's order. `None` if `bytes` are no archive.
    pub fn members(
        &mut self,
        bytes: &[u8],
        is_wanted: impl Fn(&str) -> bool,
    ) -> Result<Option<Vec<Member>>, Cause> {
        let (start, rest) = bytes.split_at(TAR_MARK_AT.min(bytes.len()));
        if rest.starts_with(b"ustar") && start.contains(&0) {
            return Ok(Some(tar_members(bytes, is_wanted)));
        } else if !matches!(bytes, [b'P', b'K', 3, 4, ..] | [b'P', b'K', 5, 6, ..]) {
            return Ok(None);
        }
        let archive = zip::ZipArchive::new(Cursor::new(bytes));
        let mut archive =
            archive.map_err(|it| format!("the zip file is damaged or cut short: {it}"))?;
        let mut members = Vec::new();
        for index in 0..archive.len() {
            let entry = archive
                .by_index_raw(index)
                .map_err(|it| format!("the zip file is damaged: {it}"))?;
            let (path, is_file) = (
                entry.name().map_err(Cause::invalid)?.into_owned(),
                entry.is_file(),
            );
            drop(entry);
            if path == "[Content_Types].xml" || path == "mimetype" {
                return Err("the file is a workbook or a document; save it as CSV or text".into());
            } else if path.ends_with('/') {
                continue;
            }
            let mut bytes = None;
            if is_file && is_wanted(&path) {
                let read = match archive.by_index(index) {
                    Ok(file) => self.read(file)?,
                    Err(error) => Err(error.into()),
                };
                bytes = Some(read.map_err(|it| format!("it cannot be unpacked: {it}").into()));
            }
            members.push(Member { path, bytes });
        }
        Ok(Some(members))
    }
}

/// Damage ends the list with a member that has no path, so the files before it are kept.
fn tar_members(bytes: &[u8], is_wanted: impl Fn(&str) -> bool) -> Vec<Member> {
    let (mut archive, mut members) = (tar::Archive::new(bytes), Vec::new());
    let mut read_all = || -> io::Result<()> {
        for entry in archive.entries()? {
            let mut entry = entry?;
            let (kind, path) = (
                entry.header().entry_type(),
                String::from_utf8_lossy(&entry.path_bytes()).into_owned(),
            );
            let mut bytes = None;
            if kind.is_dir() || kind.is_pax_global_extensions() {
                continue;
            } else if kind.is_file() && is_wanted(&path) {
                let mut read = Vec::new();
                if (entry.read_to_end(&mut read)? as u64) < entry.size() {
                    return Err(io::Error::other(format!("it ends within {path}")));
                }
                bytes = Some(Ok(read));
            }
            members.push(Member { path, bytes });
        }
        let has_end = bytes.ends_with(&[0; 512]);
        has_end
            .then_some(())
            .ok_or_else(|| io::Error::other("it has no end mark"))
    };
    if let Err(error) = read_all() {
        let cause = format!("the tar file is damaged or cut short: {error}");
        members.push(Member {
            path: String::new(),
            bytes: Some(Err(cause.into())),
        });
    }
    members
}
