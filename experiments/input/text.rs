//! Bytes as text with `\n` line ends, whole or a part at a time.

use std::io::{self, BufRead, Read};
use std::path::Path;

use encoding_rs::{Decoder, DecoderResult, Encoding};

use super::Reading;
use super::encoding::detect;
use super::source::{cause_of, read_bytes};
use crate::output::tell;

/// The decoded text of a file, or of standard input for `-`.
pub fn read_text(path: &Path, reading: Reading) -> Result<String, String> {
    decode(
        read_bytes(path, reading)?,
        reading.encoding,
        &path.to_string_lossy(),
    )
}

pub fn decode(
    bytes: Vec<u8>,
    chosen: Option<&'static Encoding>,
    source: &str,
) -> Result<String, String> {
    let mut text = Text::new(bytes.as_slice(), bytes.as_slice(), chosen)?;
    let mut whole = String::with_capacity(bytes.len());
    text.read_to_string(&mut whole)
        .map_err(|error| cause_of(&error))?;
    text.guess.inspect(|guess| tell_of_guess(source, guess));
    Ok(whole)
}

pub(super) fn tell_of_guess(source: &str, guess: &'static Encoding) {
    let name = guess.name();
    tell(&format!(
        "note: {source} is not UTF-8 and was read as {name}; --encoding overrides that"
    ));
}

/// Reads as UTF-8. Bytes that are not valid are an error, which comes after all the text before it.
pub(super) struct Text<R> {
    bytes: R,
    decoder: Decoder,
    /// The encoding, if it was guessed.
    pub guess: Option<&'static Encoding>,
    decoded: Vec<u8>,
    taken: usize,
    /// The carriage returns that have been read, and not yet turned into line ends.
    returns: usize,
    lines: usize,
    /// `Some` once there is no more to decode.
    end: Option<Result<(), String>>,
}

impl<R: BufRead> Text<R> {
    /// `preview` is a second reading of `bytes`, for telling the encoding.
    pub fn new(
        mut preview: impl BufRead,
        bytes: R,
        chosen: Option<&'static Encoding>,
    ) -> Result<Self, String> {
        let start = preview.fill_buf().map_err(|error| cause_of(&error))?;
        for (magic, kind) in [
            (&b"\x1f\x8b"[..], "compressed with gzip; unpack it first"),
            (
                b"PK\x03\x04",
                "a zip archive or a workbook; unpack it, or save it as CSV",
            ),
            (b"\xd0\xcf\x11\xe0", "a workbook; save it as CSV"),
            (b"\x89PNG", "a PNG picture, which this command cannot read"),
            (
                b"\xff\xd8\xff",
                "a JPEG picture, which this command cannot read",
            ),
        ] {
            if start.starts_with(magic) {
                return Err(format!("the file is {kind}"));
            }
        }
        let (encoding, is_guess) = detect(preview, chosen).map_err(|error| cause_of(&error))?;
        Ok(Self {
            bytes,
            decoder: encoding.new_decoder_with_bom_removal(),
            guess: is_guess.then_some(encoding),
            decoded: Vec::new(),
            taken: 0,
            returns: 0,
            lines: 0,
            end: None,
        })
    }

    fn decode_more(&mut self) -> io::Result<()> {
        let bytes = self.bytes.fill_buf()?;
        let bytes = &bytes[..bytes.len().min(1 << 16)];
        let (is_last, mut part) = (bytes.is_empty(), vec![0; 3 * bytes.len() + 16]);
        let (result, read, written) = self
            .decoder
            .decode_to_utf8_without_replacement(bytes, &mut part, is_last);
        self.bytes.consume(read);
        part.truncate(written);
        if part.contains(&0) {
            self.end = Some(Err("the file is not text".to_owned()));
            part.clear();
        }
        (self.decoded, self.taken) = (self.with_plain_line_ends(part, is_last), 0);
        self.lines += self.decoded.iter().filter(|&&byte| byte == b'\n').count();
        if let DecoderResult::Malformed(..) = result {
            let (line, name) = (self.lines + 1, self.decoder.encoding().name());
            let cause =
                format!("line {line} is not valid {name}; name the encoding with --encoding");
            self.end.get_or_insert(Err(cause));
        } else if is_last {
            self.end.get_or_insert(Ok(()));
        }
        Ok(())
    }

    /// Carriage returns before a line feed are dropped, however many, and others end a line each.
    fn with_plain_line_ends(&mut self, part: Vec<u8>, is_last: bool) -> Vec<u8> {
        if self.returns == 0 && !part.contains(&b'\r') {
            return part;
        }
        let mut plain = Vec::with_capacity(part.len());
        for byte in part {
            match byte {
                b'\r' => self.returns += 1,
                _ => {
                    let returns = std::mem::take(&mut self.returns);
                    plain.resize(plain.len() + if byte == b'\n' { 0 } else { returns }, b'\n');
                    plain.push(byte);
                }
            }
        }
        plain.extend((is_last && self.returns > 0).then_some(b'\n'));
        plain
    }
}

impl<R: BufRead> BufRead for Text<R> {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        while self.taken == self.decoded.len() {
            match &self.end {
                None => self.decode_more()?,
                Some(Ok(())) => break,
                Some(Err(cause)) => return Err(io::Error::other(cause.clone())),
            }
        }
        Ok(&self.decoded[self.taken..])
    }

    fn consume(&mut self, amount: usize) {
        self.taken += amount;
    }
}

impl<R: BufRead> Read for Text<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let read = self.fill_buf()?.read(buffer)?;
        self.consume(read);
        Ok(read)
    }
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};

    use super::*;

    #[test]
    fn reading_in_small_parts_agrees_with_decoding_the_whole() {
        let mut rng = rand_chacha::ChaCha8Rng::seed_from_u64(0);
        let words = ["name", ",", "кот", "字", "🂡", "\r\n", "\r\r\n", "\rx", "\n"];
        for _ in 0..300 {
            let text: String = (0..30)
                .map(|_| words[rng.random_range(0..words.len())])
                .collect();
            let plain = text
                .replace("\r\r\n", "\n")
                .replace("\r\n", "\n")
                .replace('\r', "\n");
            let marked = format!("\u{feff}{text}");
            let utf16 = marked.encode_utf16().flat_map(u16::to_be_bytes).collect();
            for bytes in [text.into_bytes(), marked.clone().into_bytes(), utf16] {
                let mut parts =
                    || io::BufReader::with_capacity(rng.random_range(3..9), bytes.as_slice());
                let read = io::read_to_string(Text::new(parts(), parts(), None).unwrap());
                assert_eq!(read.unwrap(), plain);
            }
        }
    }
}
