//! The image of the map. All of it is one node, as a real map's canvas is.

use super::places::{Marker, Spot};
use crate::apps::prelude::*;
use crate::kit::{Colour, Length, Theme};
use crate::ui::colour;

/// In dp. The small model taps the centres of a 16 by 32 grid, whose cells are at most 27 by 30 dp, and a disc
/// that is wider than a cell's diagonal always holds one.
const MARKER_SIZE: f32 = 46.0;
const COLUMNS: usize = 4;
const ROWS: usize = 5;

#[derive(Clone, Debug, PartialEq)]
pub struct Town {
    /// Decides the streets, the parks and the river.
    pub seed: u64,
    /// Where the phone is.
    pub you: Spot,
}

/// One spot in each cell of a grid, in a random order. Markers on them never overlap, even on the smallest screen.
pub fn spots(rng: &Rng) -> Vec<Spot> {
    let within = |cell: usize, cells: usize| (cell as f32 + rng.uniform(0.37, 0.63)) / cells as f32;
    let spot = |cell| (within(cell % COLUMNS, COLUMNS), within(cell / COLUMNS, ROWS));
    let mut spots: Vec<Spot> = (0..COLUMNS * ROWS).map(spot).collect();
    rng.shuffle(&mut spots);
    spots
}

pub fn marker(kind: Marker, (across, down): Spot, theme: &Theme) -> View {
    let fill = colour(match kind {
        Marker::Roadworks => "orange",
        Marker::Fuel => "green",
        Marker::Parking => "blue",
    });
    let disc = View::stack([theme.icon(kind.icon(), Colour::WHITE).square(28.0)]).square(MARKER_SIZE);
    disc.fill(fill).outline(Colour::WHITE).round().silent().anchor(across, down)
}

impl Town {
    /// The map, with `markers` on top.
    pub fn map(&self, markers: impl IntoIterator<Item = View>, theme: &Theme) -> View {
        let you = View::stack([dot(14.0, theme.ink)]).square(22.0).fill(theme.background).round().silent();
        self.canvas([you.anchor(self.you.0, self.you.1)].into_iter().chain(markers), theme)
    }

    /// The map with a route on it: down one street, then along another.
    pub fn route(&self, theme: &Theme) -> View {
        let line = |width, height| View::shape(width, height).fill(theme.accent).round();
        let legs = [
            line(Length::Dp(6.0), Length::Fill).anchor(0.0, 0.5),
            line(Length::Fill, Length::Dp(6.0)).anchor(0.5, 0.0),
        ];
        let parts = [
            View::stack(legs).wide().tall().padding(7.0, 7.0),
            dot(20.0, theme.ink).anchor(0.0, 1.0),
            dot(20.0, colour("red")).anchor(1.0, 0.0),
        ];
        self.canvas([View::stack(parts).wide().tall().padding(70.0, 36.0).silent()], theme)
    }

    fn canvas(&self, on_top: impl IntoIterator<Item = View>, theme: &Theme) -> View {
        let rng = Rng::new(self.seed);
        let share = || rng.uniform(0.0, 1.0);
        // Pale colours, so that nothing but a marker stands out.
        let land = theme.background.towards(Colour([150, 140, 120]), 0.2);
        let park = |_| {
            let [width, height] = [0; 2].map(|_| Length::Dp(rng.uniform(60.0, 130.0)));
            View::shape(width, height).fill(land.towards(colour("green"), 0.2)).radius(10.0).anchor(share(), share())
        };
        let band = |is_across, width, at: f32, fill| match is_across {
            true => View::shape(Length::Fill, Length::Dp(width)).fill(fill).anchor(0.5, at),
            false => View::shape(Length::Dp(width), Length::Fill).fill(fill).anchor(at, 0.5),
        };
        let mut parts: Vec<View> = (0..rng.randint(2..=4)).map(park).collect();
        parts.push(band(rng.bernoulli(0.5), 30.0, share(), land.towards(colour("blue"), 0.22)));
        for (is_across, streets) in [(true, 9), (false, 6)] {
            for street in 0..streets {
                let at = (street as f32 + rng.uniform(0.2, 0.8)) / streets as f32;
                parts.push(band(is_across, rng.pick(&[3.0, 3.0, 5.0, 9.0]), at, theme.background));
            }
        }
        parts.extend(on_top);
        View::stack(parts).class("android.view.TextureView").id("map").described("Map").wide().tall().fill(land)
    }
}

fn dot(size: f32, fill: Colour) -> View {
    View::shape(Length::Dp(size), Length::Dp(size)).fill(fill).round()
}
