//! Units and currencies, in the words that people have for them.

use tapwright_agent::numerals::spelt_number;

use super::words::{narrow, words};

/// In lower case, with commas between the words.
struct Unit {
    /// These mean nothing else.
    names: &'static str,
    /// These mean it only where it is expected, as "degrees" does.
    loose_names: &'static str,
}

const fn unit(names: &'static str, loose_names: &'static str) -> Unit {
    Unit { names, loose_names }
}

const CURRENCIES: [Unit; 7] = [
    unit("$,usd,dollar,dollars,bucks,美元,美金", "块,块钱"),
    unit("€,eur,euro,euros,欧元", ""),
    unit("£,gbp,quid,英镑", "pound,pounds"),
    unit("¥,元,cny,rmb,yuan,人民币", "块,块钱"),
    unit("jpy,yen,日元", "¥"),
    unit("₹,inr,rupee,rupees,卢比", ""),
    unit("₩,krw,韩元", ""),
];
const MEASURES: [Unit; 24] = [
    unit("%,percent,per cent", ""),
    unit("ms,millisecond,milliseconds,毫秒", ""),
    unit("s,sec,secs,second,seconds,秒,秒钟", ""),
    unit("min,mins,minute,minutes,分钟", "m,分"),
    unit("h,hr,hrs,hour,hours,小时,个小时", ""),
    unit("day,days,天", ""),
    unit("week,weeks,周,星期,个星期", ""),
    unit("month,months,个月", ""),
    unit("mm,millimeters,millimetres,毫米", ""),
    unit("cm,centimeters,centimetres,厘米,公分", ""),
    unit("m,meter,meters,metre,metres,米", ""),
    unit("km,kilometer,kilometers,kilometre,kilometres,公里,千米", ""),
    unit("mi,mile,miles,英里", ""),
    unit("ft,foot,feet,英尺", ""),
    unit("km/h,kph,kmh,kilometers per hour,kilometres per hour,km per hour,公里/时,公里/小时,公里每小时", ""),
    unit("mph,miles per hour", ""),
    unit("g,gram,grams,克", ""),
    unit("kg,kilo,kilos,kilogram,kilograms,公斤,千克", ""),
    unit("lb,lbs", "pound,pounds,磅"),
    unit("kb,kilobytes", ""),
    unit("mb,megabyte,megabytes", "m,兆"),
    unit("gb,gigabyte,gigabytes,gigs", "g,个g"),
    unit("°c,℃,celsius,degrees celsius,摄氏度", "°,degrees,度"),
    unit("°f,℉,fahrenheit,degrees fahrenheit,华氏度", "°,degrees,度"),
];

impl Unit {
    fn words(&self) -> impl Iterator<Item = &'static str> + use<> {
        self.names.split(',').chain(self.loose_names.split_terminator(','))
    }
}

fn all() -> impl Iterator<Item = &'static Unit> {
    CURRENCIES.iter().chain(&MEASURES)
}

/// In lower case and with narrow characters, as the units are listed.
pub fn folded(text: &str) -> String {
    String::from_iter(text.chars().map(narrow)).to_lowercase().replace('￥', "¥")
}

/// Every word for the unit that has this name.
pub fn synonyms(name: &str) -> impl Iterator<Item = &'static str> {
    all().filter(move |unit| unit.names.split(',').any(|it| it == name)).flat_map(Unit::words)
}

/// Whether `message` gives a number in a unit that neither the answer as `shown` nor the `question` has.
pub fn has_other_unit(message: &str, shown: &str, question: &str) -> bool {
    let mut known = beside_numbers(shown);
    if known.is_empty() {
        return false;
    }
    known.extend(beside_numbers(question));
    let is_known = |said: &&str| {
        all().any(|unit| unit.words().any(|it| it == *said) && unit.words().any(|it| known.contains(&it)))
    };
    !beside_numbers(message).iter().all(is_known)
}

/// The words for units that stand beside the numbers of `text`.
fn beside_numbers(text: &str) -> Vec<&'static str> {
    let (text, mut found) = (folded(text), Vec::new());
    let is_letter = |it: char| it.is_ascii_alphabetic();
    for word in words(&text) {
        let (before, number) = text.split_at(word.range.start);
        let in_digits = number.starts_with(|it: char| it.is_ascii_digit()).then(|| &text[word.range.end..]);
        let Some(after) = in_digits.or_else(|| Some(spelt_number(number)?.1)) else { continue };
        let (before, after) = (before.trim_end(), after.trim_start_matches([' ', '-']));
        let leads = |name: &&str| {
            before.strip_suffix(name).is_some_and(|it| !name.ends_with(is_letter) || !it.ends_with(is_letter))
        };
        let follows = |name: &&str| {
            after.strip_prefix(name).is_some_and(|it| !name.ends_with(is_letter) || !it.starts_with(is_letter))
        };
        found.extend(CURRENCIES.iter().flat_map(Unit::words).filter(leads).max_by_key(|it| it.len()));
        found.extend(all().flat_map(Unit::words).filter(follows).max_by_key(|it| it.len()));
    }
    found
}
