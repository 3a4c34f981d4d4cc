//! The networks, one file for each box of the diagram.
//!
//! ```text
//! screenshot ─▶ smolvlm or qwen ─▶ rows ─┐
//!                                        ├─▶ language ─▶ logits
//! tokens ──────▶ language's table ─▶ rows ─┘
//! ```
//!
//! All three are stacks of one `block`. Their weights are frozen: training changes only the `adapter`.

mod adapter;
mod block;
mod cache;
mod language;
mod layers;
mod loader;
mod qwen;
mod rotary;
mod smolvlm;

use std::collections::VecDeque;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::{Mutex, PoisonError};

pub use adapter::Adapter;
use burn::tensor::{Device, Tensor};
pub use cache::Cache;
pub use language::Language;
pub use loader::Loader;
use rotary::Position;
use tapwright_agent::{PatchGrid, Screenshot};
use tapwright_screen::Size;
#[cfg(feature = "native")]
pub use {adapter::LoraPair, language::Pass};

use super::files::config::{self, Config};
use crate::Error;

/// How many numbers of recent pictures' rows are kept. Training reads each picture several times.
const REMEMBERED_NUMBERS: usize = 1 << 26;

/// Is told how many parts of the work are done, and of how many.
pub type OnProgress<'a> = &'a (dyn Fn(usize, usize) + Sync);

/// A vision tower, with what turns its output into rows for the language model.
pub trait Vision: Send + Sync {
    /// What a chat template writes for a picture. In a prompt, each of its rows is one such token.
    fn placeholder(&self) -> &'static str;

    /// The longer side of the largest screenshot that it makes use of.
    fn picture_side(&self) -> u32;

    /// How it resizes a picture, if it sees one as a whole and near its own shape.
    fn patch_grid(&self) -> Option<PatchGrid> {
        None
    }

    /// What takes the place of the template's placeholder for a picture of this size.
    fn expansion(&self, size: Size) -> String;

    /// The rows and columns that the picture's tokens take as their positions; `None` if they are counted like text.
    fn grid(&self, size: Size) -> Option<[usize; 2]>;

    /// The numbers that the tower reads, patch by patch.
    fn patches(&self, picture: &Screenshot) -> Vec<f32>;

    /// `[placeholders, the language model's width]`
    fn encode(&self, picture: &Screenshot, on_progress: OnProgress) -> Tensor<2>;
}

/// All of a model that training leaves as it is.
pub struct Backbone {
    pub vision: Box<dyn Vision>,
    pub language: Language,
    pub device: Device,
    /// By the picture's hash, oldest first.
    seen: Mutex<VecDeque<(u64, Tensor<2>)>>,
}

/// A prompt, as the language model takes it.
pub struct Embedded {
    pub rows: Tensor<2>,
    pub positions: Vec<Position>,
    /// That of the reply's first token.
    pub next_position: u32,
}

impl Backbone {
    pub fn load(loader: &Loader, config: &Config, max_pixels: u32) -> Result<Self, Error> {
        let (pictures, width) = (config.pictures.clone(), config.language.hidden_size);
        let (vision, prefix): (Box<dyn Vision>, _) = match config.vision.clone() {
            config::Vision::SmolVlm(tower) => {
                (Box::new(smolvlm::Tower::load(loader, tower, pictures, max_pixels, width)?), "model.text_model")
            }
            config::Vision::Qwen(tower) => {
                (Box::new(qwen::Tower::load(loader, tower, pictures, max_pixels, width)?), "model.language_model")
            }
        };
        let language = Language::load(loader, &config.language, prefix)?;
        Ok(Self { vision, language, device: loader.device.clone(), seen: Mutex::default() })
    }

    /// The rows of `tokens`, where those of `pictures` stand in for each `placeholder`.
    pub fn embed(
        &self,
        tokens: &[u32],
        placeholder: u32,
        pictures: &[Screenshot],
        on_progress: OnProgress,
    ) -> Embedded {
        let looks: Vec<_> = pictures.iter().map(|picture| self.look(picture, on_progress)).collect();
        let mut grids = pictures.iter().map(|picture| self.vision.grid(picture.size()));
        let (mut parts, mut positions, mut next) = (Vec::new(), Vec::new(), 0);
        let (mut picture, mut used) = (0, 0);
        for run in tokens.chunk_by(|&a, &b| (a == placeholder) == (b == placeholder)) {
            let is_picture = run[0] == placeholder;
            if is_picture {
                // A picture's tiles have text between them.
                parts.push(looks[picture].clone().narrow(0, used, run.len()));
                used += run.len();
                if used == looks[picture].dims()[0] {
                    (picture, used) = (picture + 1, 0);
                }
            } else {
                parts.push(self.language.rows_of(run, &self.device));
            }
            if let Some([rows, columns]) = is_picture.then(|| grids.next()).flatten().flatten() {
                positions.extend((0..run.len()).map(|at| [0, at / columns, at % columns].map(|it| next + it as u32)));
                next += rows.max(columns) as u32;
            } else {
                positions.extend((next..).take(run.len()).map(|at| [at; 3]));
                next += run.len() as u32;
            }
        }
        Embedded { rows: Tensor::cat(parts, 0), positions, next_position: next }
    }

    fn look(&self, picture: &Screenshot, on_progress: OnProgress) -> Tensor<2> {
        let mut hasher = DefaultHasher::new();
        (picture.size().width, picture.rgb()).hash(&mut hasher);
        let (hash, seen) = (hasher.finish(), || self.seen.lock().unwrap_or_else(PoisonError::into_inner));
        if let Some((_, rows)) = seen().iter().find(|(known, _)| *known == hash) {
            return rows.clone();
        }
        let rows = self.vision.encode(picture, on_progress);
        let mut seen = seen();
        seen.push_back((hash, rows.clone()));
        while seen.iter().map(|(_, rows)| rows.shape().num_elements()).sum::<usize>() > REMEMBERED_NUMBERS {
            seen.pop_front();
        }
        rows
    }

    /// For a benchmark, whose every round must do the whole work.
    #[cfg(feature = "native")]
    pub fn forget_pictures(&self) {
        self.seen.lock().unwrap_or_else(PoisonError::into_inner).clear();
    }
}
