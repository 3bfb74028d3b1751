//! The drawing contract: a texture of live-cell counts that any engine fills and `render` reads.

use super::device::Gpu;
use super::error::EngineError;
use super::resources::flat_texture;
use crate::life::{Cells, Colouring, Point, Rule, View};

/// The live cells in each block of a [`View`], as a texture.
pub struct Counts {
    pub(super) gpu: Gpu,
    texture: wgpu::Texture,
    /// The mean colour of each block, once a rule of many states has needed it.
    colours: Option<wgpu::Texture>,
    has_colours: bool,
    colouring: Colouring,
    view: View,
    unit_shift: u32,
}

impl Counts {
    /// The most blocks in a view: what the smallest storage binding holds.
    pub(crate) const MAX_BLOCKS: u64 = 30 << 20;

    /// A wider view is too far out for icons.
    const MAX_SIDE_WITH_ICONS: u32 = 1024;

    /// An empty texture on `gpu`, which must be the engine's own if it has one.
    pub(crate) fn new(gpu: &Gpu, colouring: Colouring) -> Self {
        let view = View { origin: Point::default(), scale: 0, width: 1, height: 1 };
        let texture = create_texture(&gpu.device, view, wgpu::TextureFormat::R32Uint);
        Self { gpu: gpu.clone(), texture, colours: None, has_colours: false, colouring, view, unit_shift: 0 }
    }

    /// What the texture shows, from its top-left texel on. The texture itself may be larger.
    pub(crate) fn view(&self) -> View {
        self.view
    }

    /// Whether its device is gone.
    pub(crate) fn is_lost(&self) -> bool {
        self.gpu.check().is_err()
    }

    pub(crate) fn texture(&self) -> &wgpu::Texture {
        &self.texture
    }

    /// The mean colour of each block's cells; `None` for a rule of two states.
    pub(crate) fn colours(&self) -> Option<&wgpu::Texture> {
        if self.has_colours { self.colours.as_ref() } else { None }
    }

    /// Whether `view` is drawn with the rule's icons. The red of each cell's colour is then its state.
    pub(crate) fn is_for_icons(&self, view: View, rule: &Rule) -> bool {
        let is_close = view.scale == 0 && view.width.max(view.height) <= Self::MAX_SIDE_WITH_ICONS;
        self.colouring.shows_icons && rule.icons().is_some() && is_close
    }

    /// The colours to fill `view` with, by state.
    pub(super) fn palette(&self, view: View, rule: &Rule) -> [[u8; 3]; 256] {
        if self.is_for_icons(view, rule) {
            return std::array::from_fn(|state| [state as u8; 3]);
        }
        self.colouring.over(rule.palette())
    }

    /// The share of a block that a count of 1 stands for.
    pub(crate) fn density_of_one(&self) -> f32 {
        (self.unit_shift as f32 - 2.0 * self.view.scale as f32).exp2()
    }

    /// Whether equal blocks have equal counts in both.
    pub(crate) fn is_comparable_to(&self, other: &Self) -> bool {
        (self.view.scale, self.unit_shift) == (other.view.scale, other.unit_shift)
    }

    /// Makes room for `view`, to be counted in units of `2^unit_shift` cells.
    pub(super) fn prepare(&mut self, view: View, unit_shift: u32) -> Result<wgpu::Extent3d, EngineError> {
        let most = self.gpu.device.limits().max_texture_dimension_2d;
        let blocks = u64::from(view.width) * u64::from(view.height);
        if view.width.max(view.height) > most || !(1..=Self::MAX_BLOCKS).contains(&blocks) || view.scale > 62 {
            return Err(EngineError::Unsupported(format!(
                "a view of {} x {} blocks cannot be drawn",
                view.width, view.height
            )));
        }
        if view.width > self.texture.width() || view.height > self.texture.height() {
            self.texture = self.gpu.allocate(|device| create_texture(device, view, wgpu::TextureFormat::R32Uint))?;
        }
        self.has_colours = false;
        self.view = view;
        self.unit_shift = unit_shift;
        Ok(wgpu::Extent3d { width: view.width, height: view.height, depth_or_array_layers: 1 })
    }

    /// Makes room for the colours of the view that was last prepared.
    pub(super) fn prepare_colours(&mut self) -> Result<&wgpu::Texture, EngineError> {
        let view = self.view;
        let roomy = self.colours.take().filter(|it| it.width() >= view.width && it.height() >= view.height);
        let texture = match roomy {
            Some(texture) => texture,
            None => self.gpu.allocate(|device| create_texture(device, view, wgpu::TextureFormat::Rgba8Unorm))?,
        };
        self.has_colours = true;
        Ok(self.colours.insert(texture))
    }

    /// Counts cells that are in main memory, and mixes their colours if `rule` has many states.
    pub(crate) fn fill_from(&mut self, cells: &Cells, view: View, rule: &Rule) -> Result<(), EngineError> {
        let colours = (rule.states() > 2).then(|| cells.colours(view, &self.palette(view, rule)));
        self.fill_with(view, |unit_shift| (cells.counts(view, unit_shift), colours))
    }

    /// `blocks` is told the unit's shift, and gives each block's count, and its colour if the rule has many states.
    pub(super) fn fill_with(
        &mut self,
        view: View,
        blocks: impl FnOnce(u32) -> (Vec<u32>, Option<Vec<[u8; 4]>>),
    ) -> Result<(), EngineError> {
        let size = self.prepare(view, (2 * view.scale).saturating_sub(31))?;
        let (counts, colours) = blocks(self.unit_shift);
        let mut encoder = self.gpu.encoder("counts");
        self.gpu.record_texture_upload(&mut encoder, &self.texture, size, bytemuck::cast_slice(&counts))?;
        if let Some(colours) = colours {
            let texture = self.prepare_colours()?.clone();
            self.gpu.record_texture_upload(&mut encoder, &texture, size, colours.as_flattened())?;
        }
        self.gpu.run(encoder)
    }
}

fn create_texture(device: &wgpu::Device, view: View, format: wgpu::TextureFormat) -> wgpu::Texture {
    // With room to spare, so that a zoom does not need a new texture every frame.
    let side = |blocks: u32| blocks.next_multiple_of(256).min(device.limits().max_texture_dimension_2d);
    let usage = wgpu::TextureUsages::TEXTURE_BINDING | wgpu::TextureUsages::COPY_DST;
    flat_texture(device, "counts", [side(view.width), side(view.height)], format, usage)
}
