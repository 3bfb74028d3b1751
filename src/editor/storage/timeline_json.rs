//! A timeline as the first line of a recovery file spells it. Rules and trees of cells are referred to by number.
//!
//! These types are the format, and are apart from history's own so that those can change.

use std::io::{self, Read};

use serde::{Deserialize, Serialize};

use super::tree_bytes::{damaged, read_tree};
use crate::editor::files::contents::Description;
use crate::editor::files::watch::SavedFile;
use crate::editor::history::change::Change;
use crate::editor::history::stored::{StoredMoment, StoredWork};
use crate::editor::history::timeline::Timeline;
use crate::life::{Blend, Cells, MAX_GENERATION, Orientation, Paste, PasteLogic, Point, Rect, Rule, Seed, Soup, Start};

/// A rule with its board, and the text of its file if it has one.
type RuleJson = (String, Option<String>);
/// Left, top, right and bottom.
type RectJson = [i64; 4];
/// A number of changes, and a generation.
type MomentJson = (usize, u64);

#[derive(Serialize, Deserialize)]
pub(super) struct TimelineJson {
    title: String,
    rules: Vec<RuleJson>,
    /// How many trees follow the line.
    trees: usize,
    start: StartJson,
    changes: Vec<(u64, ChangeJson)>,
    end: u64,
    present: MomentJson,
    checkpoint: Option<(MomentJson, usize)>,
    saved: Vec<(usize, Option<SavedFile>)>,
    earlier_start: Option<StartJson>,
}

#[derive(Serialize, Deserialize)]
struct StartJson {
    seed: SeedJson,
    rule: usize,
    generation: u64,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pastes: Vec<PasteJson>,
}

#[derive(Serialize, Deserialize)]
struct PasteJson {
    cells: usize,
    area: RectJson,
    logic: PasteLogic,
    /// The first generation, the period, and the last generation.
    times: [u64; 3],
    shift: [i64; 2],
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum SeedJson {
    Cells(usize),
    Soup(SoupJson),
}

#[derive(Serialize, Deserialize)]
struct SoupJson {
    area: RectJson,
    /// In 65,536ths, as it is honoured. A decimal fraction need not be read back exactly.
    density: u32,
    seed: u64,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum ChangeJson {
    Load(StartJson),
    Or(usize),
    Xor(usize),
    Erase(usize),
    Keep(usize),
    Stamp(usize),
    Exchange { old: usize, new: usize },
    Fill(SoupJson),
    Move { area: RectJson, transpose: bool, flip_x: bool, flip_y: bool, to: [i64; 2] },
    Rule(usize),
    DropMarks,
}

impl TimelineJson {
    /// With the trees that are to follow it.
    pub(super) fn of(work: &StoredWork) -> (Self, Vec<Cells>) {
        let mut tables = Tables::default();
        let moment = |at: StoredMoment| (at.changes, at.generation);
        // JSON cannot hold a path that is not Unicode, so what was saved there comes back unsaved.
        let has_name = |file: &SavedFile| file.path.to_str().is_some();
        let json = Self {
            title: work.title.clone(),
            start: tables.start_json(&work.timeline.start),
            changes: work.timeline.changes.iter().map(|(at, change)| (*at, tables.change_json(change))).collect(),
            end: work.timeline.end,
            present: moment(work.present),
            checkpoint: work.checkpoint.as_ref().map(|(at, cells)| (moment(*at), tables.add_cells(cells))),
            saved: work.saved.iter().filter(|(_, file)| file.as_ref().is_none_or(has_name)).cloned().collect(),
            earlier_start: work.earlier_start.as_ref().map(|start| tables.start_json(start)),
            // These two come last, when the tables are complete.
            rules: tables.rules.iter().map(|rule| (rule.to_string(), rule.file().map(|it| it.text.clone()))).collect(),
            trees: tables.trees.len(),
        };
        (json, tables.trees)
    }

    /// Reads the trees that follow it.
    pub(super) fn read(
        self,
        input: &mut impl Read,
        description: Description,
        is_unsaved: bool,
    ) -> io::Result<StoredWork> {
        let tables = Tables {
            rules: self.rules.iter().map(rule_from).collect::<io::Result<_>>()?,
            trees: (0..self.trees).map(|_| read_tree(input)).collect::<io::Result<_>>()?,
        };
        let work = self.into_work(&tables, description, is_unsaved).filter(is_in_order);
        work.ok_or_else(|| damaged("its timeline is impossible"))
    }

    fn into_work(self, tables: &Tables, description: Description, is_unsaved: bool) -> Option<StoredWork> {
        let moment = |(changes, generation)| StoredMoment { changes, generation };
        let changes = self.changes.into_iter().map(|(at, change)| Some((at, tables.change(change)?)));
        let changes = changes.collect::<Option<_>>()?;
        let checkpoint = match self.checkpoint {
            Some((at, tree)) => Some((moment(at), tables.cells(tree)?)),
            None => None,
        };
        let earlier_start = match self.earlier_start {
            Some(start) => Some(tables.start(start)?),
            None => None,
        };
        Some(StoredWork {
            description,
            title: self.title,
            is_unsaved,
            timeline: Timeline { start: tables.start(self.start)?, changes, end: self.end },
            present: moment(self.present),
            checkpoint,
            saved: self.saved,
            earlier_start,
        })
    }
}

/// Whether the generations never go back, and every moment is on the timeline.
fn is_in_order(work: &StoredWork) -> bool {
    let Timeline { start, changes, end } = &work.timeline;
    let of_changes = changes.iter().map(|(at, _)| *at);
    let generations: Vec<u64> = [start.generation].into_iter().chain(of_changes).chain([*end]).collect();
    let is_on_timeline = |at: StoredMoment| {
        at.changes <= changes.len() && (generations[at.changes]..=generations[at.changes + 1]).contains(&at.generation)
    };
    generations.is_sorted()
        && *end <= MAX_GENERATION
        && is_on_timeline(work.present)
        && work.checkpoint.as_ref().is_none_or(|(at, _)| is_on_timeline(*at))
        && work.saved.iter().all(|(count, _)| *count <= changes.len())
}

pub(super) fn rule_from((rule, file): &RuleJson) -> io::Result<Rule> {
    let rule = match file {
        Some(text) => Rule::from_file(rule, text, None),
        None => rule.parse::<Rule>(),
    };
    rule.map_err(damaged)
}

/// What the numbers refer to.
#[derive(Default)]
struct Tables {
    rules: Vec<Rule>,
    trees: Vec<Cells>,
}

impl Tables {
    fn add_cells(&mut self, cells: &Cells) -> usize {
        self.trees.push(cells.clone());
        self.trees.len() - 1
    }

    fn add_rule(&mut self, rule: &Rule) -> usize {
        self.rules.push(rule.clone());
        self.rules.len() - 1
    }

    fn start_json(&mut self, start: &Start) -> StartJson {
        let seed = match &start.seed {
            Seed::Cells(cells) => SeedJson::Cells(self.add_cells(cells)),
            Seed::Soup(soup) => SeedJson::Soup(soup_json(soup)),
        };
        let paste_json = |paste: &Paste| PasteJson {
            cells: self.add_cells(&paste.cells),
            area: rect_json(paste.area),
            logic: paste.logic,
            times: [paste.first, paste.period, paste.last],
            shift: [paste.shift.x, paste.shift.y],
        };
        let pastes = start.pastes.iter().map(paste_json).collect();
        StartJson { seed, rule: self.add_rule(&start.rule), generation: start.generation, pastes }
    }

    fn change_json(&mut self, change: &Change) -> ChangeJson {
        match change {
            Change::Load(start) => ChangeJson::Load(self.start_json(start)),
            Change::Blend(cells, Blend::Or) => ChangeJson::Or(self.add_cells(cells)),
            Change::Blend(cells, Blend::Xor) => ChangeJson::Xor(self.add_cells(cells)),
            Change::Blend(cells, Blend::Erase) => ChangeJson::Erase(self.add_cells(cells)),
            Change::Blend(cells, Blend::Keep) => ChangeJson::Keep(self.add_cells(cells)),
            Change::Stamp(cells) => ChangeJson::Stamp(self.add_cells(cells)),
            Change::Exchange { old, new } => {
                ChangeJson::Exchange { old: self.add_cells(old), new: self.add_cells(new) }
            }
            Change::Fill(soup) => ChangeJson::Fill(soup_json(soup)),
            &Change::Move { area, turn: Orientation { transpose, flip_x, flip_y }, to } => {
                ChangeJson::Move { area: rect_json(area), transpose, flip_x, flip_y, to: [to.x, to.y] }
            }
            Change::Rule(rule) => ChangeJson::Rule(self.add_rule(rule)),
            Change::DropMarks => ChangeJson::DropMarks,
        }
    }

    fn cells(&self, number: usize) -> Option<Cells> {
        self.trees.get(number).cloned()
    }

    fn start(&self, StartJson { seed, rule, generation, pastes }: StartJson) -> Option<Start> {
        let seed = match seed {
            SeedJson::Cells(tree) => Seed::Cells(self.cells(tree)?),
            SeedJson::Soup(json) => Seed::Soup(soup(json)?),
        };
        let pastes = pastes.into_iter().map(|paste| self.paste(paste)).collect::<Option<_>>()?;
        (generation <= MAX_GENERATION).then_some(Start {
            seed,
            rule: self.rules.get(rule)?.clone(),
            generation,
            pastes,
        })
    }

    fn paste(
        &self,
        PasteJson { cells, area, logic, times: [first, period, last], shift: [x, y] }: PasteJson,
    ) -> Option<Paste> {
        let paste =
            Paste { cells: self.cells(cells)?, area: rect(area)?, logic, first, period, last, shift: Point::new(x, y) };
        (period > 0 && first <= last && last <= MAX_GENERATION).then_some(paste)
    }

    fn change(&self, json: ChangeJson) -> Option<Change> {
        Some(match json {
            ChangeJson::Load(start) => Change::Load(self.start(start)?),
            ChangeJson::Or(tree) => Change::Blend(self.cells(tree)?, Blend::Or),
            ChangeJson::Xor(tree) => Change::Blend(self.cells(tree)?, Blend::Xor),
            ChangeJson::Erase(tree) => Change::Blend(self.cells(tree)?, Blend::Erase),
            ChangeJson::Keep(tree) => Change::Blend(self.cells(tree)?, Blend::Keep),
            ChangeJson::Stamp(tree) => Change::Stamp(self.cells(tree)?),
            ChangeJson::Exchange { old, new } => Change::Exchange { old: self.cells(old)?, new: self.cells(new)? },
            ChangeJson::Fill(json) => Change::Fill(soup(json)?),
            ChangeJson::Move { area, transpose, flip_x, flip_y, to: [x, y] } => Change::Move {
                area: rect(area)?,
                turn: Orientation { transpose, flip_x, flip_y },
                to: Point::new(x, y),
            },
            ChangeJson::Rule(number) => Change::Rule(self.rules.get(number)?.clone()),
            ChangeJson::DropMarks => Change::DropMarks,
        })
    }
}

fn rect_json(area: Rect) -> RectJson {
    [area.left, area.top, area.right, area.bottom]
}

fn rect([left, top, right, bottom]: RectJson) -> Option<Rect> {
    Rect::new(left, top, right, bottom).intersection(Rect::WORLD)
}

fn soup_json(soup: &Soup) -> SoupJson {
    SoupJson { area: rect_json(soup.area), density: soup.threshold(), seed: soup.seed }
}

fn soup(SoupJson { area, density, seed }: SoupJson) -> Option<Soup> {
    Some(Soup { area: rect(area)?, density: f64::from(density) / f64::from(1 << Soup::DENSITY_BITS), seed })
}
