//! PPO's clipped surrogate objective, with a KL penalty towards the reference policy.

use burn::tensor::{Tensor, TensorData};

/// Log-ratios are clamped to this, so that one token cannot overflow the loss.
const MAX_LOG_RATIO: f32 = 10.0;

#[derive(Clone, Copy)]
pub struct Objective {
    pub clip_ratio: f32,
    pub kl_coef: f32,
}

/// What the loss needs to know of one step of a trajectory.
#[derive(Clone, Copy)]
pub struct StepInputs<'a> {
    /// The advantage of the whole trajectory.
    pub advantage: f32,
    /// `1 / (trajectories in the mini-batch * steps in this trajectory)`.
    pub weight: f32,
    /// The log-probabilities of its tokens under the policy that sampled them.
    pub old_log_probs: &'a [f32],
}

/// `kl` and `clip_fraction` weight the tokens as `total` does.
pub struct Loss {
    pub total: Tensor<1>,
    pub kl: f32,
    /// The fraction of tokens whose gradient the clipping stopped.
    pub clip_fraction: f32,
}

impl Objective {
    /// `log_probs` and `ref_log_probs` hold the tokens of all `steps`, concatenated. Each step's tokens are averaged.
    ///
    /// The KL term is the k3 estimator, `e^d - d - 1` with `d = ref_log_probs - log_probs`.
    pub fn loss(&self, steps: &[StepInputs], log_probs: Tensor<1>, ref_log_probs: Tensor<1>) -> Loss {
        let per_token = |value: &dyn Fn(&StepInputs, f32) -> f32| {
            let values = steps.iter().flat_map(|step| step.old_log_probs.iter().map(move |&old| value(step, old)));
            Tensor::<1>::from_data(TensorData::new(values.collect(), log_probs.dims()), &log_probs.device())
        };
        let advantage = per_token(&|step, _| step.advantage);
        let weight = per_token(&|step, _| step.weight / step.old_log_probs.len() as f32);
        let clamp = |log_ratio: Tensor<1>| log_ratio.clamp(-MAX_LOG_RATIO, MAX_LOG_RATIO);

        let ratio = clamp(log_probs.clone() - per_token(&|_, old| old)).exp();
        let unclipped = ratio.clone() * advantage.clone();
        let clipped = ratio.clamp(1.0 - self.clip_ratio, 1.0 + self.clip_ratio) * advantage;
        let is_clipped = clipped.clone().lower(unclipped.clone());
        let surrogate = unclipped.mask_where(is_clipped.clone(), clipped);

        let ref_log_ratio = clamp(ref_log_probs - log_probs);
        let kl = ((ref_log_ratio.clone().exp() - ref_log_ratio - 1.0) * weight.clone()).sum();
        Loss {
            total: kl.clone() * self.kl_coef - (surrogate * weight.clone()).sum(),
            kl: kl.into_scalar(),
            clip_fraction: weight.mask_fill(is_clipped.bool_not(), 0.0).sum().into_scalar(),
        }
    }
}

#[cfg(test)]
mod tests {
    use burn::tensor::Device;
    use serde::Deserialize;

    use super::*;

    /// For each step, the log-probabilities of its tokens.
    type Steps = Vec<Vec<f32>>;

    #[derive(Deserialize)]
    struct Trajectory {
        advantage: f32,
        sampled: Steps,
        current: Steps,
        reference: Steps,
    }

    /// The loss, and its gradient with respect to each current log-probability.
    fn loss_and_gradient(objective: Objective, batch: &[Trajectory]) -> (Loss, Vec<f32>) {
        let steps = batch.iter().flat_map(|it| {
            let weight = 1.0 / (batch.len() * it.sampled.len()) as f32;
            it.sampled.iter().map(move |old_log_probs| StepInputs { advantage: it.advantage, weight, old_log_probs })
        });
        let all = |part: fn(&Trajectory) -> &Steps| {
            let values: Vec<f32> = batch.iter().flat_map(part).flatten().copied().collect();
            Tensor::<1>::from_floats(values.as_slice(), &Device::flex())
        };
        let current = all(|it| &it.current).autodiff().require_grad();
        let loss = objective.loss(&steps.collect::<Vec<_>>(), current.clone(), all(|it| &it.reference));
        let gradient = current.grad(&loss.total.backward()).unwrap().into_data().iter().collect();
        (loss, gradient)
    }

    fn check(actual: &[f32], expected: &[f32]) {
        assert_eq!(actual.len(), expected.len());
        assert!(actual.iter().zip(expected).all(|(a, b)| (a - b).abs() < 1e-5), "{actual:?} is not {expected:?}");
    }

    #[test]
    fn clipping_stops_a_token_only_on_the_side_that_it_is_pushed_to() {
        // Ratios of 1.5, 1 and 0.5, in one step.
        let trajectory = |advantage| {
            let current = vec![[0.6_f32, 0.4, 0.2].map(f32::ln).to_vec()];
            Trajectory { advantage, sampled: vec![vec![0.4_f32.ln(); 3]], reference: current.clone(), current }
        };
        let (loss, gradient) =
            loss_and_gradient(Objective { clip_ratio: 0.2, kl_coef: 1.0 }, &[trajectory(3.0), trajectory(-3.0)]);
        // -((1.2 + 1 + 0.5) - (1.5 + 1 + 0.8)) / 2
        check(&[loss.total.into_scalar(), loss.kl, loss.clip_fraction], &[0.3, 0.0, 1.0 / 3.0]);
        check(&gradient, &[0.0, -0.5, -0.25, 0.75, 0.5, 0.0]);
    }

    #[test]
    fn the_kl_term_pulls_towards_the_reference() {
        let steps = |probability: f32| vec![vec![probability.ln()]];
        let trajectory =
            Trajectory { advantage: 0.0, sampled: steps(0.25), current: steps(0.25), reference: steps(0.5) };
        let (loss, gradient) = loss_and_gradient(Objective { clip_ratio: 0.2, kl_coef: 0.1 }, &[trajectory]);
        // 2 - ln 2 - 1
        check(&[loss.kl, loss.total.into_scalar(), gradient[0]], &[0.306_853, 0.030_685, -0.1]);
    }

    /// `tests/pytorch/objective.py` wrote the file.
    #[test]
    fn the_loss_and_its_gradient_match_pytorch() {
        #[derive(Deserialize)]
        struct Case {
            clip: f32,
            kl: f32,
            batch: Vec<Trajectory>,
            loss: f32,
            gradient: Vec<f32>,
        }
        let case: Case = serde_json::from_str(include_str!("objective.json")).unwrap();
        let (loss, gradient) = loss_and_gradient(Objective { clip_ratio: case.clip, kl_coef: case.kl }, &case.batch);
        assert!(loss.clip_fraction > 0.1);
        check(&[loss.total.into_scalar()], &[case.loss]);
        check(&gradient, &case.gradient);
    }
}
