//! Size and depth.

use tapwright_screen::{Dump, Error, Format, MAX_BYTES, MAX_DEPTH, Options};

fn nest(levels: usize, attributes: &str) -> String {
    let open = format!(r#"<node {attributes} bounds="[0,0][99,99]">"#);
    format!("<hierarchy>{}{}</hierarchy>", open.repeat(levels), "</node>".repeat(levels))
}

#[test]
fn the_deepest_dump_needs_a_small_fraction_of_the_wasm_stack() {
    let work = || {
        // The raw `&` sends one of them through the mender.
        for attributes in [r#"clickable="true""#, r#"focusable="true" text="&""#] {
            let dump = Dump::parse(&nest(MAX_DEPTH, attributes).replacen("[99,99]", "[999,999]", 1)).unwrap();
            for &format in Format::ALL {
                assert_eq!(dump.trace(format, &Options::default()).nodes.len(), MAX_DEPTH);
            }
        }
    };
    std::thread::Builder::new().stack_size(96 << 10).spawn(work).unwrap().join().unwrap();
}

#[test]
fn indentation_stops_at_32_levels() {
    let dump = Dump::parse(&nest(40, r#"clickable="true""#)).unwrap();
    for (format, width) in [(Format::Paper, 2), (Format::Compact, 1)] {
        let indents: Vec<_> =
            dump.render(format, &Options::default()).lines().map(|l| l.len() - l.trim_start().len()).collect();
        assert_eq!(indents, (0..40).map(|level| width * level.min(32)).collect::<Vec<_>>());
    }
}

#[test]
fn deeper_is_refused() {
    for (levels, attributes) in
        [(MAX_DEPTH + 1, ""), (MAX_DEPTH + 1, r#"text="&""#), (50_000, ""), (50_000, r#"text="&""#)]
    {
        assert!(matches!(Dump::parse(&nest(levels, attributes)), Err(Error::TooDeep(_))), "{levels} {attributes}");
    }
}

#[test]
fn larger_is_refused() {
    let text = " ".repeat(MAX_BYTES + 1);
    assert_eq!(Dump::parse(&text).unwrap_err(), Error::TooLarge);
    assert_eq!(Dump::from_bytes(text.as_bytes()).unwrap_err(), Error::TooLarge);
}

#[test]
fn a_deep_nest_is_refused_before_it_is_parsed() {
    // A fault at the bottom changes nothing, not even the position, because reading stops at the limit.
    let tags = |tail| format!("<hierarchy>{}{tail}{}</hierarchy>", "<a>".repeat(200_000), "</a>".repeat(200_000));
    let error = Dump::parse(&tags("")).unwrap_err();
    assert!(matches!(error, Error::TooDeep(_)), "{error}");
    assert_eq!(error, Dump::parse(&tags("<broken")).unwrap_err());
}

#[test]
fn namespaces_never_reach_the_parser_in_bulk() {
    let declared = |count| (0..count).map(|n| format!(r#"xmlns:a{n}="u{n}" "#)).collect::<String>() + r#"text="a""#;
    let error = Dump::parse(&nest(1, &declared(30_000))).unwrap_err();
    assert!(error.to_string().contains("more than 200 attributes"), "{error}");
    let dump = Dump::parse(&nest(3, &declared(100))).unwrap();
    assert_eq!((dump.elements().len(), dump.xml().contains("xmlns:")), (3, false));
}
