//! Whether a policy's probabilities mean what they say.

const BINS: usize = 10;

/// The expected calibration error of choices, each given as its probability and whether it was right. `None` if there
/// are none.
///
/// The choices are sorted into ten equal bins of probability. The error is the gap between a bin's mean probability and
/// its share of right choices, averaged over the choices.
pub fn calibration_error(choices: &[(f32, bool)]) -> Option<f64> {
    let mut gaps = [0.0; BINS];
    for &(probability, is_right) in choices {
        gaps[((probability * BINS as f32) as usize).min(BINS - 1)] += f64::from(probability) - f64::from(is_right);
    }
    (!choices.is_empty()).then(|| gaps.map(f64::abs).iter().sum::<f64>() / choices.len() as f64)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn gaps_cancel_within_a_bin_and_add_up_across_bins() {
        let honest = [(0.75, true), (0.75, true), (0.75, true), (0.75, false)];
        assert_eq!(calibration_error(&honest), Some(0.0));
        // Too sure by 0.5 in two choices, and too modest by 0.75 in two.
        assert_eq!(calibration_error(&[(1.0, true), (1.0, false), (0.25, true), (0.25, true)]), Some(0.625));
        assert_eq!(calibration_error(&[]), None);
    }
}
