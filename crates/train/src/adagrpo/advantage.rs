//! From a group's verdicts to its advantages.

/// Each trajectory's reward, given whether it succeeded and how many steps it took.
///
/// SPA: a success earns `1 - alpha * (steps - fewest) / steps`, where `fewest` is the length of the group's shortest
/// success. An `alpha` of 0 switches that off.
pub fn rewards(outcomes: &[(bool, usize)], alpha: f64) -> Vec<f64> {
    let fewest = outcomes.iter().filter(|(success, _)| *success).map(|&(_, steps)| steps).min().unwrap_or(0);
    let adjusted = |steps: usize| 1.0 - alpha * (steps - fewest) as f64 / steps.max(1) as f64;
    outcomes.iter().map(|&(success, steps)| if success { adjusted(steps) } else { 0.0 }).collect()
}

/// How many standard deviations each reward lies above the group's mean; `None` if all are equal, since such a group
/// says nothing.
///
/// The deviation is that of the population: only this gives the numbers of the paper's figure 2.
pub fn advantages(rewards: &[f64]) -> Option<Vec<f64>> {
    rewards.iter().find(|&&reward| reward != rewards[0])?;
    let count = rewards.len() as f64;
    let mean = rewards.iter().sum::<f64>() / count;
    let deviation = (rewards.iter().map(|reward| (reward - mean).powi(2)).sum::<f64>() / count).sqrt();
    Some(rewards.iter().map(|reward| (reward - mean) / deviation).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn check(actual: &[f64], expected: &[f64], tolerance: f64) {
        assert_eq!(actual.len(), expected.len());
        assert!(actual.iter().zip(expected).all(|(a, b)| (a - b).abs() <= tolerance), "{actual:?} is not {expected:?}");
    }

    #[test]
    fn the_paper_s_figure_comes_out() {
        check(&rewards(&[(true, 4), (true, 6), (false, 2), (false, 50)], 1.0), &[1.0, 2.0 / 3.0, 0.0, 0.0], 1e-12);
        check(&advantages(&[1.0, 0.67, 0.0, 0.0]).unwrap(), &[1.34, 0.58, -0.96, -0.96], 0.005);
    }

    #[test]
    fn alpha_scales_the_penalty_and_a_short_failure_sets_no_standard() {
        let outcomes = [(false, 1), (true, 5), (true, 20)];
        check(&rewards(&outcomes, 0.4), &[0.0, 1.0, 0.7], 1e-12);
        check(&rewards(&outcomes, 0.0), &[0.0, 1.0, 1.0], 0.0);
    }

    #[test]
    fn a_rare_success_stands_far_out() {
        check(&advantages(&[1.0, 0.0, 0.0, 0.0, 0.0]).unwrap(), &[2.0, -0.5, -0.5, -0.5, -0.5], 1e-12);
    }

    #[test]
    fn equal_rewards_give_no_advantage() {
        for rewards in [&[][..], &[1.0], &[0.0, 0.0], &[0.1, 0.1, 0.1]] {
            assert_eq!(advantages(rewards), None);
        }
    }
}
