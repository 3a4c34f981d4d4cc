//! AndroidWorld's routes, on a mock that keeps the rules of its server.

use serde_json::json;

use super::lab::Lab;
use super::model::Mock;

fn server() -> Mock {
    let (mut is_initialised, mut answer) = (false, String::new());
    Mock::new(move |request| {
        let (route, query) = request.url.split_once('?').unwrap_or((&request.url, ""));
        let is_for = |task: &str| query == format!("task_type={task}&task_idx=0");
        match route {
            "/suite/task_list" if query == "max_index=-1" => {
                return (200, json!({ "task_list": ["Ask", "Half", "Raises"] }));
            }
            "/task/initialize" if is_initialised || is_for("Raises") => return (500, json!(null)),
            "/task/initialize" => (is_initialised, answer) = (true, String::new()),
            "/suite/reinitialize" | "/task/tear_down" => is_initialised = false,
            "/task/goal" => return (200, json!({ "goal": "What is 6 times 7?" })),
            "/task/score" if !is_initialised => return (500, json!(null)),
            "/task/score" if is_for("Half") => return (200, json!({ "score": 0.5 })),
            "/task/score" => {
                return (200, json!({ "score": f64::from(answer == r#"{"action_type":"answer","text":"42"}"#) }));
            }
            "/execute_action" => answer.clone_from(&request.body),
            "/health" => {}
            "/reset" if query == "go_home=true" => {}
            _ => return (422, json!(null)),
        }
        (200, json!({ "status": "success" }))
    })
}

#[test]
fn tasks_and_scores_come_from_the_server_and_the_screen_from_adb() {
    let (lab, server, model) = (Lab::new(1), server(), Mock::model(|_| r#"finish(message="42")"#.into()));
    let pool = format!("androidworld:{}#{}", server.address(), lab.serial(0));
    let run = lab.run(&format!("eval --pool {pool} --policy {} --json", model.name()));
    let report = run.expect(0, &["skipped: Raises"]).json();
    assert_eq!([&report["templates"]["Ask"]["success_rate"], &report["templates"]["Half"]["success_rate"]], [1.0, 0.0]);
    assert!(["What is 6 times 7?", "Jotwren Notes"].iter().all(|text| model.requests()[0].body.contains(text)));

    let urls: Vec<String> = server.requests().into_iter().map(|request| request.url).collect();
    assert_eq!(urls[1], "/suite/reinitialize?n_task_combinations=1&seed=30");
    assert_eq!(urls.iter().filter(|url| url.starts_with("/task/tear_down")).count(), 2);

    let settings = "--set rl.iterations=1 --set rl.group_size=2 --set rl.max_steps=2 --set run.validation_episodes=0";
    lab.run(&format!("train rl {settings} --pool {pool} --out run")).expect(0, &["Done"]);
    assert!(server.requests()[urls.len()..].iter().all(|request| !request.url.ends_with("seed=30")));
    lab.run("train --out run --resume").expect(2, &["--pool androidworld:"]);
}

#[test]
fn a_policy_that_does_not_finish_scores_nothing() {
    let (lab, server, model) = (Lab::new(1), server(), Mock::model(|_| r#"do(action="Back")"#.into()));
    let line =
        format!("run Ask --phone androidworld:{}#{} --yes --max-steps 1 --json", server.address(), lab.serial(0));
    assert_eq!(lab.run(&format!("{line} --policy {}", model.name())).expect(0, &[]).json()["success"], false);
}
