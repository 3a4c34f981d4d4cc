//! Numbers that are spelt out, in English or in Chinese.

use crate::Language;

const DIGITS: &str = "零一二三四五六七八九";
const UNDER_TWENTY: &str = "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen \
    fifteen sixteen seventeen eighteen nineteen";
const TENS: &str = "twenty thirty forty fifty sixty seventy eighty ninety";

/// The number below a hundred that `text`, in lower case, begins by spelling in English, and the rest.
pub fn spelt_number(text: &str) -> Option<(usize, &str)> {
    fn strip<'a>(names: &str, text: &'a str) -> Option<(usize, &'a str)> {
        let (word, rest) = text.split_at(text.bytes().take_while(u8::is_ascii_alphabetic).count());
        Some((names.split_whitespace().position(|name| name == word)?, rest))
    }
    let Some((tens, rest)) = strip(TENS, text) else { return strip(UNDER_TWENTY, text) };
    let ones = rest.strip_prefix([' ', '-']).and_then(|rest| strip(UNDER_TWENTY, rest));
    let (ones, rest) = ones.filter(|(ones, _)| (1..10).contains(ones)).unwrap_or((0, rest));
    Some((20 + 10 * tens + ones, rest))
}

/// `number`, which must be below a hundred, in words. A Chinese two is the one that counts things.
pub fn spell(number: usize, language: Language) -> String {
    let (tens, ones) = (number / 10, number % 10);
    let word = |names: &'static str, at: usize| names.split_whitespace().nth(at).unwrap_or_default();
    let digit = |value: usize, least: usize| DIGITS.chars().nth(value).filter(|_| value >= least);
    match (language, number) {
        (Language::En, ..20) => word(UNDER_TWENTY, number).to_owned(),
        (Language::En, _) if ones == 0 => word(TENS, tens - 2).to_owned(),
        (Language::En, _) => format!("{}-{}", word(TENS, tens - 2), word(UNDER_TWENTY, ones)),
        (Language::Zh, 2) => "两".to_owned(),
        (Language::Zh, ..10) => String::from_iter(digit(ones, 0)),
        (Language::Zh, _) => [digit(tens, 2), Some('十'), digit(ones, 1)].into_iter().flatten().collect(),
    }
}

fn digit(character: char) -> Option<u32> {
    match character {
        '〇' => Some(0),
        '两' => Some(2),
        _ => (0..).zip(DIGITS.chars()).find(|(_, digit)| *digit == character).map(|(value, _)| value),
    }
}

fn power(character: char) -> Option<u32> {
    [('十', 10), ('百', 100), ('千', 1000)].into_iter().find(|(it, _)| *it == character).map(|(_, power)| power)
}

/// Whether it is a Chinese digit, or the character for 10, 100 or 1000.
pub fn is_numeral(character: char) -> bool {
    digit(character).or(power(character)).is_some()
}

/// The ASCII digits of `二十五` or `零五`. `None` for a guess such as `两三` or `十一二`.
pub fn chinese_number(numeral: &str) -> Option<String> {
    if numeral.starts_with(['零', '〇']) {
        return numeral.chars().map(|it| char::from_digit(digit(it)?, 10)).collect();
    }
    let (mut sum, mut pending, mut last_power) = (0, None, u32::MAX);
    for character in numeral.chars() {
        match power(character) {
            Some(power) if power >= last_power => return None,
            Some(power) => (sum, last_power) = (sum + pending.take().unwrap_or(1) * power, power),
            None if pending.is_some() => return None,
            None if digit(character) == Some(0) => last_power = last_power.min(100) / 10 + 1,
            None => pending = digit(character),
        }
    }
    // 一百五 is 150.
    let unit = if matches!(last_power, 100 | 1000) { last_power / 10 } else { 1 };
    Some((sum + pending.unwrap_or(0) * unit).to_string())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_is_spelt_is_read_back() {
        for number in 0..100 {
            assert_eq!(spelt_number(&spell(number, Language::En)), Some((number, "")));
            assert_eq!(chinese_number(&spell(number, Language::Zh)), Some(number.to_string()));
        }
        assert_eq!([spell(45, Language::En), spell(45, Language::Zh)], ["forty-five", "四十五"]);
    }
}
