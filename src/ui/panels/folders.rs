//! A person's own folders of patterns. Threads list them, and read in full only the files that are in view.

mod sniff;

use std::path::{Path, PathBuf};
use std::sync::mpsc::{Receiver, Sender, channel};

use self::sniff::sniff;
use crate::formats::{self, ReadOptions};
use crate::ui::cell_image::Thumbnail;
use crate::ui::numbers::counted;

const MAX_FILES: usize = 200_000;
const DEEPEST: usize = 12;
/// A larger file gets no preview: reading it would hold up the others.
const LARGEST_PREVIEWED: u64 = 4 << 20;

pub(super) struct File {
    pub(super) path: PathBuf,
    /// The name that the file gives its pattern.
    pub(super) title: Option<String>,
    /// The path within the folder and the title, in lower case, for searching.
    pub(super) key: String,
}

/// The patterns in a folder, and the folders in it that have some, each by name.
#[derive(Default)]
pub(super) struct Folder {
    pub(super) path: PathBuf,
    pub(super) folders: Vec<Folder>,
    pub(super) files: Vec<File>,
    /// The patterns at any depth.
    pub(super) count: usize,
}

pub(super) fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or(path.as_os_str()).to_string_lossy().into_owned()
}

pub(super) struct Preview {
    pub(super) picture: Option<Thumbnail>,
    pub(super) facts: String,
    pub(super) description: String,
}

pub(super) enum Found {
    /// With the number that it was asked for by.
    Folder(Folder, u64),
    Preview(PathBuf, Box<Preview>),
}

pub(super) struct FolderReader {
    found: (Sender<Found>, Receiver<Found>),
    requests: Sender<Vec<PathBuf>>,
    ctx: egui::Context,
}

impl FolderReader {
    pub(super) fn new(ctx: &egui::Context) -> Self {
        let found = channel();
        let (requests, wanted) = channel::<Vec<PathBuf>>();
        let results = found.0.clone();
        let waker = ctx.clone();
        let read = move || {
            let mut pending = Vec::new();
            // A newer list replaces the rest of an older one, whose rows have scrolled away.
            while let Some(paths) =
                wanted.try_iter().last().or_else(|| if pending.is_empty() { wanted.recv().ok() } else { Some(pending) })
            {
                pending = paths;
                if let Some(path) = pending.pop() {
                    results.send(Found::Preview(path.clone(), Box::new(preview(&path)))).ok();
                    waker.request_repaint();
                }
            }
        };
        // Without the thread there are only no previews.
        std::thread::Builder::new().spawn(read).ok();
        Self { found, requests, ctx: ctx.clone() }
    }

    pub(super) fn list(&self, folder: PathBuf, number: u64) {
        let results = self.found.0.clone();
        let waker = self.ctx.clone();
        let list = move || {
            let mut files_left = MAX_FILES;
            results.send(Found::Folder(walk(&folder, folder.clone(), 0, &mut files_left), number)).ok();
            waker.request_repaint();
        };
        std::thread::Builder::new().spawn(list).ok();
    }

    /// Asks for these previews, the last first, instead of any that were asked for before.
    pub(super) fn preview(&self, paths: Vec<PathBuf>) {
        self.requests.send(paths).ok();
    }

    pub(super) fn results(&self) -> impl Iterator<Item = Found> {
        self.found.1.try_iter()
    }
}

fn walk(root: &Path, path: PathBuf, depth: usize, files_left: &mut usize) -> Folder {
    let mut entries: Vec<_> = std::fs::read_dir(&path).into_iter().flatten().flatten().take(*files_left).collect();
    entries.retain(|entry| !entry.file_name().as_encoded_bytes().starts_with(b"."));
    entries.sort_by_cached_key(|entry| sorting_key(&entry.file_name().to_string_lossy()));
    let mut folder = Folder { path, ..Folder::default() };
    for entry in entries {
        let path = entry.path();
        if entry.file_type().is_ok_and(|kind| kind.is_dir()) && depth < DEEPEST {
            folder.folders.extend(Some(walk(root, path, depth + 1, files_left)).filter(|inner| inner.count > 0));
        } else if *files_left > 0 && path.is_file() {
            *files_left -= 1;
            let Some(sniff::Sniffed { title }) = sniff(&path) else { continue };
            let within = path.strip_prefix(root).unwrap_or(&path).to_string_lossy();
            let key = format!("{within} {}", title.as_deref().unwrap_or_default()).to_lowercase();
            folder.files.push(File { path, title, key });
        }
    }
    folder.count = folder.files.len() + folder.folders.iter().map(|inner| inner.count).sum::<usize>();
    folder
}

/// Orders names whatever their case, and with `p9` before `p30`.
fn sorting_key(name: &str) -> String {
    let letters: Vec<char> = name.to_lowercase().chars().collect();
    let runs = letters.chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit()).map(String::from_iter);
    runs.map(|run| if run.starts_with(|it: char| it.is_ascii_digit()) { format!("{run:0>20}") } else { run }).collect()
}

fn preview(path: &Path) -> Preview {
    let without_picture = |facts: String, description: String| Preview { picture: None, facts, description };
    if let Some(bytes) = path.metadata().ok().map(|file| file.len()).filter(|&bytes| bytes > LARGEST_PREVIEWED) {
        return without_picture(crate::engine::format_bytes(bytes), "Too large to preview.".into());
    }
    let pattern = match formats::open(path, &ReadOptions::default()) {
        Ok(loaded) => loaded.pattern,
        Err(error) => return without_picture("Cannot be read".into(), error.to_string()),
    };
    let about = &pattern.about;
    let short = |text: &String| text.chars().filter(|c| !c.is_control()).take(200).collect::<String>();
    let facts = [counted(pattern.cells.population(), "cell"), pattern.rule.to_string()];
    Preview {
        picture: Thumbnail::of(&pattern.cells, &pattern.rule),
        facts: facts.iter().chain(&about.author).map(short).collect::<Vec<_>>().join(" · "),
        description: about.name.iter().chain(&about.comments).take(2).map(short).collect::<Vec<_>>().join(": "),
    }
}
