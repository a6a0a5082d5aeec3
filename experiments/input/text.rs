//! Reading files, and decoding them as text.

use std::io::{self, Read};
use std::path::Path;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};

use crate::output::tell;

/// A file is held in memory whole.
const MAX_BYTES: u64 = 1 << 30;

/// The bytes of a file, or of standard input for `-`.
pub fn read_bytes(path: &Path) -> Result<Vec<u8>, String> {
    let read = || {
        let (source, size): (Box<dyn Read>, u64) = match path == Path::new("-") {
            true => (Box::new(io::stdin()), 0),
            false => (
                Box::new(std::fs::File::open(path)?),
                std::fs::metadata(path)?.len(),
            ),
        };
        let mut bytes = Vec::with_capacity(size.min(MAX_BYTES) as usize);
        if size > MAX_BYTES
            || source.take(MAX_BYTES + 1).read_to_end(&mut bytes)? as u64 > MAX_BYTES
        {
            return Err(io::Error::other(
                "the file is larger than the limit of 1 GiB",
            ));
        }
        Ok(bytes)
    };
    read().map_err(|error| cause_of(&error))
}

/// The decoded text of a file, or of standard input for `-`.
pub fn read_text(path: &Path, encoding: Option<&'static Encoding>) -> Result<String, String> {
    decode(read_bytes(path)?, encoding, &path.to_string_lossy())
}

/// A file, or standard input for `-`, to be read a part at a time.
pub fn open(path: &Path) -> Result<Box<dyn io::BufRead>, String> {
    if path == Path::new("-") {
        return Ok(Box::new(io::stdin().lock()));
    }
    let file = std::fs::File::open(path).map_err(|error| cause_of(&error))?;
    Ok(Box::new(io::BufReader::new(file)))
}

pub fn cause_of(error: &io::Error) -> String {
    match error.kind() {
        io::ErrorKind::NotFound => "there is no such file".to_owned(),
        _ => error.to_string(),
    }
}

/// Text with `\n` line ends. A byte-order mark decides the encoding, then `chosen`, then whether
/// the bytes are UTF-16 or UTF-8. Anything else is a guess, and standard error says so.
pub fn decode(
    bytes: Vec<u8>,
    chosen: Option<&'static Encoding>,
    source: &str,
) -> Result<String, String> {
    for (magic, kind) in [
        (&b"\x1f\x8b"[..], "compressed with gzip; unpack it first"),
        (
            b"PK\x03\x04",
            "a zip archive or a workbook; unpack it, or save it as CSV",
        ),
        (
            b"\x89PNG",
            "a PNG picture, which cannot be read as an input",
        ),
        (
            b"\xff\xd8\xff",
            "a JPEG picture, which cannot be read as an input",
        ),
    ] {
        if bytes.starts_with(magic) {
            return Err(format!("the file is {kind}"));
        }
    }
    let marked = Encoding::for_bom(&bytes).map(|(encoding, _)| encoding);
    let known = marked.or(chosen).or_else(|| unmarked_utf16(&bytes));
    let encoding = known.or_else(|| str::from_utf8(&bytes).is_ok().then_some(UTF_8));
    let (text, used, has_errors) = encoding.unwrap_or_else(|| guess(&bytes)).decode(&bytes);
    if text.contains('\0') {
        return Err("the file is not text".to_owned());
    }
    if has_errors {
        let line = text
            .split('\u{fffd}')
            .next()
            .unwrap_or_default()
            .matches('\n')
            .count()
            + 1;
        return Err(format!(
            "line {line} is not valid {}; name the encoding with --encoding",
            used.name()
        ));
    }
    if encoding.is_none() {
        tell(&format!(
            "note: {source} is not UTF-8 and was read as {}; --encoding overrides that",
            used.name()
        ));
    }
    Ok(match text.contains('\r') {
        true => text
            .replace("\r\r\n", "\n")
            .replace("\r\n", "\n")
            .replace('\r', "\n"),
        false => text.into_owned(),
    })
}

/// Our formats are mostly ASCII, which in UTF-16 has a zero in every other byte.
fn unmarked_utf16(bytes: &[u8]) -> Option<&'static Encoding> {
    let pairs = bytes[..bytes.len().min(1024)].chunks_exact(2);
    let mostly_zero =
        |half: usize| pairs.clone().filter(|pair| pair[half] == 0).count() * 2 > pairs.len();
    match (mostly_zero(0), mostly_zero(1)) {
        (true, false) => Some(UTF_16BE),
        (false, true) => Some(UTF_16LE),
        _ => None,
    }
}

fn guess(bytes: &[u8]) -> &'static Encoding {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(bytes, true);
    detector.guess(None, Utf8Detection::Deny)
}
