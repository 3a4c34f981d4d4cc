//! The real `tapwright` program, run as a user runs it.

mod act;
mod apps;
mod bench;
mod causes;
mod compare;
mod data;
mod docs;
mod engine;
mod episodes;
mod eval;
mod expressiveness;
mod help;
mod limits;
mod mcp;
mod phones;
mod pretrained;
mod profiles;
mod prune;
mod queue;
mod replay;
mod stored;
mod support;
mod tokens;
mod train;
