//! A result's provenance: all that decides it. Work is only resumed with the same provenance.
//!
//! It is stored in files that are passed around, so it holds no key, and paths and addresses only as hashes.

use std::time::UNIX_EPOCH;

use anyhow::{Context, Result};
use rayon::prelude::*;
use serde_json::Value;
use tapwright_data::Provenance;
use tapwright_policy::vlm::{ModelFiles, Source};
use tapwright_queue::checksum;
use tapwright_served::{Endpoint, Served};

use crate::hooks::Hooks;
use crate::policy::{PolicyConfig, PolicySpec, served};

/// Says where and when a pretrained model's files were last changed. While it stays the same they are not read again.
/// It is never compared.
const STAMP: &str = "weights stamp";
const WEIGHTS: &str = "weights";
/// They decide which tasks an evaluation has.
pub const TASK_FLAGS: [&str; 8] =
    ["--split", "--template", "--apps", "--tasks", "--seed", "--validation", "--needs-pixels", "--language"];
const CHUNK_BYTES: u64 = 8 << 20;

/// Leaves out what is unset, so that a setting which is added later does not change the provenance.
pub fn of(entries: impl IntoIterator<Item = (impl Into<String>, Value)>) -> Provenance {
    let set = entries.into_iter().filter(|(_, value)| !matches!(value, Value::Null | Value::Bool(false)));
    set.map(|(name, value)| (name.into(), value)).collect()
}

/// The first 64 bits of SHA-256.
pub fn hash(bytes: impl AsRef<[u8]>) -> Value {
    checksum(bytes.as_ref())[..16].into()
}

/// The same however an editor ends its lines.
pub fn hash_of_text(text: &str) -> Value {
    hash(Vec::from_iter(text.trim_end().lines()).join("\n"))
}

/// A served model's name and its server. Two servers may well give one name to different weights.
fn endpoint(address: &str) -> Result<Endpoint> {
    served::endpoint(address.as_ref())?.context("a served model is written openai:URL#MODEL")
}

fn served_model(endpoint: &Endpoint) -> [Value; 2] {
    [endpoint.model().into(), hash(endpoint.server())]
}

pub fn of_judge(address: Option<&str>) -> Result<Provenance> {
    let judge = address.map(endpoint).transpose()?.as_ref().map(served_model).unwrap_or_default();
    Ok(of(["--judge", "judge's server"].into_iter().zip(judge)))
}

/// No pretrained model is loaded, and no served one is asked. `earlier` may spare reading gigabytes.
pub fn of_policy(config: &PolicyConfig, earlier: Option<&Provenance>, hooks: &Hooks) -> Result<Provenance> {
    if let Some(policy) = &config.custom {
        return Ok(policy.provenance(config.public_name()));
    }
    let (spec, files) = config.spec(hooks)?;
    // Without the headers, which change with the format's version.
    let content = |(name, bytes): &(&str, Vec<u8>)| {
        let header = bytes.first_chunk().filter(|_| name.ends_with(".safetensors")).map(|it| u64::from_le_bytes(*it));
        checksum(header.and_then(|length| bytes.get(8..)?.get(length as usize..)).unwrap_or(bytes))
    };
    let files = if files.is_empty() { Value::Null } else { hash(String::from_iter(files.iter().map(content))) };
    let (mut policy, settings) = match spec {
        PolicySpec::Nano => (of([("policy", "nano".into()), (WEIGHTS, files)]), Value::Null),
        PolicySpec::Scripted(name) => (of([("policy", name.into())]), Value::Null),
        PolicySpec::Served { address, mut settings } => {
            // Spelling the default out changes nothing.
            let endpoint = endpoint(&address)?;
            let [model, server] = served_model(&endpoint);
            settings.coordinates = Some(Served::new(endpoint, settings.clone())?.coordinates());
            (of([("policy", "served".into()), ("model", model), ("server", server)]), serde_json::to_value(settings)?)
        }
        PolicySpec::Pretrained { fingerprint, settings, int8, .. } => {
            let mut policy = of([("policy", "pretrained".into()), ("adapter", files), ("--int8", int8.into())]);
            policy.extend(of_pretrained(&config.pretrained_files(hooks)?.0, &fingerprint, earlier)?);
            (policy, serde_json::to_value(settings)?)
        }
    };
    // A reply that comes too late is a fault, and no result.
    let settings = settings.as_object().into_iter().flatten().filter(|(name, _)| *name != "time_limit");
    policy.extend(of(settings.map(|(name, value)| {
        let text = value.as_str().filter(|_| name == "system_prompt");
        (format!("--{}", name.replace('_', "-")), text.map_or_else(|| value.clone(), hash_of_text))
    })));
    Ok(policy)
}

fn of_pretrained(source: &Source, samples: &str, earlier: Option<&Provenance>) -> Result<Provenance> {
    let (mut stamp, mut chunks) = (samples.to_owned(), Vec::new());
    let files = source.model_paths()?;
    for (name, path) in &files {
        let file = path.metadata().with_context(|| format!("cannot read {}", path.display()))?;
        let (size, changed) = (file.len(), file.modified().ok().and_then(|it| it.duration_since(UNIX_EPOCH).ok()));
        stamp += &format!(" {} {size} {}", path.display(), changed.unwrap_or_default().as_nanos());
        chunks
            .extend((0..size).step_by(CHUNK_BYTES as usize).map(|start| (name, start..size.min(start + CHUNK_BYTES))));
    }
    let stamp = hash(stamp);
    let weights = match earlier.filter(|it| it.get(STAMP) == Some(&stamp)).and_then(|it| it.get(WEIGHTS)) {
        Some(known) => known.clone(),
        None => {
            let sums = chunks.into_par_iter().map(|(name, bytes)| source.read(name, bytes).map(|it| checksum(&it)));
            hash(sums.collect::<Result<String, _>>().with_context(|| format!("cannot read {source}"))?)
        }
    };
    Ok(of([(WEIGHTS, weights), (STAMP, stamp)]))
}

/// Each name that has another value, with both values as people read them.
pub fn differing(then: &Provenance, now: &Provenance) -> Vec<(String, [String; 2])> {
    let names = then.keys().chain(now.keys().filter(|name| !then.contains_key(*name)));
    let mut names = Vec::from_iter(names.filter(|name| *name != STAMP && then.get(*name) != now.get(*name)));
    // Another kind of policy has other settings throughout.
    if names.iter().any(|name| *name == "policy") {
        names.retain(|name| *name == "policy" || TASK_FLAGS.contains(&name.as_str()));
    }
    let shown = |value: Option<&Value>| match value {
        None => "unset".to_owned(),
        Some(Value::Bool(true)) => "set".to_owned(),
        Some(value) => value.as_str().map_or_else(|| value.to_string(), str::to_owned),
    };
    let printable = |text: &str| text.replace(char::is_control, " ");
    names.into_iter().map(|name| (printable(name), [then, now].map(|it| printable(&shown(it.get(name)))))).collect()
}

/// In words that follow "with"; `None` if they are the same.
pub fn difference(then: &Provenance, now: &Provenance) -> Option<String> {
    let each = |(name, [then, now]): (String, [String; 2])| {
        let other = if name.ends_with('s') && !name.starts_with("--") { "other" } else { "another" };
        format!("{other} {name} (then {then}, now {now})")
    };
    Some(Vec::from_iter(differing(then, now).into_iter().map(each)).join(", ")).filter(|words| !words.is_empty())
}
