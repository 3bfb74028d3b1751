//! Whose a pattern's name and author are, and what they become when its cells are changed.

use super::contents::{COPY, Credit, Description};
use crate::library;
use crate::life::About;

const MODIFIED: &str = " (modified)";

impl Credit {
    /// A file or a copy that names no author is taken for the user's, unless its name is a classic's.
    pub(crate) fn of(description: &Description) -> Self {
        let About { name, author, .. } = &description.about;
        let name = name.as_deref().unwrap_or_default();
        let is_users = description.file.is_some() || name.ends_with(COPY);
        let is_classic = || library::find(name.trim_end_matches(COPY)).is_some();
        let is_own_name = description.credit.is_own_name || (is_users && author.is_none() && !is_classic());
        Self { is_own_name, ..description.credit }
    }

    pub(crate) fn after_typing(self, before: &About, after: &About) -> Self {
        let is_own_author = self.is_own_author || before.author != after.author;
        Self { is_own_name: self.is_own_name || is_own_author || before.name != after.name, is_own_author }
    }
}

/// The text for cells that differ from those that it came with, if that is another. The credit moves to a comment.
pub(crate) fn as_modified(about: &About, credit: Credit) -> Option<About> {
    let name = about.name.as_deref().filter(|name| !credit.is_own_name && !name.ends_with(MODIFIED));
    let name = name.map(|name| name.trim_end_matches(COPY));
    let author = about.author.as_deref().filter(|_| !credit.is_own_author);
    let source = match (name, author) {
        (None, None) => return None,
        (Some(name), None) => name.to_owned(),
        (name, Some(author)) => format!("{} by {author}", name.unwrap_or("a pattern")),
    };
    let mut modified = about.clone();
    if let Some(name) = name {
        modified.name = Some(format!("{name}{MODIFIED}"));
    }
    if author.is_some() {
        modified.author = None;
    }
    modified.comments.insert(0, format!("Modified from {}.", source.trim_end_matches('.')));
    Some(modified)
}
