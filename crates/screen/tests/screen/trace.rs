//! The account of each node.

use tapwright_screen::{Dump, Fate, Format, Options, Reason, Step};

use crate::support::screen;

#[test]
fn every_node_has_its_attributes_and_a_fate() {
    let xml = screen(
        r#"
        View 0,0,999,99 clickable package="org.example"
          TextView 0,0,99,99 text="Open"
          TextView 0,1000,99,1099 text="Gone""#,
    );
    let trace = Dump::parse(&xml).unwrap().trace(Format::Compact, &Options::default());
    let nodes: Vec<_> = trace.nodes.iter().map(|node| (node.parent, node.depth, node.fate)).collect();
    let expected = [
        (None, 0, Fate::Removed(Reason::NothingToUse)),
        (Some(0), 1, Fate::Kept { line: 0 }),
        (Some(1), 2, Fate::Merged { into: 1 }),
        (Some(1), 2, Fate::Removed(Reason::OffScreen)),
    ];
    assert_eq!(nodes, expected);
    assert_eq!(trace.lines, [Some(1)]);
    assert_eq!(trace.nodes[1].attributes.last(), Some(&("package".into(), "org.example".into())));
    let steps: Vec<_> = trace.stats.steps.iter().map(|count| (count.step, count.removed)).collect();
    assert_eq!(steps, [(Step::Visibility, 1), (Step::Function, 1), (Step::Merge, 1)]);
    assert_eq!((trace.stats.bytes_in, trace.stats.bytes_out), (xml.len(), trace.output.len()));
}
