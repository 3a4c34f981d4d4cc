//! Boxes in pixels and in 0-999. They are different types because mixing them makes taps miss.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// The size of a screen or an image, in pixels.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Size {
    /// Pixels across.
    pub width: u32,
    /// Pixels down.
    pub height: u32,
}

/// Text that is not a [`Size`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("expected a width and a height in pixels, such as 1080x2400")]
#[non_exhaustive]
pub struct InvalidSize;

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

impl Size {
    /// The box that covers the whole screen.
    pub fn to_rect(self) -> Rect {
        let edge = |side| i32::try_from(side).unwrap_or(i32::MAX);
        Rect::new(0, 0, edge(self.width), edge(self.height))
    }
}

impl fmt::Display for Size {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}x{}", self.width, self.height)
    }
}

impl FromStr for Size {
    type Err = InvalidSize;

    /// Reads `1080x2400`, as `adb shell wm size` prints it.
    fn from_str(text: &str) -> Result<Self, InvalidSize> {
        let side = |text: &str| text.trim().parse().ok().filter(|&pixels| pixels > 0).ok_or(InvalidSize);
        let (width, height) = text.split_once(['x', 'X', '×']).ok_or(InvalidSize)?;
        Ok(Self { width: side(width)?, height: side(height)? })
    }
}

impl Rect {
    /// The box with these edges.
    pub const fn new(left: i32, top: i32, right: i32, bottom: i32) -> Self {
        Self { left, top, right, bottom }
    }

    /// Pixels across; negative for an inverted box.
    #[inline]
    pub const fn width(self) -> i32 {
        self.right.saturating_sub(self.left)
    }

    /// Pixels down; negative for an inverted box.
    #[inline]
    pub const fn height(self) -> i32 {
        self.bottom.saturating_sub(self.top)
    }

    /// Where a touch on this box lands.
    #[inline]
    pub const fn centre(self) -> (i32, i32) {
        (self.left.midpoint(self.right), self.top.midpoint(self.bottom))
    }

    /// Whether the pixel `(x, y)` is inside the box.
    #[inline]
    pub const fn holds(self, (x, y): (i32, i32)) -> bool {
        self.left <= x && x < self.right && self.top <= y && y < self.bottom
    }

    /// Whether the box holds no pixel. Android inverts the box of a view that is scrolled out of sight.
    pub const fn is_empty(self) -> bool {
        self.left >= self.right || self.top >= self.bottom
    }

    /// The number of pixels in the box.
    pub const fn area(self) -> u64 {
        if self.is_empty() { 0 } else { self.width() as u64 * self.height() as u64 }
    }

    /// Whether `other` lies wholly inside this box, edges included.
    pub const fn contains(self, other: Self) -> bool {
        self.left <= other.left && self.top <= other.top && other.right <= self.right && other.bottom <= self.bottom
    }

    /// The pixels that both boxes hold, if there are any.
    pub fn intersection(self, other: Self) -> Option<Self> {
        let shared = Self::new(
            self.left.max(other.left),
            self.top.max(other.top),
            self.right.min(other.right),
            self.bottom.min(other.bottom),
        );
        (!shared.is_empty()).then_some(shared)
    }

    /// The smallest box around both.
    pub(crate) fn union(self, other: Self) -> Self {
        Self::new(
            self.left.min(other.left),
            self.top.min(other.top),
            self.right.max(other.right),
            self.bottom.max(other.bottom),
        )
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

impl<'de> Deserialize<'de> for Rect {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let [left, top, right, bottom] = <[i32; 4]>::deserialize(deserializer)?;
        Ok(Self::new(left, top, right, bottom))
    }
}
