//! A pattern to open, with where it came from.

use std::path::{Path, PathBuf};

use super::checksum::Checksum;
use super::watch::SavedFile;
use crate::formats::{Anchor, LabelEdit, Origin, ScriptText};
use crate::life::{About, Pattern, Rect, Rule, Seed, Soup, Start};

/// Ends the name of a tab that was duplicated.
pub(super) const COPY: &str = " (copy)";

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Contents {
    pub(crate) start: Start,
    pub(crate) description: Description,
    /// Whether it holds edits that no file has.
    pub(crate) is_unsaved: bool,
    /// Whether it is shown only because nothing else was asked for.
    pub(crate) is_demonstration: bool,
}

/// What a document has besides its cells.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Description {
    pub(crate) about: About,
    /// Whether `about` is a built-in pattern's, and `file` was given its "(modified)" form.
    pub(crate) is_saved_as_modified: bool,
    /// The file that it was opened from or last saved to, and the generation that is in that file.
    pub(crate) file: Option<(PathBuf, u64)>,
    /// How that file holds the pattern.
    pub(crate) origin: Origin,
    /// That file's contents when it was read or written, where they are known.
    pub(crate) checksum: Option<Checksum>,
}

impl Description {
    /// For the same cells in another tab, which has no file.
    pub(crate) fn for_copy(&self) -> Self {
        let origin = Origin { trailer: self.origin.trailer.clone(), anchor: self.origin.anchor, ..Origin::default() };
        let about = About { name: Some(format!("{}{COPY}", self.name())), ..self.about.clone() };
        Self { about, origin, ..Self::default() }
    }

    pub(crate) fn edit_labels(&mut self, edit: &LabelEdit) {
        let mut script = ScriptText::new(&self.about, &self.origin);
        script.edit(edit);
        script.store(&mut self.about, &mut self.origin);
    }

    pub(crate) fn saved_file(&self) -> Option<SavedFile> {
        self.file.as_ref().map(|(path, _)| SavedFile { path: path.clone(), checksum: self.checksum })
    }

    /// The pattern's own name, or else its file's.
    pub(crate) fn name(&self) -> String {
        let file_name = || Some(self.file.as_ref()?.0.file_name()?.to_string_lossy().into_owned());
        let name = self.about.name.clone().or_else(file_name).unwrap_or_else(|| "Untitled".into());
        name.chars().filter(|c| !c.is_control()).take(120).collect()
    }
}

impl Contents {
    pub(crate) fn new(pattern: Pattern, path: Option<&Path>) -> Self {
        let file = path.map(|path| (std::path::absolute(path).unwrap_or_else(|_| path.into()), pattern.generation));
        let origin = Origin { anchor: Some(Anchor::of(&pattern)), ..Origin::default() };
        Self {
            start: pattern.start(),
            description: Description { about: pattern.about, file, origin, ..Description::default() },
            ..Self::default()
        }
    }

    pub(crate) fn into_pattern(self) -> Pattern {
        self.start.into_pattern(self.description.about)
    }

    pub(crate) fn empty(rule: Rule) -> Self {
        Self::new(Pattern { rule, ..Pattern::default() }, None)
    }

    pub(crate) fn soup([width, height]: [u64; 2], density: f64, seed: u64, rule: Rule) -> Self {
        let soup = Soup { area: Rect::centred(width, height), density, seed };
        let about = About {
            name: Some(format!("Soup {width}x{height}")),
            comments: vec![format!("Random cells of density {density}, from seed {seed}.")],
            author: None,
        };
        let start = Start { seed: Seed::Soup(soup), rule, ..Start::default() };
        Self { start, description: Description { about, ..Description::default() }, ..Self::default() }
    }
}
