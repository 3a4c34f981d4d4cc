//! From a user's own words to a task, or to the reason why they are none.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use tapwright_agent::{Fault, Language, Task};

use crate::described::{self, DescribedApp, Plan};
use crate::instance::Instance;
use crate::tasks::phrasing::{Filling, sentences};
use crate::tasks::slots::nearest;
use crate::tasks::words::{is_article, words};
use crate::tasks::{Miss, Origin, Template};

/// In bytes. No phrasing comes near it.
const LONGEST_INSTRUCTION: usize = 2000;
/// Common ways to begin, and how the phrasings put them.
const OPENINGS: [(&str, &str); 4] =
    [("enable ", "turn on "), ("disable ", "turn off "), ("what's ", "what is "), ("what’s ", "what is ")];
/// Outside quotes, these may begin a further wish just as well as belong to the text to type.
const JOINING_WORDS: [&str; 8] = ["and", "then", "with", "that", "due", "today", "tomorrow", "yesterday"];

/// Why a text is no task that the simulator can score.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct Unrecognised(String);

/// The task that `text` asks for: a template's name, or one of its phrasings. Letter case, articles and punctuation
/// do not matter. The task's phone is the first of this seed that has whatever the text names.
pub fn recognise(text: &str, seed: u64) -> Result<Task, Unrecognised> {
    if let Some(template) = Template::coded().find(|template| template.name().eq_ignore_ascii_case(text.trim())) {
        return Ok(Task::new(template.name(), seed));
    }
    if let Some((_, rest)) = text.trim().split_once('.')
        && !rest.is_empty()
        && !text.trim().contains(' ')
    {
        let names = Vec::from_iter(Template::coded().map(|template| vec![template.name().to_owned()]));
        let nearest = nearest(text.trim(), &names).join(" or ");
        return Err(Unrecognised(format!("no template has that name; try {nearest}")));
    }
    let (template, _) = understand(Template::coded(), text, seed)?;
    let mut task = Task::new(template.name(), seed);
    task.text = Some(text.to_owned());
    Ok(task)
}

/// Like [`recognise`], with a user's own `apps` beside the built-in ones. A template's name gives a task in `language`.
pub fn recognise_among(
    text: &str,
    seed: u64,
    language: Language,
    apps: &[&'static DescribedApp],
) -> Result<Task, Unrecognised> {
    let name = text.trim().to_lowercase();
    let own = apps.iter().flat_map(|app| app.templates()).find(|template| template.name() == name);
    match own.or_else(|| Template::named(&name)) {
        Some(template) => Ok(template.task(seed).in_language(language)),
        None => recognise(text, seed),
    }
}

/// How the words of a typed task were understood: what is wanted, with each value. `None` if it was not typed.
pub fn reading(task: &Task) -> Option<String> {
    task.text.as_ref().and_then(|_| Instance::new(task).ok()).map(|instance| instance.reading)
}

struct Reading {
    /// Of the sentence that the text is read as.
    length: usize,
    template: Template,
    filling: Filling,
}

/// The best reading of `text` that some phone suits.
fn understand(
    templates: impl IntoIterator<Item = Template>,
    text: &str,
    seed: u64,
) -> Result<(Template, Instance), Unrecognised> {
    if text.len() > LONGEST_INSTRUCTION {
        return Err(Unrecognised(format!("it is longer than {LONGEST_INSTRUCTION} bytes")));
    }
    let readings = readings(templates, text);
    let Some(longest) = readings.first() else {
        return Err(Unrecognised(format!("it matches no template{}", nearest_hint(text, None))));
    };
    let mut misses = Vec::new();
    for equals in readings.chunk_by(|a, b| a.length == b.length) {
        let mut suited = Vec::new();
        for Reading { length, template, filling } in equals {
            match Instance::search(template, seed, Some((text, filling))) {
                // Where a longer sentence fits and fails, a shorter one must not swallow the rest as text to type.
                Ok(instance) if *length < longest.length && !instance.free_texts.is_empty() => {}
                Ok(instance) if unquoted(&instance).next().is_none() => return Ok((*template, instance)),
                Ok(instance) => suited.push((*template, instance)),
                Err(miss) if *length == longest.length => misses.extend(miss.map(|miss| (*template, miss))),
                Err(_) => {}
            }
        }
        // In "Text Ann Lee hello", Lee is part of the name if the phone has an Ann Lee.
        if let Some((template, instance)) =
            suited.into_iter().min_by_key(|(_, it)| unquoted(it).map(str::len).sum::<usize>())
        {
            check_ends(&instance)?;
            return Ok((template, instance));
        }
    }
    Err(match misses.into_iter().min_by_key(|(_, miss)| Reverse(miss.slots_read)) {
        // One word in common, as with "Open {app}", says little about what was meant.
        Some((template, miss)) if longest.length < 2 => {
            Unrecognised(no_such_value(template, miss) + &nearest_hint(text, Some(template)))
        }
        Some((template, miss)) => Unrecognised(no_such_value(template, miss)),
        None => Unrecognised(format!("it reads as {}, but no phone can set it that task", longest.template.name())),
    })
}

/// Every way to read `text`, as the longest sentence first.
fn readings(templates: impl IntoIterator<Item = Template>, text: &str) -> Vec<Reading> {
    let text = text.trim_start();
    let reworded = OPENINGS.iter().find_map(|(opening, usual)| {
        let (start, rest) = text.split_at_checked(opening.len())?;
        start.eq_ignore_ascii_case(opening).then(|| format!("{usual}{rest}"))
    });
    let mut readings = Vec::new();
    for template in templates {
        for sentence in template.phrasings().iter().flat_map(|phrasing| sentences(phrasing)) {
            let fillings = [text].into_iter().chain(reworded.as_deref()).flat_map(|text| sentence.read(text));
            readings.extend(fillings.map(|filling| Reading { length: sentence.length(), template, filling }));
        }
    }
    readings.sort_by_key(|reading| Reverse(reading.length));
    let mut seen = BTreeSet::new();
    readings.retain(|reading| seen.insert((reading.template.name(), reading.filling.clone())));
    readings
}

/// The texts to type that the instruction does not put in quotes.
fn unquoted(instance: &Instance) -> impl Iterator<Item = &str> {
    let Instance { instruction, free_texts, .. } = instance;
    let is_quoted =
        |text: &str| instruction.match_indices(text).any(|(at, _)| instruction[..at].ends_with(['"', '“', '\'', '‘']));
    free_texts.iter().map(String::as_str).filter(move |text| !is_quoted(text))
}

fn check_ends(instance: &Instance) -> Result<(), Unrecognised> {
    match unquoted(instance).find(|text| words(text).iter().any(|word| JOINING_WORDS.contains(&word.text.as_str()))) {
        Some(text) => {
            Err(Unrecognised(format!("it is unclear how much of \"{text}\" is to be typed; put that in quotes")))
        }
        None => Ok(()),
    }
}

fn no_such_value(template: Template, Miss { slot, given, nearest, .. }: Miss) -> String {
    let hint = if nearest.is_empty() { String::new() } else { format!("; try \"{}\"", nearest.join("\" or \"")) };
    format!("it reads as {}, but no phone offers \"{given}\" for its {slot}{hint}", template.name())
}

/// Names the sentence that has the largest share of its words in common with `text`, unless it is of `tried`.
fn nearest_hint(text: &str, tried: Option<Template>) -> String {
    let vocabulary = |text: &str| {
        BTreeSet::from_iter(words(text).into_iter().map(|word| word.text).filter(|word| !is_article(word)))
    };
    let said = vocabulary(text);
    let all = Template::coded().flat_map(|it| {
        it.phrasings().iter().flat_map(|phrasing| sentences(phrasing)).map(move |sentence| (it, sentence))
    });
    let scored = all.map(|(template, sentence)| {
        let own = vocabulary(&format!("{} {sentence}", template.name()));
        (1000 * own.intersection(&said).count() / own.union(&said).count(), template, sentence)
    });
    let nearest = scored.filter(|(share, ..)| *share > 0).min_by_key(|(share, ..)| Reverse(*share));
    let other = nearest.filter(|(_, template, _)| tried.is_none_or(|tried| tried.name() != template.name()));
    other
        .map(|(_, it, sentence)| format!("; the nearest phrasing is \"{sentence}\" ({})", it.name()))
        .unwrap_or_default()
}

impl Instance {
    /// Sets `task` up: from its seed alone, or from its user's words.
    pub fn new(task: &Task) -> Result<Self, Fault> {
        let name = &task.template;
        let template = Template::of(task).ok_or_else(|| Fault::Task(format!("there is no template \"{name}\"")))?;
        if let Origin::Described { app, kind } = template.origin {
            return Plan::new(app, kind, task).map(Plan::set_up).map_err(|why| Fault::Task(format!("{name}: {why}")));
        }
        let Some(text) = &task.text else {
            let instance = Self::search(&template, task.seed, None);
            return instance.map_err(|_| Fault::Task(format!("no phone of seed {} suits {name}", task.seed)));
        };
        let (_, instance) = understand([template], text, task.seed)
            .map_err(|why| Fault::Task(format!("\"{text}\" is no task of {name}: {why}")))?;
        Ok(instance)
    }
}
