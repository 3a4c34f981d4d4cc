//! What a format did with each node, and why.

use serde::Serialize;

use crate::fate::{Fate, Step};
use crate::format::Output;
use crate::tree::Tree;
use crate::{Dump, Format, Options, Rect, tree};

/// An output with the way back from each line to the dump.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Trace {
    /// What [`Dump::render`] gives.
    pub output: String,
    /// For each line of `output`, the index of its node; `None` for a header. A node can have several lines.
    pub lines: Vec<Option<usize>>,
    /// Every node of the dump, in document order.
    pub nodes: Vec<TracedNode>,
    /// The totals.
    pub stats: Stats,
}

/// One node as the dump has it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct TracedNode {
    /// The index of its parent, which comes earlier. A window's root has none.
    pub parent: Option<usize>,
    /// The number of its ancestors.
    pub depth: usize,
    /// The class after its last dot.
    pub class: String,
    /// Every attribute's name and value, in the dump's order.
    pub attributes: Vec<(String, String)>,
    /// Its box as written, so possibly inverted or off the screen.
    pub bounds: Option<Rect>,
    /// What the format did with it.
    pub fate: Fate,
}

/// A dump before and after pruning.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Stats {
    /// Nodes in the dump.
    pub nodes_in: usize,
    /// Nodes in the output.
    pub nodes_out: usize,
    /// Bytes of the input, with any text around the dump.
    pub bytes_in: usize,
    /// Bytes of the output.
    pub bytes_out: usize,
    /// The format's steps in order. Their counts add up to `nodes_in - nodes_out`.
    pub steps: Vec<StepCount>,
}

/// How many nodes one step took out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct StepCount {
    /// The step.
    pub step: Step,
    /// The nodes that it removed or merged.
    pub removed: usize,
}

impl Dump {
    /// The figures of [`Dump::render`] with the same arguments.
    pub fn stats(&self, format: Format, options: &Options) -> Stats {
        stats(self, format, &self.print(format, options))
    }

    /// Renders the dump and accounts for every node. This reads the XML again, for the attributes that pruning ignores.
    pub fn trace(&self, format: Format, options: &Options) -> Trace {
        let output = self.print(format, options);
        let stats = stats(self, format, &output);
        let nodes = traced_nodes(self.xml(), &self.tree, &output.fates);
        Trace { output: output.text, lines: output.lines, nodes, stats }
    }
}

fn stats(dump: &Dump, format: Format, output: &Output) -> Stats {
    let count = |wanted: Option<Step>| {
        let step = |fate: &Fate| match fate {
            Fate::Kept { .. } => None,
            Fate::Merged { .. } => Some(Step::Merge),
            Fate::Removed(reason) => Some(reason.step()),
        };
        output.fates.iter().filter(|fate| step(fate) == wanted).count()
    };
    Stats {
        nodes_in: output.fates.len(),
        nodes_out: count(None),
        bytes_in: dump.input_bytes,
        bytes_out: output.text.len(),
        steps: format.steps().iter().map(|&step| StepCount { step, removed: count(Some(step)) }).collect(),
    }
}

fn traced_nodes(xml: &str, tree: &Tree, fates: &[Fate]) -> Vec<TracedNode> {
    let document = roxmltree::Document::parse(xml).expect("a dump keeps only XML that has been parsed");
    let mut nodes: Vec<TracedNode> = Vec::with_capacity(fates.len());
    for ((element, node), &fate) in tree::views(&document).zip(&tree.nodes).zip(fates) {
        nodes.push(TracedNode {
            parent: node.parent,
            depth: node.parent.map_or(0, |parent| nodes[parent].depth + 1),
            class: tree.str(node.class).to_owned(),
            attributes: element.attributes().map(|a| (a.name().to_owned(), a.value().to_owned())).collect(),
            bounds: node.bounds,
            fate,
        });
    }
    nodes
}
