//! The hierarchies of other tools, which hold the screen of `twin.xml` or a part that is made here.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};
use tapwright_screen::{Dump, Error, Flag, Format, MAX_DEPTH, Options, Size, Warning};

use crate::support::{CLEAN, assert_lines, assert_traces_agree, render};

const REFERENCE: &str = include_str!("../tools/twin.xml");
const MAESTRO: &str = include_str!("../tools/maestro.json");
const DROIDBOT: &str = include_str!("../tools/droidbot.json");
const DROIDRUN: &str = include_str!("../tools/droidrun.json");
const HARMONY: &str = include_str!("../tools/harmony.json");
const RICO: &str = include_str!("../tools/rico.json");
const ANDROIDWORLD: &str = include_str!("../tools/androidworld.json");
const ALL: [&str; 6] = [MAESTRO, DROIDBOT, DROIDRUN, HARMONY, RICO, ANDROIDWORLD];

fn value(json: &str) -> Value {
    serde_json::from_str(json).unwrap()
}

fn compact(text: impl ToString) -> String {
    render(&text.to_string(), Format::Compact)
}

fn xml(text: &str) -> String {
    Dump::parse(text).unwrap_or_else(|error| panic!("{error}\n{text}")).xml().to_owned()
}

fn screen(hierarchy: &Value) -> String {
    Dump::parse(&hierarchy.to_string()).unwrap().screen().to_string()
}

#[track_caller]
fn refusal(text: &str) -> String {
    Dump::parse(text).map(drop).expect_err(text).to_string()
}

/// As Python prints a value. With `classes`, objects are AndroidWorld's dataclasses.
fn python(value: &Value, classes: bool) -> String {
    let list = |items: Vec<String>| items.join(", ");
    match value {
        Value::Null => "None".to_owned(),
        Value::Bool(truth) => if *truth { "True" } else { "False" }.to_owned(),
        Value::Number(number) => number.to_string(),
        Value::String(text) => format!("'{}'", text.replace('\\', r"\\").replace('\'', r"\'").replace('\n', r"\n")),
        Value::Array(items) => format!("[{}]", list(items.iter().map(|item| python(item, classes)).collect())),
        Value::Object(fields) if classes => {
            let class = if fields.contains_key("x_min") { "BoundingBox" } else { "UIElement" };
            let fields = fields.iter().map(|(key, field)| format!("{key}={}", python(field, true)));
            format!("{class}({})", list(fields.collect()))
        }
        Value::Object(fields) => {
            format!(
                "{{{}}}",
                list(fields.iter().map(|(key, field)| format!("'{key}': {}", python(field, false))).collect())
            )
        }
    }
}

/// The lines of AndroidWorld's T3A prompt, whose numbers skip the elements that cannot be seen.
fn prompt(elements: &Value) -> String {
    let line = |(index, element)| format!("UI element {}: {}\n", 2 * index, python(element, true));
    elements.as_array().unwrap().iter().enumerate().map(line).collect()
}

fn wrapped(text: &str, width: usize) -> String {
    let lines: Vec<String> = text.chars().collect::<Vec<_>>().chunks(width).map(String::from_iter).collect();
    lines.join("\n")
}

#[test]
fn each_tool_gives_the_screen_of_the_reference() {
    let reference = compact(REFERENCE);
    for file in [MAESTRO, DROIDBOT, DROIDRUN] {
        assert_eq!(compact(file), reference);
    }
    for &format in Format::ALL {
        assert_eq!([render(DROIDBOT, format), render(DROIDRUN, format)], [(); 2].map(|()| render(REFERENCE, format)));
    }
    assert_eq!(compact(HARMONY), reference);
    assert_eq!(compact(RICO), reference.replace(" checked", ""));
    let elements = Dump::parse(ANDROIDWORLD).unwrap().elements();
    let seen = elements.iter().map(|e| format!("{} {} {}", json!(e.bounds), e.flags.has(Flag::Checked), e.text));
    let expected = [
        "[0,100,150,250] false Navigate up",
        "[60,300,1020,440] false Basil",
        "[0,480,1080,2400] false ",
        "[40,510,460,650] false Remind me",
        "[880,520,1040,640] true ",
        "[40,710,460,850] false Light & shade",
    ];
    assert_eq!(seen.collect::<Vec<_>>(), expected);
}

#[test]
fn the_xml_parses_to_the_same_screen() {
    for file in ALL {
        let dump = Dump::parse(file).unwrap();
        let again = Dump::parse(dump.xml()).unwrap();
        assert_eq!((again.xml(), again.screen(), again.elements()), (dump.xml(), dump.screen(), dump.elements()));
        assert_traces_agree(&dump, &Options::default());
    }
}

#[test]
fn files_are_read_as_people_save_and_paste_them() {
    for file in ALL {
        // A text that every layer of escapes changes.
        let tree = value(&file.replace("Basil", r#"Basil's \"né\" \\n\n{[ &amp;"#));
        let (line, pretty) = (tree.to_string(), serde_json::to_string_pretty(&tree).unwrap());
        let expected = xml(&line);
        assert!(expected.contains(r#"text="Basil's &quot;né&quot; \n&#10;{[ &amp;amp;""#));
        let prefixed = |prefix: &str, text: &str| text.lines().map(|line| format!("{prefix}{line}\n")).collect();
        let forms: [String; 19] = [
            format!("\u{feff}{}\r\n", pretty.replace('\n', "\r\n")),
            format!("$ tool dump\nRunning on emulator-5554\n\n{pretty}\n\n[me@box ~]$ "),
            format!("It's this [one] {{I think}}:\n```json\n{pretty}\n```\nWhy?"),
            format!("\x1b[32m{pretty}\x1b[0m"),
            json!(line).to_string(),
            json!(pretty).to_string(),
            json!(json!({"body": line}).to_string()).to_string(),
            format!("Row: 0 result={}", json!({"status": "success", "result": line})),
            json!({"step": 3, "state": tree, "reward": 0.5}).to_string(),
            python(&tree, false),
            python(&json!(line), false),
            format!("b{}", python(&json!(format!("Row: 0 result={}\n", json!({"result": line}))), false)),
            format!("id,tree\n7,\"{}\"\n", line.replace('"', "\"\"")),
            format!("<pre>{}</pre>", line.replace('&', "&amp;").replace('"', "&quot;")),
            prefixed("2025-03-01T10:00:00.1234567Z ", &pretty),
            prefixed("> ", &pretty),
            prefixed("03-01 10:00:00.123  512  530 D Portal: ", &wrapped(&line, 1000)),
            wrapped(&line, 80),
            pretty.replace("\n}", ",\n}").replace("\n]", ",\n]"),
        ];
        for form in forms {
            assert_eq!(xml(&form), expected, "{form}");
            assert_eq!(Dump::parse(&form).unwrap().warnings(), Dump::parse(&line).unwrap().warnings(), "{form}");
        }
        let utf16: Vec<u8> = format!("\u{feff}{pretty}").encode_utf16().flat_map(u16::to_le_bytes).collect();
        assert_eq!(Dump::from_bytes(&utf16).unwrap().xml(), expected);
    }
}

#[test]
fn androidworld_is_read_from_its_prompts() {
    let elements = value(&ANDROIDWORLD.replace("Basil", r#"Basil's \"UIElement(\"\n"#));
    let (expected, lines) = (xml(&elements.to_string()), prompt(&elements));
    let whole = format!("Answer as {{\"action_type\": \"click\"}}.\nThe elements:\n{lines}\nNow output an action.");
    let bare: String = lines.lines().map(|line| format!("{}\n", line.split_once(": ").unwrap().1)).collect();
    let repr = format!("State(ui_elements={}, auxiliaries=None)", python(&elements, true));
    let logged = lines.replace("UI element", "10:00:01 INFO UI element");
    for form in
        [&lines, &whole, &json!(whole).to_string(), &json!({"prompt": whole}).to_string(), &bare, &repr, &logged]
    {
        assert_eq!(xml(form), expected, "{form}");
    }
    assert_eq!(xml(&wrapped(&lines.replace('\n', " "), 100)), expected);

    let both = Dump::parse(&format!("Before:\n{}After:\n{lines}", lines.replace("Basil", "Mint"))).unwrap();
    assert_eq!((both.xml(), both.warnings().contains(&Warning::SeveralDumps(2))), (&*expected, true));
    assert!(refusal("UI element 0: {\"index\": 0}\nUI element 1: {\"index\": 1}").contains("no boxes"));
}

#[test]
fn androidworld_gives_the_size_only_through_its_fractions() {
    let element = |bbox: Value, right: i32, is_visible: bool| {
        let pixels = json!({"x_min": 0, "x_max": right, "y_min": 100, "y_max": 600});
        json!({"text": "a", "bbox": bbox, "bbox_pixels": pixels, "is_visible": is_visible})
    };
    assert_eq!(screen(&json!([element(json!({"x_max": 0.5, "y_max": 0.25}), 540, true)])), "1080x2400");
    let without = json!([element(json!({"x_max": 540, "y_max": 600}), 540, true), element(Value::Null, 9000, false)]);
    let size = Size { width: 540, height: 600 };
    assert_eq!(Dump::parse(&without.to_string()).unwrap().warnings(), [Warning::ScreenGuessed(size)]);
}

#[test]
fn an_edge_is_any_number() {
    let file = "[UIElement(text='a', bbox_pixels=BoundingBox(x_min=-12.75, x_max=1.08e3, y_min=2.5E-05, y_max=np.int64(2400)))]";
    assert!(xml(file).contains(r#"bounds="[-12,0][1080,2400]""#));
    assert!(refusal(&file.replace("1.08e3", "1.0.8")).contains("no node has usable bounds"));
}

#[test]
fn a_stated_size_places_a_dialog() {
    let view =
        json!({"temp_id": 0, "class": "a.Button", "text": "OK", "bounds": [[100, 500], [900, 900]], "children": []});
    assert_eq!(screen(&json!({"views": [view], "width": 1080, "height": 2280})), "1080x2280");
    let node = json!({"text": "OK", "boundsInScreen": {"left": 100, "top": 500, "right": 2000, "bottom": 900}});
    let context = json!({"screen_bounds": {"width": 2400, "height": 1080}});
    assert_eq!(screen(&json!({"a11y_tree": node, "device_context": context})), "2400x1080");
    assert_eq!(screen(&json!({"ancestors": [], "text": "a", "bounds": [0, 0, 1440, 2392]})), "1440x2560");
}

#[test]
fn rico_has_null_children_own_classes_and_views_that_are_gone() {
    let children = json!([
        null,
        {"class": "org.a.Fancy", "ancestors": ["org.a.Base", "android.widget.EditText", "android.view.View"],
         "bounds": [0, 0, 500, 100], "text": null, "text-hint": "Name", "content-desc": [null], "children": null},
        {"class": "org.a.Sheet", "ancestors": [], "bounds": [0, 200, 999, 400], "visibility": "gone", "children": [
            {"class": "android.widget.Button", "ancestors": [], "bounds": [0, 200, 999, 400], "text": "Unseen"}]},
        {"class": "org.a.Strip", "ancestors": [], "bounds": [0, 500, 999, 600], "content-desc": ["Days"],
         "scrollable-horizontal": false, "scrollable-vertical": true},
    ]);
    let root = json!({"class": "a.Decor", "ancestors": [], "bounds": [0, 0, 999, 999], "children": children});
    let reference = crate::support::screen(
        "EditText 0,0,500,100 hint=\"Name\"\nView 0,500,999,600 scrollable content-desc=\"Days\"",
    );
    // Enrico has the root at the top.
    for file in [json!({"activity": {"root": root}}), root] {
        assert_eq!(compact(&file), compact(&reference));
        for &format in Format::ALL {
            assert!(!render(&file.to_string(), format).contains("Unseen"), "{format}");
        }
    }
}

#[test]
fn a_root_without_a_readable_box_keeps_all_its_children() {
    let line = value(RICO).to_string();
    for edge in ["null", "NaN", "-Infinity", "\"n/a\""] {
        assert_eq!(compact(line.replace("[0,0,1080,2400]", &format!("[{edge},0,1080,2400]"))), compact(RICO));
    }
}

#[test]
fn droidrun_short_keeps_only_texts_that_are_on_the_screen() {
    let node = |class: &str, id: &str, text: &str, bounds: &str, children: Value| json!({"index": 1, "className": class, "resourceId": id, "text": text, "bounds": bounds, "children": children});
    let inside = json!([
        node("ImageButton", "org.a:id/up", "up", "0, 0, 100, 100", json!([])),
        node("TextView", "org.a:id/title", "Basil", "100, 0, 900, 100", json!([])),
        node("LinearLayout", "org.a:id/row", "row", "0, 200, 999, 300", json!([])),
    ]);
    let tree = json!([node("FrameLayout", "", "FrameLayout", "0, 0, 999, 999", inside)]);
    let state = json!({"a11y_tree": tree, "phone_state": {"focusedElement": {"className": "a", "resourceId": ""}}});
    for result in [tree, state] {
        let reply = format!("Row: 0 result={}\n", json!({"status": "success", "result": result.to_string()}));
        assert_lines(&compact(reply), &["[0,0,100,100] Button #up", "[100,0,900,100]: Basil"]);
    }
    let failure = r#"Row: 0 result={"status":"error","error":"Accessibility service not available"}"#;
    assert!(refusal(failure).contains("accessibility settings"));
    assert!(refusal(r#"{"a11y_tree": [], "phone_state": {}}"#).contains("no nodes"));
}

#[test]
fn hints_passwords_and_notes_are_carried_over() {
    let node = json!({
        "className": "android.widget.EditText", "text": "hunter2", "hint": "Password", "isPassword": true,
        "error": "Too short", "stateDescription": "Weak", "tooltipText": "Eight letters", "isEnabled": false,
        "boundsInScreen": {"left": 0, "top": 0, "right": 999, "bottom": 999},
    });
    let reference = crate::support::screen(
        r#"EditText 0,0,999,999 password text="hunter2" hint="Password" error="Too short" state-description="Weak" tooltip-text="Eight letters" enabled="false""#,
    );
    assert_eq!(compact(&node), compact(reference));
    assert!(!compact(&node).contains("hunter2"));
}

#[test]
fn maestro_on_ios_and_through_mcp() {
    let node = |attributes: Value, children: Value| json!({"attributes": attributes, "children": children});
    let field =
        json!({"text": "", "title": "", "value": "Basil", "accessibilityText": "", "bounds": "[10,20][300,60]"});
    let app = node(json!({"bounds": "[0,0][999,999]", "enabled": "true"}), json!([node(field, json!([]))]));
    let root = node(json!({"bounds": "[0,0][0,0]", "enabled": "false"}), json!([app]));
    assert_lines(&compact(&root), &["[10,20,300,60]: Basil"]);
    // On Android, the document and the white space in it are nodes too.
    let blank = node(json!({}), json!([]));
    assert_eq!(xml(&node(json!({}), json!([blank, value(MAESTRO), blank])).to_string()), xml(MAESTRO));

    let elements =
        json!([{"b": "[0,0][999,999]", "scroll": true, "c": [{"b": "[0,0][99,99]", "a11y": "Up", "clickable": true}]}]);
    let reply = json!({"ui_schema": {"platform": "android"}, "elements": elements});
    assert_lines(&compact(reply), &["[0,0,999,999] scroll", " [0,0,99,99] click: Up"]);
}

#[test]
fn maestros_keyboard_is_on_top_wherever_it_is_listed() {
    let window = |id: &str, bounds: &str| {
        let button = json!({"text": id, "resource-id": id, "clickable": "true", "bounds": "[0,800][999,900]"});
        json!({"attributes": {"class": "a.FrameLayout", "bounds": bounds}, "children": [{"attributes": button}]})
    };
    let (app, keyboard) =
        (window("org.a:id/save", "[0,0][999,999]"), window("org.a.keyboard:id/q", "[0,600][999,999]"));
    for windows in [[&app, &keyboard], [&keyboard, &app]] {
        let dump = Dump::parse(&json!({"attributes": {}, "children": windows}).to_string()).unwrap();
        let covered = dump.elements().into_iter().filter(|e| e.flags.has(Flag::Covered));
        assert_eq!(covered.map(|e| e.text).collect::<Vec<_>>(), ["org.a:id/save"]);
    }
}

#[test]
fn harmony_has_z_indices_and_a_chain_of_focus() {
    let node = |kind: &str, text: &str, z: &str, focused: &str, children: Value| {
        let attributes = json!({"type": kind, "text": text, "zIndex": z, "focused": focused, "enabled": "true",
            "clickable": (kind == "Button").to_string(), "bounds": "[0,0][999,999]"});
        json!({"attributes": attributes, "children": children})
    };
    let buttons =
        json!([node("Button", "Above", "0", "true", json!([])), node("Button", "Below", "-1", "false", json!([]))]);
    // `dumpLayout -i` gives a list of windows.
    let dump = Dump::parse(&json!([node("root", "", "0", "true", buttons)]).to_string()).unwrap();
    assert_eq!(dump.xml().matches("focused=\"true\"").count(), 1);
    let covered: Vec<_> = dump.elements().into_iter().filter(|e| e.flags.has(Flag::Covered)).map(|e| e.text).collect();
    assert_eq!(covered, ["Below"]);
}

#[test]
fn the_last_of_several_is_used() {
    for file in ALL {
        let (first, last) = (value(&file.replace("Basil", "Mint")), value(file));
        for text in [
            format!("{first}\n{last}\n"),
            json!([first, last]).to_string(),
            format!("{}\n{last}", &first.to_string()[..900]),
        ] {
            let dump = Dump::parse(&text).unwrap();
            assert_eq!(
                (dump.xml(), dump.warnings().contains(&Warning::SeveralDumps(2))),
                (&*xml(file), true),
                "{text}"
            );
        }
        assert!(refusal(&format!("{first}\n{}", &last.to_string()[..900])).contains("truncated"));
    }
}

#[test]
fn one_kind_of_dump_can_show_the_other_on_its_screen() {
    let shown = compact(DROIDBOT.replace("\"Basil\"", &json!(CLEAN).to_string()));
    assert!(shown.contains("Remind me") && shown.contains("<hierarchy"), "{shown}");
    let shown =
        compact(format!("$ cat a\n{}", CLEAN.replace("Seed list", &value(RICO).to_string().replace('"', "&quot;"))));
    assert!(shown.contains("Water now") && shown.contains("ancestors"), "{shown}");
    assert_eq!(compact(json!({"xml": CLEAN, "elements": value(ANDROIDWORLD)})), compact(CLEAN));
}

#[test]
fn a_file_that_lacks_its_end_or_its_start_is_never_a_screen() {
    for file in ALL {
        let line = value(file).to_string();
        for whole in [format!("Row: 0 result={}", json!({"result": line})), line] {
            // A cut after a closing bracket leaves a whole subtree.
            for cut in (1..whole.len() - 3).filter(|&cut| cut % 199 == 1 || whole[..cut].ends_with(['}', ']'])) {
                let message = refusal(&whole[..cut]);
                assert!(message.contains("truncated at line 1") || cut < 400, "{message}");
            }
        }
        for cut in (2..file.len() - 2).filter(|&cut| cut % 199 == 2 || file[cut..].starts_with('{')) {
            refusal(&file[cut..]);
        }
        let message = refusal(&file[file.len() / 3..]);
        assert!(message.contains("start of the hierarchy is missing"), "{message}");
        assert!(refusal(&format!("{}\n$ ", &file[..file.len() / 2])).contains("truncated"));
    }
    let lines = prompt(&value(ANDROIDWORLD));
    for cut in (lines.len() - 600..lines.len()).filter(|&cut| !lines[..cut].trim_end().ends_with("None)")) {
        assert!(refusal(&lines[..cut]).contains("truncated"), "{}", &lines[..cut]);
    }
    assert!(refusal(&lines[40..]).contains("truncated"));
    assert!(refusal(&lines.replace("UI element 4", "...\nUI element 4")).contains("truncated"));
    assert!(refusal(&lines.replace("'Basil'", "'Basil")).contains("line 2"));
}

#[test]
fn a_fault_has_its_cause_and_place() {
    for file in ALL {
        let pretty = serde_json::to_string_pretty(&value(file)).unwrap();
        let line = 1 + pretty.lines().position(|line| line.contains("Basil")).unwrap();
        for (slip, words) in [
            ("\"Basil", "closing quote"),
            ("Basil", "without quotes"),
            ("\"Ba\"sil\"", "comma"),
            ("...", "placeholder"),
        ] {
            let error = Dump::parse(&pretty.replace("\"Basil\"", slip)).unwrap_err();
            assert!(error.to_string().contains(words), "{error}");
            assert_eq!(error.position().unwrap().line, line, "{error}");
        }
    }
    for (view, children, words) in [(8, [99], "not in the list"), (8, [1], "twice"), (8, [0], "own ancestor")] {
        let mut state = value(DROIDBOT);
        state["views"][view]["children"] = json!(children);
        assert!(refusal(&state.to_string()).contains(words), "{words}");
    }
}

#[test]
fn other_json_is_no_dump() {
    let event = json!({"event": {"event_type": "touch", "view": value(DROIDBOT)["views"][3]}});
    let element = Dump::parse(REFERENCE).unwrap().elements().remove(0);
    let others = [
        event,
        json!({"element": element}),
        json!({"attributes": {"a": 1}, "children": []}),
        json!({"bounds": [0, 0, 9, 9]}),
    ];
    for other in others {
        assert!(matches!(Dump::parse(&other.to_string()), Err(Error::NotADump { .. })), "{other}");
    }
}

#[test]
fn many_false_starts_take_one_pass() {
    // A pass for each would take hours.
    let blanks = " ".repeat(500_000);
    assert!(refusal(&format!("{blanks}{}{blanks}.", "{a b".repeat(10_000))).contains("not an Android UI dump"));
}

#[test]
fn depth_is_limited_as_for_xml_and_needs_no_stack() {
    let nested = |levels: usize| {
        r#"{"attributes":{"bounds":"[0,0][9,9]","text":"a"},"children":["#.repeat(levels) + &"]}".repeat(levels)
    };
    let listed = |levels: usize| {
        let view = |id| json!({"class": "a", "bounds": [[0, 0], [9, 9]], "children": (id + 1..levels).take(1).collect::<Vec<_>>()});
        json!({"views": (0..levels).map(view).collect::<Vec<_>>()}).to_string()
    };
    let work = move || {
        for nest in [nested, listed] {
            let dump = Dump::parse(&nest(MAX_DEPTH)).unwrap();
            assert_eq!(dump.trace(Format::Paper, &Options::default()).nodes.last().unwrap().depth, MAX_DEPTH - 1);
            for levels in [MAX_DEPTH + 1, 10_000] {
                assert!(matches!(Dump::parse(&nest(levels)), Err(Error::TooDeep(_))), "{levels}");
            }
        }
        assert!(matches!(Dump::parse(&"[{\"a\":".repeat(100_000)), Err(Error::NotADump { .. })));
    };
    std::thread::Builder::new().stack_size(96 << 10).spawn(work).unwrap().join().unwrap();
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(15), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn any_text_comes_through_json_and_python(text in r#"([ -~\n\t\r]|\PC|<hierarchy>|\\|"|'){1,30}"#) {
        let mut elements = value(ANDROIDWORLD);
        elements[1]["text"] = json!(text);
        for form in [elements.to_string(), json!({"result": elements.to_string()}).to_string(), prompt(&elements)] {
            let trace = Dump::parse(&form).unwrap().trace(Format::Paper, &Options::default());
            prop_assert_eq!(&trace.nodes[1].attributes[0].1, &text);
        }
    }

    #[test]
    fn no_damage_panics(file in 0..ALL.len(), at in 0..3000_usize, length in 0..40_usize, insert in r#"[\[\]{}(),:"'\\é\n]{0,3}"#) {
        for text in [ALL[file], &prompt(&value(ANDROIDWORLD))] {
            let (start, end) = (at.min(text.len()), (at + length).min(text.len()));
            if let Ok(dump) = Dump::parse(&[&text[..start], &insert, &text[end..]].concat()) {
                prop_assert_eq!(Dump::parse(dump.xml()).unwrap().elements(), dump.elements());
            }
        }
    }
}
