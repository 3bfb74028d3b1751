//! The census in the side panel.

use egui::Role;
use egui_kittest::kittest::Queryable;

use super::user::User;
use crate::editor::tests::{glider, shape};
use crate::life::{Blend, Cells, Rect};

/// Three blocks, two gliders, a beehive and a gun.
fn counted() -> User {
    let gun = crate::library::find("gosper glider gun").unwrap().pattern.cells.placed_at(Default::default()).unwrap();
    let blocks = [(900, 0), (-2000, 0), (0, -3000)].map(|(x, y)| shape("2o$2o!", x, y));
    let others = [glider(0, 500), glider(0, 700), shape("b2o$o2bo$b2o!", -500, 0), gun];
    let mut user = User::with(blocks.iter().chain(&others).fold(Cells::default(), |all, it| all.blend(it, Blend::Or)));
    user.harness.set_size([1280.0, 1100.0].into());
    user.click(&["Analyse", "Take a census"]);
    user.sees("block 3");
    user
}

fn flies_to(user: &mut User, x: i64, y: i64) {
    user.until(|user| {
        let visible = user.tab().navigator.camera.visible();
        visible.width() < 200 && visible.encloses(Rect::new(x, y, x + 1, y + 1))
    });
}

#[test]
fn the_rare_come_first_until_another_order_is_chosen() {
    let mut user = counted();
    let order = |user: &User| {
        let mut labels = ["block 3", "glider 2", "beehive 1", "Gosper glider gun 1"];
        labels.sort_by_key(|label| user.harness.get_by_label(label).rect().top() as i32);
        labels.map(|label| &label[..3]).join(" ")
    };
    assert_eq!(order(&user), "Gos bee gli blo");
    for (choice, expected) in [
        ("Most common first", "blo gli Gos bee"),
        ("By name", "bee blo gli Gos"),
        ("Longest period first", "Gos gli bee blo"),
        ("Largest first", "Gos bee gli blo"),
    ] {
        user.harness.get_by_role_and_label(Role::ComboBox, "Sort").click();
        user.settle();
        user.click(&[choice]);
        assert_eq!(order(&user), expected, "{choice}");
    }
}

#[test]
fn each_click_goes_to_the_next_of_a_kind() {
    let mut user = counted();
    for (label, x, y) in
        [("block 3", 900, 0), ("block 1 of 3", -2000, 0), ("block 2 of 3", 0, -3000), ("block 3 of 3", 900, 0)]
    {
        user.click(&[label]);
        flies_to(&mut user, x, y);
    }
}

#[test]
fn copy_takes_the_object_that_is_pointed_out_and_its_row_opens_it() {
    let mut user = counted();
    user.click(&["beehive 1"]);
    assert_eq!(user.copied_by_key().population(), 6);
    user.type_at_once("Escape");
    user.settle();
    assert_eq!(user.copied_by_key().population(), 64);
    user.click(&["Gosper glider gun 1", "Open"]);
    user.until(|user| user.tab().status.is_running);
    assert_eq!(user.tab_names(), ["Untitled", "Gosper glider gun"]);
}

#[test]
fn an_old_census_says_so_and_finds_a_ship_where_it_has_flown_to() {
    let mut user = counted();
    assert!(user.harness.query_by_label("Count again").is_none());
    user.type_at_once("g 4 0 0 0 Enter");
    user.sees("The board is at another generation");
    user.settle();
    user.click(&["glider 2"]);
    flies_to(&mut user, 1000, 1500);
    user.click(&["Count again"]);
    user.sees("at generation 4,000");
    assert!(user.harness.query_by_label("Count again").is_none());
    user.type_at_once("ctrl+a Delete");
    user.sees("The board has been edited since");
}

#[test]
fn equal_censuses_of_two_tabs_go_stale_apart() {
    let mut user = User::with(Cells::default());
    let count_per_block = |user: &mut User| {
        [(0, 0), (1, 0), (0, 1), (1, 1)].into_iter().for_each(|(x, y)| user.click_cell(x, y));
        user.click(&["Analyse", "Take a census"]);
        user.sees("block 1");
    };
    let is_stale = |user: &User| user.harness.query_by_label("Count again").is_some();
    let switch = |user: &mut User| {
        user.type_at_once("ctrl+Tab");
        user.settle();
    };
    count_per_block(&mut user);
    user.click(&["New tab"]);
    // The second tab reaches the same cells by more edits.
    user.click_cell(5, 5);
    user.click_cell(5, 5);
    count_per_block(&mut user);
    switch(&mut user);
    assert!(!is_stale(&user));
    user.click_cell(5, 5);
    user.sees("The board has been edited since");
    switch(&mut user);
    assert!(!is_stale(&user));
    switch(&mut user);
    assert!(is_stale(&user));
}

#[test]
fn a_census_is_exported_as_csv() {
    let folder = tempfile::tempdir().unwrap();
    let mut user = counted();
    user.click(&["Export the census as CSV…"]);
    user.fill_in("File name", folder.path().join("a").to_str().unwrap());
    user.click(&["Export"]);
    user.sees("Exported");
    let csv = std::fs::read_to_string(folder.path().join("a.csv")).unwrap();
    let columns = "apgcode,name,kind,period,count,cells,x,y,width,height,generation,rule,rle\n";
    assert!(csv.starts_with(&format!("{columns}xs4_33,block,still life,1,3,12,900,0,2,2,0,B3/S23,\n")), "{csv}");
    let gun = csv.split_once("\n,Gosper glider gun,gun,30,1,36,0,0,36,9,0,B3/S23,\"").unwrap().1;
    let rle = gun.split_once("\"\n").unwrap().0;
    assert_eq!(crate::formats::read(rle.as_bytes(), &Default::default()).unwrap().pattern.cells.population(), 36);
}
