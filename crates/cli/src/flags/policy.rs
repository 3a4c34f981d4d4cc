//! `--policy` and its companions.

use std::path::PathBuf;

use tapwright_agent::{Coordinates, Profile};
use tapwright_engine::{DeviceKind, PolicyConfig, PretrainedConfig, PromptConfig, ServedConfig};

#[derive(clap::Args)]
pub struct PolicyFlags {
    /// `nano` (the shipped checkpoint), `single-step`, `hf:OWNER/NAME`, the folder of a model or a run, or `openai:URL#MODEL`
    #[arg(long, value_name = "P", default_value = "nano")]
    policy: PathBuf,
    #[command(flatten)]
    device: DeviceFlag,
    #[command(flatten)]
    prompt: PromptFlags,
    #[command(flatten)]
    pretrained: PretrainedFlags,
    #[command(flatten)]
    served: ServedFlags,
}

#[derive(clap::Args)]
pub struct DeviceFlag {
    /// Where the model runs. A GPU needs a build with `--features wgpu` or `--features cuda`
    #[arg(long, value_enum, default_value_t = Device::Cpu)]
    device: Device,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Device {
    Cpu,
    Wgpu,
    Cuda,
}

#[derive(clap::Args, Clone)]
#[command(next_help_heading = "Prompts of served and pretrained models")]
pub struct PromptFlags {
    /// The prompt's layout: `general`, or that of a model: `mobilerl`, `autoglm`, `qwen3vl`, `qwen35`, `guiowl`, `maiui`
    /// or `uitars` [default: general, or that of a served phone model's name, or what the model was trained with here]
    #[arg(long, value_name = "NAME")]
    profile: Option<Profile>,
    /// What boxes and points count, in the prompt and in replies: `thousandths`, `image-pixels` (of the screenshot as
    /// the model sees it) or `screen-pixels` [default: thousandths, but image-pixels for uitars and for an untuned
    /// Qwen2.5-VL, or what the model was trained with here]
    #[arg(long, value_name = "SPACE")]
    coordinates: Option<Coordinates>,
    /// A text file that replaces the profile's system prompt
    #[arg(long, value_name = "FILE")]
    system_prompt: Option<PathBuf>,
    /// Show the model no screenshots
    #[arg(long)]
    text_only: bool,
    /// Larger screenshots are scaled down [default: the profile's, but 500000 for a pretrained model]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    max_pixels: Option<u32>,
}

#[derive(clap::Args, Clone)]
#[command(next_help_heading = "Pretrained models")]
pub struct PretrainedFlags {
    /// A LoRA adapter in PEFT's format, as a folder or `hf:OWNER/NAME`. As the --policy, an adapter finds its own model
    #[arg(long, value_name = "ADAPTER")]
    adapter: Option<PathBuf>,
    /// Round the weights to 8 bits, as the page does
    #[arg(long)]
    int8: bool,
    /// A longer prompt loses its oldest steps first, with a warning [default: 16384]
    #[arg(long, value_name = "N")]
    max_prompt_tokens: Option<usize>,
    /// After so many tokens of reasoning the model must give its action [default: 128]
    #[arg(long, value_name = "N")]
    max_thought_tokens: Option<usize>,
}

#[derive(clap::Args, Clone)]
#[command(next_help_heading = "Served models (the key is read from OPENAI_API_KEY)")]
struct ServedFlags {
    /// How freely the model samples [default: 0]
    #[arg(long, value_name = "T")]
    temperature: Option<f64>,
    /// The longest reply [default: the profile's]
    #[arg(long, value_name = "N")]
    max_tokens: Option<u32>,
    /// How long one request may take [default: 300]
    #[arg(long, value_name = "SECONDS")]
    reply_time: Option<u64>,
}

impl PolicyFlags {
    pub fn config(&self) -> PolicyConfig {
        let ServedFlags { temperature, max_tokens, reply_time } = self.served;
        PolicyConfig {
            name: self.policy.clone(),
            device: self.device.kind(),
            prompt: self.prompt.config(),
            pretrained: self.pretrained.config(),
            served: ServedConfig { temperature, max_tokens, reply_time },
            custom: None,
        }
    }
}

impl DeviceFlag {
    pub fn kind(&self) -> DeviceKind {
        match self.device {
            Device::Cpu => DeviceKind::Cpu,
            Device::Wgpu => DeviceKind::Wgpu,
            Device::Cuda => DeviceKind::Cuda,
        }
    }
}

impl PromptFlags {
    pub fn config(&self) -> PromptConfig {
        let Self { profile, coordinates, system_prompt, text_only, max_pixels } = self.clone();
        PromptConfig { profile, coordinates, system_prompt, system_text: None, text_only, max_pixels }
    }
}

impl PretrainedFlags {
    pub fn config(&self) -> PretrainedConfig {
        let Self { adapter, int8, max_prompt_tokens, max_thought_tokens } = self.clone();
        PretrainedConfig { adapter, int8, max_prompt_tokens, max_thought_tokens }
    }
}
