//! An image of the screen.

use std::io::Cursor;
use std::sync::Arc;

use image::imageops::{self, FilterType};
use image::{ImageFormat, ImageReader, Limits, RgbImage};
use tapwright_screen::Size;

/// No phone or tablet comes near this, and it bounds what a small file can unpack to.
const LONGEST_SIDE: u32 = 8192;

/// The whole screen as 8-bit RGB, at any scale. Clones share the pixels.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Screenshot(Arc<RgbImage>);

/// Why bytes are no screenshot.
#[derive(Debug, thiserror::Error)]
#[error("not a readable PNG, JPEG or WebP picture of at most {LONGEST_SIDE} pixels a side: {0}")]
pub struct ScreenshotError(image::ImageError);

impl Screenshot {
    /// Reads a PNG, JPEG or WebP file.
    pub fn decode(bytes: &[u8]) -> Result<Self, ScreenshotError> {
        let mut limits = Limits::default();
        limits.max_image_width = Some(LONGEST_SIDE);
        limits.max_image_height = Some(LONGEST_SIDE);
        let format = image::guess_format(bytes).map_err(ScreenshotError)?;
        let mut reader = ImageReader::with_format(Cursor::new(bytes), format);
        reader.limits(limits);
        Ok(Self(reader.decode().map_err(ScreenshotError)?.into_rgb8().into()))
    }

    /// Wraps rows of RGB bytes; `None` unless they fill a non-empty `size` exactly.
    pub fn from_rgb(size: Size, rgb: Vec<u8>) -> Option<Self> {
        let fills = !rgb.is_empty() && rgb.len() as u64 == 3 * u64::from(size.width) * u64::from(size.height);
        RgbImage::from_raw(size.width, size.height, rgb).filter(|_| fills).map(|image| Self(image.into()))
    }

    /// The image's own size, which may differ from the screen's.
    #[inline]
    pub fn size(&self) -> Size {
        Size { width: self.0.width(), height: self.0.height() }
    }

    /// Three bytes a pixel, row by row.
    #[inline]
    pub fn rgb(&self) -> &[u8] {
        self.0.as_raw()
    }

    /// The image averaged down until neither side exceeds `longest_side`.
    #[must_use]
    pub fn downscaled(&self, longest_side: u32) -> Self {
        let Size { width, height } = self.size();
        let longest = width.max(height);
        let scale = |side: u32| (u64::from(side) * u64::from(longest_side) / u64::from(longest)).max(1) as u32;
        if longest > longest_side {
            Self(average_down(&self.0, scale(width), scale(height)).into())
        } else {
            self.clone()
        }
    }

    /// The image with at most `max_pixels`, scaled as MobileRL does it: bicubic, with both sides truncated.
    #[must_use]
    pub fn with_max_pixels(&self, max_pixels: u32) -> Self {
        let size @ Size { width, height } = self.size_with_max_pixels(max_pixels);
        if size == self.size() {
            return self.clone();
        }
        Self(imageops::resize(&*self.0, width, height, FilterType::CatmullRom).into())
    }

    /// The size that [`Screenshot::with_max_pixels`] gives.
    pub(crate) fn size_with_max_pixels(&self, max_pixels: u32) -> Size {
        let Size { width, height } = self.size();
        let factor = (f64::from(max_pixels) / (f64::from(width) * f64::from(height))).sqrt().min(1.0);
        let [width, height] = [width, height].map(|side| ((f64::from(side) * factor) as u32).max(1));
        Size { width, height }
    }

    /// The image as a PNG file.
    pub fn to_png(&self) -> Vec<u8> {
        let mut png = Cursor::new(Vec::new());
        self.0.write_to(&mut png, ImageFormat::Png).expect("a non-empty picture encodes into memory");
        png.into_inner()
    }
}

/// Each new pixel is the mean of a box of old ones. Summing whole rows first lets the compiler use SIMD, which
/// makes this several times faster than `image`'s own `thumbnail`; it runs at every step.
fn average_down(image: &RgbImage, width: u32, height: u32) -> RgbImage {
    let span = |at: u32, old: u32, new: u32| {
        let edge = |at: u32| (u64::from(at) * u64::from(old) / u64::from(new)) as usize;
        edge(at)..edge(at + 1)
    };
    let columns: Vec<_> = (0..width).map(|x| span(x, image.width(), width)).collect();
    // One more, so that a pixel's three sums can be read as a vector of four.
    let mut sums = vec![0_i32; 3 * image.width() as usize + 1];
    let mut small = RgbImage::new(width, height);
    for (y, row) in (0..).zip(small.chunks_mut(3 * width as usize)) {
        let rows = span(y, image.height(), height);
        sums.fill(0);
        for old_row in image.as_raw().chunks(sums.len() - 1).take(rows.end).skip(rows.start) {
            sums.iter_mut().zip(old_row).for_each(|(sum, &value)| *sum += i32::from(value));
        }
        for (pixel, columns) in row.as_chunks_mut().0.iter_mut().zip(&columns) {
            let mut total = [0.0; 4];
            for column in columns.clone() {
                let sum = sums[3 * column..].first_chunk::<4>().expect("the column is in the picture");
                total = std::array::from_fn(|channel| total[channel] + sum[channel] as f32);
            }
            let share = 1.0 / (rows.len() * columns.len()) as f32;
            // Adding 2^23 rounds a number into its lowest bits, which a cast does far more slowly.
            let [red, green, blue, _] = total.map(|channel| (channel * share + 8_388_608.0).to_bits() as u8);
            *pixel = [red, green, blue];
        }
    }
    small
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn shrinking_averages_boxes_and_keeps_the_shape() {
        let greys = [0, 10, 200, 200, 20, 30, 200, 204];
        let image = Screenshot::from_rgb(Size { width: 4, height: 2 }, greys.map(|grey| [grey, 0, 255]).concat());
        let image = image.unwrap();
        let small = image.downscaled(2);
        assert_eq!((small.size(), small.rgb()), (Size { width: 2, height: 1 }, &[15, 0, 255, 201, 0, 255][..]));
        assert_eq!(image.downscaled(4), image);
        assert_eq!(Screenshot::decode(&small.to_png()).unwrap(), small);
    }

    #[test]
    fn a_bound_on_pixels_truncates_both_sides_and_never_enlarges() {
        let image = Screenshot::from_rgb(Size { width: 108, height: 240 }, vec![7; 3 * 108 * 240]).unwrap();
        // The factor is 0.4392, which gives 47.4 by 105.4.
        assert_eq!(image.with_max_pixels(5000).size(), Size { width: 47, height: 105 });
        assert_eq!(image.with_max_pixels(0).size(), Size { width: 1, height: 1 });
        assert_eq!(image.with_max_pixels(30_000), image);
    }
}
