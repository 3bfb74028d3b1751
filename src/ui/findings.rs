//! What identifying and the census have found in one tab.

use std::sync::Arc;

use crate::analysis::{Census, Lane, TransitionsUsed};
use crate::editor::{Drift, Identified};
use crate::life::{Pattern, Rect, Rule};

#[derive(Default)]
pub(super) struct Findings {
    pub(super) identified: Option<Identified>,
    /// What the identity that is awaited was asked for, unless it is only to be read.
    pub(super) ship_use: Option<ShipUse>,
    /// They stay through edits, since they are there to build by.
    pub(super) lanes: Vec<Lane>,
    pub(super) transitions: Option<TransitionsUsed>,
    pub(super) census: Option<Arc<Census>>,
    /// The rule that it was taken under.
    pub(super) census_rule: Rule,
    /// That of the board when it was asked for, so that an edit during the count shows too.
    pub(super) census_revision: u64,
    /// With the revision of the board that it is on.
    pub(super) marker: Option<(Marker, u64)>,
}

#[derive(Clone, Copy)]
pub(super) enum ShipUse {
    Follow,
    DrawLane,
}

/// An object that has been flown to.
pub(super) struct Marker {
    pub(super) area: Rect,
    /// That at which it is there. `None` for a place that is worth seeing at any time.
    pub(super) generation: Option<u64>,
    /// What Copy takes while it is marked.
    pub(super) object: Option<Box<Pattern>>,
}

impl Findings {
    pub(super) fn marker_at(&self, revision: u64, generation: u64) -> Option<&Marker> {
        let (marker, own_revision) = self.marker.as_ref()?;
        (*own_revision == revision && marker.generation.is_none_or(|own| own == generation)).then_some(marker)
    }

    /// For what was identified as moving: where it was, and how it moves from there.
    pub(super) fn ship(&self) -> Option<(Rect, Drift)> {
        let identified = self.identified.as_ref()?;
        let (area, generation) = identified.seen?;
        let (displacement, period) = identified.motion()?;
        Some((area, Drift { displacement, period, generation }))
    }

    /// An edit makes it a result about cells that are no longer there.
    pub(super) fn forget_identity_unless_of(&mut self, revision: u64) {
        self.identified.take_if(|identified| identified.revision != revision);
    }
}
