//! Templates, screens and episodes as the page draws them.

use js_sys::Uint8Array;
use serde::Serialize;
use tapwright_agent::{Decision, Ending, Episode, Observation, Screenshot, Step, Turn};
use tapwright_screen::{Element, Format, Options, Rect, Size};
use tapwright_sim::{Perturbation, SimPhone, Template};
use wasm_bindgen::JsValue;

use super::origin::unmet_goal_of;

/// The longer side of the screenshots that are shown and saved, as with `tapwright run --out`.
pub const IMAGE_SIDE: u32 = 1280;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct TemplateView {
    name: &'static str,
    split: String,
    needs_pixels: bool,
    dead_end: bool,
}

impl TemplateView {
    pub fn new(template: Template) -> Self {
        Self {
            name: template.name(),
            split: template.split().to_string(),
            needs_pixels: template.needs_pixels(),
            dead_end: template.is_dead_end(),
        }
    }
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct EpisodeView {
    pub instruction: String,
    pub template: Option<String>,
    /// Why the words of a live episode are no template's.
    pub why_unscored: Option<String>,
    pub seed: Option<String>,
    pub played_by: Option<String>,
    pub apps: Vec<String>,
    pub steps: Vec<Move>,
    /// The screen before each step, then the one after the last.
    pub screens: Vec<ScreenView>,
    /// Whether it came to an end, rather than being under way or saved half done.
    pub over: bool,
    /// How it did, if that is known.
    pub ended: Option<Ending>,
    pub success: Option<bool>,
    /// What a failed episode left undone.
    pub shortfall: Option<String>,
    /// The text that a key would edit in a live episode.
    pub field: Option<String>,
}

impl EpisodeView {
    pub fn stored(episode: Episode) -> Self {
        let shortfall = (episode.success == Some(false)).then(|| unmet_goal_of(&episode)).flatten();
        let ended = episode.ended.or(episode.has_finished().then_some(Ending::Finished));
        let Episode { instruction, apps, task, played_by, steps, end, success, .. } = episode;
        Self {
            instruction,
            seed: task.as_ref().map(|task| task.seed.to_string()),
            template: task.map(|task| task.template),
            why_unscored: None,
            played_by,
            apps,
            over: ended.is_some() || success.is_some() || steps.len() >= Episode::MAX_STEPS,
            ended,
            success,
            shortfall,
            field: None,
            screens: steps.iter().map(|step| &step.observation).chain([&end]).map(ScreenView::new).collect(),
            steps: steps
                .into_iter()
                .map(|Step { observation, decision, .. }| Move::new(decision, None, observation.dump.screen()))
                .collect(),
        }
    }
}

#[derive(Serialize)]
pub struct Move {
    decision: Decision,
    /// A file does not say who took which step.
    player: Option<String>,
    /// The two ends of a swipe.
    path: Option<[(i32, i32); 2]>,
}

impl Move {
    pub fn new(decision: Decision, player: Option<&str>, screen: Size) -> Self {
        Self { path: decision.action.finger_path(screen), player: player.map(str::to_owned), decision }
    }
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct ScreenView {
    size: Size,
    app: Option<String>,
    #[serde(with = "serde_wasm_bindgen::preserve")]
    picture: JsValue,
    dump_bytes: usize,
    /// In the `compact` format, which has one line for each of the `elements`.
    pruned: String,
    elements: Vec<Element>,
    /// Only a live screen tells of these two.
    keyboard: Option<Rect>,
    mishap: Option<&'static str>,
}

impl ScreenView {
    pub fn new(Observation { dump, screenshot, app, .. }: &Observation) -> Self {
        let smaller = screenshot.as_ref().map(|screenshot| screenshot.downscaled(IMAGE_SIDE));
        Self {
            size: dump.screen(),
            app: app.clone(),
            picture: png(smaller.as_ref()),
            dump_bytes: dump.xml().len(),
            pruned: dump.render(Format::Compact, &Options::default()),
            elements: dump.elements(),
            keyboard: None,
            mishap: None,
        }
    }

    /// With what only the `phone` that shows it can tell.
    pub fn of(self, phone: &SimPhone) -> Self {
        let mishap = phone.perturbation().map(|perturbation| match perturbation {
            Perturbation::DroppedTap => "droppedTap",
            Perturbation::Loading => "loading",
            Perturbation::PopUp => "popUp",
        });
        Self { keyboard: phone.keyboard_bounds(), mishap, ..self }
    }
}

/// The arguments of the `nano` bundles' `act`.
#[derive(Serialize)]
pub struct TurnView<'a> {
    dump: &'a str,
    #[serde(with = "serde_wasm_bindgen::preserve")]
    screenshot: JsValue,
    task: &'a str,
    size: String,
    context: Context<'a>,
}

#[derive(Serialize)]
struct Context<'a> {
    app: Option<&'a str>,
    apps: &'a [String],
    history: &'a [Decision],
    /// The dump of the screen before this one.
    previous: Option<&'a str>,
}

impl<'a> TurnView<'a> {
    /// `turn`, with an observation that has a screenshot.
    pub fn new(turn: &'a Turn, Observation { dump, screenshot, app, .. }: &'a Observation) -> Self {
        Self {
            dump: dump.xml(),
            screenshot: png(screenshot.as_ref()),
            task: &turn.instruction,
            size: dump.screen().to_string(),
            context: Context {
                app: app.as_deref(),
                apps: &turn.apps,
                history: &turn.history,
                previous: turn.previous.as_ref().map(|it| it.dump.xml()),
            },
        }
    }
}

/// A `Uint8Array`, or `null`.
fn png(screenshot: Option<&Screenshot>) -> JsValue {
    screenshot.map_or(JsValue::NULL, |screenshot| Uint8Array::from(&screenshot.to_png()[..]).into())
}
