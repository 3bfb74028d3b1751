//! The tunable shape of the stepping kernel, and its defaults for each kind of adapter.

use std::fmt;
use std::str::FromStr;

use super::HALO;
use crate::engine::Gpu;

/// Overrides for the stepping kernel's shape, written as `generations=8,strip=32,workgroup=64`.
/// Whatever is left out is chosen for the adapter.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct KernelShape {
    generations: Option<u32>,
    strip: Option<u32>,
    workgroup: Option<u32>,
    unroll: Option<u32>,
}

impl KernelShape {
    /// Every part filled in as it would be on `gpu`.
    pub(crate) fn resolved(self, gpu: &Gpu) -> Self {
        let Shape { generations, strip, workgroup, unroll, .. } = Shape::new(gpu, self);
        Self { generations: Some(generations), strip: Some(strip), workgroup: Some(workgroup), unroll: Some(unroll) }
    }
}

impl FromStr for KernelShape {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let mut shape = Self::default();
        for setting in text.split(',').filter(|setting| !setting.is_empty()) {
            let (key, value) = setting.split_once('=').unwrap_or((setting, ""));
            let value: u32 = value.trim().parse().unwrap_or(0);
            let power_within = |least, most| value.is_power_of_two() && (least..=most).contains(&value);
            let (field, is_valid, allowed) = match key.trim() {
                "generations" => (&mut shape.generations, (1..=HALO).contains(&value), "from 1 to 16"),
                "strip" => (&mut shape.strip, power_within(8, 128), "a power of two from 8 to 128"),
                "workgroup" => (&mut shape.workgroup, power_within(8, 256), "a power of two from 8 to 256"),
                "unroll" => (&mut shape.unroll, power_within(1, 4), "1, 2 or 4"),
                _ => return Err(format!("`{key}` is not generations, strip, workgroup or unroll")),
            };
            *field = Some(is_valid.then_some(value).ok_or_else(|| format!("{key} must be {allowed}"))?);
        }
        Ok(shape)
    }
}

impl fmt::Display for KernelShape {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let parts = [
            ("generations", self.generations),
            ("strip", self.strip),
            ("workgroup", self.workgroup),
            ("unroll", self.unroll),
        ];
        let given: Vec<String> = parts.iter().filter_map(|(key, value)| Some(format!("{key}={}", (*value)?))).collect();
        out.pad(&given.join(","))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Shape {
    /// Generations in a full pass.
    pub(super) generations: u32,
    /// The most rows that one invocation finishes.
    pub(super) strip: u32,
    pub(super) workgroup: u32,
    /// Rows written out in the body of the kernel's loop.
    pub(super) unroll: u32,
    /// How many invocations keep the adapter busy. With fewer tiles than that, strips get shorter.
    pub(super) lanes: u32,
    /// The preferred number of tiles side by side in a texture.
    pub(super) columns: u32,
    /// A first guess at the tiles that one short submission can step.
    pub(super) slice: u32,
    pub(super) is_software: bool,
}

impl Shape {
    /// A stage holds 25 words, so a GPU's registers take few of them; short strips fill its lanes.
    pub(super) const HARDWARE: Self = Self {
        generations: 4,
        strip: 64,
        workgroup: 64,
        unroll: 2,
        lanes: 1 << 16,
        columns: 256,
        slice: 8192,
        is_software: false,
    };
    /// On a CPU the texture accesses are what costs, and narrow textures keep a tile's rows close.
    pub(super) const SOFTWARE: Self = Self {
        generations: 16,
        strip: 128,
        workgroup: 8,
        unroll: 2,
        lanes: 8,
        columns: 8,
        slice: 1024,
        is_software: true,
    };

    pub(super) fn new(gpu: &Gpu, given: KernelShape) -> Self {
        let cores = std::thread::available_parallelism().map_or(1, |cores| cores.get() as u32);
        let usual = if gpu.is_software() {
            Self { lanes: Self::SOFTWARE.lanes * cores, ..Self::SOFTWARE }
        } else {
            Self::HARDWARE
        };
        let limits = gpu.device.limits();
        let largest_workgroup = limits.max_compute_workgroup_size_x.min(limits.max_compute_invocations_per_workgroup);
        Self {
            generations: given.generations.unwrap_or(usual.generations),
            strip: given.strip.unwrap_or(usual.strip),
            workgroup: given.workgroup.unwrap_or(usual.workgroup).min(largest_workgroup),
            unroll: given.unroll.unwrap_or(usual.unroll),
            ..usual
        }
    }

    /// Into how many strips, as a power of two, to cut each of so many tiles.
    pub(super) fn strip_bits(self, tiles: u32) -> u32 {
        // A strip also has to run through the rows above and below it, so it must not get too short.
        let shortest = self.generations.next_power_of_two().max(8).min(self.strip);
        let wanted = self.lanes.div_ceil(tiles.max(1)).next_power_of_two();
        wanted.clamp(super::TILE as u32 / self.strip, super::TILE as u32 / shortest).ilog2()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::{Engine, GpuEngine, ReferenceEngine};
    use crate::life::{Progress, Rect, Soup, Start};

    /// Without this, a machine with only a software adapter would never run the other shape.
    #[test]
    fn both_usual_shapes_are_exact_on_this_adapter() {
        let gpu = Gpu::open(None).unwrap();
        for rule in ["B3/S23", "B3/S23:T300,150", "B026/S1:P290,131"] {
            let soup = Soup { area: Rect::new(-150, -70, 149, -40), density: 0.4, seed: 1 };
            let run = |engine: &mut dyn Engine| {
                engine.load(&Start::new(soup.cells(), &rule.parse().unwrap(), 0), &Progress::default()).unwrap();
                engine.advance(101).unwrap();
                (engine.summary().unwrap(), engine.cells(Rect::WORLD).unwrap())
            };
            let expected = run(&mut ReferenceEngine::default());
            for shape in [Shape::HARDWARE, Shape::SOFTWARE] {
                assert_eq!(
                    run(&mut GpuEngine::with_shape(&gpu, shape, 1 << 30).unwrap()),
                    expected,
                    "{rule} in {shape:?}"
                );
            }
        }
    }
}
