//! LoRA adapters in PEFT's format.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::Value;

use super::config::{ADAPTER_CONFIG, ADAPTER_WEIGHTS};
use super::read::{ModelFiles, damaged, json, missing, problem, typed};
use super::target_modules;
use super::tensors::{StoredTensor, WeightFiles};
use super::weight_names::WeightNames;
use crate::Error;
use crate::cpu::simd::add_scaled;

pub const LORA_A: &str = ".lora_A.weight";
pub const LORA_B: &str = ".lora_B.weight";

/// Each makes an adapter more than one rank and one scale of plain LoRA.
const VARIANTS: [&str; 7] = [
    "use_dora",
    "rank_pattern",
    "alpha_pattern",
    "modules_to_save",
    "layer_replication",
    "alora_invocation_tokens",
    "trainable_token_indices",
];

pub struct Peft {
    /// The whole of its configuration file.
    pub config: Value,
    pub scale: f32,
    /// By the name of the linear layer.
    pub pairs: BTreeMap<String, StoredPair>,
}

/// The layer's weights change by `scale * lora_b @ lora_a`.
pub struct StoredPair {
    /// `[rank, inputs]`
    pub lora_a: StoredTensor,
    /// `[outputs, rank]`
    pub lora_b: StoredTensor,
}

impl Peft {
    /// `None` if the files hold no adapter.
    pub fn read(files: &dyn ModelFiles, names: &'static WeightNames) -> Result<Option<Self>, Error> {
        #[derive(Deserialize)]
        struct Lora {
            r: std::num::NonZeroUsize,
            lora_alpha: f32,
            #[serde(default)]
            use_rslora: bool,
        }
        let Some(config) = json::<Value>(files, ADAPTER_CONFIG)? else {
            return if files.size(ADAPTER_WEIGHTS).is_some() { Err(missing(ADAPTER_CONFIG)) } else { Ok(None) };
        };
        let is_set = |key: &&str| !["null", "false", "{}", "[]"].contains(&config[key].to_string().as_str());
        if let Some(what) = VARIANTS.into_iter().find(is_set).or((config["peft_type"] != "LORA").then_some("peft_type"))
        {
            return Err(Error::Unsupported(format!("an adapter with {what} = {}", config[what])));
        }
        // These change the model's own weights too, each time that PEFT loads the adapter.
        let start = config["init_lora_weights"].as_str().unwrap_or_default();
        if ["pissa", "olora", "corda", "loftq"].iter().any(|kind| start.to_lowercase().starts_with(kind)) {
            return Err(Error::Unsupported(format!("an adapter with init_lora_weights = {start:?}")));
        }
        let Lora { r: rank, lora_alpha, use_rslora } = typed(ADAPTER_CONFIG, &config)?;
        let scale = lora_alpha / if use_rslora { (rank.get() as f32).sqrt() } else { rank.get() as f32 };

        let (tensors, mut pairs) = (WeightFiles::open(files, [ADAPTER_WEIGHTS.to_owned()], names)?, BTreeMap::new());
        tensors.verify(ADAPTER_WEIGHTS)?;
        for name in tensors.entries.keys() {
            let layer = name.strip_suffix(LORA_A).or(name.strip_suffix(LORA_B));
            let layer = layer.ok_or_else(|| Error::Unsupported(format!("an adapter that holds {name}")))?;
            if !pairs.contains_key(layer) {
                let [lora_a, lora_b] = [LORA_A, LORA_B].map(|suffix| tensors.read(&format!("{layer}{suffix}")));
                let pair = StoredPair { lora_a: lora_a?, lora_b: lora_b? };
                if [pair.lora_a.shape.first(), pair.lora_b.shape.get(1)] != [Some(&rank.get()); 2] {
                    return Err(damaged(
                        ADAPTER_WEIGHTS,
                        format_args!("{layer} has another rank than {ADAPTER_CONFIG} says"),
                    ));
                }
                pairs.insert(layer.to_owned(), pair);
            }
        }
        Ok(Some(Self { config, scale, pairs }))
    }

    /// Refuses an adapter that was made for other weights.
    pub fn check(&self, weights: &WeightFiles) -> Result<(), Error> {
        for (layer, StoredPair { lora_a, lora_b }) in &self.pairs {
            let shape = weights.entries.get(&format!("{layer}.weight")).map(|entry| entry.info.shape.as_slice());
            let fits = match (&*lora_b.shape, &*lora_a.shape) {
                (&[outputs, _], &[_, inputs]) => shape == Some(&[outputs, inputs]),
                _ => false,
            };
            if !fits || layer.ends_with("embed_tokens") {
                let base = self.config["base_model_name_or_path"].as_str().filter(|name| !name.is_empty());
                let base = base.unwrap_or("another model");
                return Err(problem(
                    ADAPTER_WEIGHTS,
                    format_args!("does not fit this model at {layer}; it is for {base}"),
                ));
            }
        }
        target_modules::check(&self.config, &self.pairs.keys().map(String::as_str).collect(), weights)
    }

    /// The weights of `layer` with the adapter's change, as 32-bit floats; `None` if it has none for that layer.
    pub fn merged(&self, layer: &str, weights: &StoredTensor) -> Option<Vec<f32>> {
        let StoredPair { lora_a, lora_b } = self.pairs.get(layer)?;
        let (rank, inputs) = (lora_a.shape[0], lora_a.shape[1]);
        let (mut merged, lora_a, lora_b) = (weights.floats(), lora_a.floats(), lora_b.floats());
        for (row, coefficients) in merged.chunks_mut(inputs).zip(lora_b.chunks(rank)) {
            lora_a
                .chunks(inputs)
                .zip(coefficients)
                .for_each(|(change, coefficient)| add_scaled(row, change, coefficient * self.scale));
        }
        Some(merged)
    }
}
