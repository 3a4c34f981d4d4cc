//! The events that a phone starts with, and words for new ones.

use super::Event;
use super::event::{CALENDARS, MONTHLY, REMINDERS, WEEKLY};
use crate::apps::prelude::*;
use crate::os::dates::{self, time};
use crate::ui::COLOURS;

#[rustfmt::skip]
const TITLES: [&str; 24] = [
    "Bike repair", "Book club", "Budget review", "Car inspection", "Choir rehearsal", "Client workshop",
    "Dentist", "Design critique", "Eye exam", "Farmers market", "Gallery opening", "Haircut",
    "Job interview", "Parent evening", "Physical therapy", "Piano lesson", "Pottery class", "Product demo",
    "Sprint planning", "Swim practice", "Tax appointment", "Team lunch", "Vet visit", "Volunteer shift",
];
/// No phone starts with these.
#[rustfmt::skip]
pub const NEW_TITLES: [&str; 18] = [
    "Board games", "Brunch", "Chess night", "Coffee chat", "Dance class", "Flu shot", "Garden party",
    "House viewing", "Karaoke", "Launch rehearsal", "Massage", "Mentoring", "Picnic", "Roadmap sync",
    "Spanish lesson", "Study group", "Tennis", "Wine tasting",
];
#[rustfmt::skip]
pub const LOCATIONS: [&str; 12] = [
    "Alder Hall", "Bramble Cafe", "Cinder Lane Studio", "Dovetail House", "Elmsworth Library", "Fennick Square",
    "Gullwing Pier", "Hollin Park", "Ivybank Center", "Kestrel Room", "Larkmoor Plaza", "Marrow Street Annex",
];
#[rustfmt::skip]
pub const DESCRIPTIONS: [&str; 8] = [
    "Bring the paperwork", "Use the side entrance", "Park behind the building", "Arrive a little early",
    "Pay in cash", "Confirm the day before", "Take an umbrella", "Ask about the discount",
];

pub fn events(rng: &Rng, config: &DeviceConfig) -> Records<Event> {
    let event = |title| {
        // The coming week is the busiest.
        let days = rng.randint(0..=if rng.bernoulli(0.55) { 6 } else { 27 });
        let start = time(rng.randint(8..=19) as i8, rng.pick(&[0, 0, 0, 15, 30, 30, 45]), 0, 0);
        Event {
            minutes: rng.pick(&[30, 45, 60, 60, 90, 120]),
            repeat: rng.categorical(&[(8.0, None), (1.0, Some(WEEKLY)), (0.5, Some(MONTHLY))]),
            location: if rng.bernoulli(0.7) { rng.pick(&LOCATIONS).to_owned() } else { String::new() },
            guest: rng.choose(&config.people).filter(|_| rng.bernoulli(0.35)).map(|person| person.name),
            reminder: rng.pick(&REMINDERS),
            calendar: rng.pick(&CALENDARS),
            colour: rng.pick(&COLOURS),
            description: if rng.bernoulli(0.3) { rng.pick(&DESCRIPTIONS).to_owned() } else { String::new() },
            ..Event::new(title, dates::after(config.today, days as i32), start)
        }
    };
    rng.sample(&TITLES, 12..=18).into_iter().map(event).collect()
}
