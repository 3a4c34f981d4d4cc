//! Served models, as the program wires them.

use std::fs;

use serde_json::json;
use tapwright_agent::Action;
use tapwright_data::read_episode;

use super::lab::Lab;
use super::model::Mock;
use crate::support::{finish, repository};

const KEY: &str = "sk-keep-me-secret";

#[test]
fn a_malformed_reply_is_a_step_with_one_retry_and_never_a_finished_task() {
    let lab = Lab::new(0);
    let model = Mock::saying(&["<think>I should finish(message=\"x\")", r#"do(action="Home")"#, "Hmm.", "Well."]);
    let run = lab.run(&format!("run notes.add --policy {} --out e.zip", model.name())).expect(1, &["names no action"]);
    assert!(run.stdout.contains("Failure after 4 steps, unfinished"), "{}", run.stdout);
    let episode = read_episode(&fs::read(lab.path("e.zip")).unwrap()).unwrap();
    let is_unreadable = episode.steps.iter().map(|step| matches!(step.decision.action, Action::Unreadable { .. }));
    assert_eq!(is_unreadable.collect::<Vec<_>>(), [true, false, true, true]);
    assert_eq!((episode.played_by.as_deref(), &*episode.steps[3].decision.reply), (Some("parrot"), "Well."));
}

#[test]
fn the_flags_reach_the_server_and_the_key_reaches_nothing_else() {
    let (lab, model) = (Lab::new(0), Mock::saying(&[r#"Sure! do(action="Tap", element=[500,500])"#]));
    lab.write("prompt.txt", "\u{feff}Be brief.\r\nVery.");
    fs::copy(repository().join("www/public/samples/settings.xml"), lab.path("screen.xml")).unwrap();
    let act = |model: &Mock| {
        let line = format!(
            "act --dump screen.xml --task go --json --policy {} --system-prompt prompt.txt --profile mobilerl --max-tokens 77",
            model.name()
        );
        finish(lab.command(&line).env("OPENAI_API_KEY", KEY).spawn().unwrap(), b"")
    };
    assert_eq!(act(&model).expect(0, &[]).json()["action"]["name"], "Tap");
    let request = &model.requests()[0];
    let body: serde_json::Value = serde_json::from_str(&request.body).unwrap();
    assert_eq!((&body["max_tokens"], request.key.clone()), (&json!(77), Some(format!("Bearer {KEY}"))));
    assert!(body["messages"][0].to_string().contains(r"Be brief.\nVery.") && request.body.contains("999x999"));

    let refused = act(&Mock::new(|_| (401, json!({ "error": { "message": format!("{KEY} is wrong") } }))));
    assert!(!refused.expect(1, &["OPENAI_API_KEY"]).stderr.contains(KEY));
    lab.run("act --dump screen.xml --task go --profile mobilerl").expect(1, &["need --policy openai:"]);
}

#[test]
fn a_server_that_refuses_is_no_result() {
    let model = Mock::new(|_| (404, json!({ "error": { "message": "no such model" } })));
    let run = Lab::new(0).run(&format!("eval --split app --json --policy {}", model.name()));
    assert_eq!(run.expect(1, &["140 episode(s) have no verdict", "no such model"]).stdout, "");
    assert!(model.requests().len() <= 8);
}

#[test]
fn a_served_model_teaches_reasoning() {
    let lab = Lab::new(0);
    lab.run("run 'Open Settings' --policy expert --out shown/e.zip").expect(0, &[]);
    let shown = read_episode(&fs::read(lab.path("shown/e.zip")).unwrap()).unwrap().steps.remove(0).decision;
    let call = shown.reply.split("<answer>").nth(1).unwrap().to_owned();
    let teacher = |thought: &'static str| {
        let call = call.clone();
        Mock::model(move |_| format!("<think>It is not open yet.\n{thought}</think><answer>{call}"))
    };
    let train = |teacher: &Mock, out: &str| {
        lab.run(&format!(
            "train reason --set tasks.demonstrations=shown --set tasks.teacher={} --set reason.rounds=0 --out {out}",
            teacher.name()
        ))
    };

    let closed = teacher("The task says \"Settings\". That is done in another app.");
    train(&closed, "run").expect(0, &["Done"]);
    let records = fs::read_to_string(lab.path("run/metrics.jsonl")).unwrap();
    assert!(
        records.contains(r#""kept":4,"steps_with_one":1"#) && records.contains(r#""steps":1,"inexpressible":0"#),
        "{records}"
    );
    assert!(
        closed.requests()[0].body.contains("End your reasoning with one line")
            && closed.requests()[0].body.contains(r#""temperature":1"#)
    );
    train(&teacher("So I open it."), "other").expect(1, &["no reasoning of the teacher"]);
}
