//! The chats that a phone starts with.

use std::collections::BTreeMap;

use super::model::{Address, Chat, Message};
use crate::apps::prelude::*;
use crate::os::dates::{self, time};

/// They send codes, and take no replies.
pub const BUSINESSES: [&str; 5] = ["Larkspur Bank", "Parcelwing", "Quillcell", "Ridewell", "Tixgrove"];

/// The other person begins, and the two take turns.
const EXCHANGES: [&[&str]; 24] = [
    &["Are we still on for lunch?", "Yes! Where?", "The noodle place on Alder Street"],
    &["Did you get home okay?", "Just walked in"],
    &["What time does the movie start?", "Around eight, I think", "I will grab the tickets"],
    &["Could you water my plants this weekend?", "Of course", "The key is under the blue pot"],
    &["Happy birthday! Have a great one", "Thank you so much"],
    &["My train is delayed again", "How long?", "Should be there by 6:40"],
    &["Do you still have my ladder?", "It is in the garage", "I will stop by on Saturday"],
    &["The meeting moved to room 214"],
    &["Want to go for a run tomorrow?", "Only a short one", "Meet me at the park gate"],
    &["I found your scarf in my car", "I was looking everywhere for it"],
    &["What should I bring to dinner?", "Maybe a dessert", "Lemon tart it is"],
    &["The new address is 58 Juniper Road"],
    &["Can you call me when you are free?", "Give me ten minutes"],
    &["We won the quiz last night", "No way!", "Thanks to the geography round"],
    &["Is the report ready?", "Almost, one chart to go", "Send it over before noon"],
    &["The plumber is coming on Thursday"],
    &["How was the interview?", "Better than I expected", "Fingers crossed for you"],
    &["Any book tips for my trip?", "I will lend you a few"],
    &["Practice is canceled because of the rain", "Good to know", "Same time next week"],
    &["I am outside, which buzzer is yours?", "Top left"],
    &["The gate code changed to 7731"],
    &["Are you using the tent in June?", "It is all yours", "You are a lifesaver"],
    &["We are out of coffee", "I will pick some up", "Oat milk too, please"],
    &["Our flight lands at 9:15", "I will be at arrivals"],
];

pub fn chats(rng: &Rng, config: &DeviceConfig) -> BTreeMap<Address, Chat> {
    // The others have no chat yet.
    let friends = &config.people[..config.people.len() * 2 / 3];
    let last_exchanges = rng.sample(&EXCHANGES, friends.len()..=friends.len());
    let mut chats = BTreeMap::new();
    for (person, last) in friends.iter().zip(last_exchanges) {
        let mut exchanges = rng.sample(&EXCHANGES, 1..=3);
        exchanges.retain(|&exchange| exchange != last);
        exchanges.push(last);
        let exchanges = exchanges.iter().map(|lines| lines.iter().map(|&line| line.to_owned()).collect());
        chats.insert(person.phone.clone(), chat(exchanges.collect(), rng, config));
    }
    for business in rng.sample(&BUSINESSES, 2..=3) {
        let code = |_| vec![format!("Your {business} verification code is {}", rng.randint(100_000..=999_999))];
        chats.insert(business.to_owned(), chat((0..rng.randint(1..=3)).map(code).collect(), rng, config));
    }
    chats
}

/// Each exchange is on a later day than the one before it.
fn chat(exchanges: Vec<Vec<String>>, rng: &Rng, config: &DeviceConfig) -> Chat {
    let mut days_ago = rng.pick(&[0, 0, 1, 1, 2, 3, 5, 8, 13, 21]);
    let mut messages = Vec::new();
    for lines in exchanges.into_iter().rev() {
        let last_hour = if days_ago == 0 { config.now.hour() as usize - 1 } else { 21 };
        let (hour, minute) = (rng.randint(7..=last_hour) as i8, rng.randint(0..=50));
        let day = dates::after(config.today, -days_ago);
        let message =
            |(at, text)| Message { text, is_mine: at % 2 == 1, day, time: time(hour, (minute + 3 * at) as i8, 0, 0) };
        messages.splice(..0, lines.into_iter().enumerate().map(message));
        days_ago += rng.randint(1..=9) as i32;
    }
    let starts_unread = rng.bernoulli(0.3) && messages.last().is_some_and(|message: &Message| !message.is_mine);
    let is_archived = rng.bernoulli(0.1);
    let is_pinned = rng.bernoulli(0.1) && !is_archived;
    Chat { messages, starts_unread, is_pinned, is_muted: rng.bernoulli(0.12), is_archived }
}
