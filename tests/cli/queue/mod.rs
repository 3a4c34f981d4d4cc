//! `--queue`, `worker` and `status`, with a real Redis server.

mod access;
mod faults;
mod jobs;
mod proxy;
mod results;
pub mod rig;
