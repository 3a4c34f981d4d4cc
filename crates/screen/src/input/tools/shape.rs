//! Which values are hierarchies, which tool wrote them, and the size of the screen where they state it.

use super::literal::{Items, Value, number};
use crate::Rect;
use crate::tree::parse_bounds;

/// Rico was recorded on phones of one size. Its roots often leave out the navigation bar, and its screenshots do not.
const RICO_SCREEN: (i32, i32) = (1440, 2560);
const RICO_WINDOW: Rect = Rect::new(0, 0, 1440, 2392);

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Tool {
    Maestro,
    HarmonyOs,
    DroidBot,
    Rico,
    Droidrun,
    /// droidrun's tree without flags.
    DroidrunShort,
    AndroidWorld,
}

impl Tool {
    pub fn name(self) -> &'static str {
        match self {
            Self::Maestro => "Maestro",
            Self::HarmonyOs => "HarmonyOS",
            Self::DroidBot => "DroidBot",
            Self::Rico => "Rico",
            Self::Droidrun | Self::DroidrunShort => "droidrun",
            Self::AndroidWorld => "AndroidWorld",
        }
    }

    /// The tool whose node this is.
    fn of(node: Value<'_>) -> Option<Self> {
        if let Some(attributes) = node.get("attributes").filter(|attributes| attributes.is_object()) {
            let has_box = attributes.get("bounds").is_some_and(|bounds| bounds.string().and(rect(bounds)).is_some());
            let tool = if attributes.has("type") { Self::HarmonyOs } else { Self::Maestro };
            return (has_box || attributes.has("ignoreBoundsFiltering")).then_some(tool);
        }
        if node.has("bbox_pixels") {
            return Some(Self::AndroidWorld);
        }
        if node.has("boundsInScreen") {
            return Some(Self::Droidrun);
        }
        // Even without a readable box, or else one of its children would pass for the root.
        if node.has("ancestors") && (node.has("bounds") || node.has("clickable")) {
            return Some(Self::Rico);
        }
        // A pruned element has a class and a box too.
        let bounds = node.get("bounds").filter(|&bounds| rect(bounds).is_some() && !node.has("flags"))?;
        if bounds.string().is_some() {
            let has_flags = node.has("isClickable") || node.has("clickable");
            node.has("className").then_some(if has_flags { Self::Droidrun } else { Self::DroidrunShort })
        } else if bounds.items().any(Value::is_list) {
            node.has("class").then_some(Self::DroidBot)
        } else {
            (node.has("class") && node.has("children")).then_some(Self::Rico)
        }
    }
}

pub(super) struct Hierarchy<'a> {
    pub tool: Tool,
    /// The outermost nodes. Of a flat list, all nodes.
    pub roots: Vec<Value<'a>>,
    pub screen: Option<(i32, i32)>,
}

impl<'a> Hierarchy<'a> {
    /// `owner` is the list or the object that holds `value`.
    pub fn of(value: Value<'a>, owner: Value<'a>) -> Option<Self> {
        let (tool, roots) = if value.is_list() { forest(value, owner) } else { tree(value) }?;
        let root_box = |holder: Option<Value<'_>>| rect(holder?.get("bounds")?);
        let screen = match tool {
            Tool::Maestro => None,
            // Its root is no view, but the box around all windows.
            Tool::HarmonyOs => root_box(value.get("attributes")).map(|all| (all.right, all.bottom)),
            Tool::DroidBot => size(owner),
            Tool::Rico => (root_box(Some(value)) == Some(RICO_WINDOW)).then_some(RICO_SCREEN),
            Tool::Droidrun | Tool::DroidrunShort => {
                nearby(owner, "device_context").and_then(|context| size(context.get("screen_bounds")?))
            }
            Tool::AndroidWorld => return Some(Self::of_elements(value.items())),
        };
        Some(Self { tool, roots, screen })
    }

    /// AndroidWorld states no size, but may give each box in fractions of it too.
    pub fn of_elements(elements: Items<'a>) -> Self {
        let side = |edge: &str| {
            let pairs = elements.clone().filter_map(|element| {
                let far_edge = |key| element.get(key)?.get(edge)?.number();
                far_edge("bbox_pixels").zip(far_edge("bbox"))
            });
            // The largest suffers least from rounding. A list that was made from XML has pixels in both.
            let (pixels, fraction) = pairs.reduce(|best, next| if next.0 > best.0 { next } else { best })?;
            (0.0 < fraction && fraction < pixels).then(|| (pixels / fraction + 0.5) as i32)
        };
        let screen = side("x_max").zip(side("y_max"));
        Self { tool: Tool::AndroidWorld, roots: elements.collect(), screen }
    }
}

/// A list of the nodes or the windows of one screen, rather than of screens.
fn forest<'a>(list: Value<'a>, owner: Value<'a>) -> Option<(Tool, Vec<Value<'a>>)> {
    let (tool, node) = list.items().find_map(|node| Some((Tool::of(node)?, node)))?;
    let is_one_screen = match tool {
        Tool::Maestro => nearby(owner, "attributes").is_some(),
        Tool::HarmonyOs => node.get("attributes")?.get("type")?.string() != Some(""),
        Tool::Rico => false,
        _ => true,
    };
    is_one_screen.then(|| (tool, list.items().collect()))
}

fn tree(node: Value<'_>) -> Option<(Tool, Vec<Value<'_>>)> {
    let is_empty = |key| node.get(key).is_some_and(|list| list.is_list() && list.items().next().is_none());
    // Maestro's MCP server abbreviates the keys.
    if let Some(elements) = node.get("elements").filter(|_| node.has("ui_schema")) {
        Some((Tool::Maestro, elements.items().collect()))
    } else if is_empty("a11y_tree") {
        Some((Tool::Droidrun, Vec::new()))
    } else if is_empty("views") && node.has("foreground_activity") {
        Some((Tool::DroidBot, Vec::new()))
    } else {
        // One node of a flat list is the target of a recorded action.
        let has_nested_children = || node.get("children").is_some_and(|all| all.items().any(Value::is_object));
        match Tool::of(node)? {
            Tool::AndroidWorld => None,
            Tool::DroidBot if !has_nested_children() => None,
            tool => Some((tool, vec![node])),
        }
    }
}

/// A member of the object around a hierarchy. One with many members holds many screens, and is not read for each.
fn nearby<'a>(owner: Value<'a>, key: &str) -> Option<Value<'a>> {
    owner.members().take(64).find(|&(name, _)| name == key).map(|(_, value)| value)
}

fn size(holder: Value<'_>) -> Option<(i32, i32)> {
    let side = |key| Some(nearby(holder, key)?.number()? as i32);
    side("width").zip(side("height"))
}

/// A box in any tool's form.
pub(super) fn rect(value: Value<'_>) -> Option<Rect> {
    let edges: Vec<Option<f64>> = if let Some(text) = value.string() {
        if text.starts_with('[') {
            return parse_bounds(text);
        }
        text.splitn(5, ',').map(|edge| number(edge.trim())).collect()
    } else if value.is_object() {
        let names = [("left", "x_min"), ("top", "y_min"), ("right", "x_max"), ("bottom", "y_max")];
        names.iter().map(|(name, other)| value.get(name).or(value.get(other))?.number()).collect()
    } else if value.items().nth(2).is_none() {
        value.items().flat_map(Value::items).take(5).map(Value::number).collect()
    } else {
        value.items().take(5).map(Value::number).collect()
    };
    let [Some(left), Some(top), Some(right), Some(bottom)] = edges[..] else { return None };
    Some(Rect::new(left as i32, top as i32, right as i32, bottom as i32))
}
