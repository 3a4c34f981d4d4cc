//! Character references such as `&amp;` and `&#10;`, as Android writes them rather than as XML allows.

/// Decodes the reference at the start of `text`, and gives the text after it.
pub(super) fn decode(text: &str) -> Option<(char, &str)> {
    const NAMED: [(&str, char); 6] =
        [("&amp;", '&'), ("&lt;", '<'), ("&gt;", '>'), ("&quot;", '"'), ("&apos;", '\''), ("&nbsp;", '\u{a0}')];
    let named = NAMED.iter().find_map(|&(name, character)| Some((character, text.strip_prefix(name)?)));
    named.or_else(|| character(text, number))
}

/// Reads one character from one code, or from two that are its UTF-16 halves.
pub(super) fn character(text: &str, code: fn(&str) -> Option<(u32, &str)>) -> Option<(char, &str)> {
    let (first, rest) = code(text)?;
    let (value, rest) = match (first, code(rest)) {
        (0xd800..=0xdbff, Some((low @ 0xdc00..=0xdfff, rest))) => {
            (0x10000 + ((first - 0xd800) << 10) + low - 0xdc00, rest)
        }
        _ => (first, rest),
    };
    Some((char::from_u32(value).unwrap_or(char::REPLACEMENT_CHARACTER), rest))
}

fn number(text: &str) -> Option<(u32, &str)> {
    let text = text.strip_prefix("&#")?;
    let (text, radix) = text.strip_prefix(['x', 'X']).map_or((text, 10), |hex| (hex, 16));
    let (digits, rest) = text.split_at(text.find(|c: char| !c.is_digit(radix))?);
    Some((u32::from_str_radix(digits, radix).ok()?, rest.strip_prefix(';')?))
}
