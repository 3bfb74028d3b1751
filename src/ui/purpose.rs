//! What a file or a folder is asked for.

use crate::render::Plan;
use crate::script::FileRole;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Purpose {
    Open,
    Folder,
    Save,
    /// Like `Save`, where the document's own file must not be the suggestion.
    SaveCopy,
    /// The board's view, as it is on the screen.
    Png,
    /// A picture or an animation that is drawn afresh.
    Planned {
        plan: Plan,
        has_grid: bool,
    },
    Csv,
    CensusCsv,
    RunScript,
    /// A running script has asked.
    Script(FileRole),
}
