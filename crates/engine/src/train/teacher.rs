//! Who proposes the reasoning that a model learns.

use std::path::Path;

use anyhow::{Result, ensure};
use tapwright_agent::{Decision, Fault, Policy, Rationale, Reply, Turn};
use tapwright_policy::Trainable;
use tapwright_served::{Endpoint, Served, Settings};

use crate::hooks::Hooks;
use crate::policy::{EpisodePolicy, LoadedPolicy, PolicyConfig};

/// The candidates of a step should differ.
const TEMPERATURE: f32 = 1.0;

pub fn load(name: &Path, settings: &Settings, hooks: &Hooks) -> Result<LoadedPolicy> {
    let policy = PolicyConfig::named(name);
    let Some(endpoint) = policy.endpoint(hooks)? else { return policy.open(hooks) };
    ensure!(
        !Endpoint::has_secret(&name.to_string_lossy()),
        "the address is kept in the run's folder, so it may hold no password or query; use OPENAI_API_KEY"
    );
    let mut settings = settings.clone();
    settings.temperature.get_or_insert(TEMPERATURE.into());
    Ok(LoadedPolicy::served(Served::new(endpoint, settings)?, hooks))
}

pub struct Teacher<'a> {
    pub policy: EpisodePolicy<'a>,
    /// If not, the student is `nano`, and a language model is asked to sum its reasoning up in that one's closed form.
    pub is_free_form: bool,
}

impl Teacher<'_> {
    async fn propose(&self, turns: &[&Turn]) -> Result<Vec<Decision>, Fault> {
        let LoadedPolicy::Pretrained(model) = self.policy.loaded else { return self.policy.act(turns).await };
        let samples = model.sample(turns, TEMPERATURE).map_err(|error| Fault::Policy(error.to_string()))?;
        Ok(samples.into_iter().map(|sample| sample.decision).collect())
    }
}

impl Policy for Teacher<'_> {
    fn image_side(&self) -> Option<u32> {
        self.policy.image_side()
    }

    fn screenshots(&self) -> usize {
        self.policy.screenshots()
    }

    async fn act(&self, turns: &[&Turn]) -> Result<Vec<Decision>, Fault> {
        if self.is_free_form || !matches!(self.policy.loaded, LoadedPolicy::Served(..) | LoadedPolicy::Pretrained(_)) {
            return self.propose(turns).await;
        }
        let mut asked: Vec<Turn> = turns.iter().map(|&turn| turn.clone()).collect();
        asked
            .iter_mut()
            .for_each(|turn| turn.instruction = format!("{}\n\n{}", turn.instruction, Rationale::format_prompt()));
        let decisions = self.propose(&asked.iter().collect::<Vec<_>>()).await?;
        let closed = |(Decision { reply, action, .. }, turn): (Decision, &&Turn)| {
            let dump = &turn.observation.dump;
            match Reply::thought_of(&reply).and_then(|thought| Rationale::find(&thought, &turn.instruction)) {
                Some(rationale) => Decision::reasoned(rationale, action, dump),
                None => Decision::new("", action, dump),
            }
        };
        Ok(decisions.into_iter().zip(turns).map(closed).collect())
    }
}
