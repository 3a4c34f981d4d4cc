use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::thread::sleep;
use std::time::Duration;

use serde_json::json;
use tapwright_agent::{Action, Coordinates, Profile, Prompt, Reply};

use super::mock::{Mock, choice, hasty, image, refuses, says};
use super::*;

#[test]
fn each_profile_sends_its_own_parameters() {
    let stops = ["<|user|>", "<|observation|>", "</answer>"];
    let plain = json!({ "enable_thinking": false });
    for (profile, expected) in [
        (Profile::General, json!({ "model": "m", "temperature": 0.0, "max_tokens": 4096 })),
        (Profile::MobileRl, json!({ "model": "m", "temperature": 0.0, "max_tokens": 4096, "stop": stops })),
        (
            Profile::AutoGlm,
            json!({ "model": "m", "temperature": 0.0, "max_tokens": 3000, "top_p": 0.85, "frequency_penalty": 0.2 }),
        ),
        (Profile::Qwen3Vl, json!({ "model": "m", "temperature": 0.0, "max_tokens": 4096 })),
        (
            Profile::Qwen35,
            json!({ "model": "m", "temperature": 0.0, "max_tokens": 4096, "chat_template_kwargs": plain }),
        ),
        (Profile::MaiUi, json!({ "model": "m", "temperature": 0.0, "max_tokens": 2048 })),
        (Profile::UiTars, json!({ "model": "m", "temperature": 0.0, "max_tokens": 1000 })),
    ] {
        let (mut prompt, turn) = (Prompt::default(), turn());
        prompt.profile = profile;
        let back = prompt.answer(&turn, &Decision::new("", Action::Back, &turn.observation.dump));
        let mock = Mock::new(move |_| says(&back));
        assert_eq!(
            act(mock.endpoint(), Settings { profile, ..Settings::default() }, &turn).unwrap().action,
            Action::Back
        );
        let mut asked = mock.asked().remove(0);
        asked.body.as_object_mut().unwrap().remove("messages");
        assert_eq!((asked.url.as_str(), asked.authorization, asked.body), ("/v1/chat/completions", None, expected));
    }
}

#[test]
fn the_settings_reach_the_request() {
    let mock = Mock::new(|_| says(BACK));
    let written = json!({ "system_prompt": "Be brief.", "temperature": 1.0, "max_tokens": 9, "max_pixels": 1000 });
    let settings: Settings = serde_json::from_value(written).unwrap();
    let mut turn = turn();
    for (seed, text_only) in [(u64::MAX, false), (7, true), (7, true)] {
        turn.seed = seed;
        act(mock.endpoint(), Settings { text_only, ..settings.clone() }, &turn).unwrap();
    }
    let [first, second, third] = [0, 1, 2].map(|index| mock.asked().remove(index).body);
    assert_eq!(first["messages"][0], json!({ "role": "system", "content": "Be brief." }));
    assert_eq!((&first["temperature"], &first["max_tokens"]), (&json!(1.0), &json!(9)));
    let parts = &first["messages"][1]["content"];
    assert_eq!(image(&parts[0]).size(), Size { width: 21, height: 47 });
    assert_eq!(parts[1], json!({ "type": "text", "text": second["messages"][1]["content"].as_str().unwrap() }));
    assert!(first["seed"].as_i64().unwrap() <= i32::MAX.into() && first["seed"] != second["seed"]);
    assert_eq!(second, third);
}

#[test]
fn impossible_settings_are_refused_by_name() {
    for (written, name) in [
        (json!({ "temperature": -1.0 }), "temperature"),
        (json!({ "max_tokens": 0 }), "token limit"),
        (json!({ "max_pixels": 500 }), "pixel limit"),
        (json!({ "time_limit": 0 }), "time limit"),
        (json!({ "time_limit": u64::MAX }), "time limit"),
        (json!({ "system_prompt": "\n" }), "system prompt"),
    ] {
        let error =
            Served::new(Mock::new(|_| says("")).endpoint(), serde_json::from_value(written).unwrap()).unwrap_err();
        assert!(error.to_string().contains(name), "{error}");
    }
}

#[test]
fn reasoning_is_found_wherever_a_server_puts_it() {
    for message in [
        json!({ "content": BACK, "reasoning_content": "Wrong page.\n" }),
        json!({ "content": BACK, "reasoning_content": null, "reasoning": "Wrong page." }),
        json!({ "content": format!("<think>Wrong page.</think>{BACK}"), "reasoning": "Wrong page." }),
        json!({ "content": [{ "type": "text", "text": "Wrong page.\n" }, { "type": "text", "text": BACK }] }),
    ] {
        let mock = Mock::new(move |_| choice(message.clone(), "stop"));
        let decision = act(mock.endpoint(), Settings::default(), &turn()).unwrap();
        let reply = Reply::parse(&decision.reply, Size { width: 1080, height: 2400 }).unwrap();
        assert_eq!((reply.thought.as_str(), decision.action), ("Wrong page.", Action::Back));
    }
}

#[test]
fn a_reply_without_an_action_is_a_step_and_the_next_prompt_says_why() {
    for (message, finish_reason, kept) in [
        (json!({ "content": "So:\nfinish()" }), "length", "So:\nfinish()"),
        (json!({ "content": null, "reasoning_content": "finish()" }), "stop", "finish()"),
        (json!({ "content": null, "refusal": "No:\nfinish()" }), "stop", "No:"),
        (json!({ "content": "" }), "stop", ""),
        (json!({ "content": "I cannot help." }), "stop", "I cannot help."),
    ] {
        let mock =
            Mock::new(move |asked| if asked.index == 0 { choice(message.clone(), finish_reason) } else { says(BACK) });
        let mut turn = turn();
        let decision = act(mock.endpoint(), Settings::default(), &turn).unwrap();
        let Action::Unreadable { cause } = decision.action.clone() else { panic!("{decision:?}") };
        assert!(decision.reply.contains(kept) && mock.asked().len() == 1, "{decision:?}");
        turn.history.push(decision);
        act(mock.endpoint(), Settings::default(), &turn).unwrap();
        assert!(mock.asked()[1].body["messages"][1]["content"][1]["text"].as_str().unwrap().contains(&cause));
    }
}

#[test]
fn a_tool_call_is_read_by_its_profiles_and_named_by_the_others() {
    let call = json!({ "name": "mobile_use", "arguments": r#"{"name": "x", "action": "type", "text": "Thyme"}"# });
    for message in [
        json!({ "content": null, "tool_calls": [{ "type": "function", "function": call }] }),
        json!({ "content": "I type it.", "tool_calls": [{ "function": call }] }),
        json!({ "content": null, "function_call": call }),
    ] {
        let mock = Mock::new(move |_| choice(message.clone(), "tool_calls"));
        let Decision { reply, action, .. } = act(mock.endpoint(), Settings::default(), &turn()).unwrap();
        assert!(
            matches!(&action, Action::Unreadable { cause } if cause.contains("tool call of \"mobile_use\"")),
            "{action:?}"
        );
        assert!(reply.contains("Thyme"), "{reply}");
        for profile in [Profile::Qwen3Vl, Profile::Qwen35, Profile::GuiOwl, Profile::MaiUi] {
            let action = act(mock.endpoint(), Settings { profile, ..Settings::default() }, &turn()).unwrap().action;
            assert_eq!(action, Action::Type { text: "Thyme".into() });
        }
    }
}

#[test]
fn a_released_qwen2_5_vl_counts_in_pixels_of_the_image_as_it_sees_it() {
    let mock = Mock::new(|_| says(r#"do(action="Tap", element=[84,196])"#));
    let centre = |model: &str, settings: Settings| {
        let endpoint = hasty(&mock.endpoint().to_string().replace("#m", &format!("#{model}")), "");
        // 180x400, which its server makes 168x392.
        act(endpoint, settings, &Turn::new("Go", screen("Wi-Fi", 180))).unwrap().action.area().unwrap().centre()
    };
    let (own, thousandths, usual) = ((540, 1200), (91, 471), Settings::default);
    for model in ["Qwen/Qwen2.5-VL-7B-Instruct", "qwen2.5vl:7b-q4_K_M", "/models/Qwen2.5-VL-72B-Instruct-AWQ/"] {
        assert_eq!(centre(model, usual()), own, "{model}");
        assert_eq!(centre(model, Settings { profile: Profile::MobileRl, ..usual() }), thousandths);
        assert_eq!(centre(model, Settings { coordinates: Some(Coordinates::Thousandths), ..usual() }), thousandths);
    }
    for model in ["Qwen3-VL-8B-Instruct", "qwen2.5-vl-7b-sft", "my-qwen2.5-vl", "Qwen2.5-7B-Instruct"] {
        assert_eq!(centre(model, usual()), thousandths, "{model}");
    }
    let in_pixels = || Settings { coordinates: Some(Coordinates::ImagePixels), ..usual() };
    assert_eq!([centre("qwen2.5-vl-7b-sft", in_pixels()), centre("other", in_pixels())], [own, (504, 1176)]);
}

#[test]
fn a_phone_model_s_name_gives_its_profile_and_its_coordinates() {
    use Coordinates::{ImagePixels, Thousandths};
    for (model, expected) in [
        ("ByteDance-Seed/UI-TARS-1.5-7B", Some((Profile::UiTars, ImagePixels))),
        ("ui-tars-7b-dpo:q4_K_M", Some((Profile::UiTars, Thousandths))),
        ("/models/GUI-Owl-1.5-32B-Instruct/", Some((Profile::GuiOwl, Thousandths))),
        ("mPLUG/GUI-Owl-32B", Some((Profile::GuiOwl, ImagePixels))),
        ("Tongyi-MAI/MAI-UI-8B", Some((Profile::MaiUi, Thousandths))),
        ("OpenMobile-2-9B", Some((Profile::Qwen35, Thousandths))),
        ("zai-org/AutoGLM-Phone-9B", Some((Profile::AutoGlm, Thousandths))),
        ("Qwen3-VL-8B-Instruct", None),
        ("ui-tars/guitars-7b", None),
    ] {
        let asked = crate::profile_of_model(model).map(|profile| {
            let endpoint = Endpoint::with_key(&format!("http://localhost#{model}"), "").unwrap();
            (profile, Served::new(endpoint, Settings { profile, ..Settings::default() }).unwrap().coordinates())
        });
        assert_eq!(asked, expected, "{model}");
    }
}

#[test]
fn a_batch_goes_out_side_by_side_and_comes_back_in_order() {
    static UNDER_WAY: AtomicUsize = AtomicUsize::new(0);
    static MOST: AtomicUsize = AtomicUsize::new(0);
    let mock = Mock::new(|asked| {
        MOST.fetch_max(UNDER_WAY.fetch_add(1, SeqCst) + 1, SeqCst);
        // The first waits for company, however busy the machine is.
        (0..1000).take_while(|_| MOST.load(SeqCst) < 2).for_each(|_| sleep(Duration::from_millis(10)));
        sleep(Duration::from_millis(50));
        UNDER_WAY.fetch_sub(1, SeqCst);
        let task = asked.body["messages"][1]["content"].as_str().unwrap().lines().next().unwrap();
        says(&format!("finish(message={task:?})"))
    });
    let served = Served::new(mock.endpoint(), Settings { text_only: true, ..Settings::default() }).unwrap();
    let turns: Vec<_> = (0..40).map(|number| Turn::new(number.to_string(), screen("", 9))).collect();
    let decisions = pollster::block_on(served.act(&turns.iter().collect::<Vec<_>>())).unwrap();
    let expected = (0..40).map(|number| Action::Finish { message: Some(format!("Task: {number}")) });
    assert!(decisions.into_iter().map(|decision| decision.action).eq(expected));
    assert!((2..=16).contains(&MOST.load(SeqCst)), "{MOST:?}");
}

#[test]
fn a_batch_stops_at_a_fault() {
    let mock = Mock::new(|_| refuses(401, "no"));
    let (served, turn) = (Served::new(mock.endpoint(), Settings::default()).unwrap(), turn());
    assert!(matches!(pollster::block_on(served.act(&[&turn; 100])), Err(Fault::Policy(_))));
    assert!(mock.asked().len() <= 16);
}

#[test]
fn parameters_that_a_model_refuses_are_left_out_from_then_on() {
    let mock = Mock::new(|asked| {
        let complaints = [
            (
                "max_tokens",
                "Unsupported parameter: 'max_tokens' is not supported. Use 'max_completion_tokens' instead.",
            ),
            ("stop", "The model does not support the stopSequences parameter."),
            ("temperature", "Unsupported value: 'temperature' does not support 0 with this model."),
        ];
        let refused = complaints.into_iter().find(|(name, _)| asked.body.get(name).is_some());
        refused.map_or_else(|| says(BACK), |(_, error_message)| refuses(400, error_message))
    });
    let (endpoint, settings) = (mock.endpoint(), Settings { profile: Profile::MobileRl, ..Settings::default() });
    for requests in [4, 5] {
        assert_eq!(act(endpoint.clone(), settings.clone(), &turn()).unwrap().action, Action::Back);
        assert_eq!(mock.asked().len(), requests);
    }
    assert_eq!(mock.asked()[4].body["max_completion_tokens"], 4096);
}
