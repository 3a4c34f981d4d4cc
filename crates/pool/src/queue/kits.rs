//! A worker's model, made from an order's files once for each version.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};

use super::files::{self, Fetched};
use super::link::Link;
use super::wire::Order;
use super::{Files, Work, lock};

pub struct Kits<Kit> {
    latest: Mutex<Option<Arc<Made<Kit>>>>,
    /// Locked while a kit is made.
    link: Mutex<Link>,
}

struct Made<Kit> {
    kit: Arc<Kit>,
    run: String,
    version: u64,
    checksums: BTreeMap<String, String>,
    files: Files,
}

/// Why an order has no kit.
pub enum NoKit {
    /// The server does not have its files just now.
    Unavailable,
    /// This worker cannot use them.
    Unusable(String),
}

impl<Kit> Kits<Kit> {
    pub fn new(link: Link) -> Self {
        Self { latest: Mutex::new(None), link: Mutex::new(link) }
    }

    /// With the version of its files. That is an older one only where the order allows it, and another job is making
    /// the new kit already.
    pub fn get(&self, order: &Order, work: &impl Work<Kit = Kit>) -> Result<(Arc<Kit>, u64), NoKit> {
        let since = |oldest: u64| {
            let suits =
                |it: &Arc<Made<Kit>>| it.run == order.ticket.run && (oldest..=order.weights).contains(&it.version);
            lock(&self.latest).clone().filter(suits).map(|made| (made.kit.clone(), made.version))
        };
        let is_being_made = self.link.try_lock().is_err();
        if let Some(found) = since(if is_being_made { order.oldest_weights } else { order.weights }) {
            return Ok(found);
        }
        let mut link = lock(&self.link);
        if let Some(found) = since(order.weights) {
            return Ok(found);
        }
        let earlier = lock(&self.latest).clone();
        let fetch = |(name, checksum): (&String, &String)| {
            let known = earlier.as_ref().filter(|it| it.checksums.get(name) == Some(checksum));
            let bytes = known.map_or_else(|| download(&mut link, name, checksum), |it| Ok(it.files[name].clone()))?;
            Ok((name.clone(), bytes))
        };
        let files: Files = order.files.iter().map(fetch).collect::<Result<_, _>>()?;
        let earlier = earlier.as_ref().filter(|it| it.run == order.ticket.run).map(|it| &*it.kit);
        let kit = Arc::new(work.equip(&files, earlier).map_err(NoKit::Unusable)?);
        let (run, checksums) = (order.ticket.run.clone(), order.files.clone());
        *lock(&self.latest) = Some(Arc::new(Made { kit: kit.clone(), run, version: order.weights, checksums, files }));
        Ok((kit, order.weights))
    }
}

fn download(link: &mut Link, name: &str, checksum: &str) -> Result<Arc<[u8]>, NoKit> {
    match link.attempt(|server| files::fetch(server, checksum)).map_err(|error| NoKit::Unusable(error.to_string()))? {
        Some(Fetched::Whole(bytes)) => Ok(bytes),
        Some(Fetched::Damaged) => {
            let name = crate::error::excerpt(name);
            link.queue.say(format_args!("warning: {name} does not match its checksum, and is asked for again"));
            Err(NoKit::Unavailable)
        }
        Some(Fetched::Missing) | None => Err(NoKit::Unavailable),
    }
}
