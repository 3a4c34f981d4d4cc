//! The `phone` bundle: the simulator, its own policies, episode files, and the adb driver. It holds no model.
//!
//! `www/src/phone/types.ts` declares the same shapes for TypeScript.

mod apps;
mod gesture;
mod origin;
mod usb;
mod views;

use pollster::block_on;
use serde_wasm_bindgen::from_value;
use tapwright_agent::{Action, Decision, Fault, Observation, Phone, Policy, Run};
use tapwright_data::{read_episode, write_episode};
use tapwright_sim::{Expert, Random, SimPhone, reading};
use wasm_bindgen::prelude::*;

use crate::to_js;
use gesture::Gesture;
use origin::{Origin, SMALL_SIDE};
use views::{EpisodeView, IMAGE_SIDE, Move, ScreenView, TurnView, cause_and_changes};

/// `Nano::IMAGE_SIDE`, which this bundle cannot import. A larger drawing, averaged down, would have other pixels.
const NANO_IMAGE_SIDE: u32 = 640;
const USER: &str = "user";

/// Gives the simulator its font for Chinese, which is too large to be part of this bundle.
#[wasm_bindgen(js_name = setCjkFont)]
pub fn set_cjk_font(bytes: Vec<u8>) -> Result<(), JsError> {
    tapwright_sim::set_cjk_font(bytes.leak()).then_some(()).ok_or_else(|| JsError::new("the font's file is damaged"))
}

/// An episode's file, with all of its screens.
#[wasm_bindgen(js_name = openEpisode)]
pub fn open_episode(bytes: &[u8]) -> Result<JsValue, JsError> {
    to_js(&EpisodeView::stored(read_episode(bytes)?))
}

/// An episode under way.
///
/// The same actions always give the same screens. So it keeps only small screenshots: saving, undoing and trying a
/// touch out all play the episode again.
#[wasm_bindgen]
pub struct Live {
    origin: Origin,
    phone: SimPhone,
    run: Run,
    expert: Option<Expert>,
    /// Who took each step.
    actors: Vec<String>,
    /// How a typed task was understood.
    reading: Option<String>,
    /// Whether the screen after each number of steps needs the font for Chinese.
    needs_font: Vec<bool>,
}

#[wasm_bindgen]
impl Live {
    /// Starts the task that a [`Setup`](origin::Setup) names or words.
    pub fn start(setup: JsValue) -> Result<Self, JsError> {
        let origin = Origin::new(from_value(setup)?)?;
        let (phone, run) = origin.replay(&[], SMALL_SIDE)?;
        let (expert, reading) = (origin.task().map(Expert::new).transpose()?, origin.task().and_then(reading));
        let needs_font = vec![phone.needs_cjk_font()];
        Ok(Self { origin, phone, run, expert, actors: Vec::new(), reading, needs_font })
    }

    /// Whether any of its screens has Chinese, which is drawn as strokes until [`set_cjk_font`] and [`Live::redraw`].
    #[wasm_bindgen(js_name = needsCjkFont)]
    pub fn needs_cjk_font(&self) -> bool {
        self.needs_font.contains(&true)
    }

    /// Plays its steps again. The rule for loops compares screenshots, so all must be drawn with the same fonts.
    pub fn redraw(&mut self) -> Result<(), JsError> {
        (self.phone, self.run) = self.origin.replay(&self.run.turn().history[..self.actors.len()], SMALL_SIDE)?;
        Ok(())
    }

    /// The episode so far. Of its screens this holds only the newest.
    pub fn view(&mut self) -> Result<JsValue, JsError> {
        let screen = ScreenView::new(&self.observe(IMAGE_SIDE)?).of(&self.phone);
        let success = self.score()?.map(|score| score >= 1.0);
        let (cause, changes) = self.run.is_over().then(|| self.phone.findings()).map(cause_and_changes).unzip();
        let turn = self.run.turn();
        let steps = turn.history.iter().zip(&self.actors);
        to_js(&EpisodeView {
            instruction: turn.instruction.clone(),
            template: self.origin.task().map(|task| task.template.clone()),
            language: self.origin.task().map(|task| task.language),
            reading: self.reading.clone(),
            why_unscored: self.origin.why_unscored(),
            seed: Some(self.origin.seed().to_string()),
            played_by: self.played_by(),
            apps: turn.apps.clone(),
            steps: steps.map(|(decision, actor)| self.move_of(decision.clone(), actor)).collect(),
            screens: vec![screen],
            over: self.run.is_over(),
            ended: self.run.ending(),
            success,
            cause: cause.flatten().filter(|_| success == Some(false)),
            changes,
            field: self.field(),
        })
    }

    /// What the model, which runs in another bundle, is shown next.
    pub fn turn(&mut self) -> Result<JsValue, JsError> {
        let observation = self.observe(NANO_IMAGE_SIDE)?;
        to_js(&TurnView::new(self.run.turn(), &observation))
    }

    /// The move that `expert` or `random` would make now.
    pub fn ask(&self, policy: &str) -> Result<JsValue, JsError> {
        let turns = [self.run.turn()];
        let mut decisions = match (policy, &self.expert) {
            ("expert", Some(expert)) => block_on(expert.act(&turns))?,
            ("expert", None) => return Err(JsError::new("the expert only plays tasks that match a template")),
            ("random", _) => block_on(Random.act(&turns))?,
            _ => return Err(JsError::new(&format!("the phone has no policy called {policy}"))),
        };
        to_js(&self.move_of(decisions.remove(0), policy))
    }

    /// Another bundle's decision as a move on this screen.
    pub fn adopt(&self, decision: JsValue, actor: &str) -> Result<JsValue, JsError> {
        to_js(&self.move_of(from_value(decision)?, actor))
    }

    /// Carries out a policy's decision.
    pub fn advance(&mut self, decision: JsValue, actor: &str) -> Result<(), JsError> {
        Ok(self.take_step(from_value(decision)?, actor)?)
    }

    /// Carries out what the user did.
    pub fn perform(&mut self, gesture: JsValue) -> Result<(), JsError> {
        let turn = self.run.turn();
        let screen = &turn.observation.dump;
        let outcome = |decision: &Decision| self.origin.preview(&turn.history, decision);
        let decision = from_value::<Gesture>(gesture)?.decision(screen, outcome)?;
        Ok(self.take_step(decision, USER)?)
    }

    /// Takes `erased` characters off the end of the focused field's text, and adds `added`. Edits in a row are one
    /// `Type`. With no field to take it, nothing is recorded and the answer is false.
    pub fn edit(&mut self, erased: usize, added: &str) -> Result<bool, JsError> {
        let Some(old) = self.field() else { return Ok(false) };
        let text: String = old.chars().take(old.chars().count().saturating_sub(erased)).chain(added.chars()).collect();
        if text != old {
            if self.typed().is_some() {
                self.undo()?;
            }
            self.take_step(Decision::new("", Action::Type { text }, &self.run.turn().observation.dump), USER)?;
        }
        Ok(true)
    }

    /// Takes the last step back, if there is one.
    pub fn undo(&mut self) -> Result<(), JsError> {
        self.actors.pop();
        self.needs_font.truncate(self.actors.len() + 1);
        self.redraw()
    }

    /// The episode's file. One that is not over has no reward.
    pub fn save(&mut self) -> Result<Vec<u8>, JsError> {
        let (_, run) = self.origin.replay(&self.run.turn().history, IMAGE_SIDE)?;
        let mut episode = run.into_episode(self.score()?);
        (episode.played_by, episode.ended) = (self.played_by(), self.run.ending());
        episode.explain(self.phone.findings());
        Ok(write_episode(&episode))
    }
}

impl Live {
    fn observe(&mut self, image_side: u32) -> Result<Observation, Fault> {
        block_on(self.phone.observe(Some(image_side)))
    }

    fn move_of(&self, decision: Decision, actor: &str) -> Move {
        Move::new(decision, Some(actor), self.run.turn().observation.dump.screen())
    }

    /// A touch that was on its way when the episode ended does nothing.
    fn take_step(&mut self, decision: Decision, actor: &str) -> Result<(), Fault> {
        if !self.run.is_over() {
            block_on(self.run.advance(&mut self.phone, decision))?;
            self.actors.push(actor.to_owned());
            self.needs_font.push(self.phone.needs_cjk_font());
        }
        Ok(())
    }

    /// The text of the last step, if that is the user's `Type`.
    fn typed(&self) -> Option<&str> {
        match (&self.run.turn().history.last()?.action, self.actors.last()?.as_str()) {
            (Action::Type { text }, USER) => Some(text),
            _ => None,
        }
    }

    /// The text that the next key edits. While the user types, that is what was typed, whatever the app made of it.
    fn field(&self) -> Option<String> {
        let shown = self.phone.focused_text().filter(|_| !self.run.is_over())?;
        Some(self.typed().map_or(shown, str::to_owned))
    }

    fn score(&mut self) -> Result<Option<f32>, Fault> {
        let is_judged = self.run.is_over() && self.origin.task().is_some();
        is_judged.then(|| block_on(self.run.score(&mut self.phone))).transpose()
    }

    /// Everyone who took a step, in the order they joined: `expert+user`.
    fn played_by(&self) -> Option<String> {
        let firsts = self.actors.iter().enumerate().filter(|(step, actor)| !self.actors[..*step].contains(actor));
        firsts.map(|(_, actor)| actor.clone()).reduce(|all, next| format!("{all}+{next}"))
    }
}
