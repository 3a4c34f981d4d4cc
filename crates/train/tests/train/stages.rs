//! Whole stages in a run folder.

use std::cell::Cell;
use std::fs;
use std::path::Path;

use serde_json::Value;
use tapwright_policy::Nano;
use tapwright_train::settings::Settings;
use tapwright_train::{Error, LocalRollouts, Order, ProgressEvent, Purpose, Rollouts, RunFolder, Stage, Trainer};
use tempfile::TempDir;

use crate::orchard::{BROKEN, Demonstrations, Orchard, PARTIAL, UNSOLVABLE, untrained};

fn settings() -> Settings {
    let mut settings = Settings::default();
    (settings.run.validation_episodes, settings.sft.batch, settings.sft.rehearsal) = (2, 6, 2);
    (settings.sft.epochs, settings.reason.epochs, settings.reason.candidates) = (2, 1, 8);
    let rl = &mut settings.rl;
    (rl.iterations, rl.groups, rl.group_size, rl.draws_per_epoch, rl.max_steps, rl.rehearsal) = (8, 2, 8, 1, 3, 2);
    (rl.validate_every, rl.adapr.replays, rl.fcf.failures, rl.fcf.cooldown) = (3, 2, Some(2), 3);
    settings
}

/// With `cancel_after`, the run is cancelled in that update or iteration.
fn train(
    folder: &Path,
    stages: &[Stage],
    settings: &Settings,
    tasks: &[&'static str],
    cancel_after: Option<usize>,
) -> Result<Nano, Error> {
    let folder =
        if RunFolder::has_run(folder) { RunFolder::open(folder, None) } else { RunFolder::create(folder, stages, "") };
    let updates = Cell::new(0);
    let is_cancelled = || Some(updates.get()) == cancel_after;
    let on_event = |event: ProgressEvent| {
        if let ProgressEvent::Progress { activity: "tuning" | "playing and learning", .. } = event {
            updates.set(updates.get() + 1);
        }
    };
    let rollouts = LocalRollouts(Orchard::<true> { tasks: tasks.to_vec(), ..Orchard::default() });
    Trainer::new(untrained(), settings, folder?, &is_cancelled, &on_event)?.run(Stage::Rl, &Demonstrations, &rollouts)
}

/// The metrics of one kind, or all, without their times.
fn events(folder: &Path, kind: &str) -> Vec<Value> {
    let text = fs::read_to_string(folder.join("metrics.jsonl")).unwrap();
    let mut all: Vec<Value> = text.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    all.iter_mut().for_each(|record| record["seconds"] = Value::Null);
    all.into_iter().filter(|record| kind.is_empty() || record["event"] == kind).collect()
}

fn total(events: &[Value], field: &str) -> u64 {
    events.iter().map(|event| event[field].as_u64().or(event[field].as_bool().map(u64::from)).unwrap()).sum()
}

#[test]
fn a_run_that_resumes_after_every_update_matches_an_uninterrupted_one() {
    let ([uninterrupted, interrupted], tasks) =
        ([(); 2].map(|()| TempDir::new().unwrap()), ["plum", "apple", "grape", UNSOLVABLE]);
    let expected = train(uninterrupted.path(), &Stage::ALL, &settings(), &tasks, None).unwrap();
    let mut stops = 0;
    let resumed = loop {
        match train(interrupted.path(), &Stage::ALL, &settings(), &tasks, Some(1)) {
            Err(Error::Cancelled) => stops += 1,
            result => break result.unwrap(),
        }
    };
    assert!(stops >= 20, "{stops}");
    assert!(resumed.weights() == expected.weights());
    assert_eq!(events(interrupted.path(), ""), events(uninterrupted.path(), ""));
    // Or else the buffer and the curriculum would not have been put to the test.
    assert!(total(&events(uninterrupted.path(), "iteration"), "replayed") > 0);
    assert!(
        events(uninterrupted.path(), "epoch").iter().any(|epoch| epoch["tasks"][UNSOLVABLE]["state"] == "cooldown")
    );
}

#[test]
fn chunks_with_corrections_cover_every_demonstration_and_resume_exactly() {
    let ([uninterrupted, interrupted], mut settings) = ([(); 2].map(|()| TempDir::new().unwrap()), settings());
    let (stages, tasks) = ([Stage::Sft, Stage::Reason], ["plum", "apple"]);
    (settings.sft.chunk_episodes, settings.sft.batch, settings.reason.episodes) = (Some(3), 2, Some(5));
    let steps = |folder: &TempDir, stage: &str| {
        let chunks = events(folder.path(), "examples").into_iter().filter(|it| it["stage"] == stage);
        Vec::from_iter(chunks.map(|it| it["steps"].as_u64().unwrap()))
    };
    let plain = TempDir::new().unwrap();
    train(plain.path(), &stages, &settings, &tasks, None).unwrap();
    // Two epochs over eight demonstrations of two steps.
    assert_eq!(steps(&plain, "sft"), [4, 6, 6, 4, 6, 6]);
    assert_eq!(events(plain.path(), "candidates")[0]["steps"], 10);

    (settings.sft.corrections, settings.reason.corrections) = (2, 2);
    let expected = train(uninterrupted.path(), &stages, &settings, &tasks, None).unwrap();
    for stage in ["sft", "reason"] {
        let [with, without] = [&uninterrupted, &plain].map(|folder| steps(folder, stage));
        assert!(!with.is_empty() && with.iter().zip(without).all(|(&with, without)| with >= without + 2), "{stage}");
    }
    let resumed = loop {
        match train(interrupted.path(), &stages, &settings, &tasks, Some(1)) {
            Err(Error::Cancelled) => {}
            result => break result.unwrap(),
        }
    };
    assert!(resumed.weights() == expected.weights());
    assert_eq!(events(interrupted.path(), ""), events(uninterrupted.path(), ""));
}

#[test]
fn an_older_model_is_upgraded_for_supervised_stages_and_resumes_with_its_run_s_sizes() {
    let shipped = || Nano::shipped(&tapwright_policy::Device::flex()).unwrap();
    let (settings, rollouts) =
        (settings(), LocalRollouts(Orchard::<true> { tasks: vec!["plum"], ..Orchard::default() }));
    for (stage, size) in [(Stage::Sft, untrained().weights().len()), (Stage::Rl, shipped().weights().len())] {
        let folder = TempDir::new().unwrap();
        let run = |folder, is_cancelled: bool| {
            Trainer::new(shipped(), &settings, folder, &|| is_cancelled, &|_| {})?.run(
                stage,
                &Demonstrations,
                &rollouts,
            )
        };
        assert!(matches!(run(RunFolder::create(folder.path(), &[stage], "").unwrap(), true), Err(Error::Cancelled)));
        assert_eq!(run(RunFolder::open(folder.path(), None).unwrap(), false).unwrap().weights().len(), size);
    }
}

#[test]
fn reasoning_is_kept_only_where_it_leads_to_the_demonstrated_action() {
    let (folder, mut settings) = (TempDir::new().unwrap(), settings());
    (settings.reason.epochs, settings.reason.learning_rate, settings.reason.rounds) = (20, 2e-3, 2);
    train(folder.path(), &[Stage::Reason], &settings, &["apple", "lemon"], None).unwrap();
    let rounds = events(folder.path(), "candidates");
    assert_eq!((rounds.len(), total(&rounds, "candidates")), (3, 3 * 16 * 8));
    assert!((48..=80).contains(&total(&rounds[..1], "kept")), "{rounds:?}");
    assert!(total(&rounds[2..], "kept") > 110, "{rounds:?}");
    assert_eq!(events(folder.path(), "validation")[0]["success"], 1.0);

    let report = fs::read_to_string(folder.path().join("report.html")).unwrap();
    assert!(report.contains("&lt;b&gt;tap&lt;/b&gt; apple") && !report.contains("<b>tap"));
}

#[test]
fn rewards_alone_teach_an_untrained_model() {
    let (folder, mut settings) = (TempDir::new().unwrap(), settings());
    (settings.rl.iterations, settings.rl.groups, settings.rl.group_size, settings.rl.rehearsal) = (30, 4, 16, 0);
    (settings.rl.learning_rate, settings.rl.temperature, settings.rl.fcf.enabled) = (1e-3, 1.0, false);
    train(folder.path(), &[Stage::Rl], &settings, &["plum", "apple", "grape", "melon"], None).unwrap();
    let success: Vec<f64> =
        events(folder.path(), "iteration").iter().map(|it| it["success"].as_f64().unwrap()).collect();
    assert!(success[0] < 0.2 && success[29] > 0.8, "{success:?}");
}

#[test]
fn partial_credit_alone_teaches_an_untrained_model() {
    let (folder, mut settings) = (TempDir::new().unwrap(), settings());
    (settings.rl.iterations, settings.rl.draws_per_epoch, settings.rl.groups) = (30, 4, 4);
    (settings.rl.group_size, settings.rl.rehearsal) = (16, 0);
    (settings.rl.learning_rate, settings.rl.fcf.enabled) = (1e-3, false);
    let trained = train(folder.path(), &[Stage::Rl], &settings, &[PARTIAL], None).unwrap();
    let mean_score = |model: &Nano| {
        let orders = Vec::from_iter((0..8).map(|seed| Order::new(PARTIAL, Purpose::Validation, seed)));
        let groups = LocalRollouts(Orchard::<true>::default()).play(model, 0, &orders).unwrap();
        groups.iter().map(|group| group.trajectories[0].score).sum::<f32>() / 8.0
    };
    let (before, after) = (mean_score(&untrained()), mean_score(&trained));
    assert!(before < 0.1 && after > 0.4, "{before} {after}");
    assert!(events(folder.path(), "iteration").iter().all(|it| it["success"] == 0.0));
}

#[test]
fn unsolvable_tasks_teach_nothing_and_stay_removed_in_a_later_run() {
    let ([first, second], mut settings) = ([(); 2].map(|()| TempDir::new().unwrap()), settings());
    let model = train(first.path(), &[Stage::Rl], &settings, &[UNSOLVABLE], None).unwrap();
    assert!(model.weights() == untrained().weights());
    let iterations = events(first.path(), "iteration");
    assert_eq!([total(&iterations, "equal_groups"), total(&iterations, "no_positive")], [iterations.len() as u64; 2]);
    let states: Vec<_> =
        events(first.path(), "epoch").iter().map(|it| it["tasks"][UNSOLVABLE]["state"].clone()).collect();
    assert_eq!(states, ["active", "cooldown", "cooldown", "cooldown", "removed"]);
    assert_eq!(events(first.path(), "pool_empty").len(), 1);

    (settings.rl.fcf.history, settings.rl.iterations) = (Some(first.path().to_owned()), 1);
    train(second.path(), &[Stage::Rl], &settings, &[UNSOLVABLE, "plum"], None).unwrap();
    assert_eq!(total(&events(second.path(), "iteration"), "episodes"), 8);
    assert_eq!(events(second.path(), "epoch")[0]["tasks"][UNSOLVABLE]["state"], "removed");
}

#[test]
fn by_default_a_task_may_fail_for_half_of_the_run() {
    let (folder, mut settings) = (TempDir::new().unwrap(), settings());
    (settings.rl.iterations, settings.rl.fcf) = (12, Default::default());
    train(folder.path(), &[Stage::Rl], &settings, &[UNSOLVABLE], None).unwrap();
    let states =
        Vec::from_iter(events(folder.path(), "epoch").iter().map(|it| it["tasks"][UNSOLVABLE]["state"].clone()));
    assert_eq!(states, [vec!["active"; 5], vec!["cooldown"; 3], vec!["removed"]].concat());
}

#[test]
fn a_task_is_sampled_hotter_once_a_group_has_failed() {
    let entropies = |stuck_temperature| {
        let (folder, mut settings) = (TempDir::new().unwrap(), settings());
        (settings.rl.iterations, settings.rl.temperature, settings.rl.stuck_temperature) = (2, 0.02, stuck_temperature);
        train(folder.path(), &[Stage::Rl], &settings, &[UNSOLVABLE], None).unwrap();
        Vec::from_iter(events(folder.path(), "iteration").iter().map(|it| it["entropy"].as_f64().unwrap()))
    };
    let (baseline, hotter) = (entropies(None), entropies(Some(5.0)));
    assert_eq!(baseline, entropies(Some(0.02)), "left out, it is `rl.temperature`");
    assert!(hotter[0] == baseline[0] && hotter[1] > baseline[1] + 0.5, "{baseline:?} {hotter:?}");
}

#[test]
fn faults_are_counted_and_are_not_failures() {
    let ([folder, other], mut settings) = ([(); 2].map(|()| TempDir::new().unwrap()), settings());
    (settings.rl.iterations, settings.rl.fcf.failures) = (1, Some(1));
    train(folder.path(), &[Stage::Rl], &settings, &[BROKEN, "plum"], None).unwrap();
    let first = &events(folder.path(), "iteration")[..1];
    assert_eq!(
        [total(first, "episodes"), total(first, "faults")],
        [8, tapwright_agent::Fault::MAX_ATTEMPTS as u64 * 8]
    );
    let task = &events(folder.path(), "epoch")[0]["tasks"][BROKEN];
    assert_eq!((&task["state"], &task["success"]), (&"active".into(), &Value::Null));

    let error = train(other.path(), &[Stage::Rl], &settings, &[BROKEN], None).err().unwrap();
    assert_eq!(error.to_string(), "the phone failed: it is offline");
}

#[test]
fn each_part_of_adagrpo_has_its_own_switch() {
    let weights = |change: fn(&mut Settings)| {
        let (folder, mut settings) = (TempDir::new().unwrap(), settings());
        (settings.rl.iterations, settings.rl.fcf.failures) = (5, Some(1));
        change(&mut settings);
        let model = train(folder.path(), &[Stage::Sft, Stage::Rl], &settings, &["plum", "apple", UNSOLVABLE], None);
        model.unwrap().weights()
    };
    let full = weights(|_| {});
    assert!(weights(|it| it.rl.spa.enabled = false) != full);
    assert!(weights(|it| it.rl.adapr.enabled = false) != full);
    assert!(weights(|it| it.rl.fcf.enabled = false) != full);
}

#[test]
fn corrupt_provenance_is_an_error_whose_advice_works() {
    let (folder, provenance) = (TempDir::new().unwrap(), serde_json::json!({"phones": "simulator"}));
    let (file, read) = (folder.path().join("job.json"), || RunFolder::provenance_of::<Value>(folder.path()));
    RunFolder::create(folder.path(), &Stage::ALL, "").unwrap().write_provenance(&provenance).unwrap();
    assert_eq!(read().unwrap(), Some(provenance));
    fs::write(&file, "{").unwrap();
    let error = read().unwrap_err().to_string();
    assert!(error.contains("job.json is damaged") && error.contains("delete it to resume"), "{error}");
    fs::remove_file(&file).unwrap();
    assert_eq!(read().unwrap(), None);
}
