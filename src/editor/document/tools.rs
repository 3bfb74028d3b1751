//! What the user holds: the brush, and a floating pattern with its preview.

use super::player::Player;
use crate::editor::editing::brush::Brush;
use crate::editor::editing::floating::Floating;
use crate::editor::editing::mirror::Mirror;
use crate::editor::editing::paste_mode::PasteMode;
use crate::editor::editing::previewer::Previewer;
use crate::editor::history::undo::Gesture;
use crate::engine::EngineError;
use crate::life::{Orientation, Pattern, Point, Rect, Symmetry};

#[derive(Default)]
pub(super) struct Tools {
    pub(super) brush: Brush,
    pub(super) floating: Option<Floating>,
    pub(super) paste_mode: PasteMode,
    pub(super) previewer: Previewer,
}

impl Tools {
    pub(super) fn set_symmetry(&mut self, player: &mut Player, symmetry: Symmetry) -> Result<(), EngineError> {
        let area = player.selection.area().or(player.simulation.engine_mut().summary()?.bounds);
        self.brush.set_mirror(Mirror::new(symmetry, area.unwrap_or(Rect::new(0, 0, 0, 0))));
        Ok(())
    }

    pub(super) fn float(&mut self, player: &mut Player, pattern: Pattern) {
        match Floating::new(pattern) {
            Some(floating) => self.floating = Some(floating),
            None => player.notice("That pattern has no live cells."),
        }
    }

    pub(super) fn nudge(&mut self, player: &mut Player, by: Point) -> Result<(), EngineError> {
        let Some(floating) = &mut self.floating else {
            return player.edit_selection(|selection, recorder| selection.move_by(recorder, by, Gesture::Begins));
        };
        floating.nudge(by);
        Ok(())
    }

    pub(super) fn turn(&mut self, player: &mut Player, turn: Orientation) -> Result<(), EngineError> {
        let Some(floating) = &mut self.floating else {
            let (selection, mut recorder) = player.selection_and_recorder();
            return selection.turn(&mut recorder, turn);
        };
        floating.turn(turn);
        Ok(())
    }

    pub(super) fn advance_floating(&mut self, player: &mut Player) -> Result<(), EngineError> {
        self.floating.as_mut().map_or(Ok(()), |floating| floating.advance(&mut player.recorder()))
    }

    pub(super) fn take_floating_back(&mut self, player: &mut Player) -> Result<(), EngineError> {
        self.floating.as_mut().map_or(Ok(()), |floating| floating.take_back(&mut player.recorder()))
    }

    pub(super) fn place(&mut self, player: &mut Player, at: Point, keep_floating: bool) -> Result<(), EngineError> {
        let Some(floating) = &self.floating else { return Ok(()) };
        floating.place(&mut player.recorder(), at, self.paste_mode)?;
        if !keep_floating {
            self.floating = None;
        }
        Ok(())
    }

    pub(super) fn is_preview_due(&self, player: &Player) -> bool {
        let has_work = self.previewer.has_work(self.floating.as_ref(), self.paste_mode, player.history.place());
        player.is_shown && player.state.is_settled() && has_work
    }

    pub(super) fn work_on_preview(&mut self, player: &mut Player) -> Result<(), EngineError> {
        if !self.is_preview_due(player) {
            return Ok(());
        }
        self.previewer.work(self.floating.as_ref(), self.paste_mode, player.history.place(), &mut player.simulation)
    }
}
