use std::collections::BTreeSet;

use tapwright_agent::Task;

use tapwright_agent::Language;

use super::*;
use crate::described::DescribedApp;
use crate::described::kind::Kind;
use crate::described::meaning::RecordId;
use crate::described::task::{Plan, phone_of};

const APP: &str = r#"
name = "Vetbook | 宠医通"
settings = [{ name = "Free after | 明天早上", options = ["Noon | 中午", "Dusk | 傍晚"] }]

[[collection]]
name = "Pets | 宠物列表"
noun = "animal | 宠物"
records = ["Bella | 贝拉", "Rex | 雷克斯"]
fields = [{ name = "Visits | 助力车", range = [1, 9] }]
actions = [
  { name = "Lost | 走失", state = "Lost", icon = "pets", asks = "{} ran away | {}跑丢了" },
  { name = "Sell | 出售", state = "Sold", icon = "pets", asks = "sell the animal of {} | 卖掉{}的宠物" },
]
"#;
const BELLA: RecordId = RecordId { collection: 0, id: 0 };

/// Many instructions for `wishes`, in lower case, and without typos.
fn instructions(language: Language, wishes: &[Wish]) -> Vec<String> {
    let spec = Spec::parse("vetbook", APP).unwrap();
    let locale = Locale { language, today: phone_of(0, language).1.today };
    let write = |seed| {
        let rng = Rng::new(seed);
        let data = Data::draw(&spec, locale, &rng);
        let writer = Writer { is_careless: false, ..Writer::new(&spec, locale, &data, &rng, false) };
        writer.instruction(wishes.to_vec(), Form::Clauses, Naming::Name).0.to_lowercase()
    };
    (0..300).map(write).collect()
}

fn act(action: usize) -> Wish {
    Wish::Edit { record: BELLA, column: 2 + action, value: true.into() }
}

#[track_caller]
fn assert_none_says(all: &[String], phrases: &[&str]) {
    assert_eq!(all.iter().find(|text| phrases.iter().any(|it| text.contains(it))), None);
}

#[test]
fn a_label_that_is_no_noun_is_quoted() {
    for wish in [Wish::AskSetting(0), Wish::Set { item: 0, value: "Noon".into() }] {
        assert_none_says(&instructions(Language::En, std::slice::from_ref(&wish)), &[" free after", "my \"", "my “"]);
        assert_none_says(&instructions(Language::Zh, &[wish]), &["的明天", "看明天", "把明天", "我的“"]);
    }
}

#[test]
fn a_count_is_asked_for_as_one() {
    let [english, chinese] = Language::ALL.map(|it| instructions(it, &[Wish::AskField { record: BELLA, column: 1 }]));
    assert!(english.iter().any(|it| it.contains("how many visits")) && chinese.iter().any(|it| it.contains("是多少")));
    assert_none_says(&english, &["the visits", "its visits"]);
    assert_eq!(chinese.iter().find(|it| !it.contains("多少") && !it.contains("的是什么")), None);
}

#[test]
fn a_statement_is_not_framed_as_a_command() {
    let [english, chinese] = Language::ALL.map(|it| instructions(it, &[act(0)]));
    let english = Vec::from_iter(english.into_iter().filter(|it| it.contains("ran away")));
    let chinese = Vec::from_iter(chinese.into_iter().filter(|it| it.contains("跑丢了")));
    assert!(english.len() > 100 && chinese.len() > 100);
    assert_none_says(&english, &["please", "can you", "want to", "ran away using", "ran away in"]);
    assert_none_says(&chinese, &["麻烦", "帮我", "我想", "用宠医通"]);
    assert_none_says(&instructions(Language::En, &[act(0), Wish::AskSetting(0)]), &["ran away"]);
}

#[test]
fn nothing_is_said_twice() {
    for (language, wish, words) in [
        (Language::En, act(1), "animal"),
        (Language::Zh, act(1), "的宠物"),
        (Language::En, Wish::Set { item: 0, value: "Noon".into() }, "go to"),
    ] {
        assert_eq!(instructions(language, &[wish]).iter().find(|it| it.matches(words).count() > 1), None);
    }
}

#[test]
fn one_seed_words_the_apps_differently() {
    let first_word = |app: &'static DescribedApp| {
        let task: Task = app.template(Kind::OpenPage)?.task(11);
        let instance = Plan::new(app, Kind::OpenPage, &task).ok()?.set_up();
        instance.instruction.split(' ').next().map(str::to_lowercase)
    };
    let all = Vec::from_iter(DescribedApp::built_in().take(40).filter_map(first_word));
    let commonest = BTreeSet::from_iter(&all).into_iter().map(|word| all.iter().filter(|it| *it == word).count()).max();
    assert!(commonest.unwrap() * 2 < all.len(), "{all:?}");
}
