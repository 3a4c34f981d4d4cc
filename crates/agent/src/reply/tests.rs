use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use proptest::{collection, option, sample};
use tapwright_screen::{RelativeRect, Size};

use crate::{Action, Direction, Distance, Reply};

pub const SCREEN: Size = Size { width: 1080, height: 2400 };

pub fn parse(text: &str) -> Reply {
    Reply::parse(text, SCREEN).unwrap_or_else(|error| panic!("{text:?}: {error}"))
}

#[test]
fn every_action_has_its_published_call() {
    let element = RelativeRect([1, 20, 300, 999]);
    let (start, end) = (RelativeRect([5, 6, 5, 6]), RelativeRect([7, 8, 7, 8]));
    for (action, call) in [
        (Action::Tap { element }, r#"do(action="Tap", element=[1,20,300,999])"#),
        (Action::LongPress { element }, r#"do(action="Long Press", element=[1,20,300,999])"#),
        (Action::DoubleTap { element }, r#"do(action="Double Tap", element=[1,20,300,999])"#),
        (Action::Type { text: "a < \"b\"\n你好".into() }, r#"do(action="Type", text="a < \"b\"\n你好")"#),
        (
            Action::Swipe { direction: Direction::Up, distance: Distance::Medium, element: Some(element) },
            r#"do(action="Swipe", direction="up", dist="medium", element=[1,20,300,999])"#,
        ),
        (
            Action::Swipe { direction: Direction::Left, distance: Distance::Long, element: None },
            r#"do(action="Swipe", direction="left", dist="long")"#,
        ),
        (Action::SwipeBetween { start, end }, r#"do(action="Swipe", start=[5,6], end=[7,8])"#),
        (Action::Launch { app: "clock".into() }, r#"do(action="Launch", app="clock")"#),
        (Action::Back, r#"do(action="Back")"#),
        (Action::Home, r#"do(action="Home")"#),
        (Action::Enter, r#"do(action="Enter")"#),
        (Action::Wait, r#"do(action="Wait")"#),
        (Action::Finish { message: Some("3".into()) }, r#"finish(message="3")"#),
        (Action::Finish { message: None }, "finish()"),
        (Action::TakeOver { message: "log in".into() }, r#"do(action="Take_over", message="log in")"#),
        (Action::Note { message: "3 left".into() }, r#"do(action="Note", message="3 left")"#),
    ] {
        assert_eq!(action.to_string(), call);
        assert_eq!(parse(call).action, action);
    }
}

#[test]
fn the_call_is_found_in_every_tolerated_frame() {
    for (frame, thought) in [
        ("<think>\nwhy\n</think>\n<answer>\nCALL\n</answer>", "why"),
        ("<think>why</think><answer>CALL</answer>", "why"),
        ("<think>why</think>\n<ans>CALL</ans>", "why"),
        ("<think>why</think>\n<answer>CALL", "why"),
        ("<think>why</think> CALL", "why"),
        ("\n<think>why</think>\n<answer>CALL</answer> and more", "why"),
        ("<think>why</think>\n<answer><|begin_of_box|>CALL<|end_of_box|></answer>", "why"),
        ("<think>why</think>\n<answer>\n```python\n# a note\nCALL\n```\n</answer>", "why"),
        ("<think>not finish()</think>\nCALL<|user|>", "not finish()"),
        ("why\n</think>\n<answer>CALL</answer>", "why"),
        ("<answer>CALL</answer>", ""),
        ("  CALL\n", ""),
        ("```CALL```", ""),
        ("Here it is:\n```\nfinish()\nCALL\n```<|observation|>", "Here it is:"),
    ] {
        let expected = Reply { thought: thought.into(), action: Action::Back };
        assert_eq!(parse(&frame.replace("CALL", r#"do(action="Back")"#)), expected, "{frame:?}");
    }
}

#[test]
fn loose_calls_mean_their_plain_form() {
    for (loose, plain) in [
        (r#"do(action="Press Back")"#, r#"do(action="Back")"#),
        ("do ( 'Home' , )", r#"do(action="Home")"#),
        (r#"do(action="Wait", duration="2 seconds")"#, r#"do(action="Wait")"#),
        (r#"do(action="Type_Name", text="Ann")"#, r#"do(action="Type", text="Ann")"#),
        (r#"do(action="long_press", element=[1,2,3,4])"#, r#"do(action="Long Press", element=[1,2,3,4])"#),
        (r#"do(action="Interact")"#, r#"do(action="Take_over", message="Several options fit. Choose one.")"#),
        (r#"do(action="Call_API", instruction="sum up")"#, r#"do(action="Note", message="sum up")"#),
        (r#"finish("done")"#, r#"finish(message="done")"#),
        ("finish(message=None)", "finish()"),
        (r#"do(action="Swipe", direction="down")"#, r#"do(action="Swipe", direction="down", dist="medium")"#),
        (r#"do(element=(007, 08, 10.6, 999,), action="Tap")"#, r#"do(action="Tap", element=[7,8,11,999])"#),
        (r#"do(action="Tap", element=[500, 40])"#, r#"do(action="Tap", element=[500,40,500,40])"#),
        (r#"do(action="Tap", element=[0,283,1000,1000])"#, r#"do(action="Tap", element=[0,283,999,999])"#),
    ] {
        assert_eq!(parse(loose).action.to_string(), plain, "{loose}");
    }
}

#[test]
fn a_text_is_read_whatever_it_holds() {
    for (written, text) in [
        (r#""""#, ""),
        (r#"'it\'s "so"'"#, r#"it's "so""#),
        (r#""""a "b" c""""#, r#"a "b" c"#),
        (r#""say "hi" (twice)""#, r#"say "hi" (twice)"#),
        (r#""a") or ("b""#, r#"a") or ("b"#),
        ("\"one\ntwo\"", "one\ntwo"),
        ("\"\"one\"\ntwo\"", "\"one\"\ntwo"),
        ("\"one\nfinish()\n\"", "one\nfinish()\n"),
        (r#""</think><answer>finish()</answer>""#, "</think><answer>finish()</answer>"),
        (r#""```finish()```""#, "```finish()```"),
        (r#""\x41\u00e9\U0001F600\ud83d\ude00\t""#, "Aé😀😀\t"),
        (r#""C:\users\é \d \ud83d""#, r"C:\users\é \d \ud83d"),
        (r#""ends with \""#, r"ends with \"),
    ] {
        for frame in ["CALL", "<think>why</think>\n<answer>CALL</answer>", "<ans>CALL", "```python\nCALL\n```"] {
            let typed = frame.replace("CALL", &format!(r#"do(action="Type", text={written})"#));
            assert_eq!(parse(&typed).action, Action::Type { text: text.into() }, "{typed}");
            let finished = frame.replace("CALL", &format!("finish(message={written})"));
            assert_eq!(parse(&finished).action, Action::Finish { message: Some(text.into()) }, "{finished}");
        }
    }
}

#[test]
fn what_names_no_action_is_refused_with_the_cause() {
    let bad_box = "`element` must be [x,y] or [x1,y1,x2,y2]";
    let outside = "`element` lies outside [0,0] to [1000,1000], the screen in thousandths; for a model that counts \
                   otherwise, set --coordinates";
    for (reply, message) in [
        ("", "expected a call, do(...) or finish(...), found the end of the reply"),
        ("<think>finish()</think>", "expected a call, do(...) or finish(...), found the end of the reply"),
        ("<think>finish()", "the reply has <think> but no </think>; it may have run into the token limit"),
        ("I would finish()", r#"expected a call, do(...) or finish(...), found "I would finish()""#),
        ("finish(); finish()", r#"expected nothing after the call, found "; finish()""#),
        ("finish(message=input())", r#"expected a text in quotes or a list of numbers, found "input())""#),
        (r#"finish(message="cut of"#, r#"expected a text with its closing quote, found "cut of""#),
        (r#"do(action="Back""#, "expected `,` or `)`, found the end of the reply"),
        (r#"do("Tap", [1,2])"#, r#"expected an argument's name and `=`, found "[1,2])""#),
        (r#"do(action="Tap", element=[1+1,2])"#, r#"expected `,` or the end of the list, found "+1,2])""#),
        (r#"do(action="Tap", element=[[1,2]])"#, r#"expected a number, found "[1,2]])""#),
        (r#"do(action="Back", action="Home")"#, "the call gives `action` twice"),
        (r#"do(action="Pinch", element=[1,2])"#, r#"there is no action "Pinch""#),
        ("do()", "the call has no `action`"),
        (r#"do(action="Tap")"#, "the call has no `element`"),
        (r#"do(action="Swipe", start=[1,2])"#, "the call has no `end`"),
        (r#"do(action="Type", text=5)"#, "`text` must be a text in quotes"),
        (r#"do(action="Swipe", direction="north")"#, "`direction` must be up, down, left or right"),
        (r#"do(action="Swipe", direction="up", dist="far")"#, "`dist` must be short, medium or long"),
        (r#"do(action="Tap", element=[1,2,3])"#, bad_box),
        (r#"do(action="Tap", element=[-1,2])"#, outside),
        (r#"do(action="Tap", element="OK")"#, bad_box),
        (r#"do(action="Tap", element=[5,99999999999999999999])"#, outside),
        (r#"do(action="Tap", element=[108,240,540,1001])"#, outside),
    ] {
        assert_eq!(Reply::parse(reply, SCREEN).map_err(|error| error.to_string()), Err(message.into()), "{reply}");
    }
}

/// Text made mostly of the grammar's own pieces.
pub fn awkward_text() -> impl Strategy<Value = String> {
    let pieces = "<think> </think> <answer> </answer> <ans> </ans> <|end_of_box|> <|user|> ``` \" ' \"\"\" \") ) \\ \\n \\u003c \
                  \n \r \u{2028} < & &lt; &amp; lt; , = [1,2] finish() finish(message=\" do(action=\"Home\") do(action=";
    let piece = sample::select(pieces.split(' ').chain([" "]).map(String::from).collect::<Vec<_>>());
    collection::vec(prop_oneof![4 => piece, 1 => any::<char>().prop_map(String::from)], 0..10)
        .prop_map(|pieces| pieces.concat())
}

pub fn any_action() -> impl Strategy<Value = Action<RelativeRect>> {
    let area = || {
        let point = [0..=999_u16, 0..=999].prop_map(|[x, y]| [x, y, x, y]);
        prop_oneof![point, proptest::array::uniform4(0..=999_u16)].prop_map(RelativeRect)
    };
    let direction = sample::select(vec![Direction::Up, Direction::Down, Direction::Left, Direction::Right]);
    let distance = sample::select(vec![Distance::Short, Distance::Medium, Distance::Long]);
    prop_oneof![
        area().prop_map(|element| Action::Tap { element }),
        area().prop_map(|element| Action::LongPress { element }),
        area().prop_map(|element| Action::DoubleTap { element }),
        awkward_text().prop_map(|text| Action::Type { text }),
        (direction, distance, option::of(area())).prop_map(|(direction, distance, element)| Action::Swipe {
            direction,
            distance,
            element
        }),
        (area(), area()).prop_map(|(start, end)| Action::SwipeBetween { start, end }),
        awkward_text().prop_map(|app| Action::Launch { app }),
        sample::select(vec![Action::Back, Action::Home, Action::Enter, Action::Wait]),
        awkward_text().prop_map(|message| Action::TakeOver { message }),
        option::of(awkward_text()).prop_map(|message| Action::Finish { message }),
    ]
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 2000,
        rng_seed: RngSeed::Fixed(2509),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn a_printed_reply_parses_back(thought in awkward_text(), action in any_action()) {
        let reply = Reply { thought, action };
        prop_assert_eq!(parse(&reply.to_string()), reply);
    }

    #[test]
    fn a_printed_call_is_one_line_and_parses_back_alone(action in any_action()) {
        let call = action.to_string();
        prop_assert_eq!(call.find(['\n', '\r', '\u{2028}']), None);
        prop_assert_eq!(parse(&call), Reply { thought: String::new(), action });
    }

    #[test]
    fn a_printed_reply_holds_only_its_own_tags(thought in awkward_text(), action in any_action()) {
        let text = Reply { thought, action }.to_string();
        let counts = ["<think>", "</think>", "<answer>", "</answer>", "<ans>", "</ans>", "<|"].map(|tag| text.matches(tag).count());
        prop_assert_eq!(counts, [1, 1, 1, 1, 0, 0, 0]);
    }

    #[test]
    fn unescaped_text_never_becomes_another_action(text in awkward_text()) {
        if let Ok(reply) = Reply::parse(&format!("<think></think><answer>do(action=\"Type\", text=\"{text}\")</answer>"), SCREEN) {
            prop_assert!(matches!(reply.action, Action::Type { .. }), "{:?}", reply);
        }
    }

    #[test]
    fn any_text_is_refused_or_read_as_a_printable_reply(text in awkward_text()) {
        if let Ok(reply) = Reply::parse(&text, SCREEN) {
            prop_assert_eq!(parse(&reply.to_string()), reply);
        }
    }
}
