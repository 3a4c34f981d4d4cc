//! One node's fields under uiautomator's names.

use super::literal::Value;
use super::shape::{Tool, rect};
use crate::Rect;

/// Declares the attributes in the order that they are written, each with the keys that the tools have for it.
macro_rules! attributes {
    ($($variant:ident $name:literal $($key:literal)*,)*) => {
        #[derive(Clone, Copy)]
        enum Attribute { $($variant),* }

        const NAMES: &[&str] = &[$($name),*];

        fn attribute(key: &str) -> Option<Attribute> {
            match key {
                $($name $(| $key)* => Some(Attribute::$variant),)*
                _ => None,
            }
        }
    };
}

attributes! {
    Text "text" "txt",
    Id "resource-id" "resource_id" "resourceId" "resource_name" "rid",
    Class "class" "className" "class_name" "cls",
    // The tool's own class, where `class` is the Android widget that it amounts to.
    OwnClass "own-class",
    Package "package" "packageName" "package_name" "bundleName",
    Description "content-desc" "content_description" "contentDescription" "accessibilityText" "description" "a11y",
    Hint "hint" "hintText" "hint_text" "text-hint",
    ShowingHint "showing-hint" "isShowingHintText",
    Error "error",
    State "state-description" "stateDescription",
    Tooltip "tooltip-text" "tooltipText" "tooltip",
    Checkable "checkable" "isCheckable" "is_checkable",
    Checked "checked" "isChecked" "is_checked",
    Clickable "clickable" "isClickable" "is_clickable",
    Enabled "enabled" "isEnabled" "is_enabled",
    Focusable "focusable" "isFocusable" "is_focusable",
    Focused "focused" "isFocused" "is_focused",
    Scrollable "scrollable" "isScrollable" "is_scrollable" "scrollable-vertical" "scrollable-horizontal" "scroll",
    LongClickable "long-clickable" "long_clickable" "longClickable" "isLongClickable" "is_long_clickable",
    Password "password" "isPassword" "is_password",
    Selected "selected" "isSelected" "is_selected",
    Editable "editable" "isEditable" "is_editable",
    Visible "visible-to-user" "visible" "isVisibleToUser" "is_visible",
    DrawingOrder "drawing-order" "drawingOrder",
}

/// HarmonyOS's components that the pruner knows under Android's names.
const HARMONY_WIDGETS: [(&str, &str); 11] = [
    ("TextInput", "android.widget.EditText"),
    ("TextArea", "android.widget.EditText"),
    ("SearchField", "android.widget.EditText"),
    ("RichEditor", "android.widget.EditText"),
    ("Toggle", "android.widget.Switch"),
    ("Checkbox", "android.widget.CheckBox"),
    ("Radio", "android.widget.RadioButton"),
    ("Rating", "android.widget.RatingBar"),
    ("Select", "android.widget.Spinner"),
    ("Image", "android.widget.ImageView"),
    ("Web", "android.webkit.WebView"),
];

/// The widgets of Android's libraries that a dump names, beside those of Android itself.
const LIBRARY_WIDGETS: [&str; 4] = [".RecyclerView", ".ViewPager", ".DrawerLayout", ".SwitchCompat"];

pub(super) struct View<'a> {
    values: [&'a str; NAMES.len()],
    pub bounds: Option<Rect>,
}

impl<'a> View<'a> {
    pub fn new(node: Value<'a>, tool: Tool) -> Self {
        let mut view = Self { values: [""; NAMES.len()], bounds: None };
        let fields = fields(node);
        // Maestro keeps some flags beside its `attributes`.
        let beside = node.members().filter(|_| tool == Tool::Maestro);
        for (key, value) in fields.members().chain(beside) {
            if matches!(key, "bounds" | "boundsInScreen" | "bbox_pixels" | "b") {
                view.bounds = view.bounds.or(rect(value));
            } else if let Some((attribute, text)) = attribute(key).zip(value.text()) {
                // Rico's list scrolls if it does so in either direction.
                if view.get(attribute).is_empty() || (key.starts_with("scrollable-") && text == "true") {
                    view.set(attribute, text);
                }
            }
        }
        let field = |key| fields.get(key).and_then(Value::text).filter(|text| !text.is_empty());
        match tool {
            Tool::Maestro => view.add_ios_value(field("value").or(field("val"))),
            Tool::HarmonyOs => {
                view.set(Attribute::Id, field("id").or(field("key")).unwrap_or_default());
                view.set(Attribute::Class, field("type").unwrap_or_default());
                let widget = HARMONY_WIDGETS.iter().find(|&&(own, _)| own == view.get(Attribute::Class));
                view.rename(widget.map(|&(_, android)| android));
            }
            Tool::Rico => {
                let ancestors = fields.get("ancestors").into_iter().flat_map(Value::items).filter_map(Value::string);
                view.rename(
                    std::iter::once(view.get(Attribute::Class)).chain(ancestors).find(|class| is_widget(class)),
                );
            }
            Tool::DroidrunShort => view.drop_made_up_text(),
            _ => {}
        }
        view
    }

    /// Maestro and HarmonyOS put nodes around the windows that stand for no view.
    pub fn is_wrapper(&self, tool: Tool) -> bool {
        let is_blank = [Attribute::Class, Attribute::Text, Attribute::Description, Attribute::Hint, Attribute::Id]
            .into_iter()
            .all(|attribute| self.get(attribute).is_empty());
        match tool {
            Tool::Maestro => is_blank && self.bounds.is_none_or(Rect::is_empty),
            Tool::HarmonyOs => is_blank && self.get(Attribute::Enabled).is_empty(),
            _ => false,
        }
    }

    pub fn is_focused(&self) -> bool {
        self.get(Attribute::Focused) == "true"
    }

    pub fn unfocus(&mut self) {
        self.set(Attribute::Focused, "false");
    }

    pub fn set_package(&mut self, package: &'a str) {
        self.set(Attribute::Package, package);
    }

    pub fn hide(&mut self) {
        self.set(Attribute::Visible, "false");
    }

    /// The names and values of the attributes that the node has, but for `bounds`.
    pub fn attributes(&self) -> impl Iterator<Item = (&'static str, &'a str)> {
        NAMES.iter().copied().zip(self.values).filter(|(_, value)| !value.is_empty())
    }

    fn get(&self, attribute: Attribute) -> &'a str {
        self.values[attribute as usize]
    }

    fn set(&mut self, attribute: Attribute, value: &'a str) {
        self.values[attribute as usize] = value;
    }

    fn rename(&mut self, class: Option<&'a str>) {
        if let Some(class) = class.filter(|&class| class != self.get(Attribute::Class)) {
            self.set(Attribute::OwnClass, self.get(Attribute::Class));
            self.set(Attribute::Class, class);
        }
    }

    /// On iOS, `text` is the title, and only sometimes the value of a node that has none.
    fn add_ios_value(&mut self, value: Option<&'a str>) {
        let text = self.get(Attribute::Text);
        if let Some(value) = value.filter(|&value| value != text) {
            self.set(if text.is_empty() { Attribute::Text } else { Attribute::State }, value);
        }
    }

    /// droidrun's short tree gives a node without a label its id or its class as `text`.
    fn drop_made_up_text(&mut self) {
        let (id, class) = (self.get(Attribute::Id), self.get(Attribute::Class));
        let made_up = if id.is_empty() { class.rsplit('.').next() } else { id.rsplit('/').next() };
        if made_up == Some(self.get(Attribute::Text)) {
            self.set(Attribute::Text, "");
        }
    }
}

/// The object that holds a node's fields.
pub(super) fn fields(node: Value<'_>) -> Value<'_> {
    node.get("attributes").filter(|attributes| attributes.is_object()).unwrap_or(node)
}

/// Whether uiautomator would give this class for an app's own class that extends it.
fn is_widget(class: &str) -> bool {
    ["android.widget.", "android.webkit."].iter().any(|package| class.starts_with(package))
        || (class.starts_with("android") && LIBRARY_WIDGETS.iter().any(|widget| class.ends_with(widget)))
}
