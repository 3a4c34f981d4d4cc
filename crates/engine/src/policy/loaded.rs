//! A policy that is ready to act, whatever its kind.

use std::sync::Arc;

use anyhow::{Context, Result};
use pollster::block_on;
use tapwright_agent::{Decision, Fault, Policy, Prompt, RunSettings, Screenshot, Task, Turn};
use tapwright_policy::Nano;
use tapwright_policy::vlm::{self, Vlm};
use tapwright_served::Served;
use tapwright_sim::{Expert, Noop, Random, Rules, Template};

use super::custom::CustomPolicy;
use crate::error::Cancelled;
use crate::hooks::{CancelToken, Event, Hooks};

/// What [`PolicyConfig::open`](super::PolicyConfig::open) gives. All episodes and threads share it.
#[non_exhaustive]
pub enum LoadedPolicy {
    /// The small VLM.
    Nano(Box<Nano>),
    /// A pretrained VLM that runs in this process.
    Pretrained(Box<Vlm>),
    /// A model behind an OpenAI-compatible server. The token ends a wait for its reply.
    Served(Arc<Served>, CancelToken),
    /// The caller's own.
    Custom(CustomPolicy),
    /// The simulator's scripted expert.
    Expert,
    /// Follows a few untuned rules.
    Rules,
    /// Takes random actions.
    Random,
    /// Finishes at once.
    Noop,
}

/// A [`LoadedPolicy`] in one episode.
pub struct EpisodePolicy<'a> {
    pub(crate) loaded: &'a LoadedPolicy,
    /// An expert is made for a single task.
    expert: Option<Expert>,
}

impl LoadedPolicy {
    pub(crate) const SCRIPTED: [&str; 4] = ["expert", "rules", "random", "noop"];

    pub(crate) fn scripted(name: &str) -> Option<Self> {
        Self::SCRIPTED
            .into_iter()
            .zip([Self::Expert, Self::Rules, Self::Random, Self::Noop])
            .find(|it| it.0 == name)
            .map(|it| it.1)
    }

    pub(crate) fn served(model: Served, hooks: &Hooks) -> Self {
        Self::Served(model.into(), hooks.cancel.clone())
    }

    /// How many episodes to play at once. A server answers a batch of 8 in about the time of one request.
    pub(crate) fn default_concurrency(&self) -> usize {
        if matches!(self, Self::Served(..)) { 8 } else { rayon::current_num_threads() }
    }

    /// How a language model is asked; `None` for any other policy, and for one of your own.
    pub fn prompt(&self) -> Option<&Prompt> {
        match self {
            Self::Pretrained(model) => Some(model.prompt()),
            Self::Served(model, _) => Some(model.prompt()),
            _ => None,
        }
    }

    /// Chooses an action for one screen, outside an episode. The decision lists alternatives if the policy has them.
    pub fn decide(&self, turn: &Turn, hooks: &Hooks) -> Result<Decision> {
        let status = |text: String| hooks.emit(Event::Status(&text));
        let on_event = |event: vlm::Event| match event {
            vlm::Event::ImageEncoding { done, total } => status(format!("encoding the screenshot, {done}/{total}")),
            vlm::Event::Prefill { done, total } => status(format!("prefilling the prompt, {done}/{total}")),
            vlm::Event::Decode { tokens, .. } => status(format!("decoding token {tokens}")),
            _ => {}
        };
        match self {
            Self::Nano(model) => Ok(block_on(model.decide(turn))?),
            Self::Pretrained(model) => Ok(block_on(model.decide(turn, &on_event))?),
            _ => {
                let decisions = block_on(self.for_episode(None)?.act(&[turn]));
                hooks.cancel.check()?;
                decisions?.pop().context("the policy gave no decision")
            }
        }
    }

    /// The [`Policy`] to play an episode with. Only the expert needs the task.
    pub fn for_episode(&self, task: Option<&Task>) -> Result<EpisodePolicy<'_>> {
        let expert = || -> Result<Expert> {
            let task = task.filter(|task| Template::of(task).is_some()).context(
                "the expert knows only the simulator's templates; `tapwright tasks` lists them, and other policies \
                 take any text",
            )?;
            Ok(Expert::new(task)?)
        };
        Ok(EpisodePolicy { loaded: self, expert: matches!(self, Self::Expert).then(expert).transpose()? })
    }
}

impl Policy for EpisodePolicy<'_> {
    fn image_side(&self) -> Option<u32> {
        match self.loaded {
            LoadedPolicy::Nano(model) => model.image_side(),
            LoadedPolicy::Pretrained(model) => model.image_side(),
            LoadedPolicy::Served(model, _) => model.image_side(),
            LoadedPolicy::Custom(policy) => policy.image_side(),
            LoadedPolicy::Expert | LoadedPolicy::Rules | LoadedPolicy::Random | LoadedPolicy::Noop => None,
        }
    }

    fn screenshots(&self) -> usize {
        match self.loaded {
            LoadedPolicy::Custom(policy) => policy.screenshots(),
            loaded => loaded.prompt().map_or(RunSettings::default().screenshots, |prompt| prompt.profile.screenshots()),
        }
    }

    async fn act(&self, turns: &[&Turn]) -> Result<Vec<Decision>, Fault> {
        match self.loaded {
            LoadedPolicy::Nano(model) => model.act(turns).await,
            LoadedPolicy::Pretrained(model) => model.act(turns).await,
            LoadedPolicy::Served(model, cancel) => {
                let (model, turns) = (Arc::clone(model), Vec::from_iter(turns.iter().map(|&turn| turn.clone())));
                let decisions = cancel.unless_cancelled(move || block_on(model.act(&Vec::from_iter(&turns))));
                decisions.unwrap_or_else(|| Err(Fault::Policy(Cancelled::Stopped.to_string())))
            }
            LoadedPolicy::Custom(policy) => policy.act(turns).await,
            LoadedPolicy::Expert => self.expert.as_ref().expect("for_episode made it").act(turns).await,
            LoadedPolicy::Rules => Rules.act(turns).await,
            LoadedPolicy::Random => Random.act(turns).await,
            LoadedPolicy::Noop => Noop.act(turns).await,
        }
    }
}

/// An ablation: the policy's screenshots are all grey, which shows what it owes to them.
pub struct BlankScreenshots<P>(pub P);

impl<P: Policy> Policy for BlankScreenshots<P> {
    fn image_side(&self) -> Option<u32> {
        self.0.image_side()
    }

    fn screenshots(&self) -> usize {
        self.0.screenshots()
    }

    async fn act(&self, turns: &[&Turn]) -> Result<Vec<Decision>, Fault> {
        let mut turns: Vec<Turn> = turns.iter().map(|&turn| turn.clone()).collect();
        for Turn { observation, previous, older_screenshots, .. } in &mut turns {
            let latest = previous.iter_mut().chain([observation]).map(|seen| &mut seen.screenshot);
            for screenshot in latest.chain(older_screenshots) {
                *screenshot =
                    screenshot.take().and_then(|it| Screenshot::from_rgb(it.size(), vec![128; it.rgb().len()]));
            }
        }
        self.0.act(&turns.iter().collect::<Vec<_>>()).await
    }
}
