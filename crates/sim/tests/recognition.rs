//! Tasks in a user's own words.

use pollster::block_on;
use tapwright_agent::{Action, Environment, Language, RunSettings, Task, play};
use tapwright_sim::{Expert, SimPhone, reading, recognise, recognise_among};

/// `text` is a task of `template`, which the expert fulfils, typing `typed` last.
fn check(text: &str, template: &str, typed: Option<&str>) {
    let task = recognise(text, 0).unwrap_or_else(|why| panic!("{text}: {why}"));
    assert_eq!(task.template, template, "{text}");
    let episode =
        block_on(play(&mut SimPhone::new(0), &Expert::new(&task).unwrap(), &task, RunSettings::default())).unwrap();
    assert_eq!(episode.success, Some(true), "{text}");
    let last_typed = episode.steps.iter().rev().find_map(|step| match &step.decision.action {
        Action::Type { text } => Some(text.as_str()),
        _ => None,
    });
    assert!(typed.is_none() || last_typed == typed, "{text}: {last_typed:?}");
}

fn check_refusal(text: &str, causes: &[&str]) {
    let why = recognise(text, 0).unwrap_err().to_string();
    assert!(causes.iter().all(|cause| why.contains(cause)), "{text}: {why}");
}

/// The full name of somebody who can be texted.
fn somebody() -> String {
    let instructions = (0..).map(|seed| block_on(SimPhone::new(0).reset(&Task::new("messages.send", seed))).unwrap());
    let mut names = instructions.filter_map(|it| Some(it.strip_prefix("Text ")?.split_once(" \"")?.0.to_owned()));
    names.find(|name| name.contains(' ') && !name.contains('"')).unwrap()
}

#[test]
fn everyday_variants_of_a_phrasing_are_understood() {
    check("CONTACTS.ADD", "contacts.add", None);
    check("Enable Bluetooth", "settings.switch", None);
    check("disable dark mode", "settings.dark_theme", None);
    check("Set brightness to 80%", "settings.brightness", None);
    check("Open the calendar", "launcher.open", None);
    check("Set an alarm for noon", "clock.add_alarm", None);
    check("Create an event called Dentist at 3 pm this Friday", "calendar.add", Some("Dentist"));
}

#[test]
fn a_surname_is_not_taken_for_the_message() {
    let name = somebody();
    check(&format!("Text {name} I am late"), "messages.send", Some("I am late"));
    check(&format!("Text {name} 'salt and pepper'"), "messages.send", Some("salt and pepper"));
    check(&format!("Send \"Plan A\" to {name}"), "messages.send", Some("Plan A"));
}

#[test]
fn a_further_wish_is_not_taken_for_text_to_type() {
    check_refusal("Rename this phone to Bob and turn on Bluetooth", &["Bob and turn on Bluetooth", "quotes"]);
    check_refusal("Add a task called Buy milk due tomorrow", &["Buy milk due tomorrow", "quotes"]);
    check("Rename this phone to \"Bob and Al\"", "settings.rename_phone", Some("Bob and Al"));
}

#[test]
fn a_refusal_names_its_cause_and_what_would_work() {
    check_refusal("Set an alarm for 7:32 am", &["clock.add_alarm", "\"7:32 am\" for its time", "\"7:30 AM\""]);
    check_refusal("Remove the contact John Smith", &["contacts.delete", "\"John Smith\" for its name", "; try \""]);
    check_refusal("Start the timer now", &["clock.start_timer", "{minutes}"]);
    check_refusal("Timer of 5 minutes", &["matches no template", "clock.start_timer"]);
    check_refusal("Join the Wi-Fi Foo with the password long-enough", &["\"Foo\" for its network"]);
    check_refusal("contacts.ad", &["no template has that name; try contacts.add"]);
    check_refusal(&"a ".repeat(1001), &["2000 bytes"]);
}

/// `text` is read as `expected`, where `*` stands for what depends on the phone, and the expert fulfils it.
fn check_reading(text: &str, expected: &str) {
    let task = recognise(text, 0).unwrap_or_else(|why| panic!("{text}: {why}"));
    let read = reading(&task).unwrap();
    let fits = |(start, end)| read.starts_with(start) && read.ends_with(end);
    assert!(expected.split_once('*').map_or(read == expected, fits), "{text}: {read}");
    check(text, &task.template, None);
}

#[test]
fn a_message_is_read_with_its_own_words_and_marks() {
    for (text, message) in [
        ("Text Delia Marsh saying I'm late", "I'm late"),
        ("text delia saying I'm late", "I'm late"),
        ("Text Delia Marsh Are you coming?", "Are you coming?"),
        ("Text Delia Marsh: well done!", "well done!"),
        ("Text Delia Marsh \":)\"", ":)"),
        ("Text Delia Marsh 'I'm late, sorry.' please", "I'm late, sorry."),
        ("Could you send ‘off to bed’ to Delia Marsh? Thanks", "off to bed"),
        ("给Delia Marsh发消息：你到了吗？", "你到了吗？"),
        ("给Delia Marsh发短信说我迟到了", "我迟到了"),
        ("请把「明天见，好吗？」发给Delia Marsh，谢谢", "明天见，好吗？"),
    ] {
        check_reading(text, &format!("messages.send: name \"Delia Marsh\", text \"{message}\""));
    }
}

#[test]
fn numbers_addresses_and_amounts_have_their_shapes() {
    let add = "Add a contact named John Smith with the phone number";
    check_reading(&format!("{add} 555-1234 please"), "contacts.add: name \"John Smith\", phone \"555-1234\"");
    check_refusal(&format!("{add} 555 1234, email bob@x.com"), &["\"555 1234, email bob@x.com\" is no phone number"]);
    check_refusal("Change Delia Marsh's email to her work one", &["\"her work one\" is no email address"]);
    check_refusal("Text \"hi\" to the number 555-1234", &["\"555-1234\"", "ten digits"]);
    let expense = "expenses.add: category \"Meals\", amount \"$12.00\", merchant \"Starbucks\"";
    check_reading("Log an expense of 12 dollars at Starbucks under meals", expense);
    check_refusal("Log an expense of 12 euros at Starbucks under meals", &["\"12 euros\" is no amount"]);
}

#[test]
fn what_may_be_meant_otherwise_is_not_scored() {
    for text in [
        "Add a task called Buy milk to my Work list",
        "Add a task called Buy milk, high priority",
        "Add a task called Buy milk please",
        "Send a photo to Delia Marsh",
        "Send flowers to Delia Marsh",
        "Send $20 to Delia Marsh",
        "Text photos to Delia Marsh",
        "Add a task called Buy milk!",
        "打开蓝牙吗？",
        "Text Delia Marsh",
        "Text Delia Marsh :)",
        "Text Delia Marsh \"\"",
        "Text Delia Marsh hi :)",
        "Text Delia Marsh my address",
        "Text Delia Marsh that I'm late",
        "Text Delia Marsh I am late.",
        "Text Delia Marsh \"hi\" at 5 pm",
        "Text Delia Smith hello",
        "Set the brightness to -20%",
        "Add an event called Dinner tomorrow at 7:30",
        "Set an alarm for 5:30",
        "Set an alarm for 7:30 tomorrow",
        "Rename this phone to null",
        "把手机改名为空",
        "Add an event called Party tomorrow at midnight",
        "给Delia Marsh发短信说我迟到了，然后打开蓝牙",
        "把照片发给Delia Marsh",
        "添加任务买牛奶到工作清单",
        "添加明天3点的重复日历事件",
        "不要打开蓝牙",
    ] {
        assert_eq!(recognise(text, 0).ok().as_ref().and_then(reading), None, "{text}");
    }
}

#[test]
fn chinese_is_recognised_whatever_language_was_asked_for() {
    let example = "添加明天下午3点的重复日历事件";
    let task = recognise_among(example, 0, Language::En, &[]).unwrap();
    let english = recognise("Add a repeating event tomorrow at 3 pm", 0).unwrap();
    assert_eq!((task.language, english.language), (Language::Zh, Language::En));
    let expected = reading(&english).unwrap();
    assert!(expected.starts_with("calendar.add_repeating: day \"") && !expected.contains("tomorrow"), "{expected}");
    for text in [
        example,
        "请帮我添加一个明天下午三点的重复日历事件。",
        "添加明天下午３点的重复日历事件",
        "创建明天 １５：００ 的重复日程，谢谢！",
        "添加一个每周重复的日历事件，明天下午3点",
        "明天下午3点添加一个重复日程",
        "在日历里新建一个明天下午3点钟的重复事件吧",
    ] {
        check_reading(text, &expected);
    }
    for (day, meant) in [("本周二", "Tue"), ("下个星期天", "Sun")] {
        check_reading(
            &format!("添加{day}上午十点的重复日程"),
            &format!("calendar.add_repeating: day \"{meant}*\"10:00 AM\""),
        );
    }
    check_reading("打开蓝牙", "settings.switch: setting \"Bluetooth\", state \"on\"");
    check_reading("将亮度调到百分之八十", "settings.brightness: level \"80\"");
    check_reading("设一个早上七点半的闹钟", "clock.add_alarm: time \"7:30 AM\"");
    check_reading("添加星期五晚上八点的日程「看电影」", "calendar.add: title \"看电影\", day \"Fri, *time \"8:00 PM\"");
    assert_eq!(recognise("Text Delia Marsh \"你好\"", 0).unwrap().language, Language::En);
}

#[test]
fn only_a_near_phrasing_is_suggested() {
    for text in ["Put my phone in my pocket", "Call mom", "Delete all alarms", "给妈妈打电话"] {
        let why = recognise(text, 0).unwrap_err().to_string();
        assert!(!why.contains("nearest"), "{text}: {why}");
    }
    check_reading("Put my phone in airplane mode", "settings.switch: setting \"airplane mode\", state \"on\"");
    check_refusal("重复的日历事件来一个", &["calendar.add_repeating"]);
    check_refusal(
        "Move the files menu.pdf and menu.pdf from Downloads to Documents",
        &["other \"menu.pdf\"", "no phone can"],
    );
}

#[test]
fn a_hint_is_not_about_something_else() {
    for (text, why) in [
        ("Don't turn on Wi-Fi", "it says what not to do, and no template does"),
        ("Wi-Fi off?", "it matches no template"),
        ("What's Beatriz Salgado's email?", "it matches no template"),
    ] {
        assert_eq!(recognise(text, 0).unwrap_err().to_string(), why, "{text}");
    }
}
