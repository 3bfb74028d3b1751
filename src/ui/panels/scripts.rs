//! The page of scripts: those that can be run, and the output of the last.

use std::time::{Duration, Instant};

use egui::{Button, RichText, ScrollArea, TextStyle, Ui};
use lucide_icons::Icon;

use crate::formats::Program;
use crate::script::Stream;
use crate::ui::command::Command;
use crate::ui::controls::Controls;
use crate::ui::intent::Intent;
use crate::ui::last_script::LastScript;
use crate::ui::script_list::{self, ScriptGroup};
use crate::ui::settings::Settings;
use crate::ui::style::{size, widgets};

/// The folders are listed again in the first frame after this long, since other programs add to them.
const FRESH_FOR: Duration = Duration::from_secs(2);
const OUTPUT_SHARE: f32 = 0.4;
/// While the output has no more lines than this, they are wrapped. More are laid out only as they come into view.
const MAX_WRAPPED_LINES: usize = 200;

#[derive(Default)]
pub(super) struct ScriptsPage(Option<([ScriptGroup; 4], Instant)>);

impl ScriptsPage {
    pub(super) fn show(
        &mut self,
        ui: &mut Ui,
        controls: &mut Controls<'_>,
        settings: &Settings,
        last: Option<&LastScript>,
    ) {
        ui.add_space(size::SMALL_GAP);
        ui.horizontal_wrapped(|ui| {
            for (command, face) in
                [(Command::RunScriptFile, "Run a file…"), (Command::RunClipboard, "Run the clipboard")]
            {
                controls.button(ui, command, face, Button::new(face));
            }
            controls.icon_button(ui, Command::RunScriptAgain, Icon::RotateCw);
        });
        if let Some(last) = last.filter(|last| last.link.open().transcript.len() > 0) {
            let panel = egui::Panel::bottom("script output").resizable(false).frame(egui::Frame::NONE);
            panel.exact_size(OUTPUT_SHARE * ui.available_height()).show(ui, |ui| show_output(ui, controls, last));
        }
        self.0.take_if(|(_, listed)| listed.elapsed() > FRESH_FOR);
        let (groups, _) = self.0.get_or_insert_with(|| (script_list::list(settings), Instant::now()));
        ScrollArea::vertical().id_salt("scripts").auto_shrink(false).show(ui, |ui| {
            for group in groups.iter() {
                let own_folder = settings.script_folders.own.as_ref().filter(|_| group.title == "My scripts");
                if group.programs.is_empty() && own_folder.is_none() {
                    continue;
                }
                egui::CollapsingHeader::new(group.title).default_open(true).show_unindented(ui, |ui| {
                    if let Some(folder) = own_folder.filter(|_| group.programs.is_empty()) {
                        ui.weak(format!("Put .lua and .py files in {}", folder.display()));
                    }
                    ui.spacing_mut().item_spacing.y = 0.0;
                    group.programs.iter().for_each(|program| show_row(ui, controls, program));
                });
            }
        });
    }
}

fn show_row(ui: &mut Ui, controls: &mut Controls<'_>, program: &Program) {
    let name = program.name();
    let row = egui::vec2(ui.available_width() - size::GAP, size::ICON_BUTTON);
    ui.allocate_ui_with_layout(row, egui::Layout::right_to_left(egui::Align::Center), |ui| {
        ui.spacing_mut().item_spacing.x = 0.0;
        let (key, tip) = match program {
            Program::File(path) => {
                if widgets::add_icon_button(ui, Icon::Keyboard, &format!("Choose a key for {name}")).clicked() {
                    controls.ask(Intent::ChooseScriptKey(path.clone()));
                }
                (controls.keymap.describe_script(ui.ctx(), path), path.display().to_string())
            }
            Program::Text { text, .. } => {
                if widgets::add_icon_button(ui, Icon::Copy, &format!("Copy the text of {name}")).clicked() {
                    ui.ctx().copy_text(text.clone());
                }
                (String::new(), text.lines().next().unwrap_or_default().trim_matches(['-', '#', '"', ' ']).into())
            }
            Program::Zip { .. } => Default::default(),
        };
        ui.with_layout(egui::Layout::left_to_right(egui::Align::Center), |ui| {
            let button = Button::new((widgets::icon(Icon::Play).weak(), &name)).gap(size::GAP);
            let button = widgets::list_row(ui, button.right_text(RichText::new(key).weak()));
            widgets::name(&button, egui::Role::Button, &format!("Run {name}"));
            if button.on_hover_text(tip).clicked() {
                controls.ask(Intent::RunScript(program.clone()));
            }
        });
    });
}

fn show_output(ui: &mut Ui, controls: &Controls<'_>, last: &LastScript) {
    // The script's thread waits for the lock, so the lines are copied out before they are laid out.
    let count = last.link.open().transcript.len();
    let lines = |range| last.link.open().transcript.lines(range).collect::<Vec<_>>();
    ui.add_space(size::SMALL_GAP);
    widgets::section(ui, "Output", |ui| {
        if widgets::add_icon_button(ui, Icon::Copy, "Copy the output").clicked() {
            ui.ctx().copy_text(lines(0..count).into_iter().map(|(_, line)| line + "\n").collect());
        }
    });
    ui.spacing_mut().item_spacing.y = 0.0;
    let is_wrapped = count <= MAX_WRAPPED_LINES;
    let show = |ui: &mut Ui, range| {
        for (stream, line) in lines(range) {
            let colour = if stream == Stream::Errors { controls.colours.error } else { controls.colours.text };
            let label = egui::Label::new(RichText::new(line).monospace().color(colour)).selectable(true);
            ui.add(if is_wrapped { label.wrap() } else { label.extend() });
        }
    };
    let area = ScrollArea::new([!is_wrapped, true]).auto_shrink(false).stick_to_bottom(true);
    if is_wrapped {
        area.show(ui, |ui| show(ui, 0..count));
    } else {
        area.show_rows(ui, ui.text_style_height(&TextStyle::Monospace), count, show);
    }
}
