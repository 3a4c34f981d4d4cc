//! What the architectures share of `config.json` and of the image processor's configuration, as versions 4 and 5 of
//! `transformers` write them. An architecture supplies the defaults for the keys that are left out.

use std::num::{NonZeroU32, NonZeroUsize};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Deserializer};
use serde_json::{Value, json};

use super::read::{ModelFiles, damaged, json, missing, problem, typed};
use crate::Error;

pub const FILE: &str = "config.json";
pub const PROCESSOR: &str = "processor_config.json";
const PREPROCESSOR: &str = "preprocessor_config.json";
pub const ADAPTER_CONFIG: &str = "adapter_config.json";
pub const ADAPTER_WEIGHTS: &str = "adapter_model.safetensors";
/// Beside an adapter or a merged model: the settings that it was trained with.
pub const SETTINGS: &str = "tapwright.json";

/// No model has more layers, or a wider one. A product of two such sizes cannot overflow.
const MAX_SIZE: usize = 1 << 20;

/// Declares a configuration: first its sizes, which must be from 1 to [`MAX_SIZE`], and then its other fields.
macro_rules! config_struct {
    ($name:ident { $($size:ident),*; $($field:ident: $kind:ty),* }) => {
        #[derive(Clone, serde::Deserialize)]
        pub struct $name {
            $(#[serde(deserialize_with = "crate::vlm::files::config::size")] pub $size: usize,)*
            $(pub $field: $kind,)*
        }
    };
}
pub(crate) use config_struct;

config_struct!(TextConfig {
    hidden_size, intermediate_size, num_hidden_layers, num_attention_heads, vocab_size, max_position_embeddings;
    num_key_value_heads: Option<NonZeroUsize>, head_dim: Option<NonZeroUsize>, rms_norm_eps: f32, rope_theta: f32,
    tie_word_embeddings: bool
});

#[derive(Clone, Deserialize)]
pub struct ImageConfig {
    pub image_mean: [f32; 3],
    pub image_std: [f32; 3],
    /// Pillow's number of the filter.
    pub resample: u8,
    pub do_image_splitting: bool,
    /// A length or an area, depending on the architecture.
    #[serde(deserialize_with = "non_zero")]
    pub longest_edge: u32,
    pub shortest_edge: u32,
}

pub fn size<'de, D: Deserializer<'de>>(deserializer: D) -> Result<usize, D::Error> {
    let size = NonZeroUsize::deserialize(deserializer)?.get();
    if size <= MAX_SIZE { Ok(size) } else { Err(serde::de::Error::custom(format!("{size} is no model's size"))) }
}

fn non_zero<'de, D: Deserializer<'de>>(deserializer: D) -> Result<u32, D::Error> {
    Ok(NonZeroU32::deserialize(deserializer)?.get())
}

impl TextConfig {
    pub fn head_dim(&self) -> usize {
        self.head_dim.map_or(self.hidden_size / self.num_attention_heads, usize::from)
    }

    pub fn kv_heads(&self) -> usize {
        self.num_key_value_heads.map_or(self.num_attention_heads, usize::from)
    }

    /// Refuses sizes that contradict each other. `others_fit` is the architecture's verdict on its own sizes.
    pub fn check_sizes(&self, others_fit: bool) -> Result<(), Error> {
        let fits = (1..=MAX_SIZE).contains(&self.head_dim())
            && self.head_dim().is_multiple_of(2)
            && self.num_attention_heads.is_multiple_of(self.kv_heads());
        if fits && others_fit { Ok(()) } else { Err(damaged(FILE, "its sizes do not fit each other")) }
    }
}

/// The whole of `config.json`.
pub struct ConfigFile(pub Value);

impl ConfigFile {
    pub fn read(files: &dyn ModelFiles) -> Result<Self, Error> {
        json(files, FILE)?.map(Self).ok_or_else(|| missing(FILE))
    }

    /// The language model's keys, which version 4 writes at the top level.
    pub fn text(&self) -> &Value {
        if self.0["text_config"].is_object() { &self.0["text_config"] } else { &self.0 }
    }

    fn rope(&self) -> &Value {
        let text = self.text();
        if text["rope_parameters"].is_object() { &text["rope_parameters"] } else { &text["rope_scaling"] }
    }

    /// The type of the stored weights, such as `bfloat16`.
    pub fn dtype(&self) -> Option<&str> {
        [&self.0, self.text()].into_iter().find_map(|keys| keys["dtype"].as_str().or(keys["torch_dtype"].as_str()))
    }

    /// Refuses the options that the shared layers do not implement.
    pub fn check_supported(&self, vision_activation: &str) -> Result<(), Error> {
        let (text, rope, vision) = (self.text(), self.rope(), &self.0["vision_config"]);
        let is_other = |value: &Value, known: &[&str]| value.as_str().is_some_and(|name| !known.contains(&name));
        let unsupported = if !self.0["quantization_config"].is_null() {
            "a model that is stored quantised".to_owned()
        } else if [&rope["rope_type"], &rope["type"]].into_iter().any(|kind| is_other(kind, &["default", "mrope"])) {
            "a model with scaled positions".to_owned()
        } else if text["use_sliding_window"] == true {
            "a language model with a sliding window".to_owned()
        } else if is_other(&text["hidden_act"], &["silu"]) {
            format!("a language model with hidden_act = {}", text["hidden_act"])
        } else if is_other(&vision["hidden_act"], &[vision_activation]) {
            format!("a vision tower with hidden_act = {}", vision["hidden_act"])
        } else {
            return Ok(());
        };
        Err(Error::Unsupported(unsupported))
    }

    /// The keys of the language model and of its RoPE, over `defaults`.
    pub fn text_config<T: DeserializeOwned>(&self, defaults: Value) -> Result<T, Error> {
        let top_level = json!({ "tie_word_embeddings": self.0["tie_word_embeddings"] });
        merged(FILE, defaults, &[self.text(), self.rope(), &top_level])
    }
}

/// The processor's configuration. Another model's would load, and feed the model images unlike those of its training.
pub struct ProcessorFile {
    /// The file that holds the `image_processor` keys.
    pub name: &'static str,
    pub image_processor: Value,
    /// The whole of [`PROCESSOR`], or null.
    pub processor: Value,
}

impl ProcessorFile {
    /// Refuses an image processor whose class does not start with one of `classes`.
    pub fn read(files: &dyn ModelFiles, classes: &[&str]) -> Result<Self, Error> {
        let processor: Value = json(files, PROCESSOR)?.unwrap_or_default();
        let (name, image_processor) = match &processor["image_processor"] {
            nested @ Value::Object(_) => (PROCESSOR, nested.clone()),
            _ => (PREPROCESSOR, json(files, PREPROCESSOR)?.ok_or_else(|| missing(PREPROCESSOR))?),
        };
        match image_processor["image_processor_type"].as_str() {
            Some(class) if !classes.iter().any(|prefix| class.starts_with(prefix)) => {
                Err(problem(name, format_args!("is another model's: {class} does not go with {FILE}")))
            }
            _ => Ok(Self { name, image_processor, processor }),
        }
    }

    /// The image processor's keys, over `defaults`.
    pub fn image_config(&self, defaults: Value) -> Result<ImageConfig, Error> {
        let keys = &self.image_processor;
        let switched_off = ["do_resize", "do_rescale", "do_normalize"].into_iter().find(|key| keys[key] == false);
        let has_other_scale = keys["rescale_factor"].as_f64().is_some_and(|factor| (255.0 * factor - 1.0).abs() > 1e-6);
        if let Some(key) = switched_off.or(has_other_scale.then_some("rescale_factor")) {
            return Err(Error::Unsupported(format!("a processor with {key} = {}", keys[key])));
        }
        let legacy = json!({ "longest_edge": keys["max_pixels"], "shortest_edge": keys["min_pixels"] });
        let config: ImageConfig = merged(self.name, defaults, &[keys, &keys["size"], &legacy])?;
        match config.resample {
            1..=3 => Ok(config),
            other => Err(Error::Unsupported(format!("a model whose pictures take filter {other}"))),
        }
    }
}

/// Refuses a `key` of the processor's `file` that is `stated` with another value than `config.json` needs.
pub fn check_agrees(file: &str, key: &str, stated: &Value, needed: usize) -> Result<(), Error> {
    if stated.is_null() || *stated == needed {
        return Ok(());
    }
    Err(problem(file, format_args!("is another model's: its {key} is {stated}, and {FILE} needs {needed}")))
}

/// `defaults`, overridden by each of `overrides` in turn. A null overrides nothing.
pub fn merged<T: DeserializeOwned>(file: &str, mut defaults: Value, overrides: &[&Value]) -> Result<T, Error> {
    let entries = overrides.iter().filter_map(|keys| keys.as_object()).flatten();
    for (key, value) in entries.filter(|(_, value)| !value.is_null()) {
        defaults[key] = value.clone();
    }
    typed(file, &defaults)
}
