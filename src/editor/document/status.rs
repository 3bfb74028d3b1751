//! Gathers a document's status from its parts.

use super::state::State;
use super::work::Document;
use crate::editor::action::Action;
use crate::editor::compare::comparison::Comparison;
use crate::editor::history::undo::Direction;
use crate::editor::jobs::runner::Role;
use crate::editor::status::Status;

pub(super) fn status_of(document: &Document) -> Status {
    let Document { player, tools, observer, saving, waiting, jobs, .. } = document;
    let has_edits_to_come = matches!(player.state, State::Filling(_)) || waiting.has(Action::is_edit);
    let comparison = observer.comparison.as_ref();
    let busy = player.state.busy().into_iter().chain(comparison.and_then(Comparison::busy));
    let history = &player.history;
    let checkpoints = history.checkpoints();
    let engine = player.simulation.engine();
    let reading = player.readings.latest();
    let is_fetching = jobs.has(Role::Fetch);
    // Until it is shown, a pattern that has yet to load is described by where it will be.
    let generation = reading.map_or(history.place().generation, |reading| reading.moment.generation);
    Status {
        description: history.description().clone(),
        script: history.root_of(history.place().revision).script().clone(),
        rule: history.current().rule.clone(),
        last_revision: history.end().revision,
        revision: history.place().revision,
        generation,
        summary: reading.map(|reading| reading.summary).unwrap_or_default(),
        live_population: observer.live_count.latest(),
        rate: player.readings.rate(),
        samples: player.readings.samples().clone(),
        is_running: player.playback.is_on(),
        speed: player.playback.speed(),
        paint_state: tools.brush.state_under(&history.current().rule),
        mirror: tools.brush.mirror(),
        probed: observer.probe.found(),
        watched: observer.probe.watched().cloned(),
        origin: history.origin(),
        engine: engine.kind(),
        pinned: player.simulation.pinned(),
        destination: history.place().generation,
        timeline: (history.first_generation(), history.end().generation),
        checkpoints: checkpoints.can_hold(engine).then(|| (checkpoints.count(), checkpoints.bytes())),
        history_budget: checkpoints.budget(),
        can_undo: history.depth(Direction::Undo) > 0,
        can_redo: history.depth(Direction::Redo) > 0,
        is_unsaved: !history.unsaved_work().is_empty() || has_edits_to_come,
        has_unsaved_edits: history.has_unsaved_edits() || has_edits_to_come,
        files: history.files_relied_on(),
        recovery_state: saving.recovery_state(player, has_edits_to_come),
        edits: history.edit_generations().into(),
        unsaved_elsewhere: history.unsaved_elsewhere().map(|end| history.opening_of(end.revision).generation),
        selection: player.selection.area(),
        floating: tools.floating.clone(),
        preview: tools.floating.as_ref().and(tools.previewer.preview()).cloned(),
        fits: tools.fits(player).cloned(),
        outputs: tools.outputs(player).to_vec(),
        paste_mode: tools.paste_mode,
        difference: comparison.and_then(Comparison::difference).cloned(),
        busy: busy.chain(saving.busy()).chain(jobs.busy()).collect(),
        is_predictable: !is_fetching && waiting.is_predictable(),
        is_saving: saving.is_saving() || waiting.has(Action::is_save),
        is_settled: !document.is_unsettled() && waiting.is_empty() && !is_fetching,
    }
}
