//! Sets a task up: a phone, an instruction and a goal.

use std::cmp::Reverse;

use crate::apps;
use crate::os::System;
use crate::rng::{Rng, derive_seed};
use crate::tasks::phrasing::{Filling, sentences};
use crate::tasks::{Draw, Goal, Miss, Split, Template};

/// How many phones are tried for one that suits a task.
const MOST_PHONES: u32 = 200;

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
        }
    }

    /// The task on the first phone that has what it needs, and does not fulfil it already. Failing that, which of a
    /// user's words the phone that came closest lacked.
    pub fn search(template: &Template, seed: u64, given: Option<(&str, &Filling)>) -> Result<Self, Option<Miss>> {
        let mut misses = Vec::new();
        for phone in 0..MOST_PHONES {
            match Self::on_phone(template, derive_seed(seed, &phone.to_string()), given, None) {
                Ok(instance) => return Ok(instance),
                Err(miss) => misses.push(miss),
            }
        }
        // A phone that failed for another reason had all the words.
        Err(misses.into_iter().min_by_key(|miss| miss.as_ref().map(|miss| Reverse(miss.slots_read))).flatten())
    }

    pub fn on_phone(
        template: &Template,
        seed: u64,
        given: Option<(&str, &Filling)>,
        rerolled: Option<&str>,
    ) -> Result<Self, Option<Miss>> {
        let rng = Rng::new(derive_seed(seed, "task"));
        let mut start = apps::boot(seed, template.split() == Split::App);
        if rng.bernoulli(0.25) {
            start.front = rng.randint(1..=start.world.0.len() - 1);
        }

        let draw = Draw { rerolled, ..Draw::new(&start, seed, given.map(|(_, filling)| filling)) };
        template.draw(&draw).ok_or_else(|| draw.miss.take())?;
        let (said, mut goal, free_texts) = (draw.said.take(), draw.goal.into_inner(), draw.free_texts.take());
        let instruction = given.map_or_else(|| phrase(template, &said, &rng), |(text, _)| text.to_owned());
        goal.question.iter_mut().for_each(|(_, answer)| answer.question.clone_from(&instruction));
        // A question must not hold its own answer either.
        if goal.is_met(&start, &instruction) {
            return Err(None);
        }
        Ok(Self {
            start,
            instruction,
            goal,
            reading: template.name().to_owned(),
            #[cfg(test)]
            drawn: (seed, said),
            free_texts,
        })
    }
}

fn phrase(template: &Template, said: &Filling, rng: &Rng) -> String {
    let sentences = sentences(rng.pick(template.phrasings()));
    let instruction = rng.choose(&sentences).and_then(|sentence| sentence.fill(said));
    instruction.unwrap_or_else(|| panic!("a phrasing of {} does not have just the slots of {said:?}", template.name()))
}
