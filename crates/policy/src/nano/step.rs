//! What a trainer stores of each step. The serialised names are a stored format.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::grammar::{Token, touches_cell};
use super::input::{F16Vec, Input, PromptFeatures};

/// A turn and an answer, as the network reads them.
#[derive(Clone, Serialize, Deserialize)]
pub struct Step {
    #[serde(rename = "tokens")]
    pub(super) prompt: Arc<PromptFeatures>,
    /// Empty unless the answer points.
    pub(super) cells: Arc<F16Vec>,
    #[serde(rename = "picks")]
    pub(super) tokens: Vec<Token>,
}

impl Step {
    pub(super) fn new(input: &Input, tokens: Vec<Token>) -> Self {
        let cells = if touches_cell(&tokens) { input.cells().clone() } else { F16Vec::new(&[]).into() };
        Self { prompt: input.prompt.clone(), cells, tokens }
    }
}
