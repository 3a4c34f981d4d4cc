//! Steps as plain tensors, for the PyTorch twin that `tapwright bench train` runs beside `nano`.

use super::Nano;
use super::grammar::{SYMBOLS, Slot, candidate, next_slot, options, split};
use super::teaching::Step;
use crate::checkpoint::ModelWriter;

impl Nano {
    /// A safetensors file with the flat tensors `INDEX.NAME` of each step. It is no stored format.
    pub fn export_steps(steps: &[Step]) -> Vec<u8> {
        let mut writer = ModelWriter::default();
        for (index, Step { tokens, cells, picks }) in steps.iter().enumerate() {
            let mut add =
                |name: &str, values: Vec<f32>| writer.add_floats(&format!("{index}.{name}"), &[values.len()], &values);
            let features = [("situation", &tokens.situation), ("words", &tokens.words), ("items", &tokens.items)];
            for (name, halves) in features.into_iter().chain([("by_word", &tokens.by_word), ("cells", &**cells)]) {
                add(name, halves.to_vec());
            }
            add("neighbours", tokens.neighbours.iter().flatten().map(|it| it.map_or(-1.0, f32::from)).collect());
            let slot = |at: usize| next_slot(&picks[..at]).expect("a pick follows");
            add("slots", (0..picks.len()).map(|at| slot(at) as usize as f32).collect());
            add("picks", picks.iter().map(|&pick| candidate(pick, tokens) as f32).collect());
            add("reasoning", vec![split(picks).0.len() as f32]);
            let mut allowed = vec![vec![0.0; SYMBOLS + tokens.len()]; picks.len()];
            for (at, row) in allowed.iter_mut().enumerate().filter(|(at, _)| slot(*at) != Slot::Cell) {
                options(&picks[..at], tokens).into_iter().for_each(|pick| row[candidate(pick, tokens)] = 1.0);
            }
            add("allowed", allowed.concat());
        }
        writer.finish("steps", None)
    }
}
