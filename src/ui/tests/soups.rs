//! The soup search in the side panel.

use std::path::Path;

use egui_kittest::kittest::Queryable;

use super::user::User;
use crate::formats::{ReadOptions, open, read};
use crate::life::{Cells, Pattern};
use crate::search::read_results;

fn searching(folder: &Path) -> User {
    let mut user = User::with(Cells::default());
    user.harness.state_mut().settings.searches = Some(folder.join("searches"));
    user.harness.state_mut().settings.own_library = Some(folder.join("library"));
    user.type_at_once("ctrl+shift+f");
    user.sees("a second");
    user
}

fn pause_at_the_glider(user: &mut User) {
    user.click(&["Ships"]);
    user.sees("glider ");
    user.click(&["Pause"]);
    user.sees("Go on");
    user.until(|user| !user.overlay().layout.side_panel.is_searching_soups());
    user.settle();
}

fn click_row(user: &mut User, name: &str) {
    user.harness.query_all_by_label_contains(&format!("{name} ")).last().unwrap().click();
    user.settle();
}

fn copied(user: &User) -> Pattern {
    read(user.clipboard.as_bytes(), &ReadOptions::default()).unwrap().pattern
}

#[test]
fn a_find_is_opened_copied_kept_and_seen_in_its_soup() {
    let folder = tempfile::tempdir().unwrap();
    let mut user = searching(folder.path());
    pause_at_the_glider(&mut user);
    assert!(user.harness.query_all_by_label_contains("block ").next().is_none());
    click_row(&mut user, "glider");
    user.until(|user| user.tab().status.is_running);
    assert_eq!(user.tab_names(), ["Untitled", "glider"]);

    user.click(&["Copy"]);
    assert_eq!((copied(&user).cells.population(), copied(&user).about.name.as_deref()), (5, Some("glider")));
    user.click(&["Keep"]);
    let kept = open(&folder.path().join("library/glider-1.rle"), &ReadOptions::default()).unwrap().pattern;
    assert_eq!(kept, copied(&user));

    user.click(&["Soup"]);
    user.until(|user| {
        user.tab().findings.marker_at(user.tab().status.revision, user.tab().status.generation).is_some()
    });
    user.settle();
    assert!(matches!(&user.tab_names()[..], [_, soup] if soup.starts_with("Soup k_")));
    let area = user.tab().findings.marker.as_ref().unwrap().0.area;
    let cells = user.copied_by_key();
    assert_eq!((cells.clipped(area).population(), area.area()), (5, 9));

    // A tab that has been worked on stays.
    user.type_at_once("ctrl+a Delete");
    user.settle();
    user.click(&["GIF…"]);
    user.sees("Period 4");
    assert_eq!(user.tab_names().len(), 3);
}

#[test]
fn a_search_goes_on_after_a_quit() {
    let folder = tempfile::tempdir().unwrap();
    let stored = || {
        let mut files = std::fs::read_dir(folder.path().join("searches")).unwrap();
        let results = read_results(&files.next().unwrap().unwrap().path()).unwrap();
        assert!(files.next().is_none());
        results
    };
    drop(searching(folder.path()));
    let first = stored();
    let mut user = searching(folder.path());
    let figure = format!("{} soups", crate::ui::numbers::grouped(first.soups));
    user.until(|user| user.harness.query_all_by_label_contains(&figure).next().is_none());
    drop(user);
    let second = stored();
    assert!(second.soups > first.soups && second.include(&first) && second.ranges.len() == 1);

    let path = std::fs::read_dir(folder.path().join("searches")).unwrap().next().unwrap().unwrap().path();
    std::fs::write(&path, "{\"version\": 99}").unwrap();
    searching(folder.path()).sees("set aside");
    assert_eq!(std::fs::read_to_string(path.with_added_extension("damaged-1")).unwrap(), "{\"version\": 99}");
}

#[test]
fn an_explosive_rule_says_so() {
    let pattern = Pattern { rule: "B2/S:T64,64".parse().unwrap(), ..Pattern::default() };
    let mut user = User::starting(vec![crate::editor::Contents::new(pattern, None)], None);
    user.click(&["Analyse", "Search soups in this rule"]);
    user.sees("B2/S is explosive");
}
