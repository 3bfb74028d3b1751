//! The settings that releases 6bf060f and cbe6482 wrote open whole.

use serde_json::{Value, json};

use crate::ui::SettingsFile;

fn assert_is_read_and_written_again(stored: &[u8], expected: &Value) {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("settings.json");
    std::fs::write(&path, stored).unwrap();
    let mut messages = Vec::new();
    let (mut file, settings) = SettingsFile::open(folder.path(), &mut messages);
    assert!(messages.is_empty(), "{messages:?}");

    std::fs::remove_file(&path).unwrap();
    assert!(file.write(&settings).is_none());
    let written: Value = serde_json::from_slice(&std::fs::read(&path).unwrap()).unwrap();
    for (field, value) in expected.as_object().unwrap() {
        assert_eq!(&written[field], value, "{field}");
    }
}

#[test]
fn every_setting_is_read_and_written_again() {
    // None of these is the default.
    let expected = json!({
        "window_size": [900, 700],
        "maximized": true,
        "theme": "ember",
        "view": "trails",
        "grid": false,
        "minimap": false,
        "show_strobing": true,
        "brush": 5,
        "foresight": 200,
        "soup_size": [30, 40],
        "density": 0.25,
        "recent_files": ["/tmp/patterns/x.rle", "/tmp/patterns/y.mc"],
        "folders": ["/tmp/patterns"],
    });
    assert_is_read_and_written_again(include_bytes!("../../../tests/fixtures/6bf060f/settings.json"), &expected);
}

#[test]
fn every_setting_of_the_second_release_is_read_and_written_again() {
    let expected = json!({
        "window_size": [1280, 736],
        "theme": "ember",
        "view": "changes",
        "grid": false,
        "hexagons": false,
        "minimap": false,
        "show_strobing": true,
        "scrolling": "pans",
        "brush": 5,
        "foresight": 200,
        "side_panel": true,
        "panel_width": 400,
        "soup_size": [30, 30],
        "soup_symmetry": "D4",
        "density": 0.25,
        "user": "Ada Tester",
        "recent_files": ["/tmp/x/boxed.rle", "/tmp/x/far.rle"],
        "folders": ["/tmp/x"],
    });
    assert_is_read_and_written_again(include_bytes!("../../../tests/fixtures/cbe6482/settings.json"), &expected);
}
