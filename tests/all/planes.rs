//! Generations and History as bit planes on the GPU, with both stepping kernels.

use lifescope::engine::{Engine, EngineError, EngineKind, EngineSetup, GpuEngine};
use lifescope::life::{Blend, Cells, Point, Progress, Rect, Seed, Soup, Start};
use lifescope::render::{Camera, Film, Look, Picture};
use proptest::prelude::*;
use proptest::sample::select;

use crate::families::{assert_engine_matches_reference, random_states, rule};
use crate::random::{any_board, every_board};
use crate::support::*;

const PRESETS: [&str; 2] = ["preset=software", "preset=hardware"];
const STAR_WARS: &str = "345/2/4";
/// Every number of planes, a last state on both sides of a power of two, and every kind of circuit.
const RULES: &[&str] = &[
    "23/3/2",
    "/2/3",
    STAR_WARS,
    "345/26/5",
    "2-k34q/2ek3-c/6",
    "345/24/9H",
    "13/13/17V",
    "45678/2478/18",
    "23/34/34",
    "345/3/129",
    "12345/23/256",
    "LifeHistory",
    "B2n3/S23-qHistory",
    "B24/S35HHistory",
    "B13/S013VHistory",
    "B0123478/S01234678History",
];

fn setup_with(kernel: &str) -> EngineSetup {
    let mut setup = setup();
    setup.kernel = format!("{},{kernel}", setup.kernel).parse().unwrap();
    setup
}

fn gpu_with(kernel: &str) -> GpuEngine {
    GpuEngine::new(&setup_with(kernel)).unwrap()
}

fn in_state(cells: &Cells, state: u8) -> Cells {
    Cells::from_states(cells.points().into_iter().map(|cell| (cell, state)))
}

/// An engine for each preset, and the reference, which all do the same.
struct Lockstep {
    engines: [GpuEngine; 2],
    oracle: Box<dyn Engine>,
}

impl Lockstep {
    fn new(start: &Start) -> Self {
        let oracle = loaded(&setup(), EngineKind::Reference, &Start::default());
        let mut all = Self { engines: PRESETS.map(gpu_with), oracle };
        all.each(|engine| engine.load(start, &Progress::default()));
        all
    }

    fn each(&mut self, act: impl Fn(&mut dyn Engine) -> Result<(), EngineError>) {
        act(self.oracle.as_mut()).unwrap();
        for engine in &mut self.engines {
            act(engine).unwrap();
            assert_same(engine, self.oracle.as_mut());
        }
    }
}

proptest! {
    #![proptest_config(seeded(1))]

    #[test]
    fn each_rule_equals_the_reference(boards in proptest::collection::vec(any_board(), RULES.len()), seed: u64) {
        for (text, board) in RULES.iter().zip(boards) {
            assert_engine_matches_reference(&mut gpu_with(""), &rule(&format!("{text}{board}")), seed);
        }
    }

    #[test]
    fn each_board_equals_the_reference(boards in every_board(), seed: u64) {
        let boards = boards.iter().map(String::as_str).chain([":T256,256", ":T0,256"]);
        for (seed, board) in (seed / 2..).zip(boards) {
            for text in [STAR_WARS, "LifeHistory"] {
                assert_engine_matches_reference(&mut gpu_with(""), &rule(&format!("{text}{board}")), seed);
            }
        }
    }
}

proptest! {
    #![proptest_config(seeded(6))]

    #[test]
    fn any_kernel_shape_equals_the_reference(
        text in select(&[STAR_WARS, "LifeHistory"][..]),
        board in any_board(),
        generations in 1..=6u32,
        strip in select(&[8, 32, 128][..]),
        unroll in select(&[1, 2, 4][..]),
        seed: u64,
    ) {
        for shape in [format!("strip={strip},unroll={unroll}"), "workgroup=64".into()] {
            let mut engine = gpu_with(&format!("preset=hardware,generations={generations},{shape}"));
            assert_engine_matches_reference(&mut engine, &rule(&format!("{text}{board}")), seed);
        }
    }

    #[test]
    fn a_sleeping_field_wakes_for_a_glider_and_for_an_edit_of_states_alone(board in any_board(), lane in -6..6i64) {
        let objects = (0..25).map(|n: i64| {
            let body = if n % 2 == 0 { BLOCK } else { "3o!" };
            in_state(&shape(body, n % 5 * 64 - 129, n / 5 * 64 - 129), 1 + n as u8 % 6)
        });
        let field = objects.fold(Cells::default(), |field, object| field.blend(&object, Blend::Or));
        let mut all = Lockstep::new(&Start::new(field.clone(), &rule(&format!("LifeHistory{board}")), 0));
        all.each(|engine| engine.advance(64));
        all.each(|engine| engine.edit(&shape(GLIDER, lane - 30, -30), Blend::Or));
        all.each(|engine| engine.advance(192));
        all.each(|engine| engine.edit(&in_state(&field, 5), Blend::Or));
        all.each(|engine| engine.advance(48));
    }
}

#[test]
fn a_boundary_is_not_mirrored_with_the_cells_across_a_twisted_seam() {
    // The parity of the four nearest cells, which a mirror leaves alone, on the hexagonal neighbourhood, which it does not.
    let twisted = rule("MAPPDzDw8PDPDw8PMPDw8M8PAHistory:K30*,20");
    let mut all = Lockstep::new(&Start::new(random_states(twisted.board().area(), 7, 1), &twisted, 0));
    all.each(|engine| engine.advance(16));
}

#[test]
fn cells_that_only_age_keep_their_tile_awake() {
    let mut all = Lockstep::new(&Start::new(shape("o!", 5, 5), &rule("12345/23/256"), 0));
    all.each(|engine| engine.advance(240));
    assert_eq!(all.oracle.cells(Rect::WORLD).unwrap().state(Point::new(5, 5)), 241);
    all.each(|engine| engine.advance(16));
}

#[test]
fn an_envelope_sleeps_behind_its_glider() {
    let mut all = Lockstep::new(&Start::new(shape(GLIDER, 0, 0), &rule("LifeHistory"), 0));
    all.each(|engine| engine.advance(2400));
    for engine in &all.engines {
        assert!((1..=4).contains(&engine.awake_tile_count()), "{}", engine.awake_tile_count());
    }
}

#[test]
fn states_survive_a_growing_atlas_and_leave_nothing_in_a_freed_tile() {
    let patches = |columns: i64, top: i64| {
        let patch =
            |n: i64| random_states(Rect::at(Point::new(n % columns * 128, top + n / columns * 128), 3, 3), 7, 1);
        (0..columns * columns).fold(Cells::default(), |all, n| all.blend(&patch(n), Blend::Or))
    };
    let mut all = Lockstep::new(&Start::new(patches(2, 60), &rule("LifeHistory"), 0));
    all.each(|engine| engine.advance(16));
    // More tiles than either preset starts with.
    all.each(|engine| engine.edit(&patches(50, 1000), Blend::Or));
    all.each(|engine| engine.advance(1));
    all.each(|engine| engine.edit(&Cells::default(), Blend::Keep));
    all.each(|engine| engine.edit(&patches(52, -20_000).in_state(1), Blend::Or));
    all.each(|engine| engine.advance(1));
}

#[test]
fn a_ship_at_the_speed_of_light_never_outruns_its_tiles() {
    let ship = shape("o$o!", 0, 0).blend(&in_state(&shape("o$o!", -1, 0), 2), Blend::Or);
    for preset in PRESETS {
        for text in ["/2/3", "/2/3:T0,200"] {
            let mut engine = loaded(&setup_with(preset), EngineKind::Gpu, &Start::new(ship.clone(), &rule(text), 0));
            engine.advance(2000).unwrap();
            assert_eq!(engine.cells(Rect::WORLD).unwrap(), ship.moved(2000, 0).unwrap(), "{preset} {text}");
        }
    }
}

#[test]
fn a_soup_follows_changes_of_rule_with_more_and_fewer_states() {
    let seed = Seed::Soup(Soup { area: Rect::centred(60, 40), density: 0.4, seed: 1 });
    let mut all = Lockstep::new(&Start { seed, rule: rule("345/26/5"), ..Start::default() });
    for next in [STAR_WARS, "345/26/5", "345/24/9H", "LifeHistory", "345/24/9H", "B3/S23", "/2/3"] {
        all.each(|engine| engine.advance(9));
        all.each(|engine| engine.set_rule(&rule(next)));
    }
    all.each(|engine| engine.edit(&random_states(Rect::centred(20, 20), 256, 1), Blend::Or));
    all.each(|engine| engine.advance(9));
}

#[test]
fn the_memory_limit_counts_every_plane() {
    let mut setup = setup();
    setup.memory_limit = Some(8 << 20);
    let load = |text: &str| {
        let seed = Seed::Soup(Soup { area: Rect::centred(3000, 3000), density: 0.4, seed: 1 });
        GpuEngine::new(&setup)?.load(&Start { seed, rule: rule(text), ..Start::default() }, &Progress::default())
    };
    assert_eq!(load("/2/3"), Ok(()));
    assert_eq!(load("/2/256"), Err(EngineError::MemoryLimit(8 << 20)));
}

fn shoot(engine: &mut dyn Engine, camera: &Camera) -> Picture {
    let generation = engine.generation();
    Film::new(&setup().gpu().unwrap(), Look::default()).shoot(engine, generation, camera, &Progress::default()).unwrap()
}

/// The most that any part of any pixel differs.
fn difference(a: &Picture, b: &Picture) -> u8 {
    let pixels = (0..SIZE[0]).flat_map(|x| (0..SIZE[1]).map(move |y| [a, b].map(|it| it.pixel(x, y).unwrap())));
    pixels.flat_map(|[a, b]| [0, 1, 2].map(|part| a[part].abs_diff(b[part]))).max().unwrap()
}

const SIZE: [u32; 2] = [120, 90];

fn camera_at(level: u32) -> Camera {
    Camera::new(SIZE, Point::new(-21, 13), 0.9 / f64::from(1 << level))
}

#[test]
fn each_cell_is_drawn_in_the_colour_of_its_state() {
    for (text, states) in [("LifeHistory:T100,70", 7), ("12345/23/256", 256)] {
        let mut all = Lockstep::new(&Start::new(random_states(Rect::centred(140, 100), states, 1), &rule(text), 0));
        all.each(|engine| engine.advance(2));
        let expected = shoot(all.oracle.as_mut(), &camera_at(0));
        for engine in &mut all.engines {
            assert_eq!(difference(&shoot(engine, &camera_at(0)), &expected), 0, "{text}");
        }
    }
}

#[test]
fn a_block_of_any_size_has_the_mean_colour_of_its_cells() {
    // Under Star Wars the colour of state 2 is halfway between those of 1 and 3.
    let area = Rect::new(-300, -140, 199, 259);
    let places = Cells::filled(area).points().into_iter();
    let stripes = Cells::from_states(places.map(|cell| (cell, if cell.x % 2 == 0 { 1 } else { 3 })));
    let load = |kind, cells: Cells| loaded(&setup(), kind, &Start::new(cells, &rule(STAR_WARS), 0));
    let mut engine = load(EngineKind::Gpu, stripes);
    let mut halfway = load(EngineKind::Reference, in_state(&Cells::filled(area), 2));
    let mut red = load(EngineKind::Reference, Cells::filled(area));
    for camera in (1..11).map(camera_at) {
        let picture = shoot(engine.as_mut(), &camera);
        assert!(difference(&picture, &shoot(halfway.as_mut(), &camera)) <= 2, "{camera:?}");
        assert!(difference(&picture, &shoot(red.as_mut(), &camera)) > 10, "{camera:?}");
    }
}

#[test]
fn distant_colours_follow_steps_edits_and_changes_of_rule() {
    let area = Rect::new(-150, -20, 99, 139);
    let mut all = Lockstep::new(&Start::new(in_state(&Cells::filled(area), 2), &rule("/3/40"), 0));
    let mut act_and_compare = |act: &dyn Fn(&mut dyn Engine) -> Result<(), EngineError>| {
        all.each(act);
        for camera in [camera_at(4), camera_at(8)] {
            let expected = shoot(all.oracle.as_mut(), &camera);
            for engine in &mut all.engines {
                assert!(difference(&shoot(engine, &camera), &expected) <= 1, "{camera:?}");
            }
        }
    };
    act_and_compare(&|engine| engine.advance(1));
    act_and_compare(&|engine| engine.advance(16));
    act_and_compare(&|engine| engine.edit(&in_state(&Cells::filled(area), 38), Blend::Or));
    act_and_compare(&|engine| engine.set_rule(&rule("/3/60")));
}
