//! Locales, and how well one stands in for another.

use std::fmt;

/// A part that is not given is empty.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Locale {
    language: String,
    script: String,
    region: String,
}

/// Nearest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Distance {
    Same,
    ParentRegion,
    NoRegion,
    /// American English takes `values/` before the English of other regions.
    DefaultFirst,
    MainRegion,
    OtherRegion,
    DefaultLast,
}

impl Locale {
    pub fn english() -> Self {
        Self { language: "en".to_owned(), ..Self::default() }
    }

    /// For the `en` and the `zh` of an app's words.
    pub fn of_the_simulator() -> [Self; 2] {
        ["en-US", "zh-CN"].map(|name| Self::parse(name).unwrap_or_default())
    }

    /// As folders, BCP 47 or Java write it.
    pub fn parse(text: &str) -> Option<Self> {
        let text = text.to_ascii_lowercase();
        let mut parts = text.strip_prefix("b+").unwrap_or(&text).split(['-', '_', '+']).peekable();
        let is_letters = |part: &str, count| part.len() == count && part.bytes().all(|it| it.is_ascii_alphabetic());
        let language = match parts.next().filter(|part| is_letters(part, 2) || is_letters(part, 3))? {
            // Android's folders keep these older codes.
            "iw" => "he",
            "in" => "id",
            "ji" => "yi",
            "tl" => "fil",
            other => other,
        };
        let script = parts.next_if(|part| is_letters(part, 4)).map(|it| it[..1].to_uppercase() + &it[1..]);
        let region = match parts.next() {
            None => "",
            Some(part) if is_letters(part, 3) => part.strip_prefix('r')?,
            Some(part) if is_letters(part, 2) || part.len() == 3 && part.bytes().all(|it| it.is_ascii_digit()) => part,
            Some(_) => return None,
        };
        let (language, script, region) = (language.to_owned(), script.unwrap_or_default(), region.to_uppercase());
        parts.next().is_none().then_some(Self { language, script, region })
    }

    /// Since Android 7, any region of the same language and script comes before the default strings.
    pub fn distance(&self, other: &Self) -> Option<Distance> {
        if self.language != other.language || self.likely_script() != other.likely_script() {
            return None;
        }
        Some(match other.region.as_str() {
            region if region == self.region => Distance::Same,
            // Pseudo-locales, for testing layouts.
            "XA" | "XB" | "XC" => return None,
            "" => Distance::NoRegion,
            region if self.parent_regions().contains(&region) => Distance::ParentRegion,
            "US" | "GB" | "CN" | "TW" | "BR" => Distance::MainRegion,
            region if region.eq_ignore_ascii_case(&self.language) => Distance::MainRegion,
            _ => Distance::OtherRegion,
        })
    }

    pub fn distance_of_default(&self) -> Distance {
        let is_american = self.language == "en" && ["", "US"].contains(&self.region.as_str());
        if is_american { Distance::DefaultFirst } else { Distance::DefaultLast }
    }

    fn likely_script(&self) -> &str {
        match (self.script.as_str(), self.language.as_str(), self.region.as_str()) {
            ("", "zh", "TW" | "HK" | "MO") => "Hant",
            ("", "zh", _) => "Hans",
            ("", "sr", "ME") => "Latn",
            ("", "sr" | "ru" | "uk" | "be" | "bg" | "kk" | "ky" | "mk" | "mn", _) => "Cyrl",
            ("", "ar" | "fa" | "ur", _) => "Arab",
            ("", "hi" | "mr" | "ne", _) => "Deva",
            ("", "pa", _) => "Guru",
            ("", "ja", _) => "Jpan",
            ("", "ko", _) => "Kore",
            // Wrong for some, which matters only if a script is written out.
            ("", ..) => "Latn",
            (script, ..) => script,
        }
    }

    fn parent_regions(&self) -> &'static [&'static str] {
        match (self.language.as_str(), self.region.as_str()) {
            ("es", "" | "ES" | "GQ") | ("pt", "" | "BR") => &[],
            // Android lets these two stand in for Latin America.
            ("es", _) => &["419", "US", "MX"],
            ("pt", _) => &["PT"],
            ("zh", "MO") => &["HK"],
            _ => &[],
        }
    }
}

impl fmt::Display for Locale {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let parts = [&self.language, &self.script, &self.region].map(String::as_str);
        out.write_str(&Vec::from_iter(parts.into_iter().filter(|part| !part.is_empty())).join("-"))
    }
}
