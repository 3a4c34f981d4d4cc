//! How a seed makes an app look, on the screen and in the dump.

use crate::kit::{Toolkit, View};
use crate::rng::{Rng, derive_seed};

pub struct Style {
    /// Decides labels, and what differs from one control to the next.
    seed: u64,
    /// The share of icons that have a description.
    described_icons: f32,
    ids: Ids,
    /// Layouts around a page, and around each row's content.
    pub nesting: usize,
    pub row_nesting: usize,
    pub row_class: &'static str,
    pub row_icons: bool,
    pub dividers: bool,
    pub summaries: bool,
    pub checkboxes: bool,
    /// Whether only the switch takes taps, and not its row.
    pub bare_switches: bool,
    /// Whether a value stands at the end of its row, and not below the title.
    pub trailing_values: bool,
    pub upper_case: bool,
    /// Whether a page of settings has its title large, below the app bar.
    pub large_titles: bool,
    /// Whether pages end in a paragraph of small print.
    pub small_print: bool,
    /// Whether a record's row repeats its texts in one description, for screen readers.
    pub spoken_rows: bool,
    /// Whether a group with no summary names its first rows in place of one.
    pub previews: bool,
}

#[derive(Clone, Copy)]
enum Ids {
    Plain,
    Prefixed,
    Obfuscated,
    None,
}

impl Style {
    pub fn toolkit(rng: &Rng) -> Toolkit {
        use Toolkit::*;
        rng.categorical(&[(60.0, Views), (16.0, Compose), (10.0, Flutter), (8.0, ReactNative), (6.0, Web)])
    }

    pub fn draw(rng: &Rng) -> Self {
        Self {
            seed: rng.next_seed(),
            described_icons: rng.pick(&[1.0, 0.7, 0.3, 0.0, 0.0]),
            ids: rng.categorical(&[(4.0, Ids::Plain), (3.0, Ids::Prefixed), (1.5, Ids::Obfuscated), (1.5, Ids::None)]),
            nesting: rng.pick(&[0, 0, 0, 0, 0, 1, 2, 6]),
            row_nesting: rng.pick(&[0, 0, 0, 1, 1]),
            row_class: rng.pick(&[View::LINEAR, View::LINEAR, View::GROUP, "android.widget.RelativeLayout"]),
            row_icons: rng.bernoulli(0.6),
            dividers: rng.bernoulli(0.35),
            summaries: rng.bernoulli(0.9),
            checkboxes: rng.bernoulli(0.15),
            bare_switches: rng.bernoulli(0.4),
            trailing_values: rng.bernoulli(0.35),
            upper_case: rng.bernoulli(0.15),
            large_titles: rng.bernoulli(0.25),
            small_print: rng.bernoulli(0.6),
            spoken_rows: rng.bernoulli(0.4),
            previews: rng.bernoulli(0.6),
        }
    }

    /// The same one of `options` wherever `topic` comes up in this app.
    pub fn pick<T: Copy>(&self, topic: &str, options: &[T]) -> T {
        options[(derive_seed(self.seed, topic) % options.len() as u64) as usize]
    }

    pub fn describes(&self, icon: &str) -> bool {
        ((derive_seed(!self.seed, icon) % 1000) as f32) < 1000.0 * self.described_icons
    }

    /// A resource id. `prefix` is the kind of view, as some teams put it first: `tv`, `iv` or `btn`.
    pub fn id(&self, prefix: &str, name: &str) -> String {
        match self.ids {
            Ids::Plain => name.to_owned(),
            Ids::Prefixed => [prefix, "_", name].concat(),
            Ids::Obfuscated => format!("{:03x}", 0xa00 + derive_seed(self.seed, name) % 0x600),
            Ids::None => String::new(),
        }
    }
}
