//! Loops that the compiler turns into the widest vector instructions of the processor at hand.

/// Separate running totals, because one total would fix the order of the additions and so forbid vectors.
const LANES: usize = 16;

/// Runs `work`, and all that is inlined into it, with those instructions allowed.
#[inline(always)]
pub fn vectorised<T>(work: impl FnOnce() -> T) -> T {
    pulp::Arch::new().dispatch(work)
}

#[inline(always)]
pub fn dot(a: &[f32], b: &[f32]) -> f32 {
    let ((a_chunks, a_rest), (b_chunks, b_rest)) = (a.as_chunks::<LANES>(), b.as_chunks::<LANES>());
    let mut sums = [0.0; LANES];
    for (a, b) in a_chunks.iter().zip(b_chunks) {
        for lane in 0..LANES {
            sums[lane] += a[lane] * b[lane];
        }
    }
    for ((sum, a), b) in sums.iter_mut().zip(a_rest).zip(b_rest) {
        *sum += a * b;
    }
    fold_lanes(sums, |a, b| a + b)
}

#[inline(always)]
pub fn add_scaled(sum: &mut [f32], values: &[f32], scale: f32) {
    for (sum, value) in sum.iter_mut().zip(values) {
        *sum += value * scale;
    }
}

/// How long a row of `count` logits must be for [`softmax`].
pub fn padded(count: usize) -> usize {
    count.next_multiple_of(LANES)
}

/// Turns the first `count` numbers of `row` into probabilities, and the rest into zeros.
#[inline(always)]
pub fn softmax(row: &mut [f32], count: usize) {
    row[count..].fill(f32::MIN);
    let chunks = row.as_chunks_mut::<LANES>().0;
    let larger = |a: f32, b: f32| if a > b { a } else { b };
    let mut largest = [f32::MIN; LANES];
    for chunk in chunks.iter() {
        for lane in 0..LANES {
            largest[lane] = larger(largest[lane], chunk[lane]);
        }
    }
    let largest = fold_lanes(largest, larger);
    let mut sums = [0.0; LANES];
    for chunk in chunks.iter_mut() {
        for lane in 0..LANES {
            chunk[lane] = exp(chunk[lane] - largest);
            sums[lane] += chunk[lane];
        }
    }
    let share = 1.0 / fold_lanes(sums, |a, b| a + b);
    for value in row {
        *value *= share;
    }
}

/// `e^x` for `x <= 0`, to six digits. It is 0 below `e^-30`, since subnormal numbers are very slow to compute with.
#[inline(always)]
pub fn exp(x: f32) -> f32 {
    /// Adding this rounds a number, and leaves the whole part in its lowest bits.
    const ROUNDER: f32 = 12_582_912.0;
    let rounded = x * std::f32::consts::LOG2_E + ROUNDER;
    let rest = x - (rounded - ROUNDER) * std::f32::consts::LN_2;
    let mut series = 1.0 / 720.0;
    for coefficient in [1.0 / 120.0, 1.0 / 24.0, 1.0 / 6.0, 0.5, 1.0, 1.0] {
        series = series * rest + coefficient;
    }
    let power_of_two = f32::from_bits(rounded.to_bits().wrapping_add(127) << 23);
    if x < -30.0 { 0.0 } else { series * power_of_two }
}

#[inline(always)]
fn fold_lanes(lanes: [f32; LANES], join: impl Fn(f32, f32) -> f32) -> f32 {
    let eight: [f32; 8] = std::array::from_fn(|i| join(lanes[i], lanes[i + 8]));
    let four: [f32; 4] = std::array::from_fn(|i| join(eight[i], eight[i + 4]));
    join(join(four[0], four[2]), join(four[1], four[3]))
}
