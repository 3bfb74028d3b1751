//! The user's overrides for the choice of stepping kernels.

use std::fmt;
use std::str::FromStr;

use super::device::Gpu;
use super::vectors::Vectors;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Preset {
    Hardware,
    Software,
}

/// Overrides for the stepping kernel's shape, written as `preset=hardware,generations=8` or
/// `strip=32,workgroup=64`, or `vectors=avx2` for the CPU. Whatever is left out is chosen for the machine.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct KernelShape {
    pub(super) preset: Option<Preset>,
    pub(super) generations: Option<u32>,
    pub(super) strip: Option<u32>,
    pub(super) workgroup: Option<u32>,
    pub(super) unroll: Option<u32>,
    pub(super) vectors: Option<Vectors>,
}

impl KernelShape {
    /// Whether the choices on `gpu` are those for a software adapter.
    pub(crate) fn is_software_on(self, gpu: &Gpu) -> bool {
        self.preset.map_or(gpu.is_software(), |preset| preset == Preset::Software)
    }
}

impl FromStr for KernelShape {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let mut shape = Self::default();
        for setting in text.split(',').filter(|setting| !setting.is_empty()) {
            let (key, value) = setting.split_once('=').unwrap_or((setting, ""));
            if key.trim() == "preset" {
                shape.preset = Some(match value.trim() {
                    "hardware" => Preset::Hardware,
                    "software" => Preset::Software,
                    _ => return Err("preset must be hardware or software".into()),
                });
                continue;
            }
            if key.trim() == "vectors" {
                let vectors: Vectors =
                    value.trim().parse().map_err(|_| "vectors must be avx512, avx2, neon or plain")?;
                let present = vectors.are_present().then_some(vectors);
                shape.vectors = Some(present.ok_or_else(|| format!("this processor does not have {vectors}"))?);
                continue;
            }
            let value: u32 = value.trim().parse().unwrap_or(0);
            let power_within = |least, most| value.is_power_of_two() && (least..=most).contains(&value);
            let (field, is_valid, allowed) = match key.trim() {
                "generations" => (&mut shape.generations, (1..=16).contains(&value), "from 1 to 16"),
                "strip" => (&mut shape.strip, power_within(8, 128), "a power of two from 8 to 128"),
                "workgroup" => (&mut shape.workgroup, power_within(8, 256), "a power of two from 8 to 256"),
                "unroll" => (&mut shape.unroll, power_within(1, 4), "1, 2 or 4"),
                _ => return Err(format!("`{key}` is not preset, generations, strip, workgroup, unroll or vectors")),
            };
            *field = Some(is_valid.then_some(value).ok_or_else(|| format!("{key} must be {allowed}"))?);
        }
        Ok(shape)
    }
}

impl fmt::Display for KernelShape {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let preset = self.preset.map(|preset| format!("preset={preset:?}").to_lowercase());
        let parts = [
            ("generations", self.generations),
            ("strip", self.strip),
            ("workgroup", self.workgroup),
            ("unroll", self.unroll),
        ];
        let given = parts.iter().filter_map(|(key, value)| Some(format!("{key}={}", (*value)?)));
        let vectors = self.vectors.map(|vectors| format!("vectors={vectors}"));
        out.pad(&preset.into_iter().chain(given).chain(vectors).collect::<Vec<_>>().join(","))
    }
}
