//! What a save writes, and what it would destroy.

use std::path::{Path, PathBuf};

use super::checksum::Checksum;
use super::contents::Description;
use crate::formats::{self, Format, Kind, Origin, ScriptText, WriteError};
use crate::life::{Pattern, Progress};

/// A file to write, and how.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct SaveTarget {
    pub(crate) path: PathBuf,
    format: Format,
    gzipped: bool,
    /// The question that the user has answered by saving all the same.
    accepted: Risks,
}

/// What a save would destroy.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Risks {
    /// Parts of the work that the format cannot hold.
    pub(crate) left_out: Vec<String>,
    /// Parts of the present file that were not read, and so cannot be written back.
    pub(crate) overwritten: Vec<String>,
    /// The file's contents, if another program has changed them.
    changed_to: Option<Checksum>,
}

impl Risks {
    pub(crate) fn has_file_changed(&self) -> bool {
        self.changed_to.is_some()
    }
}

/// A save that waits for the user's word.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct SaveQuestion {
    pub(crate) target: SaveTarget,
    pub(crate) risks: Risks,
}

impl SaveQuestion {
    /// The same save, with these risks accepted and no others.
    pub(crate) fn accepted(self) -> SaveTarget {
        SaveTarget { accepted: self.risks, ..self.target }
    }
}

pub(crate) enum SaveOutcome {
    /// With the document's description from now on, and the writer's notes.
    Saved(Description, Vec<String>),
    Asks(SaveQuestion),
}

impl Description {
    /// Whether writing to `path` would replace the file that it came from, by whatever name.
    /// What came through a pipe or a redirection has no name, so its file is known by its contents.
    pub(crate) fn was_read_from(&self, path: &Path) -> bool {
        match self.file.as_ref().and_then(|(own, _)| identity(own)) {
            Some(own) => identity(path) == Some(own),
            None => self.checksum.is_some_and(|known| Checksum::of(path).is_ok_and(|found| found == Some(known))),
        }
    }
}

#[cfg(unix)]
fn identity(path: &Path) -> Option<(u64, u64)> {
    use std::os::unix::fs::MetadataExt;
    path.metadata().ok().filter(std::fs::Metadata::is_file).map(|file| (file.dev(), file.ino()))
}

/// Here a save splits hard links, so it leaves the file's other names as they were.
#[cfg(not(unix))]
fn identity(path: &Path) -> Option<PathBuf> {
    path.canonicalize().ok()
}

impl SaveTarget {
    /// In the format that the name asks for.
    pub(crate) fn named(path: PathBuf) -> Result<Self, WriteError> {
        let (format, gzipped) = Format::of(&path)?;
        let path = std::path::absolute(&path).unwrap_or(path);
        Ok(Self { path, format, gzipped, accepted: Risks::default() })
    }

    /// The document's own file in the format that was read, unless that holds another generation.
    pub(crate) fn in_place(description: &Description, generation: u64) -> Option<Self> {
        let (path, _) = description.file.clone().filter(|(_, in_file)| *in_file == generation)?;
        let format = match description.origin.kind {
            Some(Kind::Rle) => Format::Rle,
            Some(Kind::Plaintext) => Format::Plaintext,
            Some(Kind::Life105) => Format::Life105,
            Some(Kind::Life106) => Format::Life106,
            Some(Kind::Macrocell) => Format::Macrocell,
            Some(Kind::Apgcode | Kind::MCell | Kind::Zip) => return None,
            None => return Self::named(path).ok(),
        };
        Some(Self { path, format, gzipped: description.origin.gzipped, accepted: Risks::default() })
    }

    fn risks(&self, pattern: &Pattern, description: &Description) -> Result<Risks, WriteError> {
        let mut risks =
            Risks { left_out: self.format.lost_work(pattern, &description.origin.trailer), ..Risks::default() };
        if !description.was_read_from(&self.path) {
            return Ok(risks);
        }
        match (Checksum::of(&self.path).map_err(WriteError::Io)?, description.checksum) {
            (None, _) => {}
            // A recovery file of version 1 may say nothing of the file that the work came from.
            (Some(_), None) => risks.overwritten.push("whatever it holds besides cells, or has gained since".into()),
            (Some(found), Some(known)) => {
                risks.changed_to = (found != known).then_some(found);
                risks.overwritten.clone_from(&description.origin.dropped);
            }
        }
        Ok(risks)
    }

    /// Writes the file, unless that would destroy something that the user has not given up.
    pub(crate) fn write(
        self,
        mut pattern: Pattern,
        description: &Description,
        progress: &Progress,
    ) -> Result<SaveOutcome, WriteError> {
        let risks = self.risks(&pattern, description)?;
        if risks != Risks::default() && risks != self.accepted {
            return Ok(SaveOutcome::Asks(SaveQuestion { target: self, risks }));
        }
        let trailer = ScriptText::prepare_for_writing(&mut pattern, &description.origin);
        let notes = formats::save_as(&self.path, &pattern, &trailer, (self.format, self.gzipped), progress)?;
        let kind = match self.format {
            Format::Rle => Kind::Rle,
            Format::Plaintext => Kind::Plaintext,
            Format::Life105 => Kind::Life105,
            Format::Life106 => Kind::Life106,
            Format::Macrocell => Kind::Macrocell,
        };
        let description = Description {
            about: description.about.clone(),
            is_saved_as_modified: description.is_saved_as_modified,
            origin: Origin {
                kind: Some(kind),
                gzipped: self.gzipped,
                dropped: Vec::new(),
                ..description.origin.clone()
            },
            checksum: Checksum::of(&self.path).ok().flatten(),
            file: Some((self.path, pattern.generation)),
        };
        Ok(SaveOutcome::Saved(description, notes))
    }
}
