//! Moves the tiles into a larger atlas.

use super::arguments::RelocateArguments;
use super::atlas::{Access, Atlas, Storage, Textures};
use super::kernels::Common;
use super::layout::Layout;
use crate::engine::error::{EngineError, format_bytes};

/// Grows to `wished` slots, or failing that to at least `needed`, keeping the first `used`. A
/// submission moves `slice` tiles. After a failure the cells are as they were.
pub(super) fn grow(atlas: &mut Atlas, used: u32, needed: u32, wished: u32, slice: u32) -> Result<(), EngineError> {
    let mut outcome = Ok(());
    for slots in [wished, needed + (wished - needed) / 4, needed] {
        outcome = atlas.room.layout_for(slots.into()).and_then(|layout| move_to(atlas, layout, used, slice));
        if !outcome.as_ref().is_err_and(EngineError::is_lack_of_memory) {
            break;
        }
    }
    match &outcome {
        Ok(()) => log::debug!("the atlas has {} slots, in {}", atlas.capacity(), format_bytes(atlas.bytes())),
        Err(cause) => log::info!("the atlas cannot grow to {needed} slots: {cause}"),
    }
    outcome
}

/// Frees the memory now, and not whenever wgpu next cleans up.
fn destroy(atlas: &Atlas, textures: Textures) -> Result<(), EngineError> {
    textures.iter().for_each(|view| view.texture().destroy());
    atlas.queue.gpu.flush()
}

fn move_to(atlas: &mut Atlas, layout: Layout, used: u32, slice: u32) -> Result<(), EngineError> {
    if let Some(spare) = atlas.storage.spare.take() {
        destroy(atlas, spare)?;
    }
    let mut other = Storage::new(&atlas.queue, layout)?;
    // One generation that fits is of no use unless the second will too, once the old textures have gone.
    let rest = layout.less(atlas.capacity());
    let trial = atlas.queue.gpu.allocate(|device| rest.create_textures(device, "room for the second generation"))?;
    let headroom = atlas.queue.gpu.check_headroom(layout.bytes());
    destroy(atlas, trial)?;
    headroom?;

    std::mem::swap(&mut atlas.storage, &mut other);
    if let Err(error) = copy_from(atlas, &other, used, slice) {
        atlas.storage = other;
        return Err(error);
    }
    destroy(atlas, other.current)
}

fn copy_from(atlas: &Atlas, old: &Storage, used: u32, slice: u32) -> Result<(), EngineError> {
    let mut batch = atlas.queue.batch();
    let from = &old.buffers;
    let to = &atlas.storage.buffers;
    for (from, to) in [(&from.tiles, &to.tiles), (&from.marks, &to.marks), (&from.summaries, &to.summaries)] {
        batch.encoder().copy_buffer_to_buffer(from, 0, to, 0, from.size());
    }
    let relocate = atlas.bind(Common::Relocate, Access::CopiesFrom(&old.current), &[])?;
    for first_slot in (1..used).step_by(slice as usize) {
        if first_slot > 1 {
            std::mem::replace(&mut batch, atlas.queue.batch()).run()?;
        }
        let slot_count = slice.min(used - first_slot);
        let arguments = RelocateArguments { first_slot, slot_count, earlier: old.layout.for_shaders() };
        batch.dispatch(&relocate, &arguments, slot_count);
    }
    batch.run().map(drop)
}
