//! One box that finds commands, settings, patterns, rules, scripts and recent files, and takes a generation.

use egui::{Button, Key, Modifiers, RichText, Ui};
use fuzzy_matcher::FuzzyMatcher;
use fuzzy_matcher::skim::SkimMatcherV2;
use lucide_icons::Icon;

use super::form::Answer;
use crate::editor::{Action, Gesture, Status};
use crate::formats::Program;
use crate::library;
use crate::life::{NAMED_RULES, Rule};
use crate::ui::command::Command;
use crate::ui::controls::Controls;
use crate::ui::intent::Intent;
use crate::ui::numbers::{grouped, parse_generation};
use crate::ui::rule_folders::RuleNames;
use crate::ui::script_list::{self, ScriptGroup};
use crate::ui::settings::Settings;
use crate::ui::style::{size, widgets};

const MAX_ROWS: usize = 9;

struct Row {
    icon: Icon,
    name: String,
    /// Its key, kind or notation, which is searched too.
    detail: String,
    /// Other words for it, which are searched and not shown.
    words: &'static str,
    intent: Intent,
}

impl Row {
    /// What it lacks, if it is a command that does not apply just now.
    fn lack(&self, controls: &Controls<'_>) -> Option<&'static str> {
        let Intent::Command(command) = self.intent else { return None };
        command.declaration().need.filter(|_| !controls.is_possible(command)).map(|need| need.what)
    }

    /// Lower is better; `None` if it has nothing of `query`, which is in lower case.
    fn rank(&self, query: &str, matcher: &SkimMatcherV2) -> Option<(u8, i64)> {
        let name = self.name.to_lowercase();
        let name = name.trim_end_matches('…');
        let has_every_word = |text: &str| query.split_whitespace().all(|word| text.contains(word));
        // A whole word that a command is known by counts for more than the start of a pattern's name.
        let own_words = || name.split([' ', ':', ',']).chain(self.words.split(' '));
        let is_known_by = matches!(self.intent, Intent::Command(_))
            && query.split_whitespace().all(|word| own_words().any(|own| own == word));
        let all = format!("{name} {} {}", self.detail.to_lowercase(), self.words);
        let starts = name.starts_with(query);
        let tests =
            [name == query, is_known_by && starts, is_known_by, starts, has_every_word(name), has_every_word(&all)];
        let by_words = (0..).zip(tests).find_map(|(rank, is_met)| is_met.then_some((rank, 0)));
        // Letters in order, such as `ggg` for the Gosper glider gun.
        by_words.or_else(|| Some((u8::MAX, -matcher.fuzzy_match(name, query)?)))
    }
}

#[derive(Default)]
pub(in crate::ui) struct Search {
    query: String,
    chosen: usize,
    /// `None` when they have to be looked for again.
    rows: Option<Vec<Row>>,
    rule_files: Option<RuleNames>,
    scripts: Option<[ScriptGroup; 4]>,
}

impl Search {
    pub(super) fn show(
        &mut self,
        ui: &mut Ui,
        controls: &mut Controls<'_>,
        settings: &Settings,
        is_new: bool,
    ) -> Answer {
        // Taken before the field can move its cursor with them.
        let [up, down] = [Key::ArrowUp, Key::ArrowDown]
            .map(|key| ui.input_mut(|input| input.count_and_consume_key(Modifiers::NONE, key)));
        let field = widgets::search_field(&mut self.query, "A command, setting, pattern, rule, script or generation");
        let field = ui.add(field.return_key(None));
        widgets::name(&field, egui::Role::TextInput, "Search everything");
        if is_new {
            field.request_focus();
        }
        if field.changed() {
            self.rows = None;
            self.chosen = 0;
        }
        let rule_files = self.rule_files.get_or_insert_with(|| settings.rule_folders.list());
        let scripts = self.scripts.get_or_insert_with(|| script_list::list(settings));
        let rows =
            self.rows.get_or_insert_with(|| find(ui.ctx(), self.query.trim(), controls, settings, rule_files, scripts));
        self.chosen = (self.chosen + down).saturating_sub(up).min(rows.len().saturating_sub(1));
        let mut picked = ui.input(|input| input.key_pressed(Key::Enter)).then_some(self.chosen);

        if rows.is_empty() {
            ui.weak("Nothing has those letters.");
        }
        ui.spacing_mut().item_spacing.y = 0.0;
        for (number, row) in rows.iter().enumerate() {
            let is_chosen = number == self.chosen;
            let lack = row.lack(controls);
            let is_on = matches!(row.intent, Intent::Command(command) if controls.is_on(command));
            let name = if lack.is_some() { RichText::new(&row.name).weak() } else { RichText::new(&row.name) };
            let detail = lack.map_or(row.detail.clone(), |lack| format!("needs {lack}"));
            let button = Button::new((widgets::icon(if is_on { Icon::Check } else { row.icon }).weak(), name))
                .right_text(RichText::new(detail).weak())
                .gap(size::GAP)
                .selected(is_chosen)
                .frame_when_inactive(is_chosen)
                .stroke(egui::Stroke::NONE)
                .truncate();
            let response = ui.add(button.min_size(egui::vec2(ui.available_width(), size::ICON_BUTTON)));
            widgets::name(&response, egui::Role::Button, &row.name);
            if response.clicked() {
                picked = Some(number);
            }
        }
        let applies = |&number: &usize| rows.get(number).is_some_and(|row| row.lack(controls).is_none());
        let Some(number) = picked.filter(applies) else {
            // A click on a command that does not apply has taken the focus.
            if picked.is_some() {
                field.request_focus();
            }
            return Answer::Pending;
        };
        controls.ask(rows.swap_remove(number).intent);
        Answer::Given
    }
}

fn rule_row(name: String, detail: String, rule: Rule) -> Row {
    Row { icon: Icon::Grid3X3, name, detail, words: "", intent: Intent::Act(Action::SetRule(rule)) }
}

fn find(
    ctx: &egui::Context,
    query: &str,
    controls: &Controls<'_>,
    settings: &Settings,
    rule_files: &RuleNames,
    scripts: &[ScriptGroup],
) -> Vec<Row> {
    let status = controls.status;
    let board = status.rule.board();
    let commands = Command::all().map(|command| Row {
        icon: Icon::ChevronRight,
        name: command.declaration().full_label(),
        detail: controls.keymap.describe(ctx, command),
        words: command.declaration().words,
        intent: Intent::Command(command),
    });
    let files = settings.recent_files.iter().map(|path| Row {
        icon: Icon::File,
        name: path.file_name().unwrap_or_default().to_string_lossy().into(),
        detail: "recent file".into(),
        words: "open recent files",
        intent: Intent::OpenInTab(Action::open(path.clone())),
    });
    let patterns = library::entries().iter().map(|it| Row {
        icon: Icon::Shapes,
        name: it.name().into(),
        detail: format!("pattern, {}", it.group.to_lowercase()),
        words: "",
        intent: Intent::Act(Action::Float(Box::new(it.pattern.clone()))),
    });
    let rules = NAMED_RULES.iter().filter_map(|(name, notation)| {
        let rule: Rule = notation.parse().ok()?;
        Some(rule_row((*name).into(), format!("rule {notation}"), rule.on(board).unwrap_or(rule)))
    });
    let rule_files = [(&rule_files.own, "your rule"), (&rule_files.golly, "Golly's rule")].map(|(names, whose)| {
        names.iter().map(move |name| Row {
            icon: Icon::FileCode,
            name: name.clone(),
            detail: whose.into(),
            words: "",
            intent: Intent::Act(Action::FindRule(name.clone())),
        })
    });
    let is_recent = |program: &Program| scripts[0].programs.contains(program);
    let scripts = scripts.iter().enumerate().flat_map(|(index, group)| {
        group.programs.iter().filter(move |program| index == 0 || !is_recent(program)).map(|program| Row {
            icon: Icon::Play,
            name: format!("Run {}", program.name()),
            detail: group.kind.into(),
            words: "",
            intent: Intent::RunScript(program.clone()),
        })
    });
    let lower_case = query.to_lowercase();
    let matcher = SkimMatcherV2::default();
    let rows =
        commands.chain(patterns).chain(rules).chain(rule_files.into_iter().flatten()).chain(files).chain(scripts);
    let mut ranked: Vec<_> = rows.filter_map(|row| Some((row.rank(&lower_case, &matcher)?, row))).collect();
    ranked.sort_by_key(|(rank, _)| *rank);
    let typed = typed_value(query, status);
    typed.into_iter().chain(ranked.into_iter().map(|(_, row)| row)).take(MAX_ROWS).collect()
}

/// The generation or the rule that the query spells out.
fn typed_value(query: &str, status: &Status) -> Option<Row> {
    if let Ok(generation) = parse_generation(query, status.destination) {
        let name = format!("Go to generation {}", grouped(generation));
        let intent = Intent::Act(Action::GoTo(generation, Gesture::Begins));
        return Some(Row { icon: Icon::Hash, name, detail: String::new(), words: "", intent });
    }
    // A name is found among the named rules, and a lone letter is the start of a word.
    if !query.contains(|it: char| it == '/' || it.is_ascii_digit()) {
        return None;
    }
    let rule = query.parse::<Rule>().ok()?;
    let rule = if query.contains(':') { rule } else { rule.on(status.rule.board()).unwrap_or(rule) };
    Some(rule_row(format!("Use the rule {rule}"), String::new(), rule))
}
