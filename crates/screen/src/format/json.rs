//! The elements of `compact` as one JSON object, with a line for each so that it reads and diffs well.

use serde::Serialize;

use super::Output;
use crate::select::select;
use crate::tree::Tree;
use crate::{Options, Size, Warning};

pub(super) fn print(tree: &Tree, screen: Size, warnings: &[Warning], options: &Options) -> Output {
    let selection = select(tree, screen, options.remain_nodes);
    let mut output = Output::new(selection.fates);
    output.push(&format!(r#"{{"screen":{},"elements":["#, json(&screen)));
    output.end_line(None);
    for element in &selection.elements {
        output.push(&json(element));
        output.push(if element.id + 1 < selection.elements.len() { "," } else { "" });
        output.end_line(Some(element.node));
    }
    output.push(&format!(r#"],"warnings":{}}}"#, json(&warnings)));
    output.end_line(None);
    output
}

fn json(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("strings, numbers and lists always serialise")
}
