//! Everything on the graphics device that belongs to the window. A lost device loses all of it.

use std::sync::Arc;

use egui_wgpu::ScreenDescriptor;
use winit::event_loop::OwnedDisplayHandle;
use winit::window::Window;

use super::surface::Surface;
use crate::engine::{EngineError, Gpu};
use crate::render::{BoardRenderer, Picture, PreparedBoard, begin_pass};
use crate::ui::Scene;

pub(super) struct Graphics {
    surface: Surface,
    /// For the board, the minimap, and the board that is beside it.
    boards: [BoardRenderer; 3],
    overlay: egui_wgpu::Renderer,
    /// Last, so that nothing here outlives it.
    pub(super) gpu: Gpu,
}

/// One frame's worth of drawing.
pub(super) struct Drawing {
    pub(super) scenes: [Option<Scene>; 3],
    pub(super) background: [u8; 3],
    pub(super) meshes: Vec<egui::ClippedPrimitive>,
    pub(super) textures: egui::TexturesDelta,
    pub(super) pixels_per_point: f32,
}

struct Inset(PreparedBoard);

impl egui_wgpu::CallbackTrait for Inset {
    fn paint(
        &self,
        _: egui::PaintCallbackInfo,
        pass: &mut wgpu::RenderPass<'static>,
        _: &egui_wgpu::CallbackResources,
    ) {
        self.0.record(pass);
    }
}

impl Graphics {
    pub(super) fn new(
        window: &Arc<Window>,
        display: &OwnedDisplayHandle,
        adapter: Option<&str>,
    ) -> Result<Self, EngineError> {
        let descriptor = || wgpu::InstanceDescriptor::new_with_display_handle(Box::new(display.clone()));
        let (gpu, surface) =
            Gpu::open_for_window(descriptor, adapter, |instance, gpu| Surface::new(window, instance, gpu))?;
        let options = egui_wgpu::RendererOptions { dithering: false, ..Default::default() };
        Ok(Self {
            boards: [(); 3].map(|()| BoardRenderer::new(&gpu)),
            overlay: egui_wgpu::Renderer::new(&gpu.device, surface.format, options),
            surface,
            gpu,
        })
    }

    pub(super) fn picture(&mut self, scene: &Scene) -> Result<Picture, EngineError> {
        self.boards[0].picture(&scene.frame, &scene.camera, &scene.look)
    }

    /// Tells whether the frame reached the screen. If not, it is worth trying again in a while.
    pub(super) fn draw(&mut self, mut drawing: Drawing) -> Result<bool, EngineError> {
        let gpu = self.gpu.clone();
        // Textures change whether or not the frame is shown, or the next would miss them.
        let (changed, freed) = (std::mem::take(&mut drawing.textures.set), std::mem::take(&mut drawing.textures.free));
        gpu.check()?;
        gpu.guard(|| {
            for (id, change) in changed.iter().flat_map(|(id, changes)| changes.iter().map(move |change| (*id, change)))
            {
                self.overlay.update_texture(&gpu.device, &gpu.queue, id, change);
            }
            let shown = match self.surface.acquire(&gpu)? {
                Some(target) => self.present(target, &mut drawing).map(|()| true),
                None => gpu.flush().map(|()| false),
            };
            freed.iter().for_each(|id| self.overlay.free_texture(id));
            shown
        })?
    }

    fn present(&mut self, target: wgpu::SurfaceTexture, drawing: &mut Drawing) -> Result<(), EngineError> {
        // A lost device cannot take the texture back, and the surface panics if it is dropped still holding it.
        self.draw_into(&target.texture, drawing).inspect_err(|_| target.texture.destroy())?;
        self.surface.present(&self.gpu, target);
        self.gpu.check()
    }

    fn draw_into(&mut self, texture: &wgpu::Texture, drawing: &mut Drawing) -> Result<(), EngineError> {
        let gpu = &self.gpu;
        let mut encoder = gpu.encoder("frame");
        let mut prepare = |index: usize| {
            let Scene { frame, camera, look, corner } = drawing.scenes[index].as_ref()?;
            Some(self.boards[index].prepare(&mut encoder, frame, camera, look, texture, *corner))
        };
        let board = prepare(0).transpose()?;
        let mut minimap = prepare(1).transpose()?;
        let other = prepare(2).transpose()?;
        // The overlay marks the minimap's place among its own layers with an empty callback.
        drawing.meshes.retain_mut(|mesh| {
            let egui::epaint::Primitive::Callback(place) = &mut mesh.primitive else { return true };
            minimap.take().map(|it| *place = egui_wgpu::Callback::new_paint_callback(place.rect, Inset(it))).is_some()
        });
        let screen = ScreenDescriptor {
            size_in_pixels: [texture.width(), texture.height()],
            pixels_per_point: drawing.pixels_per_point,
        };
        self.overlay.update_buffers(&gpu.device, &gpu.queue, &mut encoder, &drawing.meshes, &screen);
        let mut pass = begin_pass(&mut encoder, texture, drawing.background);
        board.iter().chain(&other).for_each(|board| board.record(&mut pass));
        self.overlay.render(&mut pass, &drawing.meshes, &screen);
        drop(pass);

        gpu.run(encoder)
    }
}
