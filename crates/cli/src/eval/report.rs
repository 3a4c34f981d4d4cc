//! What `eval` prints.

use std::fmt::{self, Display, Formatter};

use anyhow::{Result, bail};
use serde::Serialize;
use tapwright_agent::Task;
use tapwright_data::{Evaluation, Score};

const BAR_WIDTH: usize = 20;

#[derive(Serialize)]
pub struct Report {
    #[serde(flatten)]
    pub evaluation: Evaluation,
    /// How many attempts a phone, the policy or a judge cut short. None of them is in the figures.
    pub faults: usize,
    /// Tasks that could not be set up, or were solved from the start.
    pub skipped: Vec<LeftOut>,
    /// Episodes that no attempt brought to a verdict.
    pub lost: Vec<LeftOut>,
    /// How many episodes were not played, because of `stopped`.
    pub unplayed: usize,
    #[serde(skip)]
    pub stopped: Option<String>,
}

#[derive(Serialize)]
pub struct LeftOut {
    #[serde(flatten)]
    pub task: Task,
    pub cause: String,
}

impl Report {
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
