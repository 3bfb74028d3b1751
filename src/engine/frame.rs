//! What an engine hands to the renderer.

use std::sync::Arc;

use super::contract::Engine;
use super::counts::Counts;
use crate::life::Rule;

/// One generation, counted and ready to draw.
pub(crate) struct Frame {
    pub(crate) counts: Arc<Counts>,
    /// The counts of a generation or two before, for the views that compare.
    pub(crate) earlier: Option<Arc<Counts>>,
    pub(crate) generation: u64,
    pub(crate) rule: Rule,
    /// Differs between frames that do not follow from one another.
    pub(crate) run: u64,
}

impl Frame {
    /// The frame whose `counts` the engine has just drawn.
    pub(crate) fn new(counts: Counts, engine: &dyn Engine) -> Self {
        Self {
            counts: Arc::new(counts),
            earlier: None,
            generation: engine.generation(),
            rule: engine.rule().clone(),
            run: 0,
        }
    }
}
