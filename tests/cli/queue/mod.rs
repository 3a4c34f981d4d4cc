//! `--queue`, `worker` and `status`, with a real Redis server.

mod access;
mod faults;
mod results;
mod rig;
