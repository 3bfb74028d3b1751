//! The settings that release 6bf060f wrote open whole.

use serde_json::{Value, json};

use crate::ui::SettingsFile;

#[test]
fn every_setting_is_read_and_written_again() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("settings.json");
    std::fs::write(&path, include_bytes!("../../../tests/fixtures/6bf060f/settings.json")).unwrap();
    let mut messages = Vec::new();
    let (mut file, settings) = SettingsFile::open(folder.path(), &mut messages);
    assert!(messages.is_empty(), "{messages:?}");

    std::fs::remove_file(&path).unwrap();
    assert!(file.write(&settings).is_none());
    let written: Value = serde_json::from_slice(&std::fs::read(&path).unwrap()).unwrap();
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
    for (field, value) in expected.as_object().unwrap() {
        assert_eq!(&written[field], value, "{field}");
    }
}
