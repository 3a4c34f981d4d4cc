//! Why an episode failed and what it changed: in `run`, in `eval`, and in its report.

use std::fs;

use serde_json::{Value, json};
use tapwright_data::read_episode;

use crate::phones::lab::Lab;
use crate::phones::model::Mock;
use crate::queue::rig::Rig;

const ALARM: &str = "'Set an alarm for 7:35 am'";

/// The expert's replies to `task`.
fn replies(lab: &Lab, task: &str) -> Vec<String> {
    let run = lab.run(&format!("run {task} --policy expert --json")).expect(0, &[]).json();
    run["steps"].as_array().unwrap().iter().map(|step| step["reply"].as_str().unwrap().to_owned()).collect()
}

#[test]
fn a_run_lists_its_changes_scored_or_not_and_stores_them() {
    let lab = Lab::new(0);
    let run = lab.run(&format!("run {ALARM} --policy expert --out a.zip")).expect(0, &[]).stdout;
    assert!(run.contains("\nRead as: ") && !run.contains("Cause"), "{run}");
    let stored = read_episode(&fs::read(lab.path("a.zip")).unwrap()).unwrap().changes;
    assert!(stored[0].starts_with("Tickwell Clock: alarm \"7:35 AM\" was added"), "{stored:?}");
    assert!(run.ends_with(&format!("Changed: {}\n", stored[0])), "{run}");
    let report = lab.run(&format!("run {ALARM} --policy expert --json")).json();
    assert_eq!((&report["changes"], report["reading"].is_string()), (&json!(stored), true));

    let report = lab.run("run 'Admire the wallpaper' --policy noop --json").json();
    assert_eq!([&report["success"], &report["reading"], &report["changes"]], [&Value::Null, &Value::Null, &json!([])]);
    let changes_something = |seed| {
        let report = lab.run(&format!("run 'Admire the wallpaper' --policy random --json --seed {seed}")).json();
        report["success"].is_null() && report["changes"] != json!([])
    };
    assert!((0..200).any(changes_something));
}

#[test]
fn other_words_reach_the_policy_and_leave_the_task_as_it_is() {
    let lab = Lab::new(0);
    let model = Mock::saying(&replies(&lab, ALARM));
    let run =
        lab.run(&format!("run {ALARM} --say 'wake me at 25 to 8' --policy {}", model.name())).expect(0, &[]).stdout;
    let start = "wake me at 25 to 8  (clock.add_alarm, seed 0)\nJudged as: Set an alarm for 7:35 am\nRead as: ";
    assert!(run.starts_with(start) && run.contains("\nSuccess after"), "{run}");
    let asked = &model.requests()[0].body;
    assert!(asked.contains("wake me at 25 to 8") && !asked.contains("Set an alarm for"));
    let unscored = lab.run("run 'make tea' --say 'boil water' --policy noop").expect(0, &[]).stdout;
    assert!(unscored.starts_with("boil water\n") && !unscored.contains("Judged as"), "{unscored}");
}

#[test]
fn the_counts_are_the_same_when_resumed_on_workers_and_over_adb() {
    let mut rig = Rig::new(&[]);
    let line = "eval --template settings notes --policy random --episodes 120 --max-steps 25 --json";
    let report = rig.lab.run(line).expect(0, &[]).json();
    let results = report["results"].as_array().unwrap();
    let count = |holds: &dyn Fn(&Value) -> bool| results.iter().filter(|it| holds(it)).count();
    assert_eq!(report["false_finishes"], count(&|it| it["ended"] == "finished" && it["success"] == false));
    assert_eq!(report["loops"], count(&|it| it["ended"] == "loop"));
    assert_eq!(report["damage"], count(&|it| it["damage"] == true));
    assert!(report["damage"] != 0 && report["false_finishes"] != 0, "{report}");
    for (kind, failures) in report["causes"].as_object().unwrap() {
        assert_eq!(*failures, count(&|it| it["cause_kind"] == **kind));
    }
    let _worker = rig.start("worker");
    assert_eq!(rig.start(line).finish().expect(0, &[]).json(), report);

    // Saved episodes have screenshots, so only those of one template with damage are played.
    let damaged = results.iter().find(|it| it["damage"] == true).unwrap()["template"].as_str().unwrap();
    let line =
        format!("eval --template {damaged} --policy random --episodes 4 --max-steps 25 --json --out saved --resume");
    let [first, resumed] = [(); 2].map(|()| rig.lab.run(&line).expect(0, &[]).json());
    assert!(first == resumed && first["damage"] != 0, "{first}");

    rig.lab.add_phone(|_| {});
    let line = "eval --template contacts.add settings.open --episodes 2 --policy noop --json";
    assert_eq!(rig.lab.run(&format!("{line} --pool adb --settle 0")).expect(0, &[]).json(), rig.lab.run(line).json());
}

#[test]
fn giving_up_on_a_task_that_can_be_done_is_counted_live_and_on_data() {
    let (lab, model) = (Lab::new(0), Mock::model(|_| r#"do(action="Take_over", message="I cannot")"#.into()));
    let table = lab.run(&format!("eval --template notes.open --episodes 2 --policy {}", model.name())).stdout;
    assert!(table.contains("False finishes 0, damage 0, loops 0, giving up 2 (rightly 0)"), "{table}");
    lab.run("run notes.open --policy expert --out set/a.zip").expect(0, &[]);
    let report = lab.run(&format!("eval --data set --json --policy {}", model.name())).json();
    assert_eq!((&report["gave_up"], &report["false_finishes"]), (&report["steps"], &json!(0)));
    let report = lab.run("eval --data set --json --policy noop").json();
    assert_eq!(report["false_finishes"], report["steps"].as_u64().unwrap() - 1);
}

#[test]
fn the_report_groups_failures_shows_their_steps_and_replaces_no_other_file() {
    let (lab, model) = (Lab::new(0), Mock::model(|_| r#"finish(message="<script>alert(1)</script>")"#.into()));
    let line = format!("eval --template contacts.add contacts.ask_number --episodes 12 --policy {}", model.name());
    lab.run(&format!("{line} --out saved")).expect(0, &[]);
    let page = fs::read_to_string(lab.path("saved/report.html")).unwrap();
    for part in
        ["Finished before the change was made (6)", "Gave a wrong answer, or none (6)", "&lt;script&gt;", "2 more"]
    {
        assert!(page.contains(part), "{part}");
    }
    assert!(!page.contains("<script") && !page.contains("://"));
    assert_eq!(page.matches("data:image/png").count(), 8);

    fs::remove_file(lab.path("saved/report.html")).unwrap();
    lab.run(&format!("{line} --out saved --resume")).expect(0, &[]);
    assert!(fs::read_to_string(lab.path("saved/report.html")).unwrap() == page);
    lab.write("saved/report.html", "mine");
    lab.run(&format!("{line} --out saved --resume")).expect(0, &["report.html is not an evaluation's"]);
    assert_eq!(fs::read_to_string(lab.path("saved/report.html")).unwrap(), "mine");
}
