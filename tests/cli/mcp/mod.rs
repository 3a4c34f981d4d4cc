//! `tapwright mcp`, as a coding agent meets it.

mod client;
mod episodes;
mod expert;
mod official;
mod phones;
mod tokens;
mod tools;
