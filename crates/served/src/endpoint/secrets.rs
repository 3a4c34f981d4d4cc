//! The key and the URL's credentials: sent to the server, and struck from whatever it says back.

use std::cmp::Reverse;

use base64::prelude::{BASE64_STANDARD, Engine};
use reqwest::Url;
use reqwest::header::HeaderValue;

use crate::Error;

pub const KEY_VARIABLE: &str = "OPENAI_API_KEY";

const HIDDEN: &str = "***";
/// A shorter secret, such as the key `x`, is struck only as a whole word, or no message would stay readable.
const DISTINCT_LENGTH: usize = 6;
const LONGEST_QUOTE: usize = 400;

pub struct Secrets {
    pub authorization: Option<HeaderValue>,
    /// In every spelling that a server might echo, the longest first.
    spellings: Vec<String>,
}

impl Secrets {
    /// Credentials in the URL were written for this very server, so they go before the key.
    pub fn new(url: &Url, key: &str) -> Result<Self, Error> {
        let (user, password) = (url.username(), url.password().unwrap_or_default());
        let basic = BASE64_STANDARD.encode(format!("{}:{}", decoded(user), decoded(password)));
        let header = match (user, password, key) {
            ("", "", "") => None,
            ("", "", key) => Some(format!("Bearer {key}")),
            _ => Some(format!("Basic {basic}")),
        };
        let unusable = Error::Setting { name: KEY_VARIABLE, expected: "one line of printable ASCII" };
        let to_header = |text: String| HeaderValue::from_str(&text).ok().filter(|_| text.is_ascii()).ok_or(unusable);
        let mut authorization = header.map(to_header).transpose()?;
        authorization.iter_mut().for_each(|header| header.set_sensitive(true));

        let query = url.query().unwrap_or_default().split('&').map(|pair| pair.split_once('=').map_or(pair, |it| it.1));
        let written = query.chain([user, password, key, &basic]).filter(|secret| !secret.is_empty());
        let spell = |it: &str| [it.to_owned(), decoded(it), decoded(&it.replace('+', " ")), it.replace('/', "\\/")];
        let mut spellings: Vec<_> = written.flat_map(spell).collect();
        spellings.sort_by_key(|secret| Reverse(secret.len()));
        Ok(Self { authorization, spellings })
    }

    /// Someone else's words as one short line that is safe to show.
    pub fn quote(&self, words: &str) -> String {
        let struck = self.spellings.iter().fold(words.to_owned(), |words, secret| redact(&words, secret));
        let words = struck.split(|c: char| c.is_whitespace() || c.is_control()).filter(|word| !word.is_empty());
        let line = words.collect::<Vec<_>>().join(" ");
        line.char_indices().nth(LONGEST_QUOTE).map(|(end, _)| format!("{}…", &line[..end])).unwrap_or(line)
    }
}

fn redact(words: &str, secret: &str) -> String {
    let (mut struck, mut kept_from) = (String::new(), 0);
    for (start, _) in words.match_indices(secret) {
        let end = start + secret.len();
        let is_inside_word =
            words[..start].ends_with(char::is_alphanumeric) || words[end..].starts_with(char::is_alphanumeric);
        if secret.len() >= DISTINCT_LENGTH || !is_inside_word {
            struck.extend([&words[kept_from..start], HIDDEN]);
            kept_from = end;
        }
    }
    struck + &words[kept_from..]
}

fn decoded(part: &str) -> String {
    percent_encoding::percent_decode_str(part).decode_utf8_lossy().into_owned()
}
