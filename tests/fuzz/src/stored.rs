//! Files that Tapwright keeps, and traces. An input's first byte says which kind the rest is.

use std::io::{Cursor, Read, Write};
use std::sync::LazyLock;

use tapwright_agent::{Observation, Prompt, Turn};
use tapwright_data::dataset::ImportFormat;
use tapwright_data::{StepOutcome, read_episode, write_episode};
use tapwright_policy::{Device, Nano};
use tapwright_pool::TaskFile;
use tapwright_screen::Dump;
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipArchive, ZipWriter};

const XML: &str = r#"<hierarchy><node text="Wi-Fi" clickable="true" bounds="[0,0][1080,2400]"/></hierarchy>"#;
const TRACE: &str = r#"{"target":"a","xml":"x/0.xml","window":[1080,2400],"current_response":"<think>b</think>finish()","parsed_action":{"action":"Tap","kwargs":{"element":[1,2,3,4],"relative_element":[5.5,6]}}}
{"target":"a","ac_xml":"0.xml","parsed_action":{"action":"SwipePrecise","kwargs":{"start":[1,2],"end":[3,4],"direction":"up","text":1}}}"#;

static EMBEDDING: LazyLock<Vec<u8>> = LazyLock::new(|| member("checkpoint.zip", Nano::EMBEDDING_FILE));
static WEIGHTS: LazyLock<Vec<u8>> = LazyLock::new(|| member("checkpoint.zip", Nano::WEIGHTS_FILE));

fn stored(name: &str) -> Vec<u8> {
    std::fs::read(crate::in_repository("tests/stored/1").join(name)).unwrap()
}

fn member(archive: &str, name: &str) -> Vec<u8> {
    let mut bytes = Vec::new();
    ZipArchive::new(Cursor::new(stored(archive))).unwrap().by_name(name).unwrap().read_to_end(&mut bytes).unwrap();
    bytes
}

/// Where the JSON at the start of a safetensors file ends.
fn header_end(file: &[u8]) -> usize {
    8 + u64::from_le_bytes(*file.first_chunk().unwrap()) as usize
}

pub fn seeds() -> Vec<Vec<u8>> {
    let files = [
        (b'z', stored("imported.zip")),
        (b'i', member("imported.zip", "episode.json")),
        (b'i', member("played.zip", "episode.json")),
        (b't', stored("tasks.toml")),
        (b'l', TRACE.into()),
        (b'e', EMBEDDING.clone()),
        (b'w', WEIGHTS[8..header_end(&WEIGHTS)].to_vec()),
    ];
    files.map(|(kind, file)| [vec![kind], file].concat()).into()
}

pub fn run(input: &[u8]) {
    match input {
        [b'z', file @ ..] => episode(file),
        [b'i', index @ ..] => episode(&with_screens(index)),
        [b't', file @ ..] => drop(TaskFile::parse(&String::from_utf8_lossy(file))),
        [b'l', lines @ ..] => {
            crate::tfrecord::import(ImportFormat::Traces, "traces/trace.jsonl", lines, &[("xml/0.xml", XML.as_bytes())])
        }
        [b'e', file @ ..] => checkpoint(Nano::untrained(file, 0, &Device::flex())),
        [b'w', header @ ..] => {
            let weights = [&(header.len() as u64).to_le_bytes(), header, &WEIGHTS[header_end(&WEIGHTS)..]].concat();
            checkpoint(Nano::load(&EMBEDDING, &weights, &Device::flex()));
        }
        _ => {}
    }
}

fn with_screens(index: &[u8]) -> Vec<u8> {
    static IMAGE: LazyLock<Vec<u8>> = LazyLock::new(|| member("played.zip", "000.png"));
    let (mut zip, plain) = (
        ZipWriter::new(Cursor::new(Vec::new())),
        SimpleFileOptions::DEFAULT.compression_method(CompressionMethod::Stored),
    );
    let screens = (0..4).flat_map(|it| [(format!("00{it}.xml"), XML.as_bytes()), (format!("00{it}.png"), &IMAGE)]);
    for (name, bytes) in screens.chain([("episode.json".to_owned(), index)]) {
        zip.start_file(name, plain).unwrap();
        zip.write_all(bytes).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

fn episode(file: &[u8]) {
    let Ok(episode) = read_episode(file) else { return };
    for ((turn, decision), step) in episode.turns().zip(&episode.steps) {
        Prompt::default().messages(&turn);
        decision.action.finger_path(turn.observation.dump.screen());
        StepOutcome::of(&decision.action, step);
    }
    assert_eq!(read_episode(&write_episode(&episode)).unwrap().steps.len(), episode.steps.len());
}

fn checkpoint(nano: Result<Nano, tapwright_policy::Error>) {
    let turn = Turn::new("open the Wi-Fi 设置", Observation::new(Dump::parse(XML).unwrap(), None));
    drop(nano.map(|nano| pollster::block_on(nano.decide(&turn))));
}
