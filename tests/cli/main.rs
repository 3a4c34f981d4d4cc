//! The real `tapwright` program, run as a user runs it.

mod act;
mod bench;
mod data;
mod episodes;
mod expressiveness;
mod phones;
mod pretrained;
mod prune;
mod queue;
mod support;
mod tokens;
mod train;
