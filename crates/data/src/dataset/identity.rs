//! Tells one episode from another, and its split, without unpacking its screens.

use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::{BufReader, Read, Seek};

use serde_json::{Map, Value};
use tapwright_screen::MAX_BYTES;
use zip::ZipArchive;

use super::DataSplit;
use crate::episode_file::index::{INDEX_FILE, folder_in};
use crate::read_limited;

/// The same for copies of an episode, whatever their names, their splits and the release that wrote them. It is never
/// stored.
pub type Fingerprint = u64;

#[derive(Clone, Debug)]
pub struct Identity {
    pub fingerprint: Fingerprint,
    /// The one that the episode itself states.
    pub split: DataSplit,
    /// Of the contents of its files. It is the same in every release.
    pub checksum: u32,
    /// `None` unless it may be a trace, which has no verdict and no task.
    pub outline: Option<Outline>,
}

/// Enough of a trace to see that another is its beginning.
#[derive(Clone, Debug)]
pub struct Outline {
    instruction: u64,
    actions: Vec<u64>,
    /// Each step's dump and reasoning.
    contexts: Vec<u64>,
    screenshots: Vec<Option<u32>>,
    is_finished: bool,
}

/// `None` if this is no episode.
pub fn identify(file: impl Read + Seek) -> Option<Identity> {
    let mut zip = ZipArchive::new(BufReader::new(file)).ok()?;
    let folder = folder_in(&zip)?;
    let json = read_limited(zip.by_name(&format!("{folder}{INDEX_FILE}")).ok()?, MAX_BYTES).ok()??;
    let mut fields: Map<String, Value> = serde_json::from_str(&encoding_rs::UTF_8.decode(&json).0).ok()?;
    let split =
        fields.remove("part").and_then(|split| DataSplit::named(split.as_str()?)).unwrap_or(DataSplit::Unassigned);

    let entries = 0..zip.len();
    let entry =
        |at| zip.by_index_raw(at).ok().and_then(|it| Some((it.name().strip_prefix(&folder)?.to_owned(), it.crc32())));
    let mut files: HashMap<String, u32> = entries.filter_map(entry).filter(|(name, _)| !name.is_empty()).collect();
    let index = files.remove(INDEX_FILE)?;
    let mut screens = Vec::from_iter(files.values().copied());
    screens.sort_unstable();
    let checksum = screens.iter().fold(index, |sum, file| crc32c::crc32c_append(sum, &file.to_le_bytes()));

    let mut index = Value::Object(fields);
    remove_derived_fields(&mut index);
    index.sort_all_objects();
    Some(Identity {
        fingerprint: hash((index.to_string(), screens)),
        split,
        checksum,
        outline: Outline::of(index, &files),
    })
}

/// What follows from the rest of an episode, and what the first release did not store.
fn remove_derived_fields(index: &mut Value) {
    remove_keys(index, &["ended", "cause", "cause_kind", "changes", "damage", "job"]);
    for step in index.get_mut("steps").and_then(Value::as_array_mut).into_iter().flatten() {
        remove_keys(step, &["label", "choices", "no_effect"]);
        step.get_mut("action").into_iter().for_each(|action| remove_keys(action, &["point"]));
    }
}

fn remove_keys(object: &mut Value, keys: &[&str]) {
    object.as_object_mut().into_iter().for_each(|object| object.retain(|key, _| !keys.contains(&key.as_str())));
}

fn hash(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}

impl Outline {
    fn of(index: Value, files: &HashMap<String, u32>) -> Option<Self> {
        let steps = index["steps"].as_array().filter(|_| index["reward"].is_null() && index["task"].is_null())?;
        let action = |step: &Value| {
            // The box was found from the recorded point, by rules that may have changed.
            let mut action = step["action"].clone();
            remove_keys(&mut action, if step["point"].is_null() { &[] } else { &["element"] });
            hash([action.to_string(), step["point"].to_string()])
        };
        let file = |step: &Value, kind: &str| files.get(step[kind].as_str()?).copied();
        let context = |step: &Value| {
            hash((file(step, "dump"), step["reply"].as_str().and_then(|reply| reply.split("<answer>").next())))
        };
        Some(Self {
            instruction: hash(index["instruction"].as_str()),
            actions: steps.iter().map(action).collect(),
            contexts: steps.iter().map(context).collect(),
            screenshots: steps.iter().map(|step| file(step, "screenshot")).collect(),
            is_finished: steps.last().is_some_and(|last| last["action"]["name"] == "Finish"),
        })
    }

    /// Whether `whole` has all of this one's steps, at its start. This one may lack screenshots.
    pub fn is_prefix_of(&self, whole: &Self) -> bool {
        let mut screenshots = self.screenshots.iter().zip(&whole.screenshots);
        self.acts_like(whole)
            && whole.contexts.starts_with(&self.contexts)
            && screenshots.all(|(own, other)| own.is_none() || own == other)
    }

    pub fn is_cut_from(&self, whole: &Self) -> bool {
        self.screenshots != whole.screenshots && self.is_prefix_of(whole)
    }

    /// Likewise, for two readings of one file. The first may have come before the last dump or screenshot did.
    pub fn grew_into(&self, whole: &Self) -> bool {
        self.is_cut_from(whole) || !self.is_finished && self.acts_like(whole)
    }

    fn acts_like(&self, whole: &Self) -> bool {
        self.instruction == whole.instruction && whole.actions.starts_with(&self.actions)
    }
}
