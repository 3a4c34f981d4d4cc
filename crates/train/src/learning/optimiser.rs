//! AdamW with a cosine schedule and gradient clipping.
//!
//! It works on one list of numbers on the host. That is one pass where burn's makes a dozen for each tensor, and its
//! state can be stored in a form that does not change with burn.

use std::f64::consts::PI;

use rayon::prelude::*;
use tapwright_policy::Trainable;

use super::parameters::{parameters, with_parameters};
use crate::Error;

const BETAS: [f64; 2] = [0.9, 0.99];
const EPSILON: f32 = 1e-8;
/// The share of a schedule in which the rate rises from 0.
const WARM_UP: f64 = 0.03;
const MOST_SKIPS_IN_A_ROW: u32 = 10;
/// How many numbers one core takes at a time.
const CHUNK: usize = 1 << 16;

#[derive(Clone, Copy, Debug)]
pub struct Descent {
    pub learning_rate: f64,
    /// As a share of `learning_rate`.
    pub final_rate: f64,
    pub weight_decay: f64,
    pub gradient_limit: f64,
}

impl Descent {
    /// The learning rate when the share `done` of the schedule has passed.
    pub fn rate(&self, done: f64) -> f64 {
        if done < WARM_UP {
            return self.learning_rate * done / WARM_UP;
        }
        let fallen = ((done - WARM_UP) / (1.0 - WARM_UP)).min(1.0);
        self.learning_rate * (self.final_rate + (1.0 - self.final_rate) * (1.0 + (PI * fallen).cos()) / 2.0)
    }
}

/// A model's trained parameters, and what the optimiser remembers of their gradients.
pub struct Learner {
    pub parameters: Vec<f32>,
    pub moments: Moments,
}

pub struct Moments {
    pub mean: Vec<f32>,
    pub mean_square: Vec<f32>,
    pub updates: u64,
    pub skips_in_a_row: u32,
}

impl Moments {
    pub fn zeros(count: usize) -> Self {
        Self { mean: vec![0.0; count], mean_square: vec![0.0; count], updates: 0, skips_in_a_row: 0 }
    }
}

impl Learner {
    pub fn new(model: &impl Trainable) -> Self {
        let parameters = parameters(model.network());
        Self { moments: Moments::zeros(parameters.len()), parameters }
    }

    /// Makes one update to `model`, and gives the norm that the gradient had. One that is not finite is skipped, and
    /// gives `None`.
    pub fn update(
        &mut self,
        model: &mut impl Trainable,
        gradient: &[f32],
        descent: &Descent,
        done: f64,
    ) -> Result<Option<f64>, Error> {
        let norm = self.descend(gradient, descent, done)?;
        model.set_network(with_parameters(model.network(), &self.parameters));
        Ok(norm)
    }

    fn descend(&mut self, gradient: &[f32], descent: &Descent, done: f64) -> Result<Option<f64>, Error> {
        let squares = |chunk: &[f32]| chunk.iter().map(|&value| f64::from(value * value)).sum::<f64>();
        let norm = gradient.par_chunks(CHUNK).map(squares).collect::<Vec<_>>().iter().sum::<f64>().sqrt();
        let Moments { mean, mean_square, updates, skips_in_a_row } = &mut self.moments;
        if !norm.is_finite() {
            *skips_in_a_row += 1;
            return if *skips_in_a_row < MOST_SKIPS_IN_A_ROW {
                Ok(None)
            } else {
                Err(Error::Diverged(*skips_in_a_row))
            };
        }
        (*updates, *skips_in_a_row) = (*updates + 1, 0);

        let rate = descent.rate(done);
        let [mean_bias, square_bias] = BETAS.map(|beta| 1.0 - beta.powf(*updates as f64));
        let [clipping, kept, step, unbias, beta_1, beta_2] = [
            (descent.gradient_limit / norm).min(1.0),
            1.0 - rate * descent.weight_decay,
            rate / mean_bias,
            1.0 / square_bias,
            BETAS[0],
            BETAS[1],
        ]
        .map(|value| value as f32);
        let chunks = (
            self.parameters.par_chunks_mut(CHUNK),
            mean.par_chunks_mut(CHUNK),
            mean_square.par_chunks_mut(CHUNK),
            gradient.par_chunks(CHUNK),
        );
        chunks.into_par_iter().for_each(|(parameters, means, squares, gradients)| {
            for (((parameter, mean), square), gradient) in parameters.iter_mut().zip(means).zip(squares).zip(gradients)
            {
                let gradient = flushed(gradient * clipping, 1e-15);
                *mean = flushed(beta_1 * *mean + (1.0 - beta_1) * gradient, 1e-20);
                *square = flushed(beta_2 * *square + (1.0 - beta_2) * gradient * gradient, 1e-35);
                *parameter = kept * *parameter - step * *mean / ((*square * unbias).sqrt() + EPSILON);
            }
        });
        Ok(Some(norm))
    }
}

/// The moments of an unused parameter would decay into subnormal numbers, which are very slow to compute with.
fn flushed(value: f32, least: f32) -> f32 {
    if value.abs() < least { 0.0 } else { value }
}

#[cfg(test)]
mod tests {
    use super::*;

    const DESCENT: Descent = Descent { learning_rate: 0.1, final_rate: 0.1, weight_decay: 0.5, gradient_limit: 5.0 };

    fn learner() -> Learner {
        Learner { parameters: vec![1.0, -2.0], moments: Moments::zeros(2) }
    }

    #[test]
    fn the_rate_warms_up_and_then_falls_along_a_cosine() {
        for (done, expected) in [(0.0, 0.0), (0.015, 0.05), (0.03, 0.1), (0.515, 0.055), (1.0, 0.01), (2.0, 0.01)] {
            assert!((DESCENT.rate(done) - expected).abs() < 1e-9, "at {done}");
        }
    }

    #[test]
    fn two_updates_match_adamw_by_hand() {
        let mut learner = learner();
        // Clipped to [3, -4]. The first step is the rate itself, after a decay by 5%.
        assert_eq!(learner.descend(&[30.0, -40.0], &DESCENT, WARM_UP).unwrap(), Some(50.0));
        assert!((learner.parameters[0] - 0.85).abs() < 1e-6 && (learner.parameters[1] + 1.8).abs() < 1e-6);
        learner.descend(&[1.0, 0.0], &DESCENT, WARM_UP).unwrap();
        // 0.85 * 0.95 - 0.1 * (0.37 / 0.19) / sqrt(0.0991 / 0.0199)
        assert!((learner.parameters[0] - 0.720_235).abs() < 1e-5, "{}", learner.parameters[0]);
    }

    #[test]
    fn a_gradient_that_is_not_finite_changes_nothing_until_it_keeps_coming() {
        let mut learner = learner();
        for bad in [f32::NAN, f32::INFINITY, 1e30].repeat(3) {
            assert_eq!(learner.descend(&[1.0, bad], &DESCENT, 0.5).unwrap(), None);
        }
        assert_eq!((&learner.parameters, &learner.moments.mean), (&vec![1.0, -2.0], &vec![0.0, 0.0]));
        assert!(matches!(learner.descend(&[f32::NAN, 0.0], &DESCENT, 0.5), Err(Error::Diverged(10))));
    }
}
