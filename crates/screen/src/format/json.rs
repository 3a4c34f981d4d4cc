//! The elements of `compact` as one JSON object, with a line for each so that it reads and diffs well.

use serde::Serialize;

use super::Output;
use crate::select::Selection;
use crate::{Size, Warning};

pub(super) fn print(selection: &Selection, screen: Size, warnings: &[Warning]) -> Output {
    let mut output = Output::new(selection.fates.clone());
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
