//! Bit deposit and extract, with the processor's own instructions where it has them.
//!
//! This is the crate's only unsafe code.
#![allow(unsafe_code)]

pub trait BitOps: Copy {
    /// Spreads the low bits of `bits` over the set bits of `mask`.
    fn deposit(self, bits: u64, mask: u64) -> u64;
    /// Packs the bits of `bits` under `mask` into the low end.
    fn extract(self, bits: u64, mask: u64) -> u64;
}

/// Work that is compiled once per kind of processor. `run`, and all that it
/// calls on the way to [`BitOps`], must be `#[inline(always)]`; so no closures.
pub trait Kernel {
    type Output;
    fn run(self, ops: impl BitOps) -> Self::Output;
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Cpu {
    Detect,
    #[cfg_attr(not(test), expect(dead_code, reason = "tests compare the two paths"))]
    Portable,
}

impl Cpu {
    pub fn run<K: Kernel>(self, kernel: K) -> K::Output {
        match self {
            #[cfg(target_arch = "x86_64")]
            // SAFETY: the guard has found every feature that `x86::run` enables.
            Self::Detect if x86::is_supported() => unsafe { x86::run(kernel) },
            Self::Detect | Self::Portable => kernel.run(Portable),
        }
    }
}

#[derive(Clone, Copy)]
struct Portable;

impl BitOps for Portable {
    #[inline]
    fn deposit(self, mut bits: u64, mut mask: u64) -> u64 {
        let mut spread = 0;
        while mask != 0 && bits != 0 {
            spread |= (mask & mask.wrapping_neg()) * (bits & 1);
            bits >>= 1;
            mask &= mask - 1;
        }
        spread
    }

    #[inline]
    fn extract(self, bits: u64, mask: u64) -> u64 {
        let mut rest = bits & mask;
        let mut packed = 0;
        while rest != 0 {
            packed |= 1 << (mask & (rest - 1) & !rest).count_ones();
            rest &= rest - 1;
        }
        packed
    }
}

#[cfg(target_arch = "x86_64")]
mod x86 {
    use std::arch::x86_64::{_pdep_u64, _pext_u64};

    /// Exists only inside [`run`], so holding one proves that the processor has BMI2.
    #[derive(Clone, Copy)]
    struct Bmi2;

    impl super::BitOps for Bmi2 {
        #[inline(always)]
        fn deposit(self, bits: u64, mask: u64) -> u64 {
            // SAFETY: see `Bmi2`.
            unsafe { _pdep_u64(bits, mask) }
        }

        #[inline(always)]
        fn extract(self, bits: u64, mask: u64) -> u64 {
            // SAFETY: see `Bmi2`.
            unsafe { _pext_u64(bits, mask) }
        }
    }

    pub fn is_supported() -> bool {
        is_x86_feature_detected!("bmi1")
            && is_x86_feature_detected!("bmi2")
            && is_x86_feature_detected!("popcnt")
            && is_x86_feature_detected!("lzcnt")
            && is_x86_feature_detected!("avx2")
    }

    #[target_feature(enable = "bmi1,bmi2,popcnt,lzcnt,avx2")]
    pub fn run<K: super::Kernel>(kernel: K) -> K::Output {
        kernel.run(Bmi2)
    }
}
