//! Finds the adapters that can run the engine, and picks one.

use std::path::Path;

use crate::engine::error::EngineError;

/// The storage buffers that a kernel can have bound.
const STORAGE_BUFFERS: u32 = 7;
/// Of the memory that the system has set aside for this program on the adapter.
const MAX_PERCENT_OF_MEMORY: u8 = 95;
/// The kernel's own drivers, NVIDIA's, Windows' for its Linux, and Arm's.
const GPU_DEVICE_FILES: [&str; 5] = ["/dev/dri", "/dev/nvidiactl", "/dev/nvhost-ctrl", "/dev/dxg", "/dev/mali0"];
const DRIVER_ADVICE: &str =
    "install a graphics driver (on Debian and Ubuntu: apt install mesa-vulkan-drivers libvulkan1)";

impl EngineError {
    pub(crate) fn no_adapter() -> Self {
        Self::NoAdapter(format!("no graphics adapter was found; {DRIVER_ADVICE}"))
    }
}

fn instance(backends: wgpu::Backends, descriptor: wgpu::InstanceDescriptor) -> wgpu::Instance {
    let mut descriptor = wgpu::InstanceDescriptor { backends, ..descriptor.with_env() };
    // The check costs a dispatch of its own, and our shaders write every indirect size themselves.
    descriptor.flags.remove(wgpu::InstanceFlags::VALIDATION_INDIRECT_CALL);
    // Some drivers swap instead of refusing, and would give a graphics card no limit at all.
    descriptor.memory_budget_thresholds.for_resource_creation = Some(MAX_PERCENT_OF_MEMORY);
    wgpu::Instance::new(descriptor)
}

/// The adapters that can run the engine, best first.
fn capable_adapters(instance: &wgpu::Instance) -> Vec<wgpu::Adapter> {
    let needed = wgpu::DownlevelFlags::COMPUTE_SHADERS | wgpu::DownlevelFlags::INDIRECT_EXECUTION;
    let mut adapters = pollster::block_on(instance.enumerate_adapters(wgpu::Backends::all()));
    adapters.retain(|adapter| {
        adapter.get_downlevel_capabilities().flags.contains(needed)
            && adapter.limits().max_storage_buffers_per_shader_stage >= STORAGE_BUFFERS
    });
    adapters.sort_by_key(|adapter| {
        let info = adapter.get_info();
        let kinds = [wgpu::DeviceType::DiscreteGpu, wgpu::DeviceType::IntegratedGpu];
        let kind = kinds.iter().position(|&kind| kind == info.device_type).unwrap_or(kinds.len());
        (info.device_type == wgpu::DeviceType::Cpu, info.backend == wgpu::Backend::Gl, kind)
    });
    adapters
}

/// Whether a driver could find a real GPU. Without one, OpenGL has nothing better to offer, and warns that it has not.
pub(in crate::engine) fn may_have_gpu() -> bool {
    !cfg!(target_os = "linux") || GPU_DEVICE_FILES.iter().any(|file| Path::new(file).exists())
}

/// Any real GPU comes before a software adapter. OpenGL is slow to start, so it is asked only once its turn has come.
fn in_order<A>(
    modern: Vec<A>,
    opengl: impl FnOnce() -> Vec<A>,
    is_software: fn(&A) -> bool,
    may_have_gpu: bool,
) -> impl Iterator<Item = A> {
    let (mut later, first): (Vec<A>, Vec<A>) = modern.into_iter().partition(|it| may_have_gpu && is_software(it));
    let rest = std::iter::once_with(move || {
        later.extend(opengl());
        later.sort_by_key(is_software);
        later
    });
    first.into_iter().chain(rest.flatten())
}

/// Tries the adapters whose names contain `name`, best first, until `open` succeeds. Else gives the first failure.
pub(super) fn open_best<T>(
    descriptor: impl Fn() -> wgpu::InstanceDescriptor,
    name: Option<&str>,
    mut open: impl FnMut(&wgpu::Instance, &wgpu::Adapter) -> Result<T, EngineError>,
) -> Result<T, EngineError> {
    let find = |backends: wgpu::Backends| -> Vec<_> {
        let instance = instance(backends, descriptor());
        capable_adapters(&instance).into_iter().map(|adapter| (instance.clone(), adapter)).collect()
    };
    let chosen = wgpu::Backends::from_env();
    let modern = find(chosen.unwrap_or(wgpu::Backends::PRIMARY));
    let opengl = || if chosen.is_none() { find(wgpu::Backends::GL) } else { Vec::new() };
    let wanted = name.unwrap_or_default();
    let mut has_found_any = false;
    let mut first_failure = None;
    for (instance, adapter) in
        in_order(modern, opengl, |it| it.1.get_info().device_type == wgpu::DeviceType::Cpu, may_have_gpu())
    {
        let description = describe_adapter(&adapter.get_info());
        log::debug!("found {description}");
        has_found_any = true;
        if description.to_lowercase().contains(&wanted.to_lowercase()) {
            match open(&instance, &adapter) {
                Ok(opened) => return Ok(opened),
                Err(error) => {
                    log::warn!("{error}");
                    first_failure.get_or_insert(error);
                }
            }
        }
    }
    let missing = format!("no adapter's name contains `{wanted}`; `lifescope adapters` lists them");
    Err(first_failure.unwrap_or(if has_found_any {
        EngineError::NoAdapter(missing)
    } else {
        EngineError::no_adapter()
    }))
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

#[cfg(test)]
mod tests {
    use super::*;

    fn is_software(name: &&str) -> bool {
        name.ends_with("software")
    }

    #[test]
    fn a_gpu_that_has_only_opengl_comes_before_any_software_adapter() {
        let order = in_order(vec!["Vulkan software"], || vec!["GL card", "GL software"], is_software, true);
        assert_eq!(order.collect::<Vec<_>>(), ["GL card", "Vulkan software", "GL software"]);
    }

    #[test]
    fn opengl_is_not_started_while_it_could_offer_nothing_better() {
        let first =
            |modern, may_have_gpu| in_order(modern, || panic!("OpenGL was started"), is_software, may_have_gpu).next();
        assert_eq!(first(vec!["Vulkan card", "Vulkan software"], true), Some("Vulkan card"));
        assert_eq!(first(vec!["Vulkan software"], false), Some("Vulkan software"));
    }
}
