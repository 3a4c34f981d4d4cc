//! The profiles of published models.

mod doctor;
mod play;

use tapwright_agent::{Action, Decision, Observation, Profile, Prompt, Turn};
use tapwright_screen::Dump;

/// Those whose calls are not `do(...)`.
pub const VISUAL: [Profile; 5] = [Profile::Qwen3Vl, Profile::Qwen35, Profile::GuiOwl, Profile::MaiUi, Profile::UiTars];

/// What a model of `profile` says for an action that names no place.
pub fn reply(profile: Profile, action: Action) -> String {
    let dump = Dump::parse(r#"<hierarchy><node bounds="[0,0][1080,2400]"/></hierarchy>"#).unwrap();
    let (decision, mut prompt) = (Decision::new("So.", action, &dump), Prompt::default());
    prompt.profile = profile;
    prompt.answer(&Turn::new("x", Observation::new(dump, None)), &decision)
}
