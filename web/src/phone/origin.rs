//! Where a live episode starts, and playing it again from there.

use pollster::block_on;
use serde::Deserialize;
use tapwright_agent::{Decision, Episode, Fault, Findings, Phone, Run, RunSettings, Screenshot, Task};
use tapwright_sim::{SimPhone, Unrecognised, recognise_among};
use wasm_bindgen::JsError;

use super::apps::AppFile;

/// Large enough to tell a map's markers apart, or that it has moved and is no loop, and quick to draw.
pub const SMALL_SIDE: u32 = 320;

/// What the user asked for.
#[derive(Deserialize)]
pub struct Setup {
    /// A template's name or an instruction.
    task: String,
    /// A text, since a JavaScript number cannot hold it.
    seed: String,
    /// Of a template's task. An instruction has its own.
    language: String,
    /// The user's own.
    apps: Vec<AppFile>,
}

pub enum Origin {
    Task(Task),
    /// Words that match no template, on a phone that has every coded app.
    Unscored {
        instruction: String,
        seed: u64,
        why: Unrecognised,
    },
}

impl Origin {
    pub fn new(Setup { task, seed, language, apps }: Setup) -> Result<Self, JsError> {
        let refusal = |_| JsError::new(&format!("the seed must be a whole number from 0 to {}", u64::MAX));
        let (seed, language) = (seed.parse().map_err(refusal)?, language.parse()?);
        let apps = apps.iter().map(AppFile::load).collect::<Result<Vec<_>, _>>()?;
        let recognised = recognise_among(&task, seed, language, &apps);
        Ok(recognised.map_or_else(|why| Self::Unscored { instruction: task, seed, why }, Self::Task))
    }

    pub fn why_unscored(&self) -> Option<String> {
        if let Self::Unscored { why, .. } = self { Some(why.to_string()) } else { None }
    }

    pub fn task(&self) -> Option<&Task> {
        if let Self::Task(task) = self { Some(task) } else { None }
    }

    pub fn seed(&self) -> u64 {
        match self {
            Self::Task(task) => task.seed,
            Self::Unscored { seed, .. } => *seed,
        }
    }

    /// A fresh phone and its run, after `decisions`.
    pub fn replay(&self, decisions: &[Decision], image_side: u32) -> Result<(SimPhone, Run), Fault> {
        let mut settings = RunSettings::default();
        (settings.picture_side, settings.seed) = (Some(image_side), self.seed());
        let mut phone = SimPhone::new(self.seed());
        let mut run = match self {
            Self::Task(task) => block_on(Run::start_task(&mut phone, task, settings))?,
            Self::Unscored { instruction, .. } => block_on(Run::start(&mut phone, instruction, settings))?,
        };
        for decision in decisions {
            block_on(run.advance(&mut phone, decision.clone()))?;
        }
        Ok((phone, run))
    }

    /// The dump and the image that `next` would lead to after `decisions`.
    pub fn preview(&self, decisions: &[Decision], next: &Decision) -> Result<(String, Option<Screenshot>), Fault> {
        let (mut phone, _) = self.replay(&[], SMALL_SIDE)?;
        for decision in decisions.iter().chain([next]) {
            block_on(decision.perform(&mut phone))?;
        }
        Ok((phone.xml(), block_on(phone.observe(Some(SMALL_SIDE)))?.screenshot))
    }
}

/// What a stored episode did and left undone, found by repeating it. There is no telling unless every screen comes
/// again.
pub fn findings_of(episode: &Episode) -> Option<Findings> {
    let (mut phone, _) = Origin::Task(episode.task.clone()?).replay(&[], SMALL_SIDE).ok()?;
    for step in &episode.steps {
        if phone.xml().trim() != step.observation.dump.xml().trim() {
            return None;
        }
        block_on(step.decision.perform(&mut phone)).ok()?;
    }
    (phone.xml().trim() == episode.end.dump.xml().trim()).then(|| phone.findings())
}
