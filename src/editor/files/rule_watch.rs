//! Notices when another program changes the file of the rule in force.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use super::watch::{Stamp, stamp_of};
use crate::formats::{ReadOptions, rule_file_path};
use crate::life::Rule;

/// An editor in another window sends no event here, so the file is looked at this often.
const INTERVAL: Duration = Duration::from_millis(500);

#[derive(Default)]
pub(crate) struct RuleWatch {
    /// That of the rule, if it is from a file. Undo keeps the name, so it does not bring the same change back.
    name: Option<String>,
    /// With the time of the next look.
    file: Option<(PathBuf, Option<Stamp>, Instant)>,
}

impl RuleWatch {
    pub(crate) fn next_look(&self) -> Option<Instant> {
        self.file.as_ref().map(|(.., due)| *due)
    }

    /// Tells of each change once.
    pub(crate) fn has_changed(&mut self, rule: &Rule, options: impl FnOnce() -> ReadOptions) -> bool {
        let name = rule.file().map(|file| file.name.as_str());
        if self.name.as_deref() != name {
            self.name = name.map(String::from);
            let path = name.and_then(|name| rule_file_path(name, &options()));
            self.file = path.map(|path| (path.clone(), stamp_of(&path), Instant::now() + INTERVAL));
        }
        let Some((path, known, due)) = self.file.as_mut().filter(|(.., due)| *due <= Instant::now()) else {
            return false;
        };
        *due = Instant::now() + INTERVAL;
        let found = stamp_of(path);
        std::mem::replace(known, found) != found && found.is_some()
    }
}
