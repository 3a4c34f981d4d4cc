//! Describes a small app around one screen of the lexicon, so that the engine of described apps can build it.

use toml::{Table, Value, toml};

use super::language::Language;
use super::lexicon::{Control, LEXICON, Layout};
use super::phrases::PHRASES;
use super::widget::Widget;
use crate::described::Spec;
use crate::kit::icon_glyph;
use crate::rng::{Rng, derive_seed};

type Labelled = (&'static str, &'static Control);

/// The app, and the label that it gives each control. Each variant has other labels. An even one has all controls on
/// one page, and an odd one makes tabs, actions, options and fields of those that suit.
pub fn describe(at: usize, language: Language, variant: usize) -> (Spec, Vec<Labelled>) {
    let (screen, rng) = (&LEXICON.screens[at], &Rng::new(derive_seed(at as u64, &format!("{language:?}{variant}"))));
    let mut labels: Vec<Labelled> = Vec::new();
    for (place, control) in screen.controls.iter().enumerate() {
        let all = control.wording(language).map_or(&[][..], |wording| &wording.labels);
        let mut all = all.iter().cycle().skip(variant + place).take(all.len());
        let label = all.find(|label| labels.iter().all(|other| other.0.to_lowercase() != label.to_lowercase()));
        labels.extend(label.map(|label| (label.as_str(), control)));
    }
    let writer = Writer { rng, language };
    let mut rest = rng.sample(&labels, labels.len()..=labels.len());
    let mut take = |fewest: usize, most: usize, widgets: &[Widget]| {
        let suits = |it: &Labelled| variant % 2 == 1 && widgets.contains(&it.1.widget);
        let count = Some(rest.iter().filter(|it| suits(it)).count()).filter(|&count| count >= fewest);
        Vec::from_iter(rest.extract_if(.., |it| suits(it)).take(count.unwrap_or(0).min(most)))
    };
    use Widget::*;
    let tabs = take(1, 7, if screen.layout == Layout::Grid { &[Tab, Row, Icon] } else { &[Tab] });
    let is_list = matches!(screen.layout, Layout::List | Layout::Form);
    let actions = take(1, 6, if is_list { &[Button, Icon, Fab] } else { &[Button, Icon, Fab, Row, Link] });
    let (options, fields) = (take(2, 60, &[Radio, Chip]), take(1, 12, &[Field]));

    // A title that repeats a control's words is left out, since a label has to name one thing.
    let is_free = |title: &&String| labels.iter().all(|it| it.0.to_lowercase() != title.to_lowercase());
    let (brand, title) = (writer.filler("brand"), rng.choose(&screen.title[&language]).filter(is_free));
    let title = words(title.unwrap_or(&brand));
    let mut items = Vec::from_iter(rest.iter().map(|&it| writer.item(it)));
    if !options.is_empty() {
        let options = Vec::from_iter(options.iter().map(|it| words(it.0)));
        items.push(toml! { name = (title.clone()) options = options });
    }
    let mut pages = Vec::from_iter(tabs.iter().map(|&tab| {
        let links = writer.titles().into_iter().map(|name| toml! { name = name kind = "link" });
        let mut page = named(tab);
        page.insert("items".into(), Vec::from_iter(links).into());
        page
    }));
    pages.extend((!items.is_empty()).then(|| toml! { name = title items = items home = true }));
    let collections = Vec::from_iter((actions.len() + fields.len() > 0).then(|| writer.collection(&actions, &fields)));
    let app = toml! { name = (words(&brand)) rearrange = false page = pages collection = collections };
    let spec = Spec::parse(&writer.filler("stem").to_lowercase(), &app.to_string());
    (spec.unwrap_or_else(|error| panic!("the lexicon's screen {:?}: {error}", screen.title[&language][0])), labels)
}

struct Writer<'a> {
    rng: &'a Rng,
    language: Language,
}

impl Writer<'_> {
    fn filler(&self, key: &str) -> String {
        PHRASES.filler(self.rng, self.language, key, &[])
    }

    /// Six different ones, to fill a list.
    fn titles(&self) -> Vec<Table> {
        let mut titles: Vec<String> = Vec::new();
        while titles.len() < 6 {
            let title = self.filler("label");
            titles.extend(titles.iter().all(|it| it.to_lowercase() != title.to_lowercase()).then_some(title));
        }
        titles.iter().map(|title| words(title)).collect()
    }

    fn item(&self, labelled @ (_, control): Labelled) -> Table {
        let details = control.wording(self.language).map_or(&[][..], |wording| &wording.details);
        let mut item = named(labelled);
        item.extend(match control.widget {
            Widget::Switch | Widget::Checkbox => toml! { kind = "switch" },
            Widget::Slider => toml! { range = [0, 10] },
            Widget::Field if details.len() < 2 => toml! { examples = (self.titles()) editable = true },
            Widget::Field => toml! { examples = (Vec::from_iter(details.iter().map(|it| words(it)))) editable = true },
            _ => toml! { kind = "link" },
        });
        let summary = self.rng.choose(details).filter(|_| control.widget != Widget::Field);
        item.extend(summary.map(|summary| ("summary".to_owned(), words(summary).into())));
        item
    }

    fn collection(&self, actions: &[Labelled], fields: &[Labelled]) -> Table {
        let action = |&labelled| {
            let mut action = toml! { state = (words(&self.filler("stem"))) icon = "adjust" };
            action.extend(named(labelled));
            action
        };
        toml! {
            name = (words(&self.filler("thing")))
            noun = (words(&self.filler("stem")))
            look = (self.rng.pick(&["rows", "images", "grid"]))
            records = (self.titles())
            actions = (Vec::from_iter(actions.iter().map(action)))
            fields = (Vec::from_iter(fields.iter().map(|&field| self.item(field))))
        }
    }
}

fn named((label, control): Labelled) -> Table {
    let mut table = toml! { name = (words(label)) };
    table.extend(icon_glyph(&control.icon).map(|_| ("icon".to_owned(), Value::from(control.icon.as_str()))));
    table
}

/// In this form a spec takes a text as it is, in either of its languages.
fn words(text: &str) -> Table {
    toml! { en = text }
}
