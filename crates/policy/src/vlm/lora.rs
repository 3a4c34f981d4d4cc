//! A new adapter, and an adapter's files.

use burn::module::Param;
use burn::tensor::{Device, Tensor};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use safetensors::Dtype;
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::files::config::{ADAPTER_CONFIG, ADAPTER_WEIGHTS, SETTINGS};
use super::files::peft::{self, Peft};
use super::files::tensors::with_checksum;
use super::files::{ModelFiles, StoredTensor, missing, problem};
use super::memory;
use super::model::Network;
use super::network::{Adapter, LoraPair};
use super::policy::Vlm;
use crate::Error;
use crate::tensors::{upload, values};

/// Every linear layer of the language model's blocks, as a pattern for PEFT.
const TARGET_MODULES: &str = r".*(text_model|language_model|^model)\.layers\.\d+\.(self_attn|mlp)\.\w+_proj";

/// The LoRA settings for fine-tuning a pretrained model.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct LoraConfig {
    /// The rank of a new adapter. A loaded one keeps its own.
    pub rank: usize,
    /// A new adapter's update is scaled by `alpha / rank`.
    pub alpha: f64,
    /// What AdaGRPO measures the KL divergence from.
    pub reference: KlReference,
}

/// The reference model of AdaGRPO's KL penalty. Neither is a second copy of the weights.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum KlReference {
    /// With the adapter off. One that also changes frozen layers, such as the vision tower's, cannot be turned off, and
    /// gets [`KlReference::Start`].
    #[default]
    Base,
    /// With the adapter as the stage found it, which after the supervised stages is the paper's choice.
    Start,
}

impl Default for LoraConfig {
    fn default() -> Self {
        Self { rank: 16, alpha: 32.0, reference: KlReference::Base }
    }
}

impl LoraConfig {
    /// This configuration with the rank and the alpha of the adapter in `files`, if they have one.
    pub fn with_rank_of(&self, files: &dyn ModelFiles) -> Result<Self, Error> {
        let config: serde_json::Value = super::files::json(files, ADAPTER_CONFIG)?.unwrap_or_default();
        let rank = config["r"].as_u64().map_or(self.rank, |rank| rank as usize);
        Ok(Self { rank, alpha: config["lora_alpha"].as_f64().unwrap_or(self.alpha), ..*self })
    }

    /// Finds the first value that cannot work.
    pub fn check(&self) -> Result<(), Error> {
        let refusal = |text: &str| Err(Error::Setting(format!("the setting lora.{text}")));
        match self {
            Self { rank: 0 | 1025.., .. } => refusal("rank must be from 1 to 1024"),
            Self { alpha, .. } if !(alpha.is_finite() && *alpha > 0.0) => refusal("alpha must be above 0"),
            _ => Ok(()),
        }
    }
}

impl Vlm {
    /// Readies the model for training. Unless it has an adapter, it gets one that changes nothing yet.
    ///
    /// `base` becomes the adapter's `base_model_name_or_path`: `OWNER/NAME`, or a path.
    pub fn enable_lora(&mut self, lora: &LoraConfig, base: &str, seed: u64) -> Result<(), Error> {
        lora.check()?;
        let (device, rank) = (self.network.base.backbone.language_model.device.clone(), lora.rank);
        if device == Device::flex() {
            // The weights' transposes, and for the adapter its gradients and the optimiser's state.
            let bytes =
                |(_, [outputs, inputs]): &(_, [usize; 2])| 2 * outputs * inputs + 32 * rank * (outputs + inputs);
            memory::check(
                self.lora_targets.iter().map(bytes).sum::<usize>() as u64,
                " beside its weights, for training",
            )?;
        }
        let peft = self.peft.get_or_insert_with(|| {
            let mut rng = ChaCha8Rng::seed_from_u64(seed);
            let pair = |&(_, [outputs, inputs]): &(_, [usize; 2])| {
                // PEFT's initialisation.
                let bound = (inputs as f32).sqrt().recip();
                let lora_a = upload(
                    (0..rank * inputs).map(|_| rng.random_range(-bound..bound)).collect(),
                    [rank, inputs],
                    &device,
                );
                Some(LoraPair {
                    lora_a: Param::from_tensor(lora_a),
                    lora_b: Param::from_tensor(Tensor::zeros([outputs, rank], &device)),
                })
            };
            let scale = lora.alpha as f32 / rank as f32;
            self.network.adapter = Adapter { pairs: self.lora_targets.iter().map(pair).collect(), scale };
            let config = json!({
                "peft_type": "LORA", "task_type": "CAUSAL_LM", "r": rank, "lora_alpha": lora.alpha, "lora_dropout": 0.0,
                "bias": "none", "target_modules": TARGET_MODULES,
            });
            Peft { config, scale, pairs: Default::default() }
        });
        peft.config["base_model_name_or_path"] = base.into();
        // What is left in `pairs` has gone into the frozen weights. Half of an adapter is a model that nobody trained.
        self.reference_is_base = lora.reference == KlReference::Base && peft.pairs.is_empty();
        match self.network.adapter.pairs.iter().any(Option::is_some) {
            true => Ok(()),
            false => Err(Error::Setting("the adapter leaves the language model as it is; merge it first".to_owned())),
        }
    }

    /// What AdaGRPO measures the KL divergence from, after [`Vlm::enable_lora`].
    pub fn kl_reference(&self) -> KlReference {
        if self.reference_is_base { KlReference::Base } else { KlReference::Start }
    }

    /// The same model with a later checkpoint of its adapter. The two share their base weights, which are not reread.
    pub fn with_adapter(&self, files: &dyn ModelFiles) -> Result<Self, Error> {
        let mut peft = Peft::read(files, self.weight_names)?.ok_or_else(|| missing(ADAPTER_CONFIG))?;
        for (layer, [outputs, inputs]) in &self.lora_targets {
            let fits = |it: &peft::StoredPair| it.lora_b.shape[0] == *outputs && it.lora_a.shape.get(1) == Some(inputs);
            if !peft.pairs.get(layer).is_none_or(fits) {
                return Err(problem(ADAPTER_WEIGHTS, format_args!("does not fit this model at {layer}")));
            }
        }
        let base = self.network.base.clone();
        let adapter = Adapter::take(&mut peft, &self.lora_targets, &base.backbone.language_model.device);
        Ok(Self {
            network: Network { base, adapter },
            settings: self.settings.clone(),
            weight_names: self.weight_names,
            lora_targets: self.lora_targets.clone(),
            peft: Some(peft),
            reference_is_base: self.reference_is_base,
            on_warning: self.on_warning.clone(),
        })
    }

    /// Empty while it has no adapter.
    pub(super) fn adapter_files(&self) -> Vec<(&'static str, Vec<u8>)> {
        let Some(Peft { config, pairs: others, .. }) = &self.peft else { return Vec::new() };
        let stored = |param: &Param<Tensor<2>>| StoredTensor::of(&values(param.val()), param.dims().into(), Dtype::F32);
        let trained = self.lora_targets.iter().zip(&self.network.adapter.pairs).filter_map(|((layer, _), pair)| {
            Some((
                layer,
                peft::StoredPair { lora_a: stored(&pair.as_ref()?.lora_a), lora_b: stored(&pair.as_ref()?.lora_b) },
            ))
        });
        let trained: Vec<_> = trained.collect();
        let tensors = trained.iter().map(|(layer, pair)| (*layer, pair)).chain(others).flat_map(|(layer, pair)| {
            [(peft::LORA_A, &pair.lora_a), (peft::LORA_B, &pair.lora_b)]
                .map(|(suffix, it)| (format!("base_model.model.{layer}{suffix}"), it))
        });
        vec![
            (SETTINGS, self.settings.to_file()),
            (ADAPTER_WEIGHTS, with_checksum(&Vec::from_iter(tensors))),
            (ADAPTER_CONFIG, format!("{config:#}\n").into_bytes()),
        ]
    }
}
