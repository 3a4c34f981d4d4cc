//! Synthetic grounding data, in single steps: a generated screen, an instruction, and the one right action.
//!
//! The `lexicon` says what controls mean and the `phrases` how people word things. A `scene` is a screen built from
//! both, with a list of what is on it; `tasks` reads that list and generates an instruction.

mod language;
mod lexicon;
mod phrases;
mod scene;
mod target;
mod tasks;
mod widget;

use tapwright_agent::{Example, Observation, Screenshot, Turn};

use self::language::Language;
use self::lexicon::Lexicon;
use self::phrases::Phrases;
use self::scene::Scene;
use self::tasks::{Kind, Task};
use crate::rng::Rng;

/// The generator of synthetic grounding examples, or drills.
pub struct Drills {
    lexicon: Lexicon,
    phrases: Phrases,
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
    /// Reads the embedded lexicon and phrases. Make one and share it.
    pub fn new() -> Self {
        Self { lexicon: Lexicon::embedded(), phrases: Phrases::embedded() }
    }

    /// The example of this seed. Its screenshot, if it has one, is `image_side` pixels on its longer side.
    pub fn example(&self, seed: u64, image_side: u32) -> Example {
        let rng = Rng::new(seed);
        let (scene, task) = self.generate(&rng);
        let screenshot = (task.needs_image || rng.bernoulli(0.67)).then(|| image(&scene, image_side, &rng));
        Example {
            turn: Turn::new(task.instruction, Observation::new(scene.dump, screenshot)),
            rationale: task.rationale,
            action: task.action,
        }
    }

    /// Builds screens until one allows the kind of task that was drawn, so that the mix of kinds holds.
    fn generate(&self, rng: &Rng) -> (Scene<'_>, Task) {
        loop {
            let kind = Kind::random(rng);
            let (shown, spoken) = Language::random_pair(rng);
            // Some languages lack the phrases for some kinds.
            for _ in 0..12 {
                let scene = Scene::random(&self.lexicon, &self.phrases, rng, shown, kind.spec(rng));
                if !(4..=70).contains(&scene.elements) {
                    continue;
                }
                if let Some(task) = kind.generate(&scene, &self.phrases, rng, spoken) {
                    return (scene, task);
                }
            }
        }
    }

    /// Every control of the lexicon.
    pub fn lexicon_entries(&self) -> Vec<LexiconEntry> {
        let controls = self.lexicon.screens.iter().flat_map(|screen| &screen.controls);
        controls
            .map(|control| LexiconEntry {
                screen: control.screen,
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
