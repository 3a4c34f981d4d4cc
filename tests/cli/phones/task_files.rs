//! Tasks from a file.

use std::fs;

use serde_json::Value;

use super::lab::Lab;
use super::model::Mock;

const TASKS: &str = r#"
[[task]]
name = "by-shell"
instruction = "Open the settings"
setup = ["sim reset", "settings put global seed $SEED"]
check.shell = "dumpsys window | grep -q com.android.settings"

[[task]]
name = "by-screen"
instruction = "Open the settings, café"
setup = """
sim reset
echo ready
"""
app = "Notes"
validation = true
check = { screen = "Display", screen_lacks = ["Trash"] }

[[task]]
name = "by-answer"
instruction = "Open the settings and say a word"
check = { answer = ["$(reboot) 'x'", 42], shell = 'echo "<$ANSWER>"', prints = "<$(REBOOT) 'x'>" }

[[task]]
name = "solved"
instruction = "Set the seed"
setup = "settings put global seed 7"
check = { shell = "settings get global seed", prints = 7 }

[[task]]
name = "broken"
instruction = "Open the settings"
setup = "svc-typo wifi enable; sleep 1"
check.shell = "false"
"#;

fn opener() -> Mock {
    let replies =
        [r#"do(action="Launch", app="Settings")"#, r#"do(action="Wait")"#, r#"finish(message="$(REBOOT) 'x'")"#];
    let mut replies = replies.into_iter().cycle();
    Mock::model(move |_| replies.next().unwrap().to_owned())
}

fn rates(report: &Value) -> Vec<(&str, f64)> {
    let templates = report["templates"].as_object().unwrap();
    templates.iter().map(|(name, score)| (name.as_str(), score["success_rate"].as_f64().unwrap())).collect()
}

#[test]
fn each_kind_of_check_tells_success_from_failure_and_solved_tasks_are_skipped() {
    let (lab, model) = (Lab::new(1), opener());
    lab.write("tasks.toml", TASKS);
    for (policy, rate) in [(model.name(), 1.0), ("noop".to_owned(), 0.0)] {
        let run = lab.run(&format!("eval --pool adb --tasks tasks.toml --policy {policy} --json"));
        let report =
            run.expect(0, &["solved is already solved at reset", "the set-up of broken failed at `svc-typo"]).json();
        assert_eq!(rates(&report), ["by-answer", "by-screen", "by-shell"].map(|name| (name, rate)));
        assert_eq!(report["skipped"].as_array().unwrap().len(), 2);
    }
    lab.run("run by-shell --phone adb --tasks tasks.toml --policy noop --seed 12").expect(0, &[]);
    assert_eq!(lab.shell("settings get global seed"), "12");
}

#[test]
fn a_failed_check_says_which_part_failed() {
    let lab = Lab::new(1);
    for (check, cause) in [
        ("shell = 'false'", "check.shell: `false` exited with 1"),
        ("shell = 'echo 1', prints = 0", r#"check.prints: `echo 1` printed "1", and should print "0""#),
        ("answer = [4, 'four']", r#"check.answer: the answer is "", and should be "4" or "four""#),
        ("screen = 'Dark theme'", r#"check.screen: the screen does not show "Dark theme""#),
        ("screen_lacks = 'e'", r#"check.screen_lacks: the screen shows "e""#),
    ] {
        lab.write("tasks.toml", format!("[[task]]\nname = 'a'\ninstruction = 'Do it'\ncheck = {{ {check} }}"));
        let flags = "--phone adb --tasks tasks.toml --policy noop --json";
        let (run, eval) = (lab.run(&format!("run a {flags}")).json(), lab.run(&format!("eval {flags}")).json());
        assert_eq!([&run["cause"], &eval["results"][0]["cause"]], [cause, cause]);
        assert_eq!((run.get("changes"), &eval["causes"]["failed_check"]), (None, &1.into()));
    }
}

#[test]
fn a_file_as_windows_saves_it_is_the_same_file() {
    let lab = Lab::new(1);
    let windows = format!("\u{feff}{}", TASKS.replace('\n', "\r\n"));
    lab.write("bom.toml", &windows);
    lab.write("wide.toml", windows.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>());
    for file in ["bom.toml", "wide.toml"] {
        let model = opener();
        let report = lab
            .run(&format!("run by-screen --phone adb -y --tasks {file} --json --policy {}", model.name()))
            .expect(0, &[])
            .json();
        assert_eq!((&report["instruction"], &report["success"]), (&"Open the settings, café".into(), &true.into()));
    }
}

#[test]
fn a_file_that_could_not_run_is_refused_by_its_cause() {
    let (lab, task) = (Lab::new(1), "[[task]]\nname = 'a'\ninstruction = 'Do it'\n");
    for (text, cause) in [
        (String::new(), "no [[task]]"),
        (task.to_owned(), "missing field `check`"),
        (format!("{task}check.shel = 'true'"), "unknown field `shel`"),
        (format!("{task}check.judge = false"), "empty check"),
        (format!("{task}check.screen = ''"), "empty text"),
        (format!("{task}check.judge = true"), "--judge"),
        (format!("{task}check.shell = 'x'\n").repeat(2), "name of another"),
        (format!("{task}check.shell = 'x'").replace("'a'", "'../a'"), "short name"),
        (format!("version = 2\nnew = 1\n{task}"), "update Tapwright"),
        (format!("{task}check.shell = 'no-such-program'"), "every task was skipped"),
        (format!("{task}check.shell = 'setings get global x | grep 1'"), "setings"),
        (format!("{task}setup = 'false || true; cat missing; true'\ncheck.shell = 'false'"), "missing"),
        (task.replace("[[task]]", "[task]"), "two pairs of brackets"),
    ] {
        lab.write("tasks.toml", text);
        lab.run("eval --pool adb --tasks tasks.toml").expect(1, &[cause]);
    }
    lab.write("tasks.toml", TASKS);
    lab.run("eval --tasks tasks.toml").expect(2, &["--phone"]);
}

#[test]
fn a_judge_gives_the_verdict_and_an_unreadable_one_is_no_zero() {
    let lab = Lab::new(1);
    lab.write("tasks.toml", "[[task]]\nname = 'a'\ninstruction = 'Open the settings'\ncheck.judge = true");
    let (model, judge) =
        (opener(), Mock::saying(&["I cannot tell.", "Nor now.", "Nor now.", "<analysis>Done.</analysis><ans>1</ans>"]));
    let line = |judge: &Mock| {
        format!(
            "eval --pool adb --tasks tasks.toml --json --policy {} --text-only --judge {}",
            model.name(),
            judge.name()
        )
    };
    let report = lab.run(&line(&judge)).expect(0, &[]).json();
    assert_eq!(rates(&report), [("a", 1.0)]);
    assert_eq!((report["faults"].as_u64(), judge.requests().len()), (Some(1), 4));
    let asked = &judge.requests()[0].body;
    assert!(
        asked.contains("Open the settings") && asked.contains("Launch") && asked.matches("data:image").count() == 1
    );

    let refused = lab.run(&line(&Mock::saying(&["<ans>0</ans>"]))).expect(0, &[]).json();
    assert_eq!(rates(&refused), [("a", 0.0)]);
    assert!(refused["results"][0]["cause"].as_str().unwrap().starts_with("check.judge: "), "{refused}");
    lab.run(&line(&Mock::model(|_| "Perhaps.".into()))).expect(1, &["no verdict", "Perhaps."]);
}

#[test]
fn training_plays_a_file_s_tasks_and_goes_past_those_that_are_skipped() {
    let lab = Lab::new(2);
    lab.write("tasks.toml", TASKS);
    let settings = "--set rl.iterations=4 --set rl.groups=1 --set rl.group_size=2 --set rl.max_steps=3 \
                    --set rl.draws_per_epoch=1 --set run.validation_episodes=1";
    lab.run(&format!("train rl {settings} --pool adb:all --tasks tasks.toml --out run"))
        .expect(0, &["already solved", "Done"]);
    let records = fs::read_to_string(lab.path("run/metrics.jsonl")).unwrap();
    let lines = |event: &str| {
        records.lines().filter(|line| line.contains(&format!("\"event\":\"{event}\""))).collect::<Vec<_>>()
    };
    assert_eq!(lines("iteration").len(), 4);
    assert!(lines("validation")[0].contains("by-screen") && !lines("epoch")[0].contains("by-screen"));
    lab.run("train --out run --resume").expect(2, &["--phone"]);
    lab.write("tasks.toml", TASKS.replace("a word", "nothing"));
    lab.run("train --out run --resume --pool adb:all").expect(1, &["other tasks"]);

    lab.write("tasks.toml", &TASKS[TASKS.find("[[task]]\nname = \"solved\"").unwrap()..]);
    lab.run(&format!("train rl {settings} --pool adb:all --tasks tasks.toml --out none"))
        .expect(1, &["cannot set the task up"]);
}

#[test]
fn the_guides_task_is_not_done_by_opening_settings() {
    let guide = fs::read_to_string(crate::support::repository().join("docs/pool.md")).unwrap();
    let task = guide.split_once("$ cat tasks.toml\n").unwrap().1.split_once("```").unwrap().0;
    let lab = Lab::new(1);
    lab.write("tasks.toml", format!("{task}app = 'Settings'"));
    let report = lab.run("eval --phone adb --tasks tasks.toml --policy noop --json").expect(0, &[]).json();
    assert_eq!(report["results"][0]["cause_kind"], "failed_check");
}

#[test]
fn a_check_waits_for_the_set_up_and_for_the_result() {
    // The state changes by itself: it reads as solved twice after the set-up, and then not until its sixth reading.
    let check = "echo >> /sdcard/n; wc -l < /sdcard/n | grep -qE '^[126]$'";
    let lab = Lab::new(1);
    lab.write("tasks.toml", format!("[[task]]\nname = 'a'\ninstruction = 'Do it'\ncheck.shell = \"{check}\""));
    let report = lab.run("run a --phone adb --tasks tasks.toml --policy noop --json").expect(0, &[]).json();
    assert_eq!((&report["success"], lab.shell("wc -l < /sdcard/n")), (&true.into(), "6".to_owned()));
}
