//! The control that a preference has. Its class is not in `res`, so its name and its attributes have to tell.

use roxmltree::Node;

use super::document::attribute;
use super::row::{Control, Row};
use super::values::Values;

const LARGEST_NUMBER: i32 = 10_000_000;
const TEXTS: &[&str] = &["Maple", "Harbour 12", "studio", "Blue kite", "orchard7"];
const ADDRESSES: &[&str] = &["example.com", "news.example.org", "files.example.net"];
/// A plain preference whose title starts with one of these acts, where others open something.
const FINAL_VERBS: [&str; 7] = ["clear", "delete", "erase", "remove", "reset", "wipe", "forget"];

/// `Outer$Inner` cannot be a tag, so such a class is an attribute.
pub fn name<'a>(element: Node<'a, '_>) -> &'a str {
    element.attribute("class").unwrap_or(element.tag_name().name()).rsplit(['.', '$']).next().unwrap_or_default()
}

/// With the rows that stand for a multiple choice. Text and pictures between the settings have none.
pub fn control(element: Node, values: &Values) -> Option<(Control, Vec<Row>)> {
    let (class, get) = (name(element), |name| attribute(element, name));
    let lower = class.to_lowercase();
    let is = |words: &[&str]| words.iter().any(|word| lower.contains(word));
    let number = |name| values.untranslated(get(name)?)?.parse::<i32>().ok();
    let entries = get("entries").map(|entries| values.entries(entries)).unwrap_or_default();
    let has_rows = element.children().any(is_preference);

    let control = if class.ends_with("Screen") {
        if has_rows { Control::Page } else { Control::Link }
    } else if has_rows || class.ends_with("Category") || class.ends_with("Group") {
        Control::Category
    } else if is(&["multiselect", "multichoice"]) && !entries.is_empty() {
        let switches = entries.into_iter().map(|entry| Row::new(entry, Control::Switch, Vec::new()));
        return Some((Control::Page, switches.collect()));
    } else if entries.len() > 1 {
        Control::Choice(entries)
    } else if is(&["switch", "checkbox", "twostate", "toggle", "radiobutton"]) || get("summaryOn").is_some() {
        Control::Switch
    } else if is(&["seekbar", "slider", "volumepreference", "numberpicker", "numberrange"]) {
        // The second names are those of Material's slider.
        let low = number("min").or_else(|| number("valueFrom")).unwrap_or(0).clamp(0, LARGEST_NUMBER - 1);
        let high = number("max").or_else(|| number("valueTo")).unwrap_or(low + 100);
        Control::Number([low, high.clamp(low + 1, LARGEST_NUMBER)])
    } else if is(&["edittext"]) || get("inputType").is_some() {
        let title = get("title").and_then(|title| values.untranslated(title)).unwrap_or_default();
        typed(get("inputType").unwrap_or_default(), &title)
    } else if class.contains("TimePicker") || class == "TimePreference" {
        Control::Plain("time")
    } else if class.contains("DatePicker") || class == "DatePreference" {
        Control::Plain("date")
    } else if is(&["footer", "layoutpreference", "illustration", "topintro"]) || get("selectable") == Some("false") {
        return None;
    } else if class == "Preference" && is_final(element, values) {
        Control::Button
    } else {
        Control::Link
    };
    Some((control, Vec::new()))
}

/// As against an `<intent>` or an `<extra>`.
pub fn is_preference(node: Node) -> bool {
    node.is_element() && (name(node).starts_with(char::is_uppercase) || node.has_tag_name("header"))
}

fn is_final(element: Node, values: &Values) -> bool {
    let title = attribute(element, "title").and_then(|title| values.untranslated(title)).unwrap_or_default();
    let opens = attribute(element, "fragment").is_some() || element.children().any(|it| it.has_tag_name("intent"));
    !opens && title.split(' ').next().is_some_and(|verb| FINAL_VERBS.contains(&verb.to_lowercase().as_str()))
}

fn typed(input_type: &str, title: &str) -> Control {
    let is_port = title.split(' ').any(|word| word.eq_ignore_ascii_case("port"));
    match input_type {
        it if it.contains("number") && is_port => Control::Number([1, 65535]),
        it if it.contains("number") => Control::Number([1, 100]),
        it if it.contains("phone") => Control::Plain("phone"),
        it if it.contains("EmailAddress") => Control::Plain("email"),
        it if it.contains("PersonName") => Control::Plain("person"),
        it if it.contains("Uri") => Control::Text(ADDRESSES),
        _ => Control::Text(TEXTS),
    }
}
