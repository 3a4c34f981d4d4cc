//! Synthetic grounding data, in single steps: a screen of a described app, an instruction, and the one right action.
//!
//! A `scene` is a phone in a random state of one of the `apps`, which are built in or made of the `lexicon`. `reading`
//! lists what is on its screen, and `tasks` words an instruction about that from the `phrases`.

mod apps;
mod language;
mod leaves;
mod lexicon;
mod lexicon_app;
mod phrases;
mod reading;
mod scene;
mod target;
mod tasks;
mod widget;

use tapwright_agent::{Example, Observation, Screenshot, Turn};

use self::language::Language;
use self::lexicon::{LEXICON, Lexicon};
use self::phrases::{PHRASES, Phrases};
use self::scene::Scene;
use self::tasks::{Kind, Task};
use crate::rng::Rng;

/// The generator of synthetic grounding examples, or drills.
pub struct Drills {
    lexicon: &'static Lexicon,
    phrases: &'static Phrases,
}

/// One control of the lexicon, in all its languages together.
#[derive(Clone, Debug)]
pub struct LexiconEntry {
    /// Controls with the same number appear together, and mean different things.
    pub screen: usize,
    /// What apps print on it.
    pub labels: Vec<String>,
    /// What people say when they want it: other names, whole instructions and goals.
    pub requests: Vec<String>,
}

impl Default for Drills {
    fn default() -> Self {
        Self::new()
    }
}

impl Drills {
    /// Reads the embedded lexicon and phrases.
    pub fn new() -> Self {
        Self { lexicon: &LEXICON, phrases: &PHRASES }
    }

    /// The example of this seed. Its screenshot, if it has one, is `image_side` pixels on its longer side.
    pub fn example(&self, seed: u64, image_side: u32) -> Example {
        let rng = Rng::new(seed);
        let (scene, task) = self.generate(&rng);
        let screenshot = (task.needs_image || rng.bernoulli(if scene.leaves.is_empty() { 0.67 } else { 0.3 }))
            .then(|| image(&scene, image_side, &rng));
        Example {
            turn: Turn::new(task.instruction, Observation::new(scene.dump, screenshot)),
            rationale: task.rationale,
            action: task.action,
        }
    }

    /// Draws screens until one allows the kind of task that was drawn, so that the mix of kinds holds.
    fn generate(&self, rng: &Rng) -> (Scene, Task) {
        loop {
            let kind = Kind::random(rng);
            let (shown, spoken) = Language::random_pair(rng);
            // Some languages lack the phrases for some kinds.
            for _ in 0..20 {
                let scene = Scene::random(rng, shown, kind.need());
                if !(4..=70).contains(&scene.elements.len()) {
                    continue;
                }
                if let Some(task) = kind.generate(&scene, self.phrases, rng, spoken) {
                    return (scene, task);
                }
            }
        }
    }

    /// Every control of the lexicon.
    pub fn lexicon_entries(&self) -> Vec<LexiconEntry> {
        let screens = self.lexicon.screens.iter().enumerate();
        let controls = screens.flat_map(|(at, screen)| screen.controls.iter().map(move |control| (at, control)));
        controls
            .map(|(screen, control)| LexiconEntry {
                screen,
                labels: control.wordings.values().flat_map(|wording| wording.labels.iter()).cloned().collect(),
                requests: control.wordings.values().flat_map(|wording| wording.requests()).cloned().collect(),
            })
            .collect()
    }

    /// A sample of the ways to ask for a tap, in the examples' mix of languages, with `{}` for what is tapped.
    pub fn tap_templates(&self) -> Vec<String> {
        let rng = Rng::new(0);
        let frame = || {
            let (_, language) = Language::random_pair(&rng);
            let say = |key: &str, words: &str| self.phrases.say(&rng, language, key, &[("", words)]);
            let noun = rng.pick(&["called.button", "called.row", "called.tab", "called.icon"]);
            say("tap", &rng.bernoulli(0.4).then(|| say(noun, "{}")).flatten().unwrap_or_else(|| "{}".to_owned()))
        };
        std::iter::repeat_with(frame).take(2000).flatten().collect()
    }

    /// The text that examples can hold besides the meanings: phrasings, titles, details and filler.
    pub fn corpus(&self) -> Vec<String> {
        let phrases = self.phrases.spelled_out();
        phrases.iter().map(|phrase| phrases::without_slots(phrase)).chain(self.lexicon.other_words().cloned()).collect()
    }
}

/// Real screenshots are reduced from full size, which blurs them differently from drawing small.
fn image(scene: &Scene, side: u32, rng: &Rng) -> Screenshot {
    let enlargement = if rng.bernoulli(0.17) { rng.uniform(1.5, 2.5) } else { 1.0 };
    let image = scene.window.screenshot((side as f32 * enlargement) as u32);
    image.downscaled(side)
}
