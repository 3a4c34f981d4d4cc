//! Numbers as Chinese writes them, in ASCII digits.

use super::words::{narrow, spelling};

const DIGITS: &str = "零一二三四五六七八九";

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

fn is_numeral(character: char) -> bool {
    digit(character).or(power(character)).is_some()
}

/// `二十五` and `零五`. `None` for a guess such as `两三` or `十一二`.
fn value(numeral: &str) -> Option<String> {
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

/// `text` with narrow characters, one name for each weekday, and digits for each numeral that `counts` what follows.
pub fn with_digits(text: &str, counts: impl Fn(&str) -> bool) -> String {
    let text = String::from_iter(text.chars().map(narrow));
    if text.is_ascii() {
        return text;
    }
    let text = text.replace("星期", "周").replace("礼拜", "周").replace("周天", "周日");
    let (mut written, mut rest) = (String::new(), text.as_str());
    while let Some(first) = rest.chars().next() {
        // The 五 of 周五十点 is the weekday.
        let length = if written.ends_with('周') { 0 } else { rest.len() - rest.trim_start_matches(is_numeral).len() };
        let (piece, after) = rest.split_at(length.max(first.len_utf8()));
        let digits = (length > 0 && counts(after)).then(|| value(piece)).flatten();
        written.push_str(digits.as_deref().unwrap_or(piece));
        rest = after;
    }
    written
}

/// Like [`spelling`], and also equal for `九月十号` and `9月10日`.
pub fn meaning(text: &str) -> String {
    if text.is_ascii() {
        return spelling(text);
    }
    let same = [("#号", "#日"), ("本周", "这周"), ("个周", "周"), ("#个月", "#月"), ("至", "到")];
    same.iter().fold(spelling(&with_digits(text, |_| true)), |text, (form, usual)| text.replace(form, usual))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numerals_become_digits() {
        let cases = [
            ("十点二十五", "10点25"),
            ("两点零五分", "2点05分"),
            ("星期五十一点", "周五11点"),
            ("１５：３０", "15:30"),
            ("一百五，一百零五", "150,105"),
            ("两三点", "两三点"),
        ];
        for (text, expected) in cases {
            assert_eq!(with_digits(text, |_| true), expected);
        }
        assert_eq!(["九月十号", "本周五", "下个星期天"].map(meaning), ["9月10日", "这周五", "下周日"].map(meaning));
    }
}
