//! Weights on the server. A file is stored under its checksum, so one that has not changed is not sent again.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use redis::{Commands, Connection, RedisResult};
use sha2::{Digest, Sha256};

use crate::wire::TTL_SECONDS;

/// Contents by name: all that a worker needs to know before it can play a job.
pub type Files = BTreeMap<String, Arc<[u8]>>;

/// The checksums of all that are on the server.
const INDEX: &str = "tapwright:files";
/// A file on its way up, which a worker would take for a damaged one.
const PARTIAL: &str = "tapwright:partial";
/// A file is a list of parts, so that no limit on a string applies, and no command holds the server up.
const PART_BYTES: usize = 4 << 20;

/// SHA-256, in hexadecimal.
pub fn checksum(bytes: &[u8]) -> String {
    Sha256::digest(bytes).iter().map(|byte| format!("{byte:02x}")).collect()
}

fn key(checksum: &str) -> String {
    format!("tapwright:file:{checksum}")
}

/// Makes the server hold just these files, given by their checksums.
pub fn store(server: &mut Connection, files: &BTreeMap<String, Arc<[u8]>>) -> RedisResult<()> {
    let stored: BTreeSet<String> = server.smembers(INDEX)?;
    for old in stored.iter().filter(|it| !files.contains_key(*it)) {
        redis::pipe().del(key(old)).srem(INDEX, old).exec(server)?;
    }
    for (checksum, bytes) in files {
        let parts: Vec<&[u8]> = if bytes.is_empty() { vec![&[]] } else { bytes.chunks(PART_BYTES).collect() };
        let present: usize = server.llen(key(checksum))?;
        if present != parts.len() {
            redis::pipe().sadd(INDEX, checksum).del(PARTIAL).exec(server)?;
            for part in parts {
                redis::pipe().rpush(PARTIAL, part).expire(PARTIAL, TTL_SECONDS).exec(server)?;
            }
            // Unlike RENAME, this is no error if the server has been emptied meanwhile.
            redis::pipe().cmd("COPY").arg((PARTIAL, key(checksum), "REPLACE")).del(PARTIAL).exec(server)?;
        }
        redis::pipe().expire(key(checksum), TTL_SECONDS).expire(INDEX, TTL_SECONDS).exec(server)?;
    }
    Ok(())
}

pub enum Fetched {
    Intact(Arc<[u8]>),
    Missing,
    /// It is taken off the server, so that the dispatcher sends it again.
    Corrupt,
}

pub fn fetch(server: &mut Connection, wanted: &str) -> RedisResult<Fetched> {
    let (mut bytes, mut parts) = (Vec::new(), 0);
    while let Some(part) = server.lindex::<_, Option<Vec<u8>>>(key(wanted), parts)? {
        bytes.extend(part);
        parts += 1;
    }
    Ok(match parts {
        0 => Fetched::Missing,
        _ if checksum(&bytes) == wanted => Fetched::Intact(bytes.into()),
        _ => redis::cmd("DEL").arg(key(wanted)).exec(server).map(|()| Fetched::Corrupt)?,
    })
}
