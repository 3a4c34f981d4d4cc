//! A trace, cut down to what the views draw. Attributes stay behind until a node is selected.

use serde::Serialize;
use tapwright_screen::{Dump, Element, Fate, Flag, Reason, Rect, Size, Stats, Step, Trace, TracedNode, Warning};

use super::attributes::{self, Key};

/// No row of the tree and no box of the wireframe has room for more characters.
const LONGEST_LABEL: usize = 200;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Report<'a> {
    screen: Size,
    /// The dump holds only a dialog or a menu, so the screen is larger.
    screen_is_guessed: bool,
    warnings: &'a [Warning],
    nodes: Vec<Node<'a>>,
    /// Each fate that occurs, once: thousands of nodes share a handful.
    fates: Vec<Verdict>,
    output: &'a str,
    line_nodes: &'a [Option<usize>],
    stats: &'a Stats,
}

#[derive(Serialize)]
struct Node<'a> {
    parent: Option<usize>,
    depth: usize,
    class: &'a str,
    /// The resource id without its package.
    id: &'a str,
    text: &'a str,
    description: &'a str,
    bounds: Option<Rect>,
    interactive: bool,
    /// An index into [`Report::fates`].
    fate: usize,
    /// The first line that shows it: its own, or its control's.
    line: Option<usize>,
    /// Set on an element that no touch can reach.
    cover: Option<Cover>,
}

#[derive(Serialize)]
struct Cover {
    /// The node of the control on top, if it is one.
    by: Option<usize>,
}

/// A [`Fate`] in words.
#[derive(Serialize)]
struct Verdict {
    outcome: &'static str,
    /// A few words, for a row of the tree.
    label: String,
    explanation: String,
}

impl<'a> Report<'a> {
    pub fn new(dump: &'a Dump, trace: &'a Trace, elements: &[Element]) -> Self {
        let mut kinds = Vec::new();
        let mut node = |traced: &'a TracedNode| {
            let kind = kind_of(traced.fate);
            let fate = kinds.iter().position(|&known| known == kind).unwrap_or_else(|| {
                kinds.push(kind);
                kinds.len() - 1
            });
            Node {
                parent: traced.parent,
                depth: traced.depth,
                class: shorten(&traced.class),
                id: shorten(Key::Id.of(traced).rsplit(":id/").next().unwrap_or_default()),
                text: shorten(Key::Text.of(traced)),
                description: shorten(Key::Description.of(traced)),
                bounds: traced.bounds,
                interactive: attributes::is_interactive(traced),
                fate,
                line: line_of(traced.fate, trace),
                cover: None,
            }
        };
        let mut nodes: Vec<_> = trace.nodes.iter().map(&mut node).collect();
        for covered in elements.iter().filter(|element| element.flags.has(Flag::Covered)) {
            nodes[covered.node].cover = Some(Cover { by: covered.covered_by.map(|id| elements[id].node) });
        }
        Self {
            screen: dump.screen(),
            screen_is_guessed: dump.warnings().iter().any(|warning| matches!(warning, Warning::ScreenGuessed(_))),
            warnings: dump.warnings(),
            nodes,
            fates: kinds.into_iter().map(|kind| Verdict::new(kind, &trace.stats)).collect(),
            output: &trace.output,
            line_nodes: &trace.lines,
            stats: &trace.stats,
        }
    }
}

impl Verdict {
    fn new(fate: Fate, stats: &Stats) -> Self {
        let number = |step: Step| stats.steps.iter().take_while(|count| count.step != step).count() + 1;
        match fate {
            Fate::Kept { .. } => Self {
                outcome: "kept",
                label: "kept".into(),
                explanation: "It has a line of its own in the output.".into(),
            },
            Fate::Merged { .. } => Self {
                outcome: "merged",
                label: format!("step {}: merged", number(Step::Merge)),
                explanation: format!("Step {} moved its label into the line of its control.", number(Step::Merge)),
            },
            Fate::Removed(reason) => {
                let step = reason.step();
                Self {
                    outcome: "removed",
                    label: format!("step {}: {}", number(step), in_brief(reason)),
                    explanation: format!("Removed by step {} ({}): {reason}.", number(step), step.name()),
                }
            }
        }
    }
}

/// The fate without what is particular to one node.
fn kind_of(fate: Fate) -> Fate {
    match fate {
        Fate::Kept { .. } => Fate::Kept { line: 0 },
        Fate::Merged { .. } => Fate::Merged { into: 0 },
        Fate::Removed(_) => fate,
    }
}

fn line_of(fate: Fate, trace: &Trace) -> Option<usize> {
    match fate {
        Fate::Kept { line } => Some(line),
        Fate::Merged { into } => line_of(trace.nodes[into].fate, trace),
        Fate::Removed(_) => None,
    }
}

fn in_brief(reason: Reason) -> &'static str {
    match reason {
        Reason::NoBounds => "no bounds",
        Reason::EmptyBounds => "empty box",
        Reason::NotDisplayed => "not displayed",
        Reason::OffScreen => "off screen",
        Reason::OutsideScreen => "outside screen",
        Reason::OutsideParent => "outside parent",
        Reason::TooSmall => "too small",
        Reason::NoFlagOrText => "no flag or text",
        Reason::NothingToUse => "nothing to use",
        Reason::Wrapper => "wrapper",
        Reason::Overlapped => "overlapped",
        _ => reason.step().name(),
    }
}

fn shorten(text: &str) -> &str {
    text.char_indices().nth(LONGEST_LABEL).map_or(text, |(end, _)| &text[..end])
}
