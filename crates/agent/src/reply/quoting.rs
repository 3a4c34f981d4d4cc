//! Escapes for free text. A printed reply holds no tags but its own four, so even a reader that only searches for
//! tags, such as a server's stop sequence, splits it rightly.

/// `text` as a string on one line, for Python and for JSON.
pub fn quote(text: &str) -> String {
    quote_with(text, '"')
}

/// `text` as a Python string between two of `mark`.
pub fn quote_with(text: &str, mark: char) -> String {
    let mut quoted = String::from(mark);
    for (at, c) in text.char_indices() {
        match c {
            _ if c == mark || c == '\\' => quoted.extend(['\\', c]),
            '\n' => quoted.push_str("\\n"),
            '\r' => quoted.push_str("\\r"),
            '\t' => quoted.push_str("\\t"),
            _ if c.is_control() || matches!(c, '\u{2028}' | '\u{2029}') || opens_tag(&text[at..]) => {
                quoted.push_str(&format!("\\u{:04x}", u32::from(c)));
            }
            _ => quoted.push(c),
        }
    }
    quoted.push(mark);
    quoted
}

/// The text that stands between a Python string's quotes. A backslash that starts no escape is kept.
pub fn unquote(mut written: &str) -> String {
    let mut text = String::new();
    while let Some((plain, rest)) = written.split_once('\\') {
        let (c, rest) = escaped(rest).unwrap_or(('\\', rest));
        text.push_str(plain);
        text.push(c);
        written = rest;
    }
    text + written
}

/// The character that an escape stands for, and the text after it. `escape` starts after the backslash.
fn escaped(escape: &str) -> Option<(char, &str)> {
    let (kind, rest) = escape.split_at_checked(1)?;
    let (code, rest) = match kind {
        "\\" | "\"" | "'" => return Some((kind.chars().next()?, rest)),
        "n" => return Some(('\n', rest)),
        "r" => return Some(('\r', rest)),
        "t" => return Some(('\t', rest)),
        "x" => hexadecimal(rest, 2)?,
        "u" => hexadecimal(rest, 4)?,
        "U" => hexadecimal(rest, 8)?,
        _ => return None,
    };
    if let Some(c) = char::from_u32(code) {
        return Some((c, rest));
    }
    // Models that learnt from JSON write an emoji as two UTF-16 halves.
    let (second, rest) = hexadecimal(rest.strip_prefix("\\u")?, 4)?;
    let c = char::decode_utf16([code.try_into().ok()?, second.try_into().ok()?]).next()?.ok()?;
    Some((c, rest))
}

fn hexadecimal(text: &str, digits: usize) -> Option<(u32, &str)> {
    let (number, rest) = text.split_at_checked(digits)?;
    Some((number.chars().try_fold(0, |value, digit| Some(value << 4 | digit.to_digit(16)?))?, rest))
}

/// `thought` with `&lt;` wherever a tag could start. Ordinary prose stays as it is.
pub fn escape_thought(thought: &str) -> String {
    let mut escaped = String::new();
    for (at, c) in thought.char_indices() {
        match &thought[at..] {
            rest if opens_tag(rest) => escaped.push_str("&lt;"),
            rest if rest.starts_with("&lt;") || rest.starts_with("&amp;") => escaped.push_str("&amp;"),
            _ => escaped.push(c),
        }
    }
    escaped
}

/// Undoes [`escape_thought`].
pub fn unescape_thought(escaped: &str) -> String {
    escaped.replace("&lt;", "<").replace("&amp;", "&")
}

pub fn opens_tag(text: &str) -> bool {
    matches!(text.as_bytes(), [b'<', next, ..] if next.is_ascii_alphabetic() || matches!(next, b'/' | b'|'))
}
