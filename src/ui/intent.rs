//! What a part of the overlay asks the whole to do.

use std::path::PathBuf;

use super::command::{Arrangement, Command, Page};
use super::findings::Marker;
use super::purpose::Purpose;
use crate::editor::{Action, Contents, Export, TabId};
use crate::formats::Program;
use crate::life::{Pattern, Point, Rect};

pub(super) enum Intent {
    Command(Command),
    /// For the tab that is shown.
    Act(Action),
    /// Makes a tab, and gives it this action to fill itself with.
    OpenInTab(Action),
    ShowTab(TabId),
    /// To this place in the row.
    MoveTab(TabId, usize),
    /// Asks first if that would give up unsaved work or an export.
    Leave(Departure),
    SaveAndLeave(Departure),
    DiscardAndLeave(Departure),
    /// The exports are those of the tab that is shown.
    StopExportsAndLeave(Departure),
    ShowPage(Page),
    FlyToArea(Rect),
    FlyToCell(Point),
    /// In pixels a cell.
    ZoomTo(f64),
    FollowShip,
    FlyToLabel(usize),
    AskForLabelAt(Point),
    AskToChangeLabel(usize),
    /// `None` for a copy of the shown tab.
    CompareWith(Option<TabId>),
    Arrange(Arrangement),
    /// Flies to an object, and marks it.
    PointOut(Marker),
    /// `None` for an object whose cells are not known.
    UseObject(ObjectUse, Option<Box<Pattern>>),
    /// Opens an object or a soup, and then goes on with these.
    OpenFind(Box<Pattern>, Vec<Self>),
    /// Background work on the shown tab's cells.
    Export(Export),
    SaveRuleDraft,
    GoToLessonStep(usize),
    EndLesson {
        is_finished: bool,
    },
    RunScript(Program),
    AnswerScript(String),
    ChooseScriptKey(PathBuf),
    AskForPath(Purpose),
    UsePath(Purpose, PathBuf),
}

impl Intent {
    pub(super) fn open(contents: Contents) -> Self {
        Self::OpenInTab(Action::Load(Box::new(contents)))
    }

    /// Runs a pattern that has just opened, and keeps it in view.
    pub(super) fn watch() -> Vec<Self> {
        vec![Self::Command(Command::KeepInView), Self::Act(Action::Run)]
    }
}

/// What can be done with an object of a census or a soup search.
#[derive(Clone, Copy)]
pub(super) enum ObjectUse {
    Open,
    Copy,
    Keep,
    ExportGif,
}

/// The tab that the last object or soup was opened in.
pub(super) struct FindTab {
    pub(super) id: TabId,
    /// What follows once it has opened.
    pub(super) then: Vec<Intent>,
}

/// Something that ends the work in a tab.
#[derive(Clone)]
pub(super) enum Departure {
    CloseTab(TabId),
    Reload(TabId, PathBuf),
    Quit,
}
