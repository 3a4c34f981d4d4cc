//! What each node is, taken by itself: a control, a label or neither, with its flags and the part of it that shows.

use crate::fate::Reason;
use crate::tree::{Node, Tree, bit};
use crate::{Flag, Flags, Rect, label};

/// Dividers, and the views that only park the focus, are this thin in pixels.
const HAIRLINE: i32 = 3;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Role {
    Control,
    Label,
    Removed(Reason),
}

/// What is known of one node before labels are merged.
pub(crate) struct Seen {
    pub role: Role,
    pub flags: Flags,
    /// Clipped to the screen, if it `shows`.
    pub bounds: Rect,
    /// Whether any of it is on the screen.
    pub shows: bool,
    /// What the scrolling nodes and web views around it leave of the screen. It may be empty.
    pub clip: Rect,
    /// The nearest control above it.
    pub control: Option<usize>,
    pub in_web_view: bool,
    /// Whether it is, or lies in, what a web page calls a dialog.
    pub in_web_dialog: bool,
    /// Whether its class is one that scrolls when it has enough to show.
    pub is_list: bool,
    pub holds_drawers: bool,
    /// Whether it keeps a tap from what lies under it. A disabled control does too.
    pub takes_touch: bool,
    /// Whether it or a node inside it has a label.
    pub holds_label: bool,
}

impl Seen {
    /// The part of its box that is not scrolled out of sight.
    pub fn unclipped(&self) -> Option<Rect> {
        self.bounds.intersection(self.clip)
    }

    /// The `clip` of its children. Those of a plain layout can be seen and touched outside it.
    fn inner_clip(&self, window: Rect) -> Rect {
        if !(self.shows && self.scrolls()) {
            return self.clip;
        }
        // Appium cuts boxes off at a height that leaves out the system's bars, though more of the list shows.
        let bottom = if self.bounds.bottom == window.bottom { self.clip.bottom } else { self.bounds.bottom };
        Rect { bottom, ..self.bounds }.intersection(self.clip).unwrap_or_default()
    }

    pub fn scrolls(&self) -> bool {
        self.is_list || self.flags.has(Flag::Scrollable)
    }
}

pub(crate) fn survey(tree: &Tree, screen: Rect, remain_nodes: bool) -> Vec<Seen> {
    let mut seen: Vec<Seen> = Vec::with_capacity(tree.nodes.len());
    let mut window = screen;
    for node in &tree.nodes {
        if node.parent.is_none() {
            window = node.bounds.unwrap_or(screen);
        }
        let class = tree.str(node.class);
        let parent = node.parent.map(|parent| &seen[parent]);
        let control =
            if parent.is_some_and(|p| p.role == Role::Control) { node.parent } else { parent.and_then(|p| p.control) };
        let in_web_view = parent.is_some_and(|parent| parent.in_web_view) || class.ends_with("WebView");

        let visible = visible_part(node, screen);
        let around = control.map(|control| seen[control].flags).unwrap_or_default();
        let mut flags = flags(tree, node, class, around);
        // Android hands `selected` down to every child, so only the outermost says something.
        let starts_selection = node.is(bit::SELECTED) && !node.parent.is_some_and(|p| tree.nodes[p].is(bit::SELECTED));
        let is_list = is_list(class);
        let is_labelled = label::is_labelled(tree, node);
        let is_usable = is_usable(flags, class);
        // A television's remote acts on the focused node. A phone leaves the focus on any list, page or stray pixel.
        let has_focus = node.is(bit::FOCUSED) && !is_list && !flags.has(Flag::Scrollable);
        let is_card = |it: Rect| it.width().min(it.height()) > HAIRLINE && it.area() <= screen.area() / 2;
        let has_focus = has_focus && (is_usable || is_labelled || visible.is_ok_and(is_card));
        flags.add_if(has_focus, Flag::Focused);
        // Appium gives a toast no box, and may call it not displayed.
        let is_toast = visible.is_err() && is_labelled && tree.is_toast(node);
        flags.add_if(visible.is_err(), Flag::Offscreen);
        let role = match visible {
            _ if is_toast => Role::Label,
            Err(reason) if !remain_nodes || node.bounds.is_none() => Role::Removed(reason),
            _ if is_usable || has_focus => Role::Control,
            // The open tab of a tab bar stops being clickable.
            _ if starts_selection && node.is(bit::FOCUSABLE) && class != "TextView" => Role::Control,
            // Merged into a control that works, a disabled button would lose its state.
            _ if node.is(bit::DISABLED) && control.is_some() && !around.has(Flag::Disabled) && is_button(class) => {
                Role::Control
            }
            _ if is_labelled => Role::Label,
            _ if starts_selection => Role::Control,
            // A disabled button may lose its flags, and converted dumps lose them all. Inside a control, such a node
            // only tells that control's kind.
            _ if is_button(class) && control.is_none_or(|control| seen[control].flags.has(Flag::Scrollable)) => {
                Role::Control
            }
            _ => Role::Removed(Reason::NothingToUse),
        };
        let is_touchable = [Flag::Clickable, Flag::LongClickable, Flag::Editable];
        seen.push(Seen {
            role,
            flags: if is_toast { Flags::default() } else { flags },
            bounds: visible.unwrap_or(node.bounds.filter(|_| !is_toast).unwrap_or_default()),
            shows: visible.is_ok(),
            clip: parent.map_or(screen, |parent| parent.inner_clip(window)),
            control,
            in_web_view,
            in_web_dialog: in_web_view && (class == "Dialog" || parent.is_some_and(|parent| parent.in_web_dialog)),
            is_list,
            holds_drawers: class.ends_with("DrawerLayout"),
            takes_touch: visible.is_ok() && (is_touchable.into_iter().any(|flag| flags.has(flag)) || is_slider(class)),
            holds_label: is_labelled && visible.is_ok(),
        });
    }
    for (index, node) in tree.nodes.iter().enumerate().rev() {
        if let Some(parent) = node.parent {
            seen[parent].holds_label |= seen[index].holds_label;
        }
    }
    seen
}

/// Only the screen takes a node out: a parent's box is too often wrong, above all a web view's.
fn visible_part(node: &Node, screen: Rect) -> Result<Rect, Reason> {
    let bounds = node.bounds.ok_or(Reason::NoBounds)?;
    if bounds.is_empty() {
        Err(Reason::EmptyBounds)
    } else if node.is(bit::HIDDEN) {
        Err(Reason::NotDisplayed)
    } else {
        bounds.intersection(screen).ok_or(Reason::OffScreen)
    }
}

/// `around` holds the flags of the nearest control above the node.
fn flags(tree: &Tree, node: &Node, class: &str, around: Flags) -> Flags {
    // Some dialects give `checked` without `checkable`. Inside a toggle, such a node only tells that toggle's kind.
    let is_checkable = node.is(bit::CHECKABLE)
        || (node.is(bit::CHECKED | bit::NOT_CHECKED)
            && !node.is(bit::NOT_CHECKABLE)
            && !(around.has(Flag::Checkable) || around.has(Flag::Checked))
            && is_toggle(class));
    let is_editable = node.is(bit::EDITABLE | bit::PASSWORD)
        || ["EditText", "AutoCompleteTextView", "SearchAutoComplete"].iter().any(|field| class.ends_with(field));
    let mut flags = Flags::default();
    flags.add_if(node.is(bit::CLICKABLE), Flag::Clickable);
    flags.add_if(node.is(bit::LONG_CLICKABLE), Flag::LongClickable);
    flags.add_if(node.is(bit::SCROLLABLE), Flag::Scrollable);
    flags.add_if(is_editable, Flag::Editable);
    flags.add_if(is_checkable, Flag::Checkable);
    flags.add_if(node.is(bit::CHECKED), Flag::Checked);
    flags.add_if(is_checkable && !node.is(bit::CHECKED), Flag::Unchecked);
    flags.add_if(node.is(bit::SELECTED), Flag::Selected);
    flags.add_if(node.is(bit::PASSWORD), Flag::Password);
    flags.add_if(node.is(bit::DISABLED), Flag::Disabled);
    flags.add_if(is_editable && node.is(bit::FOCUSED), Flag::Focused);
    flags.add_if(is_field(tree, node, flags) && tree.value(node).is_empty(), Flag::Empty);
    flags
}

/// Whether its text is a value that the user gives, by typing or in a picker.
pub(crate) fn is_field(tree: &Tree, node: &Node, flags: Flags) -> bool {
    // A web page's buttons and links have hints too, which hold their tooltips.
    flags.has(Flag::Editable) || (!node.hint.is_empty() && tree.str(node.class).ends_with("TextView"))
}

fn is_usable(flags: Flags, class: &str) -> bool {
    use Flag::{Checkable, Checked, Clickable, Editable, LongClickable, Scrollable};
    [Clickable, LongClickable, Scrollable, Editable, Checkable, Checked].into_iter().any(|flag| flags.has(flag))
        || is_slider(class)
}

/// Sliders are dragged, for which Android has no flag.
fn is_slider(class: &str) -> bool {
    ["SeekBar", "RatingBar", "Slider"].iter().any(|slider| class.ends_with(slider))
}

fn is_list(class: &str) -> bool {
    let lists = ["ListView", "GridView", "RecyclerView", "ScrollView", "ViewPager", "WebView"];
    lists.iter().any(|list| class.ends_with(list))
}

pub(crate) fn is_button(class: &str) -> bool {
    ["Button", "Switch", "CheckBox"].iter().any(|kind| class.ends_with(kind))
}

fn is_toggle(class: &str) -> bool {
    let kinds =
        ["Switch", "SwitchCompat", "SwitchMaterial", "CheckBox", "RadioButton", "ToggleButton", "CheckedTextView"];
    kinds.iter().any(|kind| class.ends_with(kind))
}
