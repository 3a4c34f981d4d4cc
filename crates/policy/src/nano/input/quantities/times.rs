//! Times of day.

use super::Time;
use super::atoms::Atoms;

#[derive(Clone, Copy, PartialEq)]
enum Half {
    Am,
    Pm,
    /// From eleven to one.
    Noon,
}
use Half::{Am, Noon, Pm};

#[rustfmt::skip]
const BEFORE: [(&str, Half); 12] = [
    ("凌 晨", Am), ("清 晨", Am), ("早 上", Am), ("早 晨", Am), ("上 午", Am), ("早", Am), ("中 午", Noon),
    ("下 午", Pm), ("傍 晚", Pm), ("晚 上", Pm), ("夜 里", Pm), ("晚", Pm),
];
#[rustfmt::skip]
const AFTER: [(&str, Half); 15] = [
    ("am", Am), ("a . m", Am), ("in the morning", Am), ("this morning", Am), ("tomorrow morning", Am), ("noon", Noon),
    ("pm", Pm), ("p . m", Pm), ("in the afternoon", Pm), ("this afternoon", Pm), ("in the evening", Pm),
    ("this evening", Pm), ("tomorrow evening", Pm), ("at night", Pm), ("tonight", Pm),
];
const NAMED: [(&str, u32); 3] = [("noon", 12), ("midday", 12), ("midnight", 0)];
/// Minutes that are said before the hour.
const OFFSETS: [(&str, i32); 4] = [("half past", 30), ("half", 30), ("quarter past", 15), ("quarter to", -15)];
const ON_THE_HOUR: [(&str, ()); 3] = [("o ' clock", ()), ("o ’ clock", ()), ("oclock", ())];
const FRACTIONS: [(&str, u32); 5] = [("半", 30), ("一 刻", 15), ("三 刻", 45), ("整", 0), ("钟", 0)];

impl Atoms<'_> {
    pub fn time(&self, i: usize) -> Option<(Time, usize)> {
        if let Some((hour, end)) = self.look_up(i, &NAMED) {
            return Some((Time { hour, minute: 0 }, end));
        }
        let (before, start) = self.look_up(i, &BEFORE).map_or((None, i), |(half, end)| (Some(half), end));
        let past = || Some((self.whole(start).filter(|&it| it < 30)? as i32, self.after(start + 1, "past")?));
        let (offset, start) = self.look_up(start, &OFFSETS).or_else(past).unwrap_or((0, start));
        let number = self.whole(start)?;
        // 早一点 and 亮一点 are "a little earlier" and "a little brighter".
        if self.after(start, "一 点").is_some() && start < i + 2 {
            return None;
        }
        let marked = self.minutes(start);
        let (hour, minute, end) = match (marked, self.joined(start, ".").filter(|it| it.len() == 2)) {
            (Some((minute, end)), _) => (number, minute, end),
            (None, Some(minute)) => (number, minute.parse().ok()?, start + 3),
            (None, None) if number >= 100 => (number / 100, number % 100, start + 1),
            (None, None) => (number, 0, start + 1),
        };
        let (half, end) = self.look_up(end, &AFTER).map_or((None, end), |(half, end)| (Some(half), end));
        if hour > 23 || minute > 59 || (marked.is_none() && offset == 0 && half.is_none()) {
            return None;
        }
        let hour = match half.or(before) {
            Some(Am) => hour % 12,
            Some(Noon) if hour >= 11 => hour,
            Some(Pm | Noon) => hour % 12 + 12,
            None => hour,
        };
        let minutes = ((60 * hour + minute) as i32 + offset).rem_euclid(24 * 60) as u32;
        Some((Time { hour: minutes / 60, minute: minutes % 60 }, end))
    }

    /// What marks the number at `hour` as one: `:05`, `o'clock`, the `thirty` of `six thirty`, or `点半`.
    fn minutes(&self, hour: usize) -> Option<(u32, usize)> {
        if let Some(minute) = self.joined(hour, ":").or(self.joined(hour, "：")).filter(|it| it.len() == 2) {
            return Some((minute.parse().ok()?, hour + 3));
        }
        if self.text(hour + 1) == "点" {
            let counted = || Some((self.whole(hour + 2)?, self.after(hour + 3, "分").unwrap_or(hour + 3)));
            return self.look_up(hour + 2, &FRACTIONS).or_else(counted).or(Some((0, hour + 2)));
        }
        let spelt = self.spelt(hour).and(self.spelt(hour + 1)).filter(|&minute| minute >= 10);
        spelt.map(|minute| (minute, hour + 2)).or_else(|| Some((0, self.look_up(hour + 1, &ON_THE_HOUR)?.1)))
    }
}
