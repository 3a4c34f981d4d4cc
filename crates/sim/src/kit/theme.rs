//! Colours and proportions: everything that makes one app look unlike the next.

use crate::rng::Rng;

/// Red, green and blue.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Colour(pub [u8; 3]);

impl Colour {
    pub const WHITE: Self = Self([255; 3]);
    pub const BLACK: Self = Self([0; 3]);

    /// From a hue in degrees, and saturation and value from 0 to 1.
    pub fn hsv(hue: f32, saturation: f32, value: f32) -> Self {
        Self([5.0, 3.0, 1.0].map(|phase| {
            let sector = (phase + hue / 60.0).rem_euclid(6.0);
            (255.0 * value * (1.0 - saturation * sector.min(4.0 - sector).clamp(0.0, 1.0))) as u8
        }))
    }

    /// The colour that lies `share` of the way to `other`.
    pub fn towards(self, other: Self, share: f32) -> Self {
        Self([0, 1, 2].map(|at| (f32::from(self.0[at]) * (1.0 - share) + f32::from(other.0[at]) * share + 0.5) as u8))
    }

    /// The ink that can be read on this colour.
    pub fn ink(self) -> Self {
        let [red, green, blue] = self.0.map(u32::from);
        if 3 * red + 6 * green + blue > 1550 { Self([28; 3]) } else { Self([250; 3]) }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Theme {
    pub background: Colour,
    /// Cards, dialogs and filled fields.
    pub surface: Colour,
    /// The app bar and the status bar.
    pub bar: Colour,
    pub accent: Colour,
    pub ink: Colour,
    pub faint_ink: Colour,
    pub line: Colour,
    /// Of buttons, in dp.
    pub radius: f32,
    pub text_size: f32,
    pub icon_size: f32,
    /// The side of an icon button.
    pub touch_size: f32,
    pub margin: f32,
    pub row_padding: f32,
    pub outlined_fields: bool,
    pub thin_switches: bool,
}

impl Theme {
    /// The theme of an app whose brand has this hue. `rng` decides the rest, within what Material apps use.
    pub fn branded(rng: &Rng, hue: f32, dark: bool) -> Self {
        let hue = hue + rng.uniform(-25.0, 25.0);
        let accent = if dark { Colour::hsv(hue, 0.4, 0.95) } else { Colour::hsv(hue, 0.85, 0.62) };
        let grey = rng.pick(if dark { &[0, 18, 30] } else { &[255, 250, 245] });
        let background = Colour([grey; 3]).towards(accent, rng.pick(&[0.0, 0.03, 0.06]));
        let ink = background.ink();
        let surface = background.towards(accent, 0.07).towards(ink, if dark { 0.08 } else { 0.02 });
        Self {
            background,
            surface,
            bar: rng.pick(&[background, background, surface, if dark { surface } else { accent }]),
            accent,
            ink,
            faint_ink: ink.towards(background, 0.35),
            line: ink.towards(background, 0.84),
            radius: rng.pick(&[4.0, 8.0, 12.0, 24.0, 24.0]),
            text_size: rng.pick(&[15.0, 16.0, 16.0, 17.0, 18.0]),
            icon_size: 24.0,
            touch_size: 48.0,
            margin: rng.pick(&[16.0, 16.0, 20.0, 24.0]),
            row_padding: rng.pick(&[12.0, 14.0, 16.0, 18.0]),
            outlined_fields: rng.bernoulli(0.6),
            thin_switches: rng.bernoulli(0.35),
        }
    }
}
