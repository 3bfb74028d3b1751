//! The lines of the library page: a tree of groups and folders, or what a search finds in them.

use std::path::PathBuf;

use rustc_hash::FxHashSet;

use super::shelves::Shelves;
use crate::editor::{Action, Contents};
use crate::library::{Entry, entries, find};
use crate::ui::intent::Intent;
use crate::ui::panels::folders::{File, Folder, file_name};
use crate::ui::panels::row;
use crate::ui::settings::Settings;
use crate::ui::style::size;

/// The entries that a newcomer is shown first, from the simplest on.
const START_HERE: [&str; 8] =
    ["glider", "blinker", "pulsar", "LWSS", "R-pentomino", "acorn", "Gosper glider gun", "space rake"];

#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub(super) enum Source {
    #[default]
    Everything,
    StartHere,
    Own,
    Group(&'static str),
    Folder(PathBuf),
}

impl Source {
    pub(super) fn name(&self) -> String {
        match self {
            Self::Everything => "Everything".into(),
            Self::StartHere => "Start here".into(),
            Self::Own => "My patterns".into(),
            Self::Group(group) => (*group).into(),
            Self::Folder(path) => file_name(path),
        }
    }
}

pub(super) fn groups() -> Vec<&'static str> {
    let mut groups: Vec<&'static str> = entries().iter().map(|entry| entry.group).collect();
    groups.dedup();
    groups
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Item {
    /// An index into the built-in entries.
    Classic(usize),
    File(PathBuf),
}

impl Item {
    pub(super) fn floated(&self) -> Action {
        match self {
            Self::Classic(index) => Action::Float(Box::new(entries()[*index].pattern.clone())),
            Self::File(path) => Action::float_file(path.clone()),
        }
    }

    pub(super) fn opened(&self) -> Intent {
        match self {
            Self::Classic(index) => Intent::open(Contents::new(entries()[*index].pattern.clone(), None)),
            Self::File(path) => Intent::OpenInTab(Action::open(path.clone())),
        }
    }
}

pub(super) struct Heading {
    pub(super) source: Source,
    pub(super) count: usize,
    pub(super) is_open: bool,
}

pub(super) enum Line {
    Heading(Heading),
    Pattern {
        item: Item,
        name: String,
        is_own: bool,
    },
    /// In place of the user's own patterns, while there are none.
    HowToAdd,
}

impl Line {
    fn of_entry(index: usize, entry: &Entry) -> Self {
        Self::Pattern { item: Item::Classic(index), name: entry.name().into(), is_own: false }
    }

    fn of_file(file: &File, is_own: bool) -> Self {
        let name = file.title.clone().filter(|_| is_own).unwrap_or_else(|| file_name(&file.path));
        Self::Pattern { item: Item::File(file.path.clone()), name, is_own }
    }

    pub(super) fn height(&self) -> f32 {
        match self {
            Self::Heading(_) => size::ROW + 2.0,
            Self::Pattern { .. } => row::HEIGHT,
            Self::HowToAdd => 2.0 * size::ROW + size::GAP,
        }
    }
}

pub(super) struct Placed {
    pub(super) line: Line,
    pub(super) depth: usize,
    pub(super) top: f32,
}

#[derive(Default)]
pub(super) struct Listing {
    lines: Vec<Placed>,
    pub(super) height: f32,
    /// Those under closed headings too.
    pub(super) patterns: usize,
}

/// What is under a heading at the top of the tree.
enum Shelf<'a> {
    Entries(Vec<(usize, &'static Entry)>),
    Files(&'a Folder),
}

impl Listing {
    pub(super) fn new(
        source: &Source,
        search: &str,
        toggled: &FxHashSet<Source>,
        shelves: &Shelves,
        settings: &Settings,
    ) -> Self {
        let own = settings.own_library.iter().filter_map(|path| Some((Source::Own, Shelf::Files(shelves.get(path)?))));
        let groups = groups().into_iter().map(|group| {
            let members = entries().iter().enumerate().filter(|(_, entry)| entry.group == group);
            (Source::Group(group), Shelf::Entries(members.collect()))
        });
        let folders = settings
            .folders
            .iter()
            .filter_map(|path| Some((Source::Folder(path.clone()), Shelf::Files(shelves.get(path)?))));
        // The first shelf only repeats others, so a search from there looks through them all.
        let has_all = *source == Source::Everything || (*source == Source::StartHere && !search.trim().is_empty());
        let shown = own.chain(groups).chain(folders).filter(|(own, _)| has_all || own == source);
        let mut listing = Self::default();
        if search.trim().is_empty() {
            if matches!(source, Source::Everything | Source::StartHere) {
                listing.add_start_here(*source == Source::Everything, toggled);
            }
            shown.for_each(|(own, shelf)| listing.add_shelf(own, &shelf, *source == Source::Everything, toggled));
        } else {
            let mut search = Search::new(search);
            shown.for_each(|(own, shelf)| search.look_through(&shelf, own == Source::Own));
            search.found.sort_by_key(|&(rank, _)| rank);
            listing.patterns = search.found.len();
            search.found.into_iter().for_each(|(_, line)| listing.add(line, 0));
        }
        listing
    }

    pub(super) fn first_item(&self) -> Option<&Item> {
        self.lines.iter().find_map(|placed| match &placed.line {
            Line::Pattern { item, .. } => Some(item),
            _ => None,
        })
    }

    /// The lines that show between these heights.
    pub(super) fn within(&self, heights: egui::Rangef) -> impl Iterator<Item = &Placed> {
        let first = self.lines.partition_point(|placed| placed.top + placed.line.height() <= heights.min);
        self.lines[first..].iter().take_while(move |placed| placed.top < heights.max)
    }

    fn add(&mut self, line: Line, depth: usize) {
        let top = self.height;
        self.height += line.height();
        self.lines.push(Placed { line, depth, top });
    }

    /// Tells whether it is open.
    fn add_heading(&mut self, source: Source, count: usize, depth: usize, toggled: &FxHashSet<Source>) -> bool {
        let is_open = toggled.contains(&source) != matches!(source, Source::Own | Source::StartHere);
        self.add(Line::Heading(Heading { source, count, is_open }), depth);
        is_open
    }

    fn add_start_here(&mut self, is_among_others: bool, toggled: &FxHashSet<Source>) {
        let numbered =
            |entry: &'static Entry| Some((entries().iter().position(|other| std::ptr::eq(other, entry))?, entry));
        let shelf = Shelf::Entries(START_HERE.iter().filter_map(|name| numbered(find(name)?)).collect());
        self.add_shelf(Source::StartHere, &shelf, is_among_others, toggled);
        if is_among_others {
            // They are counted with their own groups.
            self.patterns = 0;
        }
    }

    fn add_shelf(&mut self, source: Source, shelf: &Shelf<'_>, has_heading: bool, toggled: &FxHashSet<Source>) {
        let is_own = source == Source::Own;
        let count = match shelf {
            Shelf::Entries(entries) => entries.len(),
            Shelf::Files(folder) => folder.count,
        };
        self.patterns += count;
        if has_heading && !self.add_heading(source, count, 0, toggled) {
            return;
        }
        let depth = usize::from(has_heading);
        match shelf {
            Shelf::Entries(entries) => {
                entries.iter().for_each(|&(at, entry)| self.add(Line::of_entry(at, entry), depth))
            }
            Shelf::Files(_) if is_own && count == 0 => self.add(Line::HowToAdd, depth),
            Shelf::Files(folder) => self.add_folder(folder, depth, is_own, toggled),
        }
    }

    fn add_folder(&mut self, folder: &Folder, depth: usize, is_own: bool, toggled: &FxHashSet<Source>) {
        for inner in &folder.folders {
            if self.add_heading(Source::Folder(inner.path.clone()), inner.count, depth, toggled) {
                self.add_folder(inner, depth + 1, is_own, toggled);
            }
        }
        folder.files.iter().for_each(|file| self.add(Line::of_file(file, is_own), depth));
    }
}

/// Where the words were found, the best first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Rank {
    WholeName,
    StartOfName,
    Name,
    Facts,
    Description,
}

struct Search {
    /// In lower case.
    text: String,
    /// The entry that has the text as its name or its nickname.
    named: Option<&'static Entry>,
    found: Vec<(Rank, Line)>,
}

impl Search {
    fn new(text: &str) -> Self {
        Self { text: text.trim().to_lowercase(), named: find(text), found: Vec::new() }
    }

    fn is_in(&self, lower_case: &str) -> bool {
        self.text.split_whitespace().all(|word| lower_case.contains(word))
    }

    fn look_through(&mut self, shelf: &Shelf<'_>, is_own: bool) {
        match shelf {
            Shelf::Entries(entries) => {
                for &(index, entry) in entries {
                    self.found.extend(self.rank(entry).map(|rank| (rank, Line::of_entry(index, entry))));
                }
            }
            Shelf::Files(folder) => {
                for file in &folder.files {
                    if self.is_in(&file.key) {
                        self.found.push((self.rank_file(file, is_own), Line::of_file(file, is_own)));
                    }
                }
                folder.folders.iter().for_each(|inner| self.look_through(&Shelf::Files(inner), is_own));
            }
        }
    }

    fn rank(&self, entry: &Entry) -> Option<Rank> {
        if self.named.is_some_and(|named| std::ptr::eq(named, entry)) {
            return Some(Rank::WholeName);
        }
        let about = &entry.pattern.about;
        let name = entry.name().to_lowercase();
        if name.starts_with(&self.text) {
            return Some(Rank::StartOfName);
        }
        let author = about.author.as_deref().unwrap_or_default();
        let facts = format!("{name} {} {} {author}", entry.group, entry.claim.describe()).to_lowercase();
        let description = format!("{facts} {}", about.comments.join(" ").to_lowercase());
        let texts = [(Rank::Name, name), (Rank::Facts, facts), (Rank::Description, description)];
        texts.into_iter().find(|(_, text)| self.is_in(text)).map(|(rank, _)| rank)
    }

    fn rank_file(&self, file: &File, is_own: bool) -> Rank {
        if is_own && file.title.as_ref().is_some_and(|title| title.to_lowercase() == self.text) {
            Rank::WholeName
        } else if is_own {
            Rank::StartOfName
        } else if self.is_in(&file_name(&file.path).to_lowercase()) {
            Rank::Name
        } else {
            Rank::Facts
        }
    }
}
