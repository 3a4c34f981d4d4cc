//! Writes laid-out views as `uiautomator dump` does.

use std::fmt::Write;

use tapwright_screen::Rect;

use super::View;

/// With `hints`, nodes have the two attributes that recent versions of Android add.
pub fn write(root: &View, package: &str, rotated: bool, hints: bool) -> String {
    let mut xml = String::with_capacity(32 * 1024);
    xml.push_str("<?xml version='1.0' encoding='UTF-8' standalone='yes' ?><hierarchy rotation=\"");
    xml.push_str(if rotated { "1\">" } else { "0\">" });
    node(&mut xml, root, package, hints, &mut 0);
    xml.push_str("</hierarchy>");
    xml
}

fn node(xml: &mut String, view: &View, package: &str, hints: bool, index: &mut u32) {
    if !view.shows() {
        return;
    }
    if view.silent {
        return view.children.iter().for_each(|child| node(xml, child, package, hints, index));
    }
    // Writing to a string cannot fail.
    let _ = write!(xml, "<node index=\"{index}\" text=\"");
    *index += 1;
    escape(xml, &view.text);
    xml.push_str("\" resource-id=\"");
    if !view.id.is_empty() && !view.id.starts_with("android:id/") {
        xml.extend([package, ":id/"]);
    }
    escape(xml, &view.id);
    xml.extend(["\" class=\"", view.class, "\" package=\"", package, "\" content-desc=\""]);
    escape(xml, &view.description);
    let flags = view.flags;
    for (name, value) in [
        ("checkable", flags.checked.is_some()),
        ("checked", flags.checked == Some(true)),
        ("clickable", flags.clickable),
        ("enabled", !flags.disabled),
        ("focusable", flags.clickable || flags.scrollable || flags.selected),
        ("focused", flags.focused),
        ("scrollable", flags.scrollable),
        ("long-clickable", flags.long_clickable),
        ("password", false),
        ("selected", flags.selected),
    ] {
        xml.extend(["\" ", name, if value { "=\"true" } else { "=\"false" }]);
    }
    let Rect { left, top, right, bottom } = view.bounds;
    let _ = write!(xml, "\" bounds=\"[{left},{top}][{right},{bottom}]");
    if hints {
        let _ = write!(xml, "\" drawing-order=\"{index}\" hint=\"");
        escape(xml, &view.hint);
    }
    xml.push_str("\">");

    let mut children = 0;
    view.children.iter().for_each(|child| node(xml, child, package, hints, &mut children));
    if children == 0 {
        xml.pop();
        xml.push_str(" />");
    } else {
        xml.push_str("</node>");
    }
}

fn escape(xml: &mut String, text: &str) {
    for character in text.chars() {
        match character {
            '&' => xml.push_str("&amp;"),
            '<' => xml.push_str("&lt;"),
            '>' => xml.push_str("&gt;"),
            '"' => xml.push_str("&quot;"),
            '\n' => xml.push_str("&#10;"),
            '\r' => xml.push_str("&#13;"),
            '\t' => xml.push_str("&#9;"),
            // XML cannot hold these.
            '\0'..='\u{1f}' | '\u{fffe}' | '\u{ffff}' => xml.push('.'),
            _ => xml.push(character),
        }
    }
}
