//! The engines that advance cells, behind one contract: [`Engine`].

mod auto;
mod bit_set;
mod circuit;
mod contract;
mod counts;
mod cpu;
mod device;
mod error;
mod factory;
mod frame;
mod gpu;
mod hashlife;
mod helpers;
mod kernel_shape;
mod reference;
mod resources;
mod setup;
mod shader;
mod vectors;

pub use auto::AutoEngine;
pub(crate) use auto::is_opening_a_gpu;
pub use contract::{Engine, EngineKind, GpuTraffic, Summary};
pub(crate) use contract::{advance_to, cells_within, check_generation, snapshot};
pub use counts::Counts;
pub use device::Gpu;
pub(crate) use device::{GpuWatch, catch_quietly, describe_adapter, list_adapters, silence_caught_panics};
pub use error::EngineError;
pub(crate) use error::format_bytes;
pub(crate) use frame::Frame;
pub use gpu::{GpuEngine, shader_variants};
pub use hashlife::HashLife;
pub use kernel_shape::KernelShape;
pub use reference::ReferenceEngine;
pub(crate) use resources::{flat_texture, pipeline_layout};
pub use setup::EngineSetup;
pub(crate) use shader::Shader;
