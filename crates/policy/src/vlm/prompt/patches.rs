//! Cuts a picture into the rows that a vision tower reads.

use tapwright_agent::Screenshot;
use tapwright_screen::Size;

use crate::vlm::files::config::Pictures;

pub struct Patching<'a> {
    pub pictures: &'a Pictures,
    /// Of a patch, in pixels.
    pub side: usize,
    /// Of the square of patches that becomes one token.
    pub merge: usize,
    /// A tower for video reads a picture as so many equal frames.
    pub frames: usize,
}

impl Patching<'_> {
    /// The row and column of each patch, token by token. Joining a token's patches is then only a change of shape.
    pub fn order([rows, columns]: [usize; 2], merge: usize) -> impl Iterator<Item = [usize; 2]> {
        (0..rows * columns).map(move |at| {
            let (token, within, across) = (at / (merge * merge), at % (merge * merge), columns / merge);
            [token / across * merge + within / merge, token % across * merge + within % merge]
        })
    }

    /// The patches of the part of `picture` at `[left, top]`, each by colour, frame, row and column.
    pub fn cut(&self, picture: &Screenshot, [left, top]: [u32; 2], part: Size) -> Vec<f32> {
        let (Self { pictures, side, merge, frames }, width) = (self, picture.size().width as usize);
        let levels: [[f32; 256]; 3] = std::array::from_fn(|colour| {
            std::array::from_fn(|level| {
                ((level as f64 / 255.0) as f32 - pictures.image_mean[colour]) / pictures.image_std[colour]
            })
        });
        let mut values = Vec::with_capacity(3 * frames * part.width as usize * part.height as usize);
        for [row, column] in Self::order([part.height, part.width].map(|it| it as usize / side), *merge) {
            for (colour, levels) in levels.iter().enumerate() {
                for line in (0..frames * side).map(|line| top as usize + row * side + line % side) {
                    let pixels =
                        &picture.rgb().as_chunks::<3>().0[line * width + left as usize + column * side..][..*side];
                    values.extend(pixels.iter().map(|pixel| levels[usize::from(pixel[colour])]));
                }
            }
        }
        values
    }
}
