//! What a label tells: values and hints, passwords, toasts, icon fonts and the focus.

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;
use tapwright_screen::{Dump, Flag, Format, Options};

use crate::support::{assert_lines, assert_traces_agree, nodes, render, screen};

const HINTS: &str = include_str!("../screens/hint.xml");

#[track_caller]
fn check(outline: &str, expected: &[&str]) {
    assert_lines(&unboxed(&screen(outline)), expected);
}

/// `compact` without the boxes.
fn unboxed(xml: &str) -> String {
    let output = render(xml, Format::Compact);
    output.lines().map(|line| format!("{}\n", line.split_once(']').unwrap().1.trim_start())).collect()
}

#[test]
fn a_value_stands_before_its_hint() {
    assert_lines(
        &unboxed(HINTS),
        &[
            "click edit: 1 | Quantity (1-10)",
            "click edit: 10 | Quantity (1-10)",
            "click edit empty: Quantity (1-10)",
            "click edit: 5 | Quantity (1-10)",
            "click edit: Paris | City, e.g. Paris",
            "click edit password focused: ••••••••••••• | Password",
            "click: 5 | Rating out of 5",
            "click: 12 | -12 degrees",
        ],
    );
    assert!(render(HINTS, Format::Json).contains(r#""text":"1 | Quantity (1-10)","value":"1","#));
}

#[test]
fn a_text_that_equals_the_hint_is_the_hint_unless_the_dump_says_otherwise() {
    check(
        r#"
        EditText 0,0,99,99 text="Name" hint="Name"
        EditText 0,100,99,199 text="Name" hint="Name" showing-hint="false"
        EditText 0,200,99,299 showing-hint text="Name"
        EditText 0,300,99,399 text="Name"
        TextView 0,400,99,499 clickable text="Date" hint="Date"
        Button 0,500,99,599 clickable hint="Share""#,
        &["edit empty: Name", "edit: Name", "edit empty: Name", "edit: Name", "click empty: Date", "click: Share"],
    );
}

#[test]
fn a_description_stands_for_the_children_that_it_reads_out_and_for_no_others() {
    let row = |description, first, second| {
        format!(
            "View 0,0,999,99 clickable content-desc=\"{description}\"\n TextView 0,0,99,50 text=\"{first}\"\n \
             TextView 0,50,99,99 text=\"{second}\""
        )
    };
    check(&row("Alarm, 7:00", "Alarm", "7:00"), &["click: Alarm, 7:00"]);
    check(&row("Rating out of 5", "Rating", "5"), &["click: Rating out of 5 | 5"]);
    check(&row("1 to 10", "1", "10"), &["click: 1 to 10 | 1 | 10"]);
    check(&row("Turn Wi-Fi On or Off", "Wi-Fi", "Off"), &["click: Turn Wi-Fi On or Off | Wi-Fi | Off"]);
}

#[test]
fn a_password_is_only_in_the_formats_of_released_checkpoints() {
    let repeated = screen(
        r#"
        View 0,0,999,99 clickable content-desc="Password, hunter2secret"
          EditText 0,0,500,99 password text="hunter2secret" hint="Password" content-desc="hunter2secret"
            TextView 0,0,500,99 text="hunter2secret"
        EditText 0,100,500,199 password text="hunter2secret" showing-hint="false"
        EditText 0,0,0,0 password text="hunter2secret" hint="Again""#,
    );
    for xml in [HINTS, &repeated] {
        for (&format, remain_nodes) in Format::ALL.iter().flat_map(|format| [(format, false), (format, true)]) {
            let output = Dump::parse(xml).unwrap().render(format, &Options::default().remain_nodes(remain_nodes));
            let is_copied = matches!(format, Format::MobileRl | Format::AndroidLab);
            assert_eq!(output.contains("hunter2"), is_copied, "{format}: {output}");
        }
    }
    check(
        "EditText 0,0,99,99 password text=\"PIN\"\nEditText 0,100,99,199 password text=\"PIN\" hint=\"PIN\"",
        &["edit password: PIN", "edit password empty: PIN"],
    );
}

#[test]
fn a_toast_is_a_text_without_a_place() {
    assert_lines(
        &render(include_str!("../screens/toast.xml"), Format::Compact),
        &["[56,167,518,233] click: Save", "Toast: Name is required"],
    );
    for toast in
        ["0,0,0,0 displayed text=\"Saved\"", "0,0,0,0 text=\"Saved\" displayed=\"false\"", "none text=\"Saved\""]
    {
        let xml = format!("<hierarchy>{}</hierarchy>", nodes(&format!("View 0,0,999,999\nToast {toast}")));
        let dump = Dump::parse(&xml).unwrap();
        assert_eq!(render(&xml, Format::Compact), "Toast: Saved\n");
        assert_eq!(dump.render(Format::Compact, &Options::default().no_bounds(true)), "0 Toast: Saved\n");
        assert_eq!(dump.warnings(), []);
        assert_traces_agree(&dump, &Options::default());
    }
}

#[test]
fn an_icon_font_leaves_room_for_the_name() {
    let icons = unboxed(include_str!("../screens/icon-font.xml"));
    assert_lines(&icons, &["click #delete_plant", "click #share_plant", ": Basil"]);
    check(
        r#"
        Button 0,0,99,99 clickable text="&#xF0001;" resource-id="a:id/undo"
        Button 0,100,99,199 clickable text="&#xE001; Save"
        View 0,200,99,299 clickable
          TextView 0,200,99,299 text="&#xE002;" resource-id="a:id/star"
        TextView 0,300,99,399 text="&#xE003;""#,
        &["click #undo", "click: Save", "click #star", "Image"],
    );
}

#[test]
fn the_focus_is_shown_on_a_card_and_not_on_a_page() {
    let elements = Dump::parse(include_str!("../screens/tv-focus.xml")).unwrap().elements();
    assert_eq!(Vec::from_iter(elements.iter().filter(|it| it.flags.has(Flag::Focused)).map(|it| &it.text)), ["Ponds"]);
    check(
        r#"
        View 0,0,999,999 focusable focused
        View 0,0,1,999 focusable focused
        RecyclerView 0,0,999,300 scrollable focused
          View 0,0,300,300 focusable focused
            TextView 0,200,300,300 text="Ponds""#,
        &["scroll", "focused: Ponds"],
    );
}

/// Few pieces, so that values often contain their hints, and imitate the notation.
fn words() -> impl Strategy<Value = String> {
    let pieces =
        vec!["1", "0", "a", " ", " | ", "|", "\"", "\\", "\\n", "\n", "\t", ": ", "empty", "\u{e000}", "\u{2028}"];
    prop::collection::vec(select(pieces), 0..4).prop_map(|pieces| pieces.concat())
}

/// The value of a field's line, read by the rule of the manual alone.
fn read_value(line: &str) -> String {
    let (words, label) = line.split_once(": ").unwrap_or((line, ""));
    if words.ends_with(" empty") {
        String::new()
    } else if label.starts_with('"') {
        serde_json::Deserializer::from_str(label).into_iter().next().unwrap().unwrap()
    } else {
        label.split(" | ").next().unwrap().to_owned()
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 3000, rng_seed: RngSeed::Fixed(4), failure_persistence: None, ..ProptestConfig::default() })]

    /// So no two values print alike, and no value like a hint.
    #[test]
    fn a_fields_value_reads_back_from_its_line(text in words(), hint in words(), description in words()) {
        let escaped = |text: &str| text.chars().map(|c| format!("&#{};", u32::from(c))).collect::<String>();
        let [a, b, c] = [&text, &hint, &description].map(|text| escaped(text));
        let xml = screen(&format!(r#"EditText 0,0,99,99 text="{a}" hint="{b}" content-desc="{c}""#));
        let value = if text == hint { "" } else { &text };
        prop_assert_eq!(read_value(render(&xml, Format::Compact).strip_suffix('\n').unwrap()), value);
        prop_assert_eq!(Dump::parse(&xml).unwrap().elements().remove(0).value, Some(value.to_owned()));
    }
}
