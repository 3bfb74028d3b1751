//! The library page.

use std::io::Write;
use std::path::Path;

use egui::{Key, Role};
use egui_kittest::kittest::Queryable;

use super::user::User;
use crate::life::Cells;

const GLIDER: &str = "x = 3, y = 3\nbo$2bo$3o!\n";

fn write(folder: &Path, name: &str, bytes: impl AsRef<[u8]>) {
    let path = folder.join(name);
    std::fs::create_dir_all(path.parent().unwrap()).unwrap();
    std::fs::write(path, bytes).unwrap();
}

fn zip_of(name: &str) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    zip.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
    zip.write_all(GLIDER.as_bytes()).unwrap();
    zip.finish().unwrap().into_inner()
}

fn shows(user: &User, label: &str) -> bool {
    user.harness.query_by_role_and_label(Role::Button, label).is_some()
}

#[test]
fn a_folder_is_shown_as_its_tree_without_the_files_that_are_no_patterns() {
    let folder = tempfile::tempdir().unwrap();
    let mut gzip = flate2::write::GzEncoder::new(Vec::new(), Default::default());
    gzip.write_all(b"[M2] (golly)\n*$\n").unwrap();
    let files: [(&str, Vec<u8>); 15] = [
        ("ships/small/glider.rle", format!("{}{GLIDER}", "#C A long story.\n".repeat(900)).into()),
        ("ships/odd.name", GLIDER.into()),
        ("ships/post.txt", format!("Look at this:\n\n{GLIDER}").into()),
        ("p30.cells", "!Name: Block\nOO\nOO\n".into()),
        ("p9.mc.gz", gzip.finish().unwrap()),
        ("pack.zip", zip_of("a.rle")),
        ("other/scripts.zip", zip_of("a.lua")),
        ("other/make.py", format!("# Makes one.\nx = 3\ntext = '''\n{GLIDER}'''").into()),
        ("other/make", format!("#!/bin/sh\ncat <<END\n{GLIDER}END").into()),
        ("other/README.txt", format!("Patterns look like this:\n{GLIDER}").into()),
        ("other/notes.txt", "Nothing to see here.\n".into()),
        ("other/Wire.rule", "@RULE Wire\n@TABLE\nn_states:2\n".into()),
        ("other/page.rle", format!("<!DOCTYPE html>\n<pre>\n{GLIDER}").into()),
        ("other/picture.rle", b"\x89PNG\r\n\x1a\n".into()),
        ("other/empty.rle", Vec::new()),
    ];
    files.iter().for_each(|(name, bytes)| write(folder.path(), name, bytes));
    let mut user = User::with(Cells::default());
    user.click(&["Search the library", "Add folder…"]);
    user.fill_in("Folder", folder.path().to_str().unwrap());
    user.click(&["Add"]);
    user.sees("6 patterns");
    let top = |label: &str| user.harness.get_by_label(label).rect().top();
    assert!(["ships 3", "p9.mc.gz", "p30.cells", "pack.zip"].map(top).is_sorted());
    assert!(!shows(&user, "other 0") && !shows(&user, "post.txt"));
    user.click(&["ships 3", "small 1", "glider.rle"]);
    assert_eq!(user.tab().status.floating.as_ref().unwrap().cells.population(), 5);
    user.click(&["ships 3"]);
    assert!(!shows(&user, "glider.rle"));
    user.fill_in("Search", "small");
    assert!(shows(&user, "glider.rle"));
}

#[test]
fn groups_open_and_a_search_puts_names_before_descriptions() {
    let mut user = User::with(Cells::default());
    user.click(&["Search the library"]);
    let first = &crate::library::entries()[0];
    assert!(shows(&user, first.name()));
    user.click(&["Start here 8"]);
    let count = crate::library::entries().iter().filter(|entry| entry.group == first.group).count();
    assert!(!shows(&user, first.name()));
    user.click(&[&format!("{} {count}", first.group)]);
    assert!(shows(&user, first.name()));

    let gun = crate::library::find("gosper glider gun").unwrap();
    for (words, name) in
        [(gun.pattern.about.comments[0].as_str(), gun.name()), ("block", "Block"), ("lwss", "Lightweight spaceship")]
    {
        user.fill_in("Search", words);
        user.harness.key_press(Key::Enter);
        user.settle();
        assert_eq!(user.tab().status.floating.as_ref().unwrap().name.as_deref(), Some(name));
    }
}

#[test]
fn own_patterns_are_listed_by_name_and_removed_only_after_a_question() {
    let folder = tempfile::tempdir().unwrap();
    let own = folder.path().join("library");
    let mut user = User::with(Cells::default());
    user.harness.state_mut().settings.own_library = Some(own.clone());
    user.click(&["Search the library"]);
    user.sees("Select cells to keep");
    write(&own, "a.rle", format!("#N My ship\n{GLIDER}"));
    user.harness.state_mut().settings.own_library_changes += 1;
    user.sees("My patterns 1");
    for (answer, is_kept) in [("Keep", true), ("Remove", false)] {
        user.harness.get_by_role_and_label(Role::Button, "My ship").hover();
        user.settle();
        user.click(&["Remove…"]);
        user.sees("Remove “My ship”");
        assert!(own.join("a.rle").exists());
        user.click(&[answer]);
        assert_eq!(own.join("a.rle").exists(), is_kept);
    }
    user.sees("My patterns 0");
}
