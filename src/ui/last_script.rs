//! The script that is running, or ran last, as the controls show it.

use std::sync::Arc;

use crate::formats::Program;
use crate::script::{Ending, Link};

pub(super) struct LastScript {
    pub(super) program: Program,
    /// Its name, unless it has set another.
    pub(super) title: String,
    /// It has the status and the output.
    pub(super) link: Arc<Link>,
    /// `None` while it runs.
    pub(super) ending: Option<Ending>,
    pub(super) shows_bar: bool,
}
