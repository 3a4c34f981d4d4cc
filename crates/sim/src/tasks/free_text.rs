//! Whether a text to type can be taken from an instruction as it is. In doubt it cannot: a task that runs unscored
//! is better than one that is judged against a wrong goal.

use super::courtesy;
use super::quotations::{is_double_quote, quotations};
use super::terms::{Term, Terms};
use super::words::{has_chinese, is_cjk, is_listed, is_spaced_letter, narrow, words};

/// Outside quotes, these may begin a further wish just as well as belong to the text.
const JOINING_WORDS: &str = "and then with without that this due but or not also plus so if unless when while because \
    until till after before about to into onto in on at for from of by under via using as than except near inside \
    titled called named labeled labelled saying says whose which please pls plz thanks thx now asap later again twice \
    too instead today tonight tomorrow tmrw tmr yesterday ago morning afternoon evening noon midnight weekend weekends \
    weekdays next last every each daily weekly monthly yearly repeat repeats repeating recurring starting priority \
    urgent important sorted cheapest only am pm january february march april june july august september october \
    november december & + - – — @";
/// A text that begins so may be described and not spelt out, as in "a photo" or "my address".
const DESCRIBING_WORDS: &str = "a an the my our his her their its these those some any something anything everything \
    nothing whatever it them him he she they back asking telling ask tell say whether another other new one two three \
    both all several more same default blank empty none off random uppercase lowercase latest newest recent cheap best \
    nearby task tasks todo to-do item items event events reminder contact note name title";
/// As all of a text, these stand for somebody, or for no text at all.
const PLACEHOLDERS: &str = "me,myself,mine,you,yourself,us,nobody,no one,no-one,noone,somebody,someone,someone else,\
    somebody else,anybody,anyone,everybody,everyone,null,nil,unset,unassigned,unknown,no name,no value,no text,clear,\
    cleared,auto,automatic,original,previous,current,空,空白,空值,空格,留空,无,没有,没,没人,无人,未设置,未知,我,我自己,\
    我本人,自己,本人,你,别人,任何人,自动";
/// A longer text that ends so may end in a remark on the wish.
const CLOSING_WORDS: &str = "a an the my ok okay cheers first soon away once times pinned starred wishes greetings";
/// Without a question mark, these report a question: "what time it is".
const QUESTION_WORDS: &str = "what what's who who's where where's why how";
const CHINESE_JOINING_WORDS: &str = "然后 并 再 和 跟 或 同时 顺便 以及 还有 之后 接着 另外 如果 不是 今天 明天 后天 昨天 今晚 \
    明早 明晚 上午 下午 晚上 早上 每 周 星期 点 月 重复 列表 清单 笔记本 文件夹 优先级 截止 到期 提醒 置顶 标题 内容 名字 \
    名称 姓名 名为 叫 放到 放在 加到 发给 关于 有关 相关 包含 最新 最近 便宜 附近 所有 全部 他 她 我的 这个 那个 什么 别的 \
    默认 原来 随便 英文 中文 一个 一张 一条 一下 遍 两次 谢谢 好吗 吧";
/// The same as `CLOSING_WORDS`.
const CHINESE_CLOSINGS: &str = "的 啊 呀 哦 哈 呗 啦 好了 就行 就好 即可 行吗 可以了 好不好";
/// Chinese has no spaces, so only these show where a text begins. A bare 叫 may be the text's own verb.
const CHINESE_INTRODUCTIONS: &str = ": 联系人 搜索 说 为 是 成 ,叫 名叫 字叫 题叫 个叫 改叫 后叫 该叫 \
    一只叫 一条叫 一张叫 一辆叫 一本叫 一份叫 一位叫";
/// These make one word with a 叫 before them.
const CHINESE_COMPOUNDS: &str = "做 作 车 外卖 醒";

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
        // The mark that ends "Can you …?" is the question's.
        let after = after.trim_end().strip_suffix('?').filter(|_| courtesy::is_asked(before)).unwrap_or(after);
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
    let lower = String::from_iter(text.chars().map(narrow)).to_lowercase().replace('’', "'");
    let body = lower.trim_end_matches(['?', '!']);
    let spaced = Vec::from_iter(body.split(' '));
    let has_break = body.contains(|it| is_double_quote(it) || it.is_control() || ",;:()/。、".contains(it))
        || [". ", "? ", "! ", " '", "' ", " ‘"].iter().any(|mark| body.contains(mark))
        || has_chinese(body) && body.contains(['?', '!', ' ']);
    // An adverb may say how to do it. Emily is none.
    let is_adverb = |word: &str| word.starts_with(char::is_lowercase) && word.ends_with("ly");
    let has_remark = spaced.len() > 1 && is_listed(CLOSING_WORDS, spaced[spaced.len() - 1])
        || text.split(' ').next_back().is_some_and(is_adverb)
        || CHINESE_CLOSINGS.split_whitespace().any(|word| body.ends_with(word));
    let is_described = is_listed(DESCRIBING_WORDS, spaced[0])
        || PLACEHOLDERS.split(',').any(|words| words == body)
        || is_listed(QUESTION_WORDS, spaced[0]) && !lower.ends_with('?');
    body.starts_with(char::is_alphanumeric) && !(has_break || has_remark || is_described || has_further_wish(body))
}

/// Whether some of `text`, which is in lower case, may say when, where or what else.
fn has_further_wish(text: &str) -> bool {
    let spaced = Vec::from_iter(text.split(' '));
    let joins = |(at, word): (usize, &&str)| match (at.checked_sub(1).map(|before| spaced[before]), *word) {
        (Some("i"), "am") | (Some("i'm" | "am" | "is" | "are" | "do"), "not") => false,
        _ => is_listed(JOINING_WORDS, word),
    };
    let terms = Terms::of(text).all;
    spaced.iter().enumerate().any(joins)
        || terms.iter().any(|term| matches!(term, Term::Time(_) | Term::Date(..) | Term::Weekday(_)))
        || matches!(terms.last(), Some(Term::Number(_, Some(_))))
        || text.contains("thank you")
        || CHINESE_JOINING_WORDS.split_whitespace().any(|word| text.contains(word))
}

/// Whether the words around `text` present it as the very words to type.
fn is_spelt_out(before: &str, text: &str, after: &str) -> bool {
    // "Send flowers to Ann" asks for no message.
    let is_a_thing = words(before).last().is_some_and(|word| word.text == "send") && !before.trim_end().ends_with(':')
        || before.ends_with('把') && has_chinese(text);
    let is_introduced = CHINESE_INTRODUCTIONS.split_whitespace().any(|words| before.trim_end().ends_with(words))
        && !(before.ends_with('叫') && CHINESE_COMPOUNDS.split_whitespace().any(|word| text.starts_with(word)));
    let has_no_start = text.starts_with(is_cjk) && !is_introduced;
    // In "Text Ann call me please" and "Can you text Ann ready?", the end may be meant for either.
    let has_no_end = courtesy::begins_with_tail(&words(after))
        || courtesy::is_asked(before) && text.ends_with(['?', '？'])
        || text.ends_with(is_cjk) && after.starts_with(|it: char| it.is_alphanumeric() && it != '的');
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
            "Can you add a task called |Call Emily|?",
            "Say |I'm not ready|",
            "新建一个名为|旅行|的歌单",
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
            "Add |Dentist Sep 10|",
            "Add |Lunch 2 hours| tomorrow",
            "Add |another task| to my list",
            "Add |Buy milk quickly|",
            "Say |what time it is|",
            "Add a playlist called |Songs| for me in Chordwell",
            "添加任务叫|外卖|",
            "添加任务，叫|做买牛奶|",
            "添加联系人|张三手机|号码是5551234",
            "把手机改名为|小明就行|",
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
