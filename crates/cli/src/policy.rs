//! The `--policy` flag, and the files that a policy reads.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use tapwright_agent::Screenshot;
use tapwright_policy::vlm::{ModelFiles, Source};
use tapwright_policy::{Device, Nano, Trainable};
use tapwright_served::Served;

use crate::device::DeviceFlag;
use crate::files::read;
use crate::player::Player;
use crate::pretrained::{self, PretrainedFlags};
use crate::prompt::PromptFlags;
use crate::queue::{Recipe, Weights};
use crate::served::{self, ServedFlags};
use crate::usage::BadUsage;

/// `nano` as it is before `tapwright train`: trained on single steps alone.
pub const SINGLE_STEP: &str = "single-step";
const SINGLE_STEP_WEIGHTS: &[u8] = include_bytes!("../assets/single-step.safetensors");

#[derive(clap::Args)]
pub struct PolicyFlag {
    /// `nano` (the shipped checkpoint), `single-step`, `hf:OWNER/NAME`, the folder of a model or a run, or `openai:URL#MODEL`
    #[arg(long, value_name = "P", default_value = "nano")]
    policy: PathBuf,
    #[command(flatten)]
    model: ModelFlags,
}

/// How the model of `--policy` is run.
#[derive(clap::Args, Default)]
pub struct ModelFlags {
    #[command(flatten)]
    device: DeviceFlag,
    #[command(flatten)]
    prompt: PromptFlags,
    #[command(flatten)]
    pub pretrained: PretrainedFlags,
    #[command(flatten)]
    served: ServedFlags,
}

impl PolicyFlag {
    pub fn load(&self) -> Result<Player> {
        self.model.load(&self.policy, &[])
    }
}

impl ModelFlags {
    fn check(&self, policy: &Path) -> Result<()> {
        ensure!(
            served::endpoint(policy)?.is_some() || self.served == ServedFlags::default(),
            BadUsage("--temperature, --max-tokens and --reply-time need --policy openai:URL#MODEL")
        );
        ensure!(
            is_pretrained(policy) || self.pretrained == PretrainedFlags::default(),
            BadUsage("--adapter, --int8 and the like need a pretrained model as --policy, such as hf:OWNER/NAME")
        );
        Ok(())
    }

    /// What a worker needs to make the same player. A pretrained model is not loaded here.
    pub fn recipe(&self, policy: &Path) -> Result<(Recipe, Weights)> {
        if is_pretrained(policy) {
            self.check(policy)?;
            let files = pretrained::open(policy, self.pretrained.adapter.as_deref())?;
            let whole = |name| Some(files.read(name, 0..files.size(name)?).map(|bytes| (name, bytes)));
            let adapter = Source::ADAPTER_FILES.into_iter().filter_map(whole).collect::<Result<_, _>>()?;
            let settings = self.pretrained.settings(&files, &self.prompt)?;
            return Ok((Recipe::pretrained(&files, settings, self.pretrained.int8)?, adapter));
        }
        let name = policy.to_string_lossy().into_owned();
        Ok(match self.load(policy, &Player::SCRIPTED)? {
            Player::Model(nano) => (Recipe::Nano, nano.exact_files()),
            Player::Served(_) => {
                (Recipe::Served { address: name, settings: self.served.settings(&self.prompt)? }, Vec::new())
            }
            _ => (Recipe::Scripted(name), Vec::new()),
        })
    }

    /// `scripted` names the policies that are no models and that the command takes.
    pub fn load(&self, policy: &Path, scripted: &[&str]) -> Result<Player> {
        self.check(policy)?;
        if let Some(endpoint) = served::endpoint(policy)? {
            return Ok(Player::Served(Served::new(endpoint, self.served.settings(&self.prompt)?)?.into()));
        }
        let device = self.device.open()?;
        if is_pretrained(policy) {
            return Ok(Player::Pretrained(self.pretrained.load(policy, &self.prompt, &device)?.into()));
        }
        ensure!(
            self.prompt == PromptFlags::default(),
            BadUsage("--profile and the other flags for prompts need --policy openai:URL#MODEL or a pretrained model")
        );
        if let Some(player) = policy.to_str().filter(|name| scripted.contains(name)).and_then(Player::scripted) {
            return Ok(player);
        }
        let others = scripted.iter().chain(&["hf:OWNER/NAME", "openai:URL#MODEL"]).map(|name| format!(", `{name}`"));
        Ok(Player::Model(load_model(policy, &others.collect::<String>(), &device)?.into()))
    }
}

/// A name comes before a folder that happens to have it.
pub fn is_pretrained(policy: &Path) -> bool {
    !["nano", SINGLE_STEP].iter().chain(&Player::SCRIPTED).any(|name| policy.as_os_str() == *name)
        && Source::is_one(policy)
}

/// `others` lists what else than a model the command takes, for the error.
pub fn load_model(policy: &Path, others: &str, device: &Device) -> Result<Nano> {
    match policy.to_str() {
        Some("nano") => return Ok(Nano::shipped(device)?),
        Some(SINGLE_STEP) => return Ok(Nano::load(Nano::SHIPPED_EMBEDDING, SINGLE_STEP_WEIGHTS, device)?),
        _ => {}
    }
    // A mistyped `openai:` must not show the password in its address.
    ensure!(
        !policy.to_string_lossy().contains("://"),
        "unknown policy: a served model is written openai:URL#MODEL, and one on Hugging Face hf:OWNER/NAME"
    );
    let (name, weights) = (policy.display(), policy.join(Nano::WEIGHTS_FILE));
    ensure!(!policy.is_file(), "{name} is a file; give the model's whole folder");
    ensure!(policy.is_dir(), "unknown policy {name}: give `nano`, `{SINGLE_STEP}`{others} or a checkpoint's folder");
    ensure!(weights.exists(), "{name} is no checkpoint: it has no {} and no config.json", Nano::WEIGHTS_FILE);
    Nano::load(&read(&policy.join(Nano::EMBEDDING_FILE))?, &read(&weights)?, device).with_context(|| name.to_string())
}

pub fn read_screenshot(path: &Path) -> Result<Screenshot> {
    Screenshot::decode(&read(path)?).with_context(|| path.display().to_string())
}
