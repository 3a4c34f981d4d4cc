//! Views with behaviour: what apps build their pages from.
//!
//! A control is made in two steps. A method of [`Ui`] says what it does, and a method of the [`Handle`] that it
//! returns says how it looks: `ui.toggle("wifi", on, handler).switch_row(Row::new("Wi-Fi"))`. The expert works a
//! control through its key alone, whatever its look.

mod behaviours;
mod buttons;
mod composer;
mod control;
mod dialogs;
mod handle;
mod inputs;
mod overlay;
mod panels;
mod pickers;
mod row;
mod scaffold;
mod screen;
#[cfg(test)]
mod tests;

pub use behaviours::Ui;
pub use composer::Composer;
pub use control::{Control, Hotspot, Key, Kind, MenuLook, Touch, Value};
pub use dialogs::cancels;
pub use dialogs::{PERMISSIONS, POP_UPS};
pub use handle::Handle;
pub use inputs::{COLOURS, colour};
pub use overlay::Overlay;
pub use row::Row;
pub use scaffold::Scaffold;
pub use screen::Screen;
