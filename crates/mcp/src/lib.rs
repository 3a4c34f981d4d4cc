//! A phone as the tools of a Model Context Protocol server.
//!
//! `tools` describes the tools and reads their arguments, `server` speaks the protocol, and `marks` draws ids on a
//! screenshot. What a tool does and answers is decided in [`tapwright_engine::drive`].

mod marks;
mod server;
mod tools;

pub use server::serve;
