//! A person's own folders of patterns. Threads list them, and read only the files that are in view.

use std::path::{Path, PathBuf};
use std::sync::mpsc::{Receiver, Sender, channel};

use egui::ColorImage;

use crate::formats::{self, EXTENSIONS, ReadOptions};
use crate::life::{Cells, View};
use crate::ui::cell_image;
use crate::ui::numbers::counted;

const MOST_FILES: usize = 200_000;
const DEEPEST: usize = 12;
/// A larger file gets no preview: reading it would hold up the others.
const LARGEST_PREVIEWED: u64 = 4 << 20;
const THUMBNAIL_BLOCKS: u32 = 64;

pub(super) struct File {
    pub(super) path: PathBuf,
    /// The path within the folder, in lower case, for searching.
    pub(super) key: String,
}

pub(super) struct Preview {
    pub(super) picture: Option<ColorImage>,
    pub(super) facts: String,
    pub(super) description: String,
}

pub(super) enum Found {
    Files(PathBuf, Vec<File>),
    Preview(PathBuf, Preview),
}

pub(super) struct Scout {
    found: (Sender<Found>, Receiver<Found>),
    requests: Sender<Vec<PathBuf>>,
    ctx: egui::Context,
}

pub(super) fn thumbnail(cells: &Cells) -> Option<ColorImage> {
    Some(cell_image::image(cells, View::covering(cells.bounds()?, THUMBNAIL_BLOCKS)))
}

impl Scout {
    pub(super) fn new(ctx: &egui::Context) -> Self {
        let (found, (requests, wanted)) = (channel(), channel::<Vec<PathBuf>>());
        let (results, waker) = (found.0.clone(), ctx.clone());
        let read = move || {
            let mut pending = Vec::new();
            // A newer list replaces the rest of an older one, whose rows have scrolled away.
            while let Some(paths) =
                wanted.try_iter().last().or_else(|| if pending.is_empty() { wanted.recv().ok() } else { Some(pending) })
            {
                pending = paths;
                if let Some(path) = pending.pop() {
                    results.send(Found::Preview(path.clone(), preview(&path))).ok();
                    waker.request_repaint();
                }
            }
        };
        // Without the thread there are only no previews.
        std::thread::Builder::new().spawn(read).ok();
        Self { found, requests, ctx: ctx.clone() }
    }

    pub(super) fn list(&self, folder: PathBuf) {
        let (results, waker) = (self.found.0.clone(), self.ctx.clone());
        let list = move || {
            let mut files = Vec::new();
            walk(&folder, &folder, 0, &mut files);
            files.sort_by(|a, b| a.key.cmp(&b.key));
            results.send(Found::Files(folder, files)).ok();
            waker.request_repaint();
        };
        std::thread::Builder::new().spawn(list).ok();
    }

    /// Asks for these previews, the last first, instead of any that were asked for before.
    pub(super) fn preview(&self, paths: Vec<PathBuf>) {
        self.requests.send(paths).ok();
    }

    pub(super) fn findings(&self) -> impl Iterator<Item = Found> {
        self.found.1.try_iter()
    }
}

fn walk(root: &Path, folder: &Path, depth: usize, files: &mut Vec<File>) {
    for entry in std::fs::read_dir(folder).into_iter().flatten().flatten() {
        let path = entry.path();
        if files.len() >= MOST_FILES || entry.file_name().as_encoded_bytes().starts_with(b".") {
            continue;
        }
        if entry.file_type().is_ok_and(|kind| kind.is_dir()) && depth < DEEPEST {
            walk(root, &path, depth + 1, files);
        } else if path.extension().is_some_and(|own| EXTENSIONS.iter().any(|known| own.eq_ignore_ascii_case(known)))
            && path.is_file()
        {
            let key = path.strip_prefix(root).unwrap_or(&path).to_string_lossy().to_lowercase();
            files.push(File { path, key });
        }
    }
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
        picture: thumbnail(&pattern.cells),
        facts: facts.iter().chain(&about.author).map(short).collect::<Vec<_>>().join(" · "),
        description: about.name.iter().chain(&about.comments).take(2).map(short).collect::<Vec<_>>().join(": "),
    }
}
