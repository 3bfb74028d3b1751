//! An open GPU, with its faults turned into errors.

mod adapters;
#[cfg(test)]
mod faults;
mod panics;
mod uploads;

use std::any::Any;
use std::sync::mpsc::{Receiver, channel};
use std::sync::{Arc, Mutex, OnceLock, PoisonError, Weak};
use std::time::{Duration, Instant};

pub(super) use adapters::may_have_gpu;
use adapters::open_best;
pub(crate) use adapters::{describe_adapter, list_adapters};
pub(crate) use panics::{catch_quietly, silence_caught_panics};

use super::error::EngineError;
use super::resources::readback_buffer;

/// Beside a window, a wait looks at the device after a sixteenth of the time so far, within these limits.
const POLL_INTERVALS: [Duration; 2] = [Duration::from_micros(20), Duration::from_micros(500)];

/// Commands that have been submitted, and will fill a buffer for the host.
pub(super) struct Reading {
    submission: wgpu::SubmissionIndex,
    buffer: wgpu::Buffer,
    /// Behind a lock only so that an engine is `Sync`.
    mapped: Mutex<Receiver<Result<(), wgpu::BufferAsyncError>>>,
}

/// An open graphics device. Clones are the same device.
#[derive(Clone)]
pub struct Gpu {
    pub(crate) adapter: wgpu::Adapter,
    pub(crate) device: wgpu::Device,
    pub(crate) queue: wgpu::Queue,
    /// What the engines on this device have in common: their compiled kernels.
    shared: Arc<Mutex<Vec<Arc<dyn Any + Send + Sync>>>>,
    /// Whether a window presents frames from it.
    has_window: bool,
    #[cfg(test)]
    pub(super) faults: Arc<faults::Faults>,
    /// Held while work is handed to the queue. It is dropped after the device, which [`GpuWatch`] relies on.
    submitting: Arc<Mutex<()>>,
    /// The first fault. After one, nothing on the device can be trusted.
    fault: Arc<OnceLock<String>>,
}

/// Tells whether a device is still in use, without keeping it so.
pub(crate) struct GpuWatch(Weak<Mutex<()>>);

impl GpuWatch {
    pub(crate) fn is_held(&self) -> bool {
        self.0.strong_count() > 0
    }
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
        open_best(wgpu::InstanceDescriptor::new_without_display_handle, name, |_, adapter| {
            Self::on(adapter, limits(adapter))
        })
    }

    /// Opens the best adapter that `connect` can put to work in a window. That fails with the cause.
    pub(crate) fn open_for_window<T>(
        descriptor: impl Fn() -> wgpu::InstanceDescriptor,
        name: Option<&str>,
        mut connect: impl FnMut(&wgpu::Instance, &Self) -> Result<T, String>,
    ) -> Result<(Self, T), EngineError> {
        open_best(descriptor, name, |instance, adapter| {
            let gpu = Self { has_window: true, ..Self::on(adapter, adapter.limits())? };
            let connected = connect(instance, &gpu).map_err(|cause| {
                EngineError::NoAdapter(format!(
                    "{} cannot draw in the window ({cause}); update its driver or try another --adapter",
                    gpu.name()
                ))
            })?;
            Ok((gpu, connected))
        })
    }

    fn on(adapter: &wgpu::Adapter, required_limits: wgpu::Limits) -> Result<Self, EngineError> {
        let info = adapter.get_info();
        log::info!("opening {}, with the driver {} {}", describe_adapter(&info), info.driver, info.driver_info);
        let descriptor = wgpu::DeviceDescriptor {
            label: Some("Lifescope"),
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
        let on_error = fault.clone();
        let on_loss = fault.clone();
        device.on_uncaptured_error(Arc::new(move |error: wgpu::Error| {
            log::error!("{error}");
            on_error.set(error.to_string()).ok();
        }));
        device.set_device_lost_callback(move |reason, detail| {
            drop(on_loss.set(format!("{reason:?} {detail}").trim().into()))
        });
        Ok(Self {
            adapter: adapter.clone(),
            device,
            queue,
            shared: Arc::default(),
            has_window: false,
            #[cfg(test)]
            faults: Arc::default(),
            submitting: Arc::default(),
            fault,
        })
    }

    /// The one `T` that this device keeps for its users.
    pub(super) fn shared<T: Any + Default + Send + Sync>(&self) -> Arc<T> {
        let mut shared = self.shared.lock().unwrap_or_else(PoisonError::into_inner);
        shared.iter().find_map(|kept| kept.clone().downcast().ok()).unwrap_or_else(|| {
            let fresh = Arc::<T>::default();
            shared.push(fresh.clone());
            fresh
        })
    }

    pub(super) fn limits(&self) -> wgpu::Limits {
        let limits = self.device.limits();
        #[cfg(test)]
        let limits = self.faults.alter_limits(limits);
        limits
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

    pub(crate) fn watch(&self) -> GpuWatch {
        GpuWatch(Arc::downgrade(&self.submitting))
    }

    /// Makes the `nth` submission from now come back empty, which loses the device.
    #[cfg(test)]
    pub(crate) fn lose_at_submission(&self, nth: i64) {
        self.faults.dropped_submission.set(nth);
    }

    /// Has each kernel compiled from what `alter` makes of its name and source.
    #[cfg(test)]
    pub(crate) fn miscompile(&self, alter: fn(&str, String) -> String) {
        self.faults.miscompile.set(alter).unwrap();
    }

    /// Makes every allocation from the `nth` from now on fail, or none.
    #[cfg(test)]
    pub(crate) fn run_out_of_memory_at(&self, nth: Option<i64>) {
        self.faults.failed_allocation.set(nth.unwrap_or(0));
        self.faults.stays_full.store(nth.is_some(), std::sync::atomic::Ordering::Relaxed);
    }

    /// Whether the shaders run on the CPU.
    pub(crate) fn is_software(&self) -> bool {
        self.adapter.get_info().device_type == wgpu::DeviceType::Cpu
    }

    pub(crate) fn check(&self) -> Result<(), EngineError> {
        self.fault.get().map_or(Ok(()), |fault| Err(EngineError::DeviceLost(fault.clone())))
    }

    pub(crate) fn lose(&self, cause: impl ToString) -> EngineError {
        let cause = self.fault.get_or_init(|| cause.to_string());
        log::error!("the device is lost: {cause}");
        EngineError::DeviceLost(cause.clone())
    }

    /// Makes resources whose size the user controls: running out of memory is an error, not a fault.
    pub(crate) fn allocate<T>(&self, create: impl FnOnce(&wgpu::Device) -> T) -> Result<T, EngineError> {
        self.check()?;
        #[cfg(test)]
        self.faults.count_allocation()?;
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

    /// Makes a shader and its pipeline. A driver that fails at it is still fit for others, so that is no fault.
    pub(super) fn compile<T>(&self, create: impl FnOnce(&wgpu::Device) -> T) -> Result<T, String> {
        let filters = [wgpu::ErrorFilter::Validation, wgpu::ErrorFilter::Internal, wgpu::ErrorFilter::OutOfMemory];
        let scopes = filters.map(|filter| self.device.push_error_scope(filter));
        let created = catch_quietly(|| create(&self.device));
        let errors: Vec<_> = scopes.into_iter().rev().filter_map(|scope| pollster::block_on(scope.pop())).collect();
        match errors.first() {
            Some(error) => Err(error.to_string().split_whitespace().take(60).collect::<Vec<_>>().join(" ")),
            None => created,
        }
    }

    fn submit(&self, encoders: Vec<wgpu::CommandEncoder>) -> Result<wgpu::SubmissionIndex, EngineError> {
        self.check()?;
        self.guard(|| {
            self.without_submissions(|| self.queue.submit(encoders.into_iter().map(wgpu::CommandEncoder::finish)))
        })
    }

    /// Submits the commands and waits until the device has finished them.
    pub(crate) fn run(&self, encoder: wgpu::CommandEncoder) -> Result<(), EngineError> {
        let (sender, finished) = channel();
        encoder.on_submitted_work_done(move || sender.send(()).unwrap_or_default());
        self.wait(self.submit(vec![encoder])?, &finished)
    }

    /// Frees what has been destroyed.
    pub(crate) fn flush(&self) -> Result<(), EngineError> {
        self.run(self.encoder("flush"))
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
        self.finish_reading(self.submit_to_read(vec![encoder], buffer.clone())?, take)
    }

    /// Submits commands that fill `buffer`, and does not wait for them.
    pub(super) fn submit_to_read(
        &self,
        encoders: Vec<wgpu::CommandEncoder>,
        buffer: wgpu::Buffer,
    ) -> Result<Reading, EngineError> {
        #[cfg(test)]
        let encoders = if self.faults.drops_submission() { vec![self.encoder("dropped")] } else { encoders };
        let (sender, mapped) = channel();
        if let Some(last) = encoders.last() {
            last.map_buffer_on_submit(&buffer, wgpu::MapMode::Read, .., move |result| drop(sender.send(result)));
        }
        Ok(Reading { submission: self.submit(encoders)?, buffer, mapped: Mutex::new(mapped) })
    }

    /// Waits for the buffer, and hands its bytes to `take`.
    pub(super) fn finish_reading<T>(&self, reading: Reading, take: impl FnOnce(&[u8]) -> T) -> Result<T, EngineError> {
        let mapped = reading.mapped.into_inner().unwrap_or_else(PoisonError::into_inner);
        self.wait(reading.submission, &mapped)?.map_err(|error| self.lose(error))?;
        let bytes = reading.buffer.get_mapped_range(..).map_err(|error| self.lose(error))?;
        Ok(take(&bytes))
    }

    pub(crate) fn readback_buffer(&self, size: u64) -> Result<wgpu::Buffer, EngineError> {
        self.allocate(|device| readback_buffer(device, size))
    }

    pub(crate) fn encoder(&self, label: &str) -> wgpu::CommandEncoder {
        self.device.create_command_encoder(&wgpu::CommandEncoderDescriptor { label: Some(label) })
    }

    /// Waits for a submission, and gives what its callback sends. Another thread's poll may be the one that calls that.
    fn wait<T>(&self, submission: wgpu::SubmissionIndex, callback: &Receiver<T>) -> Result<T, EngineError> {
        let began = Instant::now();
        // A blocking poll holds a lock that presenting a frame needs, and one with a timeout can
        // panic beside another thread's poll. So beside a window this sleeps between short polls.
        let poll = match self.has_window {
            true => wgpu::PollType::Poll,
            false => wgpu::PollType::Wait { submission_index: Some(submission), timeout: None },
        };
        loop {
            self.guard(|| self.device.poll(poll.clone()))?.map_err(|error| self.lose(error))?;
            self.check()?;
            match callback.recv_timeout((began.elapsed() / 16).clamp(POLL_INTERVALS[0], POLL_INTERVALS[1])) {
                Ok(sent) => return Ok(sent),
                Err(std::sync::mpsc::RecvTimeoutError::Timeout) => {}
                Err(error) => return Err(self.lose(error)),
            }
        }
    }

    /// Makes calls into wgpu that panic, instead of failing, when the device is lost under them.
    pub(crate) fn guard<T>(&self, calls: impl FnOnce() -> T) -> Result<T, EngineError> {
        catch_quietly(calls).map_err(|cause| self.lose(cause))
    }
}
