//! A compiled program in executable memory.

use std::ops::Range;

use memmap2::{Mmap, MmapMut};

use super::plane::{MAX_ROWS, Plane};
use super::program::Program;
use super::registers::allocate;
use super::{arm, x86};
use crate::engine::vectors::Vectors;

/// It takes the planes to read and to write, scratch memory, and the number of vectors, which is not 0.
/// Under System V no vector register has to be preserved, so that is used on Windows too.
#[cfg(target_arch = "x86_64")]
type Function = unsafe extern "sysv64" fn(*const Plane, *mut Plane, *mut u64, usize);
#[cfg(not(target_arch = "x86_64"))]
type Function = unsafe extern "C" fn(*const Plane, *mut Plane, *mut u64, usize);

/// The words of the widest vector.
const ALIGNMENT: usize = 8;

pub(super) struct MachineCode {
    memory: Mmap,
    planes: usize,
    /// A vector has `2^vector_level` rows.
    vector_level: u32,
    scratch_words: usize,
}

/// The code for a program, the bytes of its vectors, and those of its scratch memory.
fn assemble(program: &Program, vectors: Vectors) -> Option<(Vec<u8>, usize, usize)> {
    let (registers, vector_bytes) = match vectors {
        Vectors::Avx512 => (32, 64),
        Vectors::Avx2 => (16, 32),
        Vectors::Neon => (arm::REGISTERS, 16),
        Vectors::Plain => return None,
    };
    let (body, scratch_bytes) = allocate(program, registers, vector_bytes.into());
    let code = if vectors == Vectors::Neon { arm::encode(&body)? } else { x86::encode(&body, vector_bytes) };
    Some((code, vector_bytes.into(), scratch_bytes))
}

impl MachineCode {
    /// `None` if the processor lacks the vectors, or the system lets no program make code.
    pub(super) fn compile(program: &Program, vectors: Vectors) -> Option<Self> {
        let (code, vector_bytes, scratch_bytes) = assemble(program, vectors).filter(|_| vectors.are_present())?;
        let mut memory = MmapMut::map_anon(code.len()).ok()?;
        memory.copy_from_slice(&code);
        let memory = memory.make_exec().ok().filter(|memory| flush_instruction_cache(memory))?;
        let scratch_words = scratch_bytes / 8;
        Some(Self { memory, planes: program.planes, vector_level: (vector_bytes / 8).ilog2(), scratch_words })
    }

    #[inline(always)]
    pub(super) fn run(&self, from: &[Plane], to: &mut [Plane], rows: Range<usize>, scratch: &mut Vec<u64>) {
        let vectors = rows.len().div_ceil(1 << self.vector_level);
        assert!(from.len() == self.planes && to.len() == self.planes && vectors > 0);
        assert!(rows.start + (vectors << self.vector_level) <= MAX_ROWS);
        scratch.resize(self.scratch_words + ALIGNMENT, 0);
        let misalignment = scratch.as_ptr().addr() / 8 % ALIGNMENT;
        let aligned = scratch[ALIGNMENT - misalignment..].as_mut_ptr();
        // SAFETY: the memory holds a function of this type for this processor. It reads at most a word past the rows
        // of `from`, which is their margin, and writes only to the rows of `to` and to its share of `scratch`.
        unsafe {
            let function = std::mem::transmute::<*const u8, Function>(self.memory.as_ptr());
            function(
                from.as_ptr().byte_add(8 * rows.start),
                to.as_mut_ptr().byte_add(8 * rows.start),
                aligned,
                vectors,
            );
        }
    }
}

/// Whether the processor is now sure to see the new code. Linux sees to that when a page becomes executable.
fn flush_instruction_cache(code: &[u8]) -> bool {
    #[cfg(target_os = "macos")]
    {
        unsafe extern "C" {
            fn sys_icache_invalidate(start: *const u8, length: usize);
        }
        // SAFETY: the memory is mapped.
        unsafe { sys_icache_invalidate(code.as_ptr(), code.len()) };
    }
    !code.is_empty() && cfg!(any(target_arch = "x86_64", target_os = "linux", target_os = "macos"))
}
