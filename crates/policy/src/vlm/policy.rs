//! A pretrained model as a [`Policy`]: loading it, and batching its turns.

use std::sync::Arc;

use tapwright_agent::{Completion, Decision, Fault, Policy, Prompt, Turn};

use super::constrained_decoding::Grammar;
use super::files::config::ConfigFile;
use super::files::peft::Peft;
use super::files::{ModelFiles, WeightFiles, WeightNames, problem};
use super::generation::{Event, Generator, OnEvent, Sequence};
use super::model::{BaseModel, Network};
use super::network::{Adapter, Backbone, LanguageModel, Loader, Precision};
use super::processor::{ChatTemplate, Processor, TokenizedPrompt, Tokenizer};
use super::settings::Settings;
#[cfg(feature = "native")]
use super::threads::on_all_cores;
use super::{architectures, memory};
use crate::batching::unique;
use crate::{Device, Error};

/// The most tokens in a batch of prompts and their replies, which bounds its KV caches.
const MAX_BATCH_TOKENS: usize = 32_768;

/// A pretrained model as a policy. Its decoding is constrained, so every reply names an action.
#[cfg_attr(not(feature = "native"), expect(dead_code, reason = "a browser saves no adapter"))]
pub struct Vlm {
    pub(super) network: Network,
    pub(super) settings: Settings,
    pub(super) weight_names: &'static WeightNames,
    /// The name and the shape of each layer that training adapts.
    pub(super) lora_targets: Vec<(String, [usize; 2])>,
    /// The adapter's configuration, and its matrices for any other layers.
    pub(super) peft: Option<Peft>,
    /// Whether the reference model for the KL divergence is the model without its adapter.
    pub(super) reference_is_base: bool,
    pub(super) on_warning: Arc<dyn Fn(&str) + Send + Sync>,
}

impl Vlm {
    /// Loads a model, with its adapter if `files` have one. `on_progress` gets the number of tensors read, and their
    /// total. Every check that does not need the weights is made before they are read.
    pub fn load(
        files: &dyn ModelFiles,
        settings: &Settings,
        precision: Precision,
        device: &Device,
        on_progress: &(dyn Fn(usize, usize) + Sync),
    ) -> Result<Self, Error> {
        settings.check()?;
        let config_file = ConfigFile::read(files)?;
        let architecture = architectures::select(&config_file)?;
        let (config, weight_names) = ((architecture.read_config)(&config_file, files)?, &architecture.weight_names);
        let (text, settings, shards) = (config.text(), settings.resolved(files)?, WeightFiles::shards(files)?);
        let stored_bytes = shards.iter().filter_map(|shard| files.size(shard)).sum();
        memory::check_model(text, config_file.dtype(), stored_bytes, precision, device)?;

        let (template, tokenizer) =
            (ChatTemplate::read(files)?, Tokenizer::read(files, text.vocab_size, settings.profile.special_tokens())?);
        let grammar = Grammar::new(
            tokenizer.bytes.clone(),
            &template.before_reply,
            settings.profile,
            settings.max_thought_tokens,
        )?;
        let image_processor = config.image_processor(settings.max_pixels);
        let processor = Processor::new(template, tokenizer, image_processor, &settings, text.max_position_embeddings)?;
        let (mut peft, tensors) = (Peft::read(files, weight_names)?, WeightFiles::open(files, shards, weight_names)?);
        peft.iter().try_for_each(|peft| peft.check(&tensors))?;
        let image_token_id = processor.tokenizer.token_id(processor.image_processor.image_token())?;
        if config_file.0["image_token_id"].as_u64().is_some_and(|id| id != u64::from(image_token_id)) {
            return Err(problem(
                "tokenizer.json",
                "is another model's: its token for pictures is not that of config.json",
            ));
        }

        let loader = Loader::new(tensors, peft.as_ref(), precision, device, on_progress);
        let vision_tower = config.load_vision_tower(&loader, settings.max_pixels)?;
        let backbone = Backbone::new(vision_tower, LanguageModel::load(&loader, text, config.rope())?, image_token_id);
        let lora_targets = loader.lora_targets.into_inner();
        let adapter = peft.as_mut().map(|peft| Adapter::take(peft, &lora_targets, device)).unwrap_or_default();
        let network = Network { base: Arc::new(BaseModel { backbone, processor, grammar }), adapter };
        let on_warning = Arc::new(|_: &str| {});
        Ok(Self { network, settings, weight_names, lora_targets, peft, reference_is_base: true, on_warning })
    }

    /// Sets the callback for prompts that are truncated. It gets the texts of [`Decision::warnings`], in training too.
    pub fn on_warning(&mut self, callback: impl Fn(&str) + Send + Sync + 'static) {
        self.on_warning = Arc::new(callback);
    }

    /// How it is asked.
    pub fn prompt(&self) -> &Prompt {
        &self.network.base.processor.prompt
    }

    /// Decodes greedily, so the same turn always gives the same decision.
    pub async fn decide(&self, turn: &Turn, on_event: &(dyn Fn(Event) + Sync)) -> Result<Decision, Error> {
        Ok(self.decide_all(&[turn], on_event).await?.remove(0))
    }

    async fn decide_all(&self, turns: &[&Turn], on_event: OnEvent<'_>) -> Result<Vec<Decision>, Error> {
        let (prompts, sequences) = on_all_cores(async || self.generate(turns, 0.0, on_event).await).await?;
        let decision = |(sequence, turn): (&Sequence, &&Turn)| self.decision(sequence, &prompts[sequence.prompt], turn);
        Ok(sequences.iter().zip(turns).map(decision).collect())
    }

    /// The unique prompts, each of which is prefilled once, and a sequence for each turn.
    pub(super) async fn generate(
        &self,
        turns: &[&Turn],
        temperature: f32,
        on_event: OnEvent<'_>,
    ) -> Result<(Vec<TokenizedPrompt>, Vec<Sequence>), Error> {
        let mut prompts = turns.iter().map(|turn| self.tokenize(turn)).collect::<Result<Vec<_>, _>>()?;
        let (_, prompt_of) = unique(prompts.iter().map(|prompt| prompt.fingerprint));
        let mut seen = std::collections::HashSet::new();
        prompts.retain(|prompt| seen.insert(prompt.fingerprint));

        let mut lengths: Vec<usize> = prompts.iter().map(|prompt| prompt.tokens.len()).collect();
        prompt_of.iter().for_each(|&prompt| lengths[prompt] += self.settings.max_reply_tokens());
        let (batch_size, mut done) = ((MAX_BATCH_TOKENS / lengths.iter().max().unwrap_or(&1)).max(1), Vec::new());
        for (index, batch) in prompts.chunks(batch_size).enumerate() {
            let in_batch: Vec<usize> = (0..turns.len()).filter(|&turn| prompt_of[turn] / batch_size == index).collect();
            let start = |&turn: &usize| Sequence::new(batch, prompt_of[turn] % batch_size, turns[turn].seed);
            let mut sequences: Vec<_> = in_batch.iter().map(start).collect();
            Generator::prefill(&self.network, batch, on_event).generate(&mut sequences, temperature, on_event).await?;
            done.extend(in_batch.into_iter().zip(sequences));
        }
        done.sort_by_key(|(turn, _)| *turn);
        done.iter_mut().for_each(|(turn, sequence)| sequence.prompt = prompt_of[*turn]);
        Ok((prompts, done.into_iter().map(|(_, sequence)| sequence).collect()))
    }

    pub(super) fn tokenize(&self, turn: &Turn) -> Result<TokenizedPrompt, Error> {
        let prompt = self.network.base.processor.process(turn)?;
        prompt.warnings.iter().for_each(|warning| (self.on_warning)(warning));
        Ok(prompt)
    }

    pub(super) fn decision(&self, sequence: &Sequence, prompt: &TokenizedPrompt, turn: &Turn) -> Decision {
        let completion = Completion::new(self.network.base.grammar.reply(&sequence.grammar_state));
        let mut decision = self.network.base.processor.prompt.decision(&completion, &turn.observation);
        decision.log_probability = sequence.log_probabilities[sequence.grammar_state.thought_tokens..].iter().sum();
        decision.warnings.clone_from(&prompt.warnings);
        decision
    }
}

impl Policy for Vlm {
    fn image_side(&self) -> Option<u32> {
        (!self.settings.text_only).then(|| self.network.base.processor.image_processor.image_side())
    }

    fn screenshots(&self) -> usize {
        self.settings.profile.screenshots()
    }

    async fn act(&self, turns: &[&Turn]) -> Result<Vec<Decision>, Fault> {
        self.decide_all(turns, &|_| {}).await.map_err(|error| Fault::Policy(error.to_string()))
    }
}

/// A browser has one core.
#[cfg(not(feature = "native"))]
async fn on_all_cores<T>(work: impl AsyncFnOnce() -> T) -> T {
    work().await
}
