//! The difference between two success rates that were measured on the same tasks.

use serde::Serialize;

use crate::evaluation::interval;

/// Two evaluations, A and B, over the episodes that both have played.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct PairedDifference {
    /// How many pairs there are.
    pub episodes: usize,
    /// From 0 to 1.
    pub success_rate_a: f64,
    /// From 0 to 1.
    pub success_rate_b: f64,
    /// B's rate less A's.
    pub difference: f64,
    /// Newcombe's 95% interval for paired rates. Unlike the usual one, it has a width where no episode has changed.
    pub confidence_interval: [f64; 2],
    /// Failures of A that are successes of B.
    pub gained: usize,
    /// Successes of A that are failures of B.
    pub lost: usize,
}

impl PairedDifference {
    /// Each pair says whether A and whether B succeeded. `None` if there is none.
    pub fn of(pairs: &[[bool; 2]]) -> Option<Self> {
        let count = |wanted: [bool; 2]| pairs.iter().filter(|pair| **pair == wanted).count();
        let [both, lost, gained, neither] = [[true, true], [true, false], [false, true], [false, false]].map(count);
        let episodes = Some(pairs.len()).filter(|&count| count > 0)?;
        // Each rate, and how far its own interval reaches below and above it.
        let [(a, a_below, a_above), (b, b_below, b_above)] = [both + lost, both + gained].map(|successes| {
            let (rate, [low, high]) = (successes as f64 / episodes as f64, interval(successes, episodes));
            (rate, rate - low, high - rate)
        });
        let phi = correlation([both, lost, gained, neither].map(|count| count as f64));
        let reach = |x: f64, y: f64| (x * x - 2.0 * phi * x * y + y * y).max(0.0).sqrt();
        let difference = (gained as f64 - lost as f64) / episodes as f64;
        let confidence_interval = [difference - reach(b_below, a_above), difference + reach(b_above, a_below)];
        Some(Self { episodes, success_rate_a: a, success_rate_b: b, difference, confidence_interval, gained, lost })
    }
}

/// The phi coefficient, with a continuity correction where it is positive.
fn correlation([both, lost, gained, neither]: [f64; 4]) -> f64 {
    let margins = (both + lost) * (gained + neither) * (both + gained) * (lost + neither);
    let agreement = both * neither - lost * gained;
    let corrected =
        if agreement > 0.0 { (agreement - (both + lost + gained + neither) / 2.0).max(0.0) } else { agreement };
    if margins == 0.0 { 0.0 } else { corrected / margins.sqrt() }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn paired(counts: [usize; 4]) -> PairedDifference {
        let kinds = [[true, true], [false, true], [true, false], [false, false]];
        PairedDifference::of(
            &kinds.into_iter().zip(counts).flat_map(|(pair, count)| vec![pair; count]).collect::<Vec<_>>(),
        )
        .unwrap()
    }

    #[test]
    fn intervals_have_the_known_values_and_mirror_when_the_sides_are_swapped() {
        let rounded = |counts| paired(counts).confidence_interval.map(|end| (end * 1e4).round() as i32);
        assert_eq!(rounded([36, 12, 2, 0]), [569, 3404]);
        assert_eq!(rounded([20, 12, 2, 16]), [562, 3292]);
        assert_eq!(rounded([20, 2, 12, 16]), [-3292, -562]);
    }

    #[test]
    fn equal_results_leave_a_narrow_interval_around_zero() {
        let PairedDifference { difference, confidence_interval: [low, high], .. } = paired([50, 0, 0, 50]);
        assert!(difference == 0.0 && low < 0.0 && (0.001..0.03).contains(&high), "{low} {high}");
        assert_eq!(PairedDifference::of(&[]), None);
    }
}
