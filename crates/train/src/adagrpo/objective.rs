//! The clipped objective, and its KL term.

use burn::tensor::{Tensor, TensorData};

/// Logarithms of ratios are cut off here, so that one token cannot overflow the loss.
const LARGEST_LOG_RATIO: f32 = 10.0;

#[derive(Clone, Copy)]
pub struct Objective {
    pub clip: f32,
    pub kl: f32,
}

/// One step of a trajectory.
#[derive(Clone, Copy)]
pub struct Term<'a> {
    /// Its trajectory's.
    pub advantage: f32,
    /// How much of the loss it is: one over the number of trajectories, and over the steps of its own.
    pub share: f32,
    /// The log-probability of each of its tokens when that was sampled.
    pub sampled: &'a [f32],
}

pub struct Loss {
    pub total: Tensor<1>,
    /// The KL estimate, and the share of tokens whose gradient the clipping stopped. Both are weighted as the loss.
    pub kl: f32,
    pub clipped: f32,
}

impl Objective {
    /// `current` and `reference` are the log-probabilities of all tokens of `terms`, in their order.
    ///
    /// Each step's tokens are averaged. The KL estimate is `e^d - d - 1`, where `d` is `reference - current`.
    pub fn loss(&self, terms: &[Term], current: Tensor<1>, reference: Tensor<1>) -> Loss {
        let by_token = |value: &dyn Fn(&Term, f32) -> f32| {
            let values = terms.iter().flat_map(|term| term.sampled.iter().map(move |&sampled| value(term, sampled)));
            Tensor::<1>::from_data(TensorData::new(values.collect(), current.dims()), &current.device())
        };
        let (advantage, weight) =
            (by_token(&|term, _| term.advantage), by_token(&|it, _| it.share / it.sampled.len() as f32));
        let bounded = |log_ratio: Tensor<1>| log_ratio.clamp(-LARGEST_LOG_RATIO, LARGEST_LOG_RATIO);

        let ratio = bounded(current.clone() - by_token(&|_, sampled| sampled)).exp();
        let plain = ratio.clone() * advantage.clone();
        let clipped = ratio.clamp(1.0 - self.clip, 1.0 + self.clip) * advantage;
        let is_clipped = clipped.clone().lower(plain.clone());
        let gain = plain.mask_where(is_clipped.clone(), clipped);

        let distance = bounded(reference - current);
        let kl = ((distance.clone().exp() - distance - 1.0) * weight.clone()).sum();
        Loss {
            total: kl.clone() * self.kl - (gain * weight.clone()).sum(),
            kl: kl.into_scalar(),
            clipped: weight.mask_fill(is_clipped.bool_not(), 0.0).sum().into_scalar(),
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

    /// The loss, and its gradient by each current log-probability.
    fn run(objective: Objective, batch: &[Trajectory]) -> (Loss, Vec<f32>) {
        let terms = batch.iter().flat_map(|it| {
            let share = 1.0 / (batch.len() * it.sampled.len()) as f32;
            it.sampled.iter().map(move |sampled| Term { advantage: it.advantage, share, sampled })
        });
        let all = |part: fn(&Trajectory) -> &Steps| {
            let values: Vec<f32> = batch.iter().flat_map(part).flatten().copied().collect();
            Tensor::<1>::from_floats(values.as_slice(), &Device::flex())
        };
        let current = all(|it| &it.current).autodiff().require_grad();
        let loss = objective.loss(&terms.collect::<Vec<_>>(), current.clone(), all(|it| &it.reference));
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
        let (loss, gradient) = run(Objective { clip: 0.2, kl: 1.0 }, &[trajectory(3.0), trajectory(-3.0)]);
        // -((1.2 + 1 + 0.5) - (1.5 + 1 + 0.8)) / 2
        check(&[loss.total.into_scalar(), loss.kl, loss.clipped], &[0.3, 0.0, 1.0 / 3.0]);
        check(&gradient, &[0.0, -0.5, -0.25, 0.75, 0.5, 0.0]);
    }

    #[test]
    fn the_kl_term_pulls_towards_the_reference() {
        let steps = |probability: f32| vec![vec![probability.ln()]];
        let trajectory =
            Trajectory { advantage: 0.0, sampled: steps(0.25), current: steps(0.25), reference: steps(0.5) };
        let (loss, gradient) = run(Objective { clip: 0.2, kl: 0.1 }, &[trajectory]);
        // 2 - ln 2 - 1
        check(&[loss.kl, loss.total.into_scalar(), gradient[0]], &[0.306_853, 0.030_685, -0.1]);
    }

    /// `tests/pytorch/objective.py` wrote the file.
    #[test]
    fn the_loss_and_its_gradient_are_pytorch_s() {
        #[derive(Deserialize)]
        struct Case {
            clip: f32,
            kl: f32,
            batch: Vec<Trajectory>,
            loss: f32,
            gradient: Vec<f32>,
        }
        let case: Case = serde_json::from_str(include_str!("objective.json")).unwrap();
        let (loss, gradient) = run(Objective { clip: case.clip, kl: case.kl }, &case.batch);
        assert!(loss.clipped > 0.1);
        check(&[loss.total.into_scalar()], &[case.loss]);
        check(&gradient, &case.gradient);
    }
}
