//! The described apps that screens come from, and what their labels mean.

use std::collections::HashMap;
use std::sync::{LazyLock, OnceLock};

use super::language::Language;
use super::lexicon::{Alternatives, Control, LEXICON, Wording};
use super::lexicon_app::describe;
use crate::described::{BUILT_IN, BuiltIn, Item, ItemKind, Spec, Words};
use crate::rng::Rng;
use crate::tasks::Split;

/// How many apps are made of one screen of the lexicon in one language.
const VARIANTS: usize = 4;

/// An app in one language. Like its spec, it is made once and lives as long as the program.
pub struct App {
    pub spec: &'static Spec,
    /// By label, in lower case. A label that two things share means neither.
    controls: HashMap<String, Option<&'static Control>>,
}

impl App {
    /// A random built-in app that is not held out. `language` is English or Chinese.
    pub fn built_in(rng: &Rng, language: Language) -> &'static Self {
        type InBothLanguages = [OnceLock<App>; 2];
        static APPS: LazyLock<Vec<(&BuiltIn, InBothLanguages)>> = LazyLock::new(|| {
            BUILT_IN.iter().filter(|app| app.split == Split::Described).map(|app| (app, Default::default())).collect()
        });
        let (app, languages) = &APPS[rng.randint(0..=APPS.len() - 1)];
        languages[language.interface().pick(0, 1)].get_or_init(|| {
            let spec = &app.app().spec;
            let labelled = |control: &'static Control| (control.wordings[&language].labels[0].as_str(), control);
            Self::new(spec, controls_of(spec).leak().iter().map(labelled))
        })
    }

    /// An app made of a random screen of the lexicon that has words in `language`.
    pub fn of_lexicon(rng: &Rng, language: Language) -> &'static Self {
        type Variants = [OnceLock<App>; VARIANTS];
        static APPS: LazyLock<HashMap<Language, Vec<(usize, Variants)>>> = LazyLock::new(|| {
            let mut apps: HashMap<_, Vec<_>> = HashMap::new();
            for (at, screen) in LEXICON.screens.iter().enumerate() {
                screen.title.keys().for_each(|&it| apps.entry(it).or_default().push((at, Variants::default())));
            }
            apps
        });
        let screens = &APPS[&language];
        let ((screen, variants), variant) =
            (&screens[rng.randint(0..=screens.len() - 1)], rng.randint(0..=VARIANTS - 1));
        variants[variant].get_or_init(|| {
            let (spec, labels) = describe(*screen, language, variant);
            Self::new(Box::leak(Box::new(spec)), labels)
        })
    }

    fn new(spec: &'static Spec, labels: impl IntoIterator<Item = (&'static str, &'static Control)>) -> Self {
        let mut controls = HashMap::new();
        for (label, control) in labels {
            controls.entry(label.to_lowercase()).and_modify(|known| *known = None).or_insert(Some(control));
        }
        Self { spec, controls }
    }

    /// `None` for a label that is not the app's own, and `Some(None)` for one of several meanings.
    pub fn control(&self, label: &str) -> Option<Option<&'static Control>> {
        self.controls.get(&label.to_lowercase()).copied()
    }
}

/// All that a spec gives a name to, as the lexicon would list it.
fn controls_of(spec: &Spec) -> Vec<Control> {
    let mut controls = Vec::new();
    for collection in &spec.collections {
        controls.push(control(&collection.name, |_| Wording::default()));
        let record = |language| Wording { nouns: all([&collection.noun], language), ..Wording::default() };
        controls.extend(collection.records.iter().map(|title| control(title, record)));
        for action in &collection.actions {
            controls.push(control(&action.state, |_| Wording::default()));
            let verbs = [(&action.name, &action.asks)].into_iter();
            for (name, asks) in verbs.chain(action.undo.iter().map(|undo| (undo, &action.undo_asks))) {
                controls.push(control(name, |language| {
                    let acts: Alternatives = all(asks, language);
                    let goals = acts.iter().map(|act| act.replace("{}", language.pick("this one", "这个"))).collect();
                    Wording { acts, goals, ..Wording::default() }
                }));
            }
        }
    }
    for item in spec.items.iter().chain(spec.collections.iter().flat_map(|collection| &collection.fields)) {
        controls.push(control(&item.name, |language| item_wording(item, language)));
        if let ItemKind::Choice(options) = &item.kind {
            controls.extend(options.iter().map(|option| control(option, |_| Wording::default())));
        }
    }
    controls
}

/// A spec's `asks` may be statements, as the lexicon's goals are.
fn item_wording(item: &Item, language: tapwright_agent::Language) -> Wording {
    let examples = if let ItemKind::Text(examples) = &item.kind { &examples[..] } else { &[] };
    Wording {
        details: examples.iter().map(|example| example.label(language).to_owned()).collect(),
        goals: all(&item.asks, language),
        off_goals: Some(all(&item.off_asks, language)),
        ..Wording::default()
    }
}

fn control(name: &Words, rest: impl Fn(tapwright_agent::Language) -> Wording) -> Control {
    Control::of_app([Language::En, Language::Zh].map(|language| {
        let words = || name.all(language.interface()).iter().cloned();
        let (labels, names) = (words().take(1).collect(), words().skip(1).collect());
        (language, Wording { labels, names, ..rest(language.interface()) })
    }))
}

fn all<'a, T: FromIterator<String>>(
    words: impl IntoIterator<Item = &'a Words>,
    language: tapwright_agent::Language,
) -> T {
    words.into_iter().flat_map(|words| words.all(language)).cloned().collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_screen_of_the_lexicon_makes_apps_that_have_all_its_controls() {
        for (at, screen) in LEXICON.screens.iter().enumerate() {
            for (&language, variant) in screen.title.keys().flat_map(|it| (0..VARIANTS).map(move |at| (it, at))) {
                let (spec, labels) = describe(at, language, variant);
                let controls = controls_of(&spec);
                for (label, _) in &labels {
                    let has_label = |it: &Control| it.wordings[&Language::En].labels[0] == *label;
                    assert!(controls.iter().any(has_label), "screen {at} lacks {label:?}");
                }
                let translated = screen.controls.iter().filter(|control| control.wording(language).is_some());
                assert_eq!(labels.len(), translated.count(), "screen {at} in {language:?}: {:?}", spec.name);
            }
        }
    }
}
