//! Tells from the start of a file whether it is a pattern.
//!
//! The reader finds a pattern among any other text, even in a script. A list wants only the files that are one.

use std::fs::File;
use std::io::{Read, Seek};
use std::path::Path;

use flate2::read::MultiGzDecoder;

use crate::formats::{self, EXTENSIONS, ReadOptions};
use crate::life::Rule;

/// How much is read at first, and how much more if that is all comments or proves nothing.
const FIRST_BYTES: u64 = 4 << 10;
const MORE_BYTES: u64 = 256 << 10;
/// How the first line of a format starts, in lower case.
const SIGNATURES: [&str; 3] = ["[m2]", "#life 1.0", "#mcell"];
const LONGEST_TITLE: usize = 200;

pub(super) struct Sniffed {
    pub(super) title: Option<String>,
}

/// `None` for a file that is no pattern.
pub(super) fn sniff(path: &Path) -> Option<Sniffed> {
    let name = path.file_name()?.to_string_lossy().to_lowercase();
    let mut file = File::open(path).ok()?;
    let mut magic = [0; 2];
    file.read_exact(&mut magic).ok()?;
    file.rewind().ok()?;
    match &magic {
        b"PK" => {
            let archive = zip::ZipArchive::new(file).ok()?;
            let is_pattern = |name: &str| {
                let name = name.to_lowercase();
                extension(&name).is_some_and(|own| EXTENSIONS.contains(&own) && !["txt", "zip"].contains(&own))
            };
            archive.file_names().any(is_pattern).then_some(Sniffed { title: None })
        }
        b"\x1f\x8b" => sniff_text(MultiGzDecoder::new(file), &name),
        _ => sniff_text(file, &name),
    }
}

/// What comes before any `.gz`.
fn extension(name: &str) -> Option<&str> {
    name.strip_suffix(".gz").unwrap_or(name).rsplit_once('.').map(|(_, extension)| extension)
}

fn sniff_text(mut input: impl Read, name: &str) -> Option<Sniffed> {
    let is_named_as_one = !name.starts_with("readme") && extension(name).is_none_or(|own| EXTENSIONS.contains(&own));
    let mut start = Vec::new();
    for bytes in [FIRST_BYTES, MORE_BYTES] {
        input.by_ref().take(bytes).read_to_end(&mut start).ok()?;
        let text = String::from_utf8_lossy(&start);
        match starts_with_header(&text) {
            Some(true) => return Some(Sniffed { title: title(&text) }),
            Some(false) if !is_named_as_one => return None,
            _ => {}
        }
    }
    if !is_named_as_one || start.starts_with(b"#!") {
        return None;
    }
    // Plain rows, a bare code, or words above the pattern. Any rule will do, and saves looking for its file.
    if start.len() as u64 == FIRST_BYTES + MORE_BYTES {
        start.truncate(start.iter().rposition(|&byte| byte == b'\n').unwrap_or(start.len()));
    }
    let options =
        ReadOptions { rule: Some(Rule::default().to_string()), accepts_cut_short: true, ..ReadOptions::default() };
    let pattern = formats::read(&start[..], &options).ok()?.pattern;
    (!pattern.cells.is_empty()).then(|| Sniffed { title: pattern.about.name.as_deref().map(tidy) })
}

fn lines(text: &str) -> impl Iterator<Item = &str> {
    text.trim_start_matches('\u{feff}').split(['\n', '\r']).map(str::trim).filter(|line| !line.is_empty())
}

/// Whether the first line that is no comment announces a format. `None` if there is no such line.
fn starts_with_header(text: &str) -> Option<bool> {
    lines(text).find_map(|line| {
        let line = line.chars().take(80).collect::<String>().to_lowercase();
        if SIGNATURES.iter().any(|signature| line.starts_with(signature)) {
            return Some(true);
        }
        let form: String = line.chars().filter(|letter| !letter.is_whitespace() && !letter.is_ascii_digit()).collect();
        (!line.starts_with('#')).then(|| form.starts_with("x=,y="))
    })
}

fn title(text: &str) -> Option<String> {
    lines(text).take_while(|line| line.starts_with(['#', '['])).find_map(|line| line.strip_prefix("#N ")).map(tidy)
}

fn tidy(title: &str) -> String {
    title.trim().chars().filter(|letter| !letter.is_control()).take(LONGEST_TITLE).collect()
}
