//! The pruner through its public interface.

mod compact;
mod corpus;
mod extent;
mod labels;
mod limits;
mod paper;
mod pastes;
mod properties;
mod quirks;
mod refusals;
mod support;
mod tools;
mod touch;
mod trace;
mod upstream;
