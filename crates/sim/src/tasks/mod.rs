//! What can be asked of the phone, and how it is judged.
//!
//! A [`Template`] has phrasings and a function. The function draws the parameters (`slots`) and says what it wants
//! of the phone (`draw`), which gives a [`Goal`]. The judge and the expert both work from that goal alone.

mod answer;
pub mod courtesy;
pub mod differences;
mod draw;
pub mod free_text;
mod goal;
pub mod numerals;
pub mod phrasebook;
pub mod phrasing;
pub mod quotations;
pub mod slots;
mod split;
mod template;
mod terms;
#[cfg(test)]
mod tests;
pub mod times;
pub mod units;
mod when;
pub mod wordings;
pub mod words;

pub use answer::Answer;
pub use draw::Draw;
pub use draw::Miss;
pub use goal::{Fact, Goal, Place};
pub use split::{Split, UnknownSplit};
pub(crate) use template::Origin;
pub use template::Template;
