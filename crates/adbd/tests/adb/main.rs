//! The simulated phone through the real `adb` program and its server.

mod apps;
mod episodes;
mod faults;
mod rig;
mod screen;
mod services;
mod typing;
mod wire;
