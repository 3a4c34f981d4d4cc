//! An episode over adb is the one in process, screen for screen.

use std::thread::sleep;
use std::time::{Duration, Instant};

use base64::prelude::{BASE64_STANDARD, Engine};
use pollster::block_on;
use tapwright_agent::{Action, Environment, Episode, RunSettings, Task, play};
use tapwright_screen::Rect;
use tapwright_sim::{Expert, Random, SimPhone, Template};

use crate::rig::{ADB_KEYBOARD, Rig, act, eventually, quoted};

pub fn expert_episode(task: &Task) -> Episode {
    block_on(play(&mut SimPhone::new(0), &Expert::new(task).unwrap(), task, RunSettings::default())).unwrap()
}

/// What an agent sends for `action` on `phone`.
pub fn command(action: &Action, phone: &SimPhone, has_adb_keyboard: bool) -> String {
    let at = |(x, y): (i32, i32)| format!("{x} {y}");
    match action {
        Action::Tap { element } => format!("input tap {}; sleep 0.8", at(element.centre())),
        Action::DoubleTap { element } => format!("input tap {0} & sleep 0.1; input tap {0}", at(element.centre())),
        Action::LongPress { element } => format!("input swipe {0} {0} 1000", at(element.centre())),
        Action::Swipe { .. } | Action::SwipeBetween { .. } => {
            let [start, end] = action.finger_path(phone.screen_size()).unwrap();
            format!("input swipe {} {} 400", at(start), at(end))
        }
        Action::Type { text } if has_adb_keyboard => {
            let text = BASE64_STANDARD.encode(text);
            format!("am broadcast -a ADB_CLEAR_TEXT; am broadcast -a ADB_INPUT_B64 --es msg '{text}'")
        }
        Action::Type { text } => {
            format!("input keyevent 123{} 112; input text {}", " 67".repeat(200), quoted(&text.replace(' ', "%s")))
        }
        Action::Launch { app } => {
            let package = phone.packages().find(|(name, _)| name == app).map_or("org.example.absent", |app| app.1);
            format!("monkey -p {package} -c android.intent.category.LAUNCHER 1; true")
        }
        Action::Back => "input keyevent KEYCODE_BACK".into(),
        Action::Home => "input keyevent 3".into(),
        Action::Enter => "input keyevent KEYCODE_ENTER".into(),
        Action::Wait => "sleep 3".into(),
        // However slowly the test runs, the next look is then no wait.
        _ => "sleep 0".into(),
    }
}

/// Gives the verdict, after comparing it and every screen with those in process.
fn replay(rig: &Rig, task: &Task, actions: impl IntoIterator<Item = Action>, has_adb_keyboard: bool) -> bool {
    let (mut reference, mut answer) = (rig.reset(task), String::new());
    for (step, action) in actions.into_iter().enumerate() {
        let line = command(&action, &reference, has_adb_keyboard);
        if let Action::Finish { message: Some(message) } = &action {
            answer = quoted(message);
        }
        rig.ok(&line);
        act(&mut reference, action);
        assert!(rig.dump() == reference.xml(), "{task:?} differs after step {step}: {line}");
    }
    let is_success = block_on(reference.score()).unwrap() >= 1.0;
    let (verdict, status) = if is_success { ("success\n", 0) } else { ("failure\n", 1) };
    assert_eq!(rig.shell(&format!("sim score {answer}")), (verdict.into(), String::new(), status), "{task:?}");
    is_success
}

fn actions(episode: Episode) -> Vec<Action> {
    episode.steps.into_iter().map(|step| step.decision.action).collect()
}

#[test]
fn experts_succeed_with_either_keyboard() {
    let rig = Rig::new();
    let (mut typed_with, mut has_answered) = ([false; 2], false);
    for (seed, template) in (0..).zip(Template::coded().filter(|template| !template.is_dead_end()).step_by(7)) {
        let task = Task::new(template.name(), seed);
        let actions = actions(expert_episode(&task));
        let is_beyond_ascii = |action: &Action| matches!(action, Action::Type { text } if !text.is_ascii());
        let has_adb_keyboard = seed % 2 == 0 || actions.iter().any(is_beyond_ascii);
        let keyboard = if has_adb_keyboard { "ime enable $K; ime set $K" } else { "ime disable $K" };
        rig.ok(&format!("K={ADB_KEYBOARD}; {keyboard}"));

        typed_with[usize::from(has_adb_keyboard)] |= actions.iter().any(|it| matches!(it, Action::Type { .. }));
        has_answered |= actions.iter().any(|action| matches!(action, Action::Finish { message: Some(_) }));
        assert!(replay(&rig, &task, actions, has_adb_keyboard), "{task:?}");
    }
    assert_eq!((typed_with, has_answered), ([true; 2], true));
}

#[test]
fn aimless_play_meets_the_same_bad_luck_and_fails() {
    let (rig, task) = (Rig::new(), Task::new("contacts.add", 3));
    rig.ok(&format!("ime enable {ADB_KEYBOARD}; ime set {ADB_KEYBOARD}"));
    let episode = block_on(play(&mut SimPhone::new(0), &Random, &task, RunSettings::default())).unwrap();
    assert!(!replay(&rig, &task, actions(episode), true));
}

/// Pop-ups are random, so a command that drew from the generator once too often or too seldom would move them.
#[test]
fn each_kind_of_command_rolls_the_dice_as_its_action_does() {
    let (rig, task) = (Rig::new(), Task::new("contacts.add", 1));
    let nowhere = Rect::new(-9, -9, -9, -9);
    for action in [
        Action::Type { text: "no field".into() },
        Action::Launch { app: "Absent".into() },
        Action::Wait,
        Action::Enter,
        Action::Tap { element: nowhere },
        Action::DoubleTap { element: nowhere },
        Action::LongPress { element: nowhere },
        Action::SwipeBetween { start: nowhere, end: Rect::new(-9, -900, -9, -900) },
    ] {
        let mut reference = rig.reset(&task);
        let launch = Action::Launch { app: reference.packages().next().unwrap().0.into() };
        let mut lines = vec![command(&launch, &reference, false), "sleep 5".into()];
        [launch, Action::Wait].into_iter().for_each(|action| act(&mut reference, action));
        let calm = reference.xml();
        while reference.xml() == calm {
            assert!(lines.len() < 1000, "no pop-up came");
            lines.push(command(&action, &reference, false).replace(&" 67".repeat(200), " 67") + "; dumpsys window");
            act(&mut reference, action.clone());
        }
        let last = lines.pop().unwrap();
        lines.chunks(20).for_each(|lines| _ = rig.ok(&lines.join("\n")));
        assert!(rig.dump() == calm, "the pop-up came early after {action:?}");
        rig.ok(&last);
        assert!(rig.dump() == reference.xml(), "the pop-up came late after {action:?}");
    }
}

#[test]
fn a_page_loads_for_an_agent_that_waits_on_the_host() {
    let rig = Rig::new();
    let (task, actions) = (0..)
        .flat_map(|seed| Template::coded().filter(|it| it.name().starts_with("shop.")).map(move |it| (it, seed)))
        .map(|(template, seed)| Task::new(template.name(), seed))
        .map(|task| (task.clone(), actions(expert_episode(&task))))
        .find(|(_, actions)| actions.contains(&Action::Wait))
        .unwrap();
    let mut reference = rig.reset(&task);
    rig.ok(&format!("ime enable {ADB_KEYBOARD}; ime set {ADB_KEYBOARD}"));
    for action in actions.into_iter().take_while(|action| *action != Action::Wait) {
        rig.ok(&command(&action, &reference, true));
        act(&mut reference, action);
    }
    let loading = reference.xml();
    rig.ok("sleep 0; uiautomator dump; sleep 2.9");
    assert!(rig.dump() == loading, "a prompt second look is no wait");
    sleep(Duration::from_secs(2));
    rig.ok("sleep 0");
    assert!(rig.dump() == loading, "nor is one after `sleep 0`");
    sleep(Duration::from_secs(2));
    act(&mut reference, Action::Wait);
    assert!(reference.xml() != loading && rig.dump() == reference.xml());
}

#[test]
fn actions_take_their_time_without_holding_up_a_look() {
    let step_time = Duration::from_millis(300);
    let rig = Rig::with(|settings| settings.step_time = step_time);
    let start = Instant::now();
    rig.ok("input keyevent 3; input text a; input tap 1 1; sleep 100000");
    assert!(start.elapsed() >= 4 * step_time);

    let rig = Rig::with(|settings| settings.step_time = Duration::from_secs(100_000));
    let mut action = rig.adb(&["shell", "monkey -p com.android.settings 1"]).spawn().unwrap();
    eventually("the app shows", || rig.dump().contains("package=\"com.android.settings\""));
    assert_eq!(action.try_wait().unwrap(), None);
    action.kill().unwrap();
    action.wait().unwrap();
}

#[test]
fn sim_tells_what_is_wrong_with_its_arguments() {
    let rig = Rig::with(|settings| settings.seed = 5);
    assert!(rig.dump() == SimPhone::new(5).xml());
    for (line, complaint, status) in [
        ("sim score", "there is no task", 2),
        ("sim reset nonsense", "there is no template \"nonsense\"", 1),
        ("sim reset contacts.add -1", "\"-1\" is no seed", 2),
        ("sim fault gremlins", "the faults are stale-dump, restless,", 1),
        ("sim fault hang 0", "\"0\" is no count", 2),
        ("sim", "sim reset TEMPLATE", 2),
    ] {
        let reply = rig.shell(line);
        assert!(reply.1.contains(complaint) && reply.2 == status, "{line}: {reply:?}");
    }
    assert_eq!(rig.ok("sim reset contacts.add"), rig.ok("sim reset contacts.add 5"));
    assert!(rig.ok("sim help").ends_with("other-client, physical\n"));
}
