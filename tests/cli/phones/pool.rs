//! `eval`, `train` and `bench` on a pool of attached phones.

use std::fs;
use std::time::Duration;

use tapwright_adbd::Trouble;

use super::lab::{Lab, wait_until};
use crate::support::finish;

const EXPERT: &str = "eval --split instance --policy expert --pool adb:all --json";

#[test]
fn phones_that_die_or_hang_in_an_episode_cost_no_episode_and_no_reward() {
    let mut lab = Lab::new(0);
    (0..6).for_each(|_| lab.add_phone(|settings| settings.step_time = Duration::from_millis(100)));
    let child = lab.command(&format!("{EXPERT} --episodes 24 --phone-time 3")).spawn().unwrap();
    wait_until(|| lab.shell("sim score") == "failure");
    lab.phones.pop();
    lab.phones[1].inject(Trouble::Hang);
    lab.phones[2].inject(Trouble::StaleDump);

    let report = finish(child, b"").expect(0, &["trying it again in 1 s", "did not finish", "gives no dump"]).json();
    assert_eq!((report["episodes"].as_u64(), report["success_rate"].as_f64()), (Some(24), Some(1.0)), "{report}");
    assert!(report["faults"].as_u64().unwrap() >= 3, "{report}");
}

#[test]
fn a_phone_that_keeps_failing_goes_into_quarantine_and_an_empty_pool_is_an_error() {
    let lab = Lab::new(1);
    lab.phones[0].inject(Trouble::NoInjection);
    let run = lab.run(&format!("{EXPERT} --episodes 3"));
    let pauses = [
        "again in 1 s",
        "again in 2 s",
        "again in 4 s",
        "quarantine",
        "3 episode(s) have no verdict",
        "no phone is left",
    ];
    assert_eq!(run.expect(1, &pauses).stdout, "");
}

#[test]
fn a_slow_phone_holds_up_no_other() {
    let mut lab = Lab::new(1);
    lab.add_phone(|settings| settings.step_time = Duration::from_secs(3600));
    let mut child = lab.command(&format!("{EXPERT} --episodes 8 --phone-time 3600 --out saved")).spawn().unwrap();
    wait_until(|| fs::read_dir(lab.path("saved")).is_ok_and(|files| files.count() == 7));
    child.kill().unwrap();
    child.wait().unwrap();
}

#[test]
fn phones_unlike_the_rest_are_refused() {
    let mut lab = Lab::new(0);
    lab.add_phone(|settings| settings.faults = vec![Trouble::OtherVersion]);
    lab.add_phone(|settings| settings.faults = vec![Trouble::SizeOverride]);
    (0..2).for_each(|_| lab.add_phone(|_| {}));
    let refusals = [
        format!("{} is refused: its system version", lab.serial(0)),
        format!("{} is refused: its screen", lab.serial(1)),
    ];
    // The second time, the phones are as the first one's tasks left them.
    for _ in 0..2 {
        let run = lab.run(&format!("{EXPERT} --episodes 8")).expect(0, &[&refusals[0], &refusals[1]]);
        let of_phones = run.stderr.lines().filter(|line| !line.contains("templates are left out"));
        assert_eq!((of_phones.count(), run.json()["success_rate"].as_f64()), (2, Some(1.0)));
        assert_eq!(lab.shell("sim score 2>/dev/null; echo $?"), "2");
    }
    lab.run(&format!("eval --split app --pool adb:{0},{0}", lab.serial(2))).expect(1, &["named twice"]);
}

#[test]
fn the_trainer_learns_on_a_pool() {
    let lab = Lab::new(3);
    let settings = "--set tasks.templates=[notes.open,launcher.open] --set rl.iterations=2 --set rl.group_size=4 \
                    --set rl.max_steps=5 --set rl.temperature=2 --set run.validation_episodes=2";
    lab.shell("sim fault stale-dump 3");
    lab.run(&format!("train rl --policy nano {settings} --pool adb:all --out run"))
        .expect(0, &["gives no dump", "Done"]);
    let records = fs::read_to_string(lab.path("run/metrics.jsonl")).unwrap();
    let records = records.lines().map(|line| serde_json::from_str::<serde_json::Value>(line).unwrap());
    let iterations: Vec<_> = records.filter(|record| record["event"] == "iteration").collect();
    assert_eq!(iterations.len(), 2);
    assert!(iterations.iter().all(|it| it["episodes"].as_u64().unwrap() % 4 == 0), "{iterations:?}");
    assert!(iterations.iter().any(|it| it["gradient_norm"].as_f64().is_some_and(|norm| norm > 0.0)), "{iterations:?}");
}

#[test]
fn the_benchmark_completes_every_group_with_the_right_rewards() {
    let report = Lab::new(0).run("bench pool --phones 10 --step-time 0.05 --json").expect(0, &[]).json();
    assert_eq!((&report["complete_groups"], &report["wrong_rewards"]), (&report["groups"], &0.into()));
    assert!(report["faults"].as_u64().unwrap() >= 2 && report["steps_per_second"].as_f64().unwrap() > 0.0, "{report}");
}
