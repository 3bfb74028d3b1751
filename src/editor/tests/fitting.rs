//! Building with Find a fit.

use super::labelling::labels_after;
use super::*;
use crate::formats::{Label, LabelEdit};
use crate::library;

fn part(name: &str) -> Pattern {
    library::find(name).unwrap().pattern.clone()
}

fn bare(name: &str) -> Cells {
    Floating::new(part(name)).unwrap().bare.unwrap_or_else(|| panic!("{name} has no demonstration"))
}

fn life_after(cells: &Cells, generations: u64) -> Cells {
    let mut engine = setup().engine(EngineKind::HashLife).unwrap();
    engine.load(&Start::new(cells.clone(), &Rule::default(), 0), &Progress::default()).unwrap();
    engine.advance(generations).unwrap();
    engine.cells(Rect::WORLD).unwrap()
}

/// Where the first glider of a gun of period 60 is after 300 generations.
fn ahead_of(gun: &Cells) -> Point {
    life_after(gun, 300).differing_from(&life_after(gun, 240)).bounds().unwrap().centre()
}

impl Document {
    fn fits_of(&mut self, pattern: Pattern, at: Point) -> Option<Fits> {
        self.act([Action::Float(Box::new(pattern)), Action::FindFit(at)]);
        self.status().fits
    }

    fn place_anywhere(&mut self) {
        self.act([Action::Place { at: Point::new(1000, 1000), keep_floating: false }]);
    }
}

#[test]
fn a_gun_two_snarks_and_an_eater_are_built_by_fits_and_reopen_as_the_start() {
    let gun = part("period-60 gun").cells;
    let mut editor = Document::holding(EngineKind::Auto, gun.clone());
    let mut at = ahead_of(&gun);
    let mut labels = Vec::new();
    for (name, result) in
        [("Snark", "Out comes: glider"), ("Snark", "Out comes: glider"), ("eater 1", "The glider is absorbed")]
    {
        // The user is some cells off the lane, and lets the board run between parts.
        let fits = editor.fits_of(part(name), at.offset(2, -3)).unwrap();
        assert!(fits.shown().result.starts_with(result), "{}", fits.shown().result);
        editor.place_anywhere();
        assert_eq!(editor.status().outputs, fits.shown().outputs);
        let generation = editor.status().generation;
        editor.act([Action::EditLabels(LabelEdit::Add(Label::new(name, at, 4.0))), go_to(generation + 60)]);
        labels.push((name.to_owned(), at.x, at.y));
        if let Some(lane) = fits.shown().outputs.first() {
            at = lane.area.centre().offset(25 * lane.shift.x, 25 * lane.shift.y);
        }
    }
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("built.rle");
    editor.act([go_to(1080), Action::SetGeneration(0), Action::Save(path.clone())]);
    let built = editor.board();
    assert_eq!(life_after(&built, 6000), built);

    let mut reopened = Document::holding(EngineKind::Auto, Cells::default());
    reopened.act([Action::open(path), go_to(50), Action::Reset]);
    assert_eq!((reopened.state(), labels_after(&reopened, 0)), ((built, 0, Rule::default()), labels));
}

#[test]
fn fits_are_stepped_through_and_end_with_a_change_or_with_escape() {
    let mut editor = Document::holding(EngineKind::Auto, glider(-30, -30));
    let count = editor.fits_of(part("eater 1"), Point::default()).unwrap().position().1;
    let mut boards = Vec::new();
    for place in 1..=count {
        let fits = editor.status().fits.unwrap();
        assert_eq!(fits.position(), (place, count));
        editor.act([Action::Place { at: Point::default(), keep_floating: true }]);
        assert!(editor.status().fits.is_none() && !boards.contains(&editor.board()));
        // An eater can also catch the glider as a boat on its tail.
        let is_left_alone = life_after(&editor.board(), 300) == editor.board().blend(&glider(-30, -30), Blend::Erase);
        assert_eq!(is_left_alone, fits.shown().result == "The glider is absorbed");
        boards.push(editor.board());
        // The board is as it was, so its fits hold again.
        editor.act([Action::Undo, Action::FindFit(Point::default())]);
    }
    assert!(count >= 2);
    editor.act([Action::StepFit(-1)]);
    assert_eq!(editor.status().fits.unwrap().position(), (count, count));
    editor.act([Action::Drop]);
    assert!(editor.status().fits.is_none() && editor.status().floating.is_some());
    editor.act([Action::FindFit(Point::default()), Action::Nudge(Point::new(1, 0))]);
    assert!(editor.status().fits.is_none());
}

#[test]
fn an_oscillating_part_gets_its_phase_and_a_ship_its_lane() {
    let mut editor = Document::holding(EngineKind::Auto, glider(-30, -30));
    let fits = editor.fits_of(part("p8 bumper"), Point::default()).unwrap();
    assert_eq!(fits.shown().outputs.len(), 1);
    editor.place_anywhere();
    let (bumper, later) = (editor.board().blend(&glider(-30, -30), Blend::Erase), life_after(&editor.board(), 800));
    assert_eq!((bumper.differing_from(&later).population(), later.differing_from(&bumper).population()), (0, 5));

    let snark = bare("Snark");
    let mut editor = Document::holding(EngineKind::Auto, snark.clone());
    assert!(
        editor.fits_of(part("glider"), Point::new(20, 25)).unwrap().shown().result.starts_with("Out comes: glider")
    );
    editor.place_anywhere();
    let later = life_after(&editor.board(), 400);
    assert!(later.blend(&snark, Blend::Keep) == snark && later.population() == snark.population() + 5);
}

#[test]
fn a_fit_is_found_under_marks_and_many_states_and_on_a_torus() {
    let table = "@TABLE\nn_states:3\nneighborhood:vonNeumann\nsymmetries:none\n0,0,0,0,1,1\n0,0,2,0,1,0\n1,0,0,0,0,0\n";
    let walls = Rule::from_file("Walls", table, None).unwrap();
    let eater = part("eater 1").cells;
    let dot = |x: i64, state: u8| shape("o!", x, 0).in_state(state);
    for (rule, ship, cells) in [
        ("LifeHistory".parse().unwrap(), glider(-20, -20).in_state(3), eater.clone()),
        ("B3/S23:T70,70".parse().unwrap(), glider(-20, -20), eater),
        (walls, dot(-40, 1), dot(0, 2)),
    ] {
        let mut editor = Document::holding(EngineKind::Auto, Cells::default());
        editor.act([Action::Load(Box::new(Contents::new(
            Pattern { cells: ship, rule: rule.clone(), ..Pattern::default() },
            None,
        )))]);
        let population = cells.population();
        editor.fits_of(Pattern { cells, rule: rule.clone(), ..Pattern::default() }, Point::new(1, 3)).unwrap();
        editor.place_anywhere();
        editor.act([go_to(400)]);
        assert_eq!(rule.without_marked_cells(&editor.board()).population(), population, "{rule}");
    }
}

#[test]
fn a_stream_that_is_too_close_has_no_fit_and_what_cannot_be_fitted_is_refused() {
    let gun = part("Gosper glider gun");
    let mut editor = Document::holding(EngineKind::Auto, gun.cells.clone());
    let on_the_lane =
        life_after(&gun.cells, 240).differing_from(&life_after(&gun.cells, 210)).bounds().unwrap().centre();
    assert!(editor.fits_of(part("eater 1"), on_the_lane).is_some());
    let fits = editor.fits_of(part("Snark"), on_the_lane);
    assert!(fits.is_none_or(|fits| fits.shown().outputs.is_empty()));
    assert!(editor.fits_of(part("Snark"), Point::new(-500, 0)).is_none() && editor.has_noticed("No fit"));
    let wide = Pattern { cells: both(&shape("2o$2o!", 0, 0), &shape("2o$2o!", 900, 0)), ..Pattern::default() };
    for (pattern, words) in [(gun.clone(), "still life"), (wide, "256 cells")] {
        let errors = editor.errors_from([Action::Float(Box::new(pattern)), Action::FindFit(Point::default())]);
        assert!(errors[0].contains(words) && editor.board() == gun.cells, "{errors:?}");
    }
}

#[test]
fn every_part_of_the_library_floats_without_its_demonstration() {
    let parts: Vec<_> = library::entries().iter().filter(|entry| entry.has_demonstration()).collect();
    assert!(parts.len() > 40);
    for entry in parts {
        let (whole, bare) = (&entry.pattern.cells, bare(entry.name()));
        let removed = whole.population() - bare.population();
        assert!((5..=23).contains(&removed) && life_after(&bare, 720_720) == bare, "{}: {removed}", entry.name());
    }
}
