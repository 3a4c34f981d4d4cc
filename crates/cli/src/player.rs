//! The `--policy` flag of the commands that play episodes, where the simulator's own policies are choices too.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context, Result};
use tapwright_agent::{Decision, Fault, Policy, Screenshot, Task, Turn};
use tapwright_policy::Nano;
use tapwright_policy::vlm::{Event, Source, Vlm};
use tapwright_served::Served;
use tapwright_sim::{Expert, Noop, Random, Template};

use crate::policy::ModelFlags;
use crate::queue::{Recipe, Weights};
use crate::{interrupt, pretrained, served};

#[derive(clap::Args)]
pub struct PlayerFlag {
    /// `nano` (the shipped checkpoint), `single-step`, `hf:OWNER/NAME`, the folder of a model or a run, `openai:URL#MODEL`, or on the simulator `expert`, `random`, or `noop` (finish at once)
    #[arg(long, value_name = "P", default_value = "nano")]
    policy: PathBuf,
    #[command(flatten)]
    model: ModelFlags,
}

/// What all episodes and threads share.
pub enum Player {
    Model(Box<Nano>),
    Pretrained(Box<Vlm>),
    Served(Arc<Served>),
    Expert,
    Random,
    Noop,
}

/// A player in one episode. An expert knows a single task.
pub enum EpisodePolicy<'a> {
    Model(&'a Nano),
    Pretrained(&'a Vlm),
    Served(&'a Arc<Served>),
    Expert(Box<Expert>),
    Random,
    Noop,
}

impl PlayerFlag {
    pub fn load(&self) -> Result<Player> {
        self.model.load(&self.policy, &Player::SCRIPTED)
    }

    pub fn recipe(&self) -> Result<(Recipe, Weights)> {
        self.model.recipe(&self.policy)
    }

    /// Where the policy is a pretrained model.
    pub fn pretrained_files(&self) -> Result<Source> {
        pretrained::open(&self.policy, self.model.pretrained.adapter.as_deref())
    }

    /// Without the rest of a folder's path or a server's address, since episodes are passed around.
    pub fn name(&self) -> String {
        if let Ok(Some(endpoint)) = served::endpoint(&self.policy) {
            return endpoint.model().to_owned();
        }
        let last_parts = [&self.policy].into_iter().chain(&self.model.pretrained.adapter);
        Vec::from_iter(last_parts.map(|it| it.file_name().unwrap_or(it.as_os_str()).to_string_lossy())).join("+")
    }
}

impl Player {
    pub const SCRIPTED: [&str; 3] = ["expert", "random", "noop"];

    pub fn scripted(name: &str) -> Option<Self> {
        Self::SCRIPTED.into_iter().zip([Self::Expert, Self::Random, Self::Noop]).find(|it| it.0 == name).map(|it| it.1)
    }

    /// How many episodes to play at once. A server answers a batch of 8 in about the time of one request.
    pub fn usual_jobs(&self) -> usize {
        if matches!(self, Self::Served(_)) { 8 } else { rayon::current_num_threads() }
    }

    /// One step on a screen by itself, with the alternatives where the policy has them.
    pub fn decide(&self, turn: &Turn, on_event: &(dyn Fn(Event) + Sync)) -> Result<Decision> {
        match self {
            Self::Model(model) => Ok(pollster::block_on(model.decide(turn))?),
            Self::Pretrained(model) => Ok(pollster::block_on(model.decide(turn, on_event))?),
            _ => pollster::block_on(self.policy_for(None)?.act(&[turn]))?.pop().context("the policy gave no decision"),
        }
    }

    pub fn policy_for(&self, task: Option<&Task>) -> Result<EpisodePolicy<'_>> {
        Ok(match self {
            Self::Model(model) => EpisodePolicy::Model(model),
            Self::Pretrained(model) => EpisodePolicy::Pretrained(model),
            Self::Served(served) => EpisodePolicy::Served(served),
            Self::Expert => {
                let task = task.filter(|task| Template::named(&task.template).is_some()).context("the expert knows only the simulator's templates; `tapwright tasks` lists them, and other policies take any text")?;
                EpisodePolicy::Expert(Box::new(Expert::new(task)?))
            }
            Self::Random => EpisodePolicy::Random,
            Self::Noop => EpisodePolicy::Noop,
        })
    }
}

impl Policy for EpisodePolicy<'_> {
    fn picture_side(&self) -> Option<u32> {
        match self {
            Self::Model(model) => model.picture_side(),
            Self::Pretrained(model) => model.picture_side(),
            Self::Served(served) => served.picture_side(),
            Self::Expert(_) | Self::Random | Self::Noop => None,
        }
    }

    async fn act(&self, turns: &[&Turn]) -> Result<Vec<Decision>, Fault> {
        match self {
            Self::Model(model) => model.act(turns).await,
            Self::Pretrained(model) => model.act(turns).await,
            Self::Served(served) => {
                let (served, turns) = (Arc::clone(served), turns.iter().map(|&turn| turn.clone()).collect::<Vec<_>>());
                interrupt::unless_stopped(move || pollster::block_on(served.act(&Vec::from_iter(&turns))))
            }
            Self::Expert(expert) => expert.act(turns).await,
            Self::Random => Random.act(turns).await,
            Self::Noop => Noop.act(turns).await,
        }
    }
}

/// A policy whose screenshots are all grey, which shows what it owes to them.
pub struct Blindfolded<P>(pub P);

impl<P: Policy> Policy for Blindfolded<P> {
    fn picture_side(&self) -> Option<u32> {
        self.0.picture_side()
    }

    async fn act(&self, turns: &[&Turn]) -> Result<Vec<Decision>, Fault> {
        let mut turns: Vec<Turn> = turns.iter().map(|&turn| turn.clone()).collect();
        for seen in turns.iter_mut().flat_map(|turn| turn.previous.iter_mut().chain([&mut turn.observation])) {
            seen.screenshot =
                seen.screenshot.take().and_then(|it| Screenshot::from_rgb(it.size(), vec![128; it.rgb().len()]));
        }
        self.0.act(&turns.iter().collect::<Vec<_>>()).await
    }
}
