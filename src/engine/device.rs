//! Finding and opening a GPU, and turning its faults into errors.

use std::cell::Cell;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use super::EngineError;
use super::gpu::Pipelines;

const DRIVER_ADVICE: &str =
    "install a graphics driver (on Debian and Ubuntu: apt install mesa-vulkan-drivers libvulkan1)";

/// An open graphics device. Clones are the same device.
#[derive(Clone)]
pub struct Gpu {
    pub(crate) adapter: wgpu::Adapter,
    pub(crate) device: wgpu::Device,
    pub(crate) queue: wgpu::Queue,
    pub(super) pipelines: Arc<Pipelines>,
    /// Held while work is handed to the queue.
    submitting: Arc<Mutex<()>>,
    /// The first fault. After one, nothing on the device can be trusted.
    fault: Arc<OnceLock<String>>,
}

impl Gpu {
    /// Opens the best adapter, or the best whose name contains `name`.
    pub fn open(name: Option<&str>) -> Result<Self, EngineError> {
        Self::open_headless(name, wgpu::Adapter::limits)
    }

    /// Opens the best adapter under wgpu's default limits, as a modest GPU would be.
    pub fn open_with_default_limits() -> Result<Self, EngineError> {
        Self::open_headless(None, |adapter| wgpu::Limits::default().or_worse_values_from(&adapter.limits()))
    }

    fn open_headless(name: Option<&str>, limits: fn(&wgpu::Adapter) -> wgpu::Limits) -> Result<Self, EngineError> {
        let adapter = Self::search(|backends| {
            choose_adapter(&instance(backends, wgpu::InstanceDescriptor::new_without_display_handle()), name, None)
        })?;
        Self::on(&adapter, limits(&adapter))
    }

    /// Opens the best adapter that can draw in `window`, and gives the instance that it belongs to.
    pub(crate) fn open_for(
        window: impl wgpu::DisplayAndWindowHandle + Clone + 'static,
        descriptor: impl Fn() -> wgpu::InstanceDescriptor,
        name: Option<&str>,
    ) -> Result<(Self, wgpu::Instance), EngineError> {
        let (adapter, instance) = Self::search(|backends| {
            let instance = instance(backends, descriptor());
            let surface = instance.create_surface(window.clone()).ok();
            let surface = surface
                .ok_or_else(|| EngineError::NoAdapter(format!("no graphics adapter can draw here; {DRIVER_ADVICE}")))?;
            Ok((choose_adapter(&instance, name, Some(&surface))?, instance))
        })?;
        Ok((Self::on(&adapter, adapter.limits())?, instance))
    }

    /// OpenGL is slow to start, so it is tried only when the modern backends have nothing.
    fn search<T>(find: impl Fn(wgpu::Backends) -> Result<T, EngineError>) -> Result<T, EngineError> {
        match wgpu::Backends::from_env() {
            Some(backends) => find(backends),
            None => find(wgpu::Backends::PRIMARY).or_else(|_| find(wgpu::Backends::all())),
        }
    }

    fn on(adapter: &wgpu::Adapter, required_limits: wgpu::Limits) -> Result<Self, EngineError> {
        let descriptor = wgpu::DeviceDescriptor {
            required_limits,
            memory_hints: wgpu::MemoryHints::MemoryUsage,
            ..Default::default()
        };
        let (device, queue) = pollster::block_on(adapter.request_device(&descriptor)).map_err(|error| {
            EngineError::NoAdapter(format!(
                "{} cannot be opened ({error}); try another --adapter",
                adapter.get_info().name
            ))
        })?;
        let fault = Arc::new(OnceLock::new());
        let (on_error, on_loss) = (fault.clone(), fault.clone());
        device.on_uncaptured_error(Arc::new(move |error: wgpu::Error| drop(on_error.set(error.to_string()))));
        device.set_device_lost_callback(move |reason, detail| {
            drop(on_loss.set(format!("{reason:?} {detail}").trim().into()))
        });
        let pipelines = Arc::new(Pipelines::new(&device));
        Ok(Self { adapter: adapter.clone(), device, queue, pipelines, submitting: Arc::default(), fault })
    }

    /// The adapter's name.
    pub fn name(&self) -> String {
        self.adapter.get_info().name
    }

    /// Destroys the device, as a driver reset would. Everything that uses it then reports its loss.
    pub fn destroy(&self) {
        self.device.destroy();
        self.lose("destroyed");
    }

    /// Whether the shaders run on the CPU.
    pub(crate) fn is_software(&self) -> bool {
        self.adapter.get_info().device_type == wgpu::DeviceType::Cpu
    }

    pub(crate) fn check(&self) -> Result<(), EngineError> {
        self.fault.get().map_or(Ok(()), |fault| Err(EngineError::DeviceLost(fault.clone())))
    }

    pub(crate) fn lose(&self, cause: impl ToString) -> EngineError {
        EngineError::DeviceLost(self.fault.get_or_init(|| cause.to_string()).clone())
    }

    /// Makes resources whose size the user controls: running out of memory is an error, not a fault.
    pub(crate) fn allocate<T>(&self, create: impl FnOnce(&wgpu::Device) -> T) -> Result<T, EngineError> {
        self.check()?;
        // A resource that failed is invalid, and its first use is then a validation error.
        let uses = self.device.push_error_scope(wgpu::ErrorFilter::Validation);
        let memory = self.device.push_error_scope(wgpu::ErrorFilter::OutOfMemory);
        let created = create(&self.device);
        match (pollster::block_on(memory.pop()), pollster::block_on(uses.pop())) {
            (Some(_), _) => Err(EngineError::OutOfMemory),
            (None, Some(error)) => Err(self.lose(error)),
            (None, None) => self.check().map(|()| created),
        }
    }

    /// Submits the commands and waits until the device has finished them.
    pub(crate) fn run(&self, encoder: wgpu::CommandEncoder) -> Result<(), EngineError> {
        self.check()?;
        self.wait(Some(self.guard(|| self.without_submissions(|| self.queue.submit([encoder.finish()])))?))
    }

    /// Keeps other threads from submitting meanwhile. A surface can only be configured on an idle queue.
    pub(crate) fn without_submissions<T>(&self, work: impl FnOnce() -> T) -> T {
        let _held = self.submitting.lock().unwrap_or_else(PoisonError::into_inner);
        work()
    }

    /// Runs the commands, which fill `buffer`, and hands its bytes to `take`.
    pub(crate) fn read<T>(
        &self,
        encoder: wgpu::CommandEncoder,
        buffer: &wgpu::Buffer,
        take: impl FnOnce(&[u8]) -> T,
    ) -> Result<T, EngineError> {
        let (sender, mapped) = std::sync::mpsc::channel();
        encoder.map_buffer_on_submit(buffer, wgpu::MapMode::Read, .., move |result| drop(sender.send(result)));
        self.run(encoder)?;
        // Another thread's poll may be the one that delivers the callback.
        mapped.recv().map_err(|error| self.lose(error))?.map_err(|error| self.lose(error))?;
        let bytes = buffer.get_mapped_range(..).map_err(|error| self.lose(error))?;
        Ok(take(&bytes))
    }

    pub(crate) fn readback_buffer(&self, size: u64) -> Result<wgpu::Buffer, EngineError> {
        let usage = wgpu::BufferUsages::MAP_READ | wgpu::BufferUsages::COPY_DST;
        self.allocate(|device| {
            device.create_buffer(&wgpu::BufferDescriptor {
                label: Some("readback"),
                size,
                usage,
                mapped_at_creation: false,
            })
        })
    }

    pub(crate) fn encoder(&self) -> wgpu::CommandEncoder {
        self.device.create_command_encoder(&Default::default())
    }

    fn wait(&self, submission_index: Option<wgpu::SubmissionIndex>) -> Result<(), EngineError> {
        let polled = self.guard(|| self.device.poll(wgpu::PollType::Wait { submission_index, timeout: None }))?;
        polled.map_err(|error| self.lose(error))?;
        self.check()
    }

    /// Makes calls into wgpu that panic, instead of failing, when the device is lost under them.
    pub(crate) fn guard<T>(&self, calls: impl FnOnce() -> T) -> Result<T, EngineError> {
        catch_quietly(calls).map_err(|cause| self.lose(cause))
    }
}

thread_local! {
    static IS_GUARDED: Cell<bool> = const { Cell::new(false) };
}

/// Turns a panic in a library that meets a faulty system into its message.
pub(crate) fn catch_quietly<T>(calls: impl FnOnce() -> T) -> Result<T, String> {
    let was_guarded = IS_GUARDED.replace(true);
    let outcome = catch_unwind(AssertUnwindSafe(calls));
    IS_GUARDED.set(was_guarded);
    outcome.map_err(|panic| {
        let message = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
        message.unwrap_or("no cause was given").split_whitespace().collect::<Vec<_>>().join(" ")
    })
}

/// Keeps the panics that [`catch_quietly`] turns into errors from being printed as well.
pub(crate) fn silence_caught_panics() {
    let print = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        if !IS_GUARDED.get() {
            print(panic);
        }
    }));
}

impl EngineError {
    pub(crate) fn no_adapter() -> Self {
        Self::NoAdapter(format!("no graphics adapter was found; {DRIVER_ADVICE}"))
    }
}

fn instance(backends: wgpu::Backends, descriptor: wgpu::InstanceDescriptor) -> wgpu::Instance {
    let mut descriptor = wgpu::InstanceDescriptor { backends, ..descriptor.with_env() };
    // The check costs a dispatch of its own, and our shaders write every indirect size themselves.
    descriptor.flags.remove(wgpu::InstanceFlags::VALIDATION_INDIRECT_CALL);
    wgpu::Instance::new(descriptor)
}

/// The adapters that can run the engine, best first.
fn capable_adapters(instance: &wgpu::Instance) -> Vec<wgpu::Adapter> {
    let needed = wgpu::DownlevelFlags::COMPUTE_SHADERS | wgpu::DownlevelFlags::INDIRECT_EXECUTION;
    let mut adapters = pollster::block_on(instance.enumerate_adapters(wgpu::Backends::all()));
    adapters.retain(|adapter| {
        adapter.get_downlevel_capabilities().flags.contains(needed)
            && adapter.limits().max_storage_buffers_per_shader_stage >= Pipelines::STORAGE_BUFFERS
    });
    adapters.sort_by_key(|adapter| {
        let info = adapter.get_info();
        let kinds = [wgpu::DeviceType::DiscreteGpu, wgpu::DeviceType::IntegratedGpu];
        let kind = kinds.iter().position(|&kind| kind == info.device_type).unwrap_or(kinds.len());
        (info.device_type == wgpu::DeviceType::Cpu, info.backend == wgpu::Backend::Gl, kind)
    });
    adapters
}

fn choose_adapter(
    instance: &wgpu::Instance,
    name: Option<&str>,
    surface: Option<&wgpu::Surface<'_>>,
) -> Result<wgpu::Adapter, EngineError> {
    let mut adapters = capable_adapters(instance);
    adapters.retain(|adapter| surface.is_none_or(|surface| adapter.is_surface_supported(surface)));
    if adapters.is_empty() {
        return Err(EngineError::no_adapter());
    }
    let wanted = name.unwrap_or_default();
    let matches =
        |adapter: &wgpu::Adapter| describe_adapter(&adapter.get_info()).to_lowercase().contains(&wanted.to_lowercase());
    let missing =
        || EngineError::NoAdapter(format!("no adapter's name contains `{wanted}`; `lifescope adapters` lists them"));
    adapters.into_iter().find(matches).ok_or_else(missing)
}

/// Every adapter that can run the engine, best first.
pub(crate) fn list_adapters() -> Vec<wgpu::AdapterInfo> {
    let backends = wgpu::Backends::from_env().unwrap_or(wgpu::Backends::all());
    let instance = instance(backends, wgpu::InstanceDescriptor::new_without_display_handle());
    capable_adapters(&instance).iter().map(wgpu::Adapter::get_info).collect()
}

/// The name, backend and kind on one line.
pub(crate) fn describe_adapter(info: &wgpu::AdapterInfo) -> String {
    let kind = match info.device_type {
        wgpu::DeviceType::DiscreteGpu => "discrete GPU",
        wgpu::DeviceType::IntegratedGpu => "integrated GPU",
        wgpu::DeviceType::Cpu => "software, on the CPU",
        wgpu::DeviceType::VirtualGpu | wgpu::DeviceType::Other => "GPU",
    };
    format!("{} [{}, {kind}]", info.name, info.backend)
}
