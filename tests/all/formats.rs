//! Reading and writing: round trips, untidy files, damage, and limits.

use std::io::{Read, Write};

use flate2::write::GzEncoder;
use lifescope::formats::{Format, ReadOptions, WriteError, open, read, save, write};
use lifescope::life::{About, Blend, Cells, Pattern, Point, Progress, Rect, Rule};
use proptest::prelude::*;

use crate::random::{any_board, any_rule, patch};
use crate::support::*;

const FORMATS: [Format; 4] = [Format::Rle, Format::Macrocell, Format::Plaintext, Format::Life106];

/// A glider in every format that is read.
const SAMPLES: [&str; 7] = [
    "#N Glider\n#C A comment\nx = 3, y = 3, rule = B3/S23\nbo$2bo$\n3o!\n",
    "x = 3, y = 3, rule = LifeHistory\n.A$2.A$2AC!\n",
    "!Name: Glider\n!A comment\n.O.\n..O\nOOO\n",
    "#Life 1.05\n#D A comment\n#N\n#P -1 -1\n.*\n..*\n***\n",
    "#Life 1.06\n0 -1\n1 0\n-1 1\n0 1\n1 1\n",
    "[M2] (a test)\n#R B3/S23\n.*$..*$***$\n4 0 0 0 1\n",
    "xq4_465\n",
];

fn text_of(pattern: &Pattern, format: Format) -> Vec<u8> {
    let mut text = Vec::new();
    write(&mut text, pattern, format, &Progress::default()).unwrap();
    text
}

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Default::default());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

fn refusal(input: impl Read) -> String {
    read(input, &ReadOptions::default()).unwrap_err().to_string()
}

fn pattern() -> impl Strategy<Value = Pattern> {
    let line = || "[A-Za-zé0-9][a-zé0-9 #!$=]{0,30}[a-z.]";
    let about = (proptest::option::of(line()), proptest::option::of(line()), proptest::collection::vec(line(), 0..3));
    let rule = (any_rule(), any_board()).prop_map(|(rule, board)| format!("{rule}{board}").parse::<Rule>().unwrap());
    (rule, proptest::collection::vec(patch(), 0..4), 0..1u64 << 62, about).prop_map(
        |(rule, patches, generation, (name, author, comments))| {
            let area = rule.board().area();
            let cells = patches
                .iter()
                .fold(Cells::default(), |all, patch| all.blend(&patch.cells(area), Blend::Or))
                .clipped(area);
            Pattern { cells, rule, generation, about: About { name, author, comments }, ..Pattern::default() }
        },
    )
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn rle_and_macrocell_keep_everything(mut pattern in pattern(), far in -(1i64 << 61)..1 << 61) {
        if pattern.rule.board().is_unbounded() {
            pattern.cells = pattern.cells.moved(far, -far / 3).unwrap();
        }
        for format in [Format::Rle, Format::Macrocell] {
            let text = text_of(&pattern, format);
            prop_assert_eq!(&parse(&text), &pattern);
            prop_assert_eq!(&parse(gzip(&text)), &pattern);
        }
    }

    #[test]
    fn the_simple_formats_keep_the_cells_and_say_what_they_lose(pattern in pattern()) {
        prop_assert_eq!(&parse(text_of(&pattern, Format::Life106)).cells, &pattern.cells);
        prop_assert_eq!(&parse(text_of(&pattern, Format::Plaintext)).rule, &pattern.rule);
        let at_origin = |cells: &Cells| cells.placed_at(Point::default());
        prop_assert_eq!(at_origin(&parse(text_of(&pattern, Format::Plaintext)).cells), at_origin(&pattern.cells));
        for format in [Format::Plaintext, Format::Life106] {
            let notes = write(std::io::sink(), &pattern, format, &Progress::default()).unwrap().concat();
            let loses_generation = parse(text_of(&pattern, format)).generation != pattern.generation;
            prop_assert_eq!(notes.contains("the generation"), loses_generation);
        }
    }

    #[test]
    fn no_name_or_comment_breaks_out_of_its_line(text in "(\n|\r|\u{85}|\u{2028}|\0|x = 1, y = 1|3o!|#R B2/S|#CXRLE Gen=9|XRLE Pos=5,5|OO|1 1|\\PC){1,12}") {
        let about = About { name: Some(text.clone()), author: Some(text.clone()), comments: vec![text] };
        let pattern = Pattern { cells: shape(GLIDER, 0, 0), about, ..Pattern::default() };
        for format in FORMATS {
            let again = parse(text_of(&pattern, format));
            prop_assert_eq!(Pattern { about: pattern.about.clone(), ..again }, pattern.clone());
        }
    }
}

proptest! {
    #![proptest_config(seeded(3000))]

    /// Whatever is still read must be a pattern that can be written and read again.
    #[test]
    fn damage_gives_a_message_or_a_sound_pattern(
        sample in 0..SAMPLES.len(),
        edits in proptest::collection::vec((any::<prop::sample::Index>(), 0..3usize, "[0-9]{1,22}|[-$!#*.obA-Cpxz_ ,=\n]|\\PC|"), 1..5),
        (gzipped, flipped) in (any::<bool>(), proptest::option::of(any::<(prop::sample::Index, u8)>())),
    ) {
        let mut bytes = SAMPLES[sample].as_bytes().to_vec();
        for (place, removed, inserted) in edits {
            let at = place.index(bytes.len());
            bytes.splice(at..(at + removed).min(bytes.len() - 1).max(at), inserted.bytes());
        }
        let mut bytes = if gzipped { gzip(&bytes) } else { bytes };
        if let Some((place, mask)) = flipped {
            *place.get_mut(&mut bytes) ^= mask;
        }
        match read(&bytes[..], &ReadOptions::default()) {
            Ok(loaded) => prop_assert_eq!(parse(text_of(&loaded.pattern, Format::Macrocell)).cells, loaded.pattern.cells),
            Err(error) => prop_assert_eq!(error.to_string().lines().count(), 1),
        }
    }
}

#[test]
fn untidy_files_read_as_the_clean_ones_do() {
    let utf16 = |text: &str| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<u8>>();
    for sample in SAMPLES {
        let clean = parse(sample).cells;
        assert_eq!(clean.population(), 5, "{sample}");
        let is_plaintext = sample.starts_with('!');
        let variants = [
            format!("\u{feff}{sample}").into_bytes(),
            sample.replace('\n', "\r\n").into_bytes(),
            sample.replace('\n', "\r").into_bytes(),
            sample.replace('\n', "  \n").into_bytes(),
            sample.replace("A comment", "Un planeur étonnant").into_bytes(),
            sample.replace("A comment", "caf~").bytes().map(|byte| if byte == b'~' { 0xe9 } else { byte }).collect(),
            sample.replace('\n', if is_plaintext { "\n" } else { "\n\n" }).into_bytes(),
            format!("\n\n{sample}\n\n").into_bytes(),
            format!("My favourite pattern\n{sample}").into_bytes(),
            sample.trim_end().into(),
            utf16(sample),
            gzip(sample.as_bytes()),
        ];
        for variant in variants {
            assert_eq!(parse(&variant).cells, clean, "{:?}", String::from_utf8_lossy(&variant));
        }
    }
}

#[test]
fn a_refusal_names_the_line_and_the_cause() {
    let cases = [
        ("#C one\nx = 3, y = 1, rule = B9/S23\n3o!", ["line 2", "B9"]),
        ("x = 3, y = 1, rule = 345/2/257\n3o!", ["line 1", "256 states"]),
        ("x = 3, y = 1\n\n99999999999999999999999o!", ["line 3", "limit"]),
        ("[M2]\n.*$\n4 0 0 0 7\n", ["line 3", "7"]),
        ("#Life 1.06\n0 0\n1 x\n", ["line 3", ""]),
    ];
    for (text, words) in cases {
        let message = refusal(text.as_bytes());
        assert!(words.iter().all(|word| message.contains(word)), "{message}");
    }
}

#[test]
fn a_gzip_that_never_ends_is_refused() {
    struct Endless(Vec<u8>, usize);
    impl Read for Endless {
        fn read(&mut self, out: &mut [u8]) -> std::io::Result<usize> {
            let count = (&self.0[self.1..]).read(out)?;
            self.1 = (self.1 + count) % self.0.len();
            Ok(count)
        }
    }
    assert!(refusal(Endless(gzip(&vec![b'b'; 1 << 20]), 0)).contains("limit"));
}

#[test]
fn a_macrocell_stays_a_tree_however_many_cells_it_has() {
    let full = |top: usize| {
        format!(
            "[M2]\n{}\n{}",
            "********$".repeat(8),
            (4..=top).map(|level| format!("{level} {0} {0} {0} {0}\n", level - 3)).collect::<String>()
        )
    };
    let pattern = parse(full(60));
    assert_eq!(pattern.cells.population(), 1 << 120);
    assert!(text_of(&pattern, Format::Macrocell).len() < 20_000);
    assert!(matches!(write(std::io::sink(), &pattern, Format::Rle, &Progress::default()), Err(WriteError::TooLarge)));
    assert!(refusal(full(500).as_bytes()).contains("limit"));
}

#[test]
fn the_name_picks_the_format_and_a_failed_save_keeps_the_old_file() {
    let folder = tempfile::tempdir().unwrap();
    let pattern = Pattern { cells: soup(Rect::new(0, 0, 99, 99), 0.5, 1), ..Pattern::default() };
    let cancelled = Progress::default();
    cancelled.cancel();
    for name in ["a.rle", "a.mc", "a.cells", "a.lif", "a.RLE.gz", "a.mc.gz", "a.cells.gz", "a.lif.gz"] {
        let path = folder.path().join(name);
        save(&path, &pattern, &Progress::default()).unwrap();
        assert_eq!(std::fs::read(&path).unwrap().starts_with(&[0x1f, 0x8b]), name.ends_with(".gz"));
        let other = Pattern { cells: soup(Rect::centred(900, 900), 0.5, 2), ..Pattern::default() };
        assert!(save(&path, &other, &cancelled).is_err());
        assert_eq!(open(&path, &ReadOptions::default()).unwrap().pattern, pattern);
    }
    assert_eq!(folder.path().read_dir().unwrap().count(), 8);
}
