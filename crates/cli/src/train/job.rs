//! What a run depends on beyond its settings: its phones, and the contents of what the settings name.

use std::path::Path;

use anyhow::{Result, anyhow, bail};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use tapwright_train::{RunFolder, Stage};

use super::Args;
use super::config::Config;
use super::material::Lessons;
use crate::input::read_text;
use crate::job::{self, Job, job};
use crate::note;
use crate::queue::Recipe;
use crate::usage::BadUsage;

#[derive(Serialize, Deserialize)]
pub struct RunJob {
    /// `None` while that is not known, in a run that the first release started.
    phones: Option<Phones>,
    /// What every stage depends on.
    all: Job,
    /// What only the supervised stages do.
    supervised: Job,
}

#[derive(Serialize, Deserialize)]
struct Phones {
    kind: Job,
    /// To repeat, without any password. Empty for the simulator.
    flags: String,
}

impl RunJob {
    pub fn new(args: &Args, config: &Config, policy: &Recipe, material: &Lessons) -> Result<Self> {
        let phones = match args.queue.address() {
            Some(address) => Phones { kind: job([("--queue", true.into())]), flags: format!("--queue {address}") },
            None => Phones { kind: args.phones.kind(), flags: args.phones.to_repeat() },
        };
        let tasks = config.tasks.file().map(read_text).transpose()?.map_or(Value::Null, |it| job::hash_of_text(&it));
        let model =
            if let Recipe::Pretrained { fingerprint, .. } = policy { job::hash(fingerprint) } else { Value::Null };
        let mut all = job([("tasks", tasks), ("pretrained model", model)]);
        all.extend(job::of_judge(args.judge.as_deref())?);
        Ok(Self { phones: Some(phones), all, supervised: job([("demonstrations", material.hash())]) })
    }

    /// What to store for the run in `out`, unless this would make another job of it.
    pub fn resuming(mut self, out: &Path, stage: Option<Stage>) -> Result<Self> {
        let planned = RunFolder::stages_of(out)?;
        let left = Vec::from_iter(planned.iter().filter(|(_, is_finished)| !is_finished).map(|(stage, _)| *stage));
        // A stage that is added to a finished run may have phones and material of its own.
        let adds_a_stage =
            left.is_empty() && stage.is_some_and(|stage| planned.iter().all(|(other, _)| *other != stage));
        let (then, names_phones) = (RunFolder::job_of::<Self>(out)?, self.phones.iter().any(|it| !it.flags.is_empty()));
        match (then.as_ref().and_then(|it| it.phones.as_ref()), &self.phones) {
            (Some(then), Some(now)) if then.kind != now.kind && !(adds_a_stage && names_phones) => {
                let advice = match &*then.flags {
                    "" => anyhow!("it plays on the simulator, so leave them out"),
                    flags => anyhow!("repeat {flags}"),
                };
                return Err(advice.context(BadUsage("--resume needs the run's own --phone, --pool or --queue")));
            }
            (None, _) if !names_phones && RunFolder::holds_a_checkpoint(out) => {
                note(
                    "warning: the release that started this run did not store its phones, and the simulator is used; \
                     if it had --pool or --queue, stop it and repeat that",
                );
                self.phones = None;
            }
            _ => {}
        }
        let Some(then) = then.filter(|_| !adds_a_stage) else { return Ok(self) };
        let of_supervised = job::difference(&then.supervised, &self.supervised).filter(|_| left != [Stage::Rl]);
        if let Some(difference) = job::difference(&then.all, &self.all).or(of_supervised) {
            bail!(
                "the run was started with {difference}; go on with what it had, or start a new run with it as the \
                 --policy"
            );
        }
        Ok(self)
    }
}
