//! Screens and episodes as the page draws them.

use js_sys::Uint8Array;
use serde::Serialize;
use tapwright_agent::{
    Decision, Ending, Episode, Findings, Language, Observation, ScreenSummary, Screenshot, Step, Turn,
};
use tapwright_screen::{Element, Format, Options, Rect, Size};
use tapwright_sim::{Perturbation, SimPhone, reading};
use wasm_bindgen::JsValue;

use super::origin::findings_of;

/// The longer side of the screenshots that are shown and saved, as with `tapwright run --out`.
pub const IMAGE_SIDE: u32 = 1280;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct EpisodeView {
    pub instruction: String,
    pub template: Option<String>,
    pub language: Option<Language>,
    /// How the words of a typed task were understood.
    pub reading: Option<String>,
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
    /// What a failed episode left undone or did wrong.
    pub cause: Option<String>,
    /// What it has done to the phone's data, once it is over and if that is known.
    pub changes: Option<Vec<String>>,
    /// The text that a key would edit in a live episode.
    pub field: Option<String>,
}

impl EpisodeView {
    pub fn stored(episode: Episode) -> Self {
        // Older files hold no findings, and no file tells an empty list of changes from an unknown one.
        let (found_cause, found_changes) = findings_of(&episode).map(cause_and_changes).unzip();
        let reading = episode.task.as_ref().filter(|_| found_changes.is_some()).and_then(reading);
        let ended = episode.ended.or(episode.has_finished().then_some(Ending::Finished));
        let Episode { instruction, apps, task, played_by, steps, end, success, cause, changes, .. } = episode;
        // The page words the ending itself.
        let cause = cause.filter(|cause| ended.and_then(Ending::cause) != Some(cause));
        Self {
            instruction,
            seed: task.as_ref().map(|task| task.seed.to_string()),
            language: task.as_ref().map(|task| task.language),
            template: task.map(|task| task.template),
            reading,
            why_unscored: None,
            played_by,
            apps,
            over: ended.is_some() || success.is_some() || steps.len() >= Episode::MAX_STEPS,
            ended,
            success,
            cause: cause.or(found_cause.flatten()).filter(|_| success == Some(false)),
            changes: if changes.is_empty() { found_changes } else { Some(changes) },
            field: None,
            screens: steps.iter().map(|step| &step.observation).chain([&end]).map(ScreenView::new).collect(),
            steps: steps
                .into_iter()
                .map(|Step { observation, decision, .. }| Move::new(decision, None, observation.dump.screen()))
                .collect(),
        }
    }
}

pub fn cause_and_changes(findings: Findings) -> (Option<String>, Vec<String>) {
    (findings.unmet_goal.map(|(_, cause)| cause), findings.changes)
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
    earlier_screens: Vec<&'a ScreenSummary>,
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
                earlier_screens: turn.earlier_screens.iter().map(|it| &**it).collect(),
            },
        }
    }
}

/// A `Uint8Array`, or `null`.
fn png(screenshot: Option<&Screenshot>) -> JsValue {
    screenshot.map_or(JsValue::NULL, |screenshot| Uint8Array::from(&screenshot.to_png()[..]).into())
}
