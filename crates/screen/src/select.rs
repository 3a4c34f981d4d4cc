//! Picks the elements of `compact` from the tree: every control, and every label that no control owns.

use crate::label::{self, Labeller};
use crate::trace::{Fate, Reason};
use crate::tree::{Node, Tree, bit};
use crate::{Element, Flag, Flags, Rect, Size};

/// A control with more labels than this is a panel, whose texts are things of their own.
const MAX_LABELS: usize = 8;
/// A web page often puts one click handler around many links.
const MAX_WEB_LABELS: usize = 2;

pub(crate) struct Selection {
    pub elements: Vec<Element>,
    /// The node of each element.
    pub nodes: Vec<usize>,
    /// The fate of each node. The `line` of a kept node is its element's id.
    pub fates: Vec<Fate>,
}

#[derive(Clone, Copy, PartialEq)]
enum Role {
    Control,
    Label,
    Removed(Reason),
}

/// What is known of one node before labels are merged.
struct Seen {
    role: Role,
    flags: Flags,
    bounds: Rect,
    /// The nearest control above it.
    control: Option<usize>,
    in_web_view: bool,
}

pub(crate) fn select(tree: &Tree, screen: Size, remain_nodes: bool) -> Selection {
    let seen = survey(tree, screen.to_rect(), remain_nodes);

    // Each control's candidate labels, side by side in one list.
    let mut claims: Vec<(usize, usize)> = Vec::with_capacity(seen.len());
    for (index, node) in seen.iter().enumerate().filter(|(_, node)| node.role == Role::Label) {
        claims.extend(node.control.filter(|&control| may_claim(&seen[control], node)).map(|control| (control, index)));
    }
    claims.sort_unstable();
    let mut claims = claims.chunk_by(|a, b| a.0 == b.0).peekable();

    let most = seen.iter().filter(|node| !matches!(node.role, Role::Removed(_))).count();
    let mut selection = Selection {
        elements: Vec::with_capacity(most),
        nodes: Vec::with_capacity(most),
        fates: Vec::with_capacity(seen.len()),
    };
    let mut owners: Vec<Option<usize>> = vec![None; seen.len()];
    // For each node, the element that it is or lies in.
    let mut enclosing: Vec<Option<usize>> = Vec::with_capacity(seen.len());
    let (mut labeller, mut merged) = (Labeller::default(), Vec::new());
    for (index, (node, this)) in tree.nodes.iter().zip(&seen).enumerate() {
        let parent = node.parent.and_then(|parent| enclosing[parent]);
        let id = selection.elements.len();
        let fate = match (this.role, owners[index]) {
            (Role::Removed(reason), _) => Fate::Removed(reason),
            (_, Some(into)) => Fate::Merged { into },
            _ => Fate::Kept { line: id },
        };
        selection.fates.push(fate);
        if !matches!(fate, Fate::Kept { .. }) {
            enclosing.push(parent);
            continue;
        }

        let mut flags = this.flags;
        merged.clear();
        let labels = claims.next_if(|labels| labels[0].0 == index).unwrap_or_default();
        if owns(tree, &seen, index, labels, screen.to_rect()) {
            for &(_, label) in labels {
                // A labelled button beside other labels may take its own touches without saying so.
                if labels.len() == 1 || !is_button(tree.str(tree.nodes[label].class)) {
                    owners[label] = Some(index);
                    merged.push(&tree.nodes[label]);
                    flags.add_if(seen[label].flags.has(Flag::Selected), Flag::Selected);
                }
            }
        }
        let text = labeller.label(tree, node, &mut merged);
        let name = if text.is_empty() { resource_name(tree.str(node.resource_id)) } else { String::new() };
        let class = label::one_word(tree.str(node.class)).into_owned();
        selection.elements.push(Element { id, parent, class, text, name, flags, bounds: this.bounds });
        selection.nodes.push(index);
        enclosing.push(Some(id));
    }
    selection
}

fn survey(tree: &Tree, screen: Rect, remain_nodes: bool) -> Vec<Seen> {
    let mut seen: Vec<Seen> = Vec::with_capacity(tree.nodes.len());
    for node in &tree.nodes {
        let class = tree.str(node.class);
        let parent = node.parent.map(|parent| &seen[parent]);
        let control =
            if parent.is_some_and(|p| p.role == Role::Control) { node.parent } else { parent.and_then(|p| p.control) };
        let in_web_view = parent.is_some_and(|parent| parent.in_web_view) || class.ends_with("WebView");

        let visible = visible_part(node, screen);
        let around = control.map(|control| seen[control].flags).unwrap_or_default();
        let mut flags = flags(node, class, around);
        flags.add_if(visible.is_err(), Flag::Offscreen);
        // Android hands `selected` down to every child, so only the outermost says something.
        let starts_selection = node.is(bit::SELECTED) && !node.parent.is_some_and(|p| tree.nodes[p].is(bit::SELECTED));
        let role = match visible {
            Err(reason) if !remain_nodes || node.bounds.is_none() => Role::Removed(reason),
            _ if is_usable(flags, class) => Role::Control,
            // The open tab of a tab bar stops being clickable.
            _ if starts_selection && node.is(bit::FOCUSABLE) && class != "TextView" => Role::Control,
            // Merged into a control that works, a disabled button would lose its state.
            _ if node.is(bit::DISABLED) && control.is_some() && !around.has(Flag::Disabled) && is_button(class) => {
                Role::Control
            }
            _ if label::is_labelled(tree, node) => Role::Label,
            _ if starts_selection => Role::Control,
            // A disabled button may lose its flags, and converted dumps lose them all. Inside a control, such a node
            // only tells that control's kind.
            _ if is_button(class) && control.is_none_or(|control| seen[control].flags.has(Flag::Scrollable)) => {
                Role::Control
            }
            _ => Role::Removed(Reason::NothingToUse),
        };
        let bounds = visible.unwrap_or(node.bounds.unwrap_or_default());
        seen.push(Seen { role, flags, bounds, control, in_web_view });
    }
    seen
}

/// Only the screen clips: a parent's box is too often wrong, above all a web view's.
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
fn flags(node: &Node, class: &str, around: Flags) -> Flags {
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
    flags
}

fn is_usable(flags: Flags, class: &str) -> bool {
    use Flag::{Checkable, Checked, Clickable, Editable, LongClickable, Scrollable};
    [Clickable, LongClickable, Scrollable, Editable, Checkable, Checked].into_iter().any(|flag| flags.has(flag))
        // Sliders are dragged, for which Android has no flag.
        || ["SeekBar", "RatingBar", "Slider"].iter().any(|slider| class.ends_with(slider))
}

fn is_button(class: &str) -> bool {
    ["Button", "Switch", "CheckBox"].iter().any(|kind| class.ends_with(kind))
}

fn is_toggle(class: &str) -> bool {
    let kinds =
        ["Switch", "SwitchCompat", "SwitchMaterial", "CheckBox", "RadioButton", "ToggleButton", "CheckedTextView"];
    kinds.iter().any(|kind| class.ends_with(kind))
}

/// A touch on the label must land on the control, or merging would move the label.
fn may_claim(control: &Seen, label: &Seen) -> bool {
    !control.flags.has(Flag::Scrollable)
        && control.flags.has(Flag::Offscreen) == label.flags.has(Flag::Offscreen)
        && control.bounds.holds(label.bounds.centre())
}

/// Whether the labels inside a control name it, rather than being separate things that it happens to surround.
fn owns(tree: &Tree, seen: &[Seen], control: usize, labels: &[(usize, usize)], screen: Rect) -> bool {
    let this = &seen[control];
    let most = if this.in_web_view { MAX_WEB_LABELS } else { MAX_LABELS };
    if labels.is_empty() || labels.len() > most {
        return false;
    }
    // A list takes the clicks of its rows.
    let class = tree.str(tree.nodes[control].class);
    let is_list = ["ListView", "GridView", "RecyclerView", "ScrollView", "ViewPager", "WebView"]
        .iter()
        .any(|list| class.ends_with(list));
    // A wrapper of a page or a sheet is clickable only to keep touches from what lies behind it.
    let is_backdrop = this.bounds.area() > screen.area() / if labels.len() == 1 { 2 } else { 4 };
    // Three or more labels side by side are the tabs or keys of a bar that handles touches itself.
    let is_bar = labels.len() >= 3
        && labels.windows(2).all(|pair| {
            let (a, b) = (seen[pair[0].1].bounds, seen[pair[1].1].bounds);
            (a.top, a.bottom) == (b.top, b.bottom) && (a.right <= b.left || b.right <= a.left)
        });
    !(is_list || is_backdrop || is_bar)
}

/// `add_note` from `org.example:id/add_note`.
fn resource_name(resource_id: &str) -> String {
    let name = resource_id.rsplit('/').next().unwrap_or_default();
    // What Android's resource shrinker leaves in place of a name.
    if name.contains("obfuscated") { String::new() } else { label::one_word(name).into_owned() }
}
