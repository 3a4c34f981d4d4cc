//! The described apps, a user's own, and the languages.

use std::fs;

use serde_json::{Value, json};

use crate::phones::lab::Lab;
use crate::queue::rig::Rig;
use crate::support::repository;

/// A built-in app's file under another brand.
fn app_file() -> String {
    fs::read_to_string(repository().join("crates/sim/apps/brightwire.toml")).unwrap().replace("Brightwire", "Mywire")
}

fn write_app(lab: &Lab, name: &str, text: &str) {
    fs::create_dir_all(lab.path(name).parent().unwrap()).unwrap();
    lab.write(name, text);
}

fn is_chinese(text: &Value) -> bool {
    text.as_str().unwrap().contains(|c| ('\u{4e00}'..='\u{9fff}').contains(&c))
}

/// The flags of `run` for a task of Brightwire that cannot be done.
fn impossible_task(lab: &Lab) -> String {
    let report = lab.run("eval --template brightwire --policy expert --episodes 100 --json").expect(0, &[]).json();
    assert_eq!((&report["success_rate"], &report["gave_up"]), (&json!(1.0), &report["rightly_gave_up"]));
    let result = report["results"].as_array().unwrap().iter().find(|it| it["ended"] == "gave_up").unwrap();
    format!("{} --seed {}", result["template"].as_str().unwrap(), result["seed"])
}

#[test]
fn a_described_split_has_one_episode_for_each_template_and_a_table_of_apps() {
    let lab = Lab::new(0);
    let listed = lab.run("tasks --split described-app --json").expect(0, &[]).json();
    let report = lab.run("eval --split described-app --policy noop --json").expect(0, &[]).json();
    assert_eq!((&report["episodes"], &report["success_rate"]), (&listed.as_array().unwrap().len().into(), &0.0.into()));
    let table = lab.run("eval --split described-app --policy noop").expect(0, &[]).stdout;
    assert!(table.starts_with("app "), "{table}");
    assert_eq!(
        table.lines().take_while(|line| !line.is_empty()).count(),
        1 + report["apps"].as_object().unwrap().len()
    );
}

#[test]
fn a_task_that_cannot_be_done_is_won_by_giving_up_here_and_over_adb() {
    let lab = Lab::new(1);
    let task = impossible_task(&lab);
    let run = lab.run(&format!("run {task} --policy expert")).expect(0, &[]).stdout;
    assert!(run.contains("\nSuccess after") && run.ends_with("the agent gave up\nChanged: nothing\n"), "{run}");
    let run = lab.run(&format!("run {task} --policy noop")).expect(0, &[]).stdout;
    assert!(run.contains("Cause: the right end is Take Over"), "{run}");

    let run = lab.run(&format!("run {task} --policy expert --phone adb --settle 0 -y --json")).expect(0, &[]).json();
    assert_eq!((&run["success"], &run["ended"]), (&json!(true), &json!("gave_up")));
    let reset = format!("sim reset {}", task.replace("--seed ", ""));
    assert!(lab.shell(&format!("{reset}; sim score")).ends_with("failure"));
    assert!(lab.shell(&format!("{reset}; sim give-up")).ends_with("success"));
    assert!(lab.shell("sim reset notes.open; sim give-up").ends_with("failure"));
}

#[test]
fn the_language_reaches_every_command_and_phones_behind_adb() {
    let lab = Lab::new(1);
    let listed =
        lab.run("tasks --template contacts.add brightwire --language zh --seed 3 --json").expect(0, &[]).json();
    assert!(listed.as_array().unwrap().iter().all(|it| is_chinese(&it["example"])), "{listed}");
    for phone in ["sim", "adb"] {
        let flags = format!("--language zh --policy noop --json --phone {phone}");
        let run = lab.run(&format!("run contacts.add --seed 3 {flags}")).expect(0, &[]).json();
        assert_eq!((&run["instruction"], &run["task"]["language"]), (&listed[0]["example"], &json!("zh")));
        let report = lab.run(&format!("eval --template notes.open --episodes 1 {flags}")).expect(0, &[]).json();
        assert_eq!(report["results"][0]["language"], "zh");
    }
    // The expert launches the app by its Chinese name.
    let line = "eval --template brightwire.setting_switch --episodes 2 --language zh --policy expert --json";
    assert_eq!(lab.run(&format!("{line} --pool adb --settle 0")).expect(0, &[]).json(), lab.run(line).json());
    assert_eq!(lab.shell("sim reset contacts.add 3 zh"), listed[0]["example"]);
    assert!(lab.shell("sim reset contacts.add 3 fr 2>&1").contains("give en or zh"));
    lab.run("eval --pool adb --tasks tasks.toml --language zh").expect(2, &["for the simulator's tasks"]);
}

#[test]
fn a_users_app_is_listed_run_evaluated_and_sent_to_workers() {
    let rig = Rig::new(&[]);
    let lab = &rig.lab;
    write_app(lab, "apps/My News.toml", &app_file());
    lab.write("apps/.hidden.toml", "no app");
    let listed = lab.run("tasks --apps apps --json").expect(0, &[]).json();
    assert_eq!(lab.run("tasks --apps 'apps/My News.toml' --json").json(), listed);
    let is_own = |it: &Value| it["split"] == "custom" && it["name"].as_str().unwrap().starts_with("my_news.");
    assert!(listed.as_array().unwrap().iter().all(is_own), "{listed}");

    let run = lab.run("run my_news.setting_switch --apps apps --policy expert --json").expect(0, &[]);
    assert!(run.json()["success"] == true && !run.stdout.contains("app_file"), "{}", run.stdout);
    let line = "eval --apps apps --policy expert --episodes 3 --json";
    let here = lab.run(&format!("{line} --out saved")).expect(0, &[]);
    assert!(here.json()["success_rate"] == 1.0 && !here.stdout.contains("app_file"), "{}", here.stdout);
    let _worker = rig.start("worker");
    assert_eq!(rig.start(line).finish().expect(0, &[]).stdout, here.stdout);

    write_app(lab, "moved/My News.toml", &app_file().replace('\n', "\r\n"));
    let resumed = format!("{line} --out saved --resume").replace("apps apps", "apps moved");
    assert_eq!(lab.run(&resumed).expect(0, &[]).stdout, here.stdout);
    lab.write("moved/My News.toml", app_file().replace("Mywire", "Yourwire"));
    lab.run(&resumed).expect(1, &["another --apps"]);
}

#[test]
fn a_mistake_in_an_app_names_its_file_its_line_and_its_cause() {
    let lab = Lab::new(0);
    write_app(&lab, "bad/typo.toml", &app_file().replacen("icon =", "ikon =", 1));
    lab.run("tasks --apps bad").expect(1, &["typo.toml: line 3: ", "ikon"]);
    for name in ["clash/contacts.toml", "clash/Brightwire.toml", "two/a b.toml", "two/a_b.toml"] {
        write_app(&lab, name, &app_file());
    }
    lab.run("eval --apps clash/contacts.toml").expect(1, &["contacts.toml: a built-in app has the id `contacts`"]);
    lab.run("run notes.open --apps clash").expect(1, &["a built-in app has the id `brightwire`"]);
    lab.run("tasks --apps two").expect(1, &["a_b.toml: two/a b.toml has the id `a_b` too"]);
    lab.run("tasks --apps .").expect(1, &["has no .toml file"]);
    lab.run("tasks --apps nowhere").expect(1, &["nowhere"]);
    lab.run("tasks --apps two --locale de").expect(2, &["--locale is for an Android `res` folder"]);
    lab.run("eval --apps two --pool adb").expect(2, &["--apps needs --phone sim"]);
}

#[test]
fn a_res_folder_becomes_a_settings_app_in_any_of_its_locales() {
    let lab = Lab::new(0);
    let screen = r#"<PreferenceScreen xmlns:android="http://schemas.android.com/apk/res/android">
        <SwitchPreference android:key="autoplay" android:title="@string/autoplay"/></PreferenceScreen>"#;
    let strings = |label| format!(r#"<resources><string name="autoplay">{label}</string></resources>"#);
    for (name, text) in [
        ("xml/settings.xml", screen),
        ("values/strings.xml", &strings("Autoplay")),
        ("values-de/strings.xml", &strings("Automatisch abspielen")),
    ] {
        write_app(&lab, &format!("Tubelet/app/src/main/res/{name}"), text);
    }
    for (flags, label) in [("Tubelet", "Autoplay"), ("Tubelet/app/src/main/res --locale de", "Automatisch abspielen")] {
        let changes = |seed| {
            let line = format!("run tubelet.setting_switch --policy expert --json --seed {seed} --apps {flags}");
            lab.run(&line).expect(0, &[]).json()["changes"].to_string()
        };
        assert!((0..4).map(changes).any(|changes| changes.contains(label)), "{flags}");
    }
}

#[test]
fn training_takes_a_users_apps_in_both_languages_and_notices_when_they_change() {
    let lab = Lab::new(0);
    write_app(&lab, "apps/mine.toml", &app_file());
    lab.write(
        "own.toml",
        "tasks = { splits = [], apps = 'apps', languages = ['en', 'zh'], demonstrated = 0.2, episodes_per_template = 1 }
         run.validation_episodes = 12
         sft = { epochs = 1, rehearsal = 0 }
         reason = { epochs = 1, rounds = 0 }
         rl = { iterations = 1, groups = 2, group_size = 2, max_steps = 2, rehearsal = 0 }",
    );
    lab.run("train --config own.toml --out run").expect(0, &["Done"]);
    let metrics = fs::read_to_string(lab.path("run/metrics.jsonl")).unwrap();
    assert!(metrics.contains("\"mine.") && !metrics.contains("\"contacts."));
    lab.write("apps/mine.toml", app_file().replace("Mywire", "Yourwire"));
    lab.run("train --out run --resume").expect(1, &["other apps"]);
}
