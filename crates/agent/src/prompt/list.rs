//! The screen's elements as a prompt lists them, and the way back from a box that a model has copied.

use tapwright_screen::{Dump, Format, Options, Rect};

use crate::Profile;
use crate::reply::space::{Numbers, Space};

/// The `mobilerl` tree for that profile and `compact` for the others, with boxes in `space`.
pub fn render(dump: &Dump, space: Space) -> String {
    let has_tree = space.profile == Profile::MobileRl;
    if space.is_relative() {
        return dump.render(if has_tree { Format::MobileRl } else { Format::Compact }, &Options::default());
    }
    if has_tree {
        let line = |(line, bounds): (String, Option<Rect>)| match bounds.zip(line.rsplit_once('[')) {
            Some((bounds, (words, _))) => format!("{words}{}\n", space.write(bounds)),
            None => line + "\n",
        };
        return tree(dump).into_iter().map(line).collect::<String>().replacen("999x999", &space.extent.to_string(), 1);
    }
    let list = dump.render(Format::Compact, &Options::default());
    let line = |(line, bounds): (&str, Rect)| match line.split_once('[').zip(line.split_once(']')) {
        Some(((indent, _), (_, words))) if indent.trim().is_empty() => {
            format!("{indent}{}{words}\n", space.write(bounds))
        }
        // A toast has no box.
        _ => format!("{line}\n"),
    };
    list.lines().zip(dump.as_elements().iter().map(|element| element.bounds)).map(line).collect()
}

/// The pixels of the element that the list shows with just these numbers, which rounding would lose.
pub fn copied(numbers: Numbers, dump: &Dump, space: Space) -> Option<Rect> {
    if numbers[..2] == numbers[2..] {
        return None;
    }
    let edges = numbers.map(|number| if space.is_relative() && number == 1000.0 { 999.0 } else { number });
    let listed = if space.is_relative() { Space::relative(space.screen) } else { space };
    let is_it = |bounds: &Rect| listed.write(*bounds).0.map(f64::from) == edges;
    let in_tree = || {
        // MobileRL's own tree truncates, does not clip, and leaves some boxes in pixels.
        let printed = [numbers, edges].map(|[left, top, right, bottom]| format!("[{left},{top},{right},{bottom}]"));
        let shows = |line: &str, bounds: &Rect| match space.is_relative() {
            true => printed.iter().any(|it| line.ends_with(it)),
            false => is_it(bounds),
        };
        let found = tree(dump).into_iter().rev().find_map(|(line, bounds)| bounds.filter(|it| shows(&line, it)));
        found?.intersection(space.screen.to_rect())
    };
    let in_compact = || dump.as_elements().iter().map(|element| element.bounds).rfind(is_it);
    (space.profile == Profile::MobileRl).then(in_tree).flatten().or_else(in_compact)
}

/// Each line of the `mobilerl` tree, with its node's pixels if it ends with that node's box.
fn tree(dump: &Dump) -> Vec<(String, Option<Rect>)> {
    let trace = dump.trace(Format::MobileRl, &Options::default());
    let bounds = |at: usize| {
        // A label can take several lines.
        let node = trace.lines[at].filter(|&node| trace.lines.get(at + 1) != Some(&Some(node)))?;
        trace.nodes[node].bounds
    };
    trace.output.split_terminator('\n').enumerate().map(|(at, line)| (line.to_owned(), bounds(at))).collect()
}
