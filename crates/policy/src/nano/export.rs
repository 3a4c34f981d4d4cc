//! Steps as plain tensors, for the PyTorch port of `nano` that `tapwright bench train` compares it with.

use super::grammar::{Slot, allowed_tokens, candidate_index, next_slot, split};
use super::policy::Nano;
use super::step::Step;
use crate::checkpoint::ModelWriter;

impl Nano {
    /// A safetensors file with the flat tensors `INDEX.NAME` of each step. It is for benchmarks, and its
    /// layout may change in any release.
    pub fn export_steps(steps: &[Step]) -> Vec<u8> {
        let mut writer = ModelWriter::default();
        for (index, Step { prompt, cells, tokens }) in steps.iter().enumerate() {
            let mut add =
                |name: &str, values: Vec<f32>| writer.add_floats(&format!("{index}.{name}"), &[values.len()], &values);
            let features = [("situation", &prompt.global), ("words", &prompt.words), ("items", &prompt.items)];
            for (name, values) in features.into_iter().chain([("by_word", &prompt.by_word), ("cells", &**cells)]) {
                add(name, values.to_vec());
            }
            add("neighbours", prompt.neighbours.iter().flatten().map(|it| it.map_or(-1.0, f32::from)).collect());
            let slot = |i: usize| next_slot(&tokens[..i]).expect("a token follows");
            add("slots", (0..tokens.len()).map(|i| slot(i) as usize as f32).collect());
            add("picks", tokens.iter().map(|&token| candidate_index(token, prompt) as f32).collect());
            add("reasoning", vec![split(tokens).0.len() as f32]);
            let mut allowed = vec![vec![0.0; prompt.symbol_count + prompt.len()]; tokens.len()];
            for (i, row) in allowed.iter_mut().enumerate().filter(|(i, _)| slot(*i) != Slot::Cell) {
                allowed_tokens(&tokens[..i], prompt)
                    .into_iter()
                    .for_each(|token| row[candidate_index(token, prompt)] = 1.0);
            }
            add("allowed", allowed.concat());
        }
        writer.finish("steps", None)
    }
}
