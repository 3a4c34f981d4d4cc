//! A whole screen: an app's views between the system's bars.

use tapwright_agent::Screenshot;
use tapwright_screen::Size;

use super::canvas::Canvas;
use super::display::Display;
use super::draw::Painter;
use super::fonts::is_full_width;
use super::view::Content;
use super::{Theme, View, layout, xml};

/// What kind of window the app's views are in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Layer {
    /// A page, in the layouts that Android puts around one.
    Activity,
    /// Only the dialog is dumped, and the page behind it is dimmed.
    Dialog,
    /// Like a dialog, but nothing is dimmed.
    Menu,
}

pub struct Window {
    pub display: Display,
    pub theme: Theme,
    pub package: String,
    pub clock: String,
    pub status_icons: Vec<&'static str>,
    pub navigation_keys: bool,
    pub keyboard: bool,
    pub layer: Layer,
    /// Whether the dump has the `hint` attribute of recent versions of Android.
    pub hints: bool,
    /// The app's views. They alone are dumped.
    pub root: View,
    /// The page behind a dialog or a menu.
    pub behind: Option<View>,
}

impl Window {
    /// Puts the system's bars around the app's views and lays everything out.
    pub fn laid_out(mut self) -> Self {
        let root = std::mem::take(&mut self.root);
        let behind = self.behind.take();
        self.root = self.decorate(root, behind.is_none());
        self.behind = behind.map(|page| self.decorate(page, true));
        self
    }

    fn decorate(&self, content: View, with_bars: bool) -> View {
        let mut status = self.theme.status_bar(&self.clock, &self.status_icons);
        let mut navigation = self.theme.navigation_bar(self.navigation_keys);
        if !with_bars {
            [&mut status, &mut navigation].into_iter().for_each(|bar| *bar = View::shape(bar.width, bar.height));
        }
        let keyboard = self.keyboard.then(|| self.theme.keyboard((self.display.height() * 0.33).min(280.0)));
        let around = |view| View::stack([view]).wide().tall();
        let content = match self.layer {
            Layer::Activity => {
                navigation = View { silent: false, ..navigation };
                navigation = navigation.class(View::PLAIN).id("android:id/navigationBarBackground");
                around(around(around(content).id("android:id/content")).class(View::LINEAR).id("action_bar_root"))
            }
            Layer::Dialog | Layer::Menu => around(content).nodeless(),
        };
        let floats = content.silent;
        let mut app = View::column([status, content].into_iter().chain(keyboard)).wide().tall();
        app.silent = floats;
        let mut root = View::column([app, navigation]).class(View::FRAME).wide().tall();
        root.silent = floats;
        layout::lay_out(&mut root, self.display);
        root
    }

    pub fn xml(&self) -> String {
        self.xml_of(&self.root)
    }

    /// The dump of other views on this screen.
    pub fn xml_of(&self, root: &View) -> String {
        xml::write(root, &self.package, self.display.size.width > self.display.size.height, self.hints)
    }

    /// The screen, drawn directly at a size whose longer side is `longest_side`.
    pub fn screenshot(&self, longest_side: u32) -> Screenshot {
        let Size { width, height } = self.display.size;
        let longest = width.max(height);
        let side = |pixels: u32| (u64::from(pixels) * u64::from(longest_side) / u64::from(longest)).max(1) as u32;
        let canvas = Canvas::new(Size { width: side(width), height: side(height) }, self.theme.background);
        let scale = self.display.density * longest_side as f32 / longest as f32;
        let mut painter = Painter { canvas, display: self.display, scale };
        if let Some(page) = &self.behind {
            painter.view(page);
            if self.layer != Layer::Menu {
                painter.canvas.dim();
            }
        }
        painter.view(&self.root);
        painter.canvas.into_screenshot()
    }

    /// Whether its screenshot has a character of the font for Chinese.
    pub fn needs_cjk_font(&self) -> bool {
        let mut found = false;
        for root in self.behind.iter().chain([&self.root]) {
            root.visit(&mut |view| {
                found |= view.shows() && matches!(&view.content, Content::Text(it) if it.words.contains(is_full_width));
            });
        }
        found
    }
}

#[cfg(test)]
mod tests {
    use tapwright_screen::Dump;

    use super::*;
    use crate::kit::{Colour, Emphasis};
    use crate::rng::Rng;

    #[test]
    fn the_image_shows_a_button_where_the_xml_says() {
        let (label, magenta) = ("Fish & \"chips\" <2>", Colour([255, 0, 255]));
        for seed in 0..20 {
            let rng = Rng::new(seed);
            let theme = Theme::branded(&rng, 140.0, seed % 3 == 0);
            let button = theme.button(label, None, Emphasis::Filled(magenta));
            let window = Window {
                display: Display { size: Size { width: 1080, height: 2400 }, density: 2.625, right_to_left: seed < 5 },
                theme,
                package: "org.example".into(),
                clock: "9:41".into(),
                status_icons: Vec::new(),
                navigation_keys: true,
                keyboard: seed % 2 == 0,
                layer: Layer::Activity,
                hints: seed % 4 == 0,
                root: button.anchor(rng.uniform(0.0, 1.0), rng.uniform(0.0, 1.0)),
                behind: None,
            }
            .laid_out();

            let dump = Dump::parse(&window.xml()).unwrap();
            let dumped = dump.elements().into_iter().find(|element| element.text == label).unwrap().bounds;
            let image = window.screenshot(600);
            let pixels = (0..).zip(image.rgb().chunks(3)).filter(|(_, pixel)| *pixel == magenta.0);
            let (xs, ys): (Vec<i32>, Vec<i32>) = pixels.map(|(at, _)| (at % 270 * 4, at / 270 * 4)).unzip();
            let drawn = [xs.iter().min(), ys.iter().min(), xs.iter().max(), ys.iter().max()].map(|edge| *edge.unwrap());
            for (drawn, dumped) in drawn.into_iter().zip([dumped.left, dumped.top, dumped.right, dumped.bottom]) {
                assert!((drawn - dumped).abs() <= 12, "seed {seed}: drawn at {drawn}, dumped at {dumped}");
            }
        }
    }
}
