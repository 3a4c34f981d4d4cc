//! The program on phones behind the real adb server.

mod adb_server;
mod android_world;
mod doctor;
mod emulators;
mod faults;
pub mod lab;
pub mod model;
mod pool;
mod replies;
mod run;
mod screens;
mod served;
mod task_files;
mod typing;
mod uiautomator2;
