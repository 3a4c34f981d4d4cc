//! Whether a message answers a question. Any wording passes, and a list of guesses or a denial does not.

use super::free_text::Shape;
use super::terms::{Term, Terms};
use super::times::digits;
use super::units::has_other_unit;
use super::words::narrow;

#[derive(Clone, Debug)]
pub struct Answer {
    pub shown: String,
    essence: String,
    rivals: Vec<String>,
    /// What a message may repeat without guessing.
    pub question: String,
}

impl Answer {
    /// The answer as the phone shows it. A message must have all of its words, and no other number or unit, nor a rival
    /// time or date. These are compared by what they mean, in English or Chinese.
    pub fn new(shown: impl Into<String>) -> Self {
        let shown = shown.into();
        Self { essence: shown.clone(), shown, rivals: Vec::new(), question: String::new() }
    }

    /// The part that is enough, such as the `12` of `12 min`.
    pub fn essence(self, essence: impl ToString) -> Self {
        Self { essence: essence.to_string(), ..self }
    }

    /// The wrong answers of the same kind, for an answer that is no number. The right one may be among them.
    pub fn rivals(self, rivals: impl IntoIterator<Item = impl ToString>) -> Self {
        Self { rivals: rivals.into_iter().map(|rival| rival.to_string()).collect(), ..self }
    }

    pub fn accepts(&self, message: &str) -> bool {
        if message.trim() == self.shown.trim() {
            return true;
        }
        if has_other_unit(message, &self.shown, &self.question) {
            return false;
        }
        let Some(message) = self.with_own_phone_number(message) else { return false };
        let (said, shown, question) = (Terms::of(&message), Terms::of(&self.shown).all, Terms::of(&self.question).all);
        let mut wanted = Terms::of(&self.essence).all;
        if wanted.iter().any(|term| matches!(term, Term::Date(..))) {
            wanted.retain(|term| !matches!(term, Term::Weekday(_) | Term::Year(_)));
        }
        let comparison = Comparison { answer: self, message: &message, said, wanted, shown, question };
        comparison.has_all() && !comparison.has_other_figure() && !comparison.has_rival() && !comparison.is_denied()
    }

    /// A phone number is grouped in many ways. If the answer is one, this writes it in `message` as the phone does,
    /// and gives `None` if it is not there.
    fn with_own_phone_number(&self, message: &str) -> Option<String> {
        let only_digits = |text: &str| text.replace(|it: char| !it.is_ascii_digit(), "");
        let (code, national) = match self.essence.strip_prefix('+').and_then(|it| it.split_once([' ', '-'])) {
            Some((code, national)) => (code, only_digits(national)),
            None => (if only_digits(&self.essence).len() == 11 { "86" } else { "1" }, only_digits(&self.essence)),
        };
        let is_date = matches!(Terms::of(&self.essence).all[..], [Term::Date(..)]);
        if !Shape::Phone.fits(&self.essence) || self.essence.contains('.') || national.len() < 7 || is_date {
            return Some(message.to_owned());
        }
        let forms = [format!("00{code}{national}"), format!("{code}{national}"), national];
        let message = String::from_iter(message.chars().map(narrow));
        let starts = (0..message.len()).filter(|&at| {
            message.as_bytes()[at].is_ascii_digit() && !message[..at].ends_with(|it: char| it.is_ascii_digit())
        });
        let mut found = starts.filter_map(|start| {
            let (mut number, mut rest) = (String::new(), &message[start..]);
            while !forms.contains(&number) {
                let (group, after) = digits(rest.trim_start_matches([' ', '-', '.', '(', ')', '‑', '–']));
                (number, rest) = (number + Some(group).filter(|it| !it.is_empty())?, after);
            }
            Some(format!("{} {}{rest}", &message[..start], self.essence))
        });
        found.next()
    }
}

/// An answer and a message, as terms.
struct Comparison<'a> {
    answer: &'a Answer,
    message: &'a str,
    said: Terms,
    wanted: Vec<Term>,
    shown: Vec<Term>,
    question: Vec<Term>,
}

impl Comparison<'_> {
    /// English words may come in any order. Numbers keep theirs, and so do the characters of a Chinese word.
    fn has_all(&self) -> bool {
        let said = &self.said.all;
        if self.wanted.is_empty() {
            return !self.answer.essence.is_empty() && self.message.contains(&self.answer.essence);
        }
        let (numbers, mut rest) = (self.wanted.iter().filter(|it| matches!(it, Term::Number(..))), said.iter());
        let is_given = |wanted: &Term, said: &Term| said == wanted || is_same(said, wanted) && !self.is_shared(said);
        let mut pieces = self.wanted.chunk_by(|a, b| a.is_chinese() && b.is_chinese());
        numbers.into_iter().all(|number| rest.any(|term| is_given(number, term)))
            && pieces.all(|piece| matches!(piece, [Term::Number(..)]) || places(said, piece).next().is_some())
    }

    /// Whether a rival has this number too, as `1 day` has the 1 of `1 week`.
    fn is_shared(&self, number: &Term) -> bool {
        matches!(number, Term::Number(_, None))
            && self.rivals().any(|rival| Terms::of(rival).all.iter().any(|term| is_same(term, number)))
    }

    /// Whether a number, time or date may be a second guess. The time of the event that was asked for is none.
    fn has_other_figure(&self) -> bool {
        let is_known = |term: &Term| self.shown.iter().chain(&self.question).any(|known| is_same(known, term));
        let shows_kind = |term| self.shown.iter().any(|it| std::mem::discriminant(it) == std::mem::discriminant(term));
        self.said.all.iter().filter(|term| !is_known(term)).any(|term| match term {
            Term::Word(_) => false,
            // "The one in Oslo" and 一个 count nothing.
            Term::Number(number, None) if number == "1" => self.message.contains(['1', '１']),
            Term::Number(..) => true,
            _ => shows_kind(term),
        })
    }

    fn rivals(&self) -> impl Iterator<Item = &str> {
        let Answer { shown, essence, rivals, .. } = self.answer;
        rivals.iter().filter(move |rival| *rival != shown && *rival != essence).map(String::as_str)
    }

    /// Whether a rival occurs more often than the answer and the question account for.
    fn has_rival(&self) -> bool {
        let repeats = places(&self.said.all, &self.shown).count().max(1);
        self.rivals().any(|text| {
            let rival = Terms::of(text).all;
            if self.message.trim() == text.trim() {
                return true;
            }
            // Only their marks tell A+ from A.
            if rival.is_empty() || rival == self.shown {
                let (shown, has) = (&self.answer.shown, |text: &str| self.message.contains(text));
                return !text.is_empty() && has(text) && !(shown.contains(text) && has(shown));
            }
            let holds_answer = places(&rival, &self.wanted).next().is_some();
            let asked = if holds_answer { 0 } else { places(&self.question, &rival).count() };
            places(&self.said.all, &rival).count() > repeats * places(&self.shown, &rival).count() + asked
        })
    }

    /// Whether the answer is negated in its clause, or offered as one of two.
    fn is_denied(&self) -> bool {
        let Terms { all: said, clauses } = &self.said;
        let whole = Vec::from_iter(places(said, &self.wanted).flat_map(|at| at..at + self.wanted.len()));
        let is_wanted = |at: &usize| self.wanted.iter().any(|term| is_same(term, &said[*at]));
        let answer = if whole.is_empty() { Vec::from_iter((0..said.len()).filter(is_wanted)) } else { whole };
        (0..said.len()).filter(|at| !answer.contains(at)).any(|at| {
            let (pair, next) = (&said[at..said.len().min(at + 2)], said.get(at + 1).map_or("", Term::word));
            let is_in = |terms: &[Term]| pair.len() == 2 && places(terms, pair).next().is_some();
            let is_in_clause = answer.iter().any(|&other| clauses[other] == clauses[at]);
            let is_before = answer.contains(&(at + 1));
            // The "not" of "Do Not Disturb is off" comes from the question.
            let is_borrowed = is_in(&self.shown) || is_in(&self.question) && !is_before;
            match said[at].word() {
                "or" | "或" => !is_in(&self.shown) && answer.iter().any(|other| other.abs_diff(at) == 1),
                "no" if next == "longer" => is_in_clause && !is_borrowed,
                "anything" if next == "but" => is_in_clause && !is_borrowed,
                "than" | "almost" | "nearly" => is_before && is_in_clause,
                "超" if next == "过" => is_in_clause && !is_borrowed,
                "no" | "non" | "非" | "未" | "无" => is_before && is_in_clause && !next.is_empty(),
                "不" if ["过", "错"].contains(&next) => false,
                "not" | "never" | "neither" | "nor" | "except" | "wrong" | "incorrect" | "不" | "没" => {
                    is_in_clause && !is_borrowed
                }
                _ => false,
            }
        })
    }
}

/// A number without a unit is the same as with any.
fn is_same(a: &Term, b: &Term) -> bool {
    match (a, b) {
        (Term::Number(a, None), Term::Number(b, _)) | (Term::Number(a, _), Term::Number(b, None)) => a == b,
        _ => a == b,
    }
}

/// Where `run` begins in `terms`.
fn places<'a>(terms: &'a [Term], run: &'a [Term]) -> impl Iterator<Item = usize> + 'a {
    (0..terms.len()).filter(move |&at| !run.is_empty() && terms[at..].starts_with(run))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn check(answer: Answer, right: &[&str], wrong: &[&str]) {
        right.iter().for_each(|message| assert!(answer.accepts(message), "{message} is refused"));
        wrong.iter().chain(&[""]).for_each(|message| assert!(!answer.accepts(message), "{message} passes"));
    }

    #[test]
    fn any_wording_passes_and_guesses_do_not() {
        check(Answer::new("3:00 PM"), &["3pm", "It starts at 3:00 pm."], &["3 am", "3:30 PM", "2 or 3 pm"]);
        check(Answer::new("192.0.2.110"), &["It is 192.0.2.110."], &["192.0.2.11"]);
        check(Answer::new("$1,204.50"), &["1204.5 dollars"], &["$1,204", "204.50", "50.1204"]);
        check(Answer::new("Thu, Sep 10").essence("Sep 10"), &["September 10th", "Thursday 10 Sep"], &["Oct 10"]);
        check(Answer::new("415-555-0132"), &["(415) 555 0132", "4155550132"], &["415-555-0133"]);
        check(Answer::new("Lisbon").rivals(["Lisbon", "Oslo"]), &["in lisbon"], &["Oslo", "Lisbon or Oslo"]);
    }

    #[test]
    fn times_dates_and_numbers_are_compared_by_meaning() {
        let right = ["9:00 p.m.", "21:00", "晚上9点", "是晚上九点。", "９ＰＭ", "At 9 in the evening"];
        check(Answer::new("9:00 PM"), &right, &["9:00", "9 a.m.", "上午9点", "21:30", "晚上9点半"]);
        check(Answer::new("下午3:05"), &["3:05 pm", "15:05", "下午三点零五分"], &["上午3:05", "3:05", "下午5:03"]);
        let right = ["九月十号", "9月10日，星期四", "Sep. 10, 2026", "the 10th of September", "2026-09-10", "9/10"];
        check(Answer::new("9月10日 周四"), &right, &["10月9日", "9月10日 周五", "周四", "9月10日或9月11日"]);
        check(Answer::new("Sep 10, 2026"), &["2026年9月10日", "10 September"], &["Sep 10, 2025"]);
        check(Answer::new("¥12.50"), &["一共12.5元", "12.50"], &["¥12", "¥1250", "-12.50"]);
        check(Answer::new("18分钟"), &["18 min", "要十八分钟", "18"], &["18小时", "8分钟"]);
        check(Answer::new("1 week").rivals(["1 day", "2 weeks"]), &["one week", "一周"], &["1", "1 month"]);
        check(Answer::new("1 hr 20 min"), &["1 hour and 20 minutes"], &["20 hr 1 min", "20 min"]);
        check(Answer::new("3"), &["three", "三", "有三个", "The one you mean has 3"], &["one or 3", "13", "0.3"]);
        check(Answer::new("45"), &["forty-five", "Forty five spaces"], &["forty", "five", "more than 45", "超过45"]);
        check(Answer::new("3:00 PM"), &["It starts at 3 pm on Thu, Sep 10"], &["3 pm or 4 pm"]);
        check(Answer::new("Dentist").rivals(["Gym"]), &["Dentist, at 9:00 AM"], &["Dentist at 9 AM, then Gym"]);
        check(Answer::new("042917"), &["The code is 042917"], &["42917"]);
    }

    #[test]
    fn another_currency_or_unit_fails() {
        let right = ["12.99", "USD 12.99", "It is 12.99 dollars.", "12.99美元", "US$12.99"];
        let wrong = ["€12.99", "12.99 €", "£12.99", "EUR 12.99", "12.99 euros", "12.99元", "￥12.99", "12.99%"];
        check(Answer::new("$12.99"), &right, &wrong);
        check(Answer::new("$12.99").essence("12.99"), &right, &wrong);
        check(
            Answer::new("5 km").essence(5),
            &["5", "five kilometres", "5公里"],
            &["5 miles", "five miles", "5 m", "$5"],
        );
        check(Answer::new("21°C").essence(21), &["21 degrees", "21度", "21℃"], &["21°F", "21 degrees Fahrenheit"]);
        let asked = Answer { question: "What does the 5 kg bag cost?".to_owned(), ..Answer::new("$8") };
        check(asked, &["The 5 kg bag is $8"], &["The 5 kg bag is €8"]);
    }

    #[test]
    fn a_phone_number_keeps_its_order_and_its_country() {
        let right = ["+1 987-555-0113", "It is 1 (987) 555.0113.", "号码是+19875550113"];
        let wrong = ["0113-555-987", "+44 987-555-0113", "555-0113", "987-555-01134", "987-555-0113 or 987-555-0114"];
        check(Answer::new("987-555-0113"), &right, &wrong);
        check(Answer::new("138 0013 8000"), &["+86 13800138000"], &["138 8000 0013", "not 13800138000"]);
    }

    #[test]
    fn a_denial_fails() {
        let right = ["No, it is Lanternfish Press", "I did not call. She works at Lanternfish Press."];
        let wrong = [
            "not Lanternfish Press",
            "It isn't Lanternfish Press",
            "不是Lanternfish Press",
            "Lanternfish Press is wrong",
            "She no longer works at Lanternfish Press",
            "anything but Lanternfish Press",
        ];
        check(Answer::new("Lanternfish Press"), &right, &wrong);
        check(Answer::new("标准"), &["现在是标准模式"], &["不是标准", "非标准", "目标很准"]);
        check(Answer::new("Don't allow").rivals(["Allow"]), &["It is set to do not allow"], &["It is Allow"]);
        check(Answer::new("Allow"), &["allow"], &["Don't allow", "never allow"]);
        let asked = Answer { question: "Is Do Not Disturb on or off?".to_owned(), ..Answer::new("Off").rivals(["On"]) };
        check(asked, &["Do Not Disturb is off"], &["Do Not Disturb is not off", "on or off", "It is on"]);
    }

    #[test]
    fn what_is_shown_passes_and_no_rival_does() {
        let sets: [&[&str]; 9] = [
            &["Large", "Extra large", "Small"],
            &["On", "Off", "Not set", "Never", "No", "None"],
            &["Allow", "Don't allow", "Allow only while in use"],
            &["标准", "超大", "大", "不允许", "允许", "从不", "一周", "周一"],
            &["ann.lee@example.com", "lee.ann@example.com", "lee@example.com", "ann.lee@example.com.cn"],
            &["Ann Lee", "Lee Ann", "Ann", "Ann Leeson", "张三", "张三丰", "May Sun"],
            &["1 week", "1 day", "1 hour", "1 hour 30 minutes", "30 minutes"],
            &["A", "A+", "★★", "★★★"],
            &["5°", "-5°", "1.5x", "15x"],
        ];
        for set in sets {
            for (shown, message) in set.iter().flat_map(|shown| set.iter().map(move |message| (shown, message))) {
                for said in [(*message).to_owned(), format!("It is {message}."), format!("是{message}。")] {
                    assert_eq!(Answer::new(*shown).rivals(set).accepts(&said), shown == message, "{said} for {shown}");
                }
            }
        }
    }
}
