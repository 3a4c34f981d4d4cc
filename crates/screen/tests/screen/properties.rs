//! What holds for any screen and any input. The seed is fixed, so a failure repeats.

use proptest::prelude::*;
use proptest::sample::{Index, select, subsequence};
use proptest::test_runner::RngSeed;
use tapwright_screen::{Dump, Format, Options};

use crate::support::{CLEAN, CLEAN_APPIUM, assert_nothing_usable_is_lost, assert_traces_agree, render, screen};

/// Outlines for [`screen`], with `@` in each place that may hold any text.
fn outline() -> impl Strategy<Value = String> {
    let classes = vec!["View", "TextView", "Button", "EditText", "Switch", "ListView", "WebView", "ImageView"];
    let flags = vec!["clickable", "long-clickable", "scrollable", "checkable", "checked", "selected", "focusable"];
    let values =
        vec![r#"text="@""#, r#"content-desc="a @""#, r#"hint="b""#, r#"enabled="false""#, r#"visible-to-user="false""#];
    let corner = || (-2..11).prop_map(|step| step * 100);
    let side = || prop_oneof![4 => 1..500, 1 => -50..1200];
    let node = (
        0..5_usize,
        select(classes),
        (corner(), corner(), side(), side()),
        subsequence(flags, 0..=2),
        subsequence(values, 0..=2),
    );
    prop::collection::vec(node, 1..30).prop_map(|nodes| {
        let mut corners = [(0, 0); 5];
        let line =
            |(depth, class, (x, y, width, height), flags, values): (usize, _, (i32, i32, i32, i32), Vec<_>, Vec<_>)| {
                // Most nodes start near the one above, so that labels do land in controls.
                let (x, y) = if depth > 0 && width % 4 > 0 {
                    (corners[depth - 1].0 + x / 50, corners[depth - 1].1 + y / 50)
                } else {
                    (x, y)
                };
                corners[depth] = (x, y);
                format!(
                    "{:depth$}{class} {x},{y},{},{} {} {}\n",
                    "",
                    x + width,
                    y + height,
                    flags.join(" "),
                    values.join(" ")
                )
            };
        nodes.into_iter().map(line).collect()
    })
}

fn awkward_text() -> impl Strategy<Value = String> {
    let pieces = vec![
        "\n",
        "\r",
        "\u{2028}",
        "\u{85}",
        "\u{b}",
        "\"",
        "'",
        "\\",
        "\\n",
        "\\\"",
        "&",
        "&lt;",
        " | ",
        ": ",
        "[0,0,9,9] click",
        "<hierarchy ",
        "</hierarchy>",
        "<node text=\"",
        "/>",
        "<?xml",
        "...",
        "ERROR: could not get idle state.",
    ];
    let piece = prop_oneof![select(pieces).prop_map(String::from), any::<char>().prop_map(String::from)];
    prop::collection::vec(piece, 0..6).prop_map(|pieces| format!("x{}", pieces.concat()))
}

/// As Android's serialiser does.
fn escaped(text: &str) -> String {
    let escape = |c: char| match c {
        '<' => "&lt;".to_owned(),
        '>' => "&gt;".to_owned(),
        '&' | '"' | ..' ' => format!("&#{};", u32::from(c)),
        _ => c.to_string(),
    };
    text.chars().map(escape).collect()
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(2), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn compact_keeps_everything_usable(outline in outline(), remain_nodes: bool) {
        let numbered: String = outline.split('@').enumerate().map(|(n, piece)| format!("{piece}{}", if piece.ends_with('\n') { String::new() } else { n.to_string() })).collect();
        let dump = Dump::parse(&screen(&numbered)).unwrap();
        assert_nothing_usable_is_lost(&dump);
        assert_traces_agree(&dump, &Options::default().remain_nodes(remain_nodes));
    }

    #[test]
    fn no_text_changes_the_structure(outline in outline(), text in awkward_text(), before in select(vec!["", "$ cat d.xml\n"])) {
        let xml = screen(&outline);
        let awkward = Dump::parse(&format!("{before}{}", xml.replace('@', &escaped(&text)))).unwrap();
        let fields = |output: String| {
            let lines = output.split(['\n', '\r', '\u{b}', '\u{c}', '\u{85}', '\u{2028}', '\u{2029}']);
            lines.map(|line| line.split(':').next().unwrap().to_owned()).collect::<Vec<_>>()
        };
        prop_assert_eq!(fields(awkward.render(Format::Compact, &Options::default())), fields(render(&xml, Format::Compact)));
        prop_assert_eq!(fields(awkward.render(Format::Paper, &Options::default())).len(), fields(render(&xml, Format::Paper)).len());
        let mut warnings = Dump::parse(&xml).unwrap().warnings().to_vec();
        warnings.extend((xml.contains('@') && escaped(&text).contains('\u{fffd}')).then_some(tapwright_screen::Warning::Encoding));
        prop_assert_eq!(awkward.warnings(), warnings);
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 3000, rng_seed: RngSeed::Fixed(3), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn damaged_input_never_panics(
        sample in select(vec![CLEAN, CLEAN_APPIUM, include_str!("../quirks/json-webdriver.json"), include_str!("../quirks/python-bytes-repr.txt"), include_str!("../quirks/windows-format.xml")]),
        prefix in select(vec!["", "12:00:01 é: "]),
        edits in prop::collection::vec((any::<Index>(), 0..40_usize, select(vec![
            &b""[..], b"<", b">", b"\"", b"'", b"\\", b"\\u", b"\\x", b"&", b"&#", b"\n", b"\n12:00:02 \xc3\xa9: ", b"\x1b[", b"\xff", b"\0", "é“😀".as_bytes(),
            b"<hierarchy>", b"</hierarchy>", b"<displays>", b"<?xml", b"<!--", b"-", b"99999999999", b"Killed",
        ])), 1..5),
    ) {
        let mut bytes = [prefix, sample].concat().into_bytes();
        for (at, length, new) in edits {
            let start = at.index(bytes.len());
            bytes.splice(start..bytes.len().min(start + length.saturating_sub(20)), new.iter().copied());
        }
        match Dump::from_bytes(&bytes) {
            Ok(dump) => assert_traces_agree(&dump, &Options::default()),
            Err(error) => prop_assert!(!error.to_string().contains(char::is_control), "{:?}", error),
        }
    }
}

#[test]
fn extreme_boxes_never_overflow() {
    let edges = ["-99999999999", "-2147483648", "0", "1", "2147483647", "99999999999"];
    for (low, high) in edges.into_iter().flat_map(|low| edges.map(|high| (low, high))) {
        let node =
            format!(r#"<node clickable="true" displayed="true" text="a" bounds="[{low},{low}][{high},{high}]">"#);
        let xml = format!(r#"<hierarchy>{node}{node}</node></node><node bounds="[0,0][1,1]"/></hierarchy>"#);
        for remain_nodes in [false, true] {
            assert_traces_agree(&Dump::parse(&xml).unwrap(), &Options::default().remain_nodes(remain_nodes));
        }
    }
}
