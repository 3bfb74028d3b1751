//! A hidden document costs no time and little memory, and loses nothing by it.

use std::time::Duration;

use super::memory::MemoryPool;
use super::*;
use crate::life::Soup;

fn hide(document: &mut Document) {
    document.set_shown(false);
    document.work_until(|document| document.rest().is_none());
    assert!(document.board().is_empty(), "it still has its cells in an engine");
}

fn show(document: &mut Document) {
    document.set_shown(true);
    document.act([]);
}

fn checkpoint_bytes(documents: &mut [Document]) -> u64 {
    documents.iter_mut().map(|document| document.history().checkpoints().bytes()).sum()
}

#[test]
fn a_run_and_a_replay_stand_still_while_hidden_and_then_go_on() {
    for kind in ENGINES {
        let mut document = Document::holding(kind, glider(0, 0));
        document.act([Action::SetSpeed(Speed { step: 4, ..Speed::default() }), Action::Run]);
        document.work_until(|document| document.status().generation >= 8);
        hide(&mut document);
        let hidden_at = document.status().destination;
        show(&mut document);
        document.work_until(|document| document.status().generation > hidden_at);

        document.apply(go_to(4000));
        hide(&mut document);
        assert!(document.status().generation < 4000 && document.status().busy.is_empty());
        show(&mut document);
        assert_eq!((document.board(), document.status().engine), (glider(1000, 1000), kind));
        document.act([Action::Undo, Action::Undo]);
        assert_eq!(document.board(), glider(0, 0));
    }
}

#[test]
fn a_pattern_is_not_loaded_until_it_is_shown() {
    let mut document = Document::hidden(&setup(), EngineKind::Gpu, None, &MemoryPool::new(1 << 30));
    document.act([load(glider(0, 0), "B36/S23"), Action::Run]);
    assert_eq!((document.rest(), document.take_events().len(), document.board()), (None, 0, Cells::default()));
    assert_eq!(document.status().rule, "B36/S23".parse().unwrap());
    show(&mut document);
    assert!(
        matches!(document.take_events()[..], [Event::Outcome(Outcome::Opened(Some(_)))])
            && document.status().is_running
    );
}

#[test]
fn a_hidden_document_still_edits_and_saves() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.rle");
    let mut document = Document::holding(EngineKind::Gpu, glider(0, 0));
    hide(&mut document);
    document.act([go_to(4), dot(9, 9), Action::Save(path.clone())]);
    let saved = crate::formats::open(&path, &Default::default()).unwrap().pattern;
    assert_eq!(saved.cells, both(&glider(1, 1), &shape("o!", 9, 9)));
    assert!(!document.status().is_unsaved && document.board().is_empty());
}

#[test]
fn a_device_that_is_lost_while_it_is_hidden_costs_it_nothing() {
    let gpu = Gpu::open(None).unwrap();
    let mut document = Document::new(&setup().with_gpu(gpu.clone()), EngineKind::Gpu, None).unwrap();
    document.act([load(glider(0, 0), "B3/S23"), go_to(40)]);
    hide(&mut document);
    gpu.destroy();
    document.move_to_device(&setup());
    show(&mut document);
    assert_eq!(document.board(), glider(10, 10));
}

#[test]
fn many_documents_share_one_limit_and_each_comes_back_whole() {
    const LIMIT: u64 = 8 << 20;
    let mut setup = setup();
    setup.memory_limit = Some(LIMIT);
    let pool = MemoryPool::new(LIMIT);
    let mut documents: Vec<Document> = Vec::new();
    let mut boards = Vec::new();
    for seed in 0..8 {
        let mut document = Document::hidden(&setup, EngineKind::Gpu, None, &pool);
        document.apply(Action::Load(Box::new(Contents::soup([1400; 2], 0.4, seed, Rule::default()))));
        show(&mut document);
        for action in [go_to(8), dot(-900, 0), go_to(16), dot(-900, 9)] {
            document.act([action]);
            document.checkpoint().unwrap();
            let own = document.history().checkpoints().bytes();
            assert!(own + checkpoint_bytes(&mut documents) <= LIMIT / 4);
        }
        boards.push(document.board());
        hide(&mut document);
        documents.push(document);
    }
    let replayed = documents.iter_mut().filter(|document| document.status().checkpoints == Some((0, 0))).count();
    assert!((1..8).contains(&replayed), "{replayed} found no room for their cells");
    for (document, board) in documents.iter_mut().zip(boards) {
        show(document);
        assert_eq!((document.board(), document.status().is_unsaved), (board, true));
        hide(document);
    }
}

#[test]
fn an_engine_leaves_room_for_the_checkpoints() {
    let mut setup = setup();
    setup.memory_limit = Some(8 << 20);
    // HashLife takes a soup of up to half its limit.
    let side = (1..).map(|step| 64 * step).find(|&side| soup_bytes(side) > 3 << 20).unwrap();
    assert!(soup_bytes(side) < 4 << 20);
    let mut document = Document::new(&setup, EngineKind::HashLife, None).unwrap();
    let errors = document.errors_from([Action::Load(Box::new(Contents::soup([side; 2], 0.5, 1, Rule::default())))]);
    assert!(errors[0].contains(&crate::engine::format_bytes(8 << 20)), "{errors:?}");
}

fn soup_bytes(side: u64) -> u64 {
    Soup { area: Rect::centred(side, side), density: 0.5, seed: 1 }.bytes()
}

#[test]
fn a_large_board_waits_for_the_other_engine_to_go_and_a_small_one_does_not() {
    let pool = MemoryPool::new(32 << 20);
    let [mut first, mut small, mut large] = [(); 3].map(|()| Document::hidden(&setup(), EngineKind::Gpu, None, &pool));
    show(&mut first);
    small.apply(load(glider(0, 0), "B3/S23"));
    show(&mut small);
    assert_eq!(small.board(), glider(0, 0));
    hide(&mut small);

    large.apply(Action::Load(Box::new(Contents::soup([2000; 2], 0.5, 1, Rule::default()))));
    large.set_shown(true);
    large.work();
    assert!(large.board().is_empty() && large.rest().is_some_and(|rest| rest > Duration::ZERO));
    hide(&mut first);
    large.act([]);
    assert!(!large.board().is_empty());
}
