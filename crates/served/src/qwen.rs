//! Knows a served Qwen2.5-VL by its name. It counts in pixels of the image as its server has resized it.

use tapwright_agent::PatchGrid;

/// As the released models' `preprocessor_config.json` has it.
const GRID: PatchGrid = PatchGrid { side: 28, min_pixels: 3136, max_pixels: 12_845_056 };

/// The words that servers add to the name of a model that is not tuned further, without their digits.
const PACKAGING: [&str; 17] =
    ["", "b", "instruct", "latest", "free", "awq", "gptq", "gguf", "int", "bit", "fp", "bf", "f", "q", "k", "m", "s"];

/// How the server resizes images, if `model` is a Qwen2.5-VL or was tuned from one.
pub fn grid(model: &str) -> Option<PatchGrid> {
    rest_of_name(model).map(|_| GRID)
}

/// Whether `model` is a Qwen2.5-VL as it was released. Someone's tuned one may have learnt any coordinates.
pub fn is_released(model: &str) -> bool {
    let is_packaging = |word: &str| PACKAGING.contains(&word.trim_matches(|c: char| c.is_ascii_digit()));
    rest_of_name(model).is_some_and(|rest| rest.split('-').all(is_packaging))
}

/// What follows the family's name, which servers spell in many ways, with `-` between its words.
fn rest_of_name(model: &str) -> Option<String> {
    let name = model.trim_end_matches('/').rsplit('/').next()?.to_lowercase();
    let name = name.replace(|c: char| !c.is_alphanumeric(), "-");
    let spellings = ["qwen2-5-vl", "qwen2-5vl", "qwen-2-5-vl", "qwen25-vl", "qwen25vl", "qwen2p5-vl"];
    let (before, rest) = spellings.into_iter().find_map(|family| name.split_once(family))?;
    Some(format!("{}-{rest}", before.trim_start_matches("qwen")))
}
