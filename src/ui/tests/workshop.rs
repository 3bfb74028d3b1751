//! Writing, installing and choosing rules.

use std::path::Path;

use egui::Role;
use egui_kittest::kittest::Queryable;

use super::user::User;
use crate::editor::Action;
use crate::editor::tests::{glider, shape};
use crate::ui::RuleFolders;

const DOTS: &str = "@RULE Dots\n@TABLE\nn_states:3\nneighborhood:vonNeumann\nsymmetries:none\n1,0,0,0,0,2\n";

fn with_rules_in(folder: &Path) -> User {
    let mut user = User::with(shape("o!", 0, 0));
    let overlay = user.harness.state_mut();
    overlay.settings.rule_folders = RuleFolders { own: Some(folder.into()), ..RuleFolders::default() };
    overlay.act(Action::SetRuleFolders(vec![folder.into()]));
    user
}

impl User {
    fn write_rule(&mut self, text: &str) {
        self.harness.get_by_role_and_label(Role::MultilineTextInput, "Rule file").focus();
        self.frame();
        self.harness.key_press_modifiers(egui::Modifiers::COMMAND, egui::Key::A);
        self.harness.event(egui::Event::Paste(text.into()));
        self.settle();
    }
}

#[test]
fn a_pasted_or_opened_rule_is_installed_and_listed_and_ends_the_message_that_it_was_missing() {
    let folder = tempfile::tempdir().unwrap();
    let mut user = with_rules_in(folder.path());
    user.harness.state_mut().act(Action::FindRule("Dots".into()));
    user.sees("no Dots.rule was found");
    user.clipboard = DOTS.into();
    user.press("ctrl+v");
    assert!(user.tab().status.rule.notation() == "Dots" && user.harness.query_by_label_contains("was found").is_none());

    user.clipboard = DOTS.replace(",2\n", ",0\n");
    user.press("ctrl+shift+o");
    user.sees("Replace the rule Dots?");
    user.click(&["Replace"]);
    assert_eq!(
        (std::fs::read_to_string(folder.path().join("Dots.rule")).unwrap(), user.tab_names().len()),
        (user.clipboard.clone(), 1)
    );
    for choose in
        [(|user| user.take_first_found("dots")) as fn(&mut User), |user| user.click(&["Rule and board", "Dots"])]
    {
        user.take_first_found("highlife");
        choose(&mut user);
        assert_eq!(user.tab().status.rule.notation(), "Dots");
    }
}

#[test]
fn a_rule_is_written_debugged_and_run_from_the_start_and_unsaved_text_is_kept() {
    let folder = tempfile::tempdir().unwrap();
    let mut user = with_rules_in(folder.path());
    user.click(&["Build", "New rule file"]);
    user.sees("No errors; 3 states");
    user.write_rule(&DOTS.replace(",2\n", ",7\n"));
    user.sees("line 6:");
    // Applying a faulty text puts the caret at the end of its faulty line.
    user.click(&["Save and apply"]);
    user.harness.event(egui::Event::Text(" # here".into()));
    user.until(|user| user.overlay().settings.rule_draft.as_ref().unwrap().text.contains(",7 # here\n"));
    user.write_rule(DOTS);
    user.press("ctrl+s");
    user.sees("The board runs it");
    user.click(&["Next generation"]);
    assert_eq!(user.copied().highest_state(), 2);

    user.write_rule(&DOTS.replace(",2\n", ",0\n"));
    user.click(&["Close the editor", "Keep editing", "Apply from start"]);
    user.until(|user| user.tab().status.generation > 1);
    assert_eq!((user.tab().status.summary.population, user.overlay().dialogs.is_open()), (0, false));

    std::fs::write(folder.path().join("Dots.rule"), format!("{DOTS}# From elsewhere.\n")).unwrap();
    user.until(|user| user.overlay().settings.rule_draft.as_ref().unwrap().text.contains("elsewhere"));
    user.click(&["Close the editor"]);
    user.sees("Edit the rule file");
}

#[test]
fn isotropic_transitions_are_toggled_and_the_range_of_a_glider_is_shown() {
    let mut user = User::with(glider(0, 0));
    user.harness.set_size([1280.0, 1100.0].into());
    user.click(&["Rule and board", "Isotropic transitions"]);
    user.until(|user| {
        user.harness.query_by_label("Show what the pattern relies on").is_some_and(|it| it.rect().top() > 0.0)
    });
    let place = user.harness.get_by_label("Survival shapes").rect();
    user.click(&["Birth with 2n shape", "Survival shapes", "Survival with 3q shape"]);
    assert_eq!(user.harness.get_by_label("Survival shapes").rect(), place);
    assert_eq!(user.tab().status.rule.notation(), "B2n3/S23-q");
    user.click(&["Show what the pattern relies on"]);
    user.sees("for ever");
    user.click(&["Least"]);
    assert_eq!(user.tab().status.rule.notation(), "B3aijn/S2ae3jnr");
    user.click(&["Survival with 2a, which the pattern relies on"]);
    user.sees("outside that range");

    user.take_first_found("star wars");
    user.click(&["Survival with 2a, which the pattern relies on"]);
    assert_eq!(user.tab().status.rule.notation(), "2a345/2/4");
}
