//! Known cells land on the right pixels, on every engine.

use lifescope::engine::EngineKind;
use lifescope::life::{Blend, Cells, Point, Progress, Rect, Seed, Soup, Start};
use lifescope::render::{Camera, Film, Look, Picture, Theme, ViewMode};

use crate::support::*;

const ENGINES: [EngineKind; 3] = [EngineKind::Gpu, EngineKind::HashLife, EngineKind::Cpu];

fn shoot(kind: EngineKind, start: &Start, generation: u64, camera: &Camera, look: Look) -> Picture {
    let mut engine = loaded(&setup(), kind, start);
    Film::new(&setup().gpu().unwrap(), look).shoot(engine.as_mut(), generation, camera, &Progress::default()).unwrap()
}

fn in_view(view: ViewMode) -> Look {
    let mut look = Look::default();
    look.view = view;
    look
}

fn colour_of(picture: &Picture, camera: &Camera, x: i64, y: i64) -> [u8; 3] {
    let [x, y] = camera.screen_from_cell(Point::new(x, y)).map(|edge| (edge + camera.pixels_per_cell() / 2.0) as u32);
    picture.pixel(x, y).unwrap()
}

/// From 0 to 1.
fn brightness([red, green, blue]: [u8; 3]) -> f64 {
    (0.2126 * f64::from(red) + 0.7152 * f64::from(green) + 0.0722 * f64::from(blue)) / 255.0
}

fn brightnesses(picture: &Picture, area: Rect) -> Vec<f64> {
    let row = |y: i64| (area.left..=area.right).map(move |x| brightness(picture.pixel(x as u32, y as u32).unwrap()));
    (area.top..=area.bottom).flat_map(row).collect()
}

fn mean(picture: &Picture, area: Rect) -> f64 {
    let all = brightnesses(picture, area);
    all.iter().sum::<f64>() / all.len() as f64
}

#[test]
fn every_cell_lands_on_its_own_pixels_near_and_far_from_the_origin() {
    for (centre, pixels_per_cell) in
        [(Point::new(0, 0), 8.0), (Point::new(-130, 257), 1.0), (Point::new(10i64.pow(15), -(1 << 61)), 5.0)]
    {
        let area = Rect::at(Point::new(centre.x - 9, centre.y - 7), 18, 14);
        let cells = soup(area, 0.4, 1);
        let camera = Camera::new([161, 120], centre, pixels_per_cell);
        for kind in ENGINES {
            let picture = shoot(kind, &start(cells.clone(), "B3/S23"), 0, &camera, Look::default());
            for (x, y) in (area.left..=area.right).flat_map(|x| (area.top..=area.bottom).map(move |y| (x, y))) {
                let light = brightness(colour_of(&picture, &camera, x, y));
                assert!(
                    if cells.contains(Point::new(x, y)) { light > 0.9 } else { light < 0.1 },
                    "({x}, {y}) on {kind}: {light}"
                );
            }
        }
    }
}

#[test]
fn the_engines_draw_the_same_picture_at_every_scale() {
    let start =
        start(soup(Rect::new(-700, -300, 500, 900), 0.1, 2).blend(&shape(GLIDER, 9000, -4000), Blend::Or), "B3/S23");
    for level in 0..12 {
        let camera = Camera::new([120, 90], Point::new(-37, 411), 0.9 / f64::from(1 << level));
        let [on_gpu, in_hashlife, on_cpu] = ENGINES.map(|kind| shoot(kind, &start, 16, &camera, Look::default()));
        assert!(
            on_gpu == in_hashlife
                && on_gpu == on_cpu
                && brightness(on_gpu.pixel(60, 45).unwrap()).max(mean(&on_gpu, Rect::new(40, 25, 80, 65))) > 0.07,
            "at level {level}"
        );
    }
}

#[test]
fn the_tile_engines_mix_the_same_colours_from_afar() {
    let start = start(soup(Rect::centred(700, 500), 0.3, 2), "345/2/4");
    for level in [5, 7] {
        let camera = Camera::new([40, 30], Point::default(), 0.9 / f64::from(1 << level));
        let [on_gpu, on_cpu] =
            [EngineKind::Gpu, EngineKind::Cpu].map(|it| shoot(it, &start, 9, &camera, Look::default()));
        assert_ne!(on_cpu.pixel(20, 15), on_cpu.pixel(0, 0));
        for n in 0..40 * 30 {
            let [a, b] = [&on_gpu, &on_cpu].map(|it| it.pixel(n % 40, n / 40).unwrap());
            assert!(a.iter().zip(b).all(|(a, b)| a.abs_diff(b) <= 3), "{a:?} and {b:?} at level {level}");
        }
    }
}

#[test]
fn four_densities_are_four_clearly_different_shades() {
    let area = Rect::centred(4096, 4096);
    for kind in ENGINES {
        let shades = [0.0, 0.02, 0.1, 0.3, 0.6].map(|density| {
            let start = Start { seed: Seed::Soup(Soup { area, density, seed: 1 }), ..Start::default() };
            mean(
                &shoot(kind, &start, 0, &Camera::fitting([400, 400], area), Look::default()),
                Rect::new(100, 100, 299, 299),
            )
        });
        assert!(shades.windows(2).all(|pair| pair[1] - pair[0] > 0.05), "{shades:?} on {kind}");
    }
}

#[test]
fn a_glider_a_million_cells_from_a_block_is_visible_along_with_it() {
    let cells = shape(BLOCK, 0, 0).blend(&shape(GLIDER, 1_000_000, 300_000), Blend::Or);
    let camera = Camera::fitting([400, 400], cells.bounds().unwrap());
    for kind in ENGINES {
        let picture = shoot(kind, &start(cells.clone(), "B3/S23"), 0, &camera, Look::default());
        for cell in [Point::new(0, 0), Point::new(1_000_000, 300_000)] {
            let [x, y] = camera.screen_from_cell(cell).map(|pixel| pixel as i64);
            let brightest =
                brightnesses(&picture, Rect::new(x - 2, y - 2, x + 2, y + 2)).into_iter().fold(0.0, f64::max);
            assert!(brightest > 0.35, "{cell:?} on {kind}: {brightest}");
        }
        assert!(mean(&picture, Rect::new(100, 100, 299, 299)) < 0.08);
    }
}

#[test]
fn brightness_does_not_jump_during_a_zoom() {
    let start = start(after(&soup(Rect::centred(128, 128), 0.4, 1), "B3/S23:T128,128", 30), "B3/S23");
    let tiled = (0..5).fold(start.clone(), |start, level| {
        let Seed::Cells(cells) = &start.seed else { unreachable!() };
        let spread =
            |cells: &Cells, x: i64, y: i64| cells.moved(x, y).unwrap().blend(&cells.moved(-x, -y).unwrap(), Blend::Or);
        Start::new(spread(&spread(cells, 64 << level, 0), 0, 64 << level), &start.rule, 0)
    });
    let shades: Vec<f64> = (0..40)
        .map(|tenth| Camera::new([200, 200], Point::default(), (-f64::from(tenth) / 10.0).exp2()))
        .map(|camera| {
            brightnesses(&shoot(EngineKind::HashLife, &tiled, 0, &camera, Look::default()), Rect::new(0, 0, 199, 199))
        })
        // The eye averages light, not pixel values.
        .map(|pixels| (pixels.iter().map(|pixel| pixel * pixel).sum::<f64>() / pixels.len() as f64).sqrt())
        .collect();
    assert!(shades.windows(2).all(|pair| (pair[1] - pair[0]).abs() < 0.025), "{shades:.3?}");
}

#[test]
fn a_bounded_board_shows_its_edge_and_no_border_cells() {
    let camera = Camera::new([200, 200], Point::default(), 4.0);
    let picture = shoot(
        EngineKind::Gpu,
        &start(Cells::filled(Rect::centred(20, 20)), "B3/S012345678:T20,20"),
        16,
        &camera,
        Look::default(),
    );
    assert!(
        brightness(colour_of(&picture, &camera, 9, 9)) > 0.9 && brightness(colour_of(&picture, &camera, 11, 9)) < 0.05
    );
    assert_eq!(picture.pixel(140, 100), Some([0x5a, 0xb0, 0xff]));
}

#[test]
fn grid_lines_appear_only_when_close() {
    let has_lines = |pixels_per_cell: f64| {
        let picture = shoot(
            EngineKind::Gpu,
            &Start::default(),
            0,
            &Camera::new([64, 64], Point::default(), pixels_per_cell),
            Look::default(),
        );
        (0..64).any(|x| picture.pixel(x, 35) != picture.pixel(1, 35))
    };
    assert_eq!([2.0, 16.0].map(has_lines), [false, true]);
}

#[test]
fn each_view_marks_what_it_is_for_in_every_theme() {
    let cells = shape("3o!", -8, 0).blend(&shape(BLOCK, -8, 6), Blend::Or).blend(&shape(GLIDER, 0, -8), Blend::Or);
    let start = start(cells, "B3/S23");
    let camera = Camera::new([200, 200], Point::default(), 8.0);
    for theme in Theme::ALL {
        let picture = |view| {
            let mut look = in_view(view);
            look.theme = theme;
            shoot(EngineKind::Gpu, &start, 12, &camera, look)
        };
        let [plain, changes, trails, activity] = ViewMode::ALL.map(picture);
        let at = |picture: &Picture, (x, y)| colour_of(picture, &camera, x, y);
        let born = (-8, 0);
        let survivor = (-7, 0);
        let died = (-7, 1);
        let empty = (8, 8);
        let block = (-8, 6);
        let wake = (1, -7);
        let glider = (5, -3);
        assert_eq!((at(&plain, born), at(&plain, died)), (at(&plain, survivor), at(&plain, empty)));
        let mut distinct = [born, survivor, died, empty].map(|cell| at(&changes, cell)).to_vec();
        distinct.sort();
        distinct.dedup();
        assert_eq!(distinct.len(), 4, "{theme}");
        assert!(at(&trails, wake) != at(&trails, empty) && at(&plain, wake) == at(&plain, empty), "{theme}");
        assert!(
            at(&activity, born) == at(&activity, block) && at(&activity, glider) != at(&activity, block),
            "{theme}"
        );
    }
}

#[test]
fn states_have_their_rule_s_colours_close_up_and_a_blend_from_afar() {
    // Star Wars runs from red to yellow. Far out, every block has as many of its first state as of its last.
    let area = Rect::centred(1024, 512);
    let stripes = (area.top..=area.bottom).filter(|y| y % 2 == 0).map(|y| Rect::new(area.left, y, area.right, y));
    let cells = stripes.fold(Cells::filled(area), |all, row| all.blend(&Cells::filled(row).in_state(3), Blend::Or));
    let start = start(cells, "345/2/4");
    for kind in ENGINES {
        let close = Camera::new([64, 64], Point::default(), 8.0);
        let picture = shoot(kind, &start, 0, &close, Look::default());
        assert_eq!([0, 1].map(|y| colour_of(&picture, &close, 1, y)), [[255, 255, 0], [255, 0, 0]], "{kind}");
        for pixels_per_cell in [0.5, 0.1, 1.0 / 128.0] {
            let far = Camera::new([64, 64], Point::default(), pixels_per_cell);
            let [red, green, blue] = shoot(kind, &start, 0, &far, Look::default()).pixel(32, 32).unwrap();
            assert!(
                red > 240 && (100..160).contains(&green) && blue < 10,
                "{kind} at {pixels_per_cell}: {red} {green}"
            );
        }
    }
}
