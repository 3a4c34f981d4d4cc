//! What a run depends on beyond its settings: its phones, and the contents of what the settings name.

use std::path::Path;

use anyhow::{Result, anyhow, bail};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use tapwright_data::Provenance;
use tapwright_queue::Queue;
use tapwright_train::{RunFolder, Stage};

use super::config::TrainConfig;
use super::material::TrainingData;
use super::settings::TrainSettings;
use crate::error::UsageError;
use crate::files::read_text;
use crate::hooks::Hooks;
use crate::policy::PolicySpec;
use crate::provenance;

#[derive(Serialize, Deserialize)]
pub struct RunProvenance {
    /// `None` while that is not known, in a run that the first release started.
    phones: Option<Phones>,
    /// What every stage depends on.
    all: Provenance,
    /// What only the supervised stages do.
    supervised: Provenance,
}

#[derive(Serialize, Deserialize)]
struct Phones {
    kind: Provenance,
    /// To repeat, without any password. Empty for the simulator.
    flags: String,
}

impl RunProvenance {
    pub fn new(
        config: &TrainConfig,
        settings: &TrainSettings,
        policy: &PolicySpec,
        material: &TrainingData,
    ) -> Result<Self> {
        let phones = match &config.queue {
            Some(queue) => Phones {
                kind: provenance::of([("--queue", true.into())]),
                flags: format!("--queue {}", Queue::without_login(&queue.address).unwrap_or_default()),
            },
            None => Phones { kind: config.phones.provenance(), flags: config.phones.as_flags() },
        };
        let tasks =
            settings.tasks.file().map(read_text).transpose()?.map_or(Value::Null, |it| provenance::hash_of_text(&it));
        let model = if let PolicySpec::Pretrained { fingerprint, .. } = policy {
            provenance::hash(fingerprint)
        } else {
            Value::Null
        };
        let mut all =
            provenance::of([("tasks", tasks), ("apps", settings.tasks.catalogue()?.hash), ("pretrained model", model)]);
        all.extend(provenance::of_judge(config.judge.as_deref())?);
        Ok(Self { phones: Some(phones), all, supervised: provenance::of([("demonstrations", material.hash())]) })
    }

    /// What to store for the run in `out`, unless this would change what decides its results.
    pub fn resuming(mut self, out: &Path, stage: Option<Stage>, hooks: &Hooks) -> Result<Self> {
        let planned = RunFolder::read_stages(out)?;
        let left = Vec::from_iter(planned.iter().filter(|(_, is_finished)| !is_finished).map(|(stage, _)| *stage));
        // A stage that is added to a finished run may have phones and material of its own.
        let adds_a_stage =
            left.is_empty() && stage.is_some_and(|stage| planned.iter().all(|(other, _)| *other != stage));
        let (then, names_phones) =
            (RunFolder::provenance_of::<Self>(out)?, self.phones.iter().any(|it| !it.flags.is_empty()));
        match (then.as_ref().and_then(|it| it.phones.as_ref()), &self.phones) {
            (Some(then), Some(now)) if then.kind != now.kind && !(adds_a_stage && names_phones) => {
                let advice = match &*then.flags {
                    "" => anyhow!("it plays on the simulator, so leave them out"),
                    flags => anyhow!("repeat {flags}"),
                };
                return Err(advice.context(UsageError::new("--resume needs the run's own --phone, --pool or --queue")));
            }
            (None, _) if !names_phones && RunFolder::has_checkpoint(out) => {
                hooks.warn(
                    "the release that started this run did not store its phones, and the simulator is used; \
                     if it had --pool or --queue, stop it and repeat that",
                );
                self.phones = None;
            }
            _ => {}
        }
        let Some(then) = then.filter(|_| !adds_a_stage) else { return Ok(self) };
        let of_supervised = provenance::difference(&then.supervised, &self.supervised).filter(|_| left != [Stage::Rl]);
        if let Some(difference) = provenance::difference(&then.all, &self.all).or(of_supervised) {
            bail!(
                "the run was started with {difference}; go on with what it had, or start a new run with it as the \
                 --policy"
            );
        }
        Ok(self)
    }
}
