//! What the overlay keeps for one document.

use std::sync::Arc;

use crate::editor::{Action, BusyKind, Speed, Status, TabId};
use crate::engine::Frame;
use crate::life::{Colouring, Point, Progress, Rect, Rule, Soup, Symmetry};
use crate::render::{Camera, ViewMode};
use crate::ui::board::{Navigator, Viewport, bounds_with_labels};
use crate::ui::findings::Findings;

/// A soup on the plane is shown with at least this many cells across, since it will spread.
const SOUP_ROOM: u64 = 128;

/// How far a tab has got with its first pattern.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Stage {
    /// From the last start, or a copy of another.
    Resuming,
    /// It goes again if nothing can be read.
    Reading,
    Open,
}

pub(in crate::ui) struct Tab {
    pub(in crate::ui) id: TabId,
    pub(in crate::ui) status: Arc<Status>,
    pub(in crate::ui) frame: Option<Arc<Frame>>,
    /// That of the tab that it is compared with.
    pub(in crate::ui) other_frame: Option<Arc<Frame>>,
    pub(in crate::ui) minimap_frame: Option<Arc<Frame>>,
    pub(in crate::ui) navigator: Navigator,
    pub(in crate::ui) findings: Findings,
    /// The demonstration's, which stands in for the chosen view until the user picks one.
    pub(in crate::ui) own_view: Option<ViewMode>,
    /// Those that a script has set, which hold under that rule.
    pub(in crate::ui) script_colours: Option<(Rule, Box<Colouring>)>,
    /// How its last soup was made.
    pub(in crate::ui) soup: Option<(Soup, Symmetry)>,
    pub(super) stage: Stage,
    /// Whether the pattern that opens next leaves the camera where it is.
    pub(super) keeps_view: bool,
    /// Its name until the editor has told one.
    first_name: String,
    pub(super) earlier_namesakes: usize,
    /// The tab that was shown when this one was made.
    pub(super) opener: Option<TabId>,
    /// Whether the opener goes, if it is blank, once this one has opened.
    pub(super) replaces_opener: bool,
    pub(super) has_caught_up: bool,
}

impl Tab {
    pub(super) fn new(id: TabId, first_name: String, stage: Stage, viewport: Viewport) -> Self {
        let mut navigator = Navigator::default();
        navigator.set_viewport(viewport);
        Self {
            id,
            status: Arc::default(),
            frame: None,
            other_frame: None,
            minimap_frame: None,
            navigator,
            findings: Findings::default(),
            own_view: None,
            script_colours: None,
            soup: None,
            stage,
            keeps_view: false,
            first_name,
            earlier_namesakes: 0,
            opener: None,
            replaces_opener: false,
            has_caught_up: false,
        }
    }

    /// With a number that tells it from earlier tabs of the same name.
    pub(in crate::ui) fn name(&self) -> String {
        match self.earlier_namesakes {
            0 => self.pattern_name(),
            earlier => format!("{} ({})", self.pattern_name(), earlier + 1),
        }
    }

    pub(in crate::ui) fn pattern_name(&self) -> String {
        if self.stage == Stage::Open { self.status.description.name() } else { self.first_name.clone() }
    }

    /// The user's, under any that a script has set.
    pub(in crate::ui) fn colouring(&self, mut colouring: Colouring) -> Colouring {
        if let Some((_, own)) = self.script_colours.as_ref().filter(|(rule, _)| *rule == self.status.rule) {
            colouring.chosen = std::array::from_fn(|state| own.chosen[state].or(colouring.chosen[state]));
        }
        colouring
    }

    /// Whether it has had its first pattern.
    pub(in crate::ui) fn is_open(&self) -> bool {
        self.stage == Stage::Open
    }

    /// Whether the status was written after every action so far had arrived.
    pub(in crate::ui) fn has_caught_up(&self) -> bool {
        self.has_caught_up
    }

    /// The exports that closing the tab would give up.
    pub(in crate::ui) fn exports(&self) -> impl Iterator<Item = &Progress> {
        let exports = self.status.busy.iter().filter(|busy| busy.kind == BusyKind::Exporting);
        exports.map(|busy| &busy.progress).filter(|progress| progress.check().is_ok())
    }

    pub(in crate::ui) fn is_exporting(&self) -> bool {
        self.exports().next().is_some()
    }

    /// Whether some of its work is in no file. It reads them, since one may have been deleted or overwritten just now.
    pub(in crate::ui) fn is_only_copy(&self) -> bool {
        self.status.is_unsaved || self.status.files.iter().any(|it| !it.is_intact())
    }

    /// Whether its first pattern has failed to open, or was cancelled.
    pub(super) fn has_failed_to_open(&self) -> bool {
        // A tab that waits for a new device is at rest too, but its history has left the first revision.
        self.stage != Stage::Open && self.has_caught_up && self.status.is_settled && self.status.revision == 0
    }

    /// Whether it is known to have had no edit and no save since it opened.
    pub(in crate::ui) fn is_untouched(&self) -> bool {
        let status = &self.status;
        let has_work = status.is_unsaved || status.can_redo || status.floating.is_some();
        self.has_caught_up && !has_work && status.description.file.is_none() && !self.is_exporting()
    }

    /// Whether there is nothing to see in it, and never has been.
    pub(in crate::ui) fn is_empty(&self) -> bool {
        let status = &self.status;
        let is_bare = status.summary.population == 0 && status.floating.is_none() && status.script.labels.is_empty();
        self.is_open() && is_bare && !status.is_unsaved && status.destination == *status.timeline().start()
    }

    /// Whether it holds nothing that anybody could miss.
    pub(super) fn is_blank(&self) -> bool {
        let status = &self.status;
        let is_at_rest = self.stage == Stage::Open && self.has_caught_up && status.is_settled;
        let has_past = status.is_unsaved || status.can_redo || *status.timeline().end() > 0;
        let has_contents = status.summary.population > 0 || status.description.file.is_some();
        is_at_rest && !has_past && !has_contents && status.floating.is_none()
    }

    pub(super) fn take_status(&mut self, status: Status) {
        let board = status.rule.board();
        if self.stage == Stage::Open && board != self.status.rule.board() && !board.is_unbounded() {
            self.navigator.open_on(status.summary.bounds, board);
        }
        self.findings.forget_identity_unless_of(status.revision);
        self.findings.marker.take_if(|_| status.selection != self.status.selection);
        self.status = Arc::new(status);
    }

    /// Takes this camera, and keeps it for a pattern that has yet to open.
    pub(in crate::ui) fn keep_view(&mut self, camera: Camera) {
        self.navigator.take_camera(camera);
        self.keeps_view = self.stage != Stage::Open;
    }

    /// Gives the actions that the pattern's script asks for.
    pub(super) fn note_opening(&mut self, bounds: Option<Rect>) -> Vec<Action> {
        let is_new = std::mem::replace(&mut self.stage, Stage::Open) == Stage::Reading;
        self.findings = Findings::default();
        self.minimap_frame = None;
        if std::mem::take(&mut self.keeps_view) {
            return Vec::new();
        }
        self.script_colours = None;
        self.aim_at(bounds);
        let script = &self.status.script;
        let usual = self.status.speed;
        let speed = Speed {
            step: script.step.unwrap_or(usual.step),
            steps_per_second: script.steps_per_second.unwrap_or(usual.steps_per_second),
            ..usual
        };
        let wishes = [(Action::SetSpeed(speed), speed != usual), (Action::Run, script.starts_running)];
        wishes.into_iter().filter_map(|(action, is_wished)| (is_new && is_wished).then_some(action)).collect()
    }

    fn aim_at(&mut self, bounds: Option<Rect>) {
        let board = self.status.rule.board();
        let will_spread = self.soup.is_some() && board.is_unbounded();
        let room = bounds.map(|it| if will_spread { it.union(Rect::centred(SOUP_ROOM, SOUP_ROOM)) } else { it });
        let script = &self.status.script;
        self.navigator.open_on(bounds_with_labels(room, &script.labels, self.status.destination), board);
        if script.zoom.is_some() || script.offset != Point::default() {
            let centre = bounds.map(Rect::centre).unwrap_or_default().offset(script.offset.x, script.offset.y);
            self.navigator.open_at(centre, script.zoom);
        }
    }

    pub(super) fn forget_frames(&mut self) {
        self.frame = None;
        self.other_frame = None;
        self.minimap_frame = None;
    }
}
