//! Pretrained vision-language models: SmolVLM and Qwen2.5-VL, from the files of Hugging Face.
//!
//! ```no_run
//! # #[cfg(feature = "native")] {
//! use tapwright_policy::Device;
//! use tapwright_policy::vlm::{Precision, Settings, Source, Vlm};
//!
//! let files = Source::open("hf:HuggingFaceTB/SmolVLM-256M-Instruct".as_ref(), None, |_, _, _| {})?;
//! let model = Vlm::load(&files, &Settings::of(&files)?, Precision::Stored, &Device::flex(), &|_, _| {})?;
//! # }
//! # Ok::<(), tapwright_policy::Error>(())
//! ```

// `files` reads a model and `network` is one. `prompt` turns a turn into tokens, and `writing` makes replies of the
// tokens that `grammar` allows. For a trainer, `teaching` gives their probabilities and `backward` the gradients.
#[cfg(feature = "native")]
mod adapting;
#[cfg(feature = "native")]
mod backward;
#[cfg(feature = "native")]
mod cores;
mod files;
mod grammar;
mod memory;
mod network;
mod ops;
#[cfg(feature = "native")]
mod probe;
mod prompt;
mod settings;
#[cfg(feature = "native")]
mod teaching;
#[cfg(all(test, feature = "native"))]
mod tests;
mod writing;

use std::sync::Arc;

#[cfg(feature = "native")]
pub use adapting::{Lora, Reference};
use burn::module::Module;
#[cfg(feature = "native")]
use cores::on_all_cores;
pub use files::ModelFiles;
use files::Tensors;
use files::config::Config;
use files::peft::Peft;
#[cfg(feature = "native")]
pub use files::{Source, hf_hub_download, merge, rounding_loss};
use grammar::Grammar;
use network::{Adapter, Backbone, Loader};
#[cfg(feature = "native")]
#[doc(hidden)]
pub use probe::Probe;
use prompt::{Asker, Chat, Question, Vocabulary};
use serde::Serialize;
pub use settings::{Precision, Settings};
use tapwright_agent::{Completion, Decision, Fault, Policy, Turn};
use writing::{Draft, Writer};

use crate::batching::distinct;
use crate::{Device, Error};

/// The prompts that are answered together have at most so many tokens with their replies, which bounds their caches.
const TOKENS_AT_ONCE: usize = 32_768;

/// A pretrained model as a policy. It can only give replies that name an action.
#[cfg_attr(not(feature = "native"), expect(dead_code, reason = "a browser saves no adapter"))]
pub struct Vlm {
    network: Network,
    settings: Settings,
    /// The name and the shape of each layer that the adapter can change.
    slots: Vec<(String, [usize; 2])>,
    /// The adapter's configuration, and what it has for other layers.
    peft: Option<Peft>,
    /// Whether reinforcement learning keeps it close to the model without its adapter.
    refers_to_base: bool,
    on_warning: Arc<dyn Fn(&str) + Send + Sync>,
}

/// A model with one state of its adapter. Clones share the model.
#[derive(Module, Debug)]
#[doc(hidden)]
pub struct Network {
    #[module(skip)]
    model: Arc<Model>,
    adapter: Adapter,
}

#[doc(hidden)]
pub struct Model {
    backbone: Backbone,
    asker: Asker,
    grammar: Grammar,
    /// The token that stands for a row of a picture.
    placeholder: u32,
}

/// How far a step has come.
#[derive(Clone, Copy, Debug, Serialize)]
#[serde(tag = "stage", rename_all = "lowercase")]
#[non_exhaustive]
pub enum Event<'a> {
    /// At a picture.
    Looking {
        /// Of `total` parts.
        done: usize,
        /// The parts of this picture.
        total: usize,
    },
    /// The prompt.
    Reading {
        /// Of `total` parts.
        done: usize,
        /// The parts of the prompt.
        total: usize,
    },
    /// The reply has one more token.
    Writing {
        /// All of it so far.
        text: &'a str,
        /// Its length.
        tokens: usize,
    },
}

type OnEvent<'a> = &'a (dyn Fn(Event) + Sync);

impl Vlm {
    /// Loads a model, with its adapter if `files` have one. `on_progress` is told how many tensors are read, and of
    /// how many. All that can be refused without the weights is refused before they are read.
    pub fn load(
        files: &dyn ModelFiles,
        settings: &Settings,
        precision: Precision,
        device: &Device,
        on_progress: &(dyn Fn(usize, usize) + Sync),
    ) -> Result<Self, Error> {
        settings.check()?;
        let config = Config::read(files)?;
        let settings = &settings.resolved(files)?;
        let shards = Tensors::shards(files)?;
        memory::check_model(&config, shards.iter().filter_map(|shard| files.size(shard)).sum(), precision, device)?;
        let (chat, vocabulary) = (Chat::read(files)?, Vocabulary::read(files, config.language.vocab_size)?);
        let grammar = Grammar::new(vocabulary.bytes.clone(), &chat.before_reply, settings)?;
        let mut asker = Asker::new(chat, vocabulary, settings, config.language.max_position_embeddings)?;
        let (mut peft, tensors) = (Peft::read(files)?, Tensors::open(files, shards)?);
        peft.iter().try_for_each(|peft| peft.check(&tensors))?;

        let loader = Loader::new(tensors, peft.as_ref(), precision, device, on_progress);
        let backbone = Backbone::load(&loader, &config, settings.max_pixels)?;
        let (slots, placeholder) =
            (loader.adaptable.into_inner(), asker.vocabulary.token(backbone.vision.placeholder())?);
        if config.image_token.is_some_and(|token| token != u64::from(placeholder)) {
            return Err(files::problem(
                "tokenizer.json",
                "is another model's: its token for pictures is not that of config.json",
            ));
        }
        asker.prompt.grid = backbone.vision.patch_grid();
        let adapter = peft.as_mut().map(|peft| Adapter::take(peft, &slots, device)).unwrap_or_default();
        let network = Network { model: Arc::new(Model { backbone, asker, grammar, placeholder }), adapter };
        Ok(Self {
            network,
            settings: settings.clone(),
            slots,
            peft,
            refers_to_base: true,
            on_warning: Arc::new(|_| {}),
        })
    }

    /// `tell` hears what each prompt leaves out, as [`Decision::warnings`] has it, and in training too.
    pub fn on_warning(&mut self, tell: impl Fn(&str) + Send + Sync + 'static) {
        self.on_warning = Arc::new(tell);
    }

    /// Chooses the likeliest token each time. The same turn always gives the same decision.
    pub async fn decide(&self, turn: &Turn, on_event: &(dyn Fn(Event) + Sync)) -> Result<Decision, Error> {
        Ok(self.decide_all(&[turn], on_event).await?.remove(0))
    }

    async fn decide_all(&self, turns: &[&Turn], on_event: OnEvent<'_>) -> Result<Vec<Decision>, Error> {
        let (questions, drafts) = on_all_cores(async || self.write(turns, 0.0, on_event).await).await?;
        Ok(drafts
            .iter()
            .zip(turns)
            .map(|(draft, turn)| self.decision(draft, &questions[draft.question], turn))
            .collect())
    }

    /// The questions that differ, each of which is read once, and a reply for each turn.
    async fn write(
        &self,
        turns: &[&Turn],
        temperature: f32,
        on_event: OnEvent<'_>,
    ) -> Result<(Vec<Question>, Vec<Draft>), Error> {
        let mut questions = turns.iter().map(|turn| self.question(turn)).collect::<Result<Vec<_>, _>>()?;
        let (_, places) = distinct(questions.iter().map(|question| question.fingerprint));
        let mut seen = std::collections::HashSet::new();
        questions.retain(|question| seen.insert(question.fingerprint));

        let mut lengths: Vec<usize> = questions.iter().map(|question| question.tokens.len()).collect();
        places.iter().for_each(|&place| lengths[place] += self.settings.longest_reply());
        let (at_once, mut written) = ((TOKENS_AT_ONCE / lengths.iter().max().unwrap_or(&1)).max(1), Vec::new());
        for (batch, some) in questions.chunks(at_once).enumerate() {
            let own: Vec<usize> = (0..turns.len()).filter(|&turn| places[turn] / at_once == batch).collect();
            let mut drafts: Vec<_> = own
                .iter()
                .map(|&turn| Draft::new(places[turn] % at_once, &questions[places[turn]], turns[turn].chance))
                .collect();
            Writer::read(&self.network, &Vec::from_iter(some), on_event)
                .write(&mut drafts, temperature, on_event)
                .await?;
            written.extend(own.into_iter().zip(drafts));
        }
        written.sort_by_key(|(turn, _)| *turn);
        written.iter_mut().for_each(|(turn, draft)| draft.question = places[*turn]);
        Ok((questions, written.into_iter().map(|(_, draft)| draft).collect()))
    }

    fn question(&self, turn: &Turn) -> Result<Question, Error> {
        let question = self.network.model.asker.question(turn, &*self.network.model.backbone.vision)?;
        question.warnings.iter().for_each(|warning| (self.on_warning)(warning));
        Ok(question)
    }

    fn decision(&self, draft: &Draft, question: &Question, turn: &Turn) -> Decision {
        let completion = Completion::new(draft.cursor.reply());
        let mut decision = self.network.model.asker.prompt.decision(&completion, &turn.observation);
        decision.log_probability = draft.log_probabilities[draft.cursor.thought_tokens..].iter().sum();
        decision.warnings.clone_from(&question.warnings);
        decision
    }
}

impl Policy for Vlm {
    fn picture_side(&self) -> Option<u32> {
        (!self.settings.text_only).then(|| self.network.model.backbone.vision.picture_side())
    }

    async fn act(&self, turns: &[&Turn]) -> Result<Vec<Decision>, Fault> {
        self.decide_all(turns, &|_| {}).await.map_err(|error| Fault::Policy(error.to_string()))
    }
}

impl std::fmt::Debug for Model {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Model").finish_non_exhaustive()
    }
}

/// A browser has one.
#[cfg(not(feature = "native"))]
async fn on_all_cores<T>(work: impl AsyncFnOnce() -> T) -> T {
    work().await
}
