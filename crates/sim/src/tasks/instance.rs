//! Sets a task up: a phone, an instruction and a goal.

use std::cmp::Reverse;

use tapwright_agent::{Fault, Task};

use super::phrasing::{Filling, sentences};
use super::{Draw, Goal, Split, Template};
use crate::dice::{Dice, derive};
use crate::os::System;

/// How many phones are tried for one that suits a task.
const MOST_PHONES: u32 = 200;
/// In bytes. No phrasing comes near it.
const LONGEST_INSTRUCTION: usize = 2000;

pub struct Instance {
    pub start: System,
    pub instruction: String,
    pub goal: Goal,
    /// The seed of the phone that suited, and the words of each slot.
    #[cfg(test)]
    pub(super) drawn: (u64, Filling),
    has_free_text: bool,
}

impl Instance {
    pub fn new(task: &Task) -> Result<Self, Fault> {
        let name = &task.template;
        let template = Template::named(name).ok_or_else(|| Fault::Task(format!("there is no template \"{name}\"")))?;
        let Some(text) = &task.text else {
            let instance = Self::search(&template, task.seed, None);
            return instance.ok_or_else(|| Fault::Task(format!("no phone of seed {} suits {name}", task.seed)));
        };
        let mut readings = readings([template], text).into_iter();
        let instance = readings.find_map(|(_, _, filling)| Self::search(&template, task.seed, Some((text, &filling))));
        instance.ok_or_else(|| Fault::Task(format!("\"{text}\" is no task of {name}")))
    }

    /// The task on the first phone that has what it needs, and does not fulfil it already.
    fn search(template: &Template, seed: u64, given: Option<(&str, &Filling)>) -> Option<Self> {
        (0..MOST_PHONES).find_map(|phone| Self::on_phone(template, derive(seed, &phone.to_string()), given, None))
    }

    pub(super) fn on_phone(
        template: &Template,
        seed: u64,
        given: Option<(&str, &Filling)>,
        rerolled: Option<&str>,
    ) -> Option<Self> {
        let dice = Dice::new(derive(seed, "task"));
        let mut start = System::new(seed, template.split() == Split::App);
        if dice.chance(0.25) {
            start.front = dice.count(1..=start.world.0.len() - 1);
        }

        let draw = Draw { rerolled, ..Draw::new(&start, seed, given.map(|(_, filling)| filling)) };
        (template.draw)(&draw)?;
        let (said, mut goal, has_free_text) = (draw.said.take(), draw.goal.into_inner(), draw.has_free_text.get());
        let instruction = given.map_or_else(|| phrase(template, &said, &dice), |(text, _)| text.to_owned());
        goal.question.iter_mut().for_each(|(_, answer)| answer.question.clone_from(&instruction));
        // A question must not hold its own answer either.
        (!goal.is_met(&start, &instruction)).then_some(Self {
            start,
            instruction,
            goal,
            #[cfg(test)]
            drawn: (seed, said),
            has_free_text,
        })
    }
}

fn phrase(template: &Template, said: &Filling, dice: &Dice) -> String {
    let sentences = sentences(dice.pick(template.phrasings));
    let instruction = dice.choose(&sentences).and_then(|sentence| sentence.fill(said));
    instruction.unwrap_or_else(|| panic!("a phrasing of {} does not have just the slots of {said:?}", template.name()))
}

/// Every way to read `text`, with the length of the sentence that it is read as, the longest first.
fn readings(templates: impl IntoIterator<Item = Template>, text: &str) -> Vec<(usize, Template, Filling)> {
    let mut readings = Vec::new();
    for template in templates.into_iter().filter(|_| text.len() <= LONGEST_INSTRUCTION) {
        for sentence in template.phrasings.iter().flat_map(|phrasing| sentences(phrasing)) {
            readings.extend(sentence.read(text).into_iter().map(|filling| (sentence.length(), template, filling)));
        }
    }
    readings.sort_by_key(|(length, ..)| Reverse(*length));
    readings
}

/// The task that a user's `text` asks for, if it is a phrasing of some template. Letter case and punctuation do not
/// matter. The task's phone is one that has whatever the text names.
pub fn recognise(text: &str, seed: u64) -> Option<Task> {
    let readings = readings(Template::all(), text);
    let longest = readings.first()?.0;
    let (_, template, _) = readings.into_iter().find(|(length, template, filling)| {
        // Where a longer sentence fits and fails, a shorter one must not swallow the rest as text to type.
        Instance::search(template, seed, Some((text, filling)))
            .is_some_and(|it| *length == longest || !it.has_free_text)
    })?;
    let mut task = Task::new(template.name(), seed);
    task.text = Some(text.to_owned());
    Some(task)
}
