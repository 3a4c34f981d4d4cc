//! AdamW with gradient clipping, a linear warm-up and a cosine schedule, on one flat vector of parameters.
//!
//! burn has all three, but they do not fit:
//! - Its AdamW runs a dozen tensor operations for each parameter tensor, where this is one fused pass. It also lets
//!   unused moments become subnormal, and rounds differently, so a seed would give other weights.
//! - Its clipping bounds the norm of each tensor, not the global norm as PyTorch's `clip_grad_norm_` does.
//! - Its schedulers count steps up to a fixed total. Here the rate is a function of the fraction done, so a resumed
//!   run can be made longer, and an iteration with no update still moves the schedule on.

use std::f64::consts::PI;

use rayon::prelude::*;
use tapwright_policy::Trainable;

use super::muon;
use super::parameters::{flat_parameters, parameter_shapes, with_parameters};
use crate::error::Error;

const BETAS: [f64; 2] = [0.9, 0.99];
const EPSILON: f32 = 1e-8;
const WARMUP_RATIO: f64 = 0.03;
const MAX_CONSECUTIVE_SKIPS: u32 = 10;
/// Parameters in one parallel task.
const CHUNK: usize = 1 << 16;

#[derive(Clone, Copy, Debug)]
pub struct OptimizerConfig {
    pub peak_lr: f64,
    /// The final learning rate, as a fraction of `peak_lr`.
    pub min_lr_ratio: f64,
    pub weight_decay: f64,
    pub max_grad_norm: f64,
    /// Whether large matrices are updated by [`muon`], with `exp_avg` as its momentum.
    pub uses_muon: bool,
}

impl OptimizerConfig {
    /// The learning rate at `progress`, which runs from 0 to 1 over the schedule.
    pub fn lr_at(&self, progress: f64) -> f64 {
        if progress < WARMUP_RATIO {
            return self.peak_lr * progress / WARMUP_RATIO;
        }
        let decay = ((progress - WARMUP_RATIO) / (1.0 - WARMUP_RATIO)).min(1.0);
        self.peak_lr * (self.min_lr_ratio + (1.0 - self.min_lr_ratio) * (1.0 + (PI * decay).cos()) / 2.0)
    }
}

/// The master copy of a model's trainable parameters, with their optimizer state.
pub struct AdamW {
    pub parameters: Vec<f32>,
    pub exp_avg: Vec<f32>,
    pub exp_avg_sq: Vec<f32>,
    pub steps: u64,
    pub consecutive_skips: u32,
}

impl AdamW {
    fn new(parameters: Vec<f32>) -> Self {
        let zeros = || vec![0.0; parameters.len()];
        Self { exp_avg: zeros(), exp_avg_sq: zeros(), steps: 0, consecutive_skips: 0, parameters }
    }

    pub fn for_model(model: &impl Trainable) -> Self {
        Self::new(flat_parameters(model.network()))
    }

    pub fn reset_state(&mut self) {
        *self = Self::new(std::mem::take(&mut self.parameters));
    }

    /// Updates `model`, and returns the gradient's norm before clipping. If that is not finite, the step is skipped
    /// and the result is `None`.
    pub fn step(
        &mut self,
        model: &mut impl Trainable,
        grads: &[f32],
        config: &OptimizerConfig,
        progress: f64,
    ) -> Result<Option<f64>, Error> {
        let grad_norm = self.update_parameters(grads, &parameter_shapes(model.network()), config, progress)?;
        model.set_network(with_parameters(model.network(), &self.parameters));
        Ok(grad_norm)
    }

    fn update_parameters(
        &mut self,
        grads: &[f32],
        shapes: &[Vec<usize>],
        config: &OptimizerConfig,
        progress: f64,
    ) -> Result<Option<f64>, Error> {
        let sum_of_squares = |chunk: &[f32]| chunk.iter().map(|&grad| f64::from(grad * grad)).sum::<f64>();
        let grad_norm = grads.par_chunks(CHUNK).map(sum_of_squares).collect::<Vec<_>>().iter().sum::<f64>().sqrt();
        if !grad_norm.is_finite() {
            self.consecutive_skips += 1;
            let has_diverged = self.consecutive_skips >= MAX_CONSECUTIVE_SKIPS;
            return if has_diverged { Err(Error::Diverged(self.consecutive_skips)) } else { Ok(None) };
        }
        (self.steps, self.consecutive_skips) = (self.steps + 1, 0);

        let lr = config.lr_at(progress);
        let [bias_correction1, bias_correction2] = BETAS.map(|beta| 1.0 - beta.powf(self.steps as f64));
        let clip_coef = (config.max_grad_norm / grad_norm).min(1.0) as f32;
        let decay_factor = (1.0 - lr * config.weight_decay) as f32;
        let (step_size, inv_correction2) = ((lr / bias_correction1) as f32, (1.0 / bias_correction2) as f32);
        let [beta1, beta2] = BETAS.map(|beta| beta as f32);
        let (mut parameters, mut exp_avg, mut exp_avg_sq, mut grads) =
            (&mut self.parameters[..], &mut self.exp_avg[..], &mut self.exp_avg_sq[..], grads);
        let mut tasks = Vec::new();
        for shape in shapes {
            let (matrix, size) =
                (muon::matrix_shape(shape).filter(|_| config.uses_muon), shape.iter().product::<usize>());
            let length = if matrix.is_some() { size } else { CHUNK };
            tasks.extend((0..size).step_by(length).filter_map(|start| {
                let part = ..length.min(size - start);
                let state = (exp_avg.split_off_mut(part)?, exp_avg_sq.split_off_mut(part)?);
                Some((matrix, parameters.split_off_mut(part)?, state, grads.split_off(part)?))
            }));
        }
        tasks.into_par_iter().with_max_len(1).for_each(|(matrix, parameters, (exp_avg, exp_avg_sq), grads)| {
            let grads = grads.iter().map(|grad| flush_to_zero(grad * clip_coef, 1e-15));
            if let Some(shape) = matrix {
                let steps = parameters.iter_mut().zip(muon::update(exp_avg, grads, shape));
                return steps.for_each(|(parameter, step)| *parameter = decay_factor * *parameter - lr as f32 * step);
            }
            for (((parameter, m), v), grad) in parameters.iter_mut().zip(exp_avg).zip(exp_avg_sq).zip(grads) {
                *m = flush_to_zero(beta1 * *m + (1.0 - beta1) * grad, 1e-20);
                *v = flush_to_zero(beta2 * *v + (1.0 - beta2) * grad * grad, 1e-35);
                *parameter = decay_factor * *parameter - step_size * *m / ((*v * inv_correction2).sqrt() + EPSILON);
            }
        });
        Ok(Some(grad_norm))
    }
}

/// The moments of an unused parameter would decay into subnormal numbers, which are very slow to compute with.
pub fn flush_to_zero(value: f32, threshold: f32) -> f32 {
    if value.abs() < threshold { 0.0 } else { value }
}

#[cfg(test)]
mod tests {
    use super::*;

    const CONFIG: OptimizerConfig =
        OptimizerConfig { peak_lr: 0.1, min_lr_ratio: 0.1, weight_decay: 0.5, max_grad_norm: 5.0, uses_muon: false };

    #[test]
    fn the_learning_rate_warms_up_and_then_decays_along_a_cosine() {
        for (progress, lr) in [(0.0, 0.0), (0.015, 0.05), (0.03, 0.1), (0.515, 0.055), (1.0, 0.01), (2.0, 0.01)] {
            assert!((CONFIG.lr_at(progress) - lr).abs() < 1e-9, "at {progress}");
        }
    }

    #[test]
    fn two_steps_match_adamw_by_hand() {
        let mut adamw = AdamW::new(vec![1.0, -2.0]);
        // Clipped to [3, -4]. The first step is the learning rate itself, after a decay by 5%.
        assert_eq!(adamw.update_parameters(&[30.0, -40.0], &[vec![2]], &CONFIG, WARMUP_RATIO).unwrap(), Some(50.0));
        assert!((adamw.parameters[0] - 0.85).abs() < 1e-6 && (adamw.parameters[1] + 1.8).abs() < 1e-6);
        adamw.update_parameters(&[1.0, 0.0], &[vec![2]], &CONFIG, WARMUP_RATIO).unwrap();
        // 0.85 * 0.95 - 0.1 * (0.37 / 0.19) / sqrt(0.0991 / 0.0199)
        assert!((adamw.parameters[0] - 0.720_235).abs() < 1e-5, "{}", adamw.parameters[0]);
    }

    #[test]
    fn non_finite_gradients_are_skipped_until_the_tenth_in_a_row() {
        let mut adamw = AdamW::new(vec![1.0, -2.0]);
        for bad in [f32::NAN, f32::INFINITY, 1e30].repeat(3) {
            assert_eq!(adamw.update_parameters(&[1.0, bad], &[vec![2]], &CONFIG, 0.5).unwrap(), None);
        }
        assert_eq!((&adamw.parameters, &adamw.exp_avg), (&vec![1.0, -2.0], &vec![0.0, 0.0]));
        assert!(matches!(
            adamw.update_parameters(&[f32::NAN, 0.0], &[vec![2]], &CONFIG, 0.5),
            Err(Error::Diverged(10))
        ));
    }
}
