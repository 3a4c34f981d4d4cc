//! Writes a model with its adapter added into its weights.

use std::fs;
use std::path::Path;

use safetensors::Dtype;
use serde_json::Value;

use super::files::config::{self, ADAPTER_CONFIG, ConfigFile, SETTINGS};
use super::files::peft::Peft;
use super::files::tensors::{INDEX, SINGLE_FILE};
use super::files::{ModelFiles, StoredTensor, WeightFiles, json, problem, read};
use super::settings::Settings;
use super::{architectures, memory};
use crate::Error;

/// What `transformers` reads beside the weights and the configuration.
const COPIED: [&str; 12] = [
    "added_tokens.json",
    "chat_template.jinja",
    "chat_template.json",
    "generation_config.json",
    "merges.txt",
    "preprocessor_config.json",
    "processor_config.json",
    "special_tokens_map.json",
    "tokenizer.json",
    "tokenizer_config.json",
    "video_preprocessor_config.json",
    "vocab.json",
];

/// Writes a whole model into the folder `out`, shard by shard. Its weights keep their type unless `as_f32` is set.
///
/// `on_progress` is told how many tensors are done, and of how many.
pub fn merge(
    files: &dyn ModelFiles,
    out: &Path,
    as_f32: bool,
    on_progress: &dyn Fn(usize, usize),
) -> Result<(), Error> {
    let config = ConfigFile::read(files)?;
    let architecture = architectures::select(&config)?;
    (architecture.read_config)(&config, files)?;
    let names = &architecture.weight_names;
    let adapter =
        Peft::read(files, names)?.ok_or_else(|| problem(ADAPTER_CONFIG, "is missing, so there is nothing to merge"))?;
    // Without its adapter, the model could otherwise be taken for an untuned one.
    let settings = Settings::of(files)?.resolved(files)?.to_file();
    let shards = WeightFiles::shards(files)?;
    let largest = shards.iter().filter_map(|shard| files.size(shard)).max().unwrap_or(0);
    memory::check(largest * if as_f32 { 3 } else { 2 }, "")?;
    let tensors = WeightFiles::open(files, shards.clone(), names)?;
    adapter.check(&tensors)?;
    let write_error =
        |name: &str, cause: &dyn std::fmt::Display| problem(name, format_args!("cannot be written: {cause}"));
    let write = |name: &str, bytes: &[u8]| fs::write(out.join(name), bytes).map_err(|cause| write_error(name, &cause));

    let (mut done, mut bytes) = (0, 0);
    for shard in &shards {
        let mut merged = Vec::new();
        for (name, entry) in tensors.entries.iter().filter(|(_, entry)| entry.file == *shard) {
            on_progress(done, tensors.entries.len());
            let stored = tensors.read(name)?;
            let changed = name.strip_suffix(".weight").and_then(|layer| adapter.merged(layer, &stored));
            let stored = match changed.or_else(|| as_f32.then(|| stored.floats())) {
                Some(values) => StoredTensor::of(&values, stored.shape, if as_f32 { Dtype::F32 } else { stored.dtype }),
                None => stored,
            };
            (done, bytes) = (done + 1, bytes + stored.bytes.len());
            merged.push((&entry.name, stored));
        }
        let (views, format) = (merged.iter().map(|(name, stored)| (name, stored)), [("format".into(), "pt".into())]);
        safetensors::serialize_to_file(views, Some(format.into()), &out.join(shard))
            .map_err(|it| write_error(shard, &it))?;
    }

    for (name, size) in COPIED.iter().filter_map(|name| Some((name, files.size(name)?))) {
        write(name, &read(files, name, 0..size)?)?;
    }
    write(SETTINGS, &settings)?;
    if let Some(mut index) = json::<Value>(files, INDEX)?.filter(|_| !shards.contains(SINGLE_FILE)) {
        index["metadata"] = serde_json::json!({ "total_size": bytes });
        write(INDEX, format!("{index:#}").as_bytes())?;
    }
    // This comes last, since it is what makes a folder a model.
    let ConfigFile(mut config) = config;
    if as_f32 {
        set_dtype_to_f32(&mut config);
    }
    write(config::FILE, format!("{config:#}").as_bytes())
}

/// The error of rounding the merged weights to the model's own dtype, relative to the size of the adapter's update.
pub fn rounding_loss(files: &dyn ModelFiles) -> Result<f64, Error> {
    let names = &architectures::select(&ConfigFile::read(files)?)?.weight_names;
    let Some(adapter) = Peft::read(files, names)? else { return Ok(0.0) };
    let tensors = WeightFiles::open(files, WeightFiles::shards(files)?, names)?;
    adapter.check(&tensors)?;
    let squares =
        |one: &[f32], other: &[f32]| one.iter().zip(other).map(|(a, b)| f64::from(a - b).powi(2)).sum::<f64>();
    let (mut lost, mut change) = (0.0, 0.0);
    for layer in adapter.pairs.keys() {
        let stored = tensors.read(&format!("{layer}.weight"))?;
        let merged = adapter.merged(layer, &stored).unwrap_or_default();
        change += squares(&merged, &stored.floats());
        lost += squares(&merged, &StoredTensor::of(&merged, stored.shape, stored.dtype).floats());
    }
    Ok(if change > 0.0 { (lost / change).sqrt() } else { 0.0 })
}

fn set_dtype_to_f32(config: &mut Value) {
    for (key, value) in config.as_object_mut().into_iter().flatten() {
        match key.as_str() {
            "dtype" | "torch_dtype" if value.is_string() => *value = "float32".into(),
            _ => set_dtype_to_f32(value),
        }
    }
}
