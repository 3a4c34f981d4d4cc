//! The `pruner` bundle: one dump, pruned, and the questions that the page asks about it.
//!
//! `www/src/pruner/types.ts` declares the same shapes for TypeScript.

mod attributes;
mod locators;
mod report;

use serde::{Deserialize, Serialize};
use tapwright_screen::{Dump, Element, Error, Flag, MAX_BYTES, Options, Rect, Trace};
use wasm_bindgen::prelude::*;

use crate::to_js;
use locators::Locator;
use report::Report;

/// The page's controls.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Settings {
    format: String,
    remain_nodes: bool,
    no_bounds: bool,
    /// `WIDTHxHEIGHT`, or empty for the dump's own size.
    screen: String,
}

#[derive(Serialize)]
struct Details<'a> {
    attributes: &'a [(String, String)],
    locators: Vec<Locator>,
}

/// A dump and what one format made of it. A node is named by its index in document order.
#[wasm_bindgen]
pub struct Inspection {
    dump: Dump,
    trace: Trace,
    /// What a policy chooses from.
    elements: Vec<Element>,
}

#[wasm_bindgen]
impl Inspection {
    /// Prunes text. The browser decodes files, since `Dump::from_bytes` would take the bundle past its budget.
    #[wasm_bindgen(js_name = fromText)]
    pub fn from_text(text: &str, settings: JsValue) -> Result<Self, JsError> {
        Self::new(Dump::parse(text)?, settings)
    }

    /// Everything that the three views draw.
    pub fn report(&self) -> Result<JsValue, JsError> {
        to_js(&Report::new(&self.dump, &self.trace, &self.elements))
    }

    /// The dump alone, as well-formed XML.
    pub fn xml(&self) -> String {
        self.dump.xml().to_owned()
    }

    /// A node's attributes and locators, or `null` if there is no such node.
    pub fn details(&self, node: usize) -> Result<JsValue, JsError> {
        let nodes = &self.trace.nodes;
        to_js(
            &nodes
                .get(node)
                .map(|found| Details { attributes: &found.attributes, locators: locators::of(nodes, node) }),
        )
    }

    /// The nodes that hold `query`, in any letter case.
    pub fn search(&self, query: &str) -> Vec<usize> {
        let query = attributes::as_typed(query);
        let nodes = self.trace.nodes.iter().enumerate();
        nodes.filter(|(_, node)| attributes::mention(node, &query)).map(|(index, _)| index).collect()
    }

    /// The node of the element that an action names by this box.
    #[wasm_bindgen(js_name = nodeAt)]
    pub fn node_at(&self, left: i32, top: i32, right: i32, bottom: i32) -> Option<usize> {
        let distance = |to: Rect| {
            let edges = [(to.left, left), (to.top, top), (to.right, right), (to.bottom, bottom)];
            edges.into_iter().map(|(one, other)| one.abs_diff(other)).fold(0, u32::max)
        };
        // A box that has been through 0-999 comes back a pixel or two off.
        let screen = self.dump.screen();
        let slack = screen.width.max(screen.height).div_ceil(999);
        // Of elements with the same box, a touch reaches the innermost that is on top and takes it.
        let rank = |element: &&Element| {
            (distance(element.bounds), element.flags.has(Flag::Covered), !element.flags.has(Flag::Clickable))
        };
        let inner_first = self.elements.iter().rev().filter(|element| distance(element.bounds) <= slack);
        inner_first.min_by_key(rank).map(|element| element.node)
    }
}

impl Inspection {
    fn new(mut dump: Dump, settings: JsValue) -> Result<Self, JsError> {
        let Settings { format, remain_nodes, no_bounds, screen } = serde_wasm_bindgen::from_value(settings)?;
        if !screen.is_empty() {
            let size = screen.parse().map_err(|error| JsError::new(&format!("the Size field is wrong: {error}")))?;
            dump = dump.with_screen(size);
        }
        let trace = dump.trace(format.parse()?, &Options::default().remain_nodes(remain_nodes).no_bounds(no_bounds));
        Ok(Self { elements: dump.elements(), dump, trace })
    }
}

/// Refuses a file by its size, so that the page need not read it. The size may be past what a `usize` holds.
#[wasm_bindgen(js_name = checkSize)]
pub fn check_size(bytes: f64) -> Result<(), JsError> {
    if bytes > MAX_BYTES as f64 { Err(Error::TooLarge.into()) } else { Ok(()) }
}
