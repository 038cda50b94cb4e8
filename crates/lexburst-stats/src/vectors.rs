//! Dense rows of sums.

use pulp::Simd;

/// Zeros to add to. Those of `vec!` are pages that the system shares until they are written, and if one is read
/// first, as in `+=`, every core is interrupted to part with it.
pub(crate) fn zeros<T: Clone + Default>(count: usize) -> Vec<T> {
    Vec::from_iter(std::iter::repeat_n(std::hint::black_box(T::default()), count))
}

/// Adds a multiple of `values` to as many `sums`. The product is rounded first, so any instructions give the same.
#[inline(always)]
pub(crate) fn add_in_vectors<S: Simd>(simd: S, sums: &mut [f32], times: f32, values: &[f32]) {
    let ((sums, last_sums), (values, last_values)) = (S::as_mut_simd_f32s(sums), S::as_simd_f32s(values));
    for (sum, &value) in sums.iter_mut().zip(values) {
        *sum = simd.add_f32s(*sum, simd.mul_f32s(simd.splat_f32s(times), value));
    }
    for (sum, value) in last_sums.iter_mut().zip(last_values) {
        *sum += times * value;
    }
}
