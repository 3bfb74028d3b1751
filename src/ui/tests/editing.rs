//! Editing, running and the panels in one tab.

use egui::{Key, Modifiers, Role};
use egui_kittest::kittest::{NodeT, Queryable};

use super::user::User;
use crate::editor::Action;
use crate::editor::tests::{glider, shape};
use crate::engine::EngineKind;
use crate::life::{Blend, Cells, Point, Rect};

#[test]
fn select_copy_paste_rotate_undo_and_step_back() {
    let mut user = User::with(glider(0, 0));
    user.click(&["Select"]);
    user.drag(user.position_of(-1, 2), user.position_of(3, 3));
    assert_eq!(user.copied(), shape("3o!", 0, 2));
    user.click(&["Deselect", "Edit", "Paste", "Rotate right"]);
    user.click_cell(9, 4);
    let with_blinker = glider(0, 0).blend(&shape("o$o$o!", 9, 3), Blend::Or);
    assert_eq!(user.copied(), with_blinker);
    user.click(&["Next generation", "Next generation", "Back"]);
    user.sees("Generation 1");
    user.click(&["Reset"]);
    assert_eq!(user.copied(), with_blinker);
    user.click(&["Edit", "Undo"].repeat(5));
    assert_eq!(user.copied(), glider(0, 0));
}

#[test]
fn aim_a_glider_with_the_preview_run_go_back_move_it_and_save() {
    let folder = tempfile::tempdir().unwrap();
    let mut user = User::with(shape("2o$2o!", 0, 0));
    user.click(&["Search the library"]);
    user.fill_in("Search", "c/4 diagonal guy");
    user.click(&["Glider"]);
    user.harness.hover_at(user.position_of(-5, -5));
    user.until(|user| {
        user.tab().status.preview.as_ref().is_some_and(|preview| preview.area.centre() == Point::new(-5, -5))
    });
    let preview = user.tab().status.preview.clone().unwrap();
    let foreseen = shape("2o$2o!", 0, 0)
        .blend(&preview.lost, crate::life::Blend::Erase)
        .blend(&preview.result, crate::life::Blend::Or);
    user.click_cell(-5, -5);
    let start = user.copied();
    user.click(&["Time", "Go to generation…"]);
    user.fill_in("Generation", "2^6");
    user.click(&["Go"]);
    assert_eq!(user.copied(), foreseen);

    let timeline = user.harness.get_by_label("Timeline").rect();
    user.drag(timeline.center(), timeline.left_center());
    assert_eq!(user.copied(), start);
    user.click(&["Select"]);
    user.click_cell(-5, -5);
    user.click(&["Move right", "Deselect", "File", "Save"]);
    user.fill_in("File name", folder.path().join("aimed").to_str().unwrap());
    user.click(&["Save"]);
    let saved = crate::formats::open(&folder.path().join("aimed.rle"), &Default::default()).unwrap().pattern.cells;
    assert_eq!(saved.bounds(), Some(Rect::new(-5, -6, 1, 1)));
    assert_eq!(user.overlay().settings.recent_files, [folder.path().join("aimed.rle")]);
}

#[test]
fn the_rule_box_checks_as_it_is_typed_and_keys_are_only_text_there() {
    let mut user = User::with(glider(0, 0));
    user.click(&["Rule and board"]);
    user.fill_in("Notation", "B3/S29");
    user.harness.key_press(Key::Space);
    user.sees("rule `B3/S29`");
    assert!(user.harness.get_by_label("Apply").accesskit_node().is_disabled());
    user.fill_in("Notation", "highlife");
    user.harness.get_by_role_and_label(Role::ComboBox, "Board").click();
    user.settle();
    user.click(&["Klein bottle", "Apply"]);
    let status = &user.tab().status;
    assert_eq!(
        (status.rule.to_string().as_str(), status.generation, status.engine),
        ("B36/S23:K256*,256", 0, EngineKind::Cpu)
    );
}

#[test]
fn space_and_tab_step_and_never_press_a_button() {
    let mut user = User::with(glider(0, 0));
    user.click(&["Time", "Faster"]);
    for key in [Key::Tab, Key::Tab, Key::Space] {
        user.harness.key_press(key);
    }
    user.settle();
    assert_eq!((user.tab().status.generation, user.tab().status.speed.steps_per_second), (3, 64));
    assert!(!egui::Popup::is_any_open(&user.harness.ctx));
}

#[test]
fn a_census_row_flies_to_its_object_and_a_ship_can_be_followed() {
    let mut user = User::with(glider(0, 0).blend(&shape("2o$2o!", 5000, -900), Blend::Or));
    let looks_at = |user: &User, x: i64, y: i64| {
        let visible = user.tab().navigator.camera.visible();
        visible.width() < 100 && visible.encloses(Rect::new(x, y, x + 1, y + 1))
    };
    user.click(&["Analyse", "Take a census", "block 1"]);
    user.until(|user| looks_at(user, 5000, -900));
    user.sees("Minimap");
    user.click(&["glider 1"]);
    user.until(|user| looks_at(user, 0, 0) && !user.tab().navigator.is_moving());
    user.click(&["Select"]);
    user.click_cell(1, 1);
    user.click(&["Identify"]);
    user.sees("at c/4 diagonal: the glider");
    user.click(&["Follow it", "Time", "Go to generation…"]);
    user.fill_in("Generation", "4e12");
    user.click(&["Go"]);
    user.until(|user| looks_at(user, 1_000_000_000_000, 1_000_000_000_000));
}

#[test]
fn the_graph_can_be_exported() {
    let folder = tempfile::tempdir().unwrap();
    let mut user = User::with(shape("4o!", 0, 0));
    user.click(&["Next generation", "Next generation", "Analyse", "Population graph", "Log scale", "Export CSV…"]);
    user.fill_in("File name", folder.path().join("a").to_str().unwrap());
    user.click(&["Export"]);
    user.sees("Exported");
    assert_eq!(std::fs::read_to_string(folder.path().join("a.csv")).unwrap(), "generation,population\n0,4\n1,6\n2,6\n");
}

#[test]
fn a_folder_of_5000_files_is_searched_and_only_those_in_view_are_read() {
    let folder = tempfile::tempdir().unwrap();
    for number in 1..=5000 {
        std::fs::write(folder.path().join(format!("row-{number}.rle")), format!("x = 0, y = 0\n{number}o!")).unwrap();
    }
    let mut user = User::with(Cells::default());
    user.click(&["Search the library", "Add folder…"]);
    user.fill_in("Folder", folder.path().to_str().unwrap());
    user.click(&["Add"]);
    user.sees("5,000 patterns");
    user.fill_in("Search", "4321");
    user.until(|user| {
        let row = user.harness.query_by_role_and_label(Role::Button, "row-4321.rle");
        row.and_then(|row| row.accesskit_node().description()).is_some_and(|facts| facts.contains("4,321 cells"))
    });
    assert!(user.overlay().layout.side_panel.library_cards() < 50);
    user.harness.get_by_role_and_label(Role::Button, "row-4321.rle").click();
    user.settle();
    assert_eq!(user.tab().status.floating.as_ref().unwrap().cells.population(), 4321);
}

#[test]
fn a_paused_view_of_changes_finds_its_past_after_a_step_back() {
    let mut user = User::with(glider(0, 0));
    user.harness.state_mut().act(Action::GoTo(100, crate::editor::Gesture::Begins));
    user.click(&["View", "Births and deaths", "Back"]);
    user.until(|user| user.tab().frame.as_ref().is_some_and(|frame| frame.generation == 99 && frame.earlier.is_some()));
}

#[test]
fn a_change_of_display_scale_keeps_clicks_on_their_cells() {
    let mut user = User::with(glider(0, 0));
    user.harness.input_mut().viewports.entry(egui::ViewportId::ROOT).or_default().native_pixels_per_point = Some(1.75);
    user.settle();
    assert!(user.tab().navigator.camera.size()[0] > 2100);
    user.click_cell(-6, 4);
    assert_eq!(user.copied(), glider(0, 0).blend(&shape("o!", -6, 4), Blend::Or));
}

#[test]
fn a_file_is_found_by_clicking_or_typing_its_folder() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::create_dir(folder.path().join("ships")).unwrap();
    std::fs::write(folder.path().join("ships/one.rle"), "x = 3, y = 3\nbo$2bo$3o!").unwrap();
    let mut user = User::with(Cells::default());
    user.harness.state_mut().settings.note_file(&folder.path().join("earlier.rle"));
    user.click(&["File", "Open…", "ships", "Up"]);
    user.fill_in("File name", "ships");
    user.click(&["Go there", "one.rle", "Open"]);
    assert_eq!((user.copied(), user.overlay().title().as_str()), (glider(0, 0), "one.rle - Lifescope"));
}

#[test]
fn keys_take_effect_in_order_although_they_all_come_in_one_frame() {
    let mut user = User::with(glider(0, 0));
    user.clipboard = "x = 1, y = 1\no!".into();
    user.type_at_once("g 8 Enter ctrl+a ctrl+c ctrl+v > g + 4 Enter");
    user.frame();
    user.until(|user| user.clipboard.contains("#CXRLE"));
    // Another program takes the clipboard after the key was pressed, but before the paste has had its turn.
    user.clipboard = "x = 1, y = 1\no!".into();
    user.settle();
    let status = &user.tab().status;
    let floating = status.floating.as_ref().unwrap().cells.placed_at(Point::default());
    assert_eq!(floating, glider(0, 0).oriented(crate::life::Orientation::CLOCKWISE).placed_at(Point::default()));
    assert_eq!((status.generation, status.is_running, status.is_unsaved), (12, false, false));
}

#[test]
fn a_save_that_would_lose_cells_offers_another_name_and_a_changed_file_can_be_reloaded() {
    let folder = tempfile::tempdir().unwrap();
    let (path, too_wide) = (folder.path().join("a.rle"), "#CXRLE Pos=-2,0\nx = 5, y = 1, rule = B3/S23:P3,3\n2ob2o!");
    std::fs::write(&path, too_wide).unwrap();
    let mut user = User::with(Cells::default());
    user.harness.state_mut().act(Action::open(path.clone()));
    user.settle();
    user.type_at_once("ctrl+a ctrl+i ctrl+s");
    user.sees("Lifescope cannot write back");
    user.type_at_once("Enter Enter");
    user.sees("Saved");
    let copy = folder.path().join("a-2.rle");
    assert_eq!(std::fs::read_to_string(&path).unwrap(), too_wide);
    assert_eq!(crate::formats::open(&copy, &Default::default()).unwrap().pattern.cells, shape("o!", 0, 0));

    std::fs::write(&copy, "x = 3, y = 3\nbo$2bo$3o!").unwrap();
    user.harness.event(egui::Event::WindowFocused(true));
    user.sees("Another program has changed a-2.rle");
    user.click(&["Reload"]);
    assert_eq!(user.copied(), glider(0, 0));
}

#[test]
fn the_step_is_any_number() {
    let mut user = User::with(glider(0, 0));
    for (text, generation) in
        [("30", 30), ("35,328", 35_358), ("nonsense", 70_686), ("2^4", 70_702), ("2^30", 70_702 + (1 << 30))]
    {
        user.harness.get_by_role_and_label(Role::SpinButton, "Step").click();
        user.settle();
        user.harness.key_press_modifiers(Modifiers::COMMAND, Key::A);
        user.harness.event(egui::Event::Text(text.into()));
        user.harness.key_press(Key::Enter);
        user.settle();
        user.click(&["Next step"]);
        assert_eq!((user.tab().status.generation, user.tab().status.is_running), (generation, false));
    }
}

#[test]
fn ctrl_k_finds_commands_patterns_rules_and_generations() {
    let mut user = User::with(glider(0, 0));
    let mut pick = |keys: &str| {
        user.type_at_once(&format!("ctrl+k {keys} Enter"));
        user.settle();
        assert!(!user.overlay().dialogs.is_open(), "{keys}");
        (*user.tab().status).clone()
    };
    assert_eq!(pick("1 e 3").generation, 1000);
    assert_eq!(pick("b a c k").generation, 999);
    assert_eq!(pick("h i g h l i f e").rule.to_string(), "B36/S23");
    assert_eq!(pick("b 3 / s 1 2").rule.to_string(), "B3/S12");
    assert_eq!(pick("g l i d e r").floating.unwrap().cells.population(), 5);
    assert_eq!(pick("g o s g g").floating.unwrap().name.as_deref(), Some("Gosper glider gun"));
    let second = pick("g l i d e r ArrowDown").floating.unwrap().name.unwrap();
    assert!(second != "Glider" && second.to_lowercase().contains("glider"), "{second}");
}

#[test]
fn keys_after_l_are_for_the_search_box() {
    let mut user = User::with(glider(0, 0));
    for (keys, text) in [("l g l i", "gli"), ("Escape l d e r", "glider")] {
        user.type_at_once(keys);
        user.settle();
        assert_eq!(user.harness.get_by_role_and_label(Role::TextInput, "Search").value().unwrap(), text);
        assert!(!user.overlay().dialogs.is_open());
    }
}

#[test]
fn an_identity_lasts_through_a_run_and_ends_with_an_edit() {
    let mut user = User::with(glider(0, 0));
    user.click(&["Analyse", "Identify"]);
    user.sees("xq4_153");
    user.click(&["Next generation"]);
    assert!(user.harness.query_by_label("xq4_153").is_some());
    user.click_cell(-3, 0);
    assert!(user.harness.query_by_label("xq4_153").is_none());
}

#[test]
fn the_window_says_when_the_camera_moves_by_itself() {
    let mut user = User::with(glider(0, 0));
    for (key, indicator) in [("t", "Stop keeping in view"), ("w", "Stop following")] {
        user.type_at_once(key);
        user.sees(indicator);
        user.settle();
        user.click(&[indicator]);
        assert!(user.harness.query_by_label(indicator).is_none());
    }
}

#[test]
fn a_drag_pans_from_far_out_and_a_zoom_ends_on_whole_pixels() {
    let mut user = User::with(glider(0, 0).blend(&glider(5_000_000, 0), Blend::Or));
    let before = user.position_of(0, 0);
    user.drag(egui::pos2(400.0, 300.0), egui::pos2(500.0, 300.0));
    assert_eq!(user.tab().status.summary.population, 10);
    assert!((user.position_of(0, 0).x - before.x - 100.0).abs() < 1.0);

    let mut user = User::with(glider(0, 0));
    for _ in 0..25 {
        user.harness.state_mut().tabs.shown_mut().navigator.zoom(None, -0.1);
    }
    user.until(|user| !user.tab().navigator.is_moving());
    assert!((user.tab().navigator.camera.pixels_per_cell() - 6.0).abs() < 1e-9);
}

#[test]
fn the_timeline_is_dragged_to_a_generation_as_one_step_of_undo() {
    let mut user = User::with(glider(0, 0));
    user.type_at_once("g 1 0 0 Enter");
    user.settle();
    let timeline = user.harness.get_by_label("Timeline").rect();
    user.drag(timeline.left_center() + egui::vec2(20.0, 0.0), timeline.center());
    assert_eq!(user.tab().status.generation, 50);
    user.click(&["Edit", "Undo"]);
    assert_eq!(user.tab().status.generation, 100);
}
