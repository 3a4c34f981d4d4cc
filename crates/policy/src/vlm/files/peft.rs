//! LoRA adapters in PEFT's format.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::Value;

use super::{ModelFiles, Stored, Tensors, damaged, json, missing, problem, typed};
use crate::Error;
use crate::cpu::simd::add_scaled;

pub const CONFIG: &str = "adapter_config.json";
pub const WEIGHTS: &str = "adapter_model.safetensors";
pub const DOWN: &str = ".lora_A.weight";
pub const UP: &str = ".lora_B.weight";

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
    pub pairs: BTreeMap<String, Pair>,
}

/// The layer's weights change by `scale * up * down`.
pub struct Pair {
    /// `[rank, inputs]`
    pub down: Stored,
    /// `[outputs, rank]`
    pub up: Stored,
}

impl Peft {
    /// `None` if the files hold no adapter.
    pub fn read(files: &dyn ModelFiles) -> Result<Option<Self>, Error> {
        #[derive(Deserialize)]
        struct Lora {
            r: std::num::NonZeroUsize,
            lora_alpha: f32,
            #[serde(default)]
            use_rslora: bool,
        }
        let Some(config) = json::<Value>(files, CONFIG)? else {
            return if files.size(WEIGHTS).is_some() { Err(missing(CONFIG)) } else { Ok(None) };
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
        let Lora { r: rank, lora_alpha, use_rslora } = typed(CONFIG, &config)?;
        let scale = lora_alpha / if use_rslora { (rank.get() as f32).sqrt() } else { rank.get() as f32 };

        let (tensors, mut pairs) = (Tensors::open(files, [WEIGHTS.to_owned()])?, BTreeMap::new());
        tensors.verify(WEIGHTS)?;
        for name in tensors.entries.keys() {
            let layer = name.strip_suffix(DOWN).or(name.strip_suffix(UP));
            let layer = layer.ok_or_else(|| Error::Unsupported(format!("an adapter that holds {name}")))?;
            if !pairs.contains_key(layer) {
                let [down, up] = [DOWN, UP].map(|half| tensors.read(&format!("{layer}{half}")));
                let pair = Pair { down: down?, up: up? };
                if [pair.down.shape.first(), pair.up.shape.get(1)] != [Some(&rank.get()); 2] {
                    return Err(damaged(WEIGHTS, format_args!("{layer} has another rank than {CONFIG} says")));
                }
                pairs.insert(layer.to_owned(), pair);
            }
        }
        Ok(Some(Self { config, scale, pairs }))
    }

    /// Refuses an adapter that was made for other weights.
    pub fn check(&self, weights: &Tensors) -> Result<(), Error> {
        for (layer, Pair { down, up }) in &self.pairs {
            let shape = weights.entries.get(&format!("{layer}.weight")).map(|entry| entry.info.shape.as_slice());
            let fits = matches!((&*up.shape, &*down.shape), (&[outputs, _], &[_, inputs]) if shape == Some(&[outputs, inputs]));
            if !fits || layer.ends_with("embed_tokens") {
                let base = self.config["base_model_name_or_path"].as_str().filter(|name| !name.is_empty());
                let base = base.unwrap_or("another model");
                return Err(problem(WEIGHTS, format_args!("does not fit this model at {layer}; it is for {base}")));
            }
        }
        super::targets::check(self, weights)
    }

    /// The weights of `layer` with the adapter's change, as 32-bit floats; `None` if it has none for that layer.
    pub fn merged(&self, layer: &str, weights: &Stored) -> Option<Vec<f32>> {
        let Pair { down, up } = self.pairs.get(layer)?;
        let (rank, inputs) = (down.shape[0], down.shape[1]);
        let (mut merged, down, up) = (weights.floats(), down.floats(), up.floats());
        for (row, shares) in merged.chunks_mut(inputs).zip(up.chunks(rank)) {
            down.chunks(inputs).zip(shares).for_each(|(change, share)| add_scaled(row, change, share * self.scale));
        }
        Some(merged)
    }
}
