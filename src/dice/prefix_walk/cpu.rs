//! Bit deposit and extract, with the processor's own instructions where those are fast.
//!
//! This is the one place that asks about the processor.
#![allow(unsafe_code)]

use std::sync::LazyLock;

use super::strided_mask::{Stride, StridedMask};

/// Set to 1, it forces the portable path, for tests and the benchmark.
const PORTABLE_VARIABLE: &str = "PUZZLELAB_PORTABLE";

pub trait BitOps: Copy {
    /// Spreads the low bits of `bits` over the set bits of the mask, as `pdep` does.
    fn deposit(self, bits: u64, strided: StridedMask, stride: &Stride) -> u64;
    /// Packs the bits of `bits` under the mask into the low end, as `pext` does.
    fn extract(self, bits: u64, strided: StridedMask, stride: &Stride) -> u64;
    /// Runs a kernel as a function of its own, which is compiled once for all that call it.
    fn call<K: Kernel>(self, kernel: K) -> K::Output;
}

/// Work that is compiled once per kind of processor. `run`, and all that it
/// calls on the way to [`BitOps`], must be `#[inline(always)]`; so no closures.
pub trait Kernel {
    type Output;
    fn run(self, ops: impl BitOps) -> Self::Output;
}

/// Which instructions to use, of those that the processor turns out to have.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Cpu {
    /// BMI2 and AVX2, or else as `Portable`.
    Native,
    Portable,
}

impl Cpu {
    pub fn detect() -> Self {
        static DETECTED: LazyLock<Cpu> = LazyLock::new(|| {
            let is_forced = std::env::var_os(PORTABLE_VARIABLE).is_some_and(|value| value == "1");
            let is_slow = vendor_and_signature()
                .is_some_and(|(vendor, signature)| has_slow_bmi2(&vendor, family(signature)));
            if is_forced || is_slow { Cpu::Portable } else { Cpu::Native }
        });
        *DETECTED
    }

    pub fn run<K: Kernel>(self, kernel: K) -> K::Output {
        match self {
            #[cfg(target_arch = "x86_64")]
            // SAFETY: the guard has found every feature that `x86::run` enables.
            Self::Native if x86::is_supported() => unsafe { x86::run(kernel) },
            Self::Native | Self::Portable => kernel.run(Portable),
        }
    }
}

/// Before Zen 3, AMD's deposit and extract are microcode that loops over the mask. Hygon's
/// processors derive from the first Zen.
pub fn has_slow_bmi2(vendor: &[u8], family: u32) -> bool {
    const ZEN_3: u32 = 0x19;
    vendor == b"HygonGenuine" || (vendor == b"AuthenticAMD" && family < ZEN_3)
}

pub fn family(signature: u32) -> u32 {
    match signature >> 8 & 0xF {
        0xF => 0xF + (signature >> 20 & 0xFF),
        base => base,
    }
}

/// The vendor's name and the signature of an x86 processor.
#[cfg(target_arch = "x86_64")]
fn vendor_and_signature() -> Option<(Vec<u8>, u32)> {
    use std::arch::x86_64::__cpuid;
    let name = __cpuid(0);
    Some(([name.ebx, name.edx, name.ecx].map(u32::to_le_bytes).concat(), __cpuid(1).eax))
}

#[cfg(not(target_arch = "x86_64"))]
fn vendor_and_signature() -> Option<(Vec<u8>, u32)> {
    None
}

#[derive(Clone, Copy)]
struct Portable;

impl BitOps for Portable {
    #[inline(always)]
    fn deposit(self, bits: u64, strided: StridedMask, stride: &Stride) -> u64 {
        stride.deposit(bits, strided)
    }

    #[inline(always)]
    fn extract(self, bits: u64, strided: StridedMask, stride: &Stride) -> u64 {
        stride.extract(bits, strided)
    }

    #[inline(never)]
    fn call<K: Kernel>(self, kernel: K) -> K::Output {
        kernel.run(self)
    }
}

#[cfg(target_arch = "x86_64")]
mod x86 {
    use std::arch::x86_64::{_pdep_u64, _pext_u64};

    use super::{Kernel, Stride, StridedMask};

    /// Exists only inside [`run`], so holding one proves that the processor has its features.
    #[derive(Clone, Copy)]
    struct Bmi2;

    impl super::BitOps for Bmi2 {
        #[inline(always)]
        fn deposit(self, bits: u64, strided: StridedMask, _: &Stride) -> u64 {
            // SAFETY: see `Bmi2`.
            unsafe { _pdep_u64(bits, strided.mask) }
        }

        #[inline(always)]
        fn extract(self, bits: u64, strided: StridedMask, _: &Stride) -> u64 {
            // SAFETY: see `Bmi2`.
            unsafe { _pext_u64(bits, strided.mask) }
        }

        #[inline(always)]
        fn call<K: Kernel>(self, kernel: K) -> K::Output {
            // SAFETY: see `Bmi2`.
            unsafe { run(kernel) }
        }
    }

    pub fn is_supported() -> bool {
        is_x86_feature_detected!("bmi1")
            && is_x86_feature_detected!("bmi2")
            && is_x86_feature_detected!("popcnt")
            && is_x86_feature_detected!("lzcnt")
            && is_x86_feature_detected!("avx2")
    }

    #[inline(never)]
    #[target_feature(enable = "bmi1,bmi2,popcnt,lzcnt,avx2")]
    pub fn run<K: Kernel>(kernel: K) -> K::Output {
        kernel.run(Bmi2)
    }
}
