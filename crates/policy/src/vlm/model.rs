//! A loaded model, apart from the adapter that training changes.

use std::fmt;
use std::sync::Arc;

use burn::module::Module;

use super::constrained_decoding::Grammar;
use super::network::{Adapter, Backbone};
use super::processor::Processor;

/// A base model with one state of its LoRA adapter, whose matrices are its only parameters. Clones share the base.
#[derive(Module, Debug)]
pub struct Network {
    #[module(skip)]
    pub(super) base: Arc<BaseModel>,
    pub(super) adapter: Adapter,
}

pub struct BaseModel {
    pub backbone: Backbone,
    pub processor: Processor,
    pub grammar: Grammar,
}

impl fmt::Debug for BaseModel {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("BaseModel").finish_non_exhaustive()
    }
}
