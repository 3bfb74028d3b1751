//! The built-in classics. Each file in `assets/library` holds one group: RLE patterns with a blank
//! line between them, each with a `Claim:` comment that the tests check by running it.

use std::sync::OnceLock;

use crate::formats::{ReadOptions, read};
use crate::life::{Pattern, Rule};

macro_rules! groups {
    ($($title:literal => $file:literal),+ $(,)?) => {
        &[$(($title, include_str!(concat!("../../assets/library/", $file, ".rle")))),+]
    };
}

const GROUPS: &[(&str, &str)] = groups![
    "Spaceships" => "spaceships",
    "Guns" => "guns",
    "Methuselahs" => "methuselahs",
    "Oscillators" => "oscillators",
    "Still lifes" => "still-lifes",
    "Puffers" => "puffers",
    "Rakes" => "rakes",
    "Eaters" => "eaters",
    "Other rules" => "other-rules",
];

/// Short names in common use, for the command line.
const NICKNAMES: [(&str, &str); 4] = [
    ("lwss", "lightweight spaceship"),
    ("mwss", "middleweight spaceship"),
    ("hwss", "heavyweight spaceship"),
    ("fishhook", "eater 1"),
];

/// One pattern of the library.
#[derive(Debug)]
pub struct Entry {
    /// The group that it is listed under, such as `Guns`.
    pub group: &'static str,
    /// The cells, with the name, the discoverer where known, and a line of description.
    pub pattern: Pattern,
    pub(crate) claim: Claim,
}

/// What running an entry shows.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Claim {
    /// `speed` is set for a spaceship.
    Repeats {
        period: u64,
        apgcode: String,
        speed: Option<String>,
    },
    Settles {
        generation: u64,
        population: u64,
    },
    /// In the long run it gains the same number of cells in every period.
    Grows {
        period: u64,
    },
    /// In the long run, twice the time gives four times the cells.
    Breeds,
    Replicates {
        generation: u64,
        copies: u64,
    },
}

impl Claim {
    fn parse(text: &str) -> Option<Self> {
        let words: Vec<&str> = text.splitn(4, ' ').collect();
        let number = |index: usize| words.get(index)?.parse().ok();
        Some(match words[0] {
            "repeats" => Self::Repeats {
                period: number(1)?,
                apgcode: words.get(2)?.to_string(),
                speed: words.get(3).map(ToString::to_string),
            },
            "settles" => Self::Settles { generation: number(1)?, population: number(2)? },
            "grows" => Self::Grows { period: number(1)? },
            "breeds" => Self::Breeds,
            "copies" => Self::Replicates { generation: number(1)?, copies: number(2)? },
            _ => return None,
        })
    }

    /// The claim in a few words.
    pub(crate) fn describe(&self) -> String {
        match self {
            Self::Repeats { period, speed: Some(speed), .. } => format!("{speed}, period {period}"),
            Self::Repeats { period: 1, .. } => "still life".into(),
            Self::Repeats { period, .. } | Self::Grows { period } => format!("period {period}"),
            Self::Settles { generation, population: 0 } => format!("dies at generation {generation}"),
            Self::Settles { generation, population } => {
                format!("settles at generation {generation}, with {population} cells")
            }
            Self::Breeds => "quadratic growth".into(),
            Self::Replicates { generation, copies } => format!("{copies} copies at generation {generation}"),
        }
    }
}

impl Entry {
    /// The name as it is shown.
    pub fn name(&self) -> &str {
        self.pattern.about.name.as_deref().unwrap_or_default()
    }
}

/// Every entry, group by group.
pub fn entries() -> &'static [Entry] {
    static ENTRIES: OnceLock<Vec<Entry>> = OnceLock::new();
    let parse = |group: &'static str, text: &str| {
        let mut pattern = read(text.as_bytes(), &ReadOptions::default()).ok()?.pattern;
        let claim = Claim::parse(pattern.about.comments.pop()?.strip_prefix("Claim: ")?)?;
        Some(Entry { group, pattern, claim })
    };
    let parse_group = move |&(group, text): &(&'static str, &str)| -> Vec<Entry> {
        text.replace('\r', "").split("\n\n").filter_map(|text| parse(group, text)).collect()
    };
    ENTRIES.get_or_init(|| GROUPS.iter().flat_map(parse_group).collect())
}

/// The entry of this name, whatever its case and punctuation: `gosper-glider-gun` finds the gun.
pub fn find(name: &str) -> Option<&'static Entry> {
    let plain = |name: &str| name.chars().filter(|c| c.is_alphanumeric()).collect::<String>().to_lowercase();
    let wanted = plain(name);
    let wanted = NICKNAMES.iter().find(|(short, _)| *short == wanted).map_or(wanted, |(_, name)| plain(name));
    entries().iter().find(|entry| plain(entry.name()) == wanted)
}

/// The common name of the object with this apgcode, in lower case but for proper names.
pub fn name_of(apgcode: &str, rule: &Rule) -> Option<String> {
    let is_it = |entry: &&Entry| matches!(&entry.claim, Claim::Repeats { apgcode: known, .. } if known == apgcode);
    // The same shape with the same period keeps its name in another rule, unless it has its own there.
    let name = entries().iter().filter(is_it).min_by_key(|entry| entry.pattern.rule.table() != rule.table())?.name();
    let is_proper = ["Kok", "Canada", "Schick", "Coe"].iter().any(|proper| name.starts_with(proper));
    Some(if is_proper { name.into() } else { name[..1].to_lowercase() + &name[1..] })
}

#[cfg(test)]
mod tests;
