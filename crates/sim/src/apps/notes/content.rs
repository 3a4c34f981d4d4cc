//! The notes that a phone starts with.

use super::model::{Folder, NOTEBOOKS, Note, PLAIN};
use crate::apps::prelude::*;
use crate::ui::COLOURS;

/// A title, a notebook and a text, in which `#` stands for a number.
const NOTES: [(&str, &str, &str); 28] = [
    ("Bike lock", "Personal", "The combination is 4#7"),
    ("Birthday gifts", "Personal", "A teapot, wool socks or a star chart"),
    ("Car service", "Personal", "Oil change due at #,000 miles"),
    ("Gym locker", "Personal", "Locker #, next to the pool door"),
    ("Paint samples", "Personal", "Sage for the hall and cream for the kitchen"),
    ("Plant care", "Personal", "Water the fern twice a week and keep it out of the sun"),
    ("Movies to watch", "Personal", "The Salt Road, Paper Lanterns and North of Winter"),
    ("Budget review", "Work", "Cut printing costs by # percent"),
    ("Client feedback", "Work", "They like the logo but want a warmer tone"),
    ("Interview questions", "Work", "Ask about the hardest bug they ever fixed"),
    ("Office printer", "Work", "Use tray two and the code 9#"),
    ("Standup", "Work", "Demo is ready, waiting on the translations"),
    ("Workshop agenda", "Work", "Introductions, two case studies, then lunch"),
    ("Banana bread", "Recipes", "Three ripe bananas, bake for # minutes"),
    ("Lentil soup", "Recipes", "Red lentils, cumin, carrots and plenty of lemon"),
    ("Pancakes", "Recipes", "Two eggs, a cup of flour and a cup of milk"),
    ("Pizza dough", "Recipes", "Let it rest in the fridge for # hours"),
    ("Salad dressing", "Recipes", "Olive oil, mustard, honey and cider vinegar"),
    ("Airport parking", "Travel", "Level three, row #"),
    ("Cabin directions", "Travel", "Turn left after the bridge and follow the lake"),
    ("Packing", "Travel", "Passport, charger, rain jacket and sandals"),
    ("Ferry times", "Travel", "Boats leave every # minutes from the south pier"),
    ("Souvenirs", "Travel", "Postcards for the office and tea for Grandma"),
    ("Garden plan", "Ideas", "Tomatoes along the fence, herbs by the steps"),
    ("Podcast topics", "Ideas", "Forgotten inventions and the people behind them"),
    ("Short story", "Ideas", "A lighthouse keeper gets letters from the future"),
    ("Band names", "Ideas", "Velvet Compass, The Night Buses, Moth Parade"),
    ("Weekend project", "Ideas", "Build a bookshelf # inches wide"),
];

pub fn notes(rng: &Rng) -> Records<Note> {
    let note = |(title, notebook, text): (&str, &'static str, &str)| {
        let folder = rng.categorical(&[(7.0, Folder::Main), (1.0, Folder::Archive), (1.3, Folder::Trash)]);
        Note {
            title: title.to_owned(),
            text: text.replace('#', &rng.randint(20..=65).to_string()),
            notebook: if rng.bernoulli(0.15) { NOTEBOOKS[0] } else { notebook },
            colour: if rng.bernoulli(0.5) { rng.pick(&COLOURS) } else { PLAIN },
            is_pinned: rng.bernoulli(0.15) && folder == Folder::Main,
            folder,
        }
    };
    rng.sample(&NOTES, 15..=22).into_iter().map(note).collect()
}
