//! AndroidControl: shards of `tf.train.Example`s, one for each episode.

use std::collections::{BTreeMap, HashMap};
use std::fmt::Display;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;

use flate2::bufread::MultiGzDecoder;
use prost::Message;
use prost::bytes::Bytes;
use serde::Deserialize;
use serde_json::Value;
use tapwright_agent::{Action, Direction, Distance};
use tapwright_screen::{Dump, MAX_BYTES, Rect, Size};

use super::builder::{EpisodeBuilder, Screen, pixel, spot, target_of};
use super::forest::Forest;
use super::record::{Converted, Sink};
use super::tfrecord::Records;
use crate::dataset::{BadRecord, DataSplit, Error, OnProgress, Progress};
use crate::files::read_file;

const GZIP: &[u8] = &[0x1f, 0x8b, 8];

/// The split of each episode, by its id.
pub struct Splits {
    by_id: HashMap<i64, DataSplit>,
    checksum: u32,
}

#[derive(Message)]
struct Example {
    #[prost(message, optional, tag = "1")]
    features: Option<Features>,
}

#[derive(Message)]
struct Features {
    #[prost(map = "string, message", tag = "1")]
    by_name: HashMap<String, Feature>,
}

#[derive(PartialEq, Message)]
struct Feature {
    #[prost(message, optional, tag = "1")]
    bytes: Option<BytesList>,
    #[prost(message, optional, tag = "3")]
    numbers: Option<Int64List>,
}

#[derive(PartialEq, Message)]
struct BytesList {
    #[prost(bytes = "bytes", repeated, tag = "1")]
    values: Vec<Bytes>,
}

#[derive(PartialEq, Message)]
struct Int64List {
    #[prost(int64, repeated, tag = "1")]
    values: Vec<i64>,
}

#[derive(Deserialize)]
#[serde(tag = "action_type", rename_all = "snake_case")]
enum RecordedAction {
    Click { x: f64, y: f64 },
    LongPress { x: f64, y: f64 },
    Scroll { direction: Direction },
    OpenApp { app_name: String },
    InputText { text: String },
    NavigateHome,
    NavigateBack,
    Wait,
}

impl Splits {
    pub fn read(path: &Path) -> Result<Self, Error> {
        let invalid = |cause: &dyn Display| {
            let form = "which has lists of ids under train, validation and test";
            Error::invalid(path, format_args!("is no splits.json, {form}: {cause}"))
        };
        let bytes = read_file(path, MAX_BYTES).map_err(Error::reading(path))?;
        let lists: BTreeMap<String, Vec<Value>> =
            serde_json::from_str(&encoding_rs::UTF_8.decode(&bytes).0).map_err(|cause| invalid(&cause))?;
        let mut by_id = HashMap::new();
        for (name, ids) in lists {
            let split = DataSplit::named(&name).ok_or_else(|| invalid(&format_args!("it has {name:?}")))?;
            for id in ids {
                // pandas writes whole numbers with a point.
                let number = id.to_string().trim_matches(['"', ' ']).trim_end_matches(".0").parse();
                let id = number.map_err(|_| invalid(&format_args!("{name} has {id}")))?;
                by_id.entry(id).and_modify(|other: &mut DataSplit| *other = split.max(*other)).or_insert(split);
            }
        }
        if by_id.is_empty() {
            Err(invalid(&"it has none"))
        } else {
            Ok(Self { by_id, checksum: crc32c::crc32c(&bytes) })
        }
    }

    pub fn checksum(&self) -> u32 {
        self.checksum
    }
}

/// Its progress is in the bytes of the file.
pub fn read(path: &Path, splits: Option<&Splits>, on_progress: OnProgress, sink: Sink) -> Result<(), Error> {
    let file = match File::open(path) {
        Ok(file) => file,
        Err(cause) => return sink(Err(BadRecord::new(path.display(), cause))),
    };
    let mut file = BufReader::with_capacity(1 << 18, Counted(file, on_progress));
    // A browser unpacks a shard as it downloads it.
    let unpacked: Box<dyn BufRead> = match file.fill_buf().map_err(Error::reading(path))? {
        [] => return sink(Err(BadRecord::new(path.display(), "the file is empty"))),
        start if start.starts_with(GZIP) => Box::new(BufReader::with_capacity(1 << 18, MultiGzDecoder::new(file))),
        _ => Box::new(file),
    };
    for (number, (offset, record)) in (1_u64..).zip(Records::new(unpacked)) {
        let place = || format!("{}, record {number} (at unpacked byte {offset})", path.display());
        sink(record.and_then(|record| convert(record.into(), splits)).map_err(|cause| BadRecord::new(place(), cause)))?;
    }
    Ok(())
}

fn convert(record: Bytes, splits: Option<&Splits>) -> Result<Converted, String> {
    let example = Example::decode(record).map_err(|cause| format!("it is no tf.train.Example: {cause}"))?;
    let features = example.features.unwrap_or_default();
    let id = features.numbers("episode_id").first().ok_or("it has no episode_id, so it is not AndroidControl's")?;
    let split = splits.and_then(|splits| splits.by_id.get(id)).copied().unwrap_or(DataSplit::Unassigned);
    episode(&features, id.to_string(), split).map_err(|cause| format!("episode {id}: {cause}"))
}

fn episode(features: &Features, id: String, split: DataSplit) -> Result<Converted, String> {
    let [goal, images, trees, actions, instructions] =
        ["goal", "screenshots", "accessibility_trees", "actions", "step_instructions"].map(|name| features.bytes(name));
    let text = |bytes: &Bytes| Some(String::from_utf8_lossy(bytes).trim().to_owned()).filter(|text| !text.is_empty());
    let (goal, steps) = (goal.first().and_then(text).ok_or("it has no goal")?, actions.len());
    if [images.len(), trees.len()] != [steps + 1; 2] || ![0, steps].contains(&instructions.len()) {
        let [images, trees, instructions] = [images, trees, instructions].map(<[_]>::len);
        return Err(format!(
            "it has {steps} actions, {instructions} instructions, {images} screenshots and {trees} trees"
        ));
    }
    let screen = |at: usize| {
        let forest = Forest::decode(trees[at].clone()).map_err(|cause| format!("its tree is damaged: {cause}"))?;
        let dump = |size: Option<Size>| match size.and_then(|size| forest.xml(size)).map(|xml| Dump::parse(&xml)) {
            None | Some(Err(tapwright_screen::Error::NoBounds)) => Ok(None),
            Some(dump) => dump.map(Some).map_err(|cause| format!("its tree: {cause}")),
        };
        let screen = Screen::new(Some(images[at].clone()), |of_image| features.size(at).or(of_image), dump, None)?;
        Ok::<_, String>((screen, forest.keyboard()))
    };
    let screen = |at: usize| screen(at).map_err(|cause| format!("screen {}: {cause}", at + 1));

    let mut builder = EpisodeBuilder::new();
    for (at, action) in actions.iter().enumerate() {
        let recorded: RecordedAction =
            serde_json::from_slice(action).map_err(|cause| format!("action {}: {cause}", at + 1))?;
        let ((screen, keyboard), point) = (screen(at)?, recorded.point());
        let element = point.map(|point| match keyboard {
            Some(keyboard) if keyboard.holds(point) => spot(point),
            _ => target_of(point, &screen.observation.dump),
        });
        let step = builder.push(screen, "", recorded.action(element.unwrap_or_default()));
        (step.instruction, step.point) = (instructions.get(at).and_then(text), point);
    }
    Ok(builder.finish(screen(steps)?.0, id, split, |episode| {
        (episode.instruction, episode.success, episode.played_by) = (goal, Some(true), Some("AndroidControl".into()));
    }))
}

impl Features {
    fn bytes(&self, name: &str) -> &[Bytes] {
        self.by_name.get(name).and_then(|feature| feature.bytes.as_ref()).map_or(&[], |list| &list.values)
    }

    fn numbers(&self, name: &str) -> &[i64] {
        self.by_name.get(name).and_then(|feature| feature.numbers.as_ref()).map_or(&[], |list| &list.values)
    }

    fn size(&self, at: usize) -> Option<Size> {
        let side = |name| u16::try_from(*self.numbers(name).get(at)?).ok().filter(|&side| side > 0).map(u32::from);
        Some(Size { width: side("screenshot_widths")?, height: side("screenshot_heights")? })
    }
}

impl RecordedAction {
    fn point(&self) -> Option<(i32, i32)> {
        let (Self::Click { x, y } | Self::LongPress { x, y }) = self else { return None };
        Some((pixel(*x), pixel(*y)))
    }

    fn action(self, element: Rect) -> Action {
        match self {
            Self::Click { .. } => Action::Tap { element },
            Self::LongPress { .. } => Action::LongPress { element },
            Self::Scroll { direction } => {
                // It names where more content is wanted, and the finger goes the other way.
                let direction = match direction {
                    Direction::Up => Direction::Down,
                    Direction::Down => Direction::Up,
                    Direction::Left => Direction::Right,
                    Direction::Right => Direction::Left,
                };
                Action::Swipe { direction, distance: Distance::Medium, element: None }
            }
            Self::OpenApp { app_name } => Action::Launch { app: app_name },
            Self::InputText { text } => Action::Type { text },
            Self::NavigateHome => Action::Home,
            Self::NavigateBack => Action::Back,
            Self::Wait => Action::Wait,
        }
    }
}

struct Counted<'a>(File, OnProgress<'a>);

impl Read for Counted<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.read(buffer).inspect(|&bytes| self.1(Progress::Advanced(bytes as u64)))
    }
}
