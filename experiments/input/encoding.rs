//! Telling which encoding a text is in.

use std::io::{self, BufRead};

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1251, WINDOWS_1252};

/// With fewer bytes outside ASCII than this, the detector mistakes Russian for Greek and the like.
const ENOUGH_EVIDENCE: usize = 200;
/// A guess looks at this many bytes of the lines that are not plain ASCII.
const SAMPLE: usize = 1 << 16;

/// An encoding, and whether it is a guess. A byte-order mark decides, then `chosen`, then whether
/// the bytes are UTF-16 or UTF-8.
pub(super) fn detect(
    mut bytes: impl BufRead,
    chosen: Option<&'static Encoding>,
) -> io::Result<(&'static Encoding, bool)> {
    let start = bytes.fill_buf()?;
    let marked = Encoding::for_bom(start).map(|(encoding, _)| encoding);
    if let Some(known) = marked.or(chosen).or_else(|| unmarked_utf16(start)) {
        return Ok((known, false));
    }
    let (mut checker, mut is_utf8) = (UTF_8.new_decoder_without_bom_handling(), true);
    let (mut sample, mut scratch) = (Vec::new(), Vec::new());
    while is_utf8 || sample.len() < SAMPLE {
        let buffer = bytes.fill_buf()?;
        let part = &buffer[..buffer.len().min(SAMPLE)];
        if is_utf8 {
            scratch.resize(part.len() + 8, 0);
            let checked =
                checker.decode_to_utf8_without_replacement(part, &mut scratch, part.is_empty());
            is_utf8 = checked.0 == encoding_rs::DecoderResult::InputEmpty;
        }
        if sample.len() < SAMPLE && !part.is_ascii() {
            let lines = part.split_inclusive(|&byte| byte == b'\n');
            sample.extend(lines.filter(|line| !line.is_ascii()).flatten());
        }
        match part.len() {
            0 => break,
            length => bytes.consume(length),
        }
    }
    Ok(if is_utf8 {
        (UTF_8, false)
    } else {
        (guess(&sample), true)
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

fn guess(sample: &[u8]) -> &'static Encoding {
    let mut words: Vec<&[u8]> = sample
        .split(|byte| !byte.is_ascii_alphabetic() && byte.is_ascii())
        .collect();
    words.retain(|word| !word.is_ascii());
    words.sort_unstable();
    words.dedup();
    if words
        .iter()
        .copied()
        .flatten()
        .filter(|byte| !byte.is_ascii())
        .count()
        >= ENOUGH_EVIDENCE
    {
        let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
        detector.feed(sample, true);
        return detector.guess(None, Utf8Detection::Deny);
    }
    // A Cyrillic word has no ASCII letter, and a western one has little else.
    let is_cyrillic =
        |word: &[u8]| !word.iter().any(u8::is_ascii) && word.iter().any(|&byte| byte >= 0xc0);
    let vote = |word: &&[u8]| match (is_cyrillic(word), word.len()) {
        (_, 1) => 0,
        (true, _) => 1,
        (false, _) => -i32::from(word.iter().any(|&byte| byte >= 0xc0)),
    };
    if words.iter().map(vote).sum::<i32>() > 0 {
        WINDOWS_1251
    } else {
        WINDOWS_1252
    }
}

#[test]
fn single_names_are_told_apart() {
    let russian = ["кот", "Ёж", "дом 2", "Лебедь", "гусь и утка", "№1 заяц"];
    let western = ["café", "Größe", "niño", "à côté", "Œuf 90°", "Åse – ø"];
    for (encoding, names) in [(WINDOWS_1251, russian), (WINDOWS_1252, western)] {
        for name in names {
            let text = format!("name,rle\n{}", format!("{name},3o!\n").repeat(100));
            assert_eq!(
                detect(&*encoding.encode(&text).0, None).unwrap(),
                (encoding, true),
                "{name}"
            );
            assert_eq!(detect(text.as_bytes(), None).unwrap(), (UTF_8, false));
        }
    }
}
