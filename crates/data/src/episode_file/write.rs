//! An episode to bytes.

use std::borrow::Cow;
use std::io::{Cursor, Write};

use tapwright_agent::{Episode, Observation};
use zip::result::ZipResult;
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipWriter};

use super::index::{FORMAT, Header, INDEX_FILE, Index, Provenance, StoredScreen, StoredStep, VERSION};

/// The bytes of an episode's file. The same episode always gives the same bytes.
pub fn write_episode(episode: &Episode) -> Vec<u8> {
    write_with_images(episode, &[])
}

/// `images` has the files of the screens' screenshots, where there are any. They are stored as they are.
pub fn write_with_images(episode: &Episode, images: &[Option<&[u8]>]) -> Vec<u8> {
    write_with(episode, images, None)
}

pub(super) fn write_with(episode: &Episode, images: &[Option<&[u8]>], provenance: Option<&Provenance>) -> Vec<u8> {
    write(episode, images, provenance).expect("memory takes any bytes")
}

fn write(episode: &Episode, images: &[Option<&[u8]>], provenance: Option<&Provenance>) -> ZipResult<Vec<u8>> {
    let mut archive = Archive { zip: ZipWriter::new(Cursor::new(Vec::new())), images };
    let mut steps = Vec::new();
    for (number, step) in episode.steps.iter().enumerate() {
        steps.push(StoredStep {
            before: archive.add_screen(number, &step.observation)?,
            decision: step.decision.clone(),
            instruction: step.instruction.clone(),
            point: step.point,
        });
    }
    let index = Index {
        header: Header { format: FORMAT.to_owned(), version: VERSION },
        instruction: episode.instruction.clone(),
        task: episode.task.clone(),
        played_by: episode.played_by.clone(),
        part: episode.split.clone(),
        reward: episode.success.map(u8::from),
        score: episode.score().filter(|&score| score > 0.0 && score < 1.0),
        ended: episode.ended,
        cause: episode.cause.clone(),
        cause_kind: episode.cause_kind,
        changes: episode.changes.clone(),
        damage: episode.has_damage,
        provenance: provenance.cloned(),
        apps: episode.apps.clone(),
        end: archive.add_screen(steps.len(), &episode.end)?,
        steps,
    };
    let json = serde_json::to_vec_pretty(&index).map_err(std::io::Error::from)?;
    archive.add(INDEX_FILE.to_owned(), &json, CompressionMethod::Deflated)?;
    Ok(archive.zip.finish()?.into_inner())
}

struct Archive<'a> {
    zip: ZipWriter<Cursor<Vec<u8>>>,
    images: &'a [Option<&'a [u8]>],
}

impl Archive<'_> {
    fn add_screen(&mut self, number: usize, observation: &Observation) -> ZipResult<StoredScreen> {
        let Observation { dump, screenshot, app, warnings, .. } = observation;
        let given = self.images.get(number).copied().flatten().map(Cow::from);
        let png = given.or_else(|| Some(screenshot.as_ref()?.to_png().into()));
        let png = png.map(|png| self.add(format!("{number:03}.png"), &png, CompressionMethod::Stored));
        Ok(StoredScreen {
            screenshot: png.transpose()?,
            dump: self.add(format!("{number:03}.xml"), dump.xml().as_bytes(), CompressionMethod::Deflated)?,
            screen: dump.screen(),
            app: app.clone(),
            warnings: warnings.clone(),
        })
    }

    fn add(&mut self, name: String, bytes: &[u8], method: CompressionMethod) -> ZipResult<String> {
        self.zip.start_file(&name, SimpleFileOptions::DEFAULT.compression_method(method))?;
        self.zip.write_all(bytes)?;
        Ok(name)
    }
}
