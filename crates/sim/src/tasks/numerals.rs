//! Numbers as people write them, in ASCII digits.

use tapwright_agent::numerals::{chinese_number, is_numeral, spelt_number};

use super::words::{is_spaced_letter, narrow, spelling};

/// Whether `given` has a mark that [`meaning`] leaves out though it changes a number, and that none of `wordings` has.
pub fn has_other_sign(given: &str, wordings: &[String]) -> bool {
    let given = String::from_iter(given.chars().map(narrow)).replace('￥', "¥");
    let lead = given.strip_prefix(['-', '−', '.']).filter(|rest| rest.starts_with(|it: char| it.is_ascii_digit()));
    let is_other = |sign: char| wordings.iter().all(|words| !words.replace('￥', "¥").contains(sign));
    lead.is_some() && !wordings.contains(&given) || given.chars().filter(|it| "+<>~±$€£¥".contains(*it)).any(is_other)
}

/// Of the things whose wordings have the same words as `said`, those that also have its signs. A symbol for a unit
/// may be left out, unless another thing fits exactly.
pub fn by_signs<'a>(said: &str, wordings: impl IntoIterator<Item = (usize, &'a str)>) -> Vec<usize> {
    let (own, all) = (signs(said), Vec::from_iter(wordings.into_iter().map(|(at, words)| (at, signs(words)))));
    let fitting = |fits: &dyn Fn(&str) -> bool| Vec::from_iter(all.iter().filter(|it| fits(&it.1)).map(|it| it.0));
    let mut found = fitting(&|signs| signs == own);
    if found.is_empty() && said.contains(char::is_alphanumeric) {
        found = fitting(&|signs| signs.replace(|it| "$€£¥%°".contains(it), "") == own);
    }
    found.dedup();
    found
}

/// What [`spelling`] leaves out though it changes the meaning: symbols, and the marks of `-5`, `.5`, `1/2` and `1.05`.
fn signs(text: &str) -> String {
    let text = String::from_iter(text.chars().map(narrow)).replace('￥', "¥").replace(['−', '–', '—'], "-");
    let is_digit = |it: char| it.is_ascii_digit();
    let is_sign = |&(at, mark): &(usize, char)| {
        let (before, after) = (&text[..at], &text[at + mark.len_utf8()..]);
        match mark {
            '-' if !before.ends_with(is_digit) => {
                !before.ends_with(is_spaced_letter) && after.trim_start_matches([' ', '$', '.']).starts_with(is_digit)
            }
            '.' => after.starts_with(is_digit) && (before.ends_with(is_digit) || !before.ends_with(is_spaced_letter)),
            '-' | '/' | ':' | ',' => before.ends_with(is_digit) && after.starts_with(is_digit),
            '0' => before.trim_end_matches('0').ends_with('.'),
            _ => {
                !mark.is_alphanumeric()
                    && !mark.is_whitespace()
                    && !"!?;#&_'‘’\"“”「」『』《》()[]。、·…".contains(mark)
            }
        }
    };
    text.char_indices().filter(is_sign).map(|(_, mark)| mark).collect()
}

/// The number that all of `text`, in lower case, is: `-12`, `12,500`, `twelve` or `十二`.
pub fn whole_number(text: &str) -> Option<i32> {
    if let Some((number, "")) = spelt_number(text) {
        return number.try_into().ok();
    }
    if !text.is_empty() && text.chars().all(is_numeral) {
        return chinese_number(text)?.parse().ok();
    }
    let is_grouped = text.split(',').skip(1).all(|group| group.len() == 3) && !text.starts_with(',');
    // "+2" may mean two more.
    text.replace(',', "").parse().ok().filter(|_| is_grouped && !text.starts_with('+'))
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
        let digits = (length > 0 && counts(after)).then(|| chinese_number(piece)).flatten();
        written.push_str(digits.as_deref().unwrap_or(piece));
        rest = after;
    }
    written
}

/// Like [`spelling`], and also equal for `九月十号` and `9月10日`.
pub fn meaning(text: &str) -> String {
    if let Some((number, "")) = spelt_number(&text.to_lowercase()) {
        return spelling(&number.to_string());
    }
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
        assert_eq!(["Five", "forty-five", "ninety"].map(meaning), ["5", "45", "90"].map(meaning));
    }
}
