//! The file that keeps a search's results.

use std::fs::{self, File, TryLockError};
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use serde::Deserialize;
use sha2::{Digest, Sha256};

use super::error::SearchError;
use super::plan::Plan;
use super::ranges;
use super::results::{Results, VERSION};
use super::species::hexadecimal;
use crate::formats::{check_writable, remedy, write_bytes};

const SAVE_INTERVAL: Duration = Duration::from_secs(2);
/// Saving takes at most one part in so many of the time.
const SAVE_SHARE: u32 = 10;

/// A file that no other search writes while this lives.
pub(crate) struct ResultsFile {
    path: PathBuf,
    /// With its path. The system lifts it when the process ends.
    lock: Option<(File, PathBuf)>,
    next_save: Instant,
}

fn failure(path: &Path, cause: impl ToString) -> SearchError {
    SearchError::File { path: path.into(), cause: cause.to_string() }
}

/// A name for the file of a search that was given none. `details` tell it from others of its rule and symmetry.
pub(crate) fn file_name(plan: &Plan, details: &str) -> String {
    let rule: String = plan.rule.to_string().chars().filter(char::is_ascii_alphanumeric).take(40).collect();
    let text = plan.rule.file().map_or("", |file| &file.text);
    let digest = Sha256::digest(format!("{} {details} {text}", plan.rule));
    format!("{rule}-{}-{}.json", plan.symmetry, hexadecimal(&digest[..6]))
}

pub(crate) fn read_results(path: &Path) -> Result<Results, SearchError> {
    #[derive(Deserialize)]
    struct Head {
        version: u64,
    }
    let unreadable = |cause: String| SearchError::Unreadable { path: path.into(), cause };
    let bytes = fs::read(path).map_err(|error| unreadable(remedy(&error)))?;
    let (text, ..) = encoding_rs::UTF_8.decode(&bytes);
    let malformed = |error| unreadable(format!("these are not the results of a search ({error})"));
    let Head { version } = serde_json::from_str(&text).map_err(malformed)?;
    if version > VERSION {
        return Err(unreadable(format!("these results have version {version}, and need a later Lifescope")));
    }
    let mut results: Results = serde_json::from_str(&text).map_err(malformed)?;
    ranges::join(&mut results.ranges);
    if results.ranges.iter().try_fold(0, |sum, range| range.soups.checked_add(sum)) != Some(results.soups) {
        return Err(unreadable("the results are damaged, since their ranges do not add up to their soups".into()));
    }
    Ok(results)
}

impl ResultsFile {
    /// Gives the results that it has already, too. It fails if it has anything else, or cannot be written.
    pub(crate) fn open(path: &Path) -> Result<(Self, Option<Results>), SearchError> {
        check_writable(path).map_err(|error| failure(path, error))?;
        let size = match path.metadata() {
            Ok(file) if !file.is_file() => return Err(failure(path, "the results need a plain file")),
            Err(error) if error.kind() != ErrorKind::NotFound => return Err(failure(path, remedy(&error))),
            file => file.map_or(0, |file| file.len()),
        };
        // The results are replaced at each save, so the lock is on a file beside them.
        let lock_path = path.with_added_extension("lock");
        let lock = File::options().create(true).read(true).append(true).open(&lock_path).ok();
        if lock.as_ref().is_some_and(|lock| matches!(lock.try_lock(), Err(TryLockError::WouldBlock))) {
            return Err(failure(path, "another search is writing to this file"));
        }
        let file =
            Self { path: path.into(), lock: lock.zip(Some(lock_path)), next_save: Instant::now() + SAVE_INTERVAL };
        Ok((file, (size > 0).then(|| read_results(path)).transpose()?))
    }

    pub(crate) fn path(&self) -> &Path {
        &self.path
    }

    pub(crate) fn save(&mut self, results: &Results) -> Result<(), SearchError> {
        let began = Instant::now();
        let mut bytes = serde_json::to_vec(results).map_err(|error| failure(&self.path, error))?;
        bytes.push(b'\n');
        write_bytes(&self.path, &bytes).map_err(|error| failure(&self.path, error))?;
        self.next_save = began + SAVE_INTERVAL.max(began.elapsed() * SAVE_SHARE);
        Ok(())
    }

    /// Whether it is time for the next save of a search that is under way.
    pub(crate) fn is_due(&self) -> bool {
        Instant::now() >= self.next_save
    }
}

impl Drop for ResultsFile {
    fn drop(&mut self) {
        if let Some((_, path)) = &self.lock {
            fs::remove_file(path).ok();
        }
    }
}
