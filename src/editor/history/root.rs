//! What is known of a pattern that was loaded, besides its cells.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};

use super::moment::RevisionId;
use crate::editor::files::contents::Description;
use crate::editor::files::credit::as_modified;
use crate::formats::{LabelEdit, Script, ScriptText};
use crate::life::{About, Start};

static VERSIONS: AtomicU64 = AtomicU64::new(0);

/// The name, author, comments and labels, as one edit has left them. Undo keeps these.
pub(super) struct Text {
    version: u64,
    /// Only its text counts: the file may have changed since.
    description: Arc<Description>,
    script: Arc<Script>,
}

impl Text {
    fn new(description: Description) -> Arc<Self> {
        let script = Arc::new(ScriptText::new(&description.about, &description.origin).script());
        Arc::new(Self { version: VERSIONS.fetch_add(1, Relaxed), description: Arc::new(description), script })
    }
}

pub(crate) struct Root {
    /// For work whose recovery file has no edits, as in versions 1 and 2, the pattern that it began with.
    pub(crate) earlier_start: Option<Start>,
    /// Whether it is there only because nothing was asked for.
    pub(super) is_placeholder: bool,
    /// The root that the user opened. It is an earlier one after the generation has been set.
    pub(crate) opened_as: RevisionId,
    text: Arc<Text>,
    saved_text: u64,
    /// Shared with every status, since a file can have a great many comments.
    description: Arc<Description>,
    /// The same, for cells that have been changed.
    modified: OnceLock<Arc<Description>>,
}

impl Root {
    pub(super) fn new(description: Description, opened_as: RevisionId) -> Self {
        let text = Text::new(description);
        Self {
            earlier_start: None,
            is_placeholder: false,
            opened_as,
            saved_text: text.version,
            description: text.description.clone(),
            modified: OnceLock::new(),
            text,
        }
    }

    pub(super) fn description(&self, has_other_cells: bool) -> &Arc<Description> {
        if !has_other_cells {
            return &self.description;
        }
        self.modified.get_or_init(|| match as_modified(&self.description) {
            Some(about) => Arc::new(Description { about, ..Description::clone(&self.description) }),
            None => self.description.clone(),
        })
    }

    pub(crate) fn script(&self) -> &Arc<Script> {
        &self.text.script
    }

    /// Differs after each edit of the text, and comes back with undo.
    pub(crate) fn text_version(&self) -> u64 {
        self.text.version
    }

    pub(super) fn is_text_saved(&self) -> bool {
        self.saved_text == self.text.version
    }

    pub(super) fn text(&self) -> &Arc<Text> {
        &self.text
    }

    pub(super) fn set_text(&mut self, text: Arc<Text>) {
        if text.version != self.text.version {
            self.text = text;
            self.set_file(Description::clone(&self.description));
        }
    }

    /// The text once the user has typed `about`.
    pub(super) fn text_with(&self, about: About) -> Arc<Text> {
        Text::new(Description { about, ..Description::clone(&self.description) })
    }

    pub(super) fn text_after(&self, edit: &LabelEdit) -> Arc<Text> {
        let mut description = Description::clone(&self.description);
        description.edit_labels(edit);
        Text::new(description)
    }

    /// Notes that the description's file holds this version of the text.
    pub(super) fn note_saved(&mut self, mut description: Description, text_version: u64) {
        let modified = as_modified(&self.description);
        description.is_saved_as_modified = modified.is_some_and(|about| about.name == description.about.name);
        self.set_file(description);
        self.saved_text = text_version;
        self.is_placeholder = false;
    }

    /// Takes all but the text from `description`.
    fn set_file(&mut self, mut description: Description) {
        let own = &self.text.description;
        description.about = own.about.clone();
        description.origin.trailer.clone_from(&own.origin.trailer);
        description.origin.anchor = own.origin.anchor;
        self.description = Arc::new(description);
        self.modified = OnceLock::new();
    }
}
