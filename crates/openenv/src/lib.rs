//! A [`Gym`] as an OpenEnv server. Each WebSocket on `/ws` has a phone of its own.
//!
//! `server` accepts connections, `routes` answers HTTP, and `session` speaks the protocol on one phone.
//!
//! [`Gym`]: tapwright_engine::gym::Gym

mod routes;
mod server;
mod session;

pub use server::{Server, ServerConfig};
