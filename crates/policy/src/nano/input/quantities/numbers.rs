//! Numbers that are no part of a time or a date.

use super::Unit;
use super::atoms::Atoms;

const HALF_AN_HOUR: [(&str, f32); 3] = [("half an hour", 30.0), ("半 小 时", 30.0), ("半 个 小 时", 30.0)];
/// Chinese numerals are part of many words, so one is a number only before these or after those.
const COUNTED: &str = "分小秒个件人位间晚天岁份双台本次元块美星%";
const INTRODUCING: &str = "之到成为";

impl Atoms<'_> {
    pub fn number(&self, i: usize) -> Option<((f32, Unit), usize)> {
        if let Some((minutes, end)) = self.look_up(i, &HALF_AN_HOUR) {
            return Some(((minutes, Unit::Plain), end));
        }
        let (mut written, mut last) = (self.whole(i)?.to_string(), i);
        let (before, is_among) =
            (self.text(i.wrapping_sub(1)), |all: &str, it: &str| !it.is_empty() && all.contains(it));
        let counts = is_among(COUNTED, self.text(i + 1)) || is_among(INTRODUCING, before);
        // "The one" and 一个 are articles.
        if self.spelt(i).is_some_and(|number| number == 1 || !(self.text(i).is_ascii() || counts)) {
            return None;
        }
        while let Some(thousands) = self.joined(last, ",").filter(|digits| digits.len() == 3) {
            (written, last) = (written + thousands, last + 2);
        }
        if let Some(decimals) = self.joined(last, ".") {
            (written, last) = (written + "." + decimals, last + 2);
        }
        let unit = match (before, self.text(last + 1)) {
            (_, "%" | "percent") | ("之", _) => Unit::Percent,
            ("$" | "€" | "£" | "¥", _) | (_, "dollars" | "bucks" | "元" | "块" | "美") => Unit::Money,
            _ => Unit::Plain,
        };
        Some(((written.parse().ok()?, unit), last + 1))
    }
}
