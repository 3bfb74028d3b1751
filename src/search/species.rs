//! A kind of object, as the results describe it.

use serde::{Deserialize, Serialize};

use crate::analysis::{Behaviour, ObjectCount};
use crate::formats::{self, ReadOptions};
use crate::life::{Cells, Rule};

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub(crate) struct Species {
    /// `None` for a periodic object under a rule of more than two states.
    pub(crate) apgcode: Option<String>,
    pub(crate) name: Option<String>,
    pub(crate) kind: String,
    /// `None` for growth in which no one source was found.
    pub(crate) period: Option<u64>,
    /// Only where there is no apgcode.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) rle: Option<String>,
}

impl Species {
    pub(super) fn of(object: &ObjectCount, rule: &Rule) -> Self {
        Self {
            apgcode: object.apgcode.clone(),
            name: object.name(rule),
            kind: object.kind().to_string(),
            period: Some(object.period),
            rle: object.rle(rule),
        }
    }

    /// What tells it from all others.
    pub(crate) fn key(&self) -> String {
        let described = || format!("{} {}", self.label(), self.rle.as_deref().unwrap_or_default());
        self.apgcode.clone().unwrap_or_else(described)
    }

    /// The apgcode, or else the kind of object in a few words.
    pub(crate) fn label(&self) -> String {
        match (&self.apgcode, self.period) {
            (Some(apgcode), _) => apgcode.clone(),
            (None, Some(period)) if period > 1 => format!("p{period} {}", self.kind),
            (None, _) => self.kind.clone(),
        }
    }

    /// `None` for growth.
    pub(crate) fn periodic_kind(&self) -> Option<Behaviour> {
        let kinds = [Behaviour::StillLife, Behaviour::Oscillator, Behaviour::Spaceship];
        kinds.into_iter().find(|kind| kind.to_string() == self.kind)
    }

    /// Whether it is a still life or an oscillator.
    pub(crate) fn stays(&self) -> bool {
        matches!(self.periodic_kind(), Some(Behaviour::StillLife | Behaviour::Oscillator))
    }

    /// The generations after which all its cells are back. Growth has none, even if its source has a period.
    pub(crate) fn whole_period(&self) -> Option<u64> {
        self.periodic_kind().and(self.period)
    }

    /// One phase. Growth has none, and nor has an oversized object.
    pub(crate) fn cells(&self, rule: &Rule) -> Option<Cells> {
        // Only the cells are read, so any rule with as many states will do, and no rule file has to be found.
        let stand_in = (rule.states() > 2).then(|| format!("/2/{}", rule.states()));
        let options = ReadOptions { rule: stand_in.or(Some("B3/S23".into())), ..ReadOptions::default() };
        Some(formats::read(self.rle.as_ref().or(self.apgcode.as_ref())?.as_bytes(), &options).ok()?.pattern.cells)
    }
}

/// A digest as codes and file names spell it.
pub(super) fn hexadecimal(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02x}")).collect()
}
