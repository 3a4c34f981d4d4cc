//! `tapwright run`, `tapwright eval` and `tapwright tasks`.

use std::fs;

use serde_json::Value;
use tapwright_data::read_episode;
use tempfile::TempDir;

use crate::support::{command, json_of, quirks, tapwright, tapwright_in};

#[test]
fn the_expert_carries_out_a_typed_task_and_each_step_is_shown() {
    let text = "add a contact named Zoë O'Neil with the number 415-555-0199";
    let run = tapwright(&["run", text, "--phone", "sim", "--policy", "expert"]).expect(0, &[]);
    assert!(run.stdout.starts_with(&format!("{text}  (contacts.add, seed 0)")), "{}", run.stdout);
    assert!(run.stdout.contains(r#"do(action="Type", text="Zoë O'Neil")"#), "{}", run.stdout);
    assert!(run.stdout.contains("\nSuccess after "), "{}", run.stdout);
    assert_eq!(run.stderr, "");
}

#[test]
fn compound_tasks_are_understood() {
    for text in [
        "add a repeating event tomorrow at 3 pm",
        "find hotels for 10 to 12 September, sorted by price, and open the cheapest",
        "Set an alarm for 7:30 am",
    ] {
        assert_eq!(json_of(&["run", text, "--policy", "expert", "--json"])["success"], true, "{text}");
    }
}

#[test]
fn a_failed_task_is_a_result_and_the_step_limit_holds() {
    let report = json_of(&["run", "contacts.add", "--policy", "expert", "--max-steps", "2", "--json"]);
    assert_eq!((&report["success"], report["steps"].as_array().unwrap().len()), (&Value::Bool(false), 2));
}

#[test]
fn a_fulfilled_task_fails_unless_the_agent_finishes() {
    let run = |steps: usize| {
        json_of(&["run", "contacts.add", "--policy", "expert", "--max-steps", &steps.to_string(), "--json"])
    };
    let steps = run(50)["steps"].as_array().unwrap().len();
    let (just_in_time, cut) = (run(steps), run(steps - 1));
    assert_eq!((&just_in_time["success"], &just_in_time["ended"]), (&true.into(), &"finished".into()));
    assert_eq!((&cut["success"], &cut["ended"]), (&false.into(), &"step_limit".into()));
    assert!(cut["cause"].as_str().unwrap().contains("did not finish"), "{}", cut["cause"]);
}

#[test]
fn a_failure_names_its_cause() {
    for (template, cause) in [
        ("contacts.add", "Orrin Contacts: there is no contact \""),
        ("settings.open", "Settings"),
        ("contacts.ask_number", "no answer was given, and it should be \""),
    ] {
        let run = tapwright(&["run", template, "--policy", "noop"]).expect(0, &[]);
        assert!(run.stdout.contains(cause), "{}", run.stdout);
        let stated = json_of(&["run", template, "--policy", "noop", "--json"])["cause"].take();
        assert!(run.stdout.contains(&format!("Cause: {}", stated.as_str().unwrap())), "{stated}");
    }
}

#[test]
fn a_dead_end_is_called_one() {
    let run = tapwright(&["run", "settings.hotspot", "--policy", "expert"]).expect(0, &[]);
    assert!(run.stdout.contains("Failure after") && run.stdout.contains("is a dead end"), "{}", run.stdout);
}

#[test]
fn text_that_matches_no_template_runs_unscored() {
    let run = tapwright(&["run", "Admire the wallpaper", "--max-steps", "3", "--policy", "single-step"])
        .expect(0, &["matches no template"]);
    assert!(run.stdout.contains("Unscored after 3 steps, the limit of --max-steps\nChanged: "), "{}", run.stdout);
    tapwright(&["run", "Admire the wallpaper", "--policy", "expert"])
        .expect(1, &["expert knows only the simulator's templates"]);
}

#[test]
fn a_saved_episode_is_whole_repeatable_and_never_overwritten_unasked() {
    let folder = TempDir::new().unwrap();
    let run = |more: &[&str]| {
        let args = ["run", "contacts.delete", "--policy", "expert", "--seed", "4", "--out", "new/a.zip", "--json"];
        tapwright_in(folder.path(), &[&args, more].concat(), b"")
    };
    let saved = || fs::read(folder.path().join("new/a.zip")).unwrap();
    let report: Value = serde_json::from_str(&run(&[]).expect(0, &[]).stdout).unwrap();
    let first = saved();
    let episode = read_episode(&first).unwrap();
    assert_eq!((episode.success, episode.played_by.as_deref()), (Some(true), Some("expert")));
    assert_eq!(episode.steps.len(), report["steps"].as_array().unwrap().len());
    for (step, printed) in episode.steps.iter().zip(report["steps"].as_array().unwrap()) {
        assert_eq!(printed["reply"], step.decision.reply);
        assert!(step.observation.screenshot.is_some() && !step.observation.dump.elements().is_empty());
    }

    run(&["--max-steps", "1"]).expect(1, &["a.zip exists", "--overwrite"]);
    assert_eq!(saved(), first);
    run(&["--overwrite"]).expect(0, &[]);
    assert_eq!(saved(), first);
}

#[test]
fn an_evaluation_spreads_its_episodes_evenly_and_leaves_dead_ends_out() {
    for split in ["instance", "template", "app"] {
        let listed = json_of(&["tasks", "--split", split, "--json"]);
        let solvable = listed.as_array().unwrap().iter().filter(|entry| entry["dead_end"] == false);
        let mut names: Vec<&str> = solvable.map(|entry| entry["name"].as_str().unwrap()).collect();
        names.sort_unstable();
        let episodes = 2 * names.len() + 3;
        let eval = |policy| {
            json_of(&["eval", "--split", split, "--policy", policy, "--episodes", &episodes.to_string(), "--json"])
        };

        let expert = eval("expert");
        assert_eq!((&expert["episodes"], &expert["success_rate"]), (&episodes.into(), &1.0.into()));
        assert!((0.8..1.0).contains(&expert["confidence_interval"][0].as_f64().unwrap()), "{expert}");
        let templates = expert["templates"].as_object().unwrap();
        assert_eq!(templates.keys().collect::<Vec<_>>(), names);
        assert!(templates.values().all(|score| score["episodes"] == 2 || score["episodes"] == 3));
        let noop = eval("noop");
        assert_eq!((&noop["success_rate"], &noop["mean_steps"]), (&0.0.into(), &1.0.into()));
    }
}

#[test]
fn an_evaluation_depends_on_its_seeds_and_not_on_the_cores() {
    let args = ["eval", "--split", "app", "--policy", "random", "--episodes", "30"];
    let eval = |threads: &str, more: &[&str]| {
        let mut command = command(&quirks(), &[&args, more].concat());
        String::from_utf8(command.env("RAYON_NUM_THREADS", threads).output().unwrap().stdout).unwrap()
    };
    let table = eval("1", &[]);
    assert!(table.contains("95% interval") && table.contains("in 30 episodes"), "{table}");
    assert_eq!(eval("3", &[]), table);
    assert_ne!(eval("1", &["--seed", "1"]), table);
    assert_ne!(eval("1", &["--validation"]), table);
}

#[test]
fn an_evaluation_of_nano_saves_each_episode() {
    let folder = TempDir::new().unwrap();
    let args = ["eval", "--split", "app", "--episodes", "3", "--max-steps", "2", "--out", "."];
    tapwright_in(folder.path(), &args, b"").expect(0, &[]);
    fs::remove_file(folder.path().join("report.html")).unwrap();
    let files: Vec<_> = fs::read_dir(folder.path()).unwrap().map(|file| file.unwrap().path()).collect();
    assert_eq!(files.len(), 3);
    for file in files {
        assert_eq!(read_episode(&fs::read(file).unwrap()).unwrap().played_by.as_deref(), Some("nano"));
    }
}

#[test]
fn nano_solves_tasks_that_need_pixels_only_while_it_sees_them() {
    let args =
        ["eval", "--split=instance", "--validation", "--needs-pixels", "--episodes=20", "--max-steps=20", "--json"];
    let [seeing, blind] = [&[][..], &["--blank-screenshots"]].map(|more| json_of(&[&args, more].concat()));
    let listed = json_of(&["tasks", "--split", "instance", "--json"]);
    for entry in listed.as_array().unwrap() {
        assert_eq!(
            seeing["templates"].get(entry["name"].as_str().unwrap()).is_some(),
            entry["needs_pixels"],
            "{entry}"
        );
    }
    let [seeing, blind] = [seeing, blind].map(|report| report["success_rate"].as_f64().unwrap());
    assert!(seeing >= blind + 0.3, "{seeing} and {blind}");
}

#[test]
fn a_run_marks_the_steps_that_its_policy_is_unsure_of() {
    for (task, is_unsure) in [("Order a pizza", true), ("Turn on Wi-Fi", false)] {
        let run = tapwright(&["run", task, "--max-steps", "5"]);
        assert_eq!(run.stdout.contains("  (unsure)\n"), is_unsure, "{}", run.stdout);
    }
}

#[test]
fn bad_input_names_its_cause() {
    tapwright(&["run", "contacts.add", "--say", " "]).expect(1, &["--say is empty"]);
    tapwright(&["run", "contacts.add", "--language", "fr"]).expect(2, &["en and zh"]);
    tapwright(&["run", " "]).expect(1, &["task is empty"]);
    tapwright(&["run", "contacts.add", "--policy", "giant"]).expect(1, &["unknown policy giant", "`expert`"]);
    tapwright(&["run", "contacts.add", "--policy", "."]).expect(1, &["is no checkpoint"]);
    tapwright(&["run", "contacts.add", "--out", "."]).expect(1, &["is a folder"]);
    tapwright(&["run", "contacts.add", "--phone", "pixel"]).expect(2, &["sim"]);
    tapwright(&["run", "contacts.add", "--max-steps", "0"]).expect(2, &["--max-steps"]);
    tapwright(&["eval", "--split", "test"]).expect(2, &["instance, template, app, described"]);
    tapwright(&["eval", "--split", "app", "--episodes", "0"]).expect(2, &["--episodes"]);
}
