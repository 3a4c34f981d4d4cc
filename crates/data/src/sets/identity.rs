//! Tells one episode from another, and its part, without unpacking its screens.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::{BufReader, Read, Seek};

use serde_json::{Map, Value};
use tapwright_screen::MAX_BYTES;
use zip::ZipArchive;

use super::Part;
use crate::episode_file::{INDEX_FILE, folder_in};

/// The same for copies of an episode, whatever their names and their parts. It is never stored.
pub type Fingerprint = u64;

/// With the part that the episode itself states. `None` if this is no episode.
pub fn identify(file: impl Read + Seek) -> Option<(Fingerprint, Part)> {
    let (mut zip, mut hasher, mut json) =
        (ZipArchive::new(BufReader::new(file)).ok()?, DefaultHasher::new(), Vec::new());
    let index = folder_in(&zip)? + INDEX_FILE;
    zip.by_name(&index).ok()?.take(MAX_BYTES as u64).read_to_end(&mut json).ok()?;
    let mut fields: Map<String, Value> = serde_json::from_str(&encoding_rs::UTF_8.decode(&json).0).ok()?;
    let part = fields.remove("part").and_then(|part| Part::named(part.as_str()?)).unwrap_or(Part::Unassigned);
    fields.sort_keys();
    Value::Object(fields).to_string().hash(&mut hasher);
    let files = 0..zip.len();
    let checksum = |at| zip.by_index_raw(at).ok().filter(|it| it.name() != index).map(|it| it.crc32());
    let mut checksums: Vec<u32> = files.filter_map(checksum).collect();
    checksums.sort_unstable();
    checksums.hash(&mut hasher);
    Some((hasher.finish(), part))
}
