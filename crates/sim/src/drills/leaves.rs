//! A screen as a list of its leaves. Some tools dump it so, and say nothing of which ones take touches.

use tapwright_screen::{Dump, Rect};

use super::lexicon::{Control, LEXICON};
use crate::kit::{Content, View, Window};
use crate::rng::Rng;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Look {
    Text,
    Button,
    Field,
    Toggle,
    Icon,
    Image,
}

pub struct Leaf {
    pub look: Look,
    pub bounds: Rect,
    /// Its text, or else its description.
    pub label: String,
    /// The well-known icon that it shows, if its description or its id says so too.
    pub icon: Option<&'static Control>,
}

/// The dump, and its leaves in reading order.
pub fn flatten(window: &Window, rng: &Rng) -> (Dump, Vec<Leaf>) {
    let mut views = Vec::new();
    collect(&window.root, &mut views);
    let mut leaves = Vec::from_iter(views.iter().filter_map(|view| read(view)));
    leaves.sort_by_key(|leaf| (leaf.bounds.top / 16, leaf.bounds.left));
    let is_lower_case = rng.bernoulli(0.5);
    let node = |view: &View| {
        let case = |text: &String| if is_lower_case { text.to_lowercase() } else { text.clone() };
        let mut node = View { class: view.class, bounds: view.bounds, ..View::default() }.clickable();
        (node.id, node.text, node.description) = (view.id.clone(), case(&view.text), case(&view.description));
        node
    };
    let bounds = window.display.size.to_rect();
    let root = View { class: View::FRAME, bounds, children: views.into_iter().map(node).collect(), ..View::default() };
    (Dump::parse(&window.xml_of(&root)).expect("the kit writes valid dumps"), leaves)
}

/// Adds the nodes at or below `view` that have none below them.
fn collect<'a>(view: &'a View, leaves: &mut Vec<&'a View>) {
    let before = leaves.len();
    view.children.iter().filter(|child| child.shows()).for_each(|child| collect(child, leaves));
    if leaves.len() == before && !view.silent {
        leaves.push(view);
    }
}

/// `None` for what nobody would speak of, such as a divider.
fn read(view: &View) -> Option<Leaf> {
    let (mut glyph, mut is_photo) = (None, false);
    view.visit(&mut |part| match part.content {
        Content::Icon(own, _) => glyph = Some(own),
        Content::Photo(_) => is_photo = true,
        _ => {}
    });
    let look = match view.class {
        _ if view.id == "android:id/navigationBarBackground" => return None,
        View::FIELD => Look::Field,
        _ if view.flags.checked.is_some() && view.text.is_empty() => Look::Toggle,
        View::BUTTON if !view.text.is_empty() => Look::Button,
        _ if !view.text.is_empty() => Look::Text,
        _ if is_photo => Look::Image,
        _ => glyph.map(|_| Look::Icon)?,
    };
    let label = if view.text.is_empty() { view.description.clone() } else { view.text.clone() };
    let is_told = |icon: &&Control| !label.is_empty() || view.id.contains(&icon.id) || view.id.contains(&icon.icon);
    let icon = glyph.and_then(|glyph| LEXICON.known_icon(glyph)).filter(is_told).filter(|_| look == Look::Icon);
    Some(Leaf { look, bounds: view.bounds, label, icon })
}
