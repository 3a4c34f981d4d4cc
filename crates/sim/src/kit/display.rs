//! The size and the density of a screen.

use tapwright_screen::Size;

#[derive(Clone, Copy, Debug)]
pub struct Display {
    pub size: Size,
    /// Pixels per dp.
    pub density: f32,
    pub right_to_left: bool,
}

impl Display {
    /// In dp.
    pub fn width(self) -> f32 {
        self.size.width as f32 / self.density
    }

    /// In dp.
    pub fn height(self) -> f32 {
        self.size.height as f32 / self.density
    }
}
