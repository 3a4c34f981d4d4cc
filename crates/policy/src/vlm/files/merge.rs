//! Writes a model with its adapter added into its weights.

use std::fs;
use std::path::Path;

use safetensors::Dtype;
use serde_json::Value;

use super::config::{self, Config};
use super::peft::{self, Peft};
use super::tensors::{INDEX, WHOLE};
use super::{ModelFiles, Stored, Tensors, json, problem, read};
use crate::Error;
use crate::vlm::{Settings, memory, settings};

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
    Config::read(files)?;
    let adapter =
        Peft::read(files)?.ok_or_else(|| problem(peft::CONFIG, "is missing, so there is nothing to merge"))?;
    // Without its adapter, the model could otherwise be taken for an untuned one.
    let asked_with = Settings::of(files)?.resolved(files)?.to_file();
    let shards = Tensors::shards(files)?;
    let largest = shards.iter().filter_map(|shard| files.size(shard)).max().unwrap_or(0);
    memory::check(largest * if as_f32 { 3 } else { 2 }, "")?;
    let tensors = Tensors::open(files, shards.clone())?;
    adapter.check(&tensors)?;
    let unwritten =
        |name: &str, cause: &dyn std::fmt::Display| problem(name, format_args!("cannot be written: {cause}"));
    let write = |name: &str, bytes: &[u8]| fs::write(out.join(name), bytes).map_err(|cause| unwritten(name, &cause));

    let (mut done, mut bytes) = (0, 0);
    for shard in &shards {
        let mut merged = Vec::new();
        for (name, entry) in tensors.entries.iter().filter(|(_, entry)| entry.file == *shard) {
            on_progress(done, tensors.entries.len());
            let stored = tensors.read(name)?;
            let changed = name.strip_suffix(".weight").and_then(|layer| adapter.merged(layer, &stored));
            let stored = match changed.or_else(|| as_f32.then(|| stored.floats())) {
                Some(values) => Stored::of(&values, stored.shape, if as_f32 { Dtype::F32 } else { stored.kind }),
                None => stored,
            };
            (done, bytes) = (done + 1, bytes + stored.bytes.len());
            merged.push((&entry.name, stored));
        }
        let (views, format) = (merged.iter().map(|(name, stored)| (name, stored)), [("format".into(), "pt".into())]);
        safetensors::serialize_to_file(views, Some(format.into()), &out.join(shard))
            .map_err(|it| unwritten(shard, &it))?;
    }

    for (name, size) in COPIED.iter().filter_map(|name| Some((name, files.size(name)?))) {
        write(name, &read(files, name, 0..size)?)?;
    }
    write(settings::FILE, &asked_with)?;
    if let Some(mut index) = json::<Value>(files, INDEX)?.filter(|_| !shards.contains(WHOLE)) {
        index["metadata"] = serde_json::json!({ "total_size": bytes });
        write(INDEX, format!("{index:#}").as_bytes())?;
    }
    // This comes last, since it is what makes a folder a model.
    let mut config: Value = json(files, config::FILE)?.unwrap_or_default();
    if as_f32 {
        state_f32(&mut config);
    }
    write(config::FILE, format!("{config:#}").as_bytes())
}

/// How far weights in the model's own type would be from the merged ones, as a share of the adapter's change.
pub fn rounding_loss(files: &dyn ModelFiles) -> Result<f64, Error> {
    let Some(adapter) = Peft::read(files)? else { return Ok(0.0) };
    let tensors = Tensors::open(files, Tensors::shards(files)?)?;
    adapter.check(&tensors)?;
    let squares =
        |one: &[f32], other: &[f32]| one.iter().zip(other).map(|(a, b)| f64::from(a - b).powi(2)).sum::<f64>();
    let (mut lost, mut change) = (0.0, 0.0);
    for layer in adapter.pairs.keys() {
        let stored = tensors.read(&format!("{layer}.weight"))?;
        let merged = adapter.merged(layer, &stored).unwrap_or_default();
        change += squares(&merged, &stored.floats());
        lost += squares(&merged, &Stored::of(&merged, stored.shape, stored.kind).floats());
    }
    Ok(if change > 0.0 { (lost / change).sqrt() } else { 0.0 })
}

fn state_f32(config: &mut Value) {
    for (key, value) in config.as_object_mut().into_iter().flatten() {
        match key.as_str() {
            "dtype" | "torch_dtype" if value.is_string() => *value = "float32".into(),
            _ => state_f32(value),
        }
    }
}
