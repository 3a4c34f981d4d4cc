//! The three published steps.

use tapwright_screen::{Dump, Format, Options};

use crate::support::{assert_lines, nodes, render, screen};

#[test]
fn the_published_example() {
    let outline = "FrameLayout 0,0,1080,2400\n TextView 221,1095,858,1222 text=\"Audio Recorder\" index=\"3\"";
    let xml = format!("<hierarchy>{}</hierarchy>", nodes(outline));
    assert_eq!(render(&xml, Format::default()), "TextView;;Audio Recorder;[221,1095][858,1222]\n");
}

#[test]
fn nodes_need_a_flag_or_text_and_indent_by_kept_ancestors() {
    let xml = screen(
        r#"
        ScrollView 0,0,999,999 scrollable focusable
          LinearLayout 0,0,999,500 focused enabled
            Switch 0,0,99,99 checkable checked text="On" content-desc="Wi-Fi&#10;switch"
            ImageView 0,0,99,99 text="Logo" content-desc="Logo"
            ImageView 0,0,99,99"#,
    );
    assert_lines(
        &render(&xml, Format::Paper),
        &[
            "ScrollView;focusable scrollable;;[0,0][999,999]",
            "  Switch;checkable checked;On Wi-Fi switch;[0,0][99,99]",
            "  ImageView;;Logo;[0,0][99,99]",
        ],
    );
}

#[test]
fn nodes_must_lie_inside_the_screen_and_a_valid_parent() {
    let xml = screen(
        r#"
        View 0,0,500,500
          View 0,0,500,500 text="edges"
          View 0,0,501,500 text="past parent"
        View 0,600,999,-900
          View 0,700,99,799 text="bad parent"
          View -1,700,99,799 text="past screen"
        View none
          View 0,800,99,899 text="no parent box""#,
    );
    let kept =
        ["View;;edges;[0,0][500,500]", "View;;bad parent;[0,700][99,799]", "View;;no parent box;[0,800][99,899]"];
    assert_lines(&render(&xml, Format::Paper), &kept);
    let all = Dump::parse(&xml).unwrap().render(Format::Paper, &Options::default().remain_nodes(true));
    assert_lines(
        &all,
        &[kept[0], "View;;past parent;[0,0][501,500]", kept[1], "View;;past screen;[-1,700][99,799]", kept[2]],
    );
}

#[test]
fn a_node_with_an_empty_or_inverted_box_is_dropped_whatever_it_holds() {
    let xml = screen("Button 0,0,0,0 clickable text=\"empty\"\nButton 0,500,99,400 clickable text=\"inverted\"");
    assert_eq!(render(&xml, Format::Paper), "");
}

#[test]
fn a_password_is_dots_where_the_dump_says_that_its_field_has_no_hint() {
    for (text, hint, printed) in [
        ("hunter2", r#"hint="""#, ";•••••••;"),
        ("password1", r#"hint="""#, ";•••••••••;"),
        ("Your password", r#"hint="""#, ";Your password;"),
        ("Secret word", "", ";Secret word;"),
    ] {
        let xml = format!(r#"<hierarchy><node text="{text}" {hint} password="true" bounds="[0,0][9,9]"/></hierarchy>"#);
        assert!(render(&xml, Format::Paper).contains(printed), "{text}");
    }
}
