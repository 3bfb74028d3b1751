//! A document that is driven as a script would drive it: one action at a time, each with its result.

use super::*;
use crate::editor::memory::MemoryPool;
use crate::editor::outcome::ActionError;
use crate::engine::EngineError;
use crate::formats::ReadError;

#[test]
fn each_action_gives_its_result_even_in_a_hidden_document() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("glider.rle");
    let mut editor = Document::hidden(&setup(), EngineKind::Auto, None, &MemoryPool::new(1 << 30));
    let opened = editor.execute(load(glider(0, 0), "B3/S23"));
    assert!(matches!(opened, Ok(Outcome::Opened(bounds)) if bounds == glider(0, 0).bounds()));
    assert!(matches!(editor.execute(go_to(400)), Ok(Outcome::Done)));
    assert!(matches!(editor.execute(Action::Copy), Ok(Outcome::Copied { population: 5, .. })));
    assert!(matches!(editor.execute(Action::Identify), Ok(Outcome::Identified(it)) if it.identity.period == Some(4)));
    assert!(matches!(editor.execute(Action::SaveInPlace), Ok(Outcome::NeedsName)));
    assert!(matches!(editor.execute(Action::Save(path.clone())), Ok(Outcome::Saved(saved)) if saved == path));
    let reopened = editor.execute(Action::open(path));
    assert!(matches!(reopened, Ok(Outcome::Opened(bounds)) if bounds == glider(100, 100).bounds()));
}

#[test]
fn a_failure_has_a_type_and_belongs_to_its_own_action() {
    let folder = tempfile::tempdir().unwrap();
    let mut editor = Document::holding(EngineKind::Gpu, glider(0, 0));
    let missing = editor.execute(Action::open(folder.path().join("missing.rle")));
    assert!(matches!(missing, Err(ActionError::Read { cause: ReadError::Io(_), .. })), "{missing:?}");
    let unwritable = editor.execute(Action::Save(folder.path().join("no/folder.rle")));
    assert!(matches!(unwritable, Err(ActionError::Save { .. })), "{unwritable:?}");
    let too_far = editor.execute(go_to(u64::MAX));
    assert!(matches!(too_far, Err(ActionError::Engine(EngineError::OutOfRange(_)))), "{too_far:?}");

    editor.apply(Action::FindRule("NoSuchRule".into()));
    assert!(matches!(editor.execute(go_to(4)), Ok(Outcome::Done)));
    assert!(editor.events().iter().any(|event| matches!(event, Event::Failed(ActionError::Rule(_)))));
    assert_eq!(editor.board(), glider(1, 1));
}

#[test]
fn a_lost_device_is_the_result_of_every_action() {
    let gpu = Gpu::open(None).unwrap();
    let mut editor = Document::new(&setup().with_gpu(gpu.clone()), EngineKind::Gpu, None).unwrap();
    editor.execute(load(glider(0, 0), "B3/S23")).unwrap();
    gpu.destroy();
    for action in [go_to(4), dot(9, 9)] {
        assert!(matches!(editor.execute(action), Err(ActionError::Engine(EngineError::DeviceLost(_)))));
    }
}
