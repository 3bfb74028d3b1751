//! Loops are seamless: filmed on, they give the same pictures again.

use super::{ExportError, Plan, Shots, Subject, Timing};
use crate::engine::{EngineKind, EngineSetup};
use crate::life::{Blend, Cells, Point, Progress, Rect, Rule, Start};
use crate::render::{Camera, Film, Look, Picture, ViewMode};

const GLIDER: &str = "bo$2bo$3o!";
const LWSS: &str = "bo2bo$o$o3bo$4o!";

fn shape(rle: &str) -> Cells {
    let text = format!("x = 0, y = 0, rule = //9\n{rle}");
    let cells = crate::formats::read(text.as_bytes(), &Default::default()).unwrap().pattern.cells;
    cells.placed_at(Point::default()).unwrap()
}

fn named(name: &str) -> Cells {
    crate::library::find(name).unwrap().pattern.cells.placed_at(Point::default()).unwrap()
}

struct Studio(EngineSetup);

impl Studio {
    fn new() -> Self {
        Self(EngineSetup::default())
    }

    /// The loop, after checking that its next period looks the same.
    fn seamless(&self, cells: Cells, rule: &str, subject: Subject, view: ViewMode) -> Result<Shots, ExportError> {
        let rule = rule.parse::<Rule>().unwrap();
        let plan = Plan {
            subject,
            timing: Timing::Loop { step: None, least_step: 1 + u64::from(rule.strobes()), max_generations: 3000 },
            size: None,
            cell_size: Some(6.0),
            centre: None,
            frame_rate: None,
            shape: crate::render::CellShape::of(&rule, true, true),
        };
        let progress = Progress::default();
        let mut engine = self.0.engine(EngineKind::HashLife)?;
        if !rule.board().is_unbounded() {
            engine = self.0.engine(EngineKind::Cpu)?;
        }
        engine.load(&Start::new(cells, &rule, 0), &progress)?;
        let shots = plan.arrange(engine.as_mut(), 0, Look { view, ..Look::default() }, &self.0, &progress)?;
        let mut pictures: Vec<Picture> = Vec::new();
        let twice = Shots { count: 2 * shots.count, ..shots };
        twice.take(engine.as_mut(), &self.0.gpu()?, &progress, |picture| pictures.push(picture.clone()))?;
        let (first, second) = pictures.split_at(shots.count as usize);
        assert!(first == second, "{rule}, {view}: the second period differs");
        assert!(shots.count == 1 || first.iter().any(|picture| *picture != first[0]), "{rule}: nothing moves");
        Ok(shots)
    }

    fn motion(&self, cells: Cells, rule: &str, subject: Subject) -> (u64, [i64; 2]) {
        let (period, shift) = self.seamless(cells, rule, subject, ViewMode::Plain).unwrap().motion().unwrap();
        (period, [shift.x, shift.y])
    }
}

#[test]
fn oscillators_and_ships_loop_in_every_view() {
    let studio = Studio::new();
    for view in ViewMode::ALL {
        for (rle, period) in [("10o!", 15), (GLIDER, 4), (LWSS, 4)] {
            assert_eq!(studio.seamless(shape(rle), "B3/S23", Subject::Pattern, view).unwrap().count, period);
        }
    }
}

#[test]
fn loops_work_under_other_rules_and_on_a_torus() {
    let studio = Studio::new();
    let motion = |rle, rule| studio.motion(shape(rle), rule, Subject::Pattern);
    assert_eq!(motion("2A$2B!", "/2/3"), (1, [0, -1]));
    assert_eq!(motion(GLIDER, "LifeHistory"), (4, [1, 1]));
    assert_eq!(motion("2o!", "B2/S34H").1, [0, 0]);
    assert_eq!(motion(GLIDER, "B3/S23:T8,8"), (32, [0, 0]));
    assert_eq!(motion(GLIDER, "B3/S23:T200,200"), (4, [1, 1]));
    // Life, with black and white swapped in every odd generation.
    assert_eq!(motion("3o!", "B0123478/S01234678"), (2, [0, 0]));
    assert_eq!(motion("o!", "B0/S").0 % 2, 0);
}

#[test]
fn a_part_of_the_board_loops_whatever_the_rest_does() {
    let studio = Studio::new();
    let with_chaos = |cells: Cells| cells.blend(&named("r-pentomino").moved(-14, 0).unwrap(), Blend::Or);
    let selection = Subject::Area(Rect::new(-1, -1, 6, 5));
    assert_eq!(studio.motion(with_chaos(shape(LWSS)), "B3/S23", selection), (4, [-2, 0]));
    assert_eq!(studio.motion(with_chaos(shape("3o!")), "B3/S23", selection), (2, [0, 0]));
    // The gliders have yet to get here.
    let stream = Subject::Area(Rect::new(50, 35, 65, 50));
    assert_eq!(studio.motion(named("gosper-glider-gun"), "B3/S23", stream), (30, [0, 0]));
    let nowhere = Subject::Area(Rect::new(-50, -50, -40, -40));
    let empty = studio.seamless(named("gosper-glider-gun"), "B3/S23", nowhere, ViewMode::Plain);
    assert!(matches!(empty, Err(ExportError::NothingLeft)));
}

#[test]
fn a_source_is_followed_while_its_output_leaves_the_picture() {
    let studio = Studio::new();
    let gun = named("gosper-glider-gun");
    let shots = studio.seamless(gun.clone(), "B3/S23", Subject::Pattern, ViewMode::Trails).unwrap();
    assert_eq!(shots.motion(), Some((30, Point::default())));
    assert!(shots.camera.pictured().encloses(gun.bounds().unwrap()) && shots.camera.pictured().width() < 64);
    for (name, period) in [("blinker-puffer-1", 8), ("space-rake", 20)] {
        let (found, [x, y]) = studio.motion(named(name), "B3/S23", Subject::Pattern);
        assert_eq!((found, x.abs() + y.abs()), (period, period as i64 / 2), "{name}");
    }
    let beside_p4 = gun.blend(&named("mold").moved(0, -10).unwrap(), Blend::Or);
    assert_eq!(studio.motion(beside_p4, "B3/S23", Subject::Pattern), (60, [0, 0]));
}

#[test]
fn a_loop_of_one_or_two_frames_goes_on_until_the_grid_shows_the_way() {
    let shots = Studio::new().seamless(shape("2A$2B!"), "/2/3", Subject::Pattern, ViewMode::Plain).unwrap();
    assert_eq!((shots.count, shots.motion(), shots.frame_rate()), (10, Some((1, Point::new(0, -1))), Some(5.0)));
}

#[test]
fn icons_and_chosen_colours_are_drawn_by_every_engine() {
    let studio = Studio::new();
    let rule: Rule = "Langtons-Ant".parse().unwrap();
    // Ants that face north and east, and a filled cell.
    let cells = Cells::from_states([(Point::new(0, 0), 2), (Point::new(1, 0), 3), (Point::new(2, 0), 1)]);
    for kind in [EngineKind::Gpu, EngineKind::HashLife, EngineKind::Cpu] {
        let mut engine = studio.0.engine(kind).unwrap();
        engine.load(&Start::new(cells.clone(), &rule, 0), &Progress::default()).unwrap();
        let mut pixels = |shows_icons: bool, side: u32, places: [[u32; 2]; 3]| {
            let mut look = Look { grid: false, ..Look::default() };
            look.colouring.shows_icons = shows_icons;
            look.colouring.chosen[..3].copy_from_slice(&[Some([0, 0, 40]), None, Some([0, 200, 0])]);
            let camera = Camera::new([6 * side, 2 * side], Point::default(), side.into());
            let mut film = Film::new(&studio.0.gpu().unwrap(), look);
            let picture = film.shoot(engine.as_mut(), 0, &camera, &Progress::default()).unwrap();
            places.map(|[x, y]| picture.pixel(3 * side + x, side + y).unwrap())
        };
        let (ground, red, green, filled) = ([0, 0, 40], [255, 90, 80], [0, 200, 0], [110, 175, 215]);
        assert_eq!(pixels(true, 15, [[7, 1], [15 + 7, 1], [15 + 13, 7]]), [red, ground, red], "{kind}");
        assert_eq!(pixels(false, 15, [[0, 0], [7, 1], [40, 1]]), [green, green, filled], "{kind}");
        assert_eq!(pixels(true, 4, [[0, 0], [3, 3], [9, 1]]), [green, green, filled], "{kind}");
    }
}

#[test]
fn a_triangle_is_drawn_where_a_click_finds_it() {
    let studio = Studio::new();
    for (rule, cell) in
        [("B4/S3L", Point::new(0, 0)), ("B4/S3L", Point::new(-1, 0)), ("R1,C0,S3,B4,NL:T22,20", Point::new(0, 0))]
    {
        let rule: Rule = rule.parse().unwrap();
        let mut engine = studio.0.engine(EngineKind::Cpu).unwrap();
        engine.load(&Start::new(Cells::from_iter([cell]), &rule, 0), &Progress::default()).unwrap();
        let mut camera = Camera::new([96, 96], Point::default(), 20.0);
        camera.set_shape(crate::render::CellShape::of(&rule, true, true));
        let mut film = Film::new(&studio.0.gpu().unwrap(), Look { grid: false, ..Look::default() });
        let picture = film.shoot(engine.as_mut(), 0, &camera, &Progress::default()).unwrap();
        let pixels = (0..96).flat_map(|y| (0..96).map(move |x| [x, y]));
        let is_found = |pixel: &[u32; 2]| camera.cell_at(pixel.map(|at| f64::from(at) + 0.5)) == cell;
        let is_lit = |&[x, y]: &[u32; 2]| picture.pixel(x, y).unwrap()[1] > 128;
        // A regular triangle with sides of 40 pixels covers 693. Only those on its edges are in doubt.
        assert!((675..711).contains(&pixels.clone().filter(is_found).count()));
        assert!(pixels.clone().filter(|pixel| is_found(pixel) != is_lit(pixel)).count() < 60, "{rule} at {cell:?}");
        let in_top_row = pixels.filter(|pixel| pixel[1] == 50 && is_lit(pixel)).count();
        assert_eq!(in_top_row > 30, cell.x == 0 && rule.board().is_unbounded());
    }
}
