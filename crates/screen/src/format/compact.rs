//! One line for each element: `[833,141,962,191] Switch click checked: Wi-Fi`.
//!
//! The label comes last and holds no line break, so it needs no escaping and cannot pose as a field or an element.

use super::output::{MAX_INDENT, Output};
use crate::select::Selection;
use crate::{Element, Flag, Options, Size};

/// Widgets whose use the flags do not tell. An app's own subclass goes by the name here.
const TELLING_CLASSES: [&str; 9] =
    ["Switch", "CheckBox", "RadioButton", "SeekBar", "RatingBar", "Slider", "Spinner", "NumberPicker", "WebView"];

pub(super) fn print(selection: &Selection, screen: Size, options: &Options) -> Output {
    let mut output = Output::new(selection.fates.clone());
    let mut levels: Vec<usize> = Vec::with_capacity(selection.elements.len());
    for element in &selection.elements {
        let level = element.parent.map_or(0, |parent| levels[parent] + 1);
        levels.push(level);
        output.indent(level.min(MAX_INDENT));
        let has_place = !element.bounds.is_empty() || element.flags.has(Flag::Offscreen);
        if options.no_bounds {
            output.number(element.id);
        } else if has_place {
            output.edges(element.bounds.to_relative(screen).0);
        }
        let class = if has_place { class(element) } else { Some("Toast") };
        for (at, word) in class.into_iter().chain(element.flags.iter().filter_map(word)).enumerate() {
            output.push(if at > 0 || has_place || options.no_bounds { " " } else { "" });
            output.push(word);
        }
        for (mark, text) in [(" #", &element.name), (": ", &element.text)] {
            if !text.is_empty() {
                output.push(mark);
                output.push(text);
            }
        }
        output.end_line(Some(element.node));
    }
    output
}

fn class(element: &Element) -> Option<&'static str> {
    let class = element.class.trim_end_matches("Compat");
    // Only the character of an icon font makes an element of a node that has no label and no use.
    let is_glyph = || !class.ends_with("Button") && element.flags.iter().all(|flag| flag == Flag::Covered);
    let is_icon =
        element.text.is_empty() && (class.ends_with("ImageView") || class.ends_with("ImageButton") || is_glyph());
    let is_unflagged_button = class.ends_with("Button") && !element.flags.has(Flag::Clickable);
    let telling = TELLING_CLASSES.into_iter().find(|name| class.ends_with(name));
    telling.or(is_unflagged_button.then_some("Button")).or(is_icon.then_some("Image"))
}

fn word(flag: Flag) -> Option<&'static str> {
    match flag {
        Flag::Clickable => Some("click"),
        Flag::LongClickable => Some("long"),
        Flag::Scrollable => Some("scroll"),
        Flag::Editable => Some("edit"),
        // `checked` or `unchecked` says it.
        Flag::Checkable => None,
        _ => Some(flag.name()),
    }
}
