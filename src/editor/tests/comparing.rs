//! One document beside another's timeline.

use std::sync::Arc;

use super::*;

impl Document {
    fn compare_with(&mut self, other: &mut Self) {
        let timeline = Arc::new(Timeline::of(other.history()));
        self.act([Action::Compare(Some(timeline))]);
    }

    fn divergence_in(&mut self, area: Option<Rect>) -> Divergence {
        self.act([Action::Select(area), Action::FindDivergence]);
        let Some(Event::Outcome(Outcome::Diverged { divergence, .. })) = self.events().pop() else {
            panic!("nothing was found")
        };
        divergence
    }

    fn differing_cells(&self) -> (u64, u128, u128) {
        let difference = self.status().difference.unwrap();
        (difference.generation, difference.only_here, difference.only_there)
    }
}

fn block(x: i64, y: i64) -> Cells {
    shape("2o$2o!", x, y)
}

#[test]
fn the_other_timeline_follows_forwards_and_backwards_through_its_edits() {
    for kind in ENGINES {
        let mut other = Document::holding(kind, glider(0, 0));
        other.act([go_to(10), dot(50, 0), dot(51, 0), dot(50, 1), Action::Reset]);
        let mut editor = Document::holding(kind, glider(0, 0));
        editor.compare_with(&mut other);
        for (generation, only_there) in [(9, 0), (10, 3), (5000, 4), (3, 0)] {
            editor.act([go_to(generation)]);
            assert_eq!(editor.differing_cells(), (generation, 0, only_there));
        }
        editor.act([dot(-9, -9)]);
        assert_eq!(editor.differing_cells(), (3, 1, 0));

        editor.apply(Action::Run);
        editor.work_until(|editor| editor.status().difference.is_some_and(|it| it.generation > 11));
        editor.act([Action::Pause]);
        assert_eq!(editor.differing_cells(), (editor.engine().generation(), 0, 4));
    }
}

#[test]
fn the_first_difference_in_an_area_is_the_one_that_stepping_finds() {
    let cases = [("B3/S23", Rect::new(60, 60, 70, 70)), ("B3/S23:T64,64", Rect::new(-30, -30, -25, -25))];
    for (rule, area) in cases {
        let [mut editor, mut other] = [both(&glider(0, 0), &block(-20, 9)), block(-20, 9)].map(|cells| {
            let mut document = Document::holding(EngineKind::Auto, Cells::default());
            document.act([load(cells, rule)]);
            document
        });
        editor.compare_with(&mut other);
        let rule = rule.parse().unwrap();
        let mut phases = std::iter::successors(Some(glider(0, 0)), |cells| Some(after(cells, &rule, 1)));
        let expected = (0..)
            .find_map(|generation| Some(Divergence::At { generation, cells: phases.next()?.clipped(area).bounds()? }));
        assert_eq!(Some(editor.divergence_in(Some(area))), expected);
        assert_eq!(editor.divergence_in(None), Divergence::At { generation: 0, cells: Rect::new(0, 0, 2, 2) });
    }
}

#[test]
fn a_difference_that_lasts_one_generation_is_found_and_none_is_made_up() {
    let mut other = Document::holding(EngineKind::HashLife, block(0, 0));
    let mut editor = Document::holding(EngineKind::HashLife, block(0, 0));
    editor.compare_with(&mut other);
    assert_eq!(editor.divergence_in(None), Divergence::Never);
    editor.act([go_to(70_001), dot(9, 9)]);
    assert_eq!(editor.divergence_in(None), Divergence::At { generation: 70_001, cells: Rect::new(9, 9, 9, 9) });
    assert_eq!(editor.divergence_in(Some(Rect::new(0, 0, 3, 3))), Divergence::Never);

    editor.act([load(both(&block(0, 0), &glider(500, 500)), "B3/S23")]);
    assert_eq!(editor.divergence_in(Some(Rect::new(0, 0, 3, 3))), Divergence::NotBefore(100_000));
}
