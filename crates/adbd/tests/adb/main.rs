//! The simulated phone through the real `adb` program and its server.

mod apps;
mod episodes;
mod rig;
mod screen;
mod services;
mod troubles;
mod typing;
mod wire;
