//! The replies of each profile as a regular expression, for constrained decoding. Free text can open no tag.

use tapwright_agent::Profile;

const NUMBER: &str = "(0|[1-9][0-9]{0,5})";
/// A point whose largest number is 1 would be taken for fractions.
const NUMBER_BUT_ONE: &str = "(0|[2-9]|[1-9][0-9]{1,5})";
const TEXT: &str = r#""([^"\\<\p{Cc}\u{2028}\u{2029}]|<[ 0-9=]|\\["\\nrt]|\\u00[0-9a-f]{2})*""#;
const PROSE: &str = r"([^<\p{Cc}]|\n|<[ 0-9=])*";
const DIRECTION: &str = "(up|down|left|right)";

pub struct ReplyForm {
    pub pattern: String,
    /// The reasoning ends with these bytes.
    pub thought_end: &'static [u8],
    /// At most this many tokens end a reasoning and a call that have both run to their limits.
    pub closing_tokens: usize,
}

impl ReplyForm {
    pub fn of(profile: Profile) -> Self {
        let tool_call = |head: String, call: String| Self {
            pattern: format!(r"{head}\n<tool_call>\n{call}\n</tool_call>"),
            thought_end: b"<tool_call>",
            closing_tokens: 64,
        };
        match profile {
            Profile::Qwen3Vl => tool_call(format!(r"Thought: {PROSE}\nAction: {PROSE}"), json(profile)),
            Profile::Qwen35 => tool_call(format!("Thought: {PROSE}"), xml()),
            Profile::GuiOwl => tool_call(format!(r"(<think>\n{PROSE}\n</think>\n\n)?Action: {PROSE}"), json(profile)),
            Profile::MaiUi => tool_call(format!(r"<thinking>\n{PROSE}\n</thinking>"), json(profile)),
            Profile::UiTars => Self { pattern: ui_tars(), thought_end: b"\nAction:", closing_tokens: 32 },
            _ => Self { pattern: mobilerl(profile), thought_end: b"</think>", closing_tokens: 32 },
        }
    }
}

/// As [`Reply`](tapwright_agent::Reply) prints them. AutoGLM's have no line breaks between their tags.
fn mobilerl(profile: Profile) -> String {
    let coordinates = r"\[N,N(,N,N)?\]".replace('N', NUMBER);
    let arguments = [
        format!(r#"(Tap|Long Press|Double Tap)", element={coordinates}(, message={TEXT})?"#),
        format!(r#"Type", text={TEXT}"#),
        format!(r#"Swipe", direction="{DIRECTION}", dist="(short|medium|long)"(, element={coordinates})?"#),
        format!(r#"Swipe", start={coordinates}, end={coordinates}"#),
        format!(r#"Launch", app={TEXT}"#),
        format!(r#"Take_over", message={TEXT}"#),
        r#"(Back|Home|Enter|Wait)""#.to_owned(),
    ];
    let call = format!(r#"do\(action="({})\)|finish\((message={TEXT})?\)"#, arguments.join("|"));
    let gap = if profile == Profile::AutoGlm { r"\n?" } else { r"\n" };
    format!(r"<think>{gap}{PROSE}{gap}</think>{gap}<answer>{gap}({call}){gap}</answer>")
}

/// The arguments of `mobile_use`. `word` writes one whose value is one of some words, and `other` any other.
fn mobile_use(
    profile: Profile,
    text: &str,
    word: impl Fn(&str, &str) -> String,
    other: impl Fn(&str, &str) -> String,
) -> String {
    let point = |name| other(name, &format!(r"\[{NUMBER_BUT_ONE}, ?{NUMBER_BUT_ONE}\]"));
    let (at, time) = (point("coordinate"), format!("({})?", other("time", "[1-9][0-9]?")));
    let mut actions = vec![
        ("click|double_click", at.clone()),
        ("long_press", format!("{at}{time}")),
        ("type|open|answer|interact|ask_user", other("text", text)),
        ("system_button", word("button", "[Bb]ack|[Hh]ome|[Ee]nter")),
        ("wait", time),
        ("terminate", word("status", "success|fail|failure")),
    ];
    if profile == Profile::MaiUi {
        actions.push(("swipe", format!("{}({at})?", word("direction", DIRECTION))));
        actions.push(("drag", point("start_coordinate") + &point("end_coordinate")));
    } else {
        actions.push(("swipe", at + &point("coordinate2")));
    }
    format!("({})", Vec::from_iter(actions.iter().map(|(names, rest)| word("action", names) + rest)).join("|"))
}

fn json(profile: Profile) -> String {
    let other = |name: &str, value: &str| format!(r#"{}"{name}": ?{value}"#, if name == "action" { "" } else { ", ?" });
    let arguments = mobile_use(profile, TEXT, |name, words| other(name, &format!(r#""({words})""#)), other);
    format!(r#"\{{"name": ?"mobile_use", ?"arguments": ?\{{{arguments}\}}\}}"#)
}

fn xml() -> String {
    let parameter = |name: &str, value: &str| format!(r"<parameter={name}>\n({value})\n</parameter>\n");
    let text = r"([^<\p{Cc}]|[\n\t]|<[ 0-9=\u{200b}])*";
    format!(r"<function=mobile_use>\n{}</function>", mobile_use(Profile::Qwen35, text, parameter, parameter))
}

fn ui_tars() -> String {
    let point = format!(r"\({NUMBER_BUT_ONE},{NUMBER_BUT_ONE}\)");
    let point = format!(r"'({point}|<\|box_start\|>{point}<\|box_end\|>)'");
    let text = TEXT.replace('"', "'");
    let calls = [
        format!(r"(click|long_press|left_double)\(start_box={point}"),
        format!(r"scroll\(start_box={point}, direction='{DIRECTION}'"),
        format!(r"drag\(start_box={point}, end_box={point}"),
        format!(r"type\(content={text}"),
        format!(r"open_app\(app_name={text}"),
        format!(r"(finished|call_user)\((content={text})?"),
        r"(press_back|press_home|wait)\(".to_owned(),
    ];
    // No line of the thought may start like the action's.
    let line = r"([^<\p{Cc}]|<[ 0-9=])*";
    format!(r"Thought: {line}(\n+[^A <\p{{Cc}}]{line})*\nAction: ({})\)", calls.join("|"))
}
