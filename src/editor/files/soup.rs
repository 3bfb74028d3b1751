//! A random soup for the window, as all that it takes to make it again.

use super::contents::Contents;
use crate::life::{Progress, Rule, Symmetry};

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct SoupRecipe {
    pub(crate) size: [u64; 2],
    pub(crate) density: f64,
    pub(crate) seed: u64,
    pub(crate) symmetry: Symmetry,
    pub(crate) rule: Rule,
}

impl SoupRecipe {
    pub(crate) fn next(&self, rule: &Rule) -> Self {
        Self { seed: self.seed.wrapping_add(1), rule: rule.clone(), ..self.clone() }
    }

    pub(crate) fn contents(self, progress: &Progress) -> Result<Contents, String> {
        let mut contents = Contents::soup(self.size, self.density, self.seed, self.rule);
        let about = &mut contents.description.about;
        self.symmetry.impose(&mut contents.start, about, progress).map_err(|error| error.to_string())?;
        about.name = about.name.take().map(|name| format!("{name}, seed {}", self.seed));
        Ok(contents)
    }
}
