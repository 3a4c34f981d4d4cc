//! A data set as LLaMA-Factory's sharegpt with images: one sample for each step, with the prompt that a policy gets
//! here.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::fs;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use rayon::prelude::*;
use serde::Serialize;
use serde_json::{Value, json};
use tapwright_agent::{Decision, Episode, Message, Part, Prompt, Role, Screenshot};

use super::listing::{finished, is_unfinished};
use super::stats::thought;
use super::{BadRecord, DataSplit, Dataset, Error, InstructionLevel, Member, OnProgress, Progress, lock};
use crate::files::{AtomicFile, FolderLock};

const INFO: &str = "dataset_info.json";
const IMAGES: &str = "images";
/// Whose samples are held before they are written.
const EPISODES_AT_ONCE: usize = 64;

/// How a data set is exported.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Export {
    /// Of the data set to train on. The others have `_low`, `_validation` or `_test` after it.
    pub name: String,
    /// How each step is put to the model.
    pub prompt: Prompt,
    /// Keeps the replies' reasoning, and leaves out the steps that have none. By default every think block is empty.
    pub with_reasoning: bool,
    /// Whether data sets of the same name are replaced.
    pub may_overwrite: bool,
}

/// What an export wrote. As JSON, this is the output of `tapwright data export --json`.
#[derive(Debug, Default, Serialize)]
#[non_exhaustive]
pub struct Exported {
    /// How many samples each data set has.
    pub datasets: BTreeMap<String, usize>,
    /// Episodes that were left out since they are failures.
    pub failed: usize,
    /// Episodes that were left out since they have no verdict and never finished.
    pub unfinished: usize,
    /// Steps that were left out since they have no reasoning.
    pub without_reasoning: usize,
    /// Episodes that were skipped.
    pub damaged: usize,
}

/// Of one episode.
#[derive(Default)]
struct Samples {
    /// Each with its data set.
    all: Vec<(String, Value)>,
    is_failure: bool,
    is_unfinished: bool,
    without_reasoning: usize,
}

impl Export {
    /// With the general profile, and without reasoning.
    pub fn new(name: impl Into<String>) -> Self {
        Self { name: name.into(), prompt: Prompt::default(), with_reasoning: false, may_overwrite: false }
    }

    /// The data sets that it may write, each with its file in `out`.
    fn datasets(&self, out: &Path) -> impl Iterator<Item = (String, PathBuf)> {
        let of_split = |split| [InstructionLevel::High, InstructionLevel::Low].map(|it| self.dataset(split, it));
        DataSplit::NAMED.map(of_split).into_iter().flatten().map(|name| (name.clone(), out.join(name + ".json")))
    }

    fn check_names(&self, out: &Path, info: &serde_json::Map<String, Value>) -> Result<(), Error> {
        const ADVICE: &str = "give another --name, or add --overwrite to replace it";
        for (name, file) in self.datasets(out).filter(|_| !self.may_overwrite) {
            if file.exists() {
                return Err(Error::invalid(&file, format_args!("exists; {ADVICE}")));
            }
            // The user's own entry may name any file, or a data set on the hub.
            if info.get(&name).is_some_and(|entry| entry["file_name"] != format!("{name}.json")) {
                return Err(Error::invalid(&out.join(INFO), format_args!("has a data set {name}; {ADVICE}")));
            }
        }
        Ok(())
    }

    /// Writes into `out`, beside the data sets that are there. `refusal` may say why an episode must not be trained on.
    /// Its progress is in episodes.
    pub fn run(
        &self,
        set: &Dataset,
        out: &Path,
        refusal: impl Fn(&Episode) -> Option<String> + Sync,
        on_progress: OnProgress,
    ) -> Result<Exported, Error> {
        let (lock, mut info) = (lock(out)?, read_info(&out.join(INFO))?);
        self.check_names(out, &info)?;
        fs::create_dir_all(out.join(IMAGES)).map_err(Error::writing(out))?;
        let (mut exported, mut files) = (Exported::default(), BTreeMap::<String, Array>::new());
        let samples_of = |member: &Member| {
            let is_trained_on = matches!(member.split, DataSplit::Train | DataSplit::Unassigned);
            let episode = member.episode().and_then(|episode| match refusal(&episode) {
                Some(why) if is_trained_on => Err(BadRecord::new(member.path.display(), why)),
                _ => Ok(episode),
            });
            on_progress(Progress::Advanced(1));
            let episode = episode.inspect_err(|bad_record| on_progress(Progress::Skipped(bad_record))).ok();
            let samples = |episode| match is_unfinished(&episode) {
                true => Ok(Samples { is_unfinished: true, ..Samples::default() }),
                false => self.samples(episode, member.split, out),
            };
            episode.map(samples).transpose()
        };
        for members in set.members().chunks(EPISODES_AT_ONCE) {
            for samples in members.par_iter().with_max_len(1).map(samples_of).collect::<Result<Vec<_>, _>>()? {
                exported.damaged += usize::from(samples.is_none());
                let Samples { all, is_failure, is_unfinished, without_reasoning } = samples.unwrap_or_default();
                exported.failed += usize::from(is_failure);
                exported.unfinished += usize::from(is_unfinished);
                exported.without_reasoning += without_reasoning;
                for (dataset, sample) in all {
                    *exported.datasets.entry(dataset.clone()).or_default() += 1;
                    match files.entry(dataset) {
                        Entry::Occupied(file) => file.into_mut().push(&sample)?,
                        Entry::Vacant(place) => {
                            let file = Array::create(&lock, out.join(format!("{}.json", place.key())))?;
                            place.insert(file).push(&sample)?;
                        }
                    }
                }
            }
        }
        if files.is_empty() {
            return Ok(exported);
        }
        // Nothing is replaced before the disk has all that is new.
        let whole = files.into_iter().map(|(dataset, array)| Ok((dataset, array.finish()?)));
        let mut whole = whole.collect::<Result<BTreeMap<_, _>, Error>>()?;
        for (dataset, path) in self.datasets(out) {
            if let Some(file) = whole.remove(&dataset) {
                file.persist().map_err(Error::writing(&path))?;
                info.insert(dataset.clone(), self.entry(&dataset));
            } else if path.exists() {
                // One of an earlier export, which would be taken for a part of this one.
                fs::remove_file(&path).map_err(Error::writing(&path))?;
                info.remove(&dataset);
            }
        }
        let (path, text) = (out.join(INFO), format!("{:#}\n", Value::Object(info)));
        lock.new_file(&path)
            .and_then(|file| file.with_contents(text.as_bytes())?.persist())
            .map_err(Error::writing(&path))?;
        Ok(exported)
    }

    fn samples(&self, episode: Episode, split: DataSplit, out: &Path) -> Result<Samples, Error> {
        let (mut episode, mut samples) = (finished(episode), Samples::default());
        samples.is_failure = episode.success == Some(false);
        for step in episode.steps.iter_mut().filter(|_| !samples.is_failure) {
            // Once here, where a prompt would do it each time that it shows the image.
            step.observation.screenshot = self.prompt.image(&step.observation);
        }
        for instructions in [InstructionLevel::High, InstructionLevel::Low] {
            let episode = instructions.select(episode.clone());
            for ((turn, shown), step) in episode.turns().zip(&episode.steps) {
                let thought = if self.with_reasoning { thought(step) } else { String::new() };
                if self.with_reasoning && thought.is_empty() {
                    samples.without_reasoning += usize::from(instructions == InstructionLevel::High);
                    continue;
                }
                let mut decision = Decision::new(thought, shown.action.clone(), &turn.observation.dump);
                decision.presses_enter = shown.presses_enter;
                let Some((turn, answer)) = self.prompt.example(&turn, &decision) else { continue };
                let mut messages = self.prompt.messages(&turn);
                messages.push(Message::new(Role::Assistant, None, answer));
                samples.all.push((self.dataset(split, instructions), self.sample(&messages, out)?));
            }
        }
        Ok(samples)
    }

    fn dataset(&self, split: DataSplit, instructions: InstructionLevel) -> String {
        let split = if split > DataSplit::Train { format!("_{}", split.name()) } else { String::new() };
        format!("{}{}{split}", self.name, if instructions == InstructionLevel::Low { "_low" } else { "" })
    }

    /// Anybody's `<image>` in the text has been made plain by the prompt, so each marker has its image.
    ///
    /// LLaMA-Factory drops a sample whose roles do not alternate, as those of MAI-UI and UI-TARS do not. So neighbours of
    /// one role become one message, with the tokens between them that their chat template would write.
    fn sample(&self, messages: &[Message], out: &Path) -> Result<Value, Error> {
        let (mut said, mut images) = (Vec::new(), Vec::new());
        let mut written = |part: &Part| match part {
            Part::Text(text) => Ok(text.clone()),
            Part::Image(image) => store(image, out).map(|path| images.push(path)).map(|()| "<image>".to_owned()),
        };
        for neighbours in messages.chunk_by(|one, next| one.role == next.role) {
            let contents = neighbours.iter().map(|it| it.parts.iter().map(&mut written).collect::<Result<String, _>>());
            let role = neighbours[0].role.name();
            let content = contents.collect::<Result<Vec<_>, _>>()?.join(&format!("<|im_end|>\n<|im_start|>{role}\n"));
            said.push(json!({"role": role, "content": content}));
        }
        Ok(if self.prompt.text_only { json!({"messages": said}) } else { json!({"messages": said, "images": images}) })
    }

    fn entry(&self, dataset: &str) -> Value {
        let mut columns = json!({"messages": "messages"});
        if !self.prompt.text_only {
            columns["images"] = "images".into();
        }
        json!({
            "file_name": format!("{dataset}.json"),
            "formatting": "sharegpt",
            "columns": columns,
            "tags": {
                "role_tag": "role", "content_tag": "content",
                "user_tag": "user", "assistant_tag": "assistant", "system_tag": "system",
            },
        })
    }
}

fn read_info(path: &Path) -> Result<serde_json::Map<String, Value>, Error> {
    match fs::read(path) {
        Ok(bytes) => serde_json::from_str(&encoding_rs::UTF_8.decode(&bytes).0)
            .map_err(|cause| Error::invalid(path, format_args!("is no JSON object, so nothing can be added: {cause}"))),
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(serde_json::Map::new()),
        Err(error) => Err(Error::reading(path)(error)),
    }
}

/// Under a name that follows from its pixels, since most images are in several samples. Gives its path in `out`.
fn store(image: &Screenshot, out: &Path) -> Result<String, Error> {
    let mut hasher = DefaultHasher::new();
    (image.size().width, image.rgb()).hash(&mut hasher);
    let name = format!("{IMAGES}/{:016x}.png", hasher.finish());
    let path = out.join(&name);
    if !path.exists() {
        AtomicFile::create(&path)
            .and_then(|file| file.with_contents(&image.to_png())?.persist())
            .map_err(Error::writing(&path))?;
    }
    Ok(name)
}

/// A JSON array with one item to a line.
struct Array {
    path: PathBuf,
    file: AtomicFile,
    before_item: &'static str,
}

impl Array {
    fn create(lock: &FolderLock, path: PathBuf) -> Result<Self, Error> {
        let file = lock.new_file(&path).map_err(Error::writing(&path))?;
        Ok(Self { path, file, before_item: "[\n" })
    }

    fn push(&mut self, item: &Value) -> Result<(), Error> {
        write!(self.file, "{}{item}", std::mem::replace(&mut self.before_item, ",\n"))
            .map_err(Error::writing(&self.path))
    }

    fn finish(self) -> Result<AtomicFile, Error> {
        self.file.with_contents(b"\n]\n").and_then(AtomicFile::synced).map_err(Error::writing(&self.path))
    }
}
