//! A canvas whose markers exist only in the image.

use super::Builder;
use super::chrome::Chrome;
use super::controls::COLOURS;
use crate::drills::target::Target;
use crate::drills::widget::Widget;
use crate::kit::{Colour, Length, View};

impl Builder<'_, '_> {
    pub(super) fn map_page(&self) -> View {
        let rng = self.rng;
        let land =
            self.theme.background.towards(self.any_colour(), rng.uniform(0.0, 0.2)).towards(self.theme.ink, 0.06);
        let mut parts = Vec::new();
        for _ in 0..rng.randint(0..=14) {
            let thickness = Length::Dp(rng.uniform(2.0, 9.0));
            let road = if rng.bernoulli(0.5) {
                View::shape(Length::Fill, thickness)
            } else {
                View::shape(thickness, Length::Fill)
            };
            parts
                .push(road.fill(land.towards(Colour::WHITE, 0.4)).anchor(rng.uniform(0.0, 1.0), rng.uniform(0.0, 1.0)));
        }

        // One marker to a cell of a 4 by 5 grid, so that none hides another.
        let (mut cells, mut colours) = (Vec::from_iter(0..20), COLOURS);
        rng.shuffle(&mut cells);
        rng.shuffle(&mut colours);
        let (shape, size) =
            (rng.pick(&["place", "place", "circle", "flag", "star"]), rng.randint(15..=23) as f32 * 2.0);
        for (cell, (colour, hue)) in cells.into_iter().zip(colours).take(rng.randint(2..=6)) {
            let across = ((cell % 4) as f32 + rng.uniform(0.2, 0.8)) / 4.0;
            let down = ((cell / 4) as f32 + rng.uniform(0.2, 0.8)) / 5.5;
            let marker = self.theme.icon(shape, self.shade(hue)).square(size).silent().anchor(across, down);
            parts.push(self.mark(marker, Target { widget: Widget::Marker, colour: Some(colour), ..Target::default() }));
        }
        let class = rng.pick(&[View::PLAIN, "android.view.TextureView", "android.view.SurfaceView"]);
        let mut canvas = View::stack(parts).class(class).wide().tall().fill(land);
        if rng.bernoulli(0.5) {
            canvas.description = self.text("map");
        }
        self.page(Chrome { title: self.text("title.place"), ..Chrome::default() }, canvas)
    }
}
