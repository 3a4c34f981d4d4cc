//! Tool calls and the calls of UI-TARS: as their models write them, and as they are written here.

use proptest::prelude::*;
use tapwright_screen::{Dump, Rect, Size};

use crate::Profile::{self, GuiOwl, MaiUi, Qwen3Vl, Qwen35, UiTars};
use crate::{
    Action, Completion, Coordinates, Decision, Direction, Distance, Observation, Prompt, Reply, Screenshot, Turn,
};

const WITH_TOOL: [Profile; 4] = [Qwen3Vl, Qwen35, GuiOwl, MaiUi];
const SCREEN: Size = Size { width: 1080, height: 2400 };
const BACK: &str = r#"{"name": "mobile_use", "arguments": {"action": "system_button", "button": "Back"}}"#;

/// UI-TARS sees its screenshot as 1092x2408.
fn observation() -> Observation {
    static IMAGE: std::sync::LazyLock<Option<Screenshot>> =
        std::sync::LazyLock::new(|| Screenshot::from_rgb(SCREEN, vec![0; 3 * 1080 * 2400]));
    let xml = r#"<hierarchy><node bounds="[0,0][1080,2400]">
        <node text="Row" clickable="true" bounds="[8,1680][1072,1880]"/>
    </node></hierarchy>"#;
    Observation::new(Dump::parse(xml).unwrap(), IMAGE.clone())
}

fn prompt(profile: Profile) -> Prompt {
    Prompt { profile, ..Prompt::default() }
}

fn decide(profile: Profile, reply: &str) -> Decision {
    prompt(profile).decision(&Completion::new(reply), &observation())
}

fn cause(profile: Profile, reply: &str) -> String {
    match decide(profile, reply).action {
        Action::Unreadable { cause } => cause,
        action => panic!("{reply} gave {action:?}"),
    }
}

fn tool(arguments: &str) -> String {
    format!("<tool_call>\n{{\"name\": \"mobile_use\", \"arguments\": {{{arguments}}}}}\n</tool_call>")
}

fn xml(arguments: &[(&str, &str)]) -> String {
    let parameters = arguments.iter().map(|(name, value)| format!("<parameter={name}>\n{value}\n</parameter>\n"));
    format!("<tool_call>\n<function=mobile_use>\n{}</function>\n</tool_call>", String::from_iter(parameters))
}

fn at(x: i32, y: i32) -> Rect {
    Rect::new(x, y, x, y)
}

fn typed(text: &str) -> Action {
    Action::Type { text: text.into() }
}

fn swipe(direction: Direction, element: Option<Rect>) -> Action {
    Action::Swipe { direction, distance: Distance::Medium, element }
}

#[test]
fn a_tool_call_is_found_in_each_model_s_frame() {
    let in_xml = xml(&[("action", "system_button"), ("button", "Back")]);
    for (frame, thought, written_by) in [
        ("Thought: Wrong page.\nAction: \"Go back.\"\n<tool_call>\nCALL\n</tool_call>", "Wrong page.", Qwen3Vl),
        ("Action: Go back.\n<tool_call>\nCALL\n</tool_call>", "Go back.", GuiOwl),
        ("Wrong page.\n</think>\n\nAction: Go back.\n<tool_call>\nCALL\n</tool_call><|im_end|>", "Wrong page.", GuiOwl),
        ("<thinking>\nWrong page.\n</thinking>\n<tool_call>\nCALL\n</tool_call>", "Wrong page.", MaiUi),
        ("<thinking>So.</thinking><tool_call>CALL</tool_call><conclusion>I went back.</conclusion>", "So.", MaiUi),
        (&format!("Thought: Wrong page.\n{in_xml}"), "Wrong page.", Qwen35),
        (&format!("<think>\nWrong page.\n</think>\n\n{in_xml}"), "Wrong page.", Qwen35),
        ("<tool_call>\nCALL", "", Qwen3Vl),
        ("Thought: So.\nCALL", "So.", Qwen3Vl),
        ("So.\n```json\nCALL\n```", "So.", Qwen3Vl),
        ("<tool_call>CALL</tool_call>\n<tool_call>CALL</tool_call>", "", Qwen3Vl),
        (
            "I use <tool_call> for\n{\"action\": \"wait\"}\n<tool_call>CALL</tool_call>",
            "I use <tool_call> for\n{\"action\": \"wait\"}",
            Qwen3Vl,
        ),
        (
            "Not <tool_call>{\"action\": \"wait\"}</tool_call></think><tool_call>CALL</tool_call>",
            "Not <tool_call>{\"action\": \"wait\"}</tool_call>",
            Qwen3Vl,
        ),
    ] {
        let reply = frame.replace("CALL", BACK);
        for profile in WITH_TOOL {
            assert_eq!(decide(profile, &reply).action, Action::Back, "{reply}");
        }
        assert_eq!(
            (Reply::thought_of(&reply).unwrap().as_str(), Reply::profile_of(&reply)),
            (thought, Some(written_by))
        );
    }
}

#[test]
fn the_arguments_of_mobile_use_mean_what_their_authors_make_of_them() {
    let between = Action::SwipeBetween { start: at(541, 1922), end: at(541, 480) };
    for (arguments, action) in [
        (r#""action": "click", "coordinate": [447, 81]"#, Action::Tap { element: at(483, 195) }),
        (r#""action_type": "click", "coordinate": "[447, 81]""#, Action::Tap { element: at(483, 195) }),
        (r#""action":"click","coordinate":[0,0,999,500]"#, Action::Tap { element: Rect::new(0, 0, 1080, 1201) }),
        (
            r#""action": "click", "coordinate": [1000, 1000]"#,
            Action::Tap { element: Rect::new(1079, 2399, 1080, 2400) },
        ),
        (r#""action": "long_press", "coordinate": [447, 81], "time": 2"#, Action::LongPress { element: at(483, 195) }),
        (r#""action": "swipe", "coordinate": [500, 800], "coordinate2": [500, 200]"#, between.clone()),
        (r#""action": "drag", "start_coordinate": [500, 800], "end_coordinate": [500, 200]"#, between),
        (r#""action": "swipe", "direction": "up""#, swipe(Direction::Up, None)),
        (
            r#""action": "swipe", "direction": "left", "coordinate": [447, 81]"#,
            swipe(Direction::Left, Some(at(483, 195))),
        ),
        (r#""action": "type", "text": "it\'s \u5317\ud83d\ude00 {\"a\"}\n""#, typed("it's 北😀 {\"a\"}\n")),
        (
            "\"action\": \"type\", \"text\": \"two\nlines </think></tool_call>\"",
            typed("two\nlines </think></tool_call>"),
        ),
        (r#""action": "type", "text": 5550134"#, typed("5550134")),
        (r#""action": "open", "text": "Clock""#, Action::Launch { app: "Clock".into() }),
        (r#""action": "system_button", "button": "enter""#, Action::Enter),
        (r#""action": "key", "text": "KEYCODE_HOME""#, Action::Home),
        (r#""action": "wait", "time": 1.5"#, Action::Wait),
        (r#""action": "answer", "text": "7""#, Action::Finish { message: Some("7".into()) }),
        (r#""action": "terminate", "status": "success""#, Action::Finish { message: None }),
        (r#""action": "terminate", "status": "failure""#, Action::give_up()),
        (r#""action": "terminate", "status": "fail""#, Action::give_up()),
        (r#""action": "interact", "text": "Log in""#, Action::TakeOver { message: "Log in".into() }),
    ] {
        assert_eq!(decide(Qwen3Vl, &tool(arguments)).action, action, "{arguments}");
    }
    let as_string = r#"<tool_call>{"name": "mobile_use", "arguments": "{\"action\": \"wait\"}"}</tool_call>"#;
    assert_eq!(decide(GuiOwl, as_string).action, Action::Wait);
    let click = xml(&[("action", "click"), ("coordinate", "[163, 718]")]);
    assert_eq!(decide(Qwen35, &click).action, Action::Tap { element: at(176, 1723) });
    for text in ["007", "[1, 2]", " a\n\n\"b\" \\n "] {
        assert_eq!(decide(Qwen35, &xml(&[("action", "type"), ("text", text)])).action, typed(text));
    }
}

#[test]
fn a_key_that_no_phone_has_does_nothing_and_says_so() {
    for (profile, reply) in [
        (GuiOwl, tool(r#""action": "system_button", "button": "Menu""#)),
        (GuiOwl, tool(r#""action": "key", "text": "volume_up""#)),
        (UiTars, "Action: hotkey(key='ctrl c')".into()),
    ] {
        let decision = decide(profile, &reply);
        assert!(matches!(decision.action, Action::Note { .. }), "{decision:?}");
        assert!(decision.no_effect.unwrap().contains("cannot be pressed"));
    }
}

#[test]
fn the_calls_of_ui_tars_mean_what_its_authors_make_of_them() {
    let (tap, middle) = (Action::Tap { element: at(540, 1200) }, Some(at(540, 1200)));
    let between = Action::SwipeBetween { start: at(540, 1200), end: at(270, 1200) };
    for (call, action) in [
        ("click(start_box='(546,1204)')", tap.clone()),
        ("click(start_box='<|box_start|>(546,1204)<|box_end|>')<|im_end|>", tap.clone()),
        ("click(point='<point>546 1204</point>')", tap.clone()),
        ("click(start_box='[546, 1204, 546, 1204]')", tap.clone()),
        ("click(start_box='<bbox>546 1204 546 1204</bbox>')[EOS]", tap),
        ("long_press(start_box='(546,1204)', time='')", Action::LongPress { element: at(540, 1200) }),
        ("scroll(start_box='(546,1204)', direction='down')", swipe(Direction::Up, middle)),
        ("scroll(point='<point>546 1204</point>', direction='left')", swipe(Direction::Right, middle)),
        ("scroll(direction='up')", swipe(Direction::Down, None)),
        ("scroll(start_box='(546,1204)', end_box='(273,1204)')", between.clone()),
        ("drag(start_point='<point>546 1204</point>', end_point='<point>273 1204</point>')", between),
        (r"type(content='it\'s')", typed("it's")),
        ("type(content='it's Bo's')", typed("it's Bo's")),
        ("type(content='a\nAction: wait()')", typed("a\nAction: wait()")),
        (r"type(content='\n')", Action::Enter),
        ("open_app(app_name='时钟')", Action::Launch { app: "时钟".into() }),
        ("press_home()", Action::Home),
        ("press_back()", Action::Back),
        ("wait()", Action::Wait),
        ("finished()", Action::Finish { message: None }),
        ("finished(content='It is 7.')", Action::Finish { message: Some("It is 7.".into()) }),
    ] {
        for frame in
            ["Thought: 1. Look.\n2. My Action: wait() is over.\nAction: CALL", "Thought: So. Action: `CALL`", "CALL"]
        {
            let reply = frame.replace("CALL", call);
            // Without a line of its own, nothing tells the label from one inside the text.
            if !call.contains("Action:") || !frame.contains('`') {
                let decision = decide(UiTars, &reply);
                assert_eq!((&decision.action, decision.presses_enter), (&action, false), "{reply}");
            }
        }
    }
    let submitted = decide(UiTars, "Thought: Search.\nAction: type(content='Oslo\\n')");
    assert_eq!(Vec::from_iter(submitted.inputs()), [typed("Oslo"), Action::Enter]);
    assert_eq!(serde_json::from_value::<Decision>(serde_json::json!(submitted)).unwrap(), submitted);
    assert_eq!(prompt(UiTars).answer(&Turn::new("x", observation()), &submitted), submitted.reply);
}

#[test]
fn what_names_no_single_action_is_unreadable_and_says_why() {
    let (back, wait) = (format!("<tool_call>{BACK}</tool_call>"), tool(r#""action": "wait""#));
    for (profile, reply, why) in [
        (Qwen3Vl, format!("{back}\n{wait}"), "several calls"),
        (Qwen3Vl, format!("<think>{back}</think>"), "expected a tool call"),
        (Qwen3Vl, format!("<think>{back}"), "no </think>"),
        (Qwen3Vl, format!("I could say {BACK} here."), "expected a tool call"),
        (Qwen3Vl, back.replace("}}", "}"), "valid JSON"),
        (Qwen3Vl, back.replace("mobile_use", "computer_use"), "\"computer_use\", and there is no such tool"),
        (Qwen3Vl, tool(r#""action": "click""#), "no `coordinate`"),
        (Qwen3Vl, tool(r#""action": "click", "coordinate": [1, 2, 3]"#), "`coordinate` must be"),
        (Qwen3Vl, tool(r#""action": "click", "coordinate": ["NaN", 5]"#), "`coordinate` must be"),
        (Qwen3Vl, tool(r#""action": "click", "coordinate": [540, 1780]"#), "--coordinates"),
        (MaiUi, tool(r#""action": "click", "coordinate": [0.5, 0.3]"#), "fractions"),
        (MaiUi, tool(r#""action": "pinch""#), "no action \"pinch\""),
        (Qwen35, xml(&[("action", "wait"), ("action", "click")]), "`action` twice"),
        (Qwen35, "<tool_call>\n<function=mobile_use>\n<parameter=action>\nwait".into(), "</parameter>"),
        (UiTars, "Action: wait()\n\npress_back()".into(), "several calls"),
        (UiTars, "Action: wait() would be wrong".into(), "nothing after the call"),
        (UiTars, "Thought: I could press_back() now.".into(), "expected `Action:`"),
        (UiTars, "Action: click(start_box='(1093,5)')".into(), "[1092,2408]"),
        (UiTars, "Action: right_single(start_box='(5,5)')".into(), "no action \"right_single\""),
        (UiTars, back.clone(), "--profile qwen3vl"),
        (GuiOwl, "Thought: So.\nAction: press_back()".into(), "--profile uitars"),
        (MaiUi, r#"do(action="Back")"#.into(), "--profile general"),
        (Profile::General, format!("<thinking>So.</thinking>{back}"), "--profile maiui"),
        (Profile::General, xml(&[("action", "wait")]), "--profile qwen35"),
    ] {
        let cause = cause(profile, &reply);
        assert!(cause.contains(why), "{reply}: {cause}");
    }
}

#[test]
fn a_reply_that_was_cut_off_counts_only_if_its_call_had_ended_it() {
    for (profile, text, counts) in [
        (Qwen3Vl, format!("Thought: So.\n<tool_call>{BACK}</tool_call>"), true),
        (Qwen3Vl, format!("I might say <tool_call>{BACK}</tool_call>"), false),
        (Qwen3Vl, format!("Thought: So.\n<tool_call>{BACK}</tool_call> or rather"), false),
        (UiTars, "Thought: So.\nAction: press_back()".into(), true),
        (UiTars, "Thought: So.\nAction: type(content='it's (a 'b')".into(), false),
    ] {
        let action = prompt(profile)
            .decision(&Completion { text, is_cut_off: true, ..Completion::default() }, &observation())
            .action;
        assert_eq!(!matches!(action, Action::Unreadable { .. }), counts, "{action:?}");
    }
}

fn texts() -> impl Strategy<Value = String> {
    let pieces = [
        "</tool_call>",
        "<tool_call>{",
        "</parameter>",
        "<parameter=a>",
        "</think>",
        "<thinking>",
        "<|im_end|>",
        "\n",
        "\nAction: wait()",
        "Thought: ",
        "'",
        "\"",
        "\\",
        "\\x0a",
        "')",
        "_box='(1,2)'",
        "\n{\"action\": \"wait\"}\n",
        "7",
    ];
    let piece = prop_oneof![proptest::sample::select(pieces.to_vec()).prop_map(String::from), "[ -~北😀]{1,3}"];
    proptest::collection::vec(piece, 1..5).prop_map(|pieces| pieces.concat())
}

fn actions() -> impl Strategy<Value = Action> {
    let area = || (20..900, 20..2200, 0..150).prop_map(|(x, y, side)| Rect::new(x, y, x + side, y + side));
    let direction = proptest::sample::select(vec![Direction::Up, Direction::Down, Direction::Left, Direction::Right]);
    let distance = proptest::sample::select(vec![Distance::Short, Distance::Medium, Distance::Long]);
    let plain =
        [Action::Back, Action::Home, Action::Enter, Action::Wait, Action::Finish { message: None }, Action::give_up()];
    prop_oneof![
        area().prop_map(|element| Action::Tap { element }),
        area().prop_map(|element| Action::LongPress { element }),
        area().prop_map(|element| Action::DoubleTap { element }),
        (direction, distance, proptest::option::of(area())).prop_map(|(direction, distance, element)| Action::Swipe {
            direction,
            distance,
            element
        }),
        (area(), area()).prop_map(|(start, end)| Action::SwipeBetween { start, end }),
        texts().prop_map(|text| Action::Type { text }),
        texts().prop_map(|app| Action::Launch { app }),
        texts().prop_map(|answer| Action::Finish { message: Some(answer) }),
        texts().prop_map(|message| Action::TakeOver { message }),
        texts().prop_map(|message| Action::Note { message }),
        proptest::sample::select(plain.to_vec()),
    ]
}

/// Where the finger goes on the screen.
fn finger(action: &Action) -> Vec<(i32, i32)> {
    let points = action.finger_path(SCREEN).map(Vec::from).or(action.area().map(|area| vec![area.centre()]));
    points.unwrap_or_default().into_iter().map(|(x, y)| (x.clamp(0, 1080), y.clamp(0, 2400))).collect()
}

proptest! {
    #[test]
    fn every_action_is_read_back_in_every_space(action in actions(), thought in texts()) {
        let turn = Turn::new("x", observation());
        let decision = Decision::new(thought.clone(), action.clone(), &turn.observation.dump);
        for profile in WITH_TOOL.into_iter().chain([UiTars]) {
            for &coordinates in Coordinates::ALL {
                let prompt = Prompt { coordinates: Some(coordinates), ..prompt(profile) };
                let answer = prompt.answer(&turn, &decision);
                let read = prompt.decision(&Completion::new(&answer), &turn.observation);
                let (meant, done) = (finger(&decision.input()), finger(&read.input()));
                let is_near = meant.iter().zip(&done).all(|(a, b)| a.0.abs_diff(b.0) <= 3 && a.1.abs_diff(b.1) <= 3);
                let is_same = match action.direction() {
                    Some(_) => read.action.direction().is_some(),
                    None => read.action.clone().map_areas(|_| ()) == action.clone().map_areas(|_| ()),
                };
                prop_assert!(is_same && is_near && !read.presses_enter, "{} gave {:?}", answer, read.action);
                let words = |text: &str| Vec::from_iter(text.split_whitespace().map(str::to_owned));
                if !thought.trim().is_empty() {
                    prop_assert_eq!(words(&Reply::thought_of(&answer).unwrap()), words(&thought), "{}", answer);
                }
            }
        }
    }
}
