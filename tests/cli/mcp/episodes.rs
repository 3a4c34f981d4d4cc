//! `--out`: the agent's work as demonstrations.

use std::fs;
use std::path::Path;

use serde_json::json;
use tapwright_agent::{Action, Ending, Episode};
use tapwright_data::read_episode;
use tempfile::tempdir;

use super::client::Client;
use crate::phones::lab::{signal, wait_until};
use crate::support::tapwright_in;

pub fn stored(path: impl AsRef<Path>) -> Episode {
    read_episode(&fs::read(path).unwrap()).unwrap()
}

fn launch(client: &mut Client, app: &str) {
    client.call("launch", json!({ "app": app }));
}

#[test]
fn finished_tasks_are_trained_on_and_the_others_left_out() {
    let folder = tempdir().unwrap();
    let mut client = Client::start(folder.path(), &["--out", "set"]);
    client.refused("finish", json!({ "task": "Nothing" }), &["no episode"]);
    client.refused("launch", json!({ "app": "Nowhere" }), &[]);
    launch(&mut client, "Clock");
    client.refused("finish", json!({}), &["`task`"]);
    client.call("finish", json!({ "task": "Open the clock" }));
    launch(&mut client, "Notes");
    client.close().expect(0, &["saved set/0001.zip\n", "0002.zip; it never reached `finish`"]);

    let first = stored(folder.path().join("set/0001.zip"));
    let actions = first.steps.iter().map(|step| &step.decision.action).filter(|it| **it != Action::Wait);
    assert!(actions.eq(&[Action::Launch { app: "Clock".into() }, Action::Finish { message: None }]));
    assert_eq!((&*first.instruction, first.ended, first.success), ("Open the clock", Some(Ending::Finished), None));
    assert!(first.steps.iter().all(|step| step.observation.screenshot.is_some()));
    assert_eq!(stored(folder.path().join("set/0002.zip")).ended, None);

    tapwright_in(folder.path(), &["replay", "set/0001.zip"], b"").expect(0, &[]);
    let train =
        "train sft --data set --out run --set sft.epochs=1 --set sft.rehearsal=0 --set run.validation_episodes=0";
    tapwright_in(folder.path(), &Vec::from_iter(train.split(' ')), b"").expect(0, &["are left out: 1 of 2", "Done"]);
}

#[test]
fn the_steps_survive_every_end_of_the_server() {
    for (name, code) in [("TERM", Some(0)), ("INT", Some(0)), ("HUP", Some(0)), ("KILL", None)] {
        let folder = tempdir().unwrap();
        let mut client = Client::start(folder.path(), &["--out", "e.zip"]);
        launch(&mut client, "Clock");
        assert!(signal(name, client.child.id()));
        // Its standard input stays open.
        wait_until(|| client.child.try_wait().unwrap().is_some());
        assert_eq!(client.child.wait().unwrap().code(), code, "{name}");
        assert_eq!(stored(folder.path().join("e.zip")).end.app.map(|it| it.contains("Clock")), Some(true), "{name}");
    }
}

#[test]
fn a_task_is_judged_even_if_the_client_just_leaves() {
    let folder = tempdir().unwrap();
    let start = || Client::start(folder.path(), &["--task", "Open Clock", "--out", "."]);
    for app in ["Clock", "Notes"] {
        let mut client = start();
        assert!(client.call("look", json!({})).starts_with("The user's task: \"Open Clock\""));
        launch(&mut client, app);
        client.close().expect(0, &["saved"]);
    }
    let mut client = start();
    assert!(client.call("finish", json!({})).contains("check failed"));
    client.close().expect(0, &[]);
    let verdicts = [1, 2, 3].map(|it| stored(folder.path().join(format!("000{it}.zip")))).map(|it| it.success);
    assert_eq!(verdicts, [Some(true), None, Some(false)]);
}

#[test]
fn no_episode_replaces_a_file_unasked() {
    let folder = tempdir().unwrap();
    let path = |name: &str| folder.path().join(name);
    for name in ["e.zip", "e.2.zip"] {
        fs::write(path(name), "mine").unwrap();
    }
    tapwright_in(folder.path(), &["mcp", "--out", "e.zip"], b"").expect(1, &["--overwrite"]);
    let start = || Client::start(folder.path(), &["--out", "e.zip", "--overwrite"]);
    start().close().expect(0, &[]);
    assert_eq!(fs::read(path("e.zip")).unwrap(), b"mine");

    let mut client = start();
    for app in ["Clock", "Notes"] {
        launch(&mut client, app);
        client.call("finish", json!({ "task": app }));
    }
    client.close().expect(0, &[]);
    assert_eq!(["e.zip", "e.3.zip"].map(|name| stored(path(name)).instruction), ["Clock", "Notes"]);
    assert_eq!(fs::read(path("e.2.zip")).unwrap(), b"mine");
}
