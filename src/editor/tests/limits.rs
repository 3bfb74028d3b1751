//! Long work can be stopped, and a refusal costs nothing.

use super::*;

fn cancel(editor: &Document) {
    editor.status().busy.iter().for_each(|busy| busy.progress.cancel());
}

#[test]
fn a_vast_random_fill_shows_progress_and_is_taken_back_when_cancelled() {
    for kind in ENGINES {
        let mut editor = Document::holding(kind, glider(0, 0));
        editor.act([go_to(4), Action::Select(Some(Rect::new(-5, -5, 127_994, 60_994)))]);
        editor.apply(Action::FillAtRandom { density: 0.5, seed: 1 });
        editor.work_until(|editor| editor.status().busy[0].progress.fraction() > 0.004);
        assert_eq!(editor.status().busy[0].label, "Filling");
        cancel(&editor);
        editor.work();
        assert!(editor.status().is_settled, "the run is being replayed");
        assert_eq!((editor.board(), editor.status().is_unsaved), (glider(1, 1), false));
    }
}

#[test]
fn an_edit_that_is_refused_for_its_size_leaves_the_board_alone() {
    let mut setup = setup();
    setup.memory_limit = Some(8 << 20);
    let mut editor = Document::new(&setup, EngineKind::Gpu, None).unwrap();
    editor.act([load(glider(0, 0), "B3/S23"), go_to(40)]);
    let vast = Pattern { cells: Cells::filled(Rect::centred(1 << 16, 1 << 16)), ..Pattern::default() };
    for actions in [
        vec![Action::Select(Some(Rect::centred(1 << 20, 1 << 20))), Action::Invert],
        vec![
            Action::SetPasteMode(PasteMode::Replace),
            Action::Float(Box::new(vast)),
            Action::Place { at: Point::default(), keep_floating: false },
        ],
    ] {
        actions.into_iter().for_each(|action| editor.apply(action));
        assert!(editor.status().is_settled, "the run is being replayed");
        assert!(editor.errors_from([])[0].contains("memory limit"));
        assert_eq!(editor.board(), glider(10, 10));
    }
}

#[test]
fn cancelling_the_way_back_to_a_lost_board_stops_where_it_has_got_to() {
    let mut editor = Document::holding(EngineKind::HashLife, glider(0, 0));
    editor.act([go_to(1 << 40), Action::SetEngine(EngineKind::Gpu)]);
    editor.set_shown(false);
    editor.work();
    // With no budget there are no checkpoints, so the way back is the whole run.
    editor.history().set_budget(0);
    editor.set_shown(true);
    editor.work_until(|editor| editor.engine().generation() > 0);
    let reached = editor.engine().generation();
    cancel(&editor);
    editor.act([]);
    assert_eq!((editor.engine().generation(), editor.status().timeline()), (reached, 0..=1 << 40));
    assert_eq!(editor.board(), after(&glider(0, 0), &Rule::default(), reached));
}
