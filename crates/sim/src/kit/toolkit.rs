//! The same screen is dumped quite differently by each UI toolkit. This rewrites a tree into one of their dialects.

use super::View;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Toolkit {
    /// Classic views: buttons carry their own text, and rows have it in children.
    Views,
    /// Nameless `View`s with every label in a child.
    Compose,
    /// Descriptions only, a control's lines joined by line breaks.
    Flutter,
    /// A control's description repeats the texts of its children.
    ReactNative,
    /// Links repeat their text as a description.
    Web,
}

impl Toolkit {
    /// Whether its dumps have resource ids.
    fn has_ids(self) -> bool {
        matches!(self, Self::Views | Self::Web)
    }

    pub fn restyle(self, root: &mut View) {
        root.visit_mut(&mut |view| {
            if !view.silent {
                self.restyle_node(view);
            }
        });
    }

    fn restyle_node(self, view: &mut View) {
        if !self.has_ids() {
            view.id.clear();
        }
        let is_layout = view.class.ends_with("Layout") || view.class == View::GROUP;
        let is_button = matches!(view.class, View::BUTTON | View::IMAGE_BUTTON);
        match self {
            Self::Views | Self::Web if view.flags.clickable && !is_layout && view.class != View::FIELD => {
                let (texts, descriptions) = labels(view, true);
                (view.text, view.description) = (texts.join(" "), descriptions.join(" "));
            }
            Self::Web if is_layout => {
                view.class = View::PLAIN;
                if view.flags.clickable {
                    view.description = all_labels(view, false).join(" ");
                }
            }
            Self::Compose if is_layout || is_button || view.class == View::IMAGE || view.scroll.is_some() => {
                view.class = View::PLAIN;
            }
            Self::Flutter if view.class != View::FIELD => {
                if view.flags.clickable || view.class == View::TEXT {
                    view.description = all_labels(view, true).join("\n");
                    view.text.clear();
                }
                if is_button {
                    view.class = View::BUTTON;
                } else if is_layout || view.class == View::TEXT {
                    view.class = View::PLAIN;
                }
            }
            Self::ReactNative if is_layout || is_button => {
                view.class = View::GROUP;
                if view.flags.clickable {
                    view.description = all_labels(view, false).join(", ");
                }
            }
            _ => {}
        }
    }
}

/// The texts, and the descriptions, of `view` and what is in it, short of other controls.
/// With `absorb`, the views that they came from lose their nodes.
fn labels(view: &mut View, absorb: bool) -> (Vec<String>, Vec<String>) {
    let own = |label: &String| Vec::from_iter((!label.is_empty()).then(|| label.clone()));
    let (mut texts, mut descriptions) = (own(&view.text), own(&view.description));
    for child in view.children.iter_mut().filter(|child| !child.silent && !child.flags.clickable) {
        let (more_texts, more_descriptions) = labels(child, absorb);
        texts.extend(more_texts);
        descriptions.extend(more_descriptions);
        if absorb {
            child.silent = true;
            view.flags.checked = view.flags.checked.or(child.flags.checked);
        }
    }
    (texts, descriptions)
}

fn all_labels(view: &mut View, absorb: bool) -> Vec<String> {
    let (mut labels, descriptions) = labels(view, absorb);
    labels.extend(descriptions);
    labels.dedup();
    labels
}
