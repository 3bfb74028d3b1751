//! Puts some cells in the place of others, so that a refusal leaves the board as it was.

use crate::engine::{Engine, EngineError};
use crate::life::{Blend, Cells};

/// `before` is what the engine has wherever either has a cell.
pub(crate) fn replace(engine: &mut dyn Engine, before: &Cells, after: &Cells) -> Result<(), EngineError> {
    let toggled = before.blend(after, Blend::Xor);
    engine.edit(&toggled, Blend::Xor)?;
    if before.highest_state().max(after.highest_state()) <= 1 {
        return Ok(());
    }
    let overwritten = after.blend(before, Blend::Keep).differing_from(before);
    let Err(error) = engine.edit(&overwritten, Blend::Or) else { return Ok(()) };
    // A board that cannot be put back is replayed, as after a lost device.
    engine.edit(&toggled, Blend::Xor).map_err(|cause| EngineError::DeviceLost(cause.to_string()))?;
    Err(error)
}
