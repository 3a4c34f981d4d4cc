//! Grids of digits and symbols: dialler, calculator and calendar.

use super::Builder;
use super::chrome::Chrome;
use crate::drills::target::Target;
use crate::drills::widget::Widget;
use crate::kit::{Length, View};

/// Keys that have a name as well as a sign.
const NAMED_KEYS: [(&str, &str); 21] = [
    ("0", "key.0"),
    ("1", "key.1"),
    ("2", "key.2"),
    ("3", "key.3"),
    ("4", "key.4"),
    ("5", "key.5"),
    ("6", "key.6"),
    ("7", "key.7"),
    ("8", "key.8"),
    ("9", "key.9"),
    ("+", "key.plus"),
    ("−", "key.minus"),
    ("×", "key.times"),
    ("÷", "key.divide"),
    ("=", "key.equals"),
    (".", "key.point"),
    ("%", "key.percent"),
    ("*", "key.star"),
    ("#", "key.hash"),
    ("AC", "key.clear"),
    ("DEL", "key.delete"),
];

impl Builder<'_, '_> {
    pub(super) fn keypad_page(&self) -> View {
        let days: Vec<String> = (1..=self.rng.randint(28..=31)).map(|day| day.to_string()).collect();
        let (signs, columns, heading) = match self.rng.randint(0..=4) {
            0..=1 => ("1 2 3 4 5 6 7 8 9 * 0 #".split(' ').collect(), 3, self.text("phone")),
            2..=3 => ("AC ( % ÷ 7 8 9 × 4 5 6 − 1 2 3 + 0 . DEL =".split(' ').collect(), 4, self.text("number")),
            _ => (Vec::from_iter(days.iter().map(String::as_str)), 7, self.text("month")),
        };
        let height = self.display.height() * self.rng.uniform(0.3, 0.5) / signs.len().div_ceil(columns) as f32;
        let (lettered, described, filled) =
            (columns == 3 && self.rng.bernoulli(0.6), self.rng.bernoulli(0.4), self.rng.bernoulli(0.5));
        let key = |sign: &str| {
            let alias = NAMED_KEYS.iter().find(|key| key.0 == sign).map(|key| key.1).filter(|_| columns < 7);
            let letters = ["+", "", "ABC", "DEF", "GHI", "JKL", "MNO", "PQRS", "TUV", "WXYZ"];
            let letters = sign.parse::<usize>().ok().filter(|_| lettered).map(|digit| self.theme.note(letters[digit]));
            let sign_view = View::label(sign, (height * 0.4).min(26.0), self.theme.ink);
            let mut key = View::column([sign_view].into_iter().chain(letters)).gravity(0.5, 0.5).wide().height(height);
            key = key.class(if lettered { View::FRAME } else { View::BUTTON }).clickable().radius(self.theme.radius);
            key.fill = filled.then_some(self.theme.surface);
            match alias {
                Some(alias) if described && sign.parse::<u8>().is_err() => key.description = self.text(alias),
                None if described && columns == 7 => key.description = format!("{sign} {heading}"),
                _ => {}
            }
            self.mark(key, Target { widget: Widget::Key, label: sign.to_owned(), alias, ..Target::default() })
        };
        let blanks = if columns == 7 { self.rng.randint(0..=6) } else { 0 };
        let keys = vec![View::shape(Length::Fill, Length::Wrap); blanks].into_iter().chain(signs.into_iter().map(key));
        let mut body = vec![self.theme.heading(&heading, 28.0)];
        body.extend(self.grid(keys.collect(), columns));
        let body = View::column(body).wide().tall().gravity(0.5, if columns == 7 { 0.0 } else { 1.0 });
        self.page(Chrome { title: self.text("brand"), ..Chrome::default() }, body)
    }
}
