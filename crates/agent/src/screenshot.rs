//! A picture of the screen.

use std::io::Cursor;

use image::{ImageFormat, ImageReader, Limits, RgbImage, imageops};
use tapwright_screen::Size;

/// No phone or tablet comes near this, and it bounds what a small file can unpack to.
const LONGEST_SIDE: u32 = 8192;

/// The whole screen as 8-bit RGB, at any scale.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Screenshot(RgbImage);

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
        Ok(Self(reader.decode().map_err(ScreenshotError)?.into_rgb8()))
    }

    /// Wraps rows of RGB bytes; `None` unless they fill a non-empty `size` exactly.
    pub fn from_rgb(size: Size, rgb: Vec<u8>) -> Option<Self> {
        let fills = !rgb.is_empty() && rgb.len() as u64 == 3 * u64::from(size.width) * u64::from(size.height);
        RgbImage::from_raw(size.width, size.height, rgb).filter(|_| fills).map(Self)
    }

    /// The picture's own size, which may differ from the screen's.
    pub fn size(&self) -> Size {
        Size { width: self.0.width(), height: self.0.height() }
    }

    /// Three bytes a pixel, row by row.
    pub fn rgb(&self) -> &[u8] {
        self.0.as_raw()
    }

    /// The picture averaged down until neither side exceeds `longest_side`; `None` if it already fits.
    pub fn shrunk(&self, longest_side: u32) -> Option<Self> {
        let Size { width, height } = self.size();
        let longest = width.max(height);
        let scale = |side: u32| (u64::from(side) * u64::from(longest_side) / u64::from(longest)).max(1) as u32;
        (longest > longest_side).then(|| Self(imageops::thumbnail(&self.0, scale(width), scale(height))))
    }

    /// The picture as a PNG file.
    pub fn to_png(&self) -> Vec<u8> {
        let mut png = Cursor::new(Vec::new());
        self.0.write_to(&mut png, ImageFormat::Png).expect("a non-empty picture encodes into memory");
        png.into_inner()
    }
}
