//! `config.json` and the picture processor's settings, as versions 4 and 5 of `transformers` write them.
//!
//! A key that is left out has the default of `transformers`.

use std::num::NonZeroUsize;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Deserializer};
use serde_json::{Value, json};

use super::{ModelFiles, damaged, json, missing, problem, typed};
use crate::Error;

pub const FILE: &str = "config.json";
const PROCESSOR: &str = "preprocessor_config.json";
const NESTED_PROCESSOR: &str = "processor_config.json";
/// No model has more layers, or a wider one. A product of two such sizes cannot overflow.
const LARGEST_SIZE: usize = 1 << 20;

pub struct Config {
    pub language: Language,
    pub vision: Vision,
    pub pictures: Pictures,
    /// The token that stands for a row of a picture, if the file says.
    pub image_token: Option<u64>,
    pub is_bf16: bool,
    pub is_f32: bool,
}

#[derive(Clone)]
pub enum Vision {
    SmolVlm(Siglip),
    Qwen(QwenVision),
}

macro_rules! sizes {
    ($name:ident { $($size:ident),*; $($(#[$note:meta])* $field:ident: $kind:ty),* }) => {
        #[derive(Clone, Deserialize)]
        pub struct $name {
            $(#[serde(deserialize_with = "size")] pub $size: usize,)*
            $($(#[$note])* pub $field: $kind,)*
        }
    };
}

sizes!(Language {
    hidden_size, intermediate_size, num_hidden_layers, num_attention_heads, vocab_size, max_position_embeddings;
    num_key_value_heads: Option<NonZeroUsize>, head_dim: Option<NonZeroUsize>, rms_norm_eps: f32, rope_theta: f32,
    tie_word_embeddings: bool,
    /// How many of a head's angles follow time, the row and the column. Empty if positions are one number.
    #[serde(default)] mrope_section: Vec<usize>
});

sizes!(Siglip {
    hidden_size, intermediate_size, num_hidden_layers, num_attention_heads, image_size, patch_size, scale_factor;
    layer_norm_eps: f32
});

sizes!(QwenVision {
    hidden_size, intermediate_size, depth, num_heads, patch_size, spatial_merge_size, temporal_patch_size, window_size;
    fullatt_block_indexes: Vec<usize>
});

#[derive(Clone, Deserialize)]
pub struct Pictures {
    pub image_mean: [f32; 3],
    pub image_std: [f32; 3],
    /// Pillow's number of the filter.
    pub resample: u8,
    pub do_image_splitting: bool,
    /// For SmolVLM a length, and for Qwen2.5-VL an area.
    #[serde(deserialize_with = "area")]
    pub longest_edge: u32,
    pub shortest_edge: u32,
}

fn size<'de, D: Deserializer<'de>>(deserializer: D) -> Result<usize, D::Error> {
    let size = NonZeroUsize::deserialize(deserializer)?.get();
    if size <= LARGEST_SIZE { Ok(size) } else { Err(serde::de::Error::custom(format!("{size} is no model's size"))) }
}

fn area<'de, D: Deserializer<'de>>(deserializer: D) -> Result<u32, D::Error> {
    Ok(std::num::NonZeroU32::deserialize(deserializer)?.get())
}

impl Language {
    pub fn head_size(&self) -> usize {
        self.head_dim.map_or(self.hidden_size / self.num_attention_heads, usize::from)
    }

    pub fn key_heads(&self) -> usize {
        self.num_key_value_heads.map_or(self.num_attention_heads, usize::from)
    }
}

impl Config {
    pub fn read(files: &dyn ModelFiles) -> Result<Self, Error> {
        let all: Value = json(files, FILE)?.ok_or_else(|| missing(FILE))?;
        let text = if all["text_config"].is_object() { &all["text_config"] } else { &all };
        let rope = if text["rope_parameters"].is_object() { &text["rope_parameters"] } else { &text["rope_scaling"] };
        let is_qwen = check_kind(&all, text, rope)?;

        let own = json!({ "tie_word_embeddings": all["tie_word_embeddings"], "scale_factor": all["scale_factor"] });
        let (language, vision, pictures) = defaults(is_qwen);
        let language: Language = layered(FILE, language, &[text, rope, &own])?;
        let vision = match is_qwen {
            true => Vision::Qwen(layered(FILE, vision, &[&all["vision_config"]])?),
            false => Vision::SmolVlm(layered(FILE, vision, &[&all["vision_config"], &own])?),
        };
        check_sizes(&language, &vision)?;

        let around: Value = json(files, NESTED_PROCESSOR)?.unwrap_or_default();
        let (file, processor) = match &around["image_processor"] {
            nested @ Value::Object(_) => (NESTED_PROCESSOR, nested.clone()),
            _ => (PROCESSOR, json(files, PROCESSOR)?.ok_or_else(|| missing(PROCESSOR))?),
        };
        check_processor(file, &processor, &around, &vision)?;
        let older = json!({ "longest_edge": processor["max_pixels"], "shortest_edge": processor["min_pixels"] });
        let pictures: Pictures = layered(file, pictures, &[&processor, &processor["size"], &older])?;
        if ![1, 2, 3].contains(&pictures.resample) {
            return Err(Error::Unsupported(format!("a model whose pictures take filter {}", pictures.resample)));
        }
        let kind = [&all, text].into_iter().find_map(|it| it["dtype"].as_str().or(it["torch_dtype"].as_str()));
        let image_token = all["image_token_id"].as_u64();
        Ok(Self {
            language,
            vision,
            pictures,
            image_token,
            is_bf16: kind == Some("bfloat16"),
            is_f32: kind == Some("float32"),
        })
    }
}

pub fn is_qwen(files: &dyn ModelFiles) -> Result<bool, Error> {
    Ok(json::<Value>(files, FILE)?.is_some_and(|all| all["model_type"] == "qwen2_5_vl"))
}

/// Whether the model is a Qwen2.5-VL, and not a SmolVLM. Any other is refused.
fn check_kind(all: &Value, text: &Value, rope: &Value) -> Result<bool, Error> {
    let kind = all["model_type"].as_str().ok_or_else(|| damaged(FILE, "it has no model_type"))?;
    let is_other = |value: &Value, known: &[&str]| value.as_str().is_some_and(|name| !known.contains(&name));
    let vision_activation = if kind == "idefics3" { "gelu_pytorch_tanh" } else { "silu" };
    let refused = if kind == "smolvlm" {
        "SmolVLM2".to_owned()
    } else if !["idefics3", "qwen2_5_vl"].contains(&kind) {
        format!("the architecture {kind}, which is neither SmolVLM's (idefics3) nor Qwen2.5-VL's (qwen2_5_vl),")
    } else if !all["quantization_config"].is_null() {
        "a model that is stored quantised".to_owned()
    } else if kind == "idefics3" && is_other(&text["model_type"], &["llama"]) {
        format!("the language model {}", text["model_type"])
    } else if [&rope["rope_type"], &rope["type"]].into_iter().any(|kind| is_other(kind, &["default", "mrope"])) {
        "a model with scaled positions".to_owned()
    } else if text["use_sliding_window"] == true {
        "a language model with a sliding window".to_owned()
    } else if is_other(&text["hidden_act"], &["silu"]) {
        format!("a language model with hidden_act = {}", text["hidden_act"])
    } else if is_other(&all["vision_config"]["hidden_act"], &[vision_activation]) {
        format!("a vision tower with hidden_act = {}", all["vision_config"]["hidden_act"])
    } else {
        return Ok(kind == "qwen2_5_vl");
    };
    Err(Error::Unsupported(refused))
}

fn check_sizes(language: &Language, vision: &Vision) -> Result<(), Error> {
    let (head, sections) = (language.head_size(), &language.mrope_section);
    let language_fits = (1..=LARGEST_SIZE).contains(&head)
        && head.is_multiple_of(2)
        && language.num_attention_heads.is_multiple_of(language.key_heads());
    let vision_fits = match vision {
        Vision::SmolVlm(it) => {
            it.hidden_size.is_multiple_of(it.num_attention_heads)
                && it.image_size.is_multiple_of(it.patch_size * it.scale_factor)
        }
        Vision::Qwen(it) => {
            it.hidden_size.is_multiple_of(4 * it.num_heads)
                && it.window_size >= it.patch_size * it.spatial_merge_size
                && sections.len() == 3
                && sections.iter().try_fold(head / 2, |left, &section| left.checked_sub(section)) == Some(0)
        }
    };
    if language_fits && vision_fits { Ok(()) } else { Err(damaged(FILE, "its sizes do not fit each other")) }
}

/// Another model's processor would load, and show the model pictures that it was not trained on.
fn check_processor(file: &str, processor: &Value, around: &Value, vision: &Vision) -> Result<(), Error> {
    let (families, sizes): (&[_], _) = match vision {
        Vision::SmolVlm(it) => (
            &["Idefics3", "SmolVLM"],
            vec![
                (file, "max_image_size", &processor["max_image_size"]["longest_edge"], it.image_size),
                (
                    NESTED_PROCESSOR,
                    "image_seq_len",
                    &around["image_seq_len"],
                    (it.image_size / it.patch_size / it.scale_factor).pow(2),
                ),
            ],
        ),
        Vision::Qwen(it) => (
            &["Qwen2"],
            vec![
                (file, "patch_size", &processor["patch_size"], it.patch_size),
                (file, "merge_size", &processor["merge_size"], it.spatial_merge_size),
                (file, "temporal_patch_size", &processor["temporal_patch_size"], it.temporal_patch_size),
            ],
        ),
    };
    let kind = processor["image_processor_type"].as_str();
    if let Some(kind) = kind.filter(|kind| !families.iter().any(|family| kind.starts_with(family))) {
        return Err(problem(file, format_args!("is another model's: {kind} does not go with {FILE}")));
    }
    if let Some((file, key, given, own)) =
        sizes.into_iter().find(|(.., given, own)| !given.is_null() && **given != *own)
    {
        return Err(problem(file, format_args!("is another model's: its {key} is {given}, and {FILE} needs {own}")));
    }
    let is_off = |key: &&str| processor[key] == false;
    let has_other_scale = processor["rescale_factor"].as_f64().is_some_and(|it| (255.0 * it - 1.0).abs() > 1e-6);
    match ["do_resize", "do_rescale", "do_normalize"]
        .into_iter()
        .find(is_off)
        .or(has_other_scale.then_some("rescale_factor"))
    {
        Some(key) => Err(Error::Unsupported(format!("a processor with {key} = {}", processor[key]))),
        None => Ok(()),
    }
}

/// Of the language model, the vision tower and the picture processor.
fn defaults(is_qwen: bool) -> (Value, Value, Value) {
    match is_qwen {
        true => (
            json!({ "max_position_embeddings": 32768, "rms_norm_eps": 1e-5, "rope_theta": 1e6, "tie_word_embeddings": false }),
            json!({
                "depth": 32, "hidden_size": 3584, "intermediate_size": 3420, "num_heads": 16, "patch_size": 14,
                "spatial_merge_size": 2, "temporal_patch_size": 2, "window_size": 112,
                "fullatt_block_indexes": [7, 15, 23, 31],
            }),
            json!({ "resample": 3, "do_image_splitting": false, "shortest_edge": 56 * 56, "longest_edge": 28 * 28 * 1280 }),
        ),
        false => (
            json!({
                "hidden_size": 4096, "intermediate_size": 11008, "num_hidden_layers": 32, "num_attention_heads": 32,
                "max_position_embeddings": 2048, "rms_norm_eps": 1e-6, "rope_theta": 1e4, "tie_word_embeddings": false,
            }),
            json!({
                "hidden_size": 1152, "intermediate_size": 3072, "num_hidden_layers": 12, "num_attention_heads": 16,
                "image_size": 224, "patch_size": 32, "scale_factor": 2, "layer_norm_eps": 1e-6,
            }),
            json!({ "resample": 1, "do_image_splitting": true, "shortest_edge": 0, "longest_edge": 4 * 364 }),
        ),
    }
}

/// `values` with those of each of `layers` over them. A null changes nothing.
fn layered<T: DeserializeOwned>(file: &str, mut values: Value, layers: &[&Value]) -> Result<T, Error> {
    for (key, value) in layers.iter().filter_map(|layer| layer.as_object()).flatten().filter(|it| !it.1.is_null()) {
        values[key] = value.clone();
    }
    typed(file, &values)
}
