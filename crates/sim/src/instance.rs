//! Sets a task up: a phone, an instruction and a goal.

use std::cmp::Reverse;

use tapwright_agent::Language;

use crate::apps;
use crate::os::System;
use crate::rng::{Rng, derive_seed};
use crate::tasks::phrasing::{Filling, sentences};
use crate::tasks::{Draw, Goal, Miss, Split, Template, phrasebook};
use crate::varied::{self, Withheld};

/// How many phones are tried for one that suits a task.
const MOST_PHONES: u32 = 200;
/// After so many phones with nothing like a user's words, the rest are spared.
const MOST_HOPELESS_PHONES: usize = 8;

pub struct Instance {
    pub start: System,
    pub instruction: String,
    pub goal: Goal,
    /// How the task was understood, for a person to check.
    pub reading: String,
    /// The seed of the phone that suited, and the words of each slot.
    #[cfg(test)]
    pub drawn: (u64, Filling),
    pub free_texts: Vec<String>,
    pub withheld: Withheld,
}

/// Where the instruction of a coded template comes from.
#[derive(Clone, Copy)]
pub enum Wording<'a> {
    Ordinary,
    Varied,
    /// A user's own, with the words of each slot.
    Given(&'a str, &'a Filling),
}

impl Instance {
    /// One of a described app.
    pub fn of(start: System, instruction: String, goal: Goal, reading: String) -> Self {
        Self {
            start,
            instruction,
            goal,
            reading,
            #[cfg(test)]
            drawn: Default::default(),
            free_texts: Vec::new(),
            withheld: Withheld::default(),
        }
    }

    /// The task on the first phone that has what it needs, and does not fulfil it already. Failing that, which of a
    /// user's words the phone that came closest lacked.
    pub fn search(template: &Template, seed: u64, language: Language, wording: Wording) -> Result<Self, Option<Miss>> {
        let mut misses = Vec::new();
        for phone in 0..MOST_PHONES {
            match Self::on_phone(template, derive_seed(seed, &phone.to_string()), language, wording, None) {
                Ok(instance) => return Ok(instance),
                Err(miss) => misses.push(miss),
            }
            let is_hopeless = |miss: &Option<Miss>| miss.as_ref().is_some_and(|miss| miss.is_hopeless);
            if misses.len() == MOST_HOPELESS_PHONES && misses.iter().all(is_hopeless) {
                break;
            }
        }
        if let Some(at) = misses.iter().position(|miss| miss.as_ref().is_some_and(|it| it.fault.is_some())) {
            return Err(misses.swap_remove(at));
        }
        // A phone that failed for another reason had all the words.
        Err(misses.into_iter().min_by_key(|miss| miss.as_ref().map(|miss| Reverse(miss.slots_read))).flatten())
    }

    pub fn on_phone(
        template: &Template,
        seed: u64,
        language: Language,
        wording: Wording,
        rerolled: Option<&str>,
    ) -> Result<Self, Option<Miss>> {
        let rng = Rng::new(derive_seed(seed, "task"));
        let mut start = apps::boot(seed, template.split() == Split::App);
        if rng.bernoulli(0.25) {
            start.front = rng.randint(1..=start.world.0.len() - 1);
        }

        let given = if let Wording::Given(text, filling) = wording { Some((text, filling)) } else { None };
        let varied = matches!(wording, Wording::Varied).then_some(template.name());
        let draw = Draw { rerolled, language, varied, ..Draw::new(&start, seed, given.map(|(_, filling)| filling)) };
        let drawn = template.draw(&draw);
        let miss = draw.miss.take();
        if drawn.is_none() || miss.is_some() {
            return Err(miss);
        }
        let everyday = varied.filter(|_| rng.bernoulli(0.9)).and_then(|name| varied::instruction(name, &draw, &rng));
        let (said, mut goal, free_texts) = (draw.said.take(), draw.goal.into_inner(), draw.free_texts.take());
        let ask = |goal: &mut Goal, instruction: &str| {
            goal.question.iter_mut().for_each(|(_, answer)| instruction.clone_into(&mut answer.question));
        };
        let mut instruction = given.map_or_else(|| phrase(template, Language::En, &said, &rng), |it| it.0.to_owned());
        ask(&mut goal, &instruction);
        // A question must not hold its own answer either. The English one decides, so that both have the same phone.
        if goal.is_met(&start, &instruction) {
            return Err(None);
        }
        let is_translated = given.is_none() && !language.is_english();
        let translated = is_translated.then(|| phrase(template, language, &draw.said_in_chinese.take(), &rng));
        if let Some(other) = everyday.or(translated) {
            instruction = other;
            ask(&mut goal, &instruction);
        }
        let reading = describe(template, &draw.meant.take());
        Ok(Self {
            start,
            instruction,
            goal,
            reading,
            #[cfg(test)]
            drawn: (seed, said),
            free_texts,
            withheld: Withheld::default(),
        })
    }
}

/// `messages.send: name "Delia Marsh", text "I'm late"`
pub fn describe(template: &Template, filling: &Filling) -> String {
    let values = Vec::from_iter(filling.iter().map(|(slot, words)| format!("{slot} {words:?}")));
    if values.is_empty() { template.name().to_owned() } else { format!("{}: {}", template.name(), values.join(", ")) }
}

fn phrase(template: &Template, language: Language, said: &Filling, rng: &Rng) -> String {
    let sentences = sentences(rng.pick(&phrasebook::drawn(template, language)));
    let instruction = rng.choose(&sentences).and_then(|sentence| sentence.fill(said));
    instruction.unwrap_or_else(|| panic!("a phrasing of {} does not have just the slots of {said:?}", template.name()))
}
