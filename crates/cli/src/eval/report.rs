//! What `eval` prints.

use std::collections::BTreeMap;
use std::fmt::{self, Display, Formatter};

use anyhow::{Result, bail};
use serde::Serialize;
use tapwright_agent::{Ending, Fault, Task};
use tapwright_data::{Evaluation, Outcome, Score};

use super::playing::Fate;
use super::unreadable::Unreadable;
use super::{Selection, Verdict};

const BAR_WIDTH: usize = 20;

#[derive(Serialize)]
pub struct Report {
    #[serde(flatten)]
    pub evaluation: Evaluation,
    /// How many episodes ended in each way.
    endings: BTreeMap<Ending, usize>,
    #[serde(flatten)]
    unreadable: Unreadable,
    /// Those that have no episode, since there are fewer episodes than templates.
    templates_left_out: Vec<String>,
    /// How many attempts a phone, the policy or a judge cut short. None of them is in the figures.
    faults: usize,
    /// Tasks that could not be set up, or were solved from the start.
    skipped: Vec<LeftOut>,
    /// Episodes that no attempt brought to a verdict.
    lost: Vec<LeftOut>,
    /// How many episodes were not played, because of `stopped`.
    unplayed: usize,
    results: Vec<Played>,
    #[serde(skip)]
    stopped: Option<String>,
}

#[derive(Serialize)]
struct Played {
    #[serde(flatten)]
    task: Task,
    success: bool,
    ended: Ending,
    steps: usize,
    cause: Option<String>,
}

#[derive(Serialize)]
struct LeftOut {
    #[serde(flatten)]
    task: Task,
    cause: String,
}

impl Report {
    /// `fates` has one for each task.
    pub fn new(selection: &Selection, fates: Vec<Fate>, faults: usize, stopped: Option<String>) -> Self {
        let (mut results, mut replies, mut endings, mut skipped, mut lost) =
            <(Vec<_>, Vec<_>, BTreeMap<_, _>, Vec<_>, Vec<_>)>::default();
        let unplayed = fates.iter().filter(|fate| fate.is_none()).count();
        for (task, fate) in selection.tasks.iter().cloned().zip(fates) {
            match fate {
                Some(Ok(Verdict { success, ended, steps, cause, unreadable, .. })) => {
                    *endings.entry(ended).or_default() += 1;
                    replies.push(unreadable);
                    results.push(Played { task, success, ended, steps, cause });
                }
                Some(Err(Fault::Task(cause))) => skipped.push(LeftOut { task, cause }),
                Some(Err(fault)) => lost.push(LeftOut { task, cause: fault.to_string() }),
                None => {}
            }
        }
        let outcome =
            |it: &Played| Outcome { template: it.task.template.clone(), success: it.success, steps: it.steps };
        let evaluation = Evaluation::of(&Vec::from_iter(results.iter().map(outcome)));
        let (unreadable, templates_left_out) = (replies.into_iter().sum(), selection.left_out.clone());
        Self { evaluation, endings, unreadable, templates_left_out, faults, skipped, lost, unplayed, results, stopped }
    }

    /// What the success rate must not be read without.
    pub fn remarks(&self) -> impl Iterator<Item = String> {
        let left_out = self.templates_left_out.len();
        let all = left_out + self.results.len() + self.skipped.len() + self.lost.len() + self.unplayed;
        let left_out = (left_out > 0).then(|| {
            format!("{left_out} of {all} templates are left out, since there are fewer episodes than templates; --episodes {all} plays each once")
        });
        self.unreadable.remark().into_iter().chain(left_out)
    }

    /// An error if the figures are not those of all tasks that can be played.
    pub fn completeness(&self) -> Result<()> {
        if let Some(why) = &self.stopped {
            let left = self.unplayed + self.lost.len();
            bail!("{why}; {left} episode(s) are left, which --resume plays where --out was given");
        }
        match (self.lost.first(), self.skipped.first()) {
            (Some(LeftOut { task, cause }), _) => {
                bail!(
                    "{} episode(s) have no verdict; {} with seed {}: {cause}",
                    self.lost.len(),
                    task.template,
                    task.seed
                )
            }
            (None, Some(first)) if self.evaluation.overall.episodes == 0 => {
                bail!("every task was skipped: {}", first.cause)
            }
            _ => Ok(()),
        }
    }
}

pub fn bar(share: f64) -> String {
    let filled = (share * BAR_WIDTH as f64).round() as usize;
    "█".repeat(filled) + &"·".repeat(BAR_WIDTH - filled)
}

impl Display for Report {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let Evaluation { overall, templates, .. } = &self.evaluation;
        let width = templates.keys().map(|name| name.chars().count()).chain(["template".len()]).max().unwrap_or(0);
        writeln!(f, "{:<width$}  episodes  steps  success", "template")?;
        for (name, Score { episodes, mean_steps, success_rate, .. }) in templates {
            let bar = bar(*success_rate);
            writeln!(f, "{name:<width$}  {episodes:>8}  {mean_steps:>5.1}  {:>6.1}%  {bar}", 100.0 * success_rate)?;
        }
        let Score { episodes, mean_steps, success_rate, confidence_interval: [low, high], .. } = *overall;
        let plural = if episodes == 1 { "" } else { "s" };
        let [rate, low, high] = [success_rate, low, high].map(|share| 100.0 * share);
        write!(
            f,
            "\nSuccess {rate:.1}% (95% interval {low:.1} to {high:.1}) in {episodes} episode{plural}, of {mean_steps:.1} steps on average"
        )?;
        let ending = |(ending, count): (&Ending, &usize)| match ending {
            Ending::Finished => format!("{count} finished"),
            Ending::GaveUp => format!("{count} gave up"),
            Ending::Loop => format!("{count} in a loop"),
            Ending::StepLimit => format!("{count} at the step limit"),
            Ending::Unreadable => format!("{count} on unreadable replies"),
        };
        write!(f, "\nEnded: {}", Vec::from_iter(self.endings.iter().map(ending)).join(", "))?;
        self.remarks().try_for_each(|remark| write!(f, "\n{remark}"))?;
        let (skipped, lost, faults) = (self.skipped.len(), self.lost.len() + self.unplayed, self.faults);
        if skipped + lost + faults > 0 {
            write!(
                f,
                "\nNot counted: {skipped} skipped, {lost} without a verdict, and {faults} attempt(s) cut short by faults"
            )?;
        }
        Ok(())
    }
}
