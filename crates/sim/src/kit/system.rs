//! What Android draws around an app. None of it is in the app's dump.

use super::view::SystemKey;
use super::{Colour, Length, Theme, View};

impl Theme {
    pub(super) fn status_bar(&self, clock: &str, icons: &[&str]) -> View {
        let ink = self.bar.ink();
        let icons = icons.iter().map(|name| self.icon(name, ink).square(14.0));
        let bar = View::row([View::label(clock, 13.0, ink).wide()].into_iter().chain(icons));
        bar.wide().height(28.0).padding(16.0, 0.0).gap(3.0).fill(self.bar).silent()
    }

    /// Three keys, or the handle of gesture navigation.
    pub(super) fn navigation_bar(&self, keys: bool) -> View {
        let bar = if keys {
            let keys = [
                ("arrow_back_ios", Some(SystemKey::Back)),
                ("radio_button_unchecked", Some(SystemKey::Home)),
                ("crop_square", None),
            ];
            let key = |(name, key)| View { key, ..View::stack([self.icon(name, Colour::WHITE).square(18.0)]) };
            View::row(keys.map(|it| key(it).width(98.0).tall())).gravity(0.5, 0.5).height(48.0).fill(Colour::BLACK)
        } else {
            View::stack([View::shape(Length::Dp(100.0), Length::Dp(4.0)).fill(self.ink)]).height(20.0)
        };
        bar.wide().silent()
    }

    pub(super) fn keyboard(&self, height: f32) -> View {
        let key = |letter: char| {
            let key = match letter {
                '↑' => None,
                '←' => Some(SystemKey::Delete),
                _ => Some(SystemKey::Letter(letter)),
            };
            let letter = View::label(letter.encode_utf8(&mut [0; 4]), 20.0, self.ink);
            View { key, ..View::stack([letter]).wide().tall().fill(self.surface) }
        };
        let rows = ["qwertyuiop", "asdfghjkl", "↑zxcvbnm←", "?, ."];
        let rows = rows.map(|letters| View::row(letters.chars().map(key)).wide().tall().gap(5.0));
        View::column(rows).wide().height(height).gap(8.0).padding(4.0, 14.0).fill(self.line).silent()
    }
}
