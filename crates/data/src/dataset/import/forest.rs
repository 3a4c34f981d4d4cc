//! android-env's accessibility forests, as the XML that uiautomator would have written of them.

use std::collections::HashMap;
use std::fmt::Write;

use prost::Message;
use tapwright_screen::{MAX_BYTES, Rect, Size};

/// [`Window::kind`]
const APPLICATION: i32 = 1;
const KEYBOARD: i32 = 2;
/// [`NodeAction::id`]. A view offers it just while it has the focus.
const CLEAR_FOCUS: i32 = 2;

/// uiautomator's XML of a serialised `AndroidAccessibilityForest`, on a screen of this width and height that is turned
/// by `rotation` quarters. `None` if no window has a node.
pub fn forest_xml(forest: &[u8], (width, height): (u32, u32), rotation: u8) -> Result<Option<String>, String> {
    let forest = Forest::decode(forest).map_err(|error| error.to_string())?;
    Ok(forest.rotated_xml(Size { width, height }, rotation))
}

#[derive(Message)]
pub struct Forest {
    #[prost(message, repeated, tag = "1")]
    windows: Vec<Window>,
}

#[derive(Message)]
struct Window {
    #[prost(message, optional, tag = "1")]
    bounds: Option<Bounds>,
    #[prost(int32, tag = "4")]
    layer: i32,
    #[prost(int32, tag = "6")]
    kind: i32,
    #[prost(bool, tag = "8")]
    is_active: bool,
    #[prost(bool, tag = "9")]
    is_focused: bool,
    #[prost(message, optional, tag = "11")]
    tree: Option<Tree>,
}

#[derive(Message)]
struct Tree {
    #[prost(message, repeated, tag = "1")]
    nodes: Vec<Node>,
}

#[derive(Clone, Copy, Message)]
struct Bounds {
    #[prost(int32, tag = "1")]
    left: i32,
    #[prost(int32, tag = "2")]
    top: i32,
    #[prost(int32, tag = "3")]
    right: i32,
    #[prost(int32, tag = "4")]
    bottom: i32,
}

#[derive(Message)]
struct Node {
    #[prost(int32, tag = "1")]
    id: i32,
    #[prost(message, optional, tag = "2")]
    bounds: Option<Bounds>,
    #[prost(string, tag = "3")]
    class: String,
    #[prost(string, tag = "4")]
    description: String,
    #[prost(string, tag = "5")]
    hint: String,
    #[prost(string, tag = "6")]
    package: String,
    #[prost(string, tag = "7")]
    text: String,
    #[prost(string, tag = "10")]
    resource: String,
    #[prost(bool, tag = "12")]
    checkable: bool,
    #[prost(bool, tag = "13")]
    checked: bool,
    #[prost(bool, tag = "14")]
    clickable: bool,
    #[prost(bool, tag = "15")]
    editable: bool,
    #[prost(bool, tag = "16")]
    enabled: bool,
    #[prost(bool, tag = "17")]
    focusable: bool,
    #[prost(bool, tag = "18")]
    focused: bool,
    #[prost(bool, tag = "19")]
    long_clickable: bool,
    #[prost(bool, tag = "20")]
    password: bool,
    #[prost(bool, tag = "21")]
    scrollable: bool,
    #[prost(bool, tag = "22")]
    selected: bool,
    #[prost(bool, tag = "23")]
    visible: bool,
    #[prost(message, repeated, tag = "24")]
    actions: Vec<NodeAction>,
    #[prost(int32, repeated, tag = "25")]
    children: Vec<i32>,
    #[prost(string, tag = "31")]
    tooltip: String,
}

#[derive(Message)]
struct NodeAction {
    #[prost(int32, tag = "1")]
    id: i32,
}

impl Forest {
    /// The active window, which is all that uiautomator shows, and the menus above it. `None` if no window has a node.
    pub fn xml(&self, screen: Size) -> Option<String> {
        self.rotated_xml(screen, 0)
    }

    fn rotated_xml(&self, screen: Size, rotation: u8) -> Option<String> {
        let screen = screen.to_rect();
        let mut xml = format!(r#"<hierarchy rotation="{rotation}">"#);
        let mut shown: Vec<&Window> = self.windows.iter().filter(|window| self.shows(window)).collect();
        shown.sort_by_key(|window| window.layer);
        shown.iter().for_each(|window| write_tree(window.nodes(), screen, &mut xml));
        (!shown.is_empty()).then(|| xml + "</hierarchy>")
    }

    /// Where a touch reaches the keyboard, and not what the XML has there.
    pub fn keyboard(&self) -> Option<Rect> {
        self.windows.iter().find(|window| window.kind == KEYBOARD)?.bounds.map(Bounds::rect)
    }

    fn shows(&self, window: &Window) -> bool {
        let candidates = self.windows.iter().filter(|it| !it.nodes().is_empty() && it.kind != KEYBOARD);
        candidates.max_by_key(|it| (it.is_active, it.is_focused, it.kind == APPLICATION, it.layer)).is_some_and(
            |main| {
                let is_above = window.kind == APPLICATION && window.layer > main.layer && !window.nodes().is_empty();
                is_above || std::ptr::eq(window, main)
            },
        )
    }
}

impl Window {
    fn nodes(&self) -> &[Node] {
        self.tree.as_ref().map_or(&[], |tree| &tree.nodes)
    }
}

impl Bounds {
    fn rect(self) -> Rect {
        Rect::new(self.left, self.top, self.right, self.bottom)
    }
}

/// Each node is written once at most, whatever the lists of children say.
fn write_tree(nodes: &[Node], screen: Rect, xml: &mut String) {
    let mut unwritten: HashMap<i32, &Node> = nodes.iter().rev().map(|node| (node.id, node)).collect();
    let children: std::collections::HashSet<i32> = nodes.iter().flat_map(|node| &node.children).copied().collect();
    let root = nodes.iter().find(|node| !children.contains(&node.id)).or(nodes.first());
    // `None` closes a node.
    let mut to_do = Vec::from_iter(root.map(|root| Some((0, root.id))));
    while let Some(next) = to_do.pop().filter(|_| xml.len() <= MAX_BYTES) {
        let Some((index, id)) = next else {
            *xml += "</node>";
            continue;
        };
        let is_root = root.is_some_and(|root| root.id == id);
        if let Some(node) = unwritten.remove(&id).filter(|node| node.visible || is_root) {
            open_node(node, index, screen, xml);
            to_do.push(None);
            to_do.extend(node.children.iter().copied().enumerate().rev().map(Some));
        }
    }
}

fn open_node(node: &Node, index: usize, screen: Rect, xml: &mut String) {
    let texts = [
        ("text", &node.text),
        ("resource-id", &node.resource),
        ("class", &node.class),
        ("package", &node.package),
        ("content-desc", &node.description),
    ];
    let rare_texts = [("hint", &node.hint), ("tooltip-text", &node.tooltip)].into_iter().filter(|it| !it.1.is_empty());
    let flags = [
        ("checkable", node.checkable),
        ("checked", node.checked),
        ("clickable", node.clickable),
        ("enabled", node.enabled),
        ("focusable", node.focusable),
        // android-env's forwarder never sets the flag.
        ("focused", node.focused || node.actions.iter().any(|action| action.id == CLEAR_FOCUS)),
        ("scrollable", node.scrollable),
        ("long-clickable", node.long_clickable),
        ("password", node.password),
        ("selected", node.selected),
    ];
    let Rect { left, top, right, bottom } =
        node.bounds.and_then(|it| it.rect().intersection(screen)).unwrap_or_default();
    let mut write = || {
        write!(xml, r#"<node index="{index}""#)?;
        for (name, text) in texts.into_iter().chain(rare_texts.clone()) {
            write!(xml, r#" {name}="{}""#, escaped(text))?;
        }
        for (name, flag) in flags.into_iter().chain(node.editable.then_some(("editable", true))) {
            write!(xml, r#" {name}="{flag}""#)?;
        }
        write!(xml, r#" bounds="[{left},{top}][{right},{bottom}]">"#)
    };
    write().expect("a string takes any text");
}

fn escaped(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    for c in text.chars() {
        match c {
            '&' | '<' | '>' | '"' | '\t' | '\n' | '\r' => escaped += &format!("&#{};", u32::from(c)),
            // XML has no way to write these.
            '\0'..' ' | '\u{fffe}' | '\u{ffff}' => escaped.push(' '),
            _ => escaped.push(c),
        }
    }
    escaped
}

#[cfg(test)]
mod tests {
    use tapwright_screen::Dump;

    use super::*;

    const SCREEN: Size = Size { width: 100, height: 200 };

    fn node(id: i32, text: &str, children: &[i32]) -> Node {
        let bounds = Some(Bounds { left: -5, top: 10 * id, right: 300, bottom: 10 * id + 10 });
        Node {
            id,
            bounds,
            text: text.into(),
            visible: true,
            enabled: true,
            children: children.into(),
            ..Node::default()
        }
    }

    fn window(kind: i32, layer: i32, is_active: bool, nodes: Vec<Node>) -> Window {
        Window { kind, layer, is_active, tree: Some(Tree { nodes }), ..Window::default() }
    }

    fn texts(windows: Vec<Window>) -> Vec<String> {
        let dump = Dump::parse(&Forest { windows }.xml(SCREEN).unwrap()).unwrap().with_screen(SCREEN);
        assert_eq!(dump.warnings(), []);
        dump.elements().into_iter().map(|element| element.text).collect()
    }

    #[test]
    fn the_active_window_and_its_menus_are_shown() {
        let one = |kind, layer, is_active, text| window(kind, layer, is_active, vec![node(layer, text, &[])]);
        let windows = vec![
            one(3, 5, false, "status bar"),
            one(KEYBOARD, 4, false, "keys"),
            one(APPLICATION, 3, false, "menu"),
            one(APPLICATION, 2, true, "dialog"),
            one(APPLICATION, 1, false, "behind"),
        ];
        assert_eq!(texts(windows), ["dialog", "menu"]);
        assert_eq!(texts(vec![one(3, 5, false, "status bar"), one(APPLICATION, 1, false, "app")]), ["app"]);
        assert_eq!(Forest { windows: vec![window(APPLICATION, 0, true, Vec::new())] }.xml(SCREEN), None);
    }

    #[test]
    fn the_focus_is_told_by_the_action_that_clears_it() {
        let offering = |id, action| Node { actions: vec![NodeAction { id: action }], ..node(id, "", &[]) };
        let nodes = vec![node(0, "", &[1, 2]), offering(1, 1), offering(2, CLEAR_FOCUS)];
        let forest = Forest { windows: vec![window(APPLICATION, 0, true, nodes)] }.encode_to_vec();
        let xml = forest_xml(&forest, (200, 100), 1).unwrap().unwrap();
        assert!(xml.starts_with(r#"<hierarchy rotation="1">"#));
        let focused = xml.split("<node").skip(1).map(|node| node.contains(r#" focused="true""#));
        assert_eq!(Vec::from_iter(focused), [false, false, true]);
        assert!(forest_xml(&forest[..forest.len() - 1], (200, 100), 1).is_err());
    }

    #[test]
    fn loops_missing_children_and_markup_do_no_harm() {
        let hidden = Node { visible: false, ..node(3, "hidden", &[]) };
        let nodes =
            vec![node(1, "\"/><node text=\"x&\u{1}y", &[1, 9]), node(0, "", &[1, 2, 3, 2]), node(2, "b", &[]), hidden];
        assert_eq!(texts(vec![window(APPLICATION, 0, true, nodes)]), ["\"/><node text=\"x& y", "b"]);
    }
}
