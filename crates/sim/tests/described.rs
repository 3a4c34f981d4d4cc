//! A user's own app: its file, its mistakes, its typed tasks and its causes.

use std::collections::BTreeSet;

use pollster::block_on;
use tapwright_agent::{Action, Environment, Language, Phone, RunSettings, Task, play};
use tapwright_sim::{DescribedApp, Expert, Seeds, SimPhone, Split, Template, reading, recognise, recognise_among};

const PANTRY: &str = include_str!("../../../tests/stored/2/pantry.toml");

fn pantry() -> &'static DescribedApp {
    DescribedApp::load("Pantry", PANTRY).unwrap()
}

fn succeeds(task: &Task) -> bool {
    let expert = Expert::new(task).unwrap();
    block_on(play(&mut SimPhone::new(0), &expert, task, RunSettings::default())).unwrap().success == Some(true)
}

#[test]
fn every_task_of_an_app_can_be_done_however_small_the_app_is() {
    let smallest = [
        "name = 'A'\n[[settings]]\nname = 'Sound'",
        "name = 'A'\n[[page]]\nname = 'Home'\nitems = [{ name = 'Volume', range = [0, 1] }]",
        "name = 'A'\n[[collection]]\nname = 'Jars'\nnoun = 'jar'\nadd = 'New'\nrecords = ['Jam', 'Honey {x} [y]']",
        "name = 'A'\n[[collection]]\nname = 'Visits'\nnoun = ['visit | 预约', 'booking']\nrecords = ['Vet', 'Dentist']\n\
         actions = [{ name = 'Cancel', state = 'Cancelled' }, { name = 'Confirm', state = 'Confirmed' }]",
    ];
    for app in smallest.map(|text| DescribedApp::load("a", text).unwrap()).into_iter().chain([pantry()]) {
        for (template, seed) in app.templates().flat_map(|template| (0..30).map(move |seed| (template, seed))) {
            let task = template.task(seed).in_language(Language::ALL[seed as usize % 2]);
            assert!(succeeds(&task), "{} {seed}", template.name());
        }
    }
}

#[test]
fn a_file_as_windows_saves_it_gives_the_same_app() {
    let saved = DescribedApp::load("pantry", &format!("\u{feff}{}", PANTRY.replace('\n', "\r\n"))).unwrap();
    let start = |template: Template| {
        let mut phone = SimPhone::new(0);
        (block_on(phone.reset(&template.task(3))).unwrap(), phone.xml())
    };
    assert!(saved.templates().map(start).eq(pantry().templates().map(start)));
}

#[test]
fn a_mistake_gets_its_line_and_its_cause() {
    for (right, wrong, message) in [
        ("noun =", "nown =", "line 9: unknown field `nown`"),
        ("\"kitchen\"", "\"kitchn\"", "line 5: there is no Material icon \"kitchn\""),
        ("[1, 9]", "[9, 1]", "line 14: \"Jars\": `range` must rise"),
        ("\"Honey | 蜂蜜\"", "\"rice | 蜂蜜\"", "line 11: `records` has \"rice\" twice"),
        ("open {}", "open it", "line 22: \"note that I had to open it\" in `asks` needs one {}"),
        ("Metric | 公制", "Metric | 公制 | x", "line 28: \"Metric | 公制 | x\" has more than one |"),
        ("kind = \"button\"", "kind = \"button\", range = [1, 2]", "line 30: \"Reset shelf\": give only one of"),
        ("version = 1", "version = 2", "line 2: this release reads app files of version 1"),
        ("add = \"New item | 添加\"", "add = \"New item", "line 10: "),
    ] {
        assert!(PANTRY.contains(right), "{right}");
        let error = DescribedApp::load("pantry", &PANTRY.replacen(right, wrong, 1)).unwrap_err().to_string();
        assert!(error.starts_with(message), "{error}");
    }
    for (added, message) in [
        ("[[collection]]\nname = 'Bins'\nnoun = 'bin'\nrecords = ['A', 'B']\nfields = ['x']", "line 36: "),
        ("[[collection]]\nname = 'Bins'\nnoun = 'item'\nrecords = ['A', 'B']", "line 32: `noun` has \"item\" twice"),
        ("[[settings]]\nname = 'Sound'\nrange = [2, 1]", "line 32: \"Sound\": `range` must rise"),
        ("[settings]\nname = 'Sound'", "line 32: `settings` is there already"),
    ] {
        let error = DescribedApp::load("pantry", &format!("{PANTRY}{added}")).unwrap_err().to_string();
        assert!(error.starts_with(message), "{error}");
    }
    assert!(DescribedApp::load("a", "name = 'A'").unwrap_err().to_string().starts_with("an app needs"));
    assert!(DescribedApp::load("a", &" ".repeat(5 << 20)).unwrap_err().to_string().contains("at most 4 MB"));
}

#[test]
fn typed_tasks_are_read_and_can_be_done() {
    for (text, expected) in [
        ("turn off expiry reminders", "set \"Expiry reminders\" to \"Off\""),
        ("Could you switch the units to imperial in Pantry, thanks", "set \"Units\" to \"Imperial\""),
        ("Add an item called \"Salt and pepper\"", "add \"Salt and pepper\" to \"Shelf\""),
        ("delete rice and honey", "delete the item \"Rice\", then delete the item \"Honey\""),
        ("open the lentils, then what is the units?", ""),
        (
            "remove the item Rice and then enable expiry reminders",
            "delete the item \"Rice\", then set \"Expiry reminders\" to \"On\"",
        ),
        ("帮我把单位改成英制", "set \"单位\" to \"英制\""),
        ("Add an item called salt and then delete everything", ""),
        ("don't turn off expiry reminders", ""),
        ("set units to furlongs in Pantry", ""),
    ] {
        let task = recognise_among(text, 1, Language::En, &[pantry()]).ok();
        let read = task.as_ref().and_then(reading).unwrap_or_default();
        assert_eq!(read.split_once(": ").map_or("", |(_, wishes)| wishes), expected, "{text}");
        assert!(task.iter().all(succeeds), "{text}");
    }
    assert_eq!(recognise("在明讯里关闭突发新闻", 0).unwrap().template, "brightwire.setting_switch");
    assert!(recognise("Add a note called Ideas in Brightwire", 0).is_err());
}

#[test]
fn a_cause_names_the_setting_and_an_impossible_task_wants_take_over() {
    let mut phone = SimPhone::new(0);
    block_on(phone.reset(&recognise_among("turn off expiry reminders", 1, Language::En, &[pantry()]).unwrap()))
        .unwrap();
    assert_eq!(phone.unmet_goal().unwrap(), "Pantry: setting \"Expiry reminders\" is \"On\", and should be \"Off\"");
    let give_up = Action::TakeOver { message: String::new() };
    block_on(phone.act(&give_up)).unwrap();
    assert_eq!(block_on(phone.score_giving_up()), Ok(0.0));

    let template = pantry().templates().next().unwrap();
    let is_impossible = |phone: &SimPhone| phone.unmet_goal().unwrap().starts_with("the right end is Take Over");
    assert!((0..100).any(|seed| block_on(phone.reset(&template.task(seed))).is_ok() && is_impossible(&phone)));
    assert_eq!(block_on(phone.score()), Ok(0.0));
    block_on(phone.act(&give_up)).unwrap();
    assert_eq!((block_on(phone.score_giving_up()), phone.unmet_goal()), (Ok(1.0), None));
}

/// Results are comparable only while this list stays as it is.
#[test]
fn the_held_out_apps_are_fixed_and_are_not_installed_in_training() {
    let held_out = Split::DescribedApp.templates();
    let ids = BTreeSet::from_iter(held_out.iter().map(|template| template.name().split_once('.').unwrap().0));
    assert_eq!(
        Vec::from_iter(ids.clone()).join(" "),
        "cadencefox croonbooth docentry elderbough gullpost handsalong kindharbor linenloop nightnosh pawlark reeltide snowmere trowelly twilume vegadome"
    );
    let mut phone = SimPhone::new(0);
    for task in Split::Described.tasks(Seeds::Training, 0).take(500) {
        block_on(phone.reset(&task)).unwrap();
        assert!(phone.packages().all(|(_, package)| !ids.contains(package.split('.').nth(1).unwrap())));
    }
}
