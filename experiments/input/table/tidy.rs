//! Cutting a table's text into records, before they are cut into cells.

use std::collections::VecDeque;
use std::io::{self, BufRead, Cursor, Read};

use crate::input::reading::too_large;
use crate::input::source::cause_of;

/// Passes on whole records. It drops blank lines, and the spaces that people put before an opening
/// quote, which would make it part of the cell. It ends at a quote that is never closed, which
/// would swallow the rest of the file.
pub(super) struct Tidy<R> {
    text: R,
    delimiter: u8,
    max_bytes: u64,
    record: Cursor<Vec<u8>>,
    /// The last line read.
    pub line: u64,
    /// The line that each record passed on starts on, until that is taken.
    pub starts: VecDeque<u64>,
    /// Why it ended early, and where.
    pub fault: Option<(u64, String)>,
    has_ended: bool,
}

impl<R: BufRead> Tidy<R> {
    /// `text` starts after this `line`.
    pub fn new(text: R, delimiter: u8, line: u64, max_bytes: u64) -> Self {
        Self {
            text,
            delimiter,
            max_bytes,
            record: Cursor::default(),
            line,
            starts: VecDeque::new(),
            fault: None,
            has_ended: false,
        }
    }

    /// Empty at the end of the text.
    fn next_record(&mut self) -> Result<Vec<u8>, (u64, String)> {
        let (mut record, mut line, mut opened) = (Vec::new(), Vec::new(), None);
        loop {
            line.clear();
            let room = self.max_bytes.saturating_sub(record.len() as u64);
            let read = (&mut self.text).take(room).read_until(b'\n', &mut line);
            self.line += 1;
            let start = opened.unwrap_or(self.line);
            match (read.map_err(|error| (self.line, cause_of(&error)))?, opened) {
                (read, _) if read as u64 == room => {
                    return Err((start, too_large("the row is", self.max_bytes)));
                }
                (0, Some(_)) => {
                    return Err((
                        start,
                        "a double quote opens here and is never closed".to_owned(),
                    ));
                }
                (0, None) => return Ok(record),
                (_, None) if line.trim_ascii().is_empty() => continue,
                (_, None) => self.starts.push_back(self.line),
                (_, Some(_)) => {}
            }
            opened = self
                .append(&line, opened.is_some(), &mut record)
                .then_some(start);
            if opened.is_none() {
                return Ok(record);
            }
        }
    }

    /// Adds `line` to `record`, and returns whether it ends within quotes.
    fn append(&self, line: &[u8], mut is_quoted: bool, record: &mut Vec<u8>) -> bool {
        let mut has_just_closed = false;
        for piece in line.split_inclusive(|&byte| byte == b'"') {
            let Some(before) = piece.strip_suffix(b"\"") else {
                record.extend(piece);
                break;
            };
            record.extend(before);
            let is_doubled = has_just_closed && before.is_empty();
            has_just_closed = is_quoted;
            is_quoted = !is_quoted && (is_doubled || self.trim_to_cell_start(record));
            record.push(b'"');
        }
        is_quoted
    }

    /// Whether `record` ends in padding at the start of a cell, which is then dropped.
    fn trim_to_cell_start(&self, record: &mut Vec<u8>) -> bool {
        let is_padding = |&byte: &u8| byte == b' ' || (byte == b'\t' && self.delimiter != b'\t');
        let last = record.iter().rposition(|byte| !is_padding(byte));
        let is_start = last.is_none_or(|last| record[last] == self.delimiter);
        if is_start {
            record.truncate(last.map_or(0, |last| last + 1));
        }
        is_start
    }
}

impl<R: BufRead> Read for Tidy<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.record.fill_buf()?.is_empty() && !self.has_ended {
            let record = self.next_record().map_err(|fault| self.fault = Some(fault));
            self.record = Cursor::new(record.unwrap_or_default());
            self.has_ended = self.record.get_ref().is_empty();
        }
        self.record.read(buffer)
    }
}
