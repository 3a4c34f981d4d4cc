use tapwright_agent::Language;

use super::Booking;
use super::booking::{Guest, ROOMS};
use super::hotel::{AMENITIES, CITIES, Hotel};
use super::model::{Hotels, Page};
use super::query::{BY_PRICE, BY_RATING, PRICE_LIMITS, Query, Stay};
use crate::apps::prelude::*;
use crate::os::dates::{self, Date};
use crate::tasks::wordings;

pub const TEMPLATES: &[Template] = &[
    Template::new(
        "hotels.search",
        &[
            "[Find/Search for/Show me] hotels in {city} [for/from] {dates}.",
            "I need a hotel in {city} from {dates}. Show me the options.",
        ],
        |draw| draw.show::<Hotels>(Page::Results(Query::new(with_dates(draw, in_city(draw)?)?))),
    ),
    Template::new(
        "hotels.open_cheapest",
        &[
            "[Find/Search for] hotels for {dates}, sorted by price, and open the cheapest[ one/].",
            "Look up hotels from {dates}, sort them by price and open the [cheapest/first] one.",
        ],
        |draw| open_first(draw, with_dates(draw, draw.app::<Hotels>().suggested)?, BY_PRICE),
    ),
    Template::new(
        "hotels.filter_amenity",
        &[
            "[Find/Show me/Search for] hotels in {city} with {amenity}.",
            "Filter the hotels in {city} to those that have {amenity}.",
        ],
        |draw| {
            let mut query = Query::new(in_city(draw)?);
            let at = draw.pick("amenity", 0..AMENITIES.len(), |&at| {
                let article = ["", "", "a ", "an "][at];
                vec![format!("{article}{}", AMENITIES[at].0.to_lowercase())]
            })?;
            query.filters.amenities[at] = true;
            draw.show::<Hotels>(Page::Results(query))
        },
    ),
    Template::new(
        "hotels.filter_price",
        &[
            "[Find/Show me] hotels in {city} for [up to/at most] {price} a night.",
            "Search for hotels in {city} and set the maximum price to {price}.",
        ],
        |draw| {
            let mut query = Query::new(in_city(draw)?);
            query.filters.price_stop = draw.pick("price", 0..PRICE_LIMITS.len(), |&stop| {
                vec![format!("${}", PRICE_LIMITS[stop]), format!("{} dollars", PRICE_LIMITS[stop])]
            })?;
            draw.show::<Hotels>(Page::Results(query))
        },
    ),
    Template::new(
        "hotels.save",
        &["Save the hotel {hotel} in {city}.", "[Add/Save] {hotel} in {city} to my saved hotels."],
        |draw| {
            let (id, _) = hotel(draw, in_city(draw)?.city)?;
            draw.change(|app: &mut Hotels| app.hotels.edit(id, |hotel| hotel.is_saved = true))
        },
    ),
    Template::new(
        "hotels.book",
        &[
            "[Book/Reserve] a {room} at {hotel} in {city} from {dates} for {guests}, \
             under the name {name} with the email {email}.",
            "Make a hotel booking for {dates} at {hotel} in {city}: {guests}, {room}. \
             The guest name is {name} and the email is {email}.",
        ],
        |draw| {
            let stay = in_city(draw)?;
            let (_, hotel) = hotel(draw, stay.city)?;
            let guests = draw.pick("guests", 1..=4, |&count| {
                vec![if count == 1 { "1 guest".to_owned() } else { format!("{count} guests") }]
            })?;
            let room = draw.pick("room", ROOMS.map(|it| it.0), |room| vec![room.to_lowercase()])?;
            let name = draw.text("name", &Vec::from_iter(draw.system.config.people.iter().map(|person| person.name)));
            let email = draw.email(&name);
            let booking = Booking::new(hotel, with_dates(draw, Stay { guests, ..stay })?, Guest { name, email, room });
            draw.change(|app: &mut Hotels| _ = app.bookings.add(booking))
        },
    ),
    Template::new(
        "hotels.open_booking",
        &["[Open/Show/Show me] my hotel booking at {hotel}.", "Pull up my [hotel /]reservation at {hotel}."],
        |draw| draw.show::<Hotels>(Page::Booking(booking(draw)?.0)),
    ),
    Template::new(
        "hotels.cancel",
        &["Cancel my [hotel /][booking/reservation] at {hotel}.", "I won't be staying at {hotel}. Cancel the booking."],
        |draw| {
            let (id, _) = booking(draw)?;
            draw.change(|app: &mut Hotels| app.bookings.edit(id, |booking| booking.is_cancelled = true))
        },
    ),
    Template::new(
        "hotels.ask_code",
        &[
            "What is the confirmation code [of/for] my [hotel /]booking at {hotel}?",
            "[Tell me/Find] the confirmation code for my stay at {hotel}.",
        ],
        |draw| {
            let (id, booking) = booking(draw)?;
            draw.ask::<Hotels>(Page::Booking(id), "code", Answer::new(&booking.code))
        },
    ),
    Template::new(
        "hotels.open_best",
        &[
            "[Find/Search for] hotels in {city}, sorted by rating, and open the best[ one/].",
            "Sort the hotels in {city} by rating and open the [top/first] one.",
        ],
        |draw| open_first(draw, in_city(draw)?, BY_RATING),
    )
    .held_out(),
    Template::new(
        "hotels.ask_total",
        &[
            "What is the total price of my [hotel /]booking at {hotel}?",
            "How much does my stay at {hotel} cost in total?",
        ],
        |draw| {
            let (id, booking) = booking(draw)?;
            draw.ask::<Hotels>(Page::Booking(id), "total", Answer::new(format!("${}", booking.total)))
        },
    )
    .held_out(),
];

/// The booking of the slot `hotel`.
pub fn booking<'a>(draw: &Draw<'a>) -> Option<(Id, &'a Booking)> {
    draw.named("hotel", draw.app::<Hotels>().bookings.iter(), |(_, booking)| booking.hotel.clone())
}

fn hotel<'a>(draw: &Draw<'a>, city: &str) -> Option<(Id, &'a Hotel)> {
    let hotels = draw.app::<Hotels>().hotels.iter().filter(|(_, hotel)| hotel.city == city);
    draw.named("hotel", hotels, |(_, hotel)| hotel.name.clone())
}

/// What the search form starts with, but in the slot `city`.
fn in_city(draw: &Draw) -> Option<Stay> {
    Some(Stay { city: draw.one("city", &CITIES)?, ..draw.app::<Hotels>().suggested })
}

/// `stay`, moved to the slot `dates`.
fn with_dates(draw: &Draw, stay: Stay) -> Option<Stay> {
    let day = |days| dates::after(draw.today, days);
    let spans = (2..=60).flat_map(|start| (1..=7).map(move |nights| (day(start), day(start + nights))));
    let said_in = |language| move |&(first, last): &(Date, Date)| wordings::date_span(first, last, language);
    let (check_in, check_out) = draw.pick_in_both("dates", spans, said_in(Language::En), said_in(Language::Zh))?;
    draw.resolve(format!("{} to {}", dates::day_label(check_in), dates::day_label(check_out)));
    Some(Stay { check_in, check_out, ..stay })
}

/// Wants the hotel open that comes first in this order, and wants it reached through that order.
fn open_first(draw: &Draw, stay: Stay, sort: &'static str) -> Option<()> {
    let query = Query { sort, ..Query::new(stay) };
    let (id, _) = *query.results(&draw.app::<Hotels>().hotels).first()?;
    draw.show::<Hotels>(Page::Hotel(id, Some(query)))
}
