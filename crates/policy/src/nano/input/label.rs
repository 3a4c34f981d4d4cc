//! The words by which a person would know an element. They may be more than the dump has.

use tapwright_agent::{Action, Observation};
use tapwright_screen::{Dump, Element, Flag};

use super::layout::{same_column, same_row};
use super::pixels::{Appearance, ScreenImage};
use super::text::spaced_identifier;
use crate::nano::icons;

/// Between the parts of a label.
const SEPARATOR: &str = " | ";

pub fn parts(label: &str) -> impl Iterator<Item = &str> {
    label.split(SEPARATOR)
}

/// The first part of a label.
pub fn title(label: &str) -> &str {
    parts(label).next().unwrap_or(label)
}

/// What follows the title in a row's label, such as "Mild" in "Spice level | Mild". Rows that are one node part the two
/// with a comma.
pub fn value_of(label: &str) -> Option<&str> {
    let (_, value) = [SEPARATOR, ", "].iter().find_map(|separator| label.split_once(separator))?;
    Some(value.trim()).filter(|value| !value.is_empty())
}

pub struct Label {
    pub text: String,
    /// 0 unless the first part is the name of its icon.
    pub icon_probability: f32,
}

impl Label {
    /// `element` is one of the `elements` of `dump`.
    pub fn of(element: &Element, elements: &[Element], dump: &Dump, appearance: Option<&Appearance>) -> Self {
        let join = |parts: &[&str]| Vec::from_iter(parts.iter().copied().filter(|it| !it.is_empty())).join(SEPARATOR);
        // A field that shows only its value is known by its caption or its id.
        if element.flags.has(Flag::Editable) {
            let caption = caption(element, elements).map_or("", |caption| &caption.text);
            let name = spaced_identifier(&dump.resource_name(element));
            return Self { text: join(&[&element.text, caption, &name]), icon_probability: 0.0 };
        }
        if !element.text.is_empty() {
            return Self { text: element.text.clone(), icon_probability: 0.0 };
        }
        let is_small = element.bounds.width().max(element.bounds.height()) < dump.screen().width as i32 / 2;
        let may_be_icon = is_small && !element.flags.has(Flag::Checkable) && !element.flags.has(Flag::Scrollable);
        let icon = appearance.filter(|_| may_be_icon).and_then(|appearance| icons::read(&appearance.glyph));
        let (icon, icon_probability) = icon.unwrap_or_default();
        Self { text: join(&[icon, &spaced_identifier(&element.name)]), icon_probability }
    }

    /// That of the control with no text that `action` touched on `screen`, which has `elements`.
    pub fn of_touched_icon(action: &Action, screen: &Observation, elements: &[Element]) -> Option<Self> {
        let area = *action.touched()?;
        let element = elements.iter().rfind(|it| it.bounds == area).filter(|it| it.text.is_empty())?;
        let image = screen.screenshot.as_ref().map(|it| ScreenImage::new(it, screen.dump.screen()));
        Some(Self::of(element, elements, &screen.dump, image.map(|image| image.appearance(area)).as_ref()))
    }
}

/// The plain text just left of a field, or else just above it.
fn caption<'a>(field: &Element, elements: &'a [Element]) -> Option<&'a Element> {
    let (here, texts) = (field.bounds, || elements.iter().filter(|it| !it.is_control() && !it.text.is_empty()));
    let left = texts().filter(|it| same_row(here, it.bounds) && it.bounds.centre().0 < here.left);
    let is_above = |it: &&Element| {
        let gap = i64::from(here.top) - i64::from(it.bounds.bottom);
        same_column(here, it.bounds) && it.bounds.centre().1 < here.top && gap < i64::from(here.height() / 2)
    };
    left.max_by_key(|it| it.bounds.right).or_else(|| texts().filter(is_above).max_by_key(|it| it.bounds.bottom))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_field_is_known_by_its_caption_and_its_id() {
        let dump = Dump::parse(
            r#"<hierarchy><node bounds="[0,0][1000,2000]"><node text="Parcel" bounds="[0,0][1000,100]"/>
            <node text="Weight" bounds="[0,300][300,400]"/>
            <node class="EditText" text="0" resource-id="a:id/inKilos" bounds="[300,300][1000,400]"/>
            <node text="Town" bounds="[0,500][300,560]"/><node class="EditText" bounds="[0,570][1000,670]"/>
            <node class="EditText" text="Oslo" bounds="[0,900][1000,1000]"/></node></hierarchy>"#,
        )
        .unwrap();
        let elements = dump.elements();
        let fields = elements.iter().filter(|it| it.flags.has(Flag::Editable));
        let labels = Vec::from_iter(fields.map(|it| Label::of(it, &elements, &dump, None).text));
        assert_eq!(labels, ["0 | Weight | in Kilos", "Town", "Oslo"]);
    }
}
