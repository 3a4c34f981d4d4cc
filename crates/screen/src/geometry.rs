//! Boxes in pixels and in 0-999. They are different types because mixing them makes taps miss.

use serde::{Serialize, Serializer};

/// The size of a screen or a picture, in pixels.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Size {
    /// Pixels across.
    pub width: u32,
    /// Pixels down.
    pub height: u32,
}

/// A box in screen pixels. As JSON it is `[left, top, right, bottom]`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Rect {
    /// The first column inside the box.
    pub left: i32,
    /// The first row inside the box.
    pub top: i32,
    /// The first column past the box.
    pub right: i32,
    /// The first row past the box.
    pub bottom: i32,
}

/// A box as models read and write it: `[left, top, right, bottom]`, each from 0 to 999.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
pub struct RelativeRect(pub [u16; 4]);

impl Rect {
    /// The box with these edges.
    pub const fn new(left: i32, top: i32, right: i32, bottom: i32) -> Self {
        Self { left, top, right, bottom }
    }

    /// Pixels across; negative for an inverted box.
    pub const fn width(self) -> i32 {
        self.right.saturating_sub(self.left)
    }

    /// Pixels down; negative for an inverted box.
    pub const fn height(self) -> i32 {
        self.bottom.saturating_sub(self.top)
    }

    /// Where a touch on this box lands.
    pub const fn centre(self) -> (i32, i32) {
        (self.left.midpoint(self.right), self.top.midpoint(self.bottom))
    }

    /// Whether the pixel `(x, y)` is inside the box.
    pub const fn holds(self, (x, y): (i32, i32)) -> bool {
        self.left <= x && x < self.right && self.top <= y && y < self.bottom
    }

    /// This box in 0-999, clipped to `screen`.
    pub fn to_relative(self, screen: Size) -> RelativeRect {
        let scale = |pixels: i32, side: u32| {
            let side = i64::from(side.max(1));
            ((i64::from(pixels).clamp(0, side) * 999 + side / 2) / side) as u16
        };
        RelativeRect([
            scale(self.left, screen.width),
            scale(self.top, screen.height),
            scale(self.right, screen.width),
            scale(self.bottom, screen.height),
        ])
    }
}

impl RelativeRect {
    /// This box in the pixels of `screen`.
    pub fn to_pixels(self, screen: Size) -> Rect {
        let scale = |value: u16, side: u32| ((u64::from(value) * u64::from(side) + 499) / 999) as i32;
        let [left, top, right, bottom] = self.0;
        Rect::new(
            scale(left, screen.width),
            scale(top, screen.height),
            scale(right, screen.width),
            scale(bottom, screen.height),
        )
    }
}

impl Serialize for Rect {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        [self.left, self.top, self.right, self.bottom].serialize(serializer)
    }
}
