//! Links, attributes and drafts. `tests/all/saving.rs` has the cases that need a process of their own.

use std::io::Write;
use std::os::unix::fs::{MetadataExt, PermissionsExt, symlink};
use std::time::{Duration, SystemTime};

use super::*;

fn save(path: &Path, text: &str) -> io::Result<()> {
    write_atomically(path, |file| file.write_all(text.as_bytes()))?
}

fn text_of(path: impl AsRef<Path>) -> String {
    fs::read_to_string(path).unwrap()
}

fn names_in(folder: &Path) -> Vec<String> {
    let entries = fs::read_dir(folder).unwrap();
    let mut names: Vec<String> = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
    names.sort();
    names
}

fn create_aged(path: &Path, minutes: u64) {
    File::create(path).unwrap().set_modified(SystemTime::now() - Duration::from_secs(60 * minutes)).unwrap();
}

#[test]
fn a_chain_of_links_is_written_through_whether_or_not_it_dangles() {
    let folder = tempfile::tempdir().unwrap();
    let at = |name: &str| folder.path().join(name);
    fs::create_dir_all(at("deep/inner")).unwrap();
    symlink("deep/inner", at("shortcut")).unwrap();
    symlink(at("second"), at("first")).unwrap();
    symlink("shortcut/third", at("second")).unwrap();
    symlink("../end", at("deep/inner/third")).unwrap();
    for text in ["created", "replaced"] {
        save(&at("first"), text).unwrap();
        assert_eq!(text_of(at("deep/end")), text);
        assert!(["first", "second", "deep/inner/third"].iter().all(|link| at(link).is_symlink()));
    }
}

#[test]
fn a_link_that_leads_nowhere_is_an_error_and_stays() {
    let folder = tempfile::tempdir().unwrap();
    let at = |name: &str| folder.path().join(name);
    symlink("b", at("a")).unwrap();
    symlink("a", at("b")).unwrap();
    symlink("missing/end", at("c")).unwrap();
    assert!(remedy(&save(&at("a"), "new").unwrap_err()).contains("symbolic links"));
    assert!(remedy(&save(&at("c"), "new").unwrap_err()).contains("folder does not exist"));
    assert_eq!(names_in(folder.path()), ["a", "b", "c"]);
    assert!(["a", "b", "c"].iter().all(|link| at(link).is_symlink()));
}

#[test]
fn hard_links_stay_one_file_as_it_grows_and_shrinks() {
    let folder = tempfile::tempdir().unwrap();
    let [first, second] = ["a", "b"].map(|name| folder.path().join(name));
    fs::write(&first, "old").unwrap();
    fs::hard_link(&first, &second).unwrap();
    for text in ["much longer", "short", "equal", ""] {
        save(&first, text).unwrap();
        assert_eq!([text_of(&first), text_of(&second)], [text, text]);
        assert_eq!(names_in(folder.path()), ["a", "b"]);
    }
}

#[test]
fn a_failed_fill_changes_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let at = |name: &str| folder.path().join(name);
    fs::write(at("alone"), "old").unwrap();
    fs::write(at("linked"), "old").unwrap();
    fs::hard_link(at("linked"), at("twin")).unwrap();
    for name in ["alone", "linked", "new"] {
        let filled = write_atomically(&at(name), |file| {
            file.write_all(b"half").unwrap();
            Err::<(), _>("stopped")
        });
        assert_eq!(filled.unwrap(), Err("stopped"));
    }
    assert_eq!(names_in(folder.path()), ["alone", "linked", "twin"]);
    assert_eq!([text_of(at("alone")), text_of(at("linked"))], ["old", "old"]);
}

#[test]
fn a_failed_copy_names_a_complete_draft_that_no_later_save_removes() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.rle");
    fs::write(&path, "old").unwrap();
    let mut draft = Draft::new(folder.path(), Access::Private).unwrap();
    draft.file().write_all(b"all of the new").unwrap();
    draft.complete().unwrap();
    let mut unwritable = File::open(&path).unwrap();
    let message = remedy(&in_place::overwrite(&mut unwritable, draft, path.extension()).unwrap_err());
    save(&folder.path().join("other"), "").unwrap();
    let (_, spare) = message.split_once("a complete copy is in ").unwrap();
    assert!(spare.ends_with(".rle"));
    assert_eq!([text_of(spare), text_of(path)], ["all of the new", "old"]);
}

#[test]
fn a_file_is_replaced_at_once_and_keeps_its_mode() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a");
    for mode in [0o600, 0o640, 0o666, 0o755] {
        fs::write(&path, "old").unwrap();
        fs::set_permissions(&path, fs::Permissions::from_mode(mode)).unwrap();
        let earlier_reader = File::open(&path).unwrap();
        save(&path, "new").unwrap();
        assert_eq!([io::read_to_string(earlier_reader).unwrap(), text_of(&path)], ["old", "new"]);
        assert_eq!(path.metadata().unwrap().mode() & 0o7777, mode);
    }
}

#[test]
fn a_new_file_has_the_usual_mode_and_a_replacement_is_private_until_complete() {
    let folder = tempfile::tempdir().unwrap();
    let [plain, saved] = ["plain", "saved"].map(|name| folder.path().join(name));
    fs::write(&plain, "").unwrap();
    save(&saved, "").unwrap();
    assert_eq!(saved.metadata().unwrap().mode(), plain.metadata().unwrap().mode());
    let draft = write_atomically(&saved, |file| file.metadata()).unwrap().unwrap();
    assert_eq!(draft.mode() & 0o077, 0);
}

#[cfg(any(target_os = "linux", target_os = "macos"))]
#[test]
fn extended_attributes_are_kept() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a");
    fs::write(&path, "old").unwrap();
    let attributes = [("user.origin", "the wiki"), ("user.tags", "ships")];
    for (name, value) in attributes {
        rustix::fs::setxattr(&path, name, value.as_bytes(), rustix::fs::XattrFlags::empty())
            .expect("this test needs a temporary folder with extended attributes");
    }
    save(&path, "new").unwrap();
    for (name, value) in attributes {
        let mut found = [0u8; 16];
        let length = rustix::fs::getxattr(&path, name, &mut found[..]).unwrap();
        assert_eq!(&found[..length], value.as_bytes());
    }
}

#[test]
fn a_save_sweeps_a_draft_only_once_its_writer_is_gone() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a");
    let mut live = Draft::named(folder.path(), Access::Usual).unwrap();
    live.file().set_modified(SystemTime::UNIX_EPOCH).unwrap();
    let name = names_in(folder.path()).remove(0);
    save(&path, "").unwrap();
    assert_eq!(names_in(folder.path()), [name.as_str(), "a"]);

    // The system lifts the lock of a writer that is killed.
    live.file().unlock().unwrap();
    live.file().write_all(b"just now").unwrap();
    save(&path, "").unwrap();
    assert_eq!(names_in(folder.path()), ["a"]);
}

#[test]
fn a_save_leaves_all_that_only_looks_like_a_draft() {
    let folder = tempfile::tempdir().unwrap();
    let at = |name: &str| folder.path().join(name);
    let endings = ["MyData", "backup", "x7Qa2Z", "3kfmwp", "my.draft", "MyDataBackup.draft", "éééééééééé.draft"];
    for ending in endings.into_iter().chain(["0123456789abcdef-01234567.draft"]) {
        create_aged(&at(&format!(".lifescope-{ending}")), 10_000);
    }
    create_aged(&at(&format!("{}.rle", sweep::random_name())), 10_000);
    fs::create_dir(at(&sweep::random_name())).unwrap();
    symlink(at(".lifescope-backup"), at(&sweep::random_name())).unwrap();
    fs::write(at("a"), "old").unwrap();
    let before = names_in(folder.path());
    save(&at("a"), "").unwrap();
    assert_eq!((names_in(folder.path()), before.len()), (before.clone(), 12));
}

#[test]
fn saves_into_one_folder_at_once_do_not_sweep_each_other() {
    let folder = tempfile::tempdir().unwrap();
    std::thread::scope(|scope| {
        for name in ["a", "b", "c", "d"] {
            let folder = folder.path();
            scope.spawn(move || {
                for _ in 0..25 {
                    save(&folder.join(name), name).unwrap();
                    Draft::named(folder, Access::Usual).unwrap().move_to(&folder.join(name)).unwrap();
                }
            });
        }
    });
    assert_eq!(names_in(folder.path()), ["a", "b", "c", "d"]);
}
