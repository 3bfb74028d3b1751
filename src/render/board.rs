//! The board's render pass. It reads only a frame's counts, so it serves every engine.

use std::sync::Arc;

use bytemuck::{Pod, Zeroable};

use super::icons::{IconSheet, IconStyle};
use super::passes::{Draw, MAJOR_LINES, Passes, Variant, begin_pass, create_target};
use super::theme::Colour;
use super::{Camera, CellShape, Look, ViewMode};
use crate::engine::{EngineError, Frame, Gpu};
use crate::life::{Point, Rect, Tiling, View};

/// From this scale on, lone specks are brightened.
const FAR_OUT_SCALE: u32 = 4;

/// `Params` in tone.wgsl.
#[repr(C)]
#[derive(Clone, Copy, Default, Pod, Zeroable)]
struct ToneParams {
    size: [u32; 2],
    earlier_offset: [i32; 2],
    earlier_size: [u32; 2],
    memory_offset: [f32; 2],
    memory_scale: [f32; 2],
    fade: f32,
    density_of_one: f32,
    scale: f32,
}

/// `Params` in board.wgsl.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct BoardParams {
    colours: [[f32; 4]; 8],
    board: [f32; 4],
    corner: [f32; 2],
    first_block: [f32; 2],
    first_cell: [f32; 2],
    blocks_per_pixel: f32,
    pixels_per_cell: f32,
    coarse_weight: f32,
    line_width: f32,
    wants_linear: f32,
    middle_row: f32,
    major_strength: f32,
    minor_strength: f32,
    major_period: f32,
    padding: [f32; 2],
}

/// Draws frames. It remembers the last one, for the views that fade.
pub(crate) struct BoardRenderer {
    pub(super) gpu: Gpu,
    pub(super) has_major_lines: bool,
    passes: Passes,
    /// The tones of the frame in `shown`, of the one before it, and of its blocks merged two by two.
    fine: wgpu::Texture,
    memory: wgpu::Texture,
    coarse: wgpu::Texture,
    shown: Option<Shown>,
    icons: IconSheet,
}

struct Shown {
    frame: Arc<Frame>,
    view_mode: ViewMode,
    params: ToneParams,
    has_coarse: bool,
}

/// The board, ready to be drawn into part of a pass.
pub(crate) struct PreparedBoard {
    draw: Draw,
    corner: [u32; 2],
    size: [u32; 2],
}

impl PreparedBoard {
    pub(crate) fn record(&self, pass: &mut wgpu::RenderPass<'_>) {
        pass.set_scissor_rect(self.corner[0], self.corner[1], self.size[0], self.size[1]);
        self.draw.record(pass);
    }
}

impl BoardRenderer {
    /// A renderer for frames whose counts are on `gpu`.
    pub(crate) fn new(gpu: &Gpu) -> Self {
        let [fine, memory, coarse] = [(); 3].map(|()| create_target(&gpu.device, [1, 1]));
        Self {
            gpu: gpu.clone(),
            has_major_lines: true,
            passes: Passes::new(gpu),
            fine,
            memory,
            coarse,
            shown: None,
            icons: IconSheet::default(),
        }
    }

    /// Records the work that drawing `frame` needs, for a viewport at `corner` of `target`.
    /// The camera may have moved since the frame was counted.
    pub(crate) fn prepare(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        frame: &Arc<Frame>,
        camera: &Camera,
        look: &Look,
        target: &wgpu::Texture,
        corner: [u32; 2],
    ) -> Result<PreparedBoard, EngineError> {
        let view = frame.counts.view();
        let blocks_per_pixel = 1.0 / (camera.pixels_per_cell() * f64::from(view.scale).exp2());
        let coarse_weight = (2.0 * blocks_per_pixel.log2()).clamp(0.0, 1.0) as f32;
        self.update_tones(encoder, frame, look.view, coarse_weight > 0.0)?;

        let theme = &look.theme.coloured(&frame.rule, &look.colouring);
        let closeness = ((camera.zoom() as f32 - look.line_width.log2() - 2.2) / 1.5).clamp(0.0, 1.0);
        let (sparse, live, accent, beneath) = match look.view {
            ViewMode::Plain | ViewMode::Changes => (theme.sparse, theme.live, theme.birth, rgba(theme.death, 0.8)),
            ViewMode::Trails => (theme.sparse, theme.live, theme.birth, rgba(theme.trail, 0.8)),
            ViewMode::Activity => (theme.sparse, theme.sparse, theme.active, rgba(theme.active, 0.22)),
        };
        let board = frame.rule.board();
        // The edges of the blocks that the next step acts on take the place of every tenth line.
        let shows_blocks = look.blocks && matches!(frame.rule.tiling(), Tiling::Blocks(_));
        let parity = (frame.generation % 2) as i64;
        let (major_period, on_major) = if shows_blocks {
            (2, frame.rule.even_cell().offset(parity, parity))
        } else {
            (MAJOR_LINES, Point::default())
        };
        let first_cell = |(cell, fraction): (i128, f64), on_major: i64| {
            ((cell - i128::from(on_major)).rem_euclid(major_period.into()) as f64 + fraction) as f32
        };
        let [first_x, first_y] = camera.locate([0.0; 2]);
        let (grid, major_strength, minor_strength) = match (shows_blocks, look.grid) {
            (true, has_grid) => (theme.accent, 0.55, if has_grid { 0.1 } else { 0.0 }),
            (false, true) => (theme.grid, if self.has_major_lines { 1.0 } else { 0.5 }, 0.5),
            (false, false) => (theme.grid, 0.0, 0.0),
        };
        let params = BoardParams {
            colours: [
                rgba(theme.background, 1.0),
                rgba(theme.outside, 1.0),
                rgba(grid, if major_strength > 0.0 { closeness } else { 0.0 }),
                rgba(theme.accent, 1.0),
                rgba(accent, 1.0),
                beneath,
                rgba(sparse, 1.0),
                rgba(live, 1.0),
            ],
            board: camera.screen_from_area(if board.is_unbounded() { Rect::WORLD } else { board.area() }),
            corner: corner.map(|pixels| pixels as f32),
            first_block: camera.corner_in(view).map(|block| block.clamp(-1e7, 1e7) as f32),
            first_cell: [first_cell(first_x, on_major.x), first_cell(first_y, on_major.y)],
            blocks_per_pixel: blocks_per_pixel as f32,
            pixels_per_cell: camera.pixels_per_cell().max(1.0) as f32,
            coarse_weight,
            line_width: look.line_width,
            wants_linear: target.format().is_srgb().into(),
            middle_row: camera.middle()[1] as f32,
            major_strength,
            minor_strength,
            major_period: major_period.into(),
            padding: [0.0; 2],
        };
        // The activity view has colours of its own.
        let colours = if look.view == ViewMode::Activity { None } else { frame.counts.colours() };
        let mut icons = None;
        if look.view != ViewMode::Activity && frame.counts.is_for_icons(view, &frame.rule) {
            let palette = if colours.is_some() { look.colouring.over(frame.rule.palette()) } else { [theme.live; 256] };
            // A square icon does not fit a hexagon.
            let side =
                if camera.shape() == CellShape::Hexagon { 1 } else { camera.pixels_per_cell().round().max(1.0) as u32 };
            icons =
                Some(self.icons.texture(&self.gpu, encoder, IconStyle { rule: frame.rule.clone(), palette, side })?);
        }
        let variant = Variant::Board {
            format: target.format(),
            blends_levels: coarse_weight > 0.0,
            has_colours: colours.is_some(),
            has_icons: icons.is_some(),
            shape: camera.shape(),
        };
        let textures = [&self.fine, &self.coarse, colours.unwrap_or(&self.fine), icons.as_ref().unwrap_or(&self.fine)];
        let draw = self.passes.bind(variant, bytemuck::bytes_of(&params), &textures);
        let limit = [target.width(), target.height()];
        let corner = [0, 1].map(|axis| corner[axis].min(limit[axis]));
        Ok(PreparedBoard { draw, corner, size: [0, 1].map(|axis| camera.size()[axis].min(limit[axis] - corner[axis])) })
    }

    /// Takes note of a frame without drawing it, so that trails lead up to the next one.
    pub(super) fn remember(&mut self, frame: &Arc<Frame>, view_mode: ViewMode) -> Result<(), EngineError> {
        let mut encoder = self.gpu.encoder("board");
        self.update_tones(&mut encoder, frame, view_mode, false)?;
        self.gpu.run(encoder)
    }

    fn update_tones(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        frame: &Arc<Frame>,
        view_mode: ViewMode,
        wants_coarse: bool,
    ) -> Result<(), EngineError> {
        let mut shown = match self.shown.take() {
            Some(shown) if Arc::ptr_eq(&shown.frame, frame) && shown.view_mode == view_mode => shown,
            last => {
                std::mem::swap(&mut self.fine, &mut self.memory);
                let params = self.tone_params(frame, view_mode, last.filter(|last| last.view_mode == view_mode));
                let shown = Shown { frame: frame.clone(), view_mode, params, has_coarse: false };
                self.fine = self.draw_tones(encoder, &shown, false)?;
                shown
            }
        };
        if wants_coarse && !shown.has_coarse {
            self.coarse = self.draw_tones(encoder, &shown, true)?;
            shown.has_coarse = true;
        }
        self.shown = Some(shown);
        Ok(())
    }

    fn tone_params(&self, frame: &Frame, view_mode: ViewMode, last: Option<Shown>) -> ToneParams {
        let view = frame.counts.view();
        let mut params = ToneParams {
            size: [view.width, view.height],
            fade: 1.0,
            density_of_one: frame.counts.density_of_one(),
            scale: view.scale as f32,
            ..Default::default()
        };
        if let Some(earlier) = frame.earlier.as_ref().filter(|earlier| earlier.is_comparable_to(&frame.counts)) {
            params.earlier_offset = origin_in(view, earlier.view()).map(|block| block as i32);
            params.earlier_size = [earlier.view().width, earlier.view().height];
        }
        // Trails belong to one run: going back, or loading something else, ends them.
        if let Some(last) = last.filter(|last| last.frame.run == frame.run && last.frame.generation <= frame.generation)
        {
            let before = last.frame.counts.view();
            let texels = [self.memory.width(), self.memory.height()].map(f64::from);
            let growth = (f64::from(view.scale) - f64::from(before.scale)).exp2();
            params.memory_offset = [0, 1].map(|axis| (origin_in(view, before)[axis] / texels[axis]) as f32);
            params.memory_scale = texels.map(|texels| (growth / texels) as f32);
            params.fade = if last.frame.generation == frame.generation {
                0.0
            } else {
                1.0 / view_mode.memory_frames().max(1) as f32
            };
        }
        params
    }

    /// Draws one level into its texture, or into a larger one, and gives that.
    fn draw_tones(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        shown: &Shown,
        merged: bool,
    ) -> Result<wgpu::Texture, EngineError> {
        let counts = &shown.frame.counts;
        let size = shown.params.size.map(|blocks| blocks.div_ceil(1 << u32::from(merged)));
        let mut target = if merged { &self.coarse } else { &self.fine }.clone();
        let room = size.map(|blocks| blocks.next_multiple_of(128));
        if [target.width(), target.height()] != room {
            target = self.gpu.allocate(|device| create_target(device, room))?;
        }
        let variant = Variant::Tone {
            view: shown.view_mode,
            merged,
            far_out: counts.view().scale + u32::from(merged) > FAR_OUT_SCALE,
        };
        let earlier = shown.frame.earlier.as_ref().unwrap_or(counts);
        let draw = self.passes.bind(
            variant,
            bytemuck::bytes_of(&shown.params),
            &[counts.texture(), earlier.texture(), &self.memory],
        );
        let mut pass = begin_pass(encoder, &target, [0; 3]);
        pass.set_scissor_rect(0, 0, size[0], size[1]);
        draw.record(&mut pass);
        Ok(target)
    }
}

/// Where `view` begins, in the blocks of `other`.
fn origin_in(view: View, other: View) -> [f64; 2] {
    [(view.origin.x, other.origin.x), (view.origin.y, other.origin.y)].map(|(own, others)| {
        let cells = (i128::from(own) << view.scale) - (i128::from(others) << other.scale);
        (cells as f64 / f64::from(other.scale).exp2()).clamp(-1e7, 1e7)
    })
}

fn rgba([red, green, blue]: Colour, alpha: f32) -> [f32; 4] {
    [f32::from(red) / 255.0, f32::from(green) / 255.0, f32::from(blue) / 255.0, alpha]
}
