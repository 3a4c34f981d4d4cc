//! Served models, as the program wires them.

use std::fs;

use serde_json::json;
use tapwright_agent::Action;
use tapwright_data::read_episode;

use super::lab::{Lab, interrupt, wait_until};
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
    lab.run("act --dump screen.xml --task go --profile mobilerl").expect(2, &["need --policy openai:"]);
    assert!(
        !lab.run(&format!("run go --policy opnai:http://me:{KEY}@localhost#m"))
            .expect(1, &["openai:URL"])
            .stderr
            .contains(KEY)
    );
}

#[test]
fn a_server_that_refuses_is_no_result() {
    let model = Mock::new(|_| (404, json!({ "error": { "message": "no such model" } })));
    let run = Lab::new(0).run(&format!("eval --split app --json --policy {}", model.name()));
    assert_eq!(
        run.expect(1, &["stopped after 3 episodes in a row", "140 episode(s) are left", "no such model"]).stdout,
        ""
    );
    assert!(model.requests().len() <= 10);
}

#[test]
fn one_refusal_costs_one_episode_which_a_resumed_evaluation_plays() {
    let (lab, mut count) = (Lab::new(0), 0);
    let model = Mock::new(move |_| {
        count += 1;
        match count {
            2 => (400, json!({ "error": { "message": "the prompt was flagged" } })),
            _ => (200, json!({ "choices": [{ "message": { "content": "finish()" } }] })),
        }
    });
    let line = format!("eval --split app --episodes 5 --jobs 1 --json --out saved --policy {}", model.name());
    assert_eq!(lab.run(&line).expect(1, &["1 episode(s) have no verdict", "was flagged"]).json()["episodes"], 4);
    lab.run(&line).expect(1, &["--resume"]);
    assert_eq!(lab.run(&format!("{line} --resume")).expect(0, &[]).json()["episodes"], 5);
    assert_eq!(model.requests().len(), 6);
    lab.run("eval --split app --episodes 5 --out saved --policy noop --resume").expect(1, &["another policy"]);
}

#[test]
fn ctrl_c_does_not_wait_for_the_model_and_keeps_what_was_done() {
    let lab = Lab::new(1);
    let interrupted = |line: &str, first_reply: &'static str| {
        let mut is_first = true;
        let model = Mock::model(move |_| {
            if !std::mem::take(&mut is_first) {
                std::thread::sleep(std::time::Duration::from_secs(3600));
            }
            first_reply.to_owned()
        });
        let child = lab.command(&format!("{line} --json --policy {}", model.name())).spawn().unwrap();
        wait_until(|| model.requests().len() == 2);
        interrupt(child).expect(1, &["Ctrl-C"]).json()
    };
    interrupted("run 'Do it' --phone adb --yes --out e.zip", r#"do(action="Home")"#);
    assert_eq!(read_episode(&fs::read(lab.path("e.zip")).unwrap()).unwrap().steps.len(), 1);
    let report = interrupted("eval --split app --episodes 9 --jobs 1", "finish()");
    assert_eq!([&report["episodes"], &report["unplayed"]], [1, 8]);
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

#[test]
fn earlier_steps_keep_the_app_that_they_were_taken_in() {
    let model = Mock::saying(&[r#"do(action="Launch", app="notes")"#, r#"do(action="Home")"#, r#"do(action="Wait")"#]);
    Lab::new(0).run(&format!("run go --profile mobilerl --policy {}", model.name())).expect(0, &[]);
    let last = model.requests().pop().unwrap().body;
    let apps = last.split(r#"{\"current_app\": \""#).skip(1).filter_map(|rest| rest.split('\\').next());
    let home = "Google-Nexus-Launcher";
    assert!(apps.collect::<Vec<_>>().ends_with(&[home, "Jotwren Notes", home, home]));
}
