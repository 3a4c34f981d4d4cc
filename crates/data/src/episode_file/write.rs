//! An episode to bytes.

use std::io::{Cursor, Write};

use tapwright_agent::{Episode, Observation};
use zip::result::ZipResult;
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipWriter};

use super::{FORMAT, Header, INDEX_FILE, Index, StoredScreen, StoredStep, VERSION};

/// The bytes of an episode's file. The same episode always gives the same bytes.
pub fn write_episode(episode: &Episode) -> Vec<u8> {
    write(episode).expect("memory takes any bytes")
}

fn write(episode: &Episode) -> ZipResult<Vec<u8>> {
    let mut archive = Archive(ZipWriter::new(Cursor::new(Vec::new())));
    let mut steps = Vec::new();
    for (number, step) in episode.steps.iter().enumerate() {
        steps.push(StoredStep {
            before: archive.add_screen(number, &step.observation)?,
            decision: step.decision.clone(),
        });
    }
    let index = Index {
        header: Header { format: FORMAT.to_owned(), version: VERSION },
        instruction: episode.instruction.clone(),
        task: episode.task.clone(),
        played_by: episode.played_by.clone(),
        reward: episode.success.map(u8::from),
        apps: episode.apps.clone(),
        end: archive.add_screen(steps.len(), &episode.end)?,
        steps,
    };
    let json = serde_json::to_vec_pretty(&index).map_err(std::io::Error::from)?;
    archive.add(INDEX_FILE.to_owned(), &json, CompressionMethod::Deflated)?;
    Ok(archive.0.finish()?.into_inner())
}

struct Archive(ZipWriter<Cursor<Vec<u8>>>);

impl Archive {
    fn add_screen(&mut self, number: usize, observation: &Observation) -> ZipResult<StoredScreen> {
        let Observation { dump, screenshot, app, warnings, .. } = observation;
        let png =
            screenshot.as_ref().map(|it| self.add(format!("{number:03}.png"), &it.to_png(), CompressionMethod::Stored));
        Ok(StoredScreen {
            screenshot: png.transpose()?,
            dump: self.add(format!("{number:03}.xml"), dump.xml().as_bytes(), CompressionMethod::Deflated)?,
            screen: dump.screen(),
            app: app.clone(),
            warnings: warnings.clone(),
        })
    }

    fn add(&mut self, name: String, bytes: &[u8], method: CompressionMethod) -> ZipResult<String> {
        self.0.start_file(&name, SimpleFileOptions::DEFAULT.compression_method(method))?;
        self.0.write_all(bytes)?;
        Ok(name)
    }
}
