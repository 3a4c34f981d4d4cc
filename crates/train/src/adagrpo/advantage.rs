//! From a group's scores to its rewards and advantages.

/// The reward of each trajectory in a group, from its score and its number of steps.
///
/// A failure's reward is its score. With shortest-path reward adjustment (SPA), a success earns
/// `1 - alpha * (steps - shortest) / steps`, where `shortest` is the length of the group's shortest success. An
/// `alpha` of 0 turns that off.
///
/// Where the group has partial credit, SPA scales only the gap between the best partial score and 1, and never a
/// partial score itself. So a slow success still outranks every failure, and stopping early earns nothing extra.
pub fn rewards(outcomes: &[(f32, usize)], alpha: f64) -> Vec<f64> {
    let is_success = |score: f32| score >= 1.0;
    let shortest = outcomes.iter().filter(|it| is_success(it.0)).map(|&(_, steps)| steps).min().unwrap_or(0);
    let best_partial = outcomes.iter().filter(|it| !is_success(it.0)).map(|it| f64::from(it.0)).fold(0.0, f64::max);
    let spa = |steps: usize| 1.0 - alpha * (steps - shortest) as f64 / steps.max(1) as f64;
    let reward = |&(score, steps): &(f32, usize)| match is_success(score) {
        true => best_partial + (1.0 - best_partial) * spa(steps),
        false => f64::from(score),
    };
    outcomes.iter().map(reward).collect()
}

/// GRPO's group-normalised advantages, `(reward - mean) / std`. `None` if all rewards are equal, since such a group
/// gives no gradient.
///
/// `std` is the population's standard deviation: only that reproduces the paper's figure 2.
pub fn advantages(rewards: &[f64]) -> Option<Vec<f64>> {
    rewards.iter().find(|&&reward| reward != rewards[0])?;
    let count = rewards.len() as f64;
    let mean = rewards.iter().sum::<f64>() / count;
    let std = (rewards.iter().map(|reward| (reward - mean).powi(2)).sum::<f64>() / count).sqrt();
    Some(rewards.iter().map(|reward| (reward - mean) / std).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn check(actual: &[f64], expected: &[f64], tolerance: f64) {
        assert_eq!(actual.len(), expected.len());
        assert!(actual.iter().zip(expected).all(|(a, b)| (a - b).abs() <= tolerance), "{actual:?} is not {expected:?}");
    }

    #[test]
    fn rewards_and_advantages_match_the_paper_s_figure() {
        check(&rewards(&[(1.0, 4), (1.0, 6), (0.0, 2), (0.0, 50)], 1.0), &[1.0, 2.0 / 3.0, 0.0, 0.0], 1e-12);
        check(&advantages(&[1.0, 0.67, 0.0, 0.0]).unwrap(), &[1.34, 0.58, -0.96, -0.96], 0.005);
    }

    #[test]
    fn alpha_scales_the_penalty_and_a_failure_is_never_the_shortest_path() {
        let outcomes = [(0.0, 1), (1.0, 5), (1.0, 20)];
        check(&rewards(&outcomes, 0.4), &[0.0, 1.0, 0.7], 1e-12);
        check(&rewards(&outcomes, 0.0), &[0.0, 1.0, 1.0], 0.0);
    }

    #[test]
    fn binary_scores_give_the_paper_s_formula_to_the_bit() {
        let expected = [1.0 - 0.7 * 4.0 / 7.0, 1.0, 0.0, 1.0 - 0.7 * 46.0 / 49.0];
        assert_eq!(rewards(&[(1.0, 7), (1.0, 3), (0.0, 2), (1.0, 49)], 0.7), expected);
    }

    #[test]
    fn partial_credit_is_the_reward_whatever_its_length() {
        let rewards = rewards(&[(0.75, 40), (0.25, 1), (0.0, 3), (0.0, 9)], 1.0);
        assert_eq!(rewards, [0.75, 0.25, 0.0, 0.0]);
        // The mean is 1/4 and the variance 3/32.
        check(&advantages(&rewards).unwrap(), &[1.632_993, 0.0, -0.816_497, -0.816_497], 1e-6);
    }

    #[test]
    fn a_slow_success_outranks_fast_partial_credit() {
        let outcomes = [(1.0, 5), (1.0, 20), (0.5, 2), (0.25, 2), (0.0, 2)];
        // 0.5 + 0.5 * 5 / 20
        assert_eq!(rewards(&outcomes, 1.0), [1.0, 0.625, 0.5, 0.25, 0.0]);
        assert_eq!(rewards(&outcomes, 0.0), [1.0, 1.0, 0.5, 0.25, 0.0]);
    }

    #[test]
    fn a_rare_success_has_a_large_advantage() {
        check(&advantages(&[1.0, 0.0, 0.0, 0.0, 0.0]).unwrap(), &[2.0, -0.5, -0.5, -0.5, -0.5], 1e-12);
    }

    #[test]
    fn equal_rewards_give_no_advantage() {
        for rewards in [&[][..], &[1.0], &[0.0, 0.0], &[0.1, 0.1, 0.1]] {
            assert_eq!(advantages(rewards), None);
        }
    }
}
