//! The program on phones behind the real adb server.

mod android_world;
mod doctor;
mod emulators;
mod faults;
pub mod lab;
pub mod model;
mod pool;
mod replies;
mod run;
mod served;
mod task_files;
mod typing;
