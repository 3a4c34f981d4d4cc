//! A dump of all windows. They come in no order, and from every display.

use roxmltree::{Document, Node};
use tapwright_screen::Dump;

use super::output::{DumpFailure, parse_dump};

pub const SYSTEM_UI: &str = "com.android.systemui";

pub fn parse(xml: &str) -> Result<Dump, DumpFailure> {
    let dump = arranged(parse_dump(xml)?, None);
    if is_hidden(dump.xml()) { Err(DumpFailure::Hidden) } else { Ok(dump) }
}

/// Whether there are windows besides the system's, and none of them has a size or content.
fn is_hidden(xml: &str) -> bool {
    const NO_SIZE: &str = "[0,0][0,0]";
    let Some(document) = xml.contains(NO_SIZE).then(|| Document::parse(xml).ok()).flatten() else { return false };
    let windows = document.root_element().children().filter(Node::is_element);
    let mut apps = windows.filter(|window| package_of(window) != Some(SYSTEM_UI)).peekable();
    apps.peek().is_some()
        && apps.all(|it| it.attribute("bounds") == Some(NO_SIZE) && it.first_element_child().is_none())
}

fn package_of<'a>(window: &Node<'a, '_>) -> Option<&'a str> {
    window.descendants().find_map(|node| node.attribute("package"))
}

/// The windows of the main display: first those of the `focused` package, as in a plain dump, and last the system's.
pub fn arranged(dump: Dump, focused: Option<&str>) -> Dump {
    arranged_xml(dump.xml(), focused).and_then(|xml| Dump::parse(&xml).ok()).unwrap_or(dump)
}

/// `None` if they are so already.
fn arranged_xml(xml: &str, focused: Option<&str>) -> Option<String> {
    let document = Document::parse(xml).ok()?;
    let all = Vec::from_iter(document.root_element().children().filter(Node::is_element));
    let mut windows = all.clone();
    windows.retain(|window| window.attribute("display-id").is_none_or(|id| id == "0"));
    windows.sort_by_key(|window| {
        let package = package_of(window);
        (focused.is_none() || package != focused, package == Some(SYSTEM_UI))
    });
    let (head, tail) = (&xml[..all.first()?.range().start], &xml[all.last()?.range().end..]);
    let body = windows.iter().map(|window| &xml[window.range()]);
    (windows != all).then(|| [head].into_iter().chain(body).chain([tail]).collect())
}
