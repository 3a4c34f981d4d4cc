use super::model::{DRIVE, MODES, Maps, Page};
use super::places::{Marker, Place};
use crate::apps::prelude::*;

const DESTINATIONS: [Marker; 2] = [Marker::Fuel, Marker::Parking];
/// How much of the map's height lies between two markers of which one is plainly further north.
const PLAIN_GAP: f32 = 0.12;

pub const TEMPLATES: &[Template] = &[
    Template::new(
        "maps.open_marker",
        &["[Tap/Open] the {marker} marker on the map.", "Show [me /]the details of the {marker} on the map."],
        |draw| {
            let kind = marker(draw, &[Marker::Roadworks, Marker::Fuel, Marker::Parking])?;
            draw.show::<Maps>(Page::Place(the_only(draw, kind)?.0))
        },
    )
    .in_pixels(),
    Template::new(
        "maps.navigate_to_marker",
        &[
            "Start [navigating/navigation] to the {marker} on the map.",
            "Find the {marker} on the map and start driving there.",
        ],
        |draw| draw.show::<Maps>(Page::Navigation(the_only(draw, marker(draw, &DESTINATIONS)?)?.0, DRIVE)),
    )
    .in_pixels(),
    Template::new(
        "maps.save_marker",
        &["[Save/Bookmark] the {end} {marker} on the map.", "Add the {end} {marker} on the map to my saved places."],
        |draw| {
            let mut places = marked(draw, marker(draw, &DESTINATIONS)?);
            let is_north = draw.pick("end", [true, false], |&is_north| {
                let words = if is_north { ["northernmost", "topmost"] } else { ["southernmost", "bottommost"] };
                words.map(str::to_owned).into()
            })?;
            let down = |(_, place): &(Id, &Place)| place.marker.map_or(0.0, |(_, (_, down))| down);
            places.sort_by(|a, b| down(a).total_cmp(&down(b)));
            let [north, south] = &places[..] else { return None };
            let (id, _) = (down(south) - down(north) > PLAIN_GAP).then_some(if is_north { north } else { south })?;
            edit(draw, *id, |place| place.is_saved = true)
        },
    )
    .in_pixels(),
    Template::new(
        "maps.ask_fuel_price",
        &[
            "How much is [a gallon of /]gas at the gas station on the map?",
            "What does the gas station on the map charge for a gallon of gas?",
        ],
        |draw| ask(draw, the_only(draw, Marker::Fuel)?, "price"),
    )
    .in_pixels(),
    Template::new(
        "maps.ask_delay",
        &[
            "How long is the delay at the roadwork on the map?",
            "Check the roadwork on the map. [What is/How long is] the expected delay?",
        ],
        |draw| {
            let (id, place) = the_only(draw, Marker::Roadworks)?;
            let delay = detail(place, "delay")?;
            draw.ask::<Maps>(Page::Place(id), "delay", Answer::new(delay).essence(delay.trim_end_matches(" min")))
        },
    )
    .in_pixels(),
    Template::new(
        "maps.directions",
        &[
            "[Get/Show me] {mode} directions to {place}.",
            "Look up the {mode} route to {place} in [Wayfen/the maps app].",
        ],
        |draw| {
            let words = ["driving", "transit", "walking", "cycling"];
            let at = draw.pick("mode", 0..MODES.len(), |&at| vec![words[at].to_owned()])?;
            draw.show::<Maps>(Page::Directions(business(draw)?.0, MODES[at].0))
        },
    ),
    Template::new(
        "maps.save",
        &["[Add/Save] {place} to my saved places.", "[Save/Bookmark] the place {place} in [Wayfen/the maps app]."],
        |draw| edit(draw, business(draw)?.0, |place| place.is_saved = true),
    ),
    Template::new(
        "maps.unsave",
        &["[Remove/Delete] {place} from my saved places.", "Take {place} off my saved places[ in Wayfen/]."],
        |draw| edit(draw, business(draw)?.0, |place| place.is_saved = false),
    ),
    Template::new(
        "maps.label",
        &["Label {place} as \"{label}\" in [Wayfen/the maps app].", "Give the place {place} the label \"{label}\"."],
        |draw| {
            let (id, _) = business(draw)?;
            let label = draw
                .text("label", &["Meeting spot", "Weekend job", "Try soon", "Near school", "Mom's pick", "Rainy days"]);
            edit(draw, id, |place| place.label = label)
        },
    ),
    Template::new(
        "maps.ask_spaces",
        &[
            "How many [free /]spaces are left in the parking lot on the map?",
            "Check the parking lot on the map. How many spaces are free?",
        ],
        |draw| ask(draw, the_only(draw, Marker::Parking)?, "spaces"),
    )
    .in_pixels()
    .held_out(),
    Template::new(
        "maps.ask_closing",
        &[
            "[When/What time] does {place} close?",
            "Look up {place} in [Wayfen/the maps app] and tell me when it closes.",
        ],
        |draw| ask(draw, business(draw)?, "closes"),
    )
    .held_out(),
];

/// The place of the slot `place`, among those that a search finds.
fn business<'a>(draw: &Draw<'a>) -> Option<(Id, &'a Place)> {
    let places = draw.app::<Maps>().places.iter().filter(|(_, place)| place.marker.is_none());
    draw.named("place", places, |(_, place)| place.name.clone())
}

/// The kind of the slot `marker`.
fn marker(draw: &Draw, kinds: &[Marker]) -> Option<Marker> {
    draw.pick("marker", kinds.iter().copied(), |kind| {
        let words: &[&str] = match kind {
            Marker::Roadworks => &["roadwork", "roadworks", "road construction"],
            Marker::Fuel => &["gas station", "fuel station"],
            Marker::Parking => &["parking lot", "parking"],
        };
        words.iter().map(|&words| words.to_owned()).collect()
    })
}

fn marked<'a>(draw: &Draw<'a>, kind: Marker) -> Vec<(Id, &'a Place)> {
    let places = draw.app::<Maps>().places.iter();
    places.filter(|(_, place)| place.marker.is_some_and(|(other, _)| other == kind)).collect()
}

/// `None` if the map has several, since "the gas station" then names none.
fn the_only<'a>(draw: &Draw<'a>, kind: Marker) -> Option<(Id, &'a Place)> {
    if let [place] = marked(draw, kind)[..] { Some(place) } else { None }
}

fn detail<'a>(place: &'a Place, key: &str) -> Option<&'a str> {
    place.details.iter().find(|detail| detail.key == key).map(|detail| detail.text.as_str())
}

fn ask(draw: &Draw, (id, place): (Id, &Place), key: &'static str) -> Option<()> {
    draw.ask::<Maps>(Page::Place(id), key, Answer::new(detail(place, key)?))
}

fn edit(draw: &Draw, id: Id, edit: impl FnOnce(&mut Place)) -> Option<()> {
    draw.change(|app: &mut Maps| app.places.edit(id, edit))
}
