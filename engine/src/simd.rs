//! Vector instructions, each with a portable twin. The crate's only `unsafe` is here.
#![allow(unsafe_code)]

/// Runs `work` compiled for the widest vectors that this processor has.
///
/// `work` is ordinary code on fixed-size arrays, and must be `#[inline(always)]` all the way down
/// to be compiled anew for each width. It gives the same result at every width.
#[inline]
pub(crate) fn widest<R>(work: impl FnOnce() -> R) -> R {
    #[cfg(target_arch = "x86_64")]
    if is_x86_feature_detected!("avx512bw") {
        // SAFETY: the processor has the feature that the function is compiled for.
        return unsafe { x86::with_avx512(work) };
    } else if is_x86_feature_detected!("avx2") {
        // SAFETY: as above.
        return unsafe { x86::with_avx2(work) };
    }
    work()
}

/// One bit for each byte that is `least` or more.
#[inline]
pub(crate) fn at_least(bytes: &[u8; 64], least: u8) -> u64 {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: every x86-64 processor has SSE2.
    return unsafe { x86::at_least(bytes, least) };
    #[cfg(not(target_arch = "x86_64"))]
    portable_at_least(bytes, least)
}

#[cfg(any(test, not(target_arch = "x86_64")))]
fn portable_at_least(bytes: &[u8; 64], least: u8) -> u64 {
    bytes.iter().rev().fold(0, |bits, &byte| bits << 1 | u64::from(byte >= least))
}

/// The greatest byte.
#[inline]
pub(crate) fn greatest(blocks: &[[u8; 64]]) -> u8 {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: every x86-64 processor has SSE2.
    return unsafe { x86::greatest(blocks) };
    #[cfg(not(target_arch = "x86_64"))]
    portable_greatest(blocks)
}

#[cfg(any(test, not(target_arch = "x86_64")))]
fn portable_greatest(blocks: &[[u8; 64]]) -> u8 {
    blocks.as_flattened().iter().copied().fold(0, u8::max)
}

/// Starts to load a value into the cache. It changes no result, so its twin does nothing.
#[inline]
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

#[cfg(target_arch = "x86_64")]
mod x86 {
    use std::arch::x86_64::*;

    #[target_feature(enable = "avx512bw")]
    pub(super) fn with_avx512<R>(work: impl FnOnce() -> R) -> R {
        work()
    }

    #[target_feature(enable = "avx2")]
    pub(super) fn with_avx2<R>(work: impl FnOnce() -> R) -> R {
        work()
    }

    #[inline]
    fn vectors(bytes: &[u8; 64]) -> [__m128i; 4] {
        // SAFETY: both types are 64 bytes for which any value is valid.
        unsafe { std::mem::transmute(*bytes) }
    }

    #[inline]
    #[target_feature(enable = "sse2")]
    pub(super) fn at_least(bytes: &[u8; 64], least: u8) -> u64 {
        let least = _mm_set1_epi8(least as i8);
        let mut bits = 0;
        for (index, vector) in vectors(bytes).into_iter().enumerate() {
            let holds = _mm_cmpeq_epi8(_mm_max_epu8(vector, least), vector);
            bits |= u64::from(_mm_movemask_epi8(holds) as u16) << (16 * index);
        }
        bits
    }

    #[inline]
    #[target_feature(enable = "sse2")]
    pub(super) fn greatest(blocks: &[[u8; 64]]) -> u8 {
        let mut top = _mm_setzero_si128();
        for block in blocks {
            let [a, b, c, d] = vectors(block);
            top = _mm_max_epu8(top, _mm_max_epu8(_mm_max_epu8(a, b), _mm_max_epu8(c, d)));
        }
        top = _mm_max_epu8(top, _mm_srli_si128::<8>(top));
        top = _mm_max_epu8(top, _mm_srli_si128::<4>(top));
        top = _mm_max_epu8(top, _mm_srli_si128::<2>(top));
        _mm_cvtsi128_si32(_mm_max_epu8(top, _mm_srli_si128::<1>(top))) as u8
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn scans_agree_with_their_portable_twins() {
        let mut rng = fastrand::Rng::with_seed(1);
        for _ in 0..2000 {
            let mut blocks = vec![[0; 64]; rng.usize(1..8)];
            for _ in 0..rng.usize(..20) {
                blocks.as_flattened_mut()[rng.usize(..64)] = rng.u8(..);
                rng.shuffle(&mut blocks);
            }
            let least = rng.u8(..);
            assert_eq!(greatest(&blocks), portable_greatest(&blocks));
            assert_eq!(at_least(&blocks[0], least), portable_at_least(&blocks[0], least));
        }
    }
}
