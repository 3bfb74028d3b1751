//! Installing rule files, and following their changes on the disk.

use std::path::Path;

use super::*;

/// A rule in which every cell of state 1 becomes this state.
fn text(name: &str, next: u8) -> String {
    format!("@RULE {name}\n@TABLE\nn_states:4\nneighborhood:vonNeumann\nsymmetries:none\n1,0,0,0,0,{next}\n")
}

fn editor_with_rules_in(folder: &Path) -> Document {
    let mut editor = Document::holding(EngineKind::Auto, Cells::default());
    editor.act([load(shape("o!", 0, 0), "B3/S23:T20,20"), Action::SetRuleFolders(vec![folder.into()])]);
    editor
}

fn install(text: String, folder: &Path) -> Action {
    Action::InstallRule(Box::new(Installation { text, folder: folder.into(), replaces: None }))
}

fn text_in_force(editor: &mut Document) -> String {
    editor.status().rule.file().map(|file| file.text.clone()).unwrap_or_default()
}

#[test]
fn a_pasted_rule_is_installed_and_another_of_its_name_only_with_consent() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("Dots.rule");
    let mut editor = editor_with_rules_in(folder.path());
    let posted = format!("[code]\r\n{}[/code]", text("Dots", 2).replace('\n', "\r\n")).replace("[code]\r\n", "[code]");
    let Ok(Outcome::ReadRuleFile(read)) = editor.execute(Action::paste(posted)) else { panic!("it is a rule file") };
    editor.act([install(read, folder.path()), install(text("Dots", 2), folder.path())]);
    assert_eq!(editor.status().rule.to_string(), "Dots:T20,20");

    let Ok(Outcome::InstallNeedsConsent(question)) = editor.execute(install(text("Dots", 3), folder.path())) else {
        panic!("it would replace another");
    };
    assert_eq!((question.path.as_ref(), std::fs::read_to_string(&path).unwrap()), (Some(&path), text("Dots", 2)));
    editor.act([Action::InstallRule(Box::new(question.accepted)), go_to(1)]);
    assert_eq!((editor.board().highest_state(), std::fs::read_to_string(&path).unwrap()), (3, text("Dots", 3)));
    let shadowing = editor.execute(install(text("WireWorld", 3), folder.path()));
    assert!(matches!(shadowing, Ok(Outcome::InstallNeedsConsent(question)) if question.path.is_none()));
}

#[test]
fn a_faulty_or_misleading_rule_file_is_not_written_and_no_name_leaves_the_folder() {
    let folder = tempfile::tempdir().unwrap();
    let mut editor = editor_with_rules_in(folder.path());
    for (text, words) in [
        (text("Dots", 9), "line 6"),
        (text("B36/S23", 2), "notation"),
        (text("a:b", 2), "notation"),
        ("x".into(), "@RULE"),
    ] {
        let errors = editor.errors_from([install(text, folder.path())]);
        assert!(errors[0].contains(words) && folder.path().read_dir().unwrap().count() == 0, "{errors:?}");
    }
    editor.act([install(text("../Up", 2), folder.path())]);
    assert!(folder.path().join(".._Up.rule").is_file());
}

#[test]
fn a_change_on_the_disk_is_picked_up_and_can_be_undone() {
    let folder = tempfile::tempdir().unwrap();
    let mut editor = editor_with_rules_in(folder.path());
    editor.act([install(text("Dots", 2), folder.path())]);
    let changed = text("Dots", 3) + "# Changed.\n";
    crate::formats::write_bytes(&folder.path().join("Dots.rule"), changed.as_bytes()).unwrap();
    editor.work_until(|editor| text_in_force(editor) == changed);
    editor.act([Action::Undo]);
    // The next look at the file must not bring the change back.
    std::thread::sleep(editor.rest().unwrap());
    editor.settle();
    assert_eq!(text_in_force(&mut editor), text("Dots", 2));

    crate::formats::write_bytes(&folder.path().join("Dots.rule"), text("Dots", 77).as_bytes()).unwrap();
    editor.work_until(|editor| {
        editor.events().iter().filter_map(Event::error_message).any(|error| error.contains("line 6"))
    });
    assert_eq!(text_in_force(&mut editor), text("Dots", 2));
}
