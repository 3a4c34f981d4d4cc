//! A worker's policy, loaded from a job's files once for each version.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};

use tapwright_agent::no_effect::excerpt;

use super::handler::JobHandler;
use crate::connection::ManagedConnection;
use crate::files::{self, Fetched, Files};
use crate::sync::lock;
use crate::wire::JobHeader;

pub struct PolicyCache<Policy> {
    latest: Mutex<Option<Arc<Cached<Policy>>>>,
    /// Locked while a policy is loaded.
    connection: Mutex<ManagedConnection>,
}

struct Cached<Policy> {
    policy: Arc<Policy>,
    run: String,
    version: u64,
    checksums: BTreeMap<String, String>,
    files: Files,
}

/// Why a job has no policy.
pub enum LoadError {
    /// The server does not have its files just now.
    Unavailable,
    /// This worker cannot use them.
    Unusable(String),
}

impl<Policy> PolicyCache<Policy> {
    pub fn new(connection: ManagedConnection) -> Self {
        Self { latest: Mutex::new(None), connection: Mutex::new(connection) }
    }

    /// The job's policy, and the version of its files. It is an older one only if the job allows that, and another job
    /// is already loading the new one.
    pub fn get(
        &self,
        header: &JobHeader,
        handler: &impl JobHandler<Policy = Policy>,
    ) -> Result<(Arc<Policy>, u64), LoadError> {
        let since = |oldest: u64| {
            let suits =
                |it: &Arc<Cached<Policy>>| it.run == header.id.run && (oldest..=header.weights).contains(&it.version);
            lock(&self.latest).clone().filter(suits).map(|cached| (cached.policy.clone(), cached.version))
        };
        let is_loading = self.connection.try_lock().is_err();
        if let Some(found) = since(if is_loading { header.oldest_weights } else { header.weights }) {
            return Ok(found);
        }
        let mut connection = lock(&self.connection);
        if let Some(found) = since(header.weights) {
            return Ok(found);
        }
        let previous = lock(&self.latest).clone();
        let fetch = |(name, checksum): (&String, &String)| {
            let known = previous.as_ref().filter(|it| it.checksums.get(name) == Some(checksum));
            let bytes =
                known.map_or_else(|| download(&mut connection, name, checksum), |it| Ok(it.files[name].clone()))?;
            Ok((name.clone(), bytes))
        };
        let files: Files = header.files.iter().map(fetch).collect::<Result<_, _>>()?;
        let previous = previous.as_ref().filter(|it| it.run == header.id.run).map(|it| &*it.policy);
        let policy = Arc::new(handler.load(&files, previous).map_err(LoadError::Unusable)?);
        let (run, checksums) = (header.id.run.clone(), header.files.clone());
        *lock(&self.latest) =
            Some(Arc::new(Cached { policy: policy.clone(), run, version: header.weights, checksums, files }));
        Ok((policy, header.weights))
    }
}

fn download(connection: &mut ManagedConnection, name: &str, checksum: &str) -> Result<Arc<[u8]>, LoadError> {
    match connection
        .try_call(|server| files::fetch(server, checksum))
        .map_err(|error| LoadError::Unusable(error.to_string()))?
    {
        Some(Fetched::Intact(bytes)) => Ok(bytes),
        Some(Fetched::Corrupt) => {
            let name = excerpt(name);
            connection.queue.log(format_args!("warning: {name} does not match its checksum, and is asked for again"));
            Err(LoadError::Unavailable)
        }
        Some(Fetched::Missing) | None => Err(LoadError::Unavailable),
    }
}
