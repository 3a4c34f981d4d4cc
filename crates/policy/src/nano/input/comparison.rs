//! How a label's numbers, times and dates stand to those of the instruction, and to those of its peers.

use std::cmp::Ordering;

use tapwright_screen::{Element, Flag};

use super::features::FeatureBuffer;
use super::quantities::{Quantities, Unit};
use super::text::Text;

/// An instruction's first and second time, date and number are told apart: a start and an end.
const WANTED: usize = 2;
pub const COMPARISONS: usize = WANTED * (6 + 5 + 3);
pub const QUANTITY_FEATURES: usize = 4 + 3 + 4;

/// The numbers that a stepper's buttons must learn from their neighbour: equal, less, greater.
pub fn of_first_number(comparisons: &[f32; COMPARISONS]) -> &[f32] {
    &comparisons[11..14]
}

/// `parts` are those of one label.
pub fn compare(instruction: &Quantities, parts: &[Text]) -> [f32; COMPARISONS] {
    let times = || parts.iter().flat_map(|part| &part.quantities.times).map(|time| time.value);
    let dates = || parts.iter().flat_map(|part| &part.quantities.dates).map(|date| date.value);
    let number = parts.iter().flat_map(|part| &part.quantities.numbers).next().map(|number| number.value.0);
    // The marks of a dial and its two halves of the day are labels of one word.
    let lone_word = parts.first().filter(|part| part.words.len() == 1).map(|part| part.words[0].word.text.as_str());
    let lone_number = lone_word.and_then(|word| word.parse::<u32>().ok());

    let mut flags = Vec::with_capacity(COMPARISONS);
    for index in 0..WANTED {
        flags.extend(instruction.times.get(index).map_or([false; 6], |wanted| {
            let (is_same, wanted) = (times().any(|time| time == wanted.value), wanted.value);
            let [right_half, wrong_half] = if wanted.hour < 12 { ["am", "pm"] } else { ["pm", "am"] };
            [
                is_same,
                !is_same && times().next().is_some(),
                lone_number.is_some_and(|hour| hour == wanted.hour || hour == (wanted.hour + 11) % 12 + 1),
                lone_number == Some(wanted.minute),
                lone_word == Some(right_half),
                lone_word == Some(wrong_half),
            ]
        }));
        flags.extend(instruction.dates.get(index).map_or([false; 5], |wanted| {
            let is_same = dates().any(|date| wanted.value.agrees(&date));
            let months = dates().find_map(|date| date.month).zip(wanted.value.month);
            let months_to_go = months.map(|(shown, wanted)| (12 + wanted - shown) % 12);
            let to_go = |range: std::ops::Range<u32>| months_to_go.is_some_and(|months| range.contains(&months));
            [is_same, !is_same && dates().next().is_some(), to_go(0..1), to_go(1..7), to_go(7..12)]
        }));
        let order = number.zip(instruction.numbers.get(index)).map(|(shown, wanted)| shown.total_cmp(&wanted.value.0));
        flags.extend([Ordering::Equal, Ordering::Less, Ordering::Greater].map(|it| order == Some(it)));
    }
    std::array::from_fn(|i| f32::from(flags[i]))
}

/// What an element's label holds, how far its date is from the chosen one, and whether it is the least or the
/// greatest of its peers.
pub fn featurize_quantities(
    index: usize,
    elements: &[Element],
    quantities: &[&LabelQuantities],
    features: &mut FeatureBuffer,
) {
    let (me, own) = (&elements[index], quantities[index]);
    [own.has_time, own.has_date, own.price.is_some(), own.number.is_some()]
        .into_iter()
        .for_each(|it| features.flag(it));

    let all = || elements.iter().zip(quantities.iter().copied());
    let chosen =
        || all().find_map(|(element, quantities)| quantities.day_number.filter(|_| element.flags.has(Flag::Checked)));
    let days_on = own.day_number.and_then(|day_number| Some(day_number - chosen()?));
    [1..2, 1..7, i32::MIN..0].iter().for_each(|range| features.flag(days_on.is_some_and(|days| range.contains(&days))));

    for value in [|quantities: &LabelQuantities| quantities.price, |quantities: &LabelQuantities| quantities.number] {
        let peers =
            all().filter(|(other, _)| other.id != me.id && other.parent == me.parent && other.class == me.class);
        let orders: Vec<Ordering> =
            value(own).map_or(Vec::new(), |own| peers.filter_map(|it| Some(own.total_cmp(&value(it.1)?))).collect());
        for beaten in [Ordering::Greater, Ordering::Less] {
            features.flag(!orders.is_empty() && !orders.contains(&beaten));
        }
    }
}

/// The first of each kind of quantity in a label.
pub struct LabelQuantities {
    has_time: bool,
    has_date: bool,
    day_number: Option<i32>,
    price: Option<f32>,
    number: Option<f32>,
}

impl LabelQuantities {
    pub fn by(parts: &[Text]) -> Self {
        let all = || parts.iter().map(|part| &part.quantities);
        Self {
            has_time: all().any(|it| !it.times.is_empty()),
            has_date: all().any(|it| !it.dates.is_empty()),
            day_number: all().flat_map(|it| &it.dates).find_map(|date| date.value.day_number),
            price: all().find_map(|it| it.of_unit(Unit::Money).next()),
            number: all().find_map(|it| it.of_unit(Unit::Plain).next()),
        }
    }
}
