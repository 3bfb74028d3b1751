//! Bytes as people save them, to plain text with `\n` line ends.

use std::io::{self, Read};

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::Encoding;
use flate2::read::MultiGzDecoder;

use super::MAX_TEXT_BYTES;
use super::read_error::ReadError;
use super::tidy::tidy;
use crate::life::Progress;

const GZIP_MAGIC: &[u8] = b"\x1f\x8b";
/// A gzip may always inflate to this much, and further while it stays within `MAX_GZIP_RATIO`.
const FREE_INFLATION: u64 = 256 << 20;
const MAX_GZIP_RATIO: u64 = 64;
/// The most comments, blank lines and prose that a gzip may hold once it is past `MAX_GZIP_RATIO`.
const MAX_INFLATED_FILLER: usize = 16 << 20;
const CHUNK_BYTES: u64 = 4 << 20;
/// This much text is enough to tell an old encoding by.
const DETECTED_BYTES: usize = 64 << 10;

/// The text, and whether it was gzipped.
pub(super) fn text(input: impl Read, progress: &Progress) -> Result<(String, bool), ReadError> {
    let bytes = slurp(input, MAX_TEXT_BYTES, u64::MAX, progress)?;
    let gzipped = bytes.starts_with(GZIP_MAGIC);
    // A browser sometimes compresses a .gz once more.
    let bytes = inflate(bytes, MAX_TEXT_BYTES, progress)?;
    Ok((as_text(inflate(bytes, MAX_TEXT_BYTES, progress)?), gzipped))
}

/// At most `limit` bytes of text, from an input that unpacks `packed_bytes`.
pub(super) fn unpacked_text(
    input: impl Read,
    packed_bytes: u64,
    limit: u64,
    progress: &Progress,
) -> Result<String, ReadError> {
    let bytes = slurp(input, limit, first_look(packed_bytes), progress)?;
    Ok(as_text(inflate(bytes, limit, progress)?))
}

fn as_text(bytes: Vec<u8>) -> String {
    tidy(String::from_utf8(bytes).unwrap_or_else(|error| {
        let bytes = error.as_bytes();
        // The cells tell the detector nothing, and there may be gigabytes of them.
        let telling = bytes.split_inclusive(|&byte| byte == b'\n').filter(|line| !line.is_ascii());
        let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
        detector.feed(&telling.flatten().copied().take(DETECTED_BYTES).collect::<Vec<u8>>(), true);
        // A byte-order mark overrules the guess.
        detector.guess(None, Utf8Detection::Deny).decode(bytes).0.into_owned()
    }))
}

/// Reads at most `limit` bytes. From `next_look` bytes on, the text must be mostly cells.
fn slurp(mut input: impl Read, limit: u64, mut next_look: u64, progress: &Progress) -> Result<Vec<u8>, ReadError> {
    let mut bytes = Vec::new();
    loop {
        let is_first = bytes.is_empty();
        if input.by_ref().take(CHUNK_BYTES).read_to_end(&mut bytes)? == 0 {
            return Ok(bytes);
        }
        if is_first && let Some(kind) = binary_kind(&bytes) {
            return Err(ReadError::Content(format!("this looks like {kind}, not a pattern")));
        }
        if bytes.len() as u64 > limit {
            return Err(ReadError::Content(format!(
                "the input is too large: it passes the limit of {} MiB",
                limit >> 20
            )));
        }
        if bytes.len() as u64 > next_look {
            next_look = next_look.saturating_mul(2);
            if filler_bytes(&bytes) > MAX_INFLATED_FILLER {
                return Err(ReadError::Content(format!(
                    "the compressed data holds too much text that is not cells: it passes the limit of {} MiB",
                    MAX_INFLATED_FILLER >> 20
                )));
            }
        }
        progress.check()?;
    }
}

/// The bytes in lines that hold no cells in any format.
fn filler_bytes(text: &[u8]) -> usize {
    let is_filler = |line: &&[u8]| match line.trim_ascii() {
        [b'#', b'P' | b'L', b' ', ..] => false,
        [] | [b'#' | b'!', ..] => true,
        line => !line
            .iter()
            .all(|byte| matches!(byte, b'0'..=b'9' | b'A'..=b'Y' | b'o'..=b'y' | b'b' | b'\t' | b'\r' | b' '..=b'.')),
    };
    text.split_inclusive(|&byte| byte == b'\n').filter(is_filler).map(<[u8]>::len).sum()
}

/// The most text that a gzip of this size may hold.
pub(super) fn inflation_limit(packed_bytes: u64) -> u64 {
    (packed_bytes * MAX_GZIP_RATIO).clamp(FREE_INFLATION, MAX_TEXT_BYTES)
}

/// How much may come out of so many packed bytes before it must prove to be cells.
fn first_look(packed_bytes: u64) -> u64 {
    packed_bytes.saturating_mul(MAX_GZIP_RATIO).max(MAX_INFLATED_FILLER as u64)
}

/// Bytes that are no gzip come back as they are.
fn inflate(bytes: Vec<u8>, limit: u64, progress: &Progress) -> Result<Vec<u8>, ReadError> {
    if !bytes.starts_with(GZIP_MAGIC) {
        return Ok(bytes);
    }
    let packed_bytes = bytes.len() as u64;
    let limit = limit.min(inflation_limit(packed_bytes));
    slurp(MultiGzDecoder::new(&bytes[..]), limit, first_look(packed_bytes), progress).map_err(|error| match error {
        ReadError::Io(cause) if cause.kind() == io::ErrorKind::UnexpectedEof => {
            ReadError::Content("the gzip data is cut short; fetch the file again".into())
        }
        ReadError::Io(cause) => ReadError::Content(format!("the gzip data is damaged ({cause})")),
        other => other,
    })
}

fn binary_kind(bytes: &[u8]) -> Option<&'static str> {
    const SIGNATURES: [(&[u8], &str); 6] = [
        (b"\x89PNG", "a PNG image"),
        (b"\xff\xd8\xff", "a JPEG image"),
        (b"GIF8", "a GIF image"),
        (b"%PDF", "a PDF document"),
        (b"PK\x03\x04", "a zip inside another archive (unpack it first)"),
        (b"{\\rtf", "rich text (save it as plain text)"),
    ];
    if let Some((_, kind)) = SIGNATURES.iter().find(|(signature, _)| bytes.starts_with(signature)) {
        return Some(kind);
    }
    let start = &bytes[..bytes.len().min(1024)];
    let controls = start.iter().filter(|byte| matches!(byte, 0..=8 | 14..=25)).count();
    (controls * 32 > start.len() && !bytes.starts_with(GZIP_MAGIC) && Encoding::for_bom(bytes).is_none())
        .then_some("binary data")
}
