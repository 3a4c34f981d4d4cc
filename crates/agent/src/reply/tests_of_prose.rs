//! Replies as chat models write them: with prose, special tokens and second thoughts, or cut off.

use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;
use tapwright_screen::{Dump, Rect};

use super::tests::{SCREEN, any_action, awkward_text, parse};
use crate::{Action, Completion, Decision, Profile, Reply};

const BACK: &str = r#"do(action="Back")"#;
const DONE: &str = r#"finish(message="done")"#;

fn decide(profile: Profile, text: &str, reasoning: &str, is_cut_off: bool) -> Decision {
    let xml =
        r#"<hierarchy><node bounds="[0,0][1080,2400]"><node text="Pay" bounds="[7,8][301,402]"/></node></hierarchy>"#;
    Completion { text: text.into(), reasoning: reasoning.into(), is_cut_off }
        .decision(profile, &Dump::parse(xml).unwrap())
}

fn filled(frame: &str) -> String {
    frame.replace("BACK", BACK).replace("DONE", DONE)
}

#[test]
fn the_call_is_found_among_prose_and_the_prose_is_the_thought() {
    for (frame, thought) in [
        ("Wrong page.\nCALL", "Wrong page."),
        ("Wrong page. CALL", "Wrong page."),
        ("页面不对。CALL。", "页面不对。"),
        ("Action: `CALL`. That should do.", "Action:"),
        ("<think>why</think>**Action:** CALL", "why"),
        ("It is not here, so I go on: CALL", "It is not here, so I go on:"),
        ("I don't see it below.\nCALL", "I don't see it below."),
        ("I must not use Pay.\nCALL", "I must not use Pay."),
        ("I must not do this:<answer>CALL</answer>", "I must not do this:"),
        ("I can leave whenever\nCALL", "I can leave whenever"),
        ("It is not here:\nCALL", "It is not here:"),
        ("So <|begin_of_box|>CALL<|end_of_box|>. That should do.", "So"),
        ("Next:\n- CALL", "Next:\n-"),
        ("Here ```python\nCALL;  # back\n```", "Here"),
        ("<think>why</think><tool_call>CALL</tool_call>", "why"),
        ("Use <tool_call>{\"name\": \"a\"}?</think>CALL", "Use <tool_call>{\"name\": \"a\"}?"),
        ("Wrong page.\n**CALL**\nlet me know", "Wrong page."),
        ("<|assistant|><think>why</think>CALL<|im_end|>", "why"),
        ("<think>why</think><answer>So <|begin_of_box|>CALL<|end_of_box|>.</answer>", "why"),
        ("<thinking>why</thinking>\nCALL<end_of_turn>", "why"),
        ("<think>\n\n</think>\n\nWrong page.\nCALL", "Wrong page."),
        ("Sure.<think>a</think><think>b</think>CALL", "a\nb"),
        ("CALL\n<think>or\nfinish()\n</think>", "or\nfinish()"),
        ("CALL\nCALL", ""),
        ("<answer>CALL</answer><|user|>more<think>x</think><answer>finish()</answer>", ""),
        ("I did do(action=\"Home\") before.\nCALL", "I did do(action=\"Home\") before."),
        ("What to\ndo (next)? undo(x=1)\nCALL", "What to\ndo (next)? undo(x=1)"),
        ("Not <answer>finish()</answer> yet.</think><answer>CALL", "Not <answer>finish()</answer> yet."),
        ("finish() is too early.</think>CALL", "finish() is too early."),
    ] {
        for call in [BACK, DONE] {
            let expected = Reply { thought: thought.into(), action: parse(call).action };
            assert_eq!(parse(&frame.replace("CALL", call)), expected, "{frame:?}");
        }
    }
}

#[test]
fn a_mention_or_a_choice_of_calls_is_no_action() {
    for frame in [
        "<think>\nDONE\n</think>I am not sure.",
        "Well. <think>\nDONE",
        "Maybe\nDONE\n</think>",
        "I cannot call DONE yet.",
        "BACK\nDONE",
        "First BACK, then DONE",
        "```\nBACK\nDONE\n```",
        "DONE\n<answer>",
        "I type do(action=\"Type\", text=\"one\nfinish()",
        "do(action=\"Type\", text=\"a\")\ndo(action=\"Enter\")",
        "do(action=\"Type\", text=\"say \"a\"\")\ndo(action=\"Enter\")",
    ] {
        let outcome = Reply::parse(&filled(frame), SCREEN);
        assert!(outcome.is_err(), "{frame:?} gave {outcome:?}");
    }
}

#[test]
fn a_call_in_mid_sentence_is_no_action_even_if_it_is_the_only_one() {
    for frame in [
        "I must not CALL",
        "I must not CALL.",
        "I must not CALL here, since it pays.",
        "I must not `CALL`.\nLet me look again.",
        "I must not ```CALL```",
        "<think>why</think>I could CALL",
        "<think>why</think><answer>I must not CALL</answer>",
        "<answer>CALL would be wrong</answer>",
        "CALL would delete it.",
        "Well. CALL, which pays, must wait.",
        "Action: CALL is what I avoid",
        "Shall I? CALL?",
        "Some calls are risky, e.g. CALL.",
        "I must not do this: CALL",
        "Don't run: `CALL`",
        "The page says \"CALL\"",
        "The page says: \"CALL\"",
        "> CALL",
        "```python\n# CALL\n```",
        "我不应该CALL。",
        "CALL会删除它。",
        "不要执行：CALL",
        "I must not CALL, no, not CALL",
        "I must not\nCALL\nbecause it deletes.",
        "I must not do this:\nCALL",
        "Do NOT run the following.\n```\nCALL\n```\nI will wait instead.",
        "Don't call:\n\nCALL",
        "不要执行：\nCALL",
        "Previous action: CALL",
        "**Example:**\nCALL",
    ] {
        for call in [BACK, DONE, r#"do(action="Tap", element=[5,5])"#, r#"do(action="Type", text="a")"#] {
            let action = decide(Profile::General, &frame.replace("CALL", call), "", false).action;
            assert!(matches!(action, Action::Unreadable { .. }), "{frame:?} gave {action:?}");
        }
    }
}

#[test]
fn the_calls_of_other_agents_are_refused_by_name() {
    let tool = r#"{"name": "mobile_use", "arguments": {"action": "click", "coordinate": [500, 325]}}"#;
    for (reply, named) in [
        (format!("Thought: There.\nAction: \"Open it.\"\n<tool_call>\n{tool}\n</tool_call>"), "call of \"mobile_use\""),
        (format!("```json\n{tool}\n```"), "call of \"mobile_use\""),
        (format!("{BACK}\n<tool_call>{tool}</tool_call>"), "call of \"mobile_use\""),
        ("Thought: There.\nAction: click(start_box='<|box_start|>(500,325)<|box_end|>')".into(), "UI-TARS"),
        ("Action: long_press(point='<point>5 6</point>')".into(), "long_press(...) in the format of UI-TARS"),
        ("Thought: Done.\nAction: finished(content='7')".into(), "UI-TARS"),
    ] {
        let action = decide(Profile::General, &reply, "", false).action;
        assert!(matches!(&action, Action::Unreadable { cause } if cause.contains(named)), "{reply}: {action:?}");
    }
}

#[test]
fn a_text_ends_before_the_prose_that_follows_it() {
    for (reply, text) in [
        ("So: do(action=\"Type\", text=\"a\")\nThat finds it (like \"b\")", "a"),
        ("So: do(action=\"Type\", text=\"say \"a\"\")\nThanks.", "say \"a\""),
        ("So: do(action=\"Type\", text=\"</think>finish()\")", "</think>finish()"),
    ] {
        assert_eq!(parse(reply).action, Action::Type { text: text.into() });
    }
}

#[test]
fn a_cut_off_reply_counts_only_if_its_answer_was_complete() {
    for (frame, counts) in [
        ("<think>a</think><answer>DONE</answer> and so on and", true),
        ("<think>a</think><answer>\nDONE", true),
        // The chat template may have opened a thought that the reply never left.
        ("I could answer\nDONE", false),
        ("DONE\nwould be wrong, as", false),
        ("<think>a</think>finish(message=\"Song (\"A\")", false),
        ("", false),
    ] {
        let action = decide(Profile::General, &filled(frame), "", true).action;
        let is_cut_off = matches!(&action, Action::Unreadable { cause } if cause.contains("token limit"));
        assert_eq!((matches!(action, Action::Finish { .. }), is_cut_off), (counts, !counts), "{frame:?}");
    }
}

#[test]
fn coordinates_follow_the_profile_and_stay_on_the_screen() {
    let tap = |profile, at| decide(profile, &format!("do(action=\"Tap\", element={at})"), "", false);
    for (profile, written, centre) in [
        (Profile::MobileRl, "[500,900]", (541, 2162)),
        (Profile::MobileRl, "[999,999]", (1079, 2399)),
        (Profile::MobileRl, "[500,1000]", (541, 2399)),
        (Profile::AutoGlm, "[500,900]", (540, 2160)),
        (Profile::AutoGlm, "[999,999]", (1078, 2397)),
        (Profile::AutoGlm, "[500,1000]", (540, 2399)),
    ] {
        assert_eq!(tap(profile, written).action.area().unwrap().centre(), centre, "{profile} {written}");
    }
    let copied = tap(Profile::General, "[6,3,278,167]");
    assert_eq!((copied.action.area(), copied.label.as_deref()), (Some(&Rect::new(7, 8, 301, 402)), Some("Pay")));
}

#[test]
fn a_tap_with_a_message_asks_first() {
    let decision = decide(Profile::AutoGlm, r#"do(action="Tap", element=[500,500], message="Pay?")"#, "", false);
    assert_eq!(decision.action, Action::Tap { element: Rect::new(540, 1200, 540, 1200) });
    assert_eq!(decision.question.as_deref(), Some("Pay?"));
    assert_eq!(decide(Profile::AutoGlm, DONE, "", false).question, None);
}

/// A search that started afresh at each piece would take hours here.
#[test]
fn long_replies_of_one_piece_are_refused_in_good_time() {
    for piece in
        ["a do(x=\"", "\nfinish('", "do (", "<think></think>", "</think>", "</answer>", "<|", "```", "\") ", " "]
    {
        for start in ["So ", "<think>a</think>do(action=\"Tap\", text=\"a\" "] {
            assert!(Reply::parse(&(start.to_owned() + &piece.repeat(50_000)), SCREEN).is_err(), "{piece}");
        }
    }
}

fn prose() -> impl Strategy<Value = String> {
    let pieces = vec![
        "Fine. ",
        "To do (it) ",
        "I finish: ",
        "好。",
        "\n",
        "a < b ",
        "<|im_start|>",
        "** ",
        "\"Wi-Fi\" ",
        "(so) ",
    ];
    proptest::collection::vec(select(pieces), 0..6).prop_map(|pieces| pieces.concat())
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 1000,
        rng_seed: RngSeed::Fixed(2509),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn prose_around_a_call_leaves_its_action_alone(before in prose(), action in any_action(), after in prose()) {
        prop_assert_eq!(parse(&format!("{before}\n{action}\n{after}")).action, action);
    }

    #[test]
    fn separate_reasoning_comes_back_as_the_thought_and_never_as_the_action(reasoning in awkward_text()) {
        let decision = decide(Profile::General, BACK, &reasoning, false);
        prop_assert_eq!(parse(&decision.reply).thought, reasoning.trim());
        prop_assert_eq!(decision.action, Action::Back);
        let is_unreadable = matches!(decide(Profile::General, "", &reasoning, false).action, Action::Unreadable { .. });
        prop_assert!(is_unreadable);
    }

    #[test]
    fn a_reply_cut_anywhere_gives_its_own_action_or_none(thought in awkward_text(), action in any_action(), cut: Index) {
        let whole = Reply { thought, action }.to_string();
        let start = &whole[..whole.floor_char_boundary(cut.index(whole.len()))];
        let cut_off = decide(Profile::General, start, "", true);
        prop_assert_eq!(&cut_off.reply, start);
        if !matches!(cut_off.action, Action::Unreadable { .. }) {
            prop_assert_eq!(cut_off.action, decide(Profile::General, &whole, "", false).action);
        }
    }
}

#[test]
fn a_touch_on_a_covered_element_presses_nothing() {
    let xml = r#"<hierarchy><node bounds="[0,0][1000,1000]">
        <node text="Checkout" clickable="true" bounds="[100,800][900,900]"/>
        <node text="Delete order" clickable="true" bounds="[0,700][1000,1000]"/></node></hierarchy>"#;
    let decide = |element: &str| {
        let reply = Completion::new(format!(r#"do(action="Tap", element={element})"#));
        reply.decision(Profile::General, &Dump::parse(xml).unwrap())
    };
    let held = decide("[100,799,899,899]");
    assert_eq!((held.point, held.no_effect.as_deref()), (None, Some(crate::no_effect::COVERED)));
    assert!(!held.input().reaches_the_phone());
    // A point names no element, so it goes where the model sent it.
    assert!(decide("[500,850]").input().reaches_the_phone());
}
