//! `tapwright replay`.

mod adb;
mod real_screens;
mod simulator;
