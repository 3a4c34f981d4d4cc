//! The engine as a library, with no program around it.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use tapwright_engine::{
    CancelToken, Cancelled, EvalConfig, Event, Hooks, OfflineConfig, PolicyConfig, QueueConfig, RunConfig, Split,
    Stage, TrainConfig, Unattended, UsageError, WorkerConfig, evaluate, evaluate_offline, run, train, work,
};

use crate::support::tapwright;

fn evaluation(policy: &str) -> EvalConfig {
    let mut config = EvalConfig { split: Some(Split::App), episodes: Some(12), jobs: Some(1), ..EvalConfig::default() };
    config.episode.policy = PolicyConfig::named(policy);
    config
}

#[test]
fn an_evaluation_is_the_programs() {
    let report = evaluate(&evaluation("random"), &Hooks::default()).unwrap();
    let printed = tapwright(&["eval", "--policy=random", "--split=app", "--episodes=12", "--json"]);
    assert_eq!(serde_json::to_value(report).unwrap()["results"], printed.expect(0, &[]).json()["results"]);
}

#[test]
fn scores_are_reported_without_partial_credit_too() {
    for (policy, score) in [("expert", 1.0), ("noop", 0.0)] {
        let report = evaluate(&evaluation(policy), &Hooks::default()).unwrap();
        assert_eq!(report.results[0].score(), score);
        assert_eq!(serde_json::to_value(report).unwrap()["mean_score"], score);
    }
}

#[test]
fn a_token_cancels_its_own_evaluation_and_no_other() {
    let token = CancelToken::default();
    let cancel = token.clone();
    let after_three = move |event: Event| {
        if matches!(event, Event::Progress(progress) if progress.done == 3) {
            cancel.cancel();
        }
    };
    let report = evaluate(&evaluation("expert"), &Hooks::new(after_three, token)).unwrap();
    assert_eq!((report.results.len(), report.unplayed), (3, 9));
    assert_eq!(report.ensure_complete().unwrap_err().downcast_ref(), Some(&Cancelled::EpisodesLeft(9)));
    assert_eq!(evaluate(&evaluation("expert"), &Hooks::default()).unwrap().results.len(), 12);
}

#[test]
fn a_run_reports_its_start_each_step_and_its_end() {
    let events = Arc::new(Mutex::new(Vec::new()));
    let log = Arc::clone(&events);
    let on_event = move |event: Event| {
        log.lock().unwrap().push(match event {
            Event::EpisodeStarted { .. } => "start".to_owned(),
            Event::Step(step) => step.number.to_string(),
            Event::EpisodeEnded(episode) => format!("{:?}", episode.success),
            _ => return,
        });
    };
    let config = RunConfig { text: "contacts.add".into(), episode: evaluation("expert").episode, ..Default::default() };
    let report = run(&config, &mut Unattended, &Hooks::new(on_event, CancelToken::default())).unwrap();
    let steps = (1..=report.episode.steps.len()).map(|number| number.to_string());
    let expected = Vec::from_iter(["start".to_owned()].into_iter().chain(steps).chain(["Some(true)".to_owned()]));
    assert_eq!(*events.lock().unwrap(), expected);
}

#[test]
fn settings_that_do_not_go_together_are_a_usage_error() {
    let config = EvalConfig { split: None, ..evaluation("noop") };
    assert!(evaluate(&config, &Hooks::default()).is_err_and(|error| error.is::<UsageError>()));
}

#[test]
fn a_cancelled_run_and_a_cancelled_training_say_so_by_their_type() {
    let hooks = Hooks::default();
    hooks.cancel.cancel();
    let config = RunConfig { text: "contacts.add".into(), episode: evaluation("expert").episode, ..Default::default() };
    let error = run(&config, &mut Unattended, &hooks).unwrap().status.unwrap_err();
    assert_eq!((error.downcast_ref(), error.to_string().as_str()), (Some(&Cancelled::Stopped), "cancelled"));

    let folder = tempfile::tempdir().unwrap();
    let out = folder.path().join("run");
    let config = TrainConfig { out, stage: Some(Stage::Sft), config: Some("smoke".into()), ..Default::default() };
    assert_eq!(train(&config, &hooks).unwrap_err().downcast_ref(), Some(&Cancelled::Saved));
}

#[test]
fn a_setting_out_of_range_is_a_usage_error_that_names_it() {
    let hooks = Hooks::default();
    let changed = |change: fn(&mut EvalConfig)| {
        let mut config = evaluation("noop");
        change(&mut config);
        evaluate(&config, &hooks).map(drop)
    };
    let mut one_task = RunConfig { text: "contacts.add".into(), ..Default::default() };
    one_task.episode.max_steps = 0;
    // Its queue has no address, so nothing is contacted.
    let worker = WorkerConfig { jobs: Some(0), ..Default::default() };
    for (field, result) in [
        ("episodes", changed(|it| it.episodes = Some(0))),
        ("episodes", changed(|it| it.episodes = Some(usize::MAX))),
        ("jobs", changed(|it| it.jobs = Some(0))),
        ("max_steps", changed(|it| it.episode.max_steps = 0)),
        ("count", changed(|it| it.episode.phones.count = Some(0))),
        ("phone_time", changed(|it| it.episode.phones.phone_time = Some(Duration::ZERO))),
        ("max_steps", run(&one_task, &mut Unattended, &hooks).map(drop)),
        ("episodes", evaluate_offline(&OfflineConfig { episodes: Some(0), ..Default::default() }, &hooks).map(drop)),
        ("jobs", work(&worker, &hooks)),
    ] {
        let error = result.expect_err(field);
        assert!(error.is::<UsageError>() && error.to_string().starts_with(&format!("`{field}` is")), "{error}");
    }
}

#[test]
fn debug_output_shows_settings_but_no_password_or_key() {
    for url in ["http://me:hunter2@localhost", "http://localhost/v1?key=hunter2"] {
        let served = format!("openai:{url}#model");
        let queue = QueueConfig { address: "redis://:hunter2@localhost".into(), ..Default::default() };
        let mut eval = EvalConfig { queue: Some(queue.clone()), ..evaluation(&served) };
        eval.episode.judge = Some(served.clone());
        eval.episode.phones.phone = format!("androidworld:{url}#serial").parse().unwrap();
        let (set, policy) = (vec![format!("tasks.teacher={served}")], Some(served.clone()));
        let training = TrainConfig { set, policy, judge: Some(served), resume: true, ..Default::default() };
        let worker = WorkerConfig { queue, endpoints: vec![url.parse().unwrap()], ..Default::default() };
        let text = format!("{eval:?} {training:?} {worker:?}");
        assert!(text.contains("episodes: Some(12)") && text.contains("resume: true"), "{text}");
        assert!(!text.contains("hunter2"), "{text}");
    }
    assert!(format!("{:?}", PolicyConfig::named("openai:http://localhost#model")).contains("localhost#model"));
}
