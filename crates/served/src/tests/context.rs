//! Servers whose context is short. Each counts and answers as its source does.

use std::sync::mpsc;

use serde_json::{Value, json};
use tapwright_agent::{Action, Episode, Profile};

use super::mock::{Mock, Response, refuses};
use super::*;
use crate::Judge;

const TASK: &str = "Find the heron";

/// With 4 bytes to a token, and Ollama's count for an image.
fn tokens(messages: &[Value]) -> usize {
    let of_part = |part: &Value| part["text"].as_str().map_or(768, |text| text.len() / 4);
    let of_message = |message: &Value| match &message["content"] {
        Value::Array(parts) => parts.iter().map(of_part).sum(),
        text => text.as_str().unwrap().len() / 4,
    };
    messages.iter().map(|message| 4 + of_message(message)).sum()
}

/// A model that does the right thing only if it has read the task, and has room for its 200 tokens.
fn answer(read: &[Value], room: usize, fingerprint: &str) -> Response {
    let has_task = read.iter().any(|message| message.to_string().contains(TASK));
    let is_judge = read[0].to_string().contains("<ans>");
    let (content, reason) = match (room >= 200, has_task) {
        (true, true) => (if is_judge { "<ans>1</ans>" } else { BACK }, "stop"),
        (true, false) => ("finish()", "stop"),
        (false, _) => ("<think>", "length"),
    };
    let response = json!({
        "choices": [{ "message": { "content": content }, "finish_reason": reason }],
        "usage": { "prompt_tokens": tokens(read), "completion_tokens": room.min(200) },
        "system_fingerprint": fingerprint,
    });
    Response::from_string(response.to_string())
}

/// vLLM and SGLang, which word the refusal in several ways.
fn refusing(context: usize, wording: &'static str) -> Mock {
    Mock::new(move |asked| {
        let messages = asked.body["messages"].as_array().unwrap();
        let limit = asked.body["max_tokens"].as_u64().unwrap_or(1) as usize;
        match tokens(messages) {
            prompt if prompt + limit > context => refuses(400, wording),
            prompt => answer(messages, context - prompt, ""),
        }
    })
}

/// It drops the oldest messages but the system's, and then the start of the last.
fn ollama(context: usize, fingerprint: &'static str) -> Mock {
    Mock::new(move |asked| {
        if asked.url == "/api/ps" {
            let models =
                json!([{ "name": "other", "context_length": 9 }, { "name": "m:latest", "context_length": context }]);
            return Response::from_string(json!({ "models": models }).to_string());
        }
        let mut messages = asked.body["messages"].as_array().unwrap().clone();
        while tokens(&messages) > context && messages.len() > 2 {
            messages.remove(1);
        }
        if tokens(&messages) > context {
            messages = vec![json!({ "content": "x".repeat(4 * (context - 5)) })];
        }
        answer(&messages, 200, fingerprint)
    })
}

/// After `steps` steps with long thoughts, on a screen with `rows` rows.
fn long_turn(steps: usize, rows: usize) -> Turn {
    let row = |at| format!(r#"<node text="Row {at} {}" bounds="[0,{at}][1080,{}]"/>"#, "word ".repeat(12), at + 1);
    let xml = format!(
        r#"<hierarchy><node bounds="[0,0][1080,2400]">{}</node></hierarchy>"#,
        String::from_iter((0..rows).map(row))
    );
    let mut seen = screen("Wi-Fi", 9);
    seen.dump = Dump::parse(&xml).unwrap();
    let mut turn = Turn::new(TASK, seen.clone());
    for _ in 0..steps {
        let reply = format!("<think>\n{}\n</think>\n<answer>\n{BACK}\n</answer>", "I look on. ".repeat(50));
        turn.advance(Decision::new(&reply, Action::Back, &seen.dump), seen.clone());
    }
    turn
}

/// The action, and what the user is told.
fn play(endpoint: Endpoint, profile: Profile, turn: &Turn) -> (Action, Vec<String>) {
    let (sender, told) = mpsc::channel();
    let endpoint = endpoint.on_retry(move |line| sender.send(line.to_owned()).unwrap());
    let action = act(endpoint, Settings { profile, ..Settings::default() }, turn).unwrap().action;
    (action, told.try_iter().collect())
}

const REFUSALS: [&str; 5] = [
    "This model's maximum context length is 4096 tokens. However, you requested 6000 tokens",
    "'max_tokens' or 'max_completion_tokens' is too large: 4096. This model's maximum context length is 4096 tokens",
    "max_tokens=8192 cannot be greater than max_model_len=4096. Please request fewer output tokens.",
    "Requested token count exceeds the model's maximum context length of 4096 tokens.",
    "request (5000 tokens) exceeds the available context size (4096 tokens)",
];

#[test]
fn a_token_limit_that_does_not_fit_is_left_out() {
    for wording in REFUSALS {
        let mock = refusing(4096, wording);
        assert_eq!(play(mock.endpoint(), Profile::General, &long_turn(1, 3)), (Action::Back, vec![]), "{wording}");
        let [first, second] = &mock.asked()[..] else { panic!("{wording}") };
        assert_eq!((&first.body["max_tokens"], &second.body["max_tokens"]), (&json!(4096), &Value::Null));
        assert_eq!(first.body["messages"], second.body["messages"]);

        let episode = Episode::new(TASK, Vec::new(), screen("Wi-Fi", 9));
        assert_eq!(Judge::new(refusing(8192, wording).endpoint()).verdict(&episode), Ok(true), "{wording}");
    }
}

#[test]
fn the_task_outlives_the_context_at_every_step() {
    for profile in [Profile::MobileRl, Profile::AutoGlm] {
        for steps in 0..32 {
            for mock in [refusing(4096, REFUSALS[0]), ollama(4096, "fp_ollama")] {
                let (action, told) = play(mock.endpoint(), profile, &long_turn(steps, 3));
                assert_eq!(action, Action::Back, "{profile} after {steps} steps");
                assert!(
                    told.iter().all(|line| line.contains("oldest steps") && line.contains("OLLAMA_CONTEXT_LENGTH"))
                );
                assert!(told.len() == usize::from(steps > 0) || (1..25).contains(&steps), "{steps}: {told:?}");
            }
        }
    }
}

#[test]
fn every_profile_can_be_shortened() {
    for &profile in Profile::ALL {
        for mock in [refusing(4096, REFUSALS[0]), ollama(4096, "fp_ollama")] {
            let decision = act(mock.endpoint(), Settings { profile, ..Settings::default() }, &long_turn(120, 3));
            assert_eq!(decision.unwrap().reply, BACK, "{profile}");
        }
    }
}

#[test]
fn a_long_screen_loses_the_end_of_its_list() {
    for mock in [refusing(4096, REFUSALS[0]), ollama(4096, "fp_ollama")] {
        let (action, told) = play(mock.endpoint(), Profile::General, &long_turn(2, 300));
        assert_eq!(action, Action::Back);
        assert!(told.last().unwrap().contains("the end of the screen's list"), "{told:?}");
        let last = mock.asked().into_iter().rfind(|asked| asked.url != "/api/ps").unwrap().body.to_string();
        assert!(last.contains("Row 30 ") && !last.contains("Row 299"));
    }
}

#[test]
fn a_long_context_gets_the_whole_prompt_at_once() {
    let mock = ollama(32_768, "fp_ollama");
    assert_eq!(play(mock.endpoint(), Profile::MobileRl, &long_turn(40, 30)), (Action::Back, vec![]));
    assert_eq!(Vec::from_iter(mock.asked().iter().map(|asked| &asked.url)), ["/v1/chat/completions", "/api/ps"]);
}

#[test]
fn what_cannot_be_made_to_fit_is_told() {
    let (_, told) = play(ollama(4096, "gateway").endpoint(), Profile::AutoGlm, &long_turn(50, 3));
    assert!(matches!(&told[..], [line] if line.contains("has dropped a part")), "{told:?}");

    let mock = refusing(100, REFUSALS[4]);
    let message = act(mock.endpoint(), Settings::default(), &long_turn(20, 50)).unwrap_err().to_string();
    assert!(message.contains(REFUSALS[4]) && message.contains("longer context"), "{message}");
    assert!(mock.asked().len() <= 16);

    let episode = Episode::new(TASK, Vec::new(), long_turn(0, 300).observation);
    let verdict = Judge::new(ollama(256, "fp_ollama").endpoint()).verdict(&episode);
    assert!(matches!(&verdict, Err(Fault::Verdict(why)) if why.contains("OLLAMA_CONTEXT_LENGTH")), "{verdict:?}");
}
