//! From a user's own words to a task, or to the reason why they are none.

mod doubts;
mod hints;

use std::cmp::Reverse;
use std::collections::BTreeSet;

use tapwright_agent::{Fault, Language, Task};

use self::hints::{is_other_question, nearest_hint, no_such_value, no_template};
use crate::described::{self, Cause, DescribedApp, Plan, Refusal};
use crate::instance::{Instance, Wording, describe};
use crate::tasks::free_text::is_quoted;
use crate::tasks::phrasing::{Filling, Utterance, sentences};
use crate::tasks::slots::nearest;
use crate::tasks::words::{has_chinese, words};
use crate::tasks::{Origin, Template, courtesy, phrasebook};

/// In bytes. No phrasing comes near it.
const LONGEST_INSTRUCTION: usize = 2000;
/// Common ways to begin, and how the phrasings put them.
const OPENINGS: [(&str, &str); 11] = [
    ("enable ", "turn on "),
    ("disable ", "turn off "),
    ("activate ", "turn on "),
    ("deactivate ", "turn off "),
    ("put my phone in ", "turn on "),
    ("put my phone on ", "turn on "),
    ("switch to dark ", "turn on dark "),
    ("whats ", "what is "),
    ("what's ", "what is "),
    ("what’s ", "what is "),
    ("将", "把"),
];

/// Why a text is no task that the simulator can score.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct Unrecognised(String);

/// The task that `text` asks for: a template's name, or one of its phrasings in English or Chinese. Letter case,
/// articles, punctuation and polite words do not matter. The task's phone is the first of this seed that has whatever
/// the text names, and its language is that of the text.
pub fn recognise(text: &str, seed: u64) -> Result<Task, Unrecognised> {
    recognise_among(text, seed, Language::En, &[])
}

/// Like [`recognise`], with a user's own `apps` beside the built-in ones. A template's name gives a task in `language`.
///
/// Words for a built-in described app must name that app.
pub fn recognise_among(
    text: &str,
    seed: u64,
    language: Language,
    apps: &[&'static DescribedApp],
) -> Result<Task, Unrecognised> {
    let (name, own) = (text.trim().to_lowercase(), || apps.iter().flat_map(|app| app.templates()));
    if let Some(template) = own().find(|template| template.name() == name).or_else(|| Template::named(&name)) {
        return Ok(template.task(seed).in_language(language));
    }
    if name.split_once('.').is_some_and(|(_, rest)| !rest.is_empty()) && !name.contains(' ') && !has_chinese(text) {
        let names = Vec::from_iter(own().chain(Template::all()).map(|template| vec![template.name().to_owned()]));
        return Err(Unrecognised(format!("no template has that name; try {}", nearest(&name, &names).join(" or "))));
    }
    let (template, language) = find_template(text, seed, apps)?;
    let mut task = template.task(seed).in_language(language);
    task.text = Some(text.to_owned());
    Ok(task)
}

/// Words that name no described app may be for a coded one or for one of the user's `own`, but not for both.
fn find_template(text: &str, seed: u64, own: &[&'static DescribedApp]) -> Result<(Template, Language), Unrecognised> {
    let refuse = |refusal: Refusal| Unrecognised(refusal.message);
    if let Some(found) = described::find_task(text, seed, &described::named_apps(text, own)) {
        return found.map_err(refuse);
    }
    let coded = understand(Template::coded(), text, seed).map(|(reading, _)| (reading.template, reading.language));
    match (described::find_task(text, seed, own), coded) {
        (Some(Ok((one, _))), Ok((other, _))) => Err(refuse(Refusal::either(one, other))),
        (Some(Ok(found)), Err(_)) => Ok(found),
        (Some(Err(refusal)), Ok(_)) if refusal.cause == Cause::NoSingleTask => Err(refuse(refusal)),
        (Some(Err(refusal)), Err(_)) if refusal.cause >= Cause::BadValue => Err(refuse(refusal)),
        (_, coded) => coded,
    }
}

/// How the words of a typed task were understood: what is wanted, with each value. `None` if it was not typed.
pub fn reading(task: &Task) -> Option<String> {
    task.text.as_ref().and_then(|_| Instance::new(task).ok()).map(|instance| instance.reading)
}

#[derive(Clone)]
struct Reading {
    /// Of the sentence that the text is read as.
    length: usize,
    template: Template,
    language: Language,
    filling: Filling,
}

/// The best reading of `text` that some phone suits.
fn understand(
    templates: impl IntoIterator<Item = Template>,
    text: &str,
    seed: u64,
) -> Result<(Reading, Instance), Unrecognised> {
    if text.len() > LONGEST_INSTRUCTION {
        return Err(Unrecognised(format!("it is longer than {LONGEST_INSTRUCTION} bytes")));
    }
    let readings = readings(templates, text);
    let Some(longest) = readings.first() else {
        return Err(Unrecognised(no_template(text)));
    };
    let mut misses = Vec::new();
    for equals in readings.chunk_by(|a, b| a.length == b.length) {
        let mut suited = Vec::new();
        for reading @ Reading { length, template, language, filling } in equals {
            match Instance::search(template, seed, *language, Wording::Given(text, filling)) {
                // Where a longer sentence fits and fails, a shorter one must not swallow the rest as text to type.
                Ok(instance) if *length < longest.length && !instance.free_texts.is_empty() => {}
                Ok(instance) if unquoted_length(&instance) == 0 => {
                    suited = vec![(reading, instance)];
                    break;
                }
                Ok(instance) => suited.push((reading, instance)),
                Err(miss) if *length == longest.length => misses.push((reading, miss)),
                Err(_) => {}
            }
        }
        // In "Text Ann Lee hello", Lee is part of the name if the phone has an Ann Lee.
        if let Some((reading, instance)) = suited.into_iter().min_by_key(|(_, instance)| unquoted_length(instance)) {
            return match doubts::unclear_text(&instance, &reading.filling) {
                Some(text) => Err(Unrecognised(format!(
                    "it is unclear whether just \"{text}\" is to be typed; put the text in quotes"
                ))),
                None => Ok((reading.clone(), instance)),
            };
        }
    }
    // A reading without a miss had all of its words found.
    let closest = misses
        .into_iter()
        .min_by_key(|(_, miss)| miss.as_ref().map(|miss| (Reverse(miss.slots_read), miss.is_hopeless)));
    let (Reading { template, language, filling, .. }, miss) = closest.unwrap_or((longest, None));
    Err(Unrecognised(match miss {
        Some(miss) if is_other_question(text, &miss) => no_template(text),
        // One word in common, as with "Open {app}", says little about what was meant.
        Some(miss) if longest.length < language.pick(2, 3) => {
            no_such_value(*template, miss) + &nearest_hint(text, Some(*template))
        }
        Some(miss) => no_such_value(*template, miss),
        None => format!("it reads as {}, but no phone can set it that task", describe(template, filling)),
    }))
}

/// Every way to read `text`, as the longest sentence first.
fn readings(templates: impl IntoIterator<Item = Template>, text: &str) -> Vec<Reading> {
    let text = text.trim_start();
    let (courtesy, wish) = text.split_at(courtesy::wish_start(text));
    let reworded = OPENINGS.iter().find_map(|(opening, usual)| {
        let (start, rest) = wish.split_at_checked(opening.len())?;
        start.eq_ignore_ascii_case(opening).then(|| format!("{courtesy}{usual}{rest}"))
    });
    let texts = Vec::from_iter([text].into_iter().chain(reworded.as_deref()).map(Utterance::new));
    // An English sentence may quote Chinese.
    let languages: &[Language] = if has_chinese(text) { &Language::ALL } else { &[Language::En] };
    let mut readings = Vec::new();
    for (template, &language) in
        templates.into_iter().flat_map(|it| languages.iter().map(move |language| (it, language)))
    {
        for sentence in phrasebook::understood(&template, language).into_iter().flat_map(sentences) {
            for filling in texts.iter().flat_map(|text| sentence.read(text)) {
                let Some(verb) = verb_length(&filling, language) else { continue };
                readings.push(Reading { length: sentence.length() + verb, template, language, filling });
            }
        }
    }
    readings.sort_by_key(|reading| Reverse(reading.length));
    let mut seen = BTreeSet::new();
    readings.retain(|reading| seen.insert((reading.template.name(), reading.filling.clone())));
    readings
}

/// In Chinese the slot `state` is the verb, so it counts as the sentence's own words. `None` if it is no such verb.
fn verb_length(filling: &Filling, language: Language) -> Option<usize> {
    let Some((slot, verb)) = filling.iter().find(|(slot, _)| *slot == "state" && !language.is_english()) else {
        return Some(0);
    };
    ["on", "off"].iter().any(|state| phrasebook::chinese(slot, state, true).contains(verb)).then(|| words(verb).len())
}

/// Of the texts to type that the instruction does not put in quotes.
fn unquoted_length(instance: &Instance) -> usize {
    instance.free_texts.iter().filter(|text| !is_quoted(&instance.instruction, text)).map(String::len).sum()
}

impl Instance {
    /// Sets `task` up: from its seed alone, or from its user's words.
    pub fn new(task: &Task) -> Result<Self, Fault> {
        let name = &task.template;
        let template = Template::of(task).ok_or_else(|| Fault::Task(format!("there is no template \"{name}\"")))?;
        if task.is_varied && !crate::varied::is_available() {
            return Err(Fault::Task("varied tasks are for training, which this build cannot do".to_owned()));
        }
        if let Origin::Described { app, kind } = template.origin {
            return Plan::new(app, kind, task).map(Plan::set_up).map_err(|why| Fault::Task(format!("{name}: {why}")));
        }
        let Some(text) = &task.text else {
            let wording = if task.is_varied { Wording::Varied } else { Wording::Ordinary };
            let instance = Self::search(&template, task.seed, task.language, wording);
            return instance.map_err(|_| Fault::Task(format!("no phone of seed {} suits {name}", task.seed)));
        };
        let (_, instance) = understand([template], text, task.seed)
            .map_err(|why| Fault::Task(format!("\"{text}\" is no task of {name}: {why}")))?;
        Ok(instance)
    }
}
