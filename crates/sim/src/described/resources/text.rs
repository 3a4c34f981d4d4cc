//! A string as it is written, and as a phone shows it.

use roxmltree::Node;

const LONGEST: usize = 400;

/// The text of a `<string>` or an `<item>`, without its markup, escapes and quotes.
pub fn of_element(element: Node) -> String {
    let written = String::from_iter(element.descendants().filter(Node::is_text).filter_map(|node| node.text()));
    unescape(&written, false)
}

/// In an attribute, a quote is only a character.
pub fn of_attribute(written: &str) -> String {
    unescape(written, true)
}

/// Quotes only protect whitespace, which an app's words fold in any case.
fn unescape(written: &str, keeps_quotes: bool) -> String {
    // In UTF-16, so that two escapes can make one emoji.
    let (mut units, mut characters) = (Vec::new(), written.chars());
    while let Some(character) = characters.next() {
        let character = match character {
            '"' if !keeps_quotes => continue,
            '\\' => match characters.next() {
                None => break,
                Some('n' | 't') => ' ',
                Some('u') => {
                    units.extend(u16::from_str_radix(&String::from_iter(characters.by_ref().take(4)), 16));
                    continue;
                }
                Some(other) => other,
            },
            other => other,
        };
        units.extend_from_slice(character.encode_utf16(&mut [0; 2]));
    }
    String::from_utf16_lossy(&units)
}

/// One line that an app's file accepts. There is none if the text is blank, or if the app's code would fill it in.
pub fn label(text: &str) -> Option<String> {
    if has_placeholder(text) {
        return None;
    }
    let mut text = without_html(text).replace("%%", "%");
    text.retain(|character| !is_invisible(character));
    let text = Vec::from_iter(text.split_whitespace()).join(" ");
    (!text.is_empty()).then(|| shortened(&text, LONGEST))
}

/// Tells equal labels apart.
pub fn numbered(label: &str, number: usize) -> String {
    let suffix = format!(" ({number})");
    shortened(label, LONGEST - suffix.len()) + &suffix
}

fn shortened(text: &str, longest: usize) -> String {
    match text.chars().nth(longest) {
        Some(_) => text.chars().take(longest - 1).chain(['…']).collect(),
        None => text.to_owned(),
    }
}

fn is_invisible(character: char) -> bool {
    let is_mark = matches!(character, '\u{ad}' | '\u{200b}' | '\u{200e}' | '\u{200f}' | '\u{202a}'..='\u{202e}');
    let is_joiner = matches!(character, '\u{2060}'..='\u{2069}' | '\u{feff}');
    is_mark || is_joiner || character.is_control() && !character.is_whitespace()
}

/// As in `%s`, `%1$.2f` and the `^1` of `TextUtils.expandTemplate`, but not in `50% darker`.
fn has_placeholder(text: &str) -> bool {
    let is_format = |rest: &str| {
        let conversion = rest.trim_start_matches(|it: char| it.is_ascii_digit() || "$-#+,.".contains(it));
        conversion.starts_with(['s', 'S', 'd', 'f'])
    };
    let is_template = |rest: &str| rest.starts_with(|it: char| it.is_ascii_digit());
    text.replace("%%", "").split('%').skip(1).any(is_format) || text.split('^').skip(1).any(is_template)
}

/// Escaped tags are meant for `Html.fromHtml`. Other angle brackets, as in `<None>`, are text.
fn without_html(text: &str) -> String {
    let mut pieces = text.split('<');
    let mut plain = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let (tag, rest) = piece.split_once('>').unwrap_or_default();
        plain.extend(match tag.trim_matches('/').split(' ').next().unwrap_or_default() {
            "a" | "b" | "i" | "u" | "em" | "strong" | "font" | "small" | "big" | "span" => ["", rest],
            "br" | "p" | "ul" | "li" => [" ", rest],
            _ => ["<", piece],
        });
    }
    plain
}
