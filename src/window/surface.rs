//! The window's surface on one device: configuring it, and getting a texture for each frame.

use std::sync::Arc;

use wgpu::CurrentSurfaceTexture as Acquired;
use winit::window::Window;

use crate::engine::{EngineError, Gpu, catch_quietly};

/// Tries at configuring it, or at getting a texture from it, at one go.
const ATTEMPTS: usize = 3;
/// A window that is being resized can make configuring fail. So many failures at one size have another cause.
const MAX_FAILURES_AT_ONE_SIZE: usize = 4 * ATTEMPTS;

pub(super) struct Surface {
    window: Arc<Window>,
    instance: wgpu::Instance,
    /// `None` when it has to be made anew.
    surface: Option<wgpu::Surface<'static>>,
    pub(super) format: wgpu::TextureFormat,
    /// The size that it is configured for.
    configured: Option<[u32; 2]>,
    /// The size at which configuring has failed last, and how often in a row.
    failures: ([u32; 2], usize),
}

impl Surface {
    /// Fails with the cause if the device cannot draw in the window. Only configuring shows that for certain.
    pub(super) fn new(window: &Arc<Window>, instance: &wgpu::Instance, gpu: &Gpu) -> Result<Self, String> {
        let surface = instance.create_surface(window.clone()).map_err(|error| error.to_string())?;
        let format = egui_wgpu::preferred_framebuffer_format(&surface.get_capabilities(&gpu.adapter).formats);
        let mut made = Self {
            window: window.clone(),
            instance: instance.clone(),
            surface: Some(surface),
            format: format.map_err(|_| "it is not connected to the display")?,
            configured: None,
            failures: ([0; 2], 0),
        };
        (1..ATTEMPTS).fold(made.configure(gpu), |outcome, _| outcome.or_else(|_| made.configure(gpu)))?;
        Ok(made)
    }

    fn configure(&mut self, gpu: &Gpu) -> Result<(), String> {
        let size = <[u32; 2]>::from(self.window.inner_size());
        let [width, height] = size.map(|pixels| pixels.clamp(1, gpu.device.limits().max_texture_dimension_2d));
        let count = if self.failures.0 == size { self.failures.1 } else { 0 };
        self.failures = (size, count + 1);
        self.configured = None;
        // It is put back only if it is sound.
        let surface = match self.surface.take() {
            Some(surface) => surface,
            None => self.instance.create_surface(self.window.clone()).map_err(|error| error.to_string())?,
        };
        let usual = surface.get_default_config(&gpu.adapter, width, height).ok_or("it cannot draw here any more")?;
        let config =
            wgpu::SurfaceConfiguration { format: self.format, present_mode: wgpu::PresentMode::AutoVsync, ..usual };
        let scope = gpu.device.push_error_scope(wgpu::ErrorFilter::Validation);
        let outcome = catch_quietly(|| gpu.without_submissions(|| surface.configure(&gpu.device, &config)));
        if let Some(error) = pollster::block_on(scope.pop()) {
            return Err(error
                .to_string()
                .lines()
                .rfind(|line| !line.trim().is_empty())
                .unwrap_or_default()
                .trim()
                .into());
        }
        outcome?;
        self.surface = Some(surface);
        self.configured = Some(size);
        self.failures.1 = 0;
        Ok(())
    }

    /// `None` if there is none to be had just now.
    pub(super) fn acquire(&mut self, gpu: &Gpu) -> Result<Option<wgpu::SurfaceTexture>, EngineError> {
        let size = <[u32; 2]>::from(self.window.inner_size());
        if size.contains(&0) {
            return Ok(None);
        }
        for _ in 0..ATTEMPTS {
            if self.configured != Some(size)
                && let Err(cause) = self.configure(gpu)
                && self.failures.1 >= MAX_FAILURES_AT_ONE_SIZE
            {
                // The next device is chosen among those that can draw here.
                return Err(gpu.lose(format!("it can no longer draw in the window: {cause}")));
            }
            let Some(surface) = &self.surface else { continue };
            match surface.get_current_texture() {
                Acquired::Success(target) => return Ok(Some(target)),
                Acquired::Suboptimal(target) => {
                    self.configured = None;
                    return Ok(Some(target));
                }
                Acquired::Timeout | Acquired::Occluded => break,
                Acquired::Outdated => self.configured = None,
                Acquired::Lost | Acquired::Validation => {
                    self.surface = None;
                    self.configured = None;
                }
            }
        }
        gpu.check().map(|()| None)
    }

    pub(super) fn present(&self, gpu: &Gpu, target: wgpu::SurfaceTexture) {
        self.window.pre_present_notify();
        gpu.queue.present(target);
    }
}
