//! The invented people whom the phone's owner knows. Their numbers and addresses are of the kinds kept for fiction.

use crate::rng::Rng;

/// Someone who may turn up in any app.
#[derive(Clone, Debug)]
pub struct Person {
    pub name: &'static str,
    pub phone: String,
    pub email: String,
}

/// No two share a first or a last name.
#[rustfmt::skip]
const NAMES: [&str; 48] = [
    "Aaron Whitlock", "Adaeze Okoro", "Alma Lindqvist", "Anika Deshmukh", "Beatriz Salgado", "Bilal Farouk",
    "Bruno Castellan", "Camille Roussel", "Cedric Mbeki", "Clara Voss", "Dario Benedetti", "Delia Marsh",
    "Dmitri Orlov", "Edith Kowal", "Emeka Nwosu", "Esme Thackeray", "Farah Nasser", "Felix Brandt", "Gemma Prescott",
    "Goran Ilic", "Hana Sato", "Hugo Almeida", "Imogen Hartley", "Ivan Petrak", "Jasper Quill", "Joon Hwang",
    "Kavya Menon", "Kofi Asante", "Leila Haddad", "Lorenzo Pace", "Maeve Donnelly", "Mateo Ibarra", "Mei Zhou",
    "Nadia Sokol", "Niall Garrity", "Odette Lemaire", "Omar Siddiq", "Paloma Reyes", "Quentin Ashby", "Rafael Duarte",
    "Rhea Kapoor", "Selma Aydin", "Soren Dahl", "Talia Mizrahi", "Tobias Engel", "Uma Raman", "Wendell Pike",
    "Yara Costa",
];

#[rustfmt::skip]
const CHINESE_NAMES: [&str; 24] = [
    "王思远", "李若彤", "张子墨", "刘嘉怡", "陈浩然", "杨雨桐", "赵一鸣", "黄诗涵", "周天佑", "吴梦洁", "徐明轩", "孙可欣",
    "胡文博", "朱晓琳", "高俊杰", "林婉清", "何志鹏", "郭静怡", "马宇航", "罗心悦", "梁家豪", "宋雅琪", "郑凯旋", "谢安然",
];

impl Person {
    /// The name of anyone.
    pub fn name(rng: &Rng, language: tapwright_agent::Language) -> &'static str {
        rng.pick(language.pick(&NAMES[..], &CHINESE_NAMES[..]))
    }

    /// The people of one phone, in a random order.
    pub fn circle(rng: &Rng) -> Vec<Self> {
        let person = |name: &'static str| {
            let user = name.to_lowercase().replace(' ', rng.pick(&[".", "", "_"]));
            let email = format!("{user}@example.{}", rng.pick(&["com", "org", "net"]));
            Self { name, phone: phone_number(rng), email }
        };
        rng.sample(&NAMES, 14..=24).into_iter().map(person).collect()
    }
}

/// A number such as `415-555-0132`.
pub fn phone_number(rng: &Rng) -> String {
    format!("{}-555-01{:02}", rng.randint(201..=989), rng.randint(0..=99))
}
