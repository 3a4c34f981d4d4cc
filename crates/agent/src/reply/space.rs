//! Between the numbers that a model reads and writes, and the pixels of one screen.

use tapwright_screen::{Rect, Size};

use super::ReplyError;
use crate::{Coordinates, Profile};

/// How far rounding can move a number on its way to pixels and back.
const ROUNDING: f64 = 2.0;

/// A box as a reply has it, not yet checked against a [`Space`].
pub type Numbers = [f64; 4];

/// A box in the whole numbers of a [`Space`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Written(pub [u32; 4]);

/// [`Coordinates`] on one screen.
#[derive(Clone, Copy, Debug)]
pub struct Space {
    pub profile: Profile,
    pub coordinates: Coordinates,
    pub screen: Size,
    /// The numbers of the screen's right and bottom edge.
    pub extent: Size,
}

impl Space {
    /// `image` is the size of the screenshot as the model sees it, if it sees one.
    pub fn new(profile: Profile, coordinates: Coordinates, screen: Size, image: Option<Size>) -> Self {
        let extent = match coordinates {
            Coordinates::Thousandths => Size { width: profile.far_edge(), height: profile.far_edge() },
            Coordinates::ImagePixels => image.unwrap_or(screen),
            Coordinates::ScreenPixels => screen,
        };
        Self { profile, coordinates, screen, extent }
    }

    /// That of [`Reply`](super::Reply), and of the pruner's formats.
    pub fn relative(screen: Size) -> Self {
        Self::new(Profile::General, Coordinates::Thousandths, screen, None)
    }

    /// The same phone, held the other way.
    pub fn turned(self) -> Self {
        let turn = |Size { width, height }| Size { width: height, height: width };
        Self { screen: turn(self.screen), extent: turn(self.extent), ..self }
    }

    pub fn is_relative(self) -> bool {
        self.coordinates == Coordinates::Thousandths
    }

    /// The largest x and y that a prompt shows and asks for.
    pub fn largest(self) -> [u32; 2] {
        if self.is_relative() { [999; 2] } else { [self.extent.width, self.extent.height] }
    }

    /// Refuses the box of the argument `name` unless it lies in this space.
    pub fn check(self, name: &'static str, numbers: Numbers) -> Result<(), ReplyError> {
        let limits = if self.is_relative() { [1000; 2] } else { self.largest() };
        let is_inside = |(number, limit): (f64, &u32)| number.round() <= f64::from(*limit);
        // No control lies within the first unit of the corner, so [0,0,1,1] is the whole screen in fractions.
        let is_fractions = numbers.iter().any(|&number| 0.0 < number && number < 1.0)
            || numbers.into_iter().fold(0.0, f64::max).round() == 1.0;
        if numbers.iter().any(|&number| number < 0.0) || !numbers.into_iter().zip(limits.iter().cycle()).all(is_inside)
        {
            Err(ReplyError::OutsideSpace { name, coordinates: self.coordinates, limits })
        } else if is_fractions {
            Err(ReplyError::Fractions { name, coordinates: self.coordinates })
        } else {
            Ok(())
        }
    }

    pub fn to_pixels(self, numbers: Numbers) -> Rect {
        let scale = |number: f64, (side, extent): (u32, u32)| {
            let (side, extent) = (f64::from(side), f64::from(extent.max(1)));
            let number = number.round().min(extent);
            // Open-AutoGLM truncates.
            let truncates = self.profile == Profile::AutoGlm && self.is_relative();
            (if truncates { number / extent * side } else { (number * side / extent).round() }) as i32
        };
        let [left, top, right, bottom] = std::array::from_fn(|edge| scale(numbers[edge], self.axis(edge)));
        Rect::new(left, top, right, bottom)
    }

    /// `area` in this space, clipped to the screen.
    pub fn write(self, area: Rect) -> Written {
        let edges = [area.left, area.top, area.right, area.bottom];
        Written(std::array::from_fn(|edge| {
            let (side, extent) = self.axis(edge);
            let (pixels, side) = (u64::from(edges[edge].max(0).unsigned_abs().min(side)), u64::from(side.max(1)));
            (((pixels * u64::from(extent) + side / 2) / side) as u32).min(self.largest()[edge % 2])
        }))
    }

    /// Whether `numbers` stand for `area` here.
    pub fn means(self, numbers: Numbers, area: Rect) -> bool {
        self.write(area).0.into_iter().zip(numbers).all(|(own, number)| (f64::from(own) - number).abs() <= ROUNDING)
    }

    /// The screen's side and its extent, along which the edge with this index is counted.
    fn axis(self, edge: usize) -> (u32, u32) {
        [(self.screen.width, self.extent.width), (self.screen.height, self.extent.height)][edge % 2]
    }
}

impl Written {
    pub fn nearest(numbers: Numbers) -> Self {
        Self(numbers.map(|number| number.round() as u32))
    }
}
