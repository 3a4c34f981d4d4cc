//! Short ways to write dumps, and the checks that several suites share.

use std::collections::HashSet;

use tapwright_screen::{Dump, Element, Fate, Flag, Format, Options, Rect};

pub const CLEAN: &str = include_str!("../quirks/clean.xml");
pub const CLEAN_APPIUM: &str = include_str!("../quirks/clean-appium.xml");

/// A dump of a 999x999 screen, where pixels and 0-999 coincide. See [`nodes`] for `outline`.
pub fn screen(outline: &str) -> String {
    format!(r#"<hierarchy><node class="FrameLayout" bounds="[0,0][999,999]">{}</node></hierarchy>"#, nodes(outline))
}

/// XML from one line a node, nested by indentation: `Button 0,0,100,50 clickable text="OK"`. A bare word is true.
pub fn nodes(outline: &str) -> String {
    let mut xml = String::new();
    let mut open: Vec<usize> = Vec::new();
    for line in outline.lines().filter(|line| !line.trim().is_empty()) {
        let indent = line.len() - line.trim_start().len();
        while open.pop_if(|last| *last >= indent).is_some() {
            xml += "</node>";
        }
        open.push(indent);
        let valued = line.find('=').and_then(|equals| line[..equals].rfind(' ')).unwrap_or(line.len());
        let mut words = line[..valued].split_whitespace();
        xml += &format!(r#"<node class="android.widget.{}""#, words.next().unwrap());
        if let [left, top, right, bottom] = words.next().unwrap().split(',').collect::<Vec<_>>()[..] {
            xml += &format!(r#" bounds="[{left},{top}][{right},{bottom}]""#);
        }
        xml.extend(words.map(|flag| format!(r#" {flag}="true""#)));
        xml += &format!("{}>", &line[valued..]);
    }
    xml + &"</node>".repeat(open.len())
}

pub fn render(xml: &str, format: Format) -> String {
    Dump::parse(xml).unwrap().render(format, &Options::default())
}

#[track_caller]
pub fn assert_lines(output: &str, expected: &[&str]) {
    assert_eq!(output.lines().collect::<Vec<_>>(), expected);
}

/// Android-Lab's ids are random, so its expected output has `[nHHHH]` for each.
pub fn mask_ids(output: &str) -> String {
    let mask = |line: &str| match line.split_once("[n") {
        Some((indent, rest)) if u16::from_str_radix(&rest[..4], 16).is_ok() => format!("{indent}[nHHHH{}", &rest[4..]),
        _ => line.to_owned(),
    };
    output.split_inclusive('\n').map(mask).collect()
}

/// Checks `compact` against the XML, read here without the pruner's help.
pub fn assert_nothing_usable_is_lost(dump: &Dump) {
    let document = roxmltree::Document::parse(dump.xml()).unwrap();
    let elements = dump.elements();
    let compact = dump.render(Format::Compact, &Options::default());
    assert_eq!(compact.lines().count(), elements.len());
    let (width, height) = (dump.screen().width as i32, dump.screen().height as i32);
    let is_icon = |c: char| matches!(c, '\u{e000}'..='\u{f8ff}' | '\u{f0000}'..);
    let words =
        |text: &str| text.split(|c: char| c.is_whitespace() || c.is_control() || is_icon(c)).collect::<String>();

    for node in document.descendants().filter(|node| !node.has_tag_name("window")) {
        let Some(bounds) = node.attribute("bounds") else { continue };
        let edges: Vec<i32> = bounds.split(['[', ']', ',']).filter_map(|edge| edge.parse().ok()).collect();
        let visible = Rect::new(edges[0].max(0), edges[1].max(0), edges[2].min(width), edges[3].min(height));
        let says = |name, value| node.attribute(name) == Some(value);
        if visible.width() <= 0
            || visible.height() <= 0
            || says("displayed", "false")
            || says("visible-to-user", "false")
        {
            continue;
        }

        let mut flags: Vec<Flag> = [
            (says("clickable", "true"), Flag::Clickable),
            (says("long-clickable", "true"), Flag::LongClickable),
            (says("scrollable", "true"), Flag::Scrollable),
            (node.attribute("class").is_some_and(|class| class.ends_with("EditText")), Flag::Editable),
            (says("checked", "true"), Flag::Checked),
            (says("checkable", "true") && !says("checked", "true"), Flag::Unchecked),
        ]
        .into_iter()
        .filter_map(|(holds, flag)| holds.then_some(flag))
        .collect();
        if !flags.is_empty() {
            flags.extend(says("enabled", "false").then_some(Flag::Disabled));
            let found = elements.iter().any(|e| e.bounds == visible && flags.iter().all(|&flag| e.flags.has(flag)));
            assert!(found, "lost {flags:?} at {bounds}:\n{compact}");
        }

        for text in ["text", "content-desc", "hint"].into_iter().filter_map(|name| node.attribute(name)) {
            let mut there = elements.iter().zip(compact.lines()).filter(|(e, _)| e.bounds.holds(visible.centre()));
            let has_it = |e: &Element| e.value.as_deref() == Some(text) || words(&e.text).contains(&words(text));
            let found = there.any(|(e, line)| line.ends_with(&e.text) && has_it(e));
            assert!(found || words(text).is_empty(), "lost {text:?} at {bounds}:\n{compact}");
        }
    }
}

/// Checks that lines, fates and totals tell one story, in every format.
pub fn assert_traces_agree(dump: &Dump, options: &Options) {
    for &format in Format::ALL {
        let trace = dump.trace(format, options);
        assert_eq!(trace.output, dump.render(format, options));
        assert_eq!(trace.lines.len(), trace.output.lines().count(), "{format}");
        for (index, node) in trace.nodes.iter().enumerate() {
            let first_line = trace.lines.iter().position(|&line| line == Some(index));
            match node.fate {
                Fate::Kept { line } => assert_eq!(first_line, Some(line), "{format}"),
                Fate::Merged { into } => {
                    assert!(first_line.is_none() && matches!(trace.nodes[into].fate, Fate::Kept { .. }), "{format}");
                }
                Fate::Removed(_) => assert_eq!(first_line, None, "{format}"),
            }
        }
        let stats = trace.stats;
        assert_eq!(stats.nodes_out, trace.lines.iter().flatten().collect::<HashSet<_>>().len(), "{format}");
        assert_eq!(stats.nodes_out + stats.steps.iter().map(|step| step.removed).sum::<usize>(), trace.nodes.len());
    }
}
