//! What the user holds: the brush, and a floating pattern with its preview or its fits.

use super::player::Player;
use crate::analysis::{FIT_DISTANCE, FIT_SURROUNDINGS, Fit, Lane};
use crate::editor::editing::brush::Brush;
use crate::editor::editing::fits::Fits;
use crate::editor::editing::floating::Floating;
use crate::editor::editing::mirror::Mirror;
use crate::editor::editing::paste_mode::PasteMode;
use crate::editor::editing::previewer::{Previewer, cells_within_reach};
use crate::editor::editing::recorder::Recorder;
use crate::editor::editing::selection::Selection;
use crate::editor::editing::tile::tile;
use crate::editor::history::moment::RevisionId;
use crate::editor::history::undo::Gesture;
use crate::editor::jobs::runner::Task;
use crate::editor::jobs::tasks::{self, JobResult};
use crate::engine::EngineError;
use crate::life::{Orientation, Pattern, Point, Rect, Start, Symmetry};

#[derive(Default)]
pub(super) struct Tools {
    pub(super) brush: Brush,
    pub(super) floating: Option<Floating>,
    pub(super) paste_mode: PasteMode,
    pub(super) previewer: Previewer,
    /// They may be for a board or a floating pattern that has changed since.
    fits: Option<Fits>,
    /// What comes out of the part that was placed last, and the change that placed it.
    placed_outputs: (Vec<Lane>, RevisionId),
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

    pub(super) fn shift(&mut self, player: &mut Player, by: Point) -> Result<(), EngineError> {
        match self.floating {
            Some(_) => self.nudge(player, by),
            None => player.edit_selection(|selection, recorder| selection.shift(recorder, by)),
        }
    }

    pub(super) fn tile(&mut self, player: &mut Player, gaps: [u64; 2]) -> Result<(), EngineError> {
        let given = self.floating.as_ref().map(|floating| floating.fitted_to(player.simulation.engine_mut()));
        let given = given.transpose()?.map(|(_, cells)| cells);
        let edit = |selection: &mut Selection, recorder: &mut Recorder<'_>| tile(selection, recorder, given, gaps);
        player.edit_selection(edit)?;
        self.floating = None;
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
        let (at, mode, outputs) = match self.fits(player).map(Fits::shown) {
            Some(fit) => (fit.by, PasteMode::Or, fit.outputs.clone()),
            None => (at, self.paste_mode, Vec::new()),
        };
        floating.place(&mut player.recorder(), at, mode)?;
        self.placed_outputs = (outputs, player.history.place().revision);
        if !keep_floating {
            self.floating = None;
        }
        Ok(())
    }

    pub(super) fn place_in_selection(&mut self, player: &mut Player) -> Result<(), EngineError> {
        let bounds = self.floating.as_ref().and_then(|floating| floating.cells.bounds());
        let Some((bounds, area)) = bounds.zip(player.selection.area()) else { return Ok(()) };
        if bounds.width() > area.width() || bounds.height() > area.height() {
            let [width, height] = [bounds.width(), bounds.height()];
            player.notice(format!("At {width} x {height} it is larger than the selection. Click to place it."));
            return Ok(());
        }
        self.fits = None;
        self.place(player, Point::new(area.left - bounds.left, area.top - bounds.top), false)
    }

    /// Gives up the first of these that there is: the fits, the floating pattern, the selection.
    pub(super) fn put_away(&mut self, player: &mut Player) {
        if self.fits(player).is_some() {
            self.fits = None;
        } else if self.floating.take().is_none() {
            player.select(None);
        }
    }

    // Fits.

    pub(super) fn fits(&self, player: &Player) -> Option<&Fits> {
        self.fits.as_ref().filter(|fits| fits.hold_for(self.floating.as_ref(), player.history.place()))
    }

    /// The lanes out of the fit that is shown. They stay until the next edit after it is placed, for aiming the next part.
    pub(super) fn outputs(&self, player: &Player) -> &[Lane] {
        match (self.fits(player), &self.placed_outputs) {
            (Some(fits), _) => &fits.shown().outputs,
            (None, (outputs, revision)) if *revision == player.history.place().revision => outputs,
            (None, _) => &[],
        }
    }

    /// The search round `at`, if there is anything to fit.
    pub(super) fn plan_fit(&mut self, player: &mut Player, at: Point) -> Result<Option<Task<JobResult>>, EngineError> {
        let Some(floating) = &mut self.floating else {
            player.notice("Pick a part in the library, or paste one, and hold it near what it is to meet.");
            return Ok(None);
        };
        player.pause();
        floating.drop_demonstration();
        let simulation = &mut player.simulation;
        let (rule, cells) = floating.fitted_to(simulation.engine_mut())?;
        let held = at.offset(floating.offset.x, floating.offset.y);
        let surroundings = cells_within_reach(simulation, Rect::at(held, 1, 1).grown(FIT_SURROUNDINGS))?;
        let board = Start::new(surroundings, &rule, simulation.engine().generation());
        Ok(Some(tasks::find_a_fit(board, cells, at, simulation.setup().clone())))
    }

    pub(super) fn show_fits(&mut self, player: &mut Player, found: Vec<Fit>) {
        let Some(searched) = self.floating.clone() else { return };
        self.fits = Fits::new(found, searched, player.history.place());
        match &self.fits {
            Some(fits) => self.floating = Some(fits.floating().clone()),
            None => player.notice(format!(
                "No fit within {FIT_DISTANCE} cells: there it meets nothing, or is destroyed. \
                 A stream must be no closer than the part's repeat time."
            )),
        }
    }

    pub(super) fn step_fit(&mut self, player: &Player, places: isize) {
        let do_hold = self.fits(player).is_some();
        if let Some(fits) = self.fits.as_mut().filter(|_| do_hold) {
            fits.step(places);
            self.floating = Some(fits.floating().clone());
        }
    }

    // The preview.

    /// A fit has been followed for longer than any preview, and needs none.
    fn previewed(&self, player: &Player) -> Option<Floating> {
        self.floating.clone().filter(|_| self.fits(player).is_none())
    }

    pub(super) fn is_preview_due(&self, player: &Player) -> bool {
        let has_work =
            self.previewer.has_work(self.previewed(player).as_ref(), self.paste_mode, player.history.place());
        player.is_shown && player.state.is_settled() && has_work
    }

    pub(super) fn work_on_preview(&mut self, player: &mut Player) -> Result<(), EngineError> {
        if !self.is_preview_due(player) {
            return Ok(());
        }
        let floating = self.previewed(player);
        self.previewer.work(floating.as_ref(), self.paste_mode, player.history.place(), &mut player.simulation)
    }
}
