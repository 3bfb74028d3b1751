//! The choices that last from one start to the next.

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};

use super::rule_folders::RuleFolders;
use super::scrolling::Scrolling;
use crate::editor::{Action, Event, MAX_BRUSH, Preview, set_aside};
use crate::formats::{remedy, write_atomically};
use crate::life::{Board, Colouring, Rect, Rule, Soup, States, Symmetry, Topology, Transition};
use crate::render::{Theme, ViewMode};
use crate::script::ScriptFolders;

const VERSION: u32 = 1;
pub(super) const LARGEST_SOUP_SIDE: u64 = 1 << 20;
const MAX_RECENT_FILES: usize = 12;
/// A change is written this much later, so that a drag is written once.
const DELAY: Duration = Duration::from_secs(1);

/// For each command that has other keys than its declared ones: its name, and those keys. Scripts are among them.
pub(super) type ChosenKeys = BTreeMap<String, Vec<String>>;

/// The text in the rule editor. It is kept here so that it outlasts a quit.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct RuleDraft {
    pub(super) text: String,
    /// As it was last opened or saved.
    pub(super) saved: String,
}

/// The name that a rule's chosen colours are kept under. Rules whose states mean the same share them.
pub(super) fn colour_group(rule: &Rule) -> String {
    match rule.transition().at(0) {
        Transition::File(file) => format!("{}.rule", file.name),
        Transition::Marked { marks, .. } => format!("{marks:?} rules"),
        Transition::Lookup(lookup) if lookup.meaning != States::Ages => format!("{:.120}", rule.notation()),
        _ => format!("rules of {} states", rule.states()),
    }
}

/// A missing field takes its default, so new ones can be added without a new version.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Settings {
    version: u32,
    /// In points.
    pub(crate) window_size: [u32; 2],
    pub(crate) maximized: bool,
    #[serde(with = "by_name")]
    pub(crate) theme: Theme,
    #[serde(with = "by_name")]
    pub(super) view: ViewMode,
    pub(super) grid: bool,
    /// Whether a hexagonal rule's cells are drawn as hexagons.
    pub(super) hexagons: bool,
    pub(super) triangles: bool,
    /// Whether a Margolus rule's blocks are outlined.
    pub(super) blocks: bool,
    pub(super) labels: bool,
    pub(super) rulers: bool,
    pub(super) icons: bool,
    pub(super) minimap: bool,
    pub(super) show_strobing: bool,
    pub(super) scrolling: Scrolling,
    pub(super) brush: u32,
    /// How many generations ahead the placement preview is.
    #[serde(rename = "foresight")]
    pub(super) preview_generations: u64,
    pub(super) side_panel: bool,
    /// In points.
    pub(super) panel_width: u32,
    pub(super) soup_size: [u64; 2],
    pub(super) soup_symmetry: Symmetry,
    pub(super) density: f64,
    /// The author that is offered for a selection that is saved among the user's own patterns.
    pub(super) user: Option<String>,
    pub(super) recent_files: Vec<PathBuf>,
    pub(super) recent_scripts: Vec<PathBuf>,
    /// The user's own collections in the library.
    pub(super) folders: Vec<PathBuf>,
    pub(super) keys: ChosenKeys,
    /// By [`colour_group`] and state.
    pub(super) colours: BTreeMap<String, BTreeMap<u8, [u8; 3]>>,
    pub(super) rule_draft: Option<RuleDraft>,
    /// Until the lesson has been begun or declined.
    pub(super) offers_lesson: bool,
    #[serde(skip)]
    pub(crate) rule_folders: RuleFolders,
    #[serde(skip)]
    pub(crate) script_folders: ScriptFolders,
    /// Where selections are saved as patterns; `None` for a user with no home.
    #[serde(skip)]
    pub(crate) own_library: Option<PathBuf>,
    /// Where the results of soup searches are kept.
    #[serde(skip)]
    pub(crate) searches: Option<PathBuf>,
    /// Counts the files that have been added to `own_library`.
    #[serde(skip)]
    pub(super) own_library_changes: u64,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            version: VERSION,
            window_size: [1280, 800],
            maximized: false,
            theme: Theme::default(),
            view: ViewMode::default(),
            grid: true,
            hexagons: true,
            triangles: true,
            blocks: false,
            labels: true,
            rulers: false,
            icons: true,
            minimap: true,
            show_strobing: false,
            scrolling: Scrolling::default(),
            brush: 1,
            preview_generations: Preview::USUAL,
            side_panel: false,
            panel_width: 320,
            soup_size: [1024, 1024],
            soup_symmetry: Symmetry::default(),
            density: 0.5,
            user: None,
            recent_files: Vec::new(),
            recent_scripts: Vec::new(),
            folders: Vec::new(),
            keys: ChosenKeys::new(),
            colours: BTreeMap::new(),
            rule_draft: None,
            offers_lesson: true,
            rule_folders: RuleFolders::default(),
            script_folders: ScriptFolders::default(),
            own_library: None,
            searches: None,
            own_library_changes: 0,
        }
    }
}

impl Settings {
    /// Opens a soup of the kind that was last chosen, on the rule's board if it fits, or on a torus if it `wraps`.
    pub(super) fn soup(&self, seed: u64, wraps: bool, rule: &Rule) -> Action {
        let [width, height] = self.soup_size;
        let board = if wraps {
            Board::new(Topology::Torus { shift_x: 0, shift_y: 0 }, width, height).unwrap_or_default()
        } else if rule.board().area().encloses(Rect::centred(width, height)) {
            rule.board()
        } else {
            Board::default()
        };
        let soup = Soup { area: Rect::centred(width, height), density: self.density, seed };
        Action::OpenSoup(soup, self.soup_symmetry, rule.on(board).unwrap_or_else(|_| rule.clone()))
    }

    pub(super) fn colouring(&self, rule: &Rule) -> Colouring {
        let mut colouring = Colouring { shows_icons: self.icons, ..Colouring::default() };
        for (&state, &colour) in self.colours.get(&colour_group(rule)).into_iter().flatten() {
            colouring.chosen[usize::from(state)] = Some(colour);
        }
        colouring
    }

    /// The theme as a board under `rule` has it.
    pub(super) fn theme_under(&self, rule: &Rule) -> Theme {
        self.theme.coloured(rule, &self.colouring(rule))
    }

    /// The colour that each state is drawn in.
    pub(super) fn state_colours(&self, rule: &Rule) -> [[u8; 3]; 256] {
        let theme = self.theme_under(rule);
        let mut colours =
            if rule.states() == 2 { [theme.live; 256] } else { self.colouring(rule).over(rule.palette()) };
        colours[0] = theme.background;
        colours
    }

    pub(super) fn note_file(&mut self, path: &Path) {
        put_first(path, &mut self.recent_files);
    }

    pub(super) fn note_script(&mut self, path: &Path) {
        put_first(&std::path::absolute(path).unwrap_or(path.into()), &mut self.recent_scripts);
    }

    fn parse(bytes: &[u8]) -> io::Result<Self> {
        let mut settings: Self = serde_json::from_slice(bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes))?;
        if settings.version != VERSION {
            return Err(io::Error::other(format!(
                "its format is version {}, from a newer Lifescope",
                settings.version
            )));
        }
        settings.window_size = settings.window_size.map(|side| side.clamp(320, 8192));
        settings.soup_size = settings.soup_size.map(|side| side.clamp(1, LARGEST_SOUP_SIDE));
        settings.density = settings.density.clamp(0.0, 1.0);
        settings.brush = settings.brush.clamp(1, MAX_BRUSH);
        Ok(settings)
    }
}

fn put_first(path: &Path, recent: &mut Vec<PathBuf>) {
    // JSON cannot hold a path that is not Unicode.
    if path.to_str().is_some() {
        recent.retain(|other| other != path);
        recent.insert(0, path.into());
        recent.truncate(MAX_RECENT_FILES);
    }
}

mod by_name {
    use serde::{Deserialize, Deserializer, Serializer, de::Error};

    pub(super) fn serialize<S: Serializer>(value: &impl std::fmt::Display, out: S) -> Result<S::Ok, S::Error> {
        out.collect_str(value)
    }

    pub(super) fn deserialize<'de, D: Deserializer<'de>, T: std::str::FromStr<Err = String>>(
        input: D,
    ) -> Result<T, D::Error> {
        String::deserialize(input)?.parse().map_err(D::Error::custom)
    }
}

/// Keeps the file in step with the settings.
pub(crate) struct SettingsFile {
    path: PathBuf,
    written: Settings,
    due: Option<Instant>,
    has_failed: bool,
}

impl SettingsFile {
    /// Reads the settings in `folder`. What the user should know is added to `messages`.
    pub(crate) fn open(folder: &Path, messages: &mut Vec<Event>) -> (Self, Settings) {
        let path = folder.join("settings.json");
        let settings = match std::fs::read(&path).and_then(|bytes| Settings::parse(&bytes)) {
            Ok(settings) => settings,
            Err(error) => {
                messages.extend(path.exists().then(|| Event::Error(set_aside(&path, error))));
                Settings::default()
            }
        };
        (Self { path, written: settings.clone(), due: None, has_failed: false }, settings)
    }

    /// When to call [`Self::write`], if anything has changed.
    pub(crate) fn due(&mut self, settings: &Settings) -> Option<Instant> {
        self.written.own_library.clone_from(&settings.own_library);
        self.written.rule_folders.clone_from(&settings.rule_folders);
        self.written.script_folders.clone_from(&settings.script_folders);
        self.written.searches.clone_from(&settings.searches);
        self.written.own_library_changes = settings.own_library_changes;
        self.due = (*settings != self.written).then(|| self.due.unwrap_or(Instant::now() + DELAY));
        self.due
    }

    /// Gives a message the first time that it fails.
    pub(crate) fn write(&mut self, settings: &Settings) -> Option<Event> {
        self.written = settings.clone();
        self.due = None;
        let written = self.path.parent().map_or(Ok(()), std::fs::create_dir_all).and_then(|()| {
            write_atomically(&self.path, |file| writeln!(file, "{}", serde_json::to_string_pretty(settings)?))?
        });
        let error = written.err()?;
        if std::mem::replace(&mut self.has_failed, true) {
            return None;
        }
        Some(Event::Error(format!("{} was not written: {}.", self.path.display(), remedy(&error))))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn version_1_opens_whole() {
        let stored =
            br#"{"version": 1, "window_size": [900, 700], "maximized": true, "theme": "paper", "view": "trails",
            "grid": false, "minimap": false, "show_strobing": true, "brush": 5, "foresight": 200, "soup_size": [30, 40],
            "density": 0.25, "recent_files": ["a.rle"], "folders": ["b"]}"#;
        let written_again = serde_json::to_value(Settings::parse(stored).unwrap()).unwrap();
        for (field, value) in serde_json::from_slice::<serde_json::Value>(stored).unwrap().as_object().unwrap() {
            assert_eq!(&written_again[field], value);
        }
    }

    #[test]
    fn a_damaged_or_newer_file_is_set_aside_and_a_good_one_comes_back() {
        let folder = tempfile::tempdir().unwrap();
        for (number, text) in [(1, "{\"brush\": "), (2, "{\"version\": 2}"), (3, "{\"theme\": \"plaid\"}")] {
            std::fs::write(folder.path().join("settings.json"), text).unwrap();
            let mut messages = Vec::new();
            let (mut file, settings) = SettingsFile::open(folder.path(), &mut messages);
            assert!(matches!(&messages[..], [Event::Error(message)] if message.contains("set aside")));
            let changed = Settings { brush: 7, ..settings };
            assert!(file.due(&changed).is_some() && file.write(&changed).is_none());
            assert_eq!(SettingsFile::open(folder.path(), &mut messages).1, changed);
            let aside = folder.path().join(format!("settings.json.damaged-{number}"));
            assert_eq!(std::fs::read_to_string(aside).unwrap(), text);
        }
    }
}
