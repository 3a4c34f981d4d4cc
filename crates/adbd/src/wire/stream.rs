//! One stream of a link: bytes in both directions, where each packet waits for the receipt of the one before.

use std::collections::VecDeque;
use std::io::{self, Read};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use super::{Kind, Link, malformed};
use crate::lock;

/// Up to this much gets its receipt before it is read. A host that waits for one does not notice that its client has
/// gone, and so would never close a command that ignores its input.
const READ_AHEAD: usize = 64 << 10;

#[derive(Default)]
struct State {
    unread: VecDeque<u8>,
    owes_receipt: bool,
    awaits_receipt: bool,
    is_closed: bool,
}

pub struct Stream {
    link: Arc<Link>,
    /// The phone's id of it, and the host's.
    ids: [u32; 2],
    state: Mutex<State>,
    changed: Condvar,
}

impl Stream {
    pub fn new(link: Arc<Link>, ids: [u32; 2]) -> Self {
        Self { link, ids, state: Mutex::default(), changed: Condvar::new() }
    }

    pub fn on_data(&self, data: &[u8]) -> io::Result<()> {
        let mut state = lock(&self.state);
        if state.owes_receipt {
            return Err(malformed("the host did not wait for its receipt"));
        }
        state.unread.extend(data);
        state.owes_receipt = true;
        self.changed.notify_all();
        self.send_ack(state)
    }

    pub fn on_ack(&self) {
        lock(&self.state).awaits_receipt = false;
        self.changed.notify_all();
    }

    pub fn on_close(&self) {
        lock(&self.state).is_closed = true;
        self.changed.notify_all();
    }

    fn send_ack(&self, mut state: MutexGuard<State>) -> io::Result<()> {
        if !state.owes_receipt || state.unread.len() > READ_AHEAD || state.is_closed {
            return Ok(());
        }
        state.owes_receipt = false;
        drop(state);
        self.link.send(Kind::Okay, self.ids, &[])
    }

    /// Returns once the host has all of `bytes`.
    pub fn send(&self, bytes: &[u8]) -> io::Result<()> {
        for payload in bytes.chunks(self.link.longest_payload()) {
            if self.is_closed() {
                return Err(io::ErrorKind::BrokenPipe.into());
            }
            lock(&self.state).awaits_receipt = true;
            self.link.send(Kind::Write, self.ids, payload)?;
            drop(self.wait_while(|state| state.awaits_receipt));
        }
        Ok(())
    }

    /// Sleeps for `time`, or until the host closes the stream.
    pub fn pause(&self, time: Duration) {
        drop(self.changed.wait_timeout_while(lock(&self.state), time, |state| !state.is_closed));
    }

    pub fn wait_until_closed(&self) {
        drop(self.wait_while(|_| true));
    }

    fn wait_while(&self, condition: impl Fn(&State) -> bool) -> MutexGuard<'_, State> {
        let waited = self.changed.wait_while(lock(&self.state), |state| !state.is_closed && condition(state));
        waited.unwrap_or_else(PoisonError::into_inner)
    }

    pub fn is_closed(&self) -> bool {
        lock(&self.state).is_closed
    }

    /// Tells the host that the stream has ended. This is also the answer to the host's own closing.
    pub fn close(&self) {
        self.on_close();
        // A link that fails is ended by the thread that reads it.
        _ = self.link.send(Kind::Close, self.ids, &[]);
    }
}

impl Read for &Stream {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let mut state = self.wait_while(|state| state.unread.is_empty());
        let count = state.unread.read(buffer)?;
        self.send_ack(state)?;
        Ok(count)
    }
}
