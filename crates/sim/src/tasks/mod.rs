//! What can be asked of the phone, and how it is judged.
//!
//! A [`Template`] has phrasings and a function. The function draws the parameters (`slots`) and says what it wants
//! of the phone (`draw`), which gives a [`Goal`]. The judge and the expert both work from that goal alone.

mod answer;
mod catalogue;
mod draw;
mod goal;
mod instance;
mod phrasing;
mod recognition;
mod slots;
mod split;
mod template;
#[cfg(test)]
mod tests;
pub mod words;

pub use answer::Answer;
pub use catalogue::Seeds;
pub use draw::Draw;
pub use goal::{Fact, Goal, Place};
pub use instance::Instance;
pub use recognition::{Unrecognised, recognise};
pub use split::{Split, UnknownSplit};
pub use template::Template;
