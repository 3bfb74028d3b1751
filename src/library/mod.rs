//! The built-in patterns. Each file in `assets/library` holds one group: RLE patterns with a blank
//! line between them. Besides its cells, an entry has:
//!
//! - `#N`: the name as it stands within a sentence, so with a capital only if it is a proper name;
//! - `#O`: the discoverer, where known;
//! - `#C`: one line of description;
//! - `#C Also:`, if it has other names in common use, with commas between them;
//! - `#C Claim:`, which the tests check by running it.

mod claim;

use std::sync::OnceLock;

use rustc_hash::FxHashMap;

use crate::formats::{ReadOptions, read};
use crate::life::{Pattern, Rule};
pub(crate) use claim::Claim;

macro_rules! groups {
    ($($title:literal => $file:literal),+ $(,)?) => {
        &[$(($title, include_str!(concat!("../../assets/library/", $file, ".rle")))),+]
    };
}

const GROUPS: &[(&str, &str)] = groups![
    "Spaceships" => "spaceships",
    "Guns" => "guns",
    "Reflectors" => "reflectors",
    "Methuselahs" => "methuselahs",
    "Oscillators" => "oscillators",
    "Still lifes" => "still-lifes",
    "Puffers" => "puffers",
    "Rakes" => "rakes",
    "Eaters" => "eaters",
    "Herschel conduits" => "conduits",
    "Glider syntheses" => "syntheses",
    "Other rules" => "other-rules",
    "History" => "history",
    "Generations" => "generations",
    "Larger than Life" => "larger-than-life",
    "WireWorld" => "wireworld",
    "Langton's ant" => "langtons-ant",
];

/// One pattern of the library.
#[derive(Debug)]
pub struct Entry {
    /// The group that it is listed under, such as `Guns`.
    pub group: &'static str,
    /// The cells, with the name, the discoverer where known, and a line of description.
    pub pattern: Pattern,
    pub(crate) claim: Claim,
    name_in_sentence: String,
    other_names: Vec<String>,
}

impl Entry {
    /// The name as it is shown.
    pub fn name(&self) -> &str {
        self.pattern.about.name.as_deref().unwrap_or_default()
    }

    /// Whether it comes with a ship or a Herschel on its way in, to show what it does.
    pub(crate) fn has_demonstration(&self) -> bool {
        matches!(self.claim, Claim::Eats { .. } | Claim::Reflects(_) | Claim::Conducts(_) | Claim::Converts { .. })
    }

    fn parse(group: &'static str, text: &str) -> Option<Self> {
        // Life is the default, and parsing its name for each entry would take longer than reading the cells.
        let text = text.replace(", rule = B3/S23\n", "\n");
        let mut pattern = read(text.as_bytes(), &ReadOptions::default()).ok()?.pattern;
        let about = &mut pattern.about;
        let claim = Claim::parse(about.comments.pop()?.strip_prefix("Claim: ")?)?;
        let also = about.comments.pop_if(|comment| comment.starts_with("Also: "));
        let other_names = also.iter().flat_map(|line| line["Also: ".len()..].split(", ")).map(String::from).collect();
        let name = about.name.as_mut()?;
        let name_in_sentence = name.clone();
        name.get_mut(..1)?.make_ascii_uppercase();
        Some(Self { group, pattern, claim, name_in_sentence, other_names })
    }
}

/// The entries, and their places by name and by apgcode.
#[derive(Default)]
struct Library {
    entries: Vec<Entry>,
    by_name: FxHashMap<String, usize>,
    by_apgcode: FxHashMap<String, Vec<usize>>,
}

impl Library {
    fn get() -> &'static Self {
        static LIBRARY: OnceLock<Library> = OnceLock::new();
        LIBRARY.get_or_init(|| {
            let mut library = Self::default();
            for (group, text) in GROUPS {
                for entry in text.replace('\r', "").split("\n\n").filter_map(|text| Entry::parse(group, text)) {
                    library.add(entry);
                }
            }
            library
        })
    }

    fn add(&mut self, entry: Entry) {
        let place = self.entries.len();
        for name in entry.other_names.iter().chain([&entry.name_in_sentence]) {
            self.by_name.insert(plain(name), place);
        }
        if let Claim::Repeats { apgcode: Some(apgcode), .. } = &entry.claim {
            self.by_apgcode.entry(apgcode.clone()).or_default().push(place);
        }
        self.entries.push(entry);
    }
}

fn plain(name: &str) -> String {
    name.chars().filter(|c| c.is_alphanumeric()).collect::<String>().to_lowercase()
}

/// Every entry, group by group.
pub fn entries() -> &'static [Entry] {
    &Library::get().entries
}

/// The entry of this name, whatever its case and punctuation: `gosper-glider-gun` finds the gun.
pub fn find(name: &str) -> Option<&'static Entry> {
    Library::get().by_name.get(&plain(name)).map(|&place| &entries()[place])
}

/// The common name of the object with this apgcode, in lower case but for proper names.
pub fn name_of(apgcode: &str, rule: &Rule) -> Option<String> {
    let alike = Library::get().by_apgcode.get(apgcode)?.iter().map(|&place| &entries()[place]);
    // The same shape with the same period keeps its name in another rule, unless it has its own there.
    let unmarked = rule.without_marks();
    let transition = unmarked.as_ref().unwrap_or(rule).transition();
    let entry = alike.min_by_key(|entry| entry.pattern.rule.transition() != transition)?;
    Some(entry.name_in_sentence.clone())
}

#[cfg(test)]
mod tests;
