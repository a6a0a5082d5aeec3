//! Bytes as UTF-8 text with `\n` line ends.

use std::collections::VecDeque;
use std::io::{self, BufRead, BufReader, Read};

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8};
use encoding_rs_io::DecodeReaderBytesBuilder;

use crate::{Cause, ReadOptions};

/// The detector is slow, so it is shown only this many bytes, of the lines that are not ASCII.
const SAMPLE: usize = 1 << 16;

/// The encoding that a byte-order mark, the options or else the detector gives. A guess is noted.
pub fn encoding_of(
    mut bytes: impl BufRead,
    name: &str,
    options: ReadOptions,
) -> io::Result<&'static Encoding> {
    let marked = Encoding::for_bom(bytes.fill_buf()?).map(|(encoding, _)| encoding);
    if let Some(known) = marked.or(options.encoding.map(|chosen| chosen.0)) {
        return Ok(known);
    }
    let mut sample = Vec::new();
    while let buffer @ [_, ..] = bytes.fill_buf()?
        && sample.len() < SAMPLE
    {
        let part = &buffer[..buffer.len().min(SAMPLE)];
        if !part.is_ascii() {
            let lines = part.split_inclusive(|&byte| byte == b'\n');
            sample.extend(lines.filter(|line| !line.is_ascii()).flatten());
        }
        let length = part.len();
        bytes.consume(length);
    }
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(&sample, sample.len() < SAMPLE);
    // Where a word or two leave it in doubt, the hint prefers Cyrillic to Greek and Hebrew.
    let guess = detector.guess(Some(b"ru"), Utf8Detection::Allow);
    if guess != UTF_8 && !sample.contains(&0) {
        options.notes.note(&format!(
            "{name} is not UTF-8 and was read as {}; --encoding overrides that",
            guess.name()
        ));
    }
    Ok(guess)
}

/// UTF-8 passes through as it is, so that [`validate`] can find its bad bytes.
fn transcoded<R: Read>(bytes: R, encoding: &'static Encoding) -> impl Read + use<R> {
    DecodeReaderBytesBuilder::new()
        .encoding(Some(encoding).filter(|&encoding| encoding != UTF_8))
        .utf8_passthru(true)
        .strip_bom(true)
        .build(bytes)
}

/// `text`, unless it has a zero or what could not be decoded from `encoding`. It starts on `line`.
pub fn validate(text: &[u8], encoding: &'static Encoding, line: u64) -> Result<(), Cause> {
    let valid = text.utf8_chunks().next().map_or("", |chunk| chunk.valid());
    let replaced = (encoding != UTF_8)
        .then(|| valid.find('\u{fffd}'))
        .flatten();
    let end = valid.find('\0').or(replaced).unwrap_or(valid.len());
    if end == text.len() {
        return Ok(());
    }
    let (line, encoding) = (line + count_lines(&text[..end]), encoding.name());
    Err(Cause::Encoding { line, encoding })
}

pub fn count_lines(text: &[u8]) -> u64 {
    text.iter().filter(|&&byte| byte == b'\n').count() as u64
}

pub fn decode(bytes: &[u8], name: &str, options: ReadOptions) -> Result<String, Cause> {
    let kind = match bytes {
        [0x1f, 0x8b, ..] => Some("compressed with gzip; unpack it first"),
        [b'P', b'K', 3, 4, ..] => Some("a zip archive or a workbook; unpack it, or save it as CSV"),
        [0xd0, 0xcf, 0x11, 0xe0, ..] => Some("a workbook; save it as CSV"),
        [0x89, b'P', b'N', b'G', ..] => Some("a PNG picture, which this command cannot read"),
        [0xff, 0xd8, 0xff, ..] => Some("a JPEG picture, which this command cannot read"),
        _ => None,
    };
    if let Some(kind) = kind {
        return Err(format!("the file is {kind}").into());
    }
    let (encoding, mut text) = (encoding_of(bytes, name, options)?, Vec::new());
    text.reserve(bytes.len());
    transcoded(bytes, encoding).read_to_end(&mut text)?;
    let text = with_line_feeds(text);
    validate(&text, encoding, 1)?;
    String::from_utf8(text).map_err(Cause::invalid)
}

/// Carriage returns before a line feed are dropped, however many, and each other one ends a line.
fn with_line_feeds(text: Vec<u8>) -> Vec<u8> {
    if !text.contains(&b'\r') {
        return text;
    }
    let mut plain = Vec::with_capacity(text.len());
    for run in text.chunk_by(|&byte, &next| byte == b'\r' && b"\r\n".contains(&next)) {
        match run {
            [.., b'\r'] => plain.resize(plain.len() + run.len(), b'\n'),
            _ => plain.extend(run.last()),
        }
    }
    plain
}

/// Decodes a line at a time, as [`decode`] does the whole. The caller [`validate`]s what it uses.
pub fn stream(bytes: impl Read, encoding: &'static Encoding, max_line: u64) -> impl BufRead {
    BufReader::new(Lines {
        text: BufReader::new(transcoded(bytes, encoding)).take(max_line),
        max_line,
        line: VecDeque::new(),
    })
}

struct Lines<R> {
    text: io::Take<R>,
    max_line: u64,
    line: VecDeque<u8>,
}

impl<R: BufRead> Read for Lines<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.line.is_empty() {
            let mut line = Vec::from(std::mem::take(&mut self.line));
            self.text.set_limit(self.max_line);
            self.text.read_until(b'\n', &mut line)?;
            self.line = with_line_feeds(line).into();
        }
        self.line.read(buffer)
    }
}
