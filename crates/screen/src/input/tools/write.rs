//! Writes a hierarchy as uiautomator's XML, a node a line.

use std::collections::HashMap;
use std::fmt::Write;

use super::literal::{Cause, Fault, Value};
use super::shape::{Hierarchy, Tool};
use super::view::{self, View};
use crate::input::mend::push_character;
use crate::{MAX_DEPTH, Rect};

enum Task<'a> {
    Open {
        node: Value<'a>,
        /// Its place among its siblings in drawing order, from 1, where that is not their order in the file.
        layer: Option<usize>,
        /// An ancestor is not drawn, and so neither is this node.
        is_gone: bool,
    },
    Close,
}

pub(super) fn xml(hierarchy: &Hierarchy<'_>) -> Result<String, Fault> {
    let tool = hierarchy.tool;
    let mut xml = format!("<hierarchy source=\"{}\"", tool.name());
    if let Some((width, height)) = hierarchy.screen {
        let _ = write!(xml, " width=\"{width}\" height=\"{height}\"");
    }
    xml.push_str(if tool == Tool::AndroidWorld { " flat=\"true\">\n" } else { ">\n" });

    let mut links = Links::new(hierarchy);
    let roots = links.roots(&hierarchy.roots);
    let mut tasks: Vec<_> =
        roots.into_iter().rev().map(|node| Task::Open { node, layer: None, is_gone: false }).collect();
    let mut depth = 0;
    while let Some(task) = tasks.pop() {
        let Task::Open { node, layer, is_gone } = task else {
            xml.push_str("</node>\n");
            depth -= 1;
            continue;
        };
        let children = links.children(node)?;
        let mut view = View::new(node, tool);
        let is_gone = is_gone || matches!(node.get("visibility").and_then(Value::string), Some("gone" | "invisible"));
        if is_gone {
            view.hide();
        }
        // HarmonyOS marks every ancestor of the focused node too.
        if tool == Tool::HarmonyOs && view.is_focused() && children.iter().any(|&c| View::new(c, tool).is_focused()) {
            view.unfocus();
        }
        let is_wrapper = view.is_wrapper(tool);
        if !is_wrapper {
            if depth == MAX_DEPTH {
                return Err(Fault(Cause::TooDeep, node.offset()));
            }
            if tool == Tool::Maestro && depth == 0 {
                view.set_package(package_in_ids(node));
            }
            start_tag(&mut xml, &view, layer);
            xml.push_str(if children.is_empty() { "/>\n" } else { ">\n" });
            if !children.is_empty() {
                depth += 1;
                tasks.push(Task::Close);
            }
        }
        let layers = if tool == Tool::HarmonyOs && !is_wrapper { layers(&children) } else { Vec::new() };
        let open = |(position, node)| Task::Open { node, layer: layers.get(position).copied(), is_gone };
        tasks.extend(children.into_iter().enumerate().rev().map(open));
    }
    links.check_all_were_reached(&hierarchy.roots)?;
    Ok(xml + "</hierarchy>")
}

fn start_tag(xml: &mut String, view: &View<'_>, layer: Option<usize>) {
    xml.push_str("<node");
    for (name, value) in view.attributes().filter(|&(name, _)| layer.is_none() || name != "drawing-order") {
        xml.extend([" ", name, "=\""]);
        value.chars().for_each(|character| push_character(xml, character));
        xml.push('"');
    }
    if let Some(layer) = layer {
        let _ = write!(xml, " drawing-order=\"{layer}\"");
    }
    if let Some(Rect { left, top, right, bottom }) = view.bounds {
        let _ = write!(xml, " bounds=\"[{left},{top}][{right},{bottom}]\"");
    }
}

/// Maestro leaves out a window's package, which tells a keyboard from an app. The ids inside it start with that.
fn package_in_ids(window: Value<'_>) -> &str {
    let (mut stack, mut package) = (vec![window], "");
    while let Some(node) = stack.pop().filter(|_| matches!(package, "" | "android")) {
        let id = view::fields(node).get("resource-id").or(node.get("rid")).and_then(Value::string);
        package = id.and_then(|id| id.split_once(":id/")).map_or(package, |(package, _)| package);
        stack.extend(listed_children(node));
    }
    package
}

/// Each sibling's place in drawing order, if `zIndex` changes that order.
fn layers(siblings: &[Value<'_>]) -> Vec<usize> {
    let z_index = |node| view::fields(node).get("zIndex").and_then(Value::number).unwrap_or(0.0) as i32;
    // The same order without a sign, so that the pruner needs no second sorting routine.
    let key = |node| (z_index(node).cast_unsigned() ^ (1 << 31)) as usize;
    let mut order: Vec<(usize, usize)> = siblings.iter().map(|&node| key(node)).zip(0..).collect();
    if order.is_sorted() {
        return Vec::new();
    }
    order.sort_unstable();
    let mut layers = vec![0; order.len()];
    for (layer, (_, position)) in order.into_iter().enumerate() {
        layers[position] = layer + 1;
    }
    layers
}

/// Finds a node's children, which DroidBot names by their numbers in its list and other tools nest.
struct Links<'a> {
    /// DroidBot's views that are still to be written.
    unwritten: HashMap<i32, Option<Value<'a>>>,
}

impl<'a> Links<'a> {
    fn new(hierarchy: &Hierarchy<'a>) -> Self {
        let views = if hierarchy.tool == Tool::DroidBot { &hierarchy.roots[..] } else { &[] };
        Self { unwritten: numbered(views).map(|(number, view)| (number, Some(view))).collect() }
    }

    /// Those of `nodes` that are nobody's child.
    fn roots(&self, nodes: &[Value<'a>]) -> Vec<Value<'a>> {
        let mut roots = self.unwritten.clone();
        for child in nodes.iter().flat_map(|&node| listed_children(node)).filter_map(Value::number) {
            roots.insert(child as i32, None);
        }
        let is_root = |number| self.unwritten.is_empty() || roots.get(&number).is_some_and(Option::is_some);
        numbered(nodes).filter(|&(number, _)| is_root(number)).map(|(_, node)| node).collect()
    }

    fn children(&mut self, node: Value<'a>) -> Result<Vec<Value<'a>>, Fault> {
        let mut children = Vec::new();
        for child in listed_children(node) {
            let fault = |cause| Err(Fault(cause, node.offset()));
            match child.number().filter(|_| !self.unwritten.is_empty()) {
                Some(number) => match self.unwritten.get_mut(&(number as i32)).map(Option::take) {
                    Some(Some(view)) => children.push(view),
                    Some(None) => return fault(Cause::Inconsistent("a view is listed as a child twice")),
                    None => return fault(Cause::Missing("a view has a child that is not in the list")),
                },
                // Rico has `null` for a child that it could not read.
                None => children.extend(child.is_object().then_some(child)),
            }
        }
        Ok(children)
    }

    /// A view that is a child and was not reached from a root is its own ancestor.
    fn check_all_were_reached(&self, nodes: &[Value<'a>]) -> Result<(), Fault> {
        let mut children = nodes.iter().flat_map(|&node| listed_children(node)).filter_map(Value::number);
        match children.find_map(|number| *self.unwritten.get(&(number as i32))?) {
            Some(view) => Err(Fault(Cause::Inconsistent("a view is its own ancestor"), view.offset())),
            None => Ok(()),
        }
    }
}

fn numbered<'a>(views: &[Value<'a>]) -> impl Iterator<Item = (i32, Value<'a>)> {
    let number =
        |position, view: Value<'_>| view.get("temp_id").and_then(Value::number).map_or(position, |id| id as i32);
    (0..).zip(views).filter(|(_, view)| view.is_object()).map(move |(position, &view)| (number(position, view), view))
}

fn listed_children(node: Value<'_>) -> impl Iterator<Item = Value<'_>> {
    node.get("children").or(node.get("c")).into_iter().flat_map(Value::items)
}
