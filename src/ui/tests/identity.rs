//! What the side panel says that a pattern is.

use egui_kittest::kittest::Queryable;

use super::user::User;
use crate::library::find;

fn identifying(name: &str) -> User {
    let mut user = User::with(find(name).unwrap().pattern.cells.clone());
    user.click(&["Analyse", "Identify"]);
    user
}

#[test]
fn a_gun_has_its_period_and_output_and_nothing_to_follow() {
    let mut user = identifying("gosper glider gun");
    user.sees("This is a gun of period 30.");
    user.sees("glider × 1");
    assert!(user.harness.query_by_label("Follow it").is_none());
}

#[test]
fn an_oscillator_has_its_figures_and_a_map_of_periods() {
    let mut user = identifying("pulsar");
    for text in ["42.7", "0.73", "48 to 72", "15 × 15", "Map of the cells' periods", "Period 3", "64 cells"] {
        user.sees(text);
    }
}

#[test]
fn what_repeats_as_a_whole_lists_the_objects_that_it_is_made_of() {
    let mut user = User::with(crate::editor::tests::shape("3o$bo!", 0, 0));
    user.click(&["Analyse", "Identify"]);
    user.sees("It is made of 4 separate objects.");
    user.sees("blinker × 4");
}

#[test]
fn long_lists_of_ash_are_folded() {
    let mut user = identifying("r-pentomino");
    user.sees("block × 8");
    assert!(user.harness.query_by_label("loaf × 1").is_none());
    user.click(&["Show 3 more"]);
    user.sees("loaf × 1");
}

#[test]
fn the_camera_follows_the_engine_of_a_puffer_that_has_left_a_long_trail() {
    let go_to = |user: &mut User, generation: u64| {
        user.click(&["Time", "Go to generation…"]);
        user.fill_in("Generation", &generation.to_string());
        user.click(&["Go"]);
        user.until(|user| user.tab().status.generation == generation);
    };
    let mut user = User::with(find("blinker puffer 1").unwrap().pattern.cells.clone());
    go_to(&mut user, 8000);
    user.click(&["Analyse", "Identify"]);
    user.sees("This is a puffer of period 8");
    let (shift, _) = user.tab().findings.identified.as_ref().unwrap().motion().unwrap();
    user.click(&["Follow it"]);
    go_to(&mut user, 800_000);
    user.until(|user| {
        let [engine, beside] = [0, 1].map(|dx| user.position_of(shift.x * 100_000 + dx, shift.y * 100_000));
        let is_close_up = beside.x - engine.x > 1.0;
        is_close_up && user.harness.ctx.content_rect().contains(engine)
    });
}
