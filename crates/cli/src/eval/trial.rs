//! One episode of an evaluation, as this machine or a worker plays it.

use pollster::block_on;
use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;
use tapwright_agent::{Environment, Fault, Task, play};

use crate::episodes;
use crate::player::{Blindfolded, Player};

#[derive(Serialize, Deserialize)]
pub struct Trial {
    pub task: Task,
    pub max_steps: usize,
    pub is_blindfolded: bool,
    /// The policy's name in the episode's file. `None` if that is not wanted.
    pub saved_as: Option<String>,
}

#[derive(Serialize, Deserialize)]
pub struct Verdict {
    pub success: bool,
    pub steps: usize,
    pub file: Option<ByteBuf>,
}

impl Trial {
    pub fn attempt(&self, player: &Player, phone: &mut impl Environment) -> Result<Verdict, Fault> {
        let Self { task, max_steps, is_blindfolded, saved_as } = self;
        let policy = player.policy_for(Some(task)).map_err(|error| Fault::Policy(format!("{error:#}")))?;
        let mut settings = episodes::settings(&policy, task.seed, *max_steps, saved_as.is_some());
        settings.keeps_screenshots = saved_as.is_some();
        let mut episode = match is_blindfolded {
            true => block_on(play(phone, &Blindfolded(policy), task, settings)),
            false => block_on(play(phone, &policy, task, settings)),
        }?;
        episode.played_by.clone_from(saved_as);
        let file = saved_as.is_some().then(|| tapwright_data::write_episode(&episode).into());
        Ok(Verdict { success: episode.success == Some(true), steps: episode.steps.len(), file })
    }
}
