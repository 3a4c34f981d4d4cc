//! A served model as a [`Policy`].

use std::time::Duration;

use serde_json::json;
use tapwright_agent::{Coordinates, Decision, Fault, Policy, Profile, Prompt, ThreadBudget, Turn};

use crate::today::{today, with_date};
use crate::wire::Parameters;
use crate::{Endpoint, Error, Settings, names};

/// With its caller's own thread, a batch has up to 16 requests under way.
const EXTRA_THREADS: usize = 15;

/// A policy that asks a served model.
///
/// [`Policy::act`] blocks. A reply that names no action is a decision like any other, with
/// [`Action::Unreadable`](tapwright_agent::Action::Unreadable); only a server that gives no reply is a fault.
#[derive(Debug)]
pub struct Served {
    endpoint: Endpoint,
    settings: Settings,
    prompt: Prompt,
    threads: ThreadBudget,
}

impl Served {
    /// Checks the settings. The server is not asked yet.
    pub fn new(endpoint: Endpoint, settings: Settings) -> Result<Self, Error> {
        settings.check()?;
        let mut prompt = Prompt::default();
        prompt.profile = settings.profile;
        prompt.coordinates =
            settings.coordinates.or(names::coordinates(endpoint.model(), settings.profile, settings.text_only));
        prompt.grid = names::grid(endpoint.model());
        prompt.system = settings.system_prompt.as_ref().map(|text| with_date(text, today()));
        prompt.text_only = settings.text_only;
        prompt.max_pixels = settings.max_pixels;
        prompt.today = Some(today().strftime("%a, %d %b %Y").to_string());
        Ok(Self { endpoint, settings, prompt, threads: ThreadBudget::new(EXTRA_THREADS) })
    }

    /// The coordinates that the model is asked in, whether or not the settings state them.
    pub fn coordinates(&self) -> Coordinates {
        self.prompt.coordinates()
    }

    /// How the model is asked.
    pub fn prompt(&self) -> &Prompt {
        &self.prompt
    }

    fn decide(&self, turn: &Turn) -> Result<Decision, Error> {
        let time_limit = Duration::from_secs(self.settings.time_limit);
        let completion = self.endpoint.complete_turn(&self.prompt, turn, &self.parameters(turn.seed), time_limit)?;
        Ok(self.prompt.decision(&completion, &turn.observation))
    }

    /// The released checkpoints get what their own clients send.
    fn parameters(&self, seed: u64) -> Parameters {
        let (max_tokens, mut parameters) = match self.settings.profile {
            Profile::MobileRl => (4096, vec![("stop", json!(["<|user|>", "<|observation|>", "</answer>"]))]),
            Profile::AutoGlm => (3000, vec![("top_p", json!(0.85)), ("frequency_penalty", json!(0.2))]),
            // Its reasoning stands after `Thought:`, where the history keeps it.
            Profile::Qwen35 => (4096, vec![("chat_template_kwargs", json!({ "enable_thinking": false }))]),
            Profile::MaiUi => (2048, Vec::new()),
            Profile::UiTars => (1000, Vec::new()),
            _ => (4096, Vec::new()),
        };
        let temperature = self.settings.temperature.unwrap_or(0.0);
        parameters.push(("max_tokens", json!(self.settings.max_tokens.unwrap_or(max_tokens))));
        parameters.push(("temperature", json!(temperature)));
        if temperature > 0.0 {
            // 31 bits, which fit every server's type for a seed.
            parameters.push(("seed", json!((seed ^ (seed >> 33)) & 0x7fff_ffff)));
        }
        parameters
    }
}

impl Policy for Served {
    fn image_side(&self) -> Option<u32> {
        self.prompt.image_side()
    }

    fn screenshots(&self) -> usize {
        self.prompt.profile.screenshots()
    }

    async fn act(&self, turns: &[&Turn]) -> Result<Vec<Decision>, Fault> {
        self.threads.try_map(turns, |turn| self.decide(turn)).map_err(|error| Fault::Policy(error.to_string()))
    }
}
