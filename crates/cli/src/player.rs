//! The `--policy` flag of the commands that play episodes, where the simulator's own policies are choices too.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result};
use tapwright_agent::{Decision, Fault, Policy, Screenshot, Task, Turn};
use tapwright_policy::{Device, Nano};
use tapwright_served::Served;
use tapwright_sim::{Expert, Noop, Random, Template};

use crate::interrupt;
use crate::policy::load_model;
use crate::served::{self, ServedFlags};

#[derive(clap::Args)]
pub struct PlayerFlag {
    /// `nano` (the shipped checkpoint), `single-step`, the folder of a checkpoint or a run, `openai:URL#MODEL`, or on the simulator `expert`, `random`, or `noop` (finish at once)
    #[arg(long, value_name = "P", default_value = "nano")]
    policy: PathBuf,
    #[command(flatten)]
    served: ServedFlags,
}

/// What all episodes and threads share.
pub enum Player {
    Model(Box<Nano>),
    Served(Arc<Served>),
    Expert,
    Random,
    Noop,
}

/// A player in one episode. An expert knows a single task.
pub enum EpisodePolicy<'a> {
    Model(&'a Nano),
    Served(&'a Arc<Served>),
    Expert(Box<Expert>),
    Random,
    Noop,
}

impl PlayerFlag {
    pub fn load(&self) -> Result<Player> {
        match self.served.load(&self.policy)? {
            Some(served) => Ok(Player::Served(Arc::new(served))),
            None => Player::load(&self.policy),
        }
    }

    /// Without the rest of a folder's path or a server's address, since episodes are passed around.
    pub fn name(&self) -> String {
        if let Ok(Some(endpoint)) = served::endpoint(&self.policy) {
            return endpoint.model().to_owned();
        }
        self.policy.file_name().unwrap_or(self.policy.as_os_str()).to_string_lossy().into_owned()
    }
}

impl Player {
    pub fn load(name: &Path) -> Result<Self> {
        Ok(match name.to_str() {
            Some("expert") => Self::Expert,
            Some("random") => Self::Random,
            Some("noop") => Self::Noop,
            _ => Self::Model(Box::new(load_model(
                name,
                ", `expert`, `random`, `noop`, `openai:URL#MODEL`",
                &Device::flex(),
            )?)),
        })
    }

    /// One step on a screen by itself, with the alternatives where the policy has them.
    pub fn decide(&self, turn: &Turn) -> Result<Decision> {
        match self {
            Self::Model(model) => Ok(pollster::block_on(model.decide(turn))?),
            _ => pollster::block_on(self.policy_for(None)?.act(&[turn]))?.pop().context("the policy gave no decision"),
        }
    }

    pub fn policy_for(&self, task: Option<&Task>) -> Result<EpisodePolicy<'_>> {
        Ok(match self {
            Self::Model(model) => EpisodePolicy::Model(model),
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
            Self::Served(served) => served.picture_side(),
            Self::Expert(_) | Self::Random | Self::Noop => None,
        }
    }

    async fn act(&self, turns: &[&Turn]) -> Result<Vec<Decision>, Fault> {
        match self {
            Self::Model(model) => model.act(turns).await,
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
