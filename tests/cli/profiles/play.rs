//! Whole episodes in each profile's form: in the gym, with a served model, and in the export.

use std::fs;

use serde_json::Value;
use tapwright_agent::{Action, Profile};
use tapwright_engine::Hooks;
use tapwright_engine::gym::{Gym, GymConfig, PhoneEnv, ResetOptions};

use super::{VISUAL, reply};
use crate::phones::lab::Lab;
use crate::phones::model::Mock;

fn env(profile: Profile, templates: &[&str]) -> PhoneEnv {
    let mut config = GymConfig { templates: templates.iter().map(|&it| it.into()).collect(), ..GymConfig::default() };
    config.episode.policy.prompt.profile = Some(profile);
    // Only its coordinates depend on the image.
    (config.screenshot, config.image_side) = (profile == Profile::UiTars, Some(800));
    Gym::open(&config, &Hooks::default()).unwrap().env()
}

fn seed(seed: u64) -> ResetOptions {
    ResetOptions { seed: Some(seed), ..ResetOptions::default() }
}

#[test]
fn the_expert_solves_its_tasks_in_every_form() {
    for profile in VISUAL {
        let mut env = env(profile, &[]);
        for number in 0..20 {
            let mut now = env.reset(&seed(number)).unwrap();
            while !now.is_done() {
                let reply = env.expert_reply().unwrap();
                now = env.step(&reply).unwrap();
                assert_eq!(now.info.unreadable, None, "{reply}");
            }
            assert_eq!(now.reward, 1.0, "{profile}, seed {number}: {}", now.task);
        }
    }
}

#[test]
fn a_line_break_after_a_text_of_ui_tars_presses_enter() {
    let mut env = env(Profile::UiTars, &["contacts.add"]);
    env.reset(&seed(3)).unwrap();
    while let Some(reply) = Some(env.expert_reply().unwrap()).filter(|reply| !reply.contains("type(")) {
        env.step(&reply).unwrap();
    }
    let after = |calls: &[&str]| {
        let mut env = env.try_clone().unwrap();
        let now = Vec::from_iter(calls.iter().map(|call| env.step(&format!("Action: {call}")).unwrap())).pop();
        // A saved episode gets its screens by being played again.
        assert_eq!(env.episode().unwrap().end.dump.xml(), env.turn().unwrap().0.observation.dump.xml());
        now.unwrap().screenshot
    };
    let submitted = after(&[r"type(content='Ana\n')"]);
    assert!(submitted == after(&["type(content='Ana')", "hotkey(key='enter')"]));
    assert!(submitted != after(&["type(content='Ana')"]));
}

/// As the chat template of these models writes them, with `<image>` for each image.
fn rendered(messages: &[Value]) -> String {
    let part = |part: &Value| part["text"].as_str().unwrap_or("<image>").to_owned();
    let message = |message: &Value| {
        let parts = || message["content"].as_array().unwrap().iter().map(part).collect();
        let content: String = message["content"].as_str().map_or_else(parts, str::to_owned);
        format!("<|im_start|>{}\n{content}<|im_end|>\n", message["role"].as_str().unwrap())
    };
    messages.iter().map(message).collect()
}

#[test]
fn a_served_model_sees_its_screenshots_and_the_export_has_the_same_prompts_and_replies() {
    let (lab, launch) = (Lab::new(0), |app: &str| Action::Launch { app: app.into() });
    let actions = [
        launch("Settings"),
        Action::Home,
        launch("Tickwell Clock"),
        Action::Type { text: "it's <image>".into() },
        Action::Back,
        Action::Wait,
        Action::Finish { message: Some("7".into()) },
    ];
    for (profile, images) in VISUAL.into_iter().zip([1, 3, 5, 3, 5]) {
        let replies = actions.clone().map(|action| reply(profile, action));
        let (model, flags) = (Mock::saying(&replies), format!("--profile {profile} --max-pixels 9000"));
        lab.run(&format!("run x {flags} --out {profile}/e.zip --policy {}", model.name())).expect(0, &[]);
        lab.run(&format!("data export {profile} --to llamafactory --reasoning {flags} --out lf")).expect(0, &[]);
        let samples: Vec<Value> =
            serde_json::from_slice(&fs::read(lab.path(&format!("lf/{profile}.json"))).unwrap()).unwrap();
        let requests = Vec::from_iter(model.requests().into_iter().filter(|it| it.url.ends_with("completions")));
        assert_eq!((samples.len(), requests.len()), (7, 7));
        for (step, (sample, request)) in samples.iter().zip(requests).enumerate() {
            let asked = serde_json::from_str::<Value>(&request.body).unwrap()["messages"].take();
            let (answer, prompt) = sample["messages"].as_array().unwrap().split_last().unwrap();
            assert_eq!(rendered(prompt), rendered(asked.as_array().unwrap()), "{profile}");
            assert_eq!(answer["content"], replies[step]);
            let counts = [rendered(prompt).matches("<image>").count(), sample["images"].as_array().unwrap().len()];
            assert_eq!(counts, [images.min(step + 1); 2], "{profile}");
        }
    }
}

#[test]
fn a_phone_model_s_name_chooses_its_profile_unless_one_is_given() {
    let (lab, model) = (Lab::new(0), Mock::model(|_| "Thought: Done.\nAction: finished()".to_owned()));
    let run = format!("run x --max-pixels 9000 --policy {}", model.name().replace("parrot", "UI-TARS-1.5-7B"));
    lab.run(&run).expect(0, &[]);
    lab.run(&format!("{run} --profile general")).expect(1, &["--profile uitars"]);
}
