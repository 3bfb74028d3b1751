//! What identifying a board or a selection has found.

use std::sync::Arc;

use crate::analysis::{self, Identity};
use crate::engine::{EngineError, EngineSetup};
use crate::library;
use crate::life::{Point, Progress, Rect, Start};

const IDENTIFY_GENERATIONS: u64 = 100_000;

#[derive(Debug)]
pub(crate) struct Identified {
    pub(crate) identity: Arc<Identity>,
    pub(crate) name: Option<String>,
    /// Where the subject was, and at which generation.
    pub(crate) seen: Option<(Rect, u64)>,
    /// That of the board which was identified.
    pub(crate) revision: u64,
}

impl Identified {
    pub(super) fn find(
        start: &Start,
        revision: u64,
        setup: &EngineSetup,
        progress: &Progress,
    ) -> Result<Self, EngineError> {
        let identity = analysis::identify(start, IDENTIFY_GENERATIONS, setup, progress)?;
        let name = identity.apgcode.as_ref().and_then(|apgcode| library::name_of(apgcode, &start.rule));
        let source = identity.growth.as_ref().and_then(|growth| growth.source_at(start.generation));
        // The trail that a puffer has left so far is not what there is to follow.
        let subject = |bounds: Rect| source.and_then(|source| source.intersection(bounds)).unwrap_or(bounds);
        let seen = start.cells().bounds().map(|bounds| (subject(bounds), start.generation));
        Ok(Self { identity: Arc::new(identity), name, seen, revision })
    }

    /// For what a camera can follow: how far it moves, and in how many generations.
    pub(crate) fn motion(&self) -> Option<(Point, u64)> {
        let (displacement, period) = match &self.identity.growth {
            Some(growth) => (growth.displacement, growth.period?),
            None => (self.identity.displacement, self.identity.period?),
        };
        (displacement != Point::default()).then_some((displacement, period))
    }
}
