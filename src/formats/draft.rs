//! What a reader gathers while it works through a text.

use super::lines::Line;
use super::loaded::{Loaded, no_such_state};
use super::origin::Origin;
use super::read_error::ReadError;
use super::rule_search::{RuleConflict, RuleSearch};
use super::{MAX_COMMENT_BYTES, MAX_COMMENT_LINES, MAX_TREE_BYTES};
use crate::life::{About, Board, Cells, MAX_GENERATION, Pastes, Pattern, Point, Rect, Rule};

const MAX_NOTES: usize = 16;
const MAX_NAMED_RULES: usize = 16;
/// A rule of many states or a long range can take seconds to prepare, so a file cannot name one after another.
const MAX_COSTLY_RULES: usize = 4;

/// A rule that the text names, but that may not be the one in use.
struct NamedRule {
    rule: Rule,
    line: usize,
    /// Whether it was given as the rule, and not just spoken of.
    is_claim: bool,
}

/// What a reader has learnt besides the cells.
pub(super) struct Draft<'a> {
    search: RuleSearch<'a>,
    /// Whether the caller's rule stands in for the file's.
    has_given_rule: bool,
    length: usize,
    pub(super) rule: Rule,
    rule_conflict: Option<RuleConflict>,
    /// The file's rule as it was last written.
    rule_text: String,
    costly_rules: usize,
    /// The file's History or Super rule, where the caller's rule has only two states for its marks.
    marked_rule: Option<Rule>,
    /// Whether the file names a rule of two states, in which `B` and `O` mean dead and alive.
    is_two_state: bool,
    pub(super) generation: u64,
    pub(super) about: About,
    pub(super) origin: Origin,
    pub(super) frame: Option<Rect>,
    /// The cell that a script's pastes count from, where that is not the one that its labels do.
    pub(super) paste_corner: Option<Point>,
    pub(super) pastes: Pastes,
    notes: Vec<String>,
    has_stated_rule: bool,
    named_rules: Vec<NamedRule>,
    comment_bytes: usize,
    comments_are_cut: bool,
}

impl<'a> Draft<'a> {
    pub(super) fn new(search: RuleSearch<'a>, length: usize) -> Result<Self, ReadError> {
        let given = search.options.rule.as_deref().map(|text| search.find(text));
        let (rule, rule_conflict) = given.transpose().map_err(ReadError::Content)?.unwrap_or_default();
        Ok(Self {
            search,
            has_given_rule: search.options.rule.is_some(),
            length,
            rule,
            rule_conflict,
            rule_text: String::new(),
            costly_rules: 0,
            marked_rule: None,
            is_two_state: false,
            generation: 0,
            about: About::default(),
            origin: Origin::default(),
            frame: None,
            paste_corner: None,
            pastes: Pastes::NONE,
            notes: Vec::new(),
            has_stated_rule: false,
            named_rules: Vec::new(),
            comment_bytes: 0,
            comments_are_cut: false,
        })
    }

    pub(super) fn note(&mut self, text: String) {
        if self.notes.len() < MAX_NOTES {
            self.notes.push(text);
        }
    }

    /// Refuses a pattern that stops before its end, unless the caller wants what there is.
    pub(super) fn cut_short(&mut self, cause: String) -> Result<(), ReadError> {
        let error = ReadError::CutShort(cause);
        if !self.search.options.accepts_cut_short {
            return Err(error);
        }
        self.note(error.to_string());
        Ok(())
    }

    /// Counts a comment against the limit, and tells whether it may be kept.
    pub(super) fn has_room_for_comment(&mut self, line: Line<'_>) -> bool {
        self.comment_bytes += line.text.len();
        let is_full = self.comment_bytes > MAX_COMMENT_BYTES || self.about.comments.len() >= MAX_COMMENT_LINES;
        if is_full && !self.comments_are_cut {
            self.comments_are_cut = true;
            self.note(format!(
                "the comments from line {} on were left out: the limit is {} MiB or {MAX_COMMENT_LINES} lines",
                line.number,
                MAX_COMMENT_BYTES >> 20
            ));
            self.lose("the comments past the limit");
        }
        !is_full
    }

    pub(super) fn is_in_bundle(&self) -> bool {
        self.search.bundle.is_some()
    }

    /// Whether the text or the caller has said what the rule is.
    pub(super) fn has_stated_rule(&self) -> bool {
        self.has_stated_rule || self.has_given_rule
    }

    /// The board that the file names, whichever the pattern is read on.
    pub(super) fn stated_board(&self) -> Board {
        Rule::split_board(&self.rule_text).1.parse().unwrap_or_default()
    }

    /// Asks for a note unless the pattern ends up under this rule.
    pub(super) fn claim_rule(&mut self, rule: Rule, line: Line<'_>) {
        self.name_rule(NamedRule { rule, line: line.number, is_claim: true });
    }

    /// Asks for a note if the pattern states no rule, and so runs under another than this.
    pub(super) fn mention_rule(&mut self, rule: Rule, line: Line<'_>) {
        self.name_rule(NamedRule { rule, line: line.number, is_claim: false });
    }

    fn name_rule(&mut self, named: NamedRule) {
        let is_known = self.named_rules.iter().any(|it| it.rule == named.rule && it.is_claim == named.is_claim);
        if !is_known && self.named_rules.len() < MAX_NAMED_RULES && !self.has_given_rule {
            self.named_rules.push(named);
        }
    }

    /// Records a part of the file that is in neither the pattern nor the trailer.
    pub(super) fn lose(&mut self, part: &str) {
        if !self.origin.dropped.iter().any(|known| known == part) {
            self.origin.dropped.push(part.into());
        }
    }

    pub(super) fn set_rule(&mut self, text: &str, line: Line<'_>) -> Result<(), ReadError> {
        self.has_stated_rule = true;
        let text = text.replace('\\', "");
        if text == self.rule_text && !text.is_empty() {
            return Ok(());
        }
        let spelled = text.parse::<Rule>().ok();
        if self.has_given_rule {
            self.is_two_state = spelled.as_ref().is_some_and(|rule| rule.states() == 2);
            self.marked_rule = spelled.clone().filter(|rule| rule.has_history() && self.rule.states() == 2);
        } else {
            (self.rule, self.rule_conflict) = self.search.find(&text).map_err(|cause| line.error(cause))?;
            self.is_two_state = self.rule.states() == 2;
        }
        self.costly_rules += usize::from(spelled.is_none_or(|rule| !rule.is_binary() && !rule.has_history()));
        if self.costly_rules > MAX_COSTLY_RULES {
            return Err(line.error("the file names one rule after another"));
        }
        self.rule_text = text;
        Ok(())
    }

    pub(super) fn set_generation(&mut self, text: &str, line: Line<'_>) -> Result<(), ReadError> {
        let generation = text.trim().replace(',', "").parse().ok().filter(|&number| number <= MAX_GENERATION);
        self.generation =
            generation.ok_or_else(|| line.error("the generation is not a number from 0 to the limit of 2^62"))?;
        Ok(())
    }

    /// The rule that gives the file's states their meaning.
    fn rule_of_cells(&self) -> &Rule {
        self.marked_rule.as_ref().unwrap_or(&self.rule)
    }

    /// How many states the file's cells may have.
    pub(super) fn states_in_file(&self) -> u16 {
        if self.is_two_state { 2 } else { self.rule_of_cells().states() }
    }

    /// The state of a cell that the file gives the number `written`.
    #[inline]
    pub(super) fn state_for(&self, written: u64) -> Result<u8, String> {
        if written <= 1 || written < self.rule_of_cells().states().into() {
            return Ok(written as u8);
        }
        Err(no_such_state(written, self.rule_of_cells()))
    }

    /// Reports progress, and stops if the reading was cancelled or the tree has outgrown its limit.
    pub(super) fn keep_going(&self, line: Line<'_>, tree_bytes: u64) -> Result<(), ReadError> {
        if tree_bytes > MAX_TREE_BYTES {
            return Err(line
                .error(format!("the pattern is too large: its cells pass the limit of {} GiB", MAX_TREE_BYTES >> 30)));
        }
        Ok(self.search.options.progress.report(line.offset as u64, self.length as u64)?)
    }

    pub(super) fn finish(mut self, cells: Cells) -> Result<Loaded, ReadError> {
        let spell = |rule: &Rule| rule.without_marks().as_ref().unwrap_or(rule).to_string();
        let is_passed_over =
            |named: &&NamedRule| (named.is_claim || !self.has_stated_rule) && spell(&named.rule) != spell(&self.rule);
        if let Some(NamedRule { rule, line, .. }) = self.named_rules.iter().find(is_passed_over) {
            self.notes.push(format!("line {line} names the rule {rule}, but the pattern was read under {}", self.rule));
        }
        let rule = self.rule_of_cells().clone();
        let pattern = Pattern { cells, rule, generation: self.generation, about: self.about, pastes: self.pastes };
        self.notes.extend(self.rule_conflict.iter().map(RuleConflict::note));
        let mut loaded = Loaded {
            pattern,
            notes: self.notes,
            rule_conflict: self.rule_conflict,
            origin: self.origin,
            frame: self.frame,
        };
        loaded.set_rule(self.rule)?;
        Ok(loaded)
    }
}
