//! Finds what has become of an element that is no longer as it was recorded.

use std::rc::Rc;
use std::sync::OnceLock;

use tapwright_agent::{Decision, Fault, Observation, Policy, Turn};
use tapwright_policy::Nano;
use tapwright_screen::Flag;

use super::screen::{Item, Screen, quoted};
use super::target::Target;
use crate::policy::DeviceKind;

/// The probability from which `nano`'s proposal is taken.
const SURE: f32 = 0.8;
/// Words that make all the difference. Two labels differ if only one has a word of a group.
const DECISIVE: &[&[&str]] = &[
    &["no", "not", "don't", "don’t", "never", "不"],
    &["off", "stop", "关闭", "停"],
    &["cancel", "discard", "undo", "取消", "解除", "放弃"],
    &["delete", "remove", "trash", "erase", "clear", "reset", "删除", "移除", "清"],
    &["out", "logout", "exit", "退出"],
    &["pay", "buy", "order", "支付", "购买", "下单"],
    &["all", "everything", "everyone", "全部", "所有"],
];

/// An element that is missing, and the evidence.
pub struct Vacancy<'a> {
    pub target: &'a Target,
    /// Every screen of the recording.
    pub recorded: &'a [Rc<Screen>],
    /// The page as it is now, at each place that it was scrolled to.
    pub views: &'a [Rc<Screen>],
}

/// An element of one of the views.
pub struct Successor {
    pub screen: Rc<Screen>,
    pub at: usize,
}

impl Successor {
    pub fn item(&self) -> &Item {
        &self.screen.items[self.at]
    }
}

impl Vacancy<'_> {
    /// The same element with another value, summary or resource id, and a remark on that.
    pub fn same_element(&self) -> Option<(Successor, String)> {
        let (old, screen) = (self.target.item(), &self.target.screen);
        let is_field = old.has(Flag::Editable) && !old.id.is_empty() && screen.those(|it| it.id == old.id).len() == 1;
        let has_title = screen.titled(old.title()).is_some();
        let found = self.candidates(|view, new| match is_field {
            true => new.id == old.id,
            false => has_title && new.title() == old.title() && view.clipping(new) != (false, true),
        });
        let first = found.first()?.item();
        if found.iter().any(|other| other.item().label != first.label || other.screen.titled(first.title()).is_none()) {
            return None;
        }
        let is_it = |new: &Successor| is_field || new.item().label == old.label || self.is_newcomer(new);
        let new = found.into_iter().find(is_it)?;
        let remark = match new.item().label == old.label {
            true => format!("{} has another class or resource id", quoted(&old.label)),
            false => format!("{} now reads {}", quoted(&old.label), quoted(&new.item().label)),
        };
        Some((new, remark))
    }

    /// Elements with a new label that may have taken its place.
    pub fn newcomers(&self) -> Vec<Successor> {
        let old = self.target.item();
        let mut found = self.candidates(|_, new| {
            new.is_labelled()
                && new.title() != old.title()
                && !self.target.screen.titles().contains(new.title())
                && !self.views_of_page().any(|view| view.titles().contains(new.title()))
                && !contradicts(old.title(), new.title())
        });
        found.retain(|new| old.is_labelled() && self.is_newcomer(new));
        found
    }

    fn views_of_page(&self) -> impl Iterator<Item = &Rc<Screen>> {
        self.recorded.iter().filter(|screen| screen.is_same_page(&self.target.screen))
    }

    fn candidates(&self, fits: impl Fn(&Screen, &Item) -> bool) -> Vec<Successor> {
        let old = self.target.item();
        let is_of_kind = |new: &Item| {
            new.element.is_control() == old.element.is_control()
                && [Flag::Editable, Flag::Checkable].iter().all(|&flag| new.has(flag) == old.has(flag))
        };
        let on = |view: &Rc<Screen>| {
            let found = view.those(|new| is_of_kind(new) && fits(view, new));
            Vec::from_iter(found.into_iter().map(|at| Successor { screen: Rc::clone(view), at }))
        };
        self.views.iter().filter(|view| view.is_in_app_of(&self.target.screen)).flat_map(on).collect()
    }

    /// Whether it cannot be another thing that was there all along. In a list that the recording saw only a part of,
    /// it must stand between the same neighbours.
    fn is_newcomer(&self, new: &Successor) -> bool {
        let (old, screen) = (self.target.item(), &self.target.screen);
        let neighbours = |screen: &Screen, at: usize| {
            let is_row = |item: &&Item| item.is_labelled() && item.owner.is_none();
            let [before, after] = [screen.items[..at].iter().rfind(is_row), screen.items[at + 1..].iter().find(is_row)];
            [before, after].map(|item| item.map(|item| item.title().to_owned()))
        };
        let was_there = screen.labelled().any(|item| item.label == new.item().label);
        let is_in_place = neighbours(screen, self.target.at) == neighbours(&new.screen, new.at);
        let is_in_sight = old.list.is_none() && (new.item().list.is_none() || !screen.has_list());
        !was_there && (is_in_sight || is_in_place)
    }
}

/// In lower case. Each Chinese character counts as one.
fn words(label: &str) -> Vec<String> {
    let spaced = String::from_iter(label.to_lowercase().chars().map(|c| match c {
        '\u{2e80}'.. => format!(" {c} "),
        _ => c.to_string(),
    }));
    let trimmed = spaced.split_whitespace().map(|word| word.trim_matches(|c: char| !c.is_alphanumeric()));
    trimmed.filter(|word| !word.is_empty()).map(str::to_owned).collect()
}

/// Such as "Mute" and "Unmute", or "5 min" and "15 min". They are much alike to a model.
fn contradicts(old: &str, new: &str) -> bool {
    let has = |label: &str, word: &str| match word.starts_with(|c: char| c.is_ascii()) {
        true => words(label).iter().any(|it| it == word),
        false => label.contains(word),
    };
    let undoes = |one: &str, other: &str| {
        let is_undone = |stem: &str| has(other, stem) || has(other, &format!("en{stem}"));
        words(one).iter().any(|word| ["un", "dis", "de"].iter().filter_map(|it| word.strip_prefix(it)).any(is_undone))
    };
    let digits = |label: &str| label.replace(|c: char| !c.is_ascii_digit(), "");
    let is_in = |label: &str, group: &[&str]| group.iter().any(|word| has(label, word));
    digits(old) != digits(new)
        || undoes(old, new)
        || undoes(new, old)
        || DECISIVE.iter().any(|group| is_in(old, group) != is_in(new, group))
}

/// The words of `old` that `new` has replaced, if it keeps others: "add" of "Add event" and "Share event".
fn replaced_words(old: &str, new: &str) -> Option<String> {
    let (old, new) = (words(old), words(new));
    let (kept, lost): (Vec<_>, Vec<_>) = old.into_iter().partition(|word| new.contains(word));
    let joint = if lost.iter().all(|word| word.chars().count() == 1) { "" } else { " " };
    (!kept.is_empty() && !lost.is_empty() && new.len() > kept.len()).then(|| lost.join(joint))
}

/// `nano`, which is loaded when a label is first found to have changed.
#[derive(Default)]
pub struct Proposer(OnceLock<Result<Nano, Fault>>);

/// What `nano` takes for a missing element.
pub struct Proposal {
    pub successor: Successor,
    pub probability: f32,
}

impl Proposal {
    pub fn is_sure(&self) -> bool {
        self.probability >= SURE
    }
}

impl Proposer {
    pub const IMAGE_SIDE: u32 = Nano::IMAGE_SIDE;

    /// Asks in three wordings where to tap for the `old` label on the candidate's screen. `None` if `nano` would more
    /// likely do something else.
    pub async fn judge(&self, old: &Item, candidate: Successor) -> Result<Option<Proposal>, Fault> {
        let fault = |error: &dyn std::fmt::Display| Fault::Policy(error.to_string());
        let load = || {
            let device = DeviceKind::default().open().map_err(|error| fault(&error))?;
            Nano::shipped(&device).map_err(|error| fault(&error))
        };
        let nano = self.0.get_or_init(load).as_ref().map_err(Fault::clone)?;
        let Observation { dump, screenshot, .. } = candidate.screen.observation.clone();
        let (seen, new) = (Observation::new(dump, screenshot), candidate.item());
        let probability = async |words: &str| {
            let turns = [format!("tap {words}"), words.to_owned(), format!("I want to {}", words.to_lowercase())];
            let turns = turns.map(|task| Turn::new(task, seen.clone()));
            let choices = nano.act(&turns.each_ref()).await?.into_iter().flat_map(|decision| decision.choices);
            let on_it = choices.filter(|choice| choice.action.touched() == Some(&new.bounds()));
            Ok::<_, Fault>(on_it.fold(0.0, |sum, choice| sum + choice.probability) / turns.len() as f32)
        };
        let mut least = probability(old.title()).await?;
        // The words that both have would lead there whatever the others mean.
        if let Some(words) = replaced_words(old.title(), new.title()) {
            least = least.min(probability(&words).await?);
        }
        Ok((least >= Decision::SURE).then_some(Proposal { successor: candidate, probability: least }))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_words_that_others_have_replaced_are_asked_about_alone() {
        assert_eq!(replaced_words("Add event", "Share event").as_deref(), Some("add"));
        assert_eq!(replaced_words("添加闹钟", "分享闹钟").as_deref(), Some("添加"));
        for (old, new) in [("Save expense", "Save"), ("Orders", "My orders"), ("Title", "Task name")] {
            assert_eq!(replaced_words(old, new), None);
        }
    }

    #[test]
    fn opposites_and_other_numbers_are_no_new_words_for_the_same() {
        for (old, new) in [
            ("Mute", "Unmute"),
            ("Enable sync", "Disable sync"),
            ("Turn on", "Turn off"),
            ("Save", "Don't save"),
            ("5 min", "15 min"),
            ("Trash", "Sign out"),
            ("Delete", "Delete all"),
            ("关注", "取消关注"),
        ] {
            assert!(contradicts(old, new) && contradicts(new, old), "{old} and {new}");
        }
        for (old, new) in [("Save", "Done"), ("Delete", "Move to trash"), ("Units", "Measurement units")] {
            assert!(!contradicts(old, new), "{old} and {new}");
        }
    }
}
