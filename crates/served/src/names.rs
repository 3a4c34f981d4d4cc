//! What a served model's name tells of how to ask it.

use tapwright_agent::{Coordinates, PatchGrid, Profile};

/// The words that servers add to the name of a model that is not tuned further, without their digits.
const PACKAGING: [&str; 17] =
    ["", "b", "instruct", "latest", "free", "awq", "gptq", "gguf", "int", "bit", "fp", "bf", "f", "q", "k", "m", "s"];

/// The models that were tuned on one prompt, and do badly with any other.
const PHONE_MODELS: [(&str, Profile); 7] = [
    ("mobilerl9b", Profile::MobileRl),
    ("autoglmphone", Profile::AutoGlm),
    ("openmobile8b", Profile::Qwen3Vl),
    ("openmobile2", Profile::Qwen35),
    ("guiowl", Profile::GuiOwl),
    ("maiui", Profile::MaiUi),
    ("uitars", Profile::UiTars),
];

/// The first GUI-Owl was tuned from Qwen2.5-VL. Later ones have their version before their size.
const FIRST_GUI_OWL: [&str; 2] = ["guiowl7b", "guiowl32b"];
/// The first UI-TARS was tuned from Qwen2-VL, and counts in thousandths as the hosted one does.
const UI_TARS_IN_THOUSANDTHS: [&str; 4] = ["uitars2b", "uitars7b", "uitars72b", "doubao"];

/// The profile of the phone model that `model` is named after, if there is one.
pub fn profile_of_model(model: &str) -> Option<Profile> {
    PHONE_MODELS.into_iter().find(|(name, _)| has_any(model, &[name])).map(|(_, profile)| profile)
}

/// The model's own coordinates, where those are not the profile's.
pub fn coordinates(model: &str, profile: Profile, text_only: bool) -> Option<Coordinates> {
    match profile {
        _ if text_only => None,
        Profile::UiTars => has_any(model, &UI_TARS_IN_THOUSANDTHS).then_some(Coordinates::Thousandths),
        Profile::GuiOwl if has_any(model, &FIRST_GUI_OWL) => Some(Coordinates::ImagePixels),
        Profile::General | Profile::Qwen3Vl => is_released_qwen2_5_vl(model).then_some(Coordinates::ImagePixels),
        _ => None,
    }
}

/// How the server resizes images, if `model` is a Qwen2.5-VL or was tuned from one.
pub fn grid(model: &str) -> Option<PatchGrid> {
    let is_tuned_from_it = has_any(model, &FIRST_GUI_OWL) || has_any(model, &["uitars15"]);
    (is_tuned_from_it || after_qwen2_5_vl(model).is_some()).then_some(PatchGrid::QWEN2_5_VL)
}

/// Someone's tuned one may have learnt any coordinates.
fn is_released_qwen2_5_vl(model: &str) -> bool {
    let is_packaging = |word: &str| PACKAGING.contains(&word.trim_matches(|c: char| c.is_ascii_digit()));
    after_qwen2_5_vl(model).is_some_and(|rest| rest.split('-').all(is_packaging))
}

/// What follows the family's name, which servers spell in many ways.
fn after_qwen2_5_vl(model: &str) -> Option<String> {
    let (name, spellings) =
        (words(model), ["qwen2-5-vl", "qwen2-5vl", "qwen-2-5-vl", "qwen25-vl", "qwen25vl", "qwen2p5-vl"]);
    let (before, rest) = spellings.into_iter().find_map(|family| name.split_once(family))?;
    Some(format!("{}-{rest}", before.trim_start_matches("qwen")))
}

/// Whether one of `names` starts at a word of the model's, however that parts its words.
fn has_any(model: &str, names: &[&str]) -> bool {
    let words = words(model);
    let mut starts = [0].into_iter().chain(words.match_indices('-').map(|(at, _)| at));
    starts.any(|at| names.iter().any(|name| words[at..].replace('-', "").starts_with(name)))
}

/// The name without its owner or its folder, in lower case and with `-` between its words.
fn words(model: &str) -> String {
    let name = model.trim_end_matches('/').rsplit('/').next().unwrap_or(model);
    name.to_lowercase().replace(|c: char| !c.is_alphanumeric(), "-")
}
