//! The widget kit: a tree of views, laid out in dp, that becomes both uiautomator XML and an image.

mod canvas;
mod display;
mod draw;
mod fonts;
mod layout;
mod system;
mod theme;
mod toolkit;
mod view;
mod widgets;
mod window;
mod xml;

pub use display::Display;
pub use fonts::{icon_glyph, set_cjk_font};
pub use theme::{Colour, Theme};
pub use toolkit::Toolkit;
pub use view::{Axis, Frame, Length, SystemKey, View};
pub use widgets::{Emphasis, Toggle};
pub use window::{Layer, Window};
