//! A Vulkan loader that passes everything on to the real one, but fails as other people's drivers do.
//!
//! `tests/all/faulty_driver.rs` compiles it. Files in the folder `MOCK_VULKAN_FOLDER` switch its faults on.

use std::collections::BTreeMap;
use std::ffi::{CStr, CString, c_char, c_int, c_void};
use std::path::PathBuf;
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::sync::{LazyLock, Mutex};

type Handle = usize;
type Function = *const c_void;

const OUT_OF_DEVICE_MEMORY: i32 = -2;
const INITIALIZATION_FAILED: i32 = -3;
const DEVICE_LOST: i32 = -4;
const RTLD_NOW: c_int = 2;

/// The device that was made last, and the one that is lost, until it is destroyed.
static LATEST: AtomicUsize = AtomicUsize::new(0);
static LOST: AtomicUsize = AtomicUsize::new(0);
/// The size of each allocation of device memory.
static ALLOCATIONS: Mutex<BTreeMap<u64, u64>> = Mutex::new(BTreeMap::new());

/// `VkMemoryAllocateInfo`, as far as its size.
#[repr(C)]
struct AllocateInfo {
    kind: i32,
    next: *const c_void,
    size: u64,
}

unsafe extern "C" {
    fn dlopen(path: *const c_char, flags: c_int) -> *mut c_void;
    fn dlsym(library: *mut c_void, name: *const c_char) -> *mut c_void;
}

fn switch(name: &str) -> PathBuf {
    PathBuf::from(std::env::var_os("MOCK_VULKAN_FOLDER").unwrap()).join(name)
}

/// The real loader's function of this name, whose type must be `F`.
unsafe fn real<F>(name: &CStr) -> F {
    static LOADER: LazyLock<usize> = LazyLock::new(|| {
        let path = CString::new(std::env::var("MOCK_VULKAN_LOADER").unwrap()).unwrap();
        unsafe { dlopen(path.as_ptr(), RTLD_NOW) as usize }
    });
    unsafe { std::mem::transmute_copy(&dlsym(*LOADER as *mut c_void, name.as_ptr())) }
}

unsafe fn look_up(finder: &CStr, owner: Handle, name: *const c_char) -> Function {
    let found = unsafe { real::<extern "C" fn(Handle, *const c_char) -> Function>(finder)(owner, name) };
    match unsafe { CStr::from_ptr(name) }.to_bytes() {
        _ if found.is_null() => found,
        b"vkGetDeviceProcAddr" => get_device_function as Function,
        b"vkCreateDevice" => create_device as Function,
        b"vkDestroyDevice" => destroy_device as Function,
        b"vkAllocateMemory" => allocate as Function,
        b"vkFreeMemory" => free as Function,
        b"vkQueueSubmit" => submit as Function,
        b"vkCreateSwapchainKHR" => create_swapchain as Function,
        _ => found,
    }
}

#[unsafe(export_name = "vkGetInstanceProcAddr")]
unsafe extern "C" fn get_instance_function(instance: Handle, name: *const c_char) -> Function {
    unsafe { look_up(c"vkGetInstanceProcAddr", instance, name) }
}

unsafe extern "C" fn get_device_function(device: Handle, name: *const c_char) -> Function {
    unsafe { look_up(c"vkGetDeviceProcAddr", device, name) }
}

/// As in Direct3D 12, no device can be made while a lost one lives.
unsafe extern "C" fn create_device(adapter: Handle, info: Handle, allocator: Handle, device: *mut Handle) -> i32 {
    if LOST.load(SeqCst) != 0 {
        std::fs::write(switch("refused-a-device"), "").unwrap();
        return DEVICE_LOST;
    }
    type Create = extern "C" fn(Handle, Handle, Handle, *mut Handle) -> i32;
    let result = unsafe { real::<Create>(c"vkCreateDevice")(adapter, info, allocator, device) };
    if result == 0 {
        LATEST.store(unsafe { *device }, SeqCst);
    }
    result
}

unsafe extern "C" fn destroy_device(device: Handle, allocator: Handle) {
    unsafe { real::<extern "C" fn(Handle, Handle)>(c"vkDestroyDevice")(device, allocator) };
    LOST.compare_exchange(device, 0, SeqCst, SeqCst).ok();
}

/// As on a card with the MiB that the file `memory` names. It is read each time, since another program may take some.
unsafe extern "C" fn allocate(device: Handle, info: *const AllocateInfo, allocator: Handle, memory: *mut u64) -> i32 {
    let limit = std::fs::read_to_string(switch("memory")).map_or(u64::MAX, |text| text.parse::<u64>().unwrap() << 20);
    let size = unsafe { (*info).size };
    let mut allocations = ALLOCATIONS.lock().unwrap();
    if allocations.values().sum::<u64>() + size > limit {
        return OUT_OF_DEVICE_MEMORY;
    }
    type Allocate = extern "C" fn(Handle, *const AllocateInfo, Handle, *mut u64) -> i32;
    let result = unsafe { real::<Allocate>(c"vkAllocateMemory")(device, info, allocator, memory) };
    if result == 0 {
        allocations.insert(unsafe { *memory }, size);
    }
    result
}

unsafe extern "C" fn free(device: Handle, memory: u64, allocator: Handle) {
    ALLOCATIONS.lock().unwrap().remove(&memory);
    unsafe { real::<extern "C" fn(Handle, u64, Handle)>(c"vkFreeMemory")(device, memory, allocator) };
}

unsafe extern "C" fn submit(queue: Handle, count: u32, work: Handle, fence: u64) -> i32 {
    type Submit = extern "C" fn(Handle, u32, Handle, u64) -> i32;
    let result = unsafe { real::<Submit>(c"vkQueueSubmit")(queue, count, work, fence) };
    if std::fs::remove_file(switch("lose-device")).is_ok() {
        LOST.store(LATEST.load(SeqCst), SeqCst);
    }
    if LOST.load(SeqCst) == 0 {
        return result;
    }
    // The real device is sound, and must not be at work on what is about to be freed.
    unsafe { real::<extern "C" fn(Handle) -> i32>(c"vkQueueWaitIdle")(queue) };
    DEVICE_LOST
}

/// As on a laptop whose screen is wired to its other GPU.
unsafe extern "C" fn create_swapchain(device: Handle, info: Handle, allocator: Handle, swapchain: Handle) -> i32 {
    if switch("no-swapchain").exists() {
        return INITIALIZATION_FAILED;
    }
    type Create = extern "C" fn(Handle, Handle, Handle, Handle) -> i32;
    unsafe { real::<Create>(c"vkCreateSwapchainKHR")(device, info, allocator, swapchain) }
}
