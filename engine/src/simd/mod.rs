//! Vector instructions. Each function here gives the same bits on every processor, and with none.
//!
//! Code that takes a [`Simd`] token must be `#[inline(always)]` all the way up to its `dispatch!`,
//! or it is compiled without the token's instructions.

mod floats;
mod shorts;

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u8x64, u16x8};

pub(crate) use floats::{Floats, Stored};
pub(crate) use shorts::Shorts;

/// One bit for each byte that is `least` or more.
///
/// The scans are too short to pay for choosing instructions at run time, so they use those that
/// every processor of the kind has.
#[inline]
pub(crate) fn at_least(bytes: &[u8; 64], least: u8) -> u64 {
    dispatch!(Level::baseline(), simd => {
        u8x64::load_array_ref(simd, bytes).simd_ge(least).to_bitmask()
    })
}

/// The greatest byte.
#[inline]
pub(crate) fn greatest(blocks: &[[u8; 64]]) -> u8 {
    dispatch!(Level::baseline(), simd => {
        let mut top = u8x64::splat(simd, 0);
        for block in blocks {
            top = top.max(u8x64::load_array_ref(simd, block));
        }
        top.reduce_max()
    })
}

/// The words without the bits of `cleared`, and with those of `set` where they had any of `tested`.
#[inline(always)]
pub(crate) fn replace_bits(
    words: &[u16; 8],
    tested: &[u16; 8],
    cleared: &[u16; 8],
    set: &[u16; 8],
) -> [u16; 8] {
    dispatch!(Level::baseline(), simd => {
        let [words, tested, cleared, set] = [words, tested, cleared, set].map(|lanes| u16x8::load_array_ref(simd, lanes));
        let set = (words & tested).simd_eq(0).select(u16x8::splat(simd, 0), set);
        (words & !cleared | set).into()
    })
}

/// Starts to load a value into the cache, which changes no result.
#[inline]
#[allow(unsafe_code)]
pub(crate) fn prefetch<T>(value: &T) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: every x86-64 processor has SSE.
    unsafe {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        _mm_prefetch::<_MM_HINT_T0>(std::ptr::from_ref(value).cast());
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = value;
}

/// Asks the system to back memory with large pages, before it is first written. In a table of many
/// megabytes, finding the page is otherwise half the cost of a look-up. It changes no result.
#[allow(unsafe_code)]
pub(crate) fn ask_for_large_pages<T>(memory: &mut [T]) {
    #[cfg(target_os = "linux")]
    {
        const LARGE_PAGE: usize = 2 << 20;
        let (bytes, start) = (size_of_val(memory), memory.as_mut_ptr().cast::<u8>());
        let skipped = start.align_offset(LARGE_PAGE);
        if let Some(rest) = bytes.checked_sub(skipped) {
            // SAFETY: the range lies within `memory`, and this advice leaves its contents alone.
            unsafe {
                libc::madvise(
                    start.add(skipped).cast(),
                    rest - rest % LARGE_PAGE,
                    libc::MADV_HUGEPAGE,
                )
            };
        }
    }
    #[cfg(not(target_os = "linux"))]
    let _ = memory;
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn scans_agree_with_plain_loops() {
        let mut rng = fastrand::Rng::with_seed(1);
        for _ in 0..2000 {
            let mut blocks = vec![[0; 64]; rng.usize(1..8)];
            for _ in 0..rng.usize(..20) {
                blocks.as_flattened_mut()[rng.usize(..64)] = rng.u8(..);
                rng.shuffle(&mut blocks);
            }
            assert_eq!(Some(&greatest(&blocks)), blocks.as_flattened().iter().max());
            let least = rng.u8(..);
            let bits =
                blocks[0].iter().rfold(0, |bits, &byte| bits << 1 | u64::from(byte >= least));
            assert_eq!(at_least(&blocks[0], least), bits);
        }
    }
}
