//! Arithmetic on embeddings, on the host.

/// Not the CPU kernels' own, which adds in another order: nano was trained on the rounding of this one.
pub fn dot(a: &[f32], b: &[f32]) -> f32 {
    // Eight separate sums let the compiler use SIMD, which one running sum forbids.
    let ((a_chunks, a_rest), (b_chunks, b_rest)) = (a.as_chunks::<8>(), b.as_chunks::<8>());
    let mut sums = [0.0; 8];
    for (a, b) in a_chunks.iter().zip(b_chunks) {
        sums = std::array::from_fn(|lane| sums[lane] + a[lane] * b[lane]);
    }
    sums.iter().sum::<f32>() + a_rest.iter().zip(b_rest).map(|(a, b)| a * b).sum::<f32>()
}

/// Scales `values` to length 1, unless they are all zero, and returns the length that they had.
pub fn normalise(values: &mut [f32]) -> f32 {
    let length = dot(values, values).sqrt();
    if length > 0.0 {
        values.iter_mut().for_each(|value| *value /= length);
    }
    length
}
