//! Reads Android UI dumps and prunes them to what an agent needs.

mod geometry;

pub use geometry::{Rect, RelativeRect, Size};
