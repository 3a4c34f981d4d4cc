//! One round of questions, and how a model did in it.

use std::sync::Arc;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::Result;
use tapwright_agent::{Action, Completion, Coordinates, Decision, Policy, Profile, Prompt, Reply};

use super::questions::Question;
use crate::hooks::Hooks;
use crate::policy::LoadedPolicy;

/// How often the cancel token is looked at.
const POLL: Duration = Duration::from_millis(100);

/// How a model did with one profile and one kind of coordinates.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Trial {
    /// What it was asked with; `None` for a policy that has no prompt.
    pub flags: Option<(Profile, Coordinates)>,
    /// How many screens it was shown.
    pub screens: usize,
    /// How many of them it answered in time.
    pub replies: usize,
    /// How many of those replies name an action.
    pub parsed: usize,
    /// How many of those are a tap on the right element.
    pub landed: usize,
    /// What was wrong with the first reply that did not parse, or else with the first that did not land.
    pub problem: Option<String>,
    /// The profile whose models write as it did in every reply with a call.
    pub looks_like: Option<Profile>,
}

impl Trial {
    /// Whether every reply parses and three in four land. Even a good model misses now and then.
    pub fn passes(&self) -> bool {
        self.replies > 0 && self.parsed == self.replies && 4 * self.landed >= 3 * self.replies
    }
}

pub struct Replies {
    prompt: Option<Prompt>,
    questions: Arc<[Question]>,
    /// For each question, if it came in time.
    decisions: Vec<Option<Decision>>,
}

impl Replies {
    /// A model that is still at work at the `deadline` is left to end by itself.
    pub fn ask(policy: LoadedPolicy, deadline: Instant, hooks: &Hooks) -> Result<Self> {
        let questions: Arc<[Question]> = Question::all(policy.for_episode(None)?.image_side())?.into();
        let (policy, count, (sender, receiver)) = (Arc::new(policy), questions.len(), mpsc::channel());
        // A model in this process takes all cores for each screen.
        let threads = if matches!(*policy, LoadedPolicy::Served(..)) { count } else { 1 };
        for first in 0..threads {
            let (policy, questions, sender) = (policy.clone(), questions.clone(), sender.clone());
            let decide = move |at: usize| sender.send((at, policy.decide(&questions[at].turn, &Hooks::default()))).ok();
            thread::spawn(move || (first..count).step_by(threads).try_for_each(decide));
        }
        drop(sender);
        let mut decisions = vec![None; count];
        while Instant::now() < deadline {
            let received = receiver.recv_timeout(POLL);
            hooks.cancel.check()?;
            match received {
                Ok((at, decision)) => decisions[at] = Some(decision?),
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => break,
            }
        }
        Ok(Self { prompt: policy.prompt().cloned(), questions, decisions })
    }

    pub fn trial(&self) -> Trial {
        self.score(self.prompt.as_ref(), |_, decision| decision.clone())
    }

    /// The same replies, read in the coordinates in which most of them land.
    pub fn best_reading(&self) -> Option<Trial> {
        let asked = self.prompt.as_ref()?;
        let reading = |&coordinates: &Coordinates| {
            let mut prompt = asked.clone();
            prompt.coordinates = Some(coordinates);
            self.score(Some(&prompt), |question, decision| {
                prompt.decision(&Completion::new(&decision.reply), &question.turn.observation)
            })
        };
        // Of equals this takes the last, and a model is likelier to count in the pixels that it sees than the screen's.
        Coordinates::ALL.iter().rev().map(reading).max_by_key(|trial| trial.landed)
    }

    fn score(&self, prompt: Option<&Prompt>, read: impl Fn(&Question, &Decision) -> Decision) -> Trial {
        let answered = self.questions.iter().zip(&self.decisions);
        let answered = Vec::from_iter(answered.filter_map(|(it, decision)| Some((it, read(it, decision.as_ref()?)))));
        let causes = Vec::from_iter(answered.iter().filter_map(|(_, decision)| match &decision.action {
            Action::Unreadable { cause } => Some(cause.clone()),
            _ => None,
        }));
        let misses = Vec::from_iter(answered.iter().filter(|(question, decision)| !question.is_answered_by(decision)));
        let forms = Vec::from_iter(answered.iter().filter_map(|(_, decision)| Reply::profile_of(&decision.reply)));
        Trial {
            flags: prompt.map(|prompt| (prompt.profile, prompt.coordinates())),
            screens: self.questions.len(),
            replies: answered.len(),
            parsed: answered.len() - causes.len(),
            landed: answered.len() - misses.len(),
            problem: causes.first().cloned().or(misses.first().map(|(question, decision)| miss(question, decision))),
            looks_like: forms.first().copied().filter(|first| forms.iter().all(|form| form == first)),
        }
    }
}

fn miss(Question { label, target, turn }: &Question, decision: &Decision) -> String {
    let (x, y) = target.centre();
    let done = match (&decision.action, decision.point) {
        (Action::Tap { .. }, Some((x, y))) => format!("tapped [{x},{y}]"),
        (action, _) => {
            format!("chose {}", action.clone().map_areas(|it| it.to_relative(turn.observation.dump.screen())))
        }
    };
    format!("for \"{label}\" at the pixel [{x},{y}], it {done}")
}
