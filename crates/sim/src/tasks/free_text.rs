//! Whether a text to type can be taken from an instruction as it is. In doubt it cannot: a task that runs unscored
//! is better than one that is judged against a wrong goal.

use super::quotations::{is_double_quote, quotations};
use super::words::{has_chinese, is_cjk, is_spaced_letter, narrow, words};

/// Outside quotes, these may begin a further wish just as well as belong to the text.
const JOINING_WORDS: &str = "and then with without that due but or also plus so if when because until till after \
    before about to into onto in on at for from of by under via using as than near inside titled called named labeled \
    labelled saying says please pls thanks thx now asap later again twice too instead today tonight tomorrow yesterday \
    morning afternoon evening noon midnight weekend next every each daily weekly monthly yearly repeating recurring \
    priority urgently am pm monday tuesday wednesday thursday friday saturday sunday january february march april june \
    july august september october november december & + - – — @";
/// A text that begins so may be described and not spelt out, as in "a photo" or "my address".
const DESCRIBING_WORDS: &str = "a an the my our his her their its this these those some any something anything \
    everything nothing whatever it them him he she they back asking telling ask tell say where whether";
const CHINESE_JOINING_WORDS: &str = "然后 并 再 和 跟 同时 顺便 以及 还有 之后 接着 另外 如果 今天 明天 后天 昨天 今晚 明早 明晚 \
    上午 下午 晚上 早上 每 周 星期 点 月 列表 清单 笔记本 文件夹 优先级 截止 到期 提醒 置顶 标题 内容 放到 放在 加到 发给 \
    他 她 我的 一个 一张 一条 一下 谢谢 好吗 吧";
/// Chinese has no spaces, so only these show where a text begins.
const CHINESE_INTRODUCTIONS: [char; 7] = ['说', '叫', '做', '为', '是', '成', ':'];
const QUESTIONS: [&str; 5] = ["can you", "could you", "would you", "能", "可以"];

/// A form that some texts must have.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Shape {
    Phone,
    Email,
    Amount,
}

impl Shape {
    pub fn fits(self, text: &str) -> bool {
        let is_made_of = |text: &str, marks: &str| text.chars().all(|it| it.is_ascii_digit() || marks.contains(it));
        let ends_in_digit = |text: &str| text.ends_with(|it: char| it.is_ascii_digit());
        match self {
            Self::Phone => {
                let count = |mark| text.matches(mark).count();
                is_made_of(text.strip_prefix('+').unwrap_or(text), " -.()")
                    && (3..=15).contains(&text.bytes().filter(u8::is_ascii_digit).count())
                    && count('(') == count(')')
                    && !text.contains(". ")
                    && ends_in_digit(text)
            }
            Self::Email => text.split_once('@').is_some_and(|(user, domain)| {
                let is_plain = |part: &str, marks: &str| {
                    !part.is_empty() && part.chars().all(|it| it.is_ascii_alphanumeric() || marks.contains(it))
                };
                is_plain(user, "._+-'") && domain.contains('.') && domain.split('.').all(|part| is_plain(part, "-"))
            }),
            Self::Amount => {
                let number = without_currency(text);
                let (whole, cents) = number.split_once('.').unwrap_or((number, ""));
                is_made_of(whole, "") && is_made_of(cents, "") && cents.len() <= 2 && ends_in_digit(number)
            }
        }
    }

    /// What is wrong with a text that does not fit.
    pub fn fault(self) -> &'static str {
        match self {
            Self::Phone => "is no phone number",
            Self::Email => "is no email address",
            Self::Amount => "is no amount in dollars, such as $12.50",
        }
    }
}

/// The `12` of `$12`, `12 dollars` or `12美元`.
pub fn without_currency(amount: &str) -> &str {
    let names = ["dollars", "dollar", "bucks", "USD", "usd", "美元", "美金"];
    let amount = names.iter().find_map(|name| amount.strip_suffix(name)).unwrap_or(amount);
    amount.strip_prefix('$').unwrap_or(amount).trim()
}

/// Whether `text` is all of a quotation in `instruction`.
pub fn is_quoted(instruction: &str, text: &str) -> bool {
    quotations(instruction).into_iter().any(|quotation| instruction[quotation.inner] == *text)
}

/// Whether `text`, which was found in `instruction`, is quoted or otherwise safe to type as it is: it is a phone
/// number, an email address or an amount, or nothing in it or beside it suggests that more or less was meant.
pub fn is_clearly_delimited(instruction: &str, text: &str) -> bool {
    if text.is_empty() || text.trim() != text {
        return false;
    }
    if is_quoted(instruction, text) {
        return true;
    }
    let narrowed = |text: &str| String::from_iter(text.chars().map(narrow));
    let places = instruction.match_indices(text).map(|(at, _)| (&instruction[..at], &instruction[at + text.len()..]));
    let places =
        places.filter(|(before, after)| !before.ends_with(is_spaced_letter) && !after.starts_with(is_spaced_letter));
    let places = Vec::from_iter(places.map(|(before, after)| (narrowed(before).to_lowercase(), narrowed(after))));
    let has_shape = [Shape::Phone, Shape::Email, Shape::Amount].iter().any(|shape| shape.fits(text));
    let is_clear = |(before, after): &(String, String)| {
        stands_apart(before, after) && (has_shape || is_plain(text) && is_spelt_out(before, text, after))
    };
    !places.is_empty() && places.iter().all(is_clear)
}

/// Whether the marks on either side are the sentence's own, and not a smiley or half a pair of quotes.
fn stands_apart(before: &str, after: &str) -> bool {
    let lead = &before[before.trim_end_matches(|it: char| !it.is_alphanumeric()).len()..];
    let lead = lead.trim_end_matches('(').trim_end();
    let trail = match after.find(char::is_alphanumeric) {
        Some(next) => after[..next].split(char::is_whitespace).next().unwrap_or_default(),
        None => after.trim_end(),
    };
    let trail = trail.strip_prefix(')').filter(|_| before.contains('(')).unwrap_or(trail);
    !lead.contains(char::is_whitespace)
        && !before.ends_with(['\'', '‘', '’', '"', '“', '”', '「'])
        && ["", ".", ",", ";", ":", "。", "、"].contains(&trail.trim_end_matches(['$', '+', '(', '“', '「']))
}

/// Whether `text` is one clause, with no word that may begin another.
fn is_plain(text: &str) -> bool {
    let lower = String::from_iter(text.chars().map(narrow)).to_lowercase();
    let body = lower.trim_end_matches(['?', '!']);
    let has = |list: &str, word: &str| list.split_whitespace().any(|it| it == word);
    // The "am" of "I am" is no time.
    let spaced = Vec::from_iter(body.split(' '));
    let joins =
        |(at, word): (usize, &&str)| has(JOINING_WORDS, word) && (at == 0 || spaced[at - 1..=at] != ["i", "am"]);
    let is_time = |word: &&str| super::times::read(word).is_some();
    body.starts_with(char::is_alphanumeric)
        && !body.contains(|it| is_double_quote(it) || it.is_control() || ",;:()。、".contains(it))
        && ![". ", "? ", "! ", " '", "' ", " ‘", "’ ", "thank you"].iter().any(|mark| body.contains(mark))
        && !(has_chinese(body) && body.contains(['?', '!']))
        && !has(DESCRIBING_WORDS, spaced[0])
        && !spaced.iter().enumerate().any(joins)
        && !spaced.iter().any(is_time)
        && !CHINESE_JOINING_WORDS.split_whitespace().any(|word| body.contains(word))
}

/// Whether the words around `text` present it as the very words to type.
fn is_spelt_out(before: &str, text: &str, after: &str) -> bool {
    // "Send flowers to Ann" asks for no message.
    let is_a_thing = words(before).last().is_some_and(|word| word.text == "send") && !before.trim_end().ends_with(':')
        || before.ends_with('把') && has_chinese(text);
    let has_no_start = text.starts_with(is_cjk) && !before.trim_end().ends_with(CHINESE_INTRODUCTIONS);
    // In "Text Ann call me please" and "Can you text Ann ready?", the end may be meant for either.
    let rest = String::from_iter(words(after).into_iter().map(|word| word.text));
    let is_asked = QUESTIONS.iter().any(|opening| before.trim_start().starts_with(opening));
    let has_no_end = super::courtesy::is_tail(&rest) || is_asked && text.ends_with(['?', '？']);
    !is_a_thing && !has_no_start && !has_no_end
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The text is what stands between the bars.
    fn is_clear(marked: &str) -> bool {
        is_clearly_delimited(&marked.replace('|', ""), marked.split('|').nth(1).unwrap())
    }

    #[test]
    fn quoted_shaped_and_plain_texts_are_clear() {
        for marked in [
            "Say \"|salt and pepper, please|\" now",
            "Say '|:)|'",
            "发送「|明天见|」",
            "The number is |(415) 555-0132| please",
            "Join it (password |amber-otter7|), then stop",
            "Add a playlist called |Road Trip|.",
            "Say |Are you coming?|",
            "新建歌单，名字叫|旅行|",
            "新建歌单|Road Trip|。",
        ] {
            assert!(is_clear(marked), "{marked}");
        }
    }

    #[test]
    fn a_text_that_may_be_longer_or_shorter_is_not() {
        for marked in [
            "Add |Buy milk to my Work list|",
            "Add |Buy milk, high priority|",
            "Add |Dentist 3pm|",
            "Say |Are you coming|?",
            "Say |call me| please",
            "Say |call me please|",
            "Say |hi| :)",
            "Say :|D|",
            "Say |my address|",
            "Send |flowers| to Ann",
            "Say \"|hi|",
            "Say \"oh |hi|\"",
            "It cost .|99|",
            "Can you say |ready?|",
            "添加任务，叫|买牛奶然后打开蓝牙|",
            "给Ann发|照片|",
        ] {
            assert!(!is_clear(marked), "{marked}");
        }
        assert!(!is_clearly_delimited("Say hi", "bye"));
    }

    #[test]
    fn shapes_hold_nothing_else() {
        assert!(Shape::Phone.fits("+1 (415) 555-0132") && !Shape::Phone.fits("555 1234, 555 9876"));
        assert!(Shape::Email.fits("b.lee+x@mail.example.com") && !Shape::Email.fits("bob at example.com"));
        assert!(["$12.50", "12 dollars", "12美元"].iter().all(|it| Shape::Amount.fits(it)));
        assert!(!["12 euros", "¥12", "-5", "1.234", "dollars"].iter().any(|it| Shape::Amount.fits(it)));
    }
}
