//! The dump's nodes in one flat list, whatever dialect they came in.
//!
//! The list is in document order, so a parent comes before its children and no walk needs recursion.

use roxmltree::Document;

use crate::{MAX_DEPTH, Rect};

/// The boolean attributes of a node, as bits.
pub(crate) mod bit {
    pub const CHECKABLE: u16 = 1;
    pub const CHECKED: u16 = 1 << 1;
    pub const CLICKABLE: u16 = 1 << 2;
    pub const FOCUSABLE: u16 = 1 << 3;
    pub const SCROLLABLE: u16 = 1 << 4;
    pub const LONG_CLICKABLE: u16 = 1 << 5;
    pub const PASSWORD: u16 = 1 << 6;
    pub const SELECTED: u16 = 1 << 7;
    /// The eight flags that keep a node in the MobileRL paper.
    pub const PAPER: u16 = 0xff;
    pub const FOCUSED: u16 = 1 << 8;
    pub const EDITABLE: u16 = 1 << 9;
    pub const DISABLED: u16 = 1 << 10;
    /// The dump says outright that the node cannot be seen. Most dialects say neither this nor `SHOWN`.
    pub const HIDDEN: u16 = 1 << 11;
    pub const SHOWN: u16 = 1 << 12;
    /// The dump says `checked="false"`, rather than nothing.
    pub const NOT_CHECKED: u16 = 1 << 13;
    /// The dump says `checkable="false"`, rather than nothing.
    pub const NOT_CHECKABLE: u16 = 1 << 14;
    /// The dump says `showing-hint="false"`, so the text is a value even if it equals the hint.
    pub const SHOWS_VALUE: u16 = 1 << 15;
}

/// A string in [`Tree::strings`].
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Span(u32, u32);

impl Span {
    pub fn is_empty(self) -> bool {
        self.0 == self.1
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Node {
    pub parent: Option<usize>,
    /// The class after its last dot.
    pub class: Span,
    pub text: Span,
    pub description: Span,
    pub hint: Span,
    /// The dump says `hint=""`, rather than nothing.
    pub has_no_hint: bool,
    /// An error, a state in words and a tooltip, which only some dialects give.
    pub notes: [Span; 3],
    pub resource_id: Span,
    /// As written, so possibly empty or inverted.
    pub bounds: Option<Rect>,
    /// Of siblings, the larger is on top. It is 0 where the dump does not say.
    pub drawing_order: u32,
    /// A password that its texts may repeat.
    pub secret: Span,
    bits: u16,
}

/// A node without a parent that the dump shows to be the root of a window.
#[derive(Clone, Debug)]
pub(crate) struct Window {
    pub root: usize,
    pub package: Span,
    /// Only `dump --windows` gives this and the rest. The larger layer is on top.
    pub layer: Option<u32>,
    /// Where it takes touches.
    pub frame: Option<Rect>,
    pub is_app: bool,
    pub is_keyboard: bool,
}

impl Node {
    /// Whether any of these [`bit`]s is set.
    pub fn is(&self, bits: u16) -> bool {
        self.bits & bits != 0
    }

    pub fn valid_bounds(&self) -> Option<Rect> {
        self.bounds.filter(|bounds| !bounds.is_empty())
    }

    /// Whether it has text or a description: the paper's test for a label.
    pub fn has_text(&self) -> bool {
        !self.text.is_empty() || !self.description.is_empty()
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Tree {
    pub nodes: Vec<Node>,
    pub windows: Vec<Window>,
    /// The dump says that it is a list of leaves, in no drawing order.
    pub is_flat: bool,
    strings: String,
}

/// The byte offset of the first node past [`MAX_DEPTH`].
pub(crate) struct TooDeep(pub usize);

impl Tree {
    pub fn new(document: &Document<'_>) -> Result<Self, TooDeep> {
        let nodes = Vec::with_capacity(views(document).count());
        let is_flat = document.root_element().attribute("flat") == Some("true");
        let mut tree = Self {
            nodes,
            windows: Vec::new(),
            is_flat,
            strings: String::with_capacity(document.input_text().len() / 8),
        };
        // The open ancestors of the current element, with their indices.
        let mut path: Vec<(roxmltree::NodeId, usize)> = Vec::new();
        for element in views(document) {
            let parent = element.parent().map(|parent| parent.id());
            while path.pop_if(|(id, _)| Some(*id) != parent).is_some() {}
            if path.len() == MAX_DEPTH {
                return Err(TooDeep(element.range().start));
            }
            let node = tree.read(element, path.last().map(|&(_, index)| index));
            if path.is_empty() {
                tree.read_window(element);
            }
            path.push((element.id(), tree.nodes.len()));
            tree.nodes.push(node);
        }
        tree.find_secrets();
        Ok(tree)
    }

    pub fn str(&self, span: Span) -> &str {
        &self.strings[span.0 as usize..span.1 as usize]
    }

    pub fn is_toast(&self, node: &Node) -> bool {
        self.str(node.class) == "Toast"
    }

    /// Notes the window of the next node. The nodes of a flat list have no parents either, but are no windows.
    fn read_window(&mut self, root: roxmltree::Node<'_, '_>) {
        let window = root.ancestors().take(3).find(|it| it.has_tag_name("window"));
        let said = |name| window?.attribute(name);
        let package = root.attribute("package").unwrap_or_default();
        if window.is_some() || (!package.is_empty() && root.first_element_child().is_some()) {
            let package = self.store(package);
            self.windows.push(Window {
                root: self.nodes.len(),
                package,
                layer: said("layer").and_then(|layer| layer.parse().ok()),
                frame: said("bounds").and_then(parse_bounds),
                is_app: said("type") == Some("TYPE_APPLICATION"),
                is_keyboard: said("type") == Some("TYPE_INPUT_METHOD"),
            });
        }
    }

    fn read(&mut self, element: roxmltree::Node<'_, '_>, parent: Option<usize>) -> Node {
        let mut node = Node { parent, ..Node::default() };
        let (mut class, mut shows_hint) = (None, false);
        for attribute in element.attributes() {
            let value = attribute.value();
            if value.is_empty() {
                node.has_no_hint |= attribute.name() == "hint";
                continue;
            }
            let when = |wanted: bool, bit: u16| if truth(value) == Some(wanted) { bit } else { 0 };
            match attribute.name() {
                "class" | "className" => class = Some(value),
                "text" => node.text = self.store(value),
                "content-desc" | "contentDescription" | "content-description" => node.description = self.store(value),
                "hint" | "hint-text" | "hintText" => node.hint = self.store(value),
                "error" | "error-text" => node.notes[0] = self.store(value),
                "state-description" => node.notes[1] = self.store(value),
                "tooltip-text" => node.notes[2] = self.store(value),
                "resource-id" | "resourceId" => node.resource_id = self.store(value),
                "bounds" => node.bounds = parse_bounds(value),
                "drawing-order" | "drawingOrder" => node.drawing_order = value.parse().unwrap_or(0),
                "showing-hint" | "showingHintText" => {
                    shows_hint = truth(value) == Some(true);
                    node.bits |= when(false, bit::SHOWS_VALUE);
                }
                "checkable" => node.bits |= when(true, bit::CHECKABLE) | when(false, bit::NOT_CHECKABLE),
                "checked" => node.bits |= when(true, bit::CHECKED) | when(false, bit::NOT_CHECKED),
                "clickable" => node.bits |= when(true, bit::CLICKABLE),
                "focusable" => node.bits |= when(true, bit::FOCUSABLE),
                "scrollable" => node.bits |= when(true, bit::SCROLLABLE),
                "long-clickable" | "longClickable" => node.bits |= when(true, bit::LONG_CLICKABLE),
                "password" => node.bits |= when(true, bit::PASSWORD),
                "selected" => node.bits |= when(true, bit::SELECTED),
                "focused" => node.bits |= when(true, bit::FOCUSED),
                "editable" => node.bits |= when(true, bit::EDITABLE),
                "enabled" => node.bits |= when(false, bit::DISABLED),
                "displayed" | "visible-to-user" | "visible" => {
                    node.bits |= when(true, bit::SHOWN) | when(false, bit::HIDDEN);
                }
                _ => {}
            }
        }
        if shows_hint {
            node.hint = if node.text.is_empty() { node.hint } else { node.text };
        }
        // Appium names each tag after the class.
        let class = class.or(Some(element.tag_name().name()).filter(|&tag| tag != "node")).unwrap_or_default();
        node.class = self.store(&class[class.bytes().rposition(|byte| byte == b'.').map_or(0, |dot| dot + 1)..]);
        node
    }

    fn store(&mut self, text: &str) -> Span {
        // The input limit keeps offsets far below 2^32.
        let start = self.strings.len() as u32;
        self.strings.push_str(text);
        Span(start, self.strings.len() as u32)
    }
}

/// The displays of a `dump --windows` that show something. Other dumps have none.
pub(crate) fn displays<'a, 'i>(document: &'a Document<'i>) -> impl Iterator<Item = roxmltree::Node<'a, 'i>> {
    let is_used = |child: &roxmltree::Node<'_, '_>| child.has_tag_name("display") && child.descendants().any(is_view);
    document.root_element().children().filter(is_used)
}

/// The element around the one screen that is read.
pub(crate) fn root<'a, 'i>(document: &'a Document<'i>) -> roxmltree::Node<'a, 'i> {
    displays(document).next().unwrap_or(document.root_element())
}

/// The elements that become nodes, in the order of [`Tree::nodes`].
pub(crate) fn views<'a, 'i>(document: &'a Document<'i>) -> impl Iterator<Item = roxmltree::Node<'a, 'i>> {
    root(document).descendants().filter(|&element| is_view(element))
}

fn is_view(element: roxmltree::Node<'_, '_>) -> bool {
    element.is_element() && !matches!(element.tag_name().name(), "hierarchy" | "displays" | "display" | "window")
}

fn truth(value: &str) -> Option<bool> {
    // Python's converters write `True`, and a wrapped line can leave a space inside the word.
    match value.trim_ascii_start().as_bytes().first()? {
        b't' | b'T' | b'1' => Some(true),
        b'f' | b'F' | b'0' => Some(false),
        _ => None,
    }
}

/// Reads `[left,top][right,bottom]`. Spaces are skipped, fractions dropped and huge numbers saturate.
pub(crate) fn parse_bounds(value: &str) -> Option<Rect> {
    let mut bytes = value.bytes().filter(|&byte| byte != b' ').peekable();
    let mut edges = [0_i32; 4];
    for (edge, before) in edges.iter_mut().zip(["[", ",", "][", ","]) {
        if !before.bytes().all(|expected| bytes.next() == Some(expected)) {
            return None;
        }
        let sign = if bytes.next_if_eq(&b'-').is_some() { -1 } else { 1 };
        bytes.peek().filter(|byte| byte.is_ascii_digit())?;
        while let Some(digit) = bytes.next_if(u8::is_ascii_digit) {
            *edge = edge.saturating_mul(10).saturating_add(sign * i32::from(digit - b'0'));
        }
        if bytes.next_if_eq(&b'.').is_some() {
            while bytes.next_if(u8::is_ascii_digit).is_some() {}
        }
    }
    let [left, top, right, bottom] = edges;
    bytes.eq(*b"]").then_some(Rect::new(left, top, right, bottom))
}
