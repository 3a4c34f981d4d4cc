//! The described apps, a user's own, and the languages.

use std::collections::BTreeSet;
use std::fs;
use std::io::{BufRead, BufReader};

use serde_json::{Value, json};
use tapwright_data::read_episode;
use tapwright_sim::{DescribedApp, Split};

use crate::phones::lab::{Lab, interrupt};
use crate::phones::model::Mock;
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
    ["two/a b.toml", "two/a_b.toml"].into_iter().for_each(|name| write_app(&lab, name, &app_file()));
    for command in ["run notes.open", "eval", "sim serve --adb-port 0", "train --out run"] {
        lab.run(&format!("{command} --apps bad")).expect(1, &["typo.toml: line 3: ", "ikon"]);
    }
    assert!(!lab.path("run").exists());
    lab.run("tasks --apps two").expect(1, &["a_b.toml: two/a b.toml has the id `a_b` too"]);
    lab.run("tasks --apps .").expect(1, &["has no .toml file"]);
    lab.run("tasks --apps nowhere").expect(1, &["nowhere"]);
    lab.run("tasks --apps two --locale de").expect(2, &["--locale is for an Android `res` folder"]);
}

#[test]
fn a_users_app_takes_the_place_of_a_built_in_one_with_its_id() {
    let lab = Lab::new(0);
    for id in ["notes", "brightwire"] {
        write_app(&lab, &format!("apps/{id}.toml"), &app_file());
        for flags in [format!("--template {id}"), "--split instance".into(), "--split described".into()] {
            let listed = lab.run(&format!("tasks --apps apps/{id}.toml {flags} --json")).expect(0, &[]).json();
            let of_app = listed.as_array().unwrap().iter().filter(|it| it["name"].as_str().unwrap().starts_with(id));
            assert_eq!(BTreeSet::from_iter(of_app.map(|it| it["split"].as_str().unwrap())), ["custom"].into());
        }
    }
    let report = lab.run("eval --apps apps --episodes 12 --policy expert --json").expect(0, &[]).json();
    assert_eq!((&report["success_rate"], report["apps"].as_object().unwrap().len()), (&json!(1.0), 2));
}

#[test]
fn an_unscored_run_has_the_users_apps_and_those_that_it_names() {
    let lab = Lab::new(0);
    write_app(&lab, "apps/mine.toml", &app_file());
    for (app, line) in [("Mywire", "'Admire the wallpaper' --apps apps"), ("Brightwire", "'Admire Brightwire'")] {
        let model = Mock::saying(&[&format!(r#"do(action="Launch", app="{app}")"#), "finish()"]);
        lab.run(&format!("run {line} --policy {} --out {app}.zip", model.name())).expect(0, &["runs unscored"]);
        let episode = read_episode(&fs::read(lab.path(&format!("{app}.zip"))).unwrap()).unwrap();
        assert_eq!(episode.end.app.as_deref(), Some(app));
    }
}

#[test]
fn a_served_phone_plays_a_users_app_only_if_it_has_the_same() {
    let lab = Lab::new(0);
    write_app(&lab, "apps/mine.toml", &app_file());
    let mut server = lab.command("sim serve --adb-port 0 --apps apps").spawn().unwrap();
    let address = BufReader::new(server.stdout.as_mut().unwrap()).lines().next().unwrap().unwrap();
    lab.adb(&["connect", &address]);
    let shell = |line| lab.adb(&["shell", line]);
    let (apps, file) = (shell("sim apps"), shell("sim describe mine"));
    let explained = shell("sim reset mine.setting_switch 1; sim score; sim explain");

    let line = "eval --apps apps --episodes 3 --policy expert --json";
    let (here, there) = (lab.run(line), lab.run(&format!("{line} --pool adb --settle 0")));
    let run = lab.run("run mine.setting_switch --apps apps --policy noop --phone adb -y --json");
    lab.write("apps/mine.toml", app_file().replace("Mywire", "Yourwire"));
    lab.write("other.toml", app_file());
    let refused = ["apps", "other.toml"].map(|apps| lab.run(&format!("eval --apps {apps} --episodes 1 --pool adb")));
    interrupt(server).expect(0, &[]);

    assert!(apps.contains("com.mine.android\tMywire") && file == app_file().trim(), "{apps}");
    assert!(explained.contains("failure\nCause: "), "{explained}");
    assert_eq!(there.expect(0, &[]).json(), here.json());
    assert!(run.expect(0, &[]).json()["cause"].as_str().unwrap().contains("Mywire"));
    for (run, problem) in refused.into_iter().zip(["has another version of the app mine", "lacks the app other"]) {
        run.expect(1, &[problem, "the same --apps"]);
    }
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
        "tasks = { splits = [], demonstrated = 0.2, episodes_per_template = 1 }
         run.validation_episodes = 12
         sft = { epochs = 1, rehearsal = 0 }
         reason = { epochs = 1, rounds = 0 }
         rl = { iterations = 1, groups = 2, group_size = 2, max_steps = 2, rehearsal = 0 }",
    );
    lab.run("train --config own.toml --apps apps --language en,zh --out run").expect(0, &["Done"]);
    let settings: toml::Table = fs::read_to_string(lab.path("run/settings.toml")).unwrap().parse().unwrap();
    assert_eq!(settings["tasks"]["languages"], vec!["en", "zh"].into());
    let metrics = fs::read_to_string(lab.path("run/metrics.jsonl")).unwrap();
    assert!(metrics.contains("\"mine.") && !metrics.contains("\"contacts."));
    lab.write("apps/mine.toml", app_file().replace("Mywire", "Yourwire"));
    lab.run("train --out run --resume").expect(1, &["other apps"]);
}

#[test]
fn stored_episodes_of_described_apps_are_demonstrations_unless_the_app_is_held_out() {
    let lab = Lab::new(0);
    write_app(&lab, "apps/mine.toml", &app_file());
    let impossible = (0..).find(|seed| {
        let run = lab.run(&format!("run brightwire.setting_switch --seed {seed} --policy expert --json"));
        run.json()["ended"] == "gave_up"
    });
    for (name, task) in [
        ("own", "mine.setting_switch --seed 1 --apps apps --language zh".to_owned()),
        ("impossible", format!("brightwire.setting_switch --seed {}", impossible.unwrap())),
    ] {
        lab.run(&format!("run {task} --policy expert --out set/{name}.zip")).expect(0, &[]);
    }
    fs::remove_dir_all(lab.path("apps")).unwrap();
    lab.run("train reason --config smoke --data set --out run").expect(0, &["Done"]);
    lab.run("data export set --to llamafactory --out lf").expect(0, &[]);
    let samples: Vec<Value> = serde_json::from_slice(&fs::read(lab.path("lf/set.json")).unwrap()).unwrap();
    let reply = |sample: &Value| sample["messages"].as_array().unwrap().last().unwrap().to_string();
    assert_eq!(samples.iter().filter(|sample| reply(sample).contains("Take_over")).count(), 1);

    let app = DescribedApp::built_in().find(|it| it.templates().all(|it| it.split() == Split::DescribedApp)).unwrap();
    let (name, template) = (app.name(), app.templates().next().unwrap().name());
    let file = repository().join(format!("crates/sim/apps/held-out/{}.toml", app.id()));
    let copy = format!("--apps '{}'", file.display());
    lab.run(&format!("train {copy} --out copy")).expect(1, &["tasks.apps", "held out for the split `described-app`"]);
    let model = Mock::saying(&[&format!(r#"do(action="Launch", app="{name}")"#), "finish()"]);
    for task in [
        format!("{template} --policy expert"),
        format!("{template} --policy expert {copy}"),
        format!("'Admire {name}' --policy {}", model.name()),
    ] {
        lab.run(&format!("run {task} --out held/a.zip --overwrite")).expect(0, &[]);
        lab.run("train sft --config smoke --data held --out refused").expect(1, &["held out for the split"]);
    }
}
