//! What a script needs of the terminal or the window that it runs in.

use std::io;
use std::path::PathBuf;

use crate::editor::{Loan, ScriptWork};
use crate::life::{Colouring, Point, Progress, Rect, Rule};

/// The layers that a script finds are numbered from 0 in their order, and those that it adds come after.
pub(crate) type LayerId = usize;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Stream {
    Output,
    Errors,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum FileRole {
    Read,
    Write,
    Folder,
}

#[derive(Clone, Debug)]
pub(crate) struct FileQuestion {
    pub(crate) title: String,
    pub(crate) role: FileRole,
    pub(crate) folder: PathBuf,
    pub(crate) name: String,
    /// Empty for any file.
    pub(crate) endings: Vec<String>,
}

#[derive(Clone, Debug)]
pub(crate) enum Question {
    Text {
        title: String,
        prompt: String,
        suggestion: String,
    },
    /// Any answer goes on.
    Note {
        text: String,
        is_warning: bool,
    },
    /// The answers are `yes` and `no`.
    SaveChanges {
        title: String,
        text: String,
    },
    File(FileQuestion),
}

/// What a layer shows.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Viewpoint {
    pub(crate) centre: Point,
    pub(crate) pixels_per_cell: f64,
    pub(crate) size: [u32; 2],
}

impl Default for Viewpoint {
    fn default() -> Self {
        Self { centre: Point::default(), pixels_per_cell: 16.0, size: [800, 600] }
    }
}

impl Viewpoint {
    /// Golly's closest zoom is 2^5 pixels per cell.
    pub(super) const MAX_MAGNIFICATION: f64 = 5.0;

    /// At a power of two, which is all that a script can ask for and set again.
    pub(super) fn fitted_to(self, area: Rect) -> Self {
        let room = |pixels: u32, cells: u64| f64::from(pixels) / (cells as f64 * 1.05 + 4.0);
        let scale = room(self.size[0], area.width()).min(room(self.size[1], area.height()));
        let pixels_per_cell = scale.log2().floor().min(Self::MAX_MAGNIFICATION).exp2();
        Self { centre: area.centre(), pixels_per_cell, ..self }
    }

    pub(super) fn shows(self, area: Rect) -> bool {
        let [across, down] = self.size.map(|pixels| (f64::from(pixels) / 2.0 / self.pixels_per_cell) as i64);
        Rect::spanning(self.centre.offset(-across, -down), self.centre.offset(across - 1, down - 1)).encloses(area)
    }
}

/// A change to a layer's tab, or to the window. A later one of the same kind makes an earlier one needless.
#[derive(Debug)]
pub(crate) enum Wish {
    Work(Box<ScriptWork>),
    View(Viewpoint),
    /// In generations.
    Step(u64),
    /// They hold only under this rule.
    Colours(Rule, Box<Colouring>),
    PaintState(u8),
    KeepInView(bool),
    Grid(bool),
    Icons(bool),
    FullScreen(bool),
    /// By Golly's name for it.
    Cursor(String),
    Title(String),
}

/// All that has changed since the window was last told.
#[derive(Debug, Default)]
pub(crate) struct Update {
    pub(crate) layers: Vec<LayerId>,
    pub(crate) current: LayerId,
    pub(crate) wishes: Vec<(LayerId, Wish)>,
}

impl Update {
    pub(super) fn add(&mut self, layer: LayerId, wish: Wish) {
        let kind = std::mem::discriminant(&wish);
        self.wishes.retain(|(own, earlier)| *own != layer || std::mem::discriminant(earlier) != kind);
        self.wishes.push((layer, wish));
    }

    pub(super) fn moves_view_of(&self, layer: LayerId) -> bool {
        self.wishes.iter().any(|(own, wish)| *own == layer && matches!(wish, Wish::View(_)))
    }

    pub(super) fn absorb(&mut self, later: Self) {
        later.wishes.into_iter().for_each(|(layer, wish)| self.add(layer, wish));
        self.wishes.retain(|(layer, _)| later.layers.contains(layer));
        self.layers = later.layers;
        self.current = later.current;
    }
}

/// Whatever waits gives up once `stop` is cancelled. The methods with a body are those that need a window.
pub(crate) trait Host: Send + Sync {
    /// One of the layers that the script has found.
    fn borrow(&self, layer: LayerId, stop: &Progress) -> Result<Loan, String>;

    fn write(&self, stream: Stream, bytes: &[u8]) -> io::Result<()>;

    /// Replaces the script's line of status.
    fn show(&self, text: &str, is_error: bool);

    /// `None` is Cancel.
    fn ask(&self, question: Question, stop: &Progress) -> Option<String>;

    fn clipboard(&self, stop: &Progress) -> String;

    fn set_clipboard(&self, text: String);

    fn has_window(&self) -> bool {
        false
    }

    /// It waits a moment for the update before to be shown, unless `stop` is cancelled.
    fn update(&self, _update: Update, _stop: &Progress) {}

    /// What the user has made of the layer's view, if that is known.
    fn viewpoint(&self, _layer: LayerId) -> Option<Viewpoint> {
        None
    }

    /// Also says whether keys and clicks are to go to the script from now on.
    fn next_event(&self, _listens: bool) -> Option<String> {
        None
    }

    fn perform_event(&self, _event: String) {}

    /// The cell under the mouse.
    fn pointer(&self) -> Option<Point> {
        None
    }
}
