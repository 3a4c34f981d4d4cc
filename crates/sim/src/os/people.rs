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

impl Person {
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
