//! The header of a built-in pattern whose cells have been changed. No other header is ever changed for the user.

use super::contents::{COPY, Description};
use crate::library;
use crate::life::About;

/// The name, author and comments for other cells than the library's, if this is a pattern of the library.
/// The discoverer did not find those cells, so the credit moves to a comment.
pub(crate) fn as_modified(description: &Description) -> Option<About> {
    let about = &description.about;
    if description.file.is_some() && !description.is_saved_as_modified {
        return None;
    }
    let entry = library::find(about.name.as_deref()?.trim_end_matches(COPY))?;
    let original = &entry.pattern.about;
    let has_its_header = about.name.as_deref()?.trim_end_matches(COPY) == entry.name()
        && about.author == original.author
        && original.comments.iter().all(|comment| about.comments.contains(comment));
    if !has_its_header {
        return None;
    }
    let source = match &about.author {
        Some(author) => format!("{} by {author}", entry.name()),
        None => entry.name().to_owned(),
    };
    let credit = format!("Modified from {}.", source.trim_end_matches('.'));
    let comments = std::iter::once(credit).chain(about.comments.iter().cloned()).collect();
    Some(About { name: Some(format!("{} (modified)", entry.name())), author: None, comments })
}
