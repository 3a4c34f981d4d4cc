//! The slips of someone who types in a hurry.

use tapwright_agent::Language;

use crate::rng::Rng;

/// What a pinyin keyboard offers by mistake.
const HOMOPHONES: [(&str, &str); 7] = [
    ("设置", "设制"),
    ("删除", "删处"),
    ("打开", "打来"),
    ("帮我", "邦我"),
    ("一下", "一些"),
    ("修改", "休改"),
    ("关闭", "关必"),
];

/// A slip in the sentence's own words. Values stay whole, since some are to be typed.
pub fn with_typo(mut sentence: String, language: Language, rng: &Rng) -> String {
    if language == Language::Zh {
        let slip = HOMOPHONES.iter().find(|(right, _)| sentence.contains(right));
        return slip.map_or(sentence.clone(), |(right, wrong)| sentence.replacen(right, wrong, 1));
    }
    let is_in_slot = |at: usize| sentence[..at].rfind('{') > sentence[..at].rfind('}');
    let is_inside_word =
        |&at: &usize| sentence.as_bytes()[at - 2..at + 2].iter().all(u8::is_ascii_lowercase) && !is_in_slot(at);
    if let Some(&at) = rng.choose(&Vec::from_iter((2..sentence.len().saturating_sub(1)).filter(is_inside_word))) {
        let letter = sentence.remove(at);
        // It is left out, swapped with the next one, or doubled.
        let slips = [vec![], vec![at + 1], vec![at, at]];
        let places = &slips[rng.randint(0..=2)];
        places.iter().for_each(|&place| sentence.insert(place, letter));
    }
    sentence
}
