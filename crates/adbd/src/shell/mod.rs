//! The part of Android's shell that agents use: lists, pipes, quotes, variables, substitutions and redirections.

mod builtins;
mod expand;
mod grammar;
mod run;
mod syntax;
#[cfg(test)]
mod tests;
mod words;

pub use grammar::is_unfinished;
pub use run::Shell;

/// How far substitutions and shells may nest, which bounds the stack.
const DEEPEST: usize = 16;
