//! The questions about a file that is cut short, and about two rule files of one name.

use std::fs;
use std::path::Path;

use super::user::User;
use crate::editor::Action;
use crate::editor::tests::{glider, shape};
use crate::ui::intent::Intent;

const CUT: &str = "#CXRLE Pos=0,0\nx = 3, y = 3\nbo$2bo$";

fn open(user: &mut User, path: &Path) {
    user.harness.state_mut().input.enqueue(Intent::OpenInTab(Action::open(path.to_owned())));
}

/// A rule under which a lone cell goes to state `next`.
fn rule_file(next: u8) -> String {
    format!("@RULE Own\n@TABLE\nn_states:4\nneighborhood:vonNeumann\nsymmetries:none\n1,0,0,0,0,{next}\n")
}

#[test]
fn each_cut_file_opens_only_when_the_user_says_so() {
    let folder = tempfile::tempdir().unwrap();
    let mut user = User::with(glider(0, 0));
    for name in ["first.rle", "second.rle"] {
        fs::write(folder.path().join(name), CUT).unwrap();
        open(&mut user, &folder.path().join(name));
    }
    user.sees("first.rle is cut short");
    user.settle();
    user.click(&["Cancel"]);
    user.sees("second.rle is cut short");
    user.settle();
    assert_eq!(user.tab_names(), ["Untitled"]);
    user.click(&["Open what there is"]);
    assert_eq!(user.tab_names(), ["Untitled", "second.rle"]);
    assert_eq!(user.copied(), shape("o$bo!", 1, 0));
}

#[test]
fn a_cut_clipboard_floats_only_when_the_user_says_so() {
    let mut user = User::with(glider(0, 0));
    user.clipboard = CUT.into();
    user.click(&["Edit", "Paste"]);
    user.sees("Clipboard is cut short");
    assert!(user.tab().status.floating.is_none());
    user.click(&["Place what there is"]);
    assert!(user.tab().status.floating.is_some());
    assert_eq!(user.tab_names(), ["Untitled"]);
}

#[test]
fn the_user_chooses_between_an_embedded_rule_and_the_file_beside_it() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("dot.rle");
    fs::write(&path, format!("x = 1, y = 1, rule = Own\nA!\n{}", rule_file(2))).unwrap();
    fs::write(folder.path().join("Own.rule"), rule_file(3)).unwrap();
    let mut user = User::with(glider(0, 0));
    for (answer, next) in [("Use the one inside", 2), ("Use the file", 3)] {
        open(&mut user, &path);
        user.sees("Two rules are named Own");
        user.settle();
        user.click(&[answer, "Next generation"]);
        assert_eq!(user.copied().highest_state(), next);
    }
}
