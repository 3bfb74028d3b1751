//! A rule's icons in a texture, at the size that cells have on the screen.

use crate::engine::{EngineError, Gpu, flat_texture};
use crate::life::{Icons, Rule};

/// The states in a row of the texture, and its rows.
pub(super) const ICONS_PER_ROW: u32 = 16;
/// A cell of fewer pixels has only its state's colour.
const SMALLEST_ICON: u32 = 7;

/// All that the texture depends on.
#[derive(PartialEq)]
pub(super) struct IconStyle {
    pub(super) rule: Rule,
    pub(super) palette: [[u8; 3]; 256],
    /// In pixels.
    pub(super) side: u32,
}

#[derive(Default)]
pub(super) struct IconSheet(Option<(IconStyle, wgpu::Texture)>);

impl IconSheet {
    /// Its colours are multiplied by their opacity.
    pub(super) fn texture(
        &mut self,
        gpu: &Gpu,
        encoder: &mut wgpu::CommandEncoder,
        style: IconStyle,
    ) -> Result<wgpu::Texture, EngineError> {
        if let Some((_, texture)) = self.0.as_ref().filter(|(known, _)| *known == style) {
            return Ok(texture.clone());
        }
        let usage = wgpu::TextureUsages::TEXTURE_BINDING | wgpu::TextureUsages::COPY_DST;
        let size = [style.side * ICONS_PER_ROW; 2];
        let texture =
            gpu.allocate(|device| flat_texture(device, "icons", size, wgpu::TextureFormat::Rgba8Unorm, usage))?;
        gpu.record_texture_upload(encoder, &texture, texture.size(), style.texels().as_flattened())?;
        Ok(self.0.insert((style, texture)).1.clone())
    }
}

impl IconStyle {
    fn texels(&self) -> Vec<[u8; 4]> {
        let (side, per_row) = (self.side as usize, ICONS_PER_ROW as usize);
        let icons = self.rule.icons().filter(|_| self.side >= SMALLEST_ICON);
        let mut texels = vec![[0; 4]; (side * per_row).pow(2)];
        for state in 1..usize::from(self.rule.states()) {
            let colour = self.palette[state];
            for (x, y) in (0..side * side).map(|index| (index % side, index / side)) {
                texels[(state / per_row * side + y) * side * per_row + state % per_row * side + x] = match icons {
                    Some(icons) => mean_over(icons, state as u8, colour, [x, y], side),
                    None => [colour[0], colour[1], colour[2], u8::MAX],
                };
            }
        }
        texels
    }
}

/// The mean of the icon's pixels under one texel of a square of this `side`.
fn mean_over(icons: &Icons, state: u8, colour: [u8; 3], texel: [usize; 2], side: usize) -> [u8; 4] {
    let [columns, rows] = texel.map(|at| at * icons.side() / side..((at + 1) * icons.side()).div_ceil(side));
    let mut sums = [0; 4];
    for place in rows.clone().flat_map(|y| columns.clone().map(move |x| [x, y])) {
        let [red, green, blue, opacity] = icons.pixel(state, colour, place).map(usize::from);
        sums.iter_mut().zip([red, green, blue, 255]).for_each(|(sum, part)| *sum += part * opacity);
    }
    sums.map(|sum| (sum / (255 * columns.len() * rows.len())) as u8)
}
