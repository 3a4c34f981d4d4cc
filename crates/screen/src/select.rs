//! Picks the elements of `compact` from the tree: every control, and every label that no control owns.

use crate::fate::Fate;
use crate::label::Labeller;
use crate::survey::{Role, Seen, is_button, is_field};
use crate::touch::Layers;
use crate::tree::Tree;
use crate::{Element, Flag, Rect, Size, label};

/// A control with more labels than this is a panel, whose texts are things of their own.
const MAX_LABELS: usize = 8;
/// A web page often puts one click handler around many links.
const MAX_WEB_LABELS: usize = 2;

#[derive(Clone, Debug)]
pub(crate) struct Selection {
    pub elements: Vec<Element>,
    /// The fate of each node. The `line` of a kept node is its element's id.
    pub fates: Vec<Fate>,
}

pub(crate) fn select(tree: &Tree, screen: Size, remain_nodes: bool) -> Selection {
    let layers = &mut Layers::new(tree, screen.to_rect(), remain_nodes);
    let (seen, screen) = (&layers.seen, layers.screen);

    // Each control's candidate labels, side by side in one list.
    let mut claims: Vec<(usize, usize)> = Vec::with_capacity(seen.len());
    for (index, node) in seen.iter().enumerate().filter(|(_, node)| node.role == Role::Label) {
        claims.extend(node.control.filter(|&control| may_claim(&seen[control], node)).map(|control| (control, index)));
    }
    claims.sort_unstable();
    let mut claims = claims.chunk_by(|a, b| a.0 == b.0).peekable();

    let most = seen.iter().filter(|node| !matches!(node.role, Role::Removed(_))).count();
    let mut selection = Selection { elements: Vec::with_capacity(most), fates: Vec::with_capacity(seen.len()) };
    let mut owners: Vec<Option<usize>> = vec![None; seen.len()];
    // For each node, the element that it is or lies in.
    let mut enclosing: Vec<Option<usize>> = Vec::with_capacity(seen.len());
    let (mut labeller, mut merged) = (Labeller::default(), Vec::new());
    for (index, (node, this)) in tree.nodes.iter().zip(seen).enumerate() {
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
        if owns(seen, index, labels, screen) {
            for &(_, label) in labels {
                // A labelled button beside other labels may take its own touches without saying so.
                if labels.len() == 1 || !is_button(tree.str(tree.nodes[label].class)) {
                    owners[label] = Some(index);
                    merged.push(&tree.nodes[label]);
                    flags.add_if(seen[label].flags.has(Flag::Selected), Flag::Selected);
                }
            }
        }
        let value = is_field(tree, node, flags).then(|| tree.value(node).into_owned());
        let text = labeller.label(tree, node, value.as_deref(), &mut merged);
        // What was merged into an element without a label is an icon, which may have the name that the element lacks.
        let nodes = std::iter::once(node).chain(merged.iter().copied()).filter(|_| text.is_empty());
        let name = nodes.map(|node| resource_name(tree.str(node.resource_id))).find(|name| !name.is_empty());
        let class = label::one_word(tree.str(node.class)).into_owned();
        selection.elements.push(Element {
            id,
            parent,
            class,
            text,
            value,
            name: name.unwrap_or_default(),
            flags,
            bounds: this.bounds,
            covered_by: None,
            node: index,
        });
        enclosing.push(Some(id));
    }
    mark_covered(&mut selection.elements, layers);
    selection
}

fn mark_covered(elements: &mut [Element], layers: &mut Layers) {
    for id in 0..elements.len() {
        let node = elements[id].node;
        if layers.seen[node].shows && layers.is_covered(node) {
            elements[id].flags.add_if(true, Flag::Covered);
            elements[id].covered_by = layers.cover(node).and_then(|cover| id_of(cover, elements));
        }
    }
}

/// The `id` of the node's element, if it is one.
pub(crate) fn id_of(node: usize, elements: &[Element]) -> Option<usize> {
    elements.binary_search_by_key(&node, |element| element.node).ok()
}

/// A touch on the label must land on the control, or merging would move the label.
fn may_claim(control: &Seen, label: &Seen) -> bool {
    !control.flags.has(Flag::Scrollable) && control.shows == label.shows && control.bounds.holds(label.bounds.centre())
}

/// Whether the labels inside a control name it, rather than being separate things that it happens to surround.
fn owns(seen: &[Seen], control: usize, labels: &[(usize, usize)], screen: Rect) -> bool {
    let this = &seen[control];
    let most = if this.in_web_view { MAX_WEB_LABELS } else { MAX_LABELS };
    if labels.is_empty() || labels.len() > most {
        return false;
    }
    // A wrapper of a page or a sheet is clickable only to keep touches from what lies behind it.
    let is_backdrop = this.bounds.area() > screen.area() / if labels.len() == 1 { 2 } else { 4 };
    // Three or more labels side by side are the tabs or keys of a bar that handles touches itself.
    let is_bar = labels.len() >= 3
        && labels.windows(2).all(|pair| {
            let (a, b) = (seen[pair[0].1].bounds, seen[pair[1].1].bounds);
            (a.top, a.bottom) == (b.top, b.bottom) && (a.right <= b.left || b.right <= a.left)
        });
    // A list takes the clicks of its rows.
    !(this.is_list || is_backdrop || is_bar)
}

/// `add_note` from `org.example:id/add_note`.
pub fn resource_name(resource_id: &str) -> String {
    let name = resource_id.rsplit('/').next().unwrap_or_default();
    // What Android's resource shrinker leaves in place of a name.
    if name.contains("obfuscated") { String::new() } else { label::one_word(name).into_owned() }
}
