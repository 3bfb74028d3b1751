//! Scripts in the overlay.

use std::io::Write;

use egui_kittest::kittest::Queryable;

use super::user::User;
use crate::editor::Action;
use crate::editor::tests::{glider, shape};
use crate::formats::Program;
use crate::life::{Blend, Cells, Point, Rect};
use crate::script::Ending;
use crate::ui::intent::Intent;

impl User {
    fn ask(&mut self, intent: Intent) {
        self.harness.state_mut().input.enqueue(intent);
        self.settle();
    }

    fn begin_script(&mut self, text: &str) {
        let program = Program::pasted(format!("local g = golly()\n{text}"));
        self.harness.state_mut().layout.last_script = None;
        self.harness.state_mut().input.enqueue(Intent::RunScript(program));
        self.until(|user| user.overlay().layout.last_script.is_some());
    }

    fn ending(&mut self) -> Ending {
        self.until(|user| user.overlay().layout.last_script.as_ref().is_some_and(|last| last.ending.is_some()));
        self.settle();
        self.overlay().layout.last_script.as_ref().unwrap().ending.clone().unwrap()
    }

    fn run_script(&mut self, text: &str) {
        self.begin_script(text);
        assert_eq!(self.ending(), Ending::Finished);
    }

    /// The harness's own events do not pass through `admit`, where a script's are taken.
    fn push_button(&mut self, x: i64, y: i64, pressed: bool) {
        let (pos, button) = (self.position_of(x, y), egui::PointerButton::Primary);
        let press = egui::Event::PointerButton { pos, button, pressed, modifiers: Default::default() };
        self.harness.input_mut().events.extend([egui::Event::PointerMoved(pos), press]);
        self.frame();
    }

    fn board(&mut self) -> (Cells, u64) {
        assert_eq!(self.tab().status.selection, None);
        (self.copied_by_key(), self.tab().status.generation)
    }
}

#[test]
fn a_whole_script_is_one_step_of_undo_and_one_edit_at_each_generation() {
    let mut user = User::with(glider(0, 0));
    user.run_script(
        "for x = 1, 20 do g.setcell(x, -30, 1) g.setcell(x - 1, -30, 0) g.update() end g.run(8) g.putcells{9, 9}",
    );
    let made = glider(2, 2).blend(&shape("o!", 9, 9), Blend::Or);
    assert_eq!((user.board(), &user.tab().status.edits[..]), ((made.clone(), 8), &[0, 8][..]));
    user.press("ctrl+z");
    assert_eq!((user.board(), user.tab().status.can_undo), ((glider(0, 0), 0), false));
    user.press("ctrl+shift+z");
    assert_eq!(user.board(), (made, 8));
    user.press("ctrl+r");
    assert_eq!(user.board(), (glider(0, 0).blend(&shape("o!", 20, -30), Blend::Or), 0));
}

#[test]
fn the_timeline_that_a_script_leaves_replays_to_its_cells() {
    let mut user = User::with(glider(0, 0));
    user.run_script(
        "g.setrule('/2/4') g.putcells{5, 5, 3} g.getpop() g.putcells{5, 5, 2, 1, 0, 3, 0} g.run(2) g.setrule('B36/S23')
        g.select{0, 0, 4, 3} g.rotate(0) g.flip(1) g.advance(0, 1) g.select{} g.run(3)",
    );
    let made = user.board();
    user.press("ctrl+r Space Space Space Space Space Space shift+b");
    assert_eq!((user.board(), user.tab().status.rule.to_string()), (made, "B36/S23".into()));

    user.run_script("g.new('') g.putcells(g.parse('2o$2o!')) for x = 1, 600 do g.run(1) g.setcell(5 * x, 9, 1) end");
    assert!(user.tab().status.edits.len() < 300 && user.tab().status.is_unsaved);
    user.press("shift+b");
    assert_eq!(user.board(), (shape("2o$2o!", 0, 0).blend(&shape("o!", 5 * 599, 9), Blend::Or), 599));
}

#[test]
fn a_script_that_only_looks_or_runs_leaves_nothing_to_save_and_can_reset() {
    let mut user = User::with(glider(0, 0));
    user.run_script("g.setcell(9, 9, 1) g.update() g.setcell(9, 9, 0) g.show(g.getpop() .. ' cells')");
    user.sees("5 cells");
    assert!(!user.tab().status.can_undo);
    user.run_script("g.run(40) g.setbase(3) g.setstep(2) g.setpos('70', '-80') g.setmag(1)");
    let view = user.tab().navigator.saved_view();
    assert_eq!((view.centre, view.pixels_per_cell, user.tab().status.speed.step), (Point::new(70, -80), 2.0, 9));
    user.run_script("assert(g.getmag() == 1 and g.getpos() == '70') g.reset() g.run(4)");
    assert_eq!((user.board(), user.tab().status.is_unsaved), ((glider(1, 1), 4), false));
}

#[test]
fn a_moving_label_stays_on_its_ship_when_a_script_sets_the_generation() {
    let text = "#C [[ LABELTRACK 0.25 0.25 LABEL 1 1 4 \"ship\" ]]\nx = 3, y = 3\nbo$2bo$3o!";
    let folder = tempfile::tempdir().unwrap();
    let saved = folder.path().join("saved.rle");
    let mut user = User::with(Cells::default());
    user.ask(Intent::OpenInTab(Action::open_text(text.into())));
    let label = |user: &User| user.tab().status.script.labels[0].place_at(user.tab().status.generation).0;
    let first = label(&user);
    user.run_script(&format!("g.run(40) g.setgen('1000') g.run(8) g.setgen('0') g.run(4) g.save({saved:?}, 'rle')"));
    assert_eq!(label(&user), first.offset(13, 13));
    user.ask(Intent::OpenInTab(Action::open(saved)));
    assert_eq!((label(&user), user.tab_names().len()), (first.offset(13, 13), 2));
}

#[test]
fn layers_are_tabs_and_neither_new_nor_dellayer_loses_unsaved_work() {
    let mut user = User::with(glider(0, 0));
    user.click_cell(5, 5);
    let drawn = user.board();
    user.run_script("g.new('Fresh') g.save(g.getdir('temp') .. 'a.rle', 'rle')");
    assert!(user.tab().status.is_unsaved && user.tab().status.summary.population == 0);
    user.press("ctrl+z");
    assert_eq!(user.board(), drawn);

    user.run_script(
        "g.addlayer() g.setname('B') g.setcell(1, 1, 1) g.addlayer() g.update() g.dellayer()
        g.duplicate() g.setname('C') g.setcell(2, 1, 1) g.movelayer(2, 1) g.setlayer(0) g.dellayer()",
    );
    user.sees("Its tab stays");
    assert_eq!(
        (user.tab_names(), user.board().0),
        (["C", "B", "Untitled"].map(String::from).into(), shape("2o!", 1, 1))
    );
    user.run_script("assert(g.numlayers() == 3 and g.getname(1) == 'B') g.setlayer(2) g.setcell(6, 6, 1)");
    user.press("ctrl+z");
    assert_eq!(user.board(), drawn);
}

#[test]
fn questions_have_dialogs_and_an_error_shows_its_line() {
    let mut user = User::with(glider(0, 0));
    user.clipboard = "x = 2, y = 1\n2o!".into();
    user.begin_script(
        "g.paste(g.getstring('Which column?', '3'), 9, 'or') g.setclipstr(g.savechanges('Keep it?', '') .. g.opendialog('Any file'))
        print('so far') error('no further')",
    );
    user.sees("Which column?");
    user.fill_in("Answer", "7");
    user.click(&["OK"]);
    for (title, button) in [("Keep it?", "Don't save"), ("Any file", "Cancel")] {
        user.sees(title);
        user.settle();
        user.click(&[button]);
    }
    assert_eq!(user.ending(), Ending::Failed("clipboard.lua:3: no further".into()));
    assert_eq!(user.clipboard, "no");
    user.click(&["Output"]);
    user.sees("so far");
    assert_eq!(user.board().0, glider(0, 0).blend(&shape("2o!", 7, 9), Blend::Or));

    user.begin_script("while true do pcall(g.note, 'Again') end");
    user.sees("Again");
    user.press("Escape");
    assert_eq!((user.ending(), user.overlay().dialogs.is_open()), (Ending::Stopped, false));
}

#[test]
fn a_running_script_gets_the_events_and_keeps_edits_out() {
    let mut user = User::with(glider(0, 0));
    user.begin_script(
        "g.show('Waiting') repeat g.sleep(1) until g.getxy() == '-3 -3' g.getevent() g.show('Listening')
        local ok, message = pcall(function() while true do local event = g.getevent() g.sleep(1)
            if event ~= '' then print(event) g.doevent(event) end end end)
        g.continue(message) g.setcell(9, 9, 1)",
    );
    user.sees("Waiting");
    user.press("Space ctrl+w");
    user.click_cell(5, 5);
    user.sees("A script is running");
    user.harness.hover_at(user.position_of(-3, -3));
    user.sees("Listening");
    user.push_button(4, -2, true);
    user.push_button(4, -2, false);
    user.press("shift+x t");
    user.until(|user| user.tab().navigator.keeps_in_view);
    user.press("Escape");
    assert_eq!(user.ending(), Ending::Stopped);
    assert_eq!(user.board(), (glider(0, 0).blend(&shape("o!", 9, 9), Blend::Or), 0));
    let link = &user.overlay().layout.last_script.as_ref().unwrap().link;
    let events: Vec<String> = link.open().transcript.lines(0..5).map(|(_, line)| line).collect();
    assert_eq!(events, ["click 4 -2 left none", "mup left", "key x shift", "kup x", "key t none"]);
}

#[test]
fn getkey_gives_characters_and_dokey_passes_them_on() {
    let mut user = User::with(glider(0, 0));
    user.begin_script("local keys = g.getkey() g.show('Type')
        while #keys < 3 do g.sleep(1) keys = keys .. g.getkey() end g.dokey('t') g.show('[' .. keys .. ']') g.sleep(1e9)");
    user.sees("Type");
    user.press("shift+q Space 7");
    user.sees("[Q 7]");
    user.until(|user| user.tab().navigator.keeps_in_view);
    user.click(&["Stop the script"]);
    assert_eq!(user.ending(), Ending::Stopped);
}

#[test]
fn opening_or_pasting_a_script_asks_first_and_enter_does_not_run_it() {
    let folder = tempfile::tempdir().unwrap();
    let text = "local g = golly()\ng.setcell(9, 9, 1)";
    std::fs::write(folder.path().join("dot.lua"), text).unwrap();
    let mut zip = zip::ZipWriter::new(std::fs::File::create(folder.path().join("both.zip")).unwrap());
    for (name, text) in [("in/dot.lua", text), ("in/row.rle", "x = 3, y = 1\n3o!")] {
        zip.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(text.as_bytes()).unwrap();
    }
    zip.finish().unwrap();
    let open = |name: &str| Intent::OpenInTab(Action::open(folder.path().join(name)));
    let cases = [
        (open("dot.lua"), "Run dot.lua", glider(0, 0), 1),
        (Intent::Act(Action::paste(text.into())), "Run clipboard.lua", glider(0, 0), 1),
        (open("both.zip"), "Run in/dot.lua", shape("3o!", 0, 0), 2),
    ];
    for (intent, button, before, tabs) in cases {
        let mut user = User::with(glider(0, 0));
        user.ask(intent);
        user.sees(button);
        if !button.contains('/') {
            user.press("Enter");
        }
        user.settle();
        assert!(user.overlay().layout.last_script.is_none());
        user.click(&[button]);
        assert_eq!(user.ending(), Ending::Finished);
        assert_eq!(user.tab().status.description.file, None);
        assert_eq!((user.board().0, user.tab_names().len()), (before.blend(&shape("o!", 9, 9), Blend::Or), tabs));
    }

    let mut user = User::with(glider(0, 0));
    user.ask(open("both.zip"));
    user.sees("holds a script");
    user.press("Enter");
    user.until(|user| user.tab().status.summary.bounds == Some(Rect::new(0, 0, 2, 0)));
    assert!(user.overlay().layout.last_script.is_none());
}

#[test]
fn a_script_of_one_s_own_is_listed_and_can_have_a_key() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("step.lua"), "golly().run(4)").unwrap();
    let mut user = User::with(glider(0, 0));
    user.harness.state_mut().settings.script_folders.own = Some(folder.path().into());
    user.click(&["Build", "Scripts", "Choose a key for step.lua"]);
    user.press("ctrl+z");
    user.sees("is Undo");
    user.press("F12");
    assert!(user.harness.query_by_label_contains("A key for").is_none());
    user.press("F12");
    assert_eq!((user.ending(), user.board()), (Ending::Finished, (glider(1, 1), 4)));
    assert_eq!(user.overlay().settings.recent_scripts, [folder.path().join("step.lua")]);
}

#[test]
fn the_spray_example_paints_while_the_button_is_down() {
    let mut user = User::with(Cells::default());
    user.click(&["Build", "Scripts", "Run spray.lua"]);
    user.until(|user| user.overlay().script.as_ref().is_some_and(|script| script.link.open().listens));
    user.push_button(0, 0, true);
    user.until(|user| user.tab().status.summary.population > 5);
    user.press("Escape");
    assert_eq!(user.ending(), Ending::Stopped);
}
