//! The idle phones of a pool. Supervisors offer them, and clients acquire and release them.

use std::collections::{HashSet, VecDeque};
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use super::fingerprint::DeviceFingerprint;
use crate::error::Error;
use crate::phone::AdbPhone;

pub struct IdleList {
    state: Mutex<State>,
    waiters: Condvar,
    /// For the clients that do not wait for leased phones. Each new lease may end their wait, and no other's.
    impatient_waiters: Condvar,
    /// One for each supervisor, so that a returned phone wakes only its own.
    supervisors: Vec<Condvar>,
    log: Box<dyn Fn(&str) + Send + Sync>,
}

struct State {
    /// The fingerprint that every phone must have. Nothing is leased before it is known.
    reference: Option<DeviceFingerprint>,
    idle: VecDeque<(usize, AdbPhone)>,
    is_leased: Vec<bool>,
    released: Vec<Option<Release>>,
    /// For each phone that is refused or in quarantine, why.
    unavailable: Vec<Option<Error>>,
    logged: HashSet<String>,
    is_closed: bool,
}

/// How a phone comes back from the idle list.
pub enum Release {
    /// Nobody wanted it for a while.
    Unused(AdbPhone),
    Used(AdbPhone),
    Faulted(Error),
}

impl IdleList {
    pub fn new(size: usize, log: impl Fn(&str) + Send + Sync + 'static) -> Self {
        let state = State {
            reference: None,
            idle: VecDeque::new(),
            is_leased: vec![false; size],
            released: (0..size).map(|_| None).collect(),
            unavailable: vec![None; size],
            logged: HashSet::new(),
            is_closed: false,
        };
        let supervisors = (0..size).map(|_| Condvar::new()).collect();
        let (waiters, impatient_waiters) = Default::default();
        Self { state: Mutex::new(state), waiters, impatient_waiters, supervisors, log: Box::new(log) }
    }

    pub fn size(&self) -> usize {
        self.supervisors.len()
    }

    pub fn usable(&self) -> usize {
        self.state().unavailable.iter().filter(|why| why.is_none()).count()
    }

    pub fn leased(&self) -> usize {
        self.state().is_leased.iter().filter(|&&is_leased| is_leased).count()
    }

    pub fn log(&self, line: &str) {
        if !self.is_closed() {
            (self.log)(line);
        }
    }

    /// For what would otherwise be logged in every episode.
    pub fn log_once(&self, line: String) {
        if self.state().logged.insert(line.clone()) {
            self.log(&line);
        }
    }

    pub fn open(&self, reference: DeviceFingerprint) {
        self.state().reference = Some(reference);
        self.supervisors.iter().for_each(Condvar::notify_one);
    }

    pub fn close(&self) {
        self.state().is_closed = true;
        self.supervisors.iter().for_each(Condvar::notify_one);
    }

    pub fn is_closed(&self) -> bool {
        self.state().is_closed
    }

    /// Waits for the phone that has been free the longest. It is an error if all are out of the pool, or else leased
    /// and not waited for.
    pub fn acquire(&self, waits_for_leased: bool) -> Result<(usize, AdbPhone), Error> {
        let may_come = |(why, &is_leased): (&Option<Error>, &bool)| why.is_none() && (waits_for_leased || !is_leased);
        let should_wait = |it: &mut State| {
            !it.is_closed && it.idle.is_empty() && it.unavailable.iter().zip(&it.is_leased).any(may_come)
        };
        let waiters = if waits_for_leased { &self.waiters } else { &self.impatient_waiters };
        let mut state = waiters.wait_while(self.state(), should_wait).unwrap_or_else(PoisonError::into_inner);
        let Some((index, phone)) = state.idle.pop_front() else {
            let why = state.unavailable.iter().flatten().next().map(ToString::to_string);
            let why = why.as_deref().unwrap_or("all are in use");
            return Err(Error::Choice(format!("no phone is left in the pool: {why}")));
        };
        state.is_leased[index] = true;
        self.impatient_waiters.notify_all();
        Ok((index, phone))
    }

    pub fn release(&self, index: usize, how: Release) {
        let mut state = self.state();
        (state.released[index], state.is_leased[index]) = (Some(how), false);
        self.supervisors[index].notify_one();
    }

    /// Waits until the reference fingerprint is known. `None` if the pool closes first.
    pub fn reference(&self, index: usize) -> Option<DeviceFingerprint> {
        self.wait(index, Duration::MAX, |state| state.reference.is_some())?.reference.clone()
    }

    /// Puts a phone on the idle list until it has been used, or for `timeout` if nobody takes it. `None` if the pool closes.
    pub fn offer(&self, index: usize, phone: AdbPhone, timeout: Duration) -> Option<Release> {
        self.set_unavailable(index, None);
        self.state().idle.push_back((index, phone));
        self.waiters.notify_one();
        self.impatient_waiters.notify_one();
        loop {
            let mut state = self.wait(index, timeout, |state| state.released[index].is_some())?;
            let unused = state.idle.iter().position(|(other, _)| *other == index);
            let unused = unused.and_then(|at| state.idle.remove(at)).map(|(_, phone)| Release::Unused(phone));
            if let Some(how) = unused.or_else(|| state.released[index].take()) {
                return Some(how);
            }
        }
    }

    /// Says why clients should not wait for this phone, or that they may again.
    pub fn set_unavailable(&self, index: usize, why: Option<Error>) {
        let wakes = why.is_some();
        self.state().unavailable[index] = why;
        if wakes {
            self.waiters.notify_all();
            self.impatient_waiters.notify_all();
        }
    }

    /// `None` if the pool closes meanwhile.
    pub fn sleep(&self, index: usize, time: Duration) -> Option<()> {
        self.wait(index, time, |_| false).map(drop)
    }

    fn wait(&self, index: usize, time: Duration, is_over: impl Fn(&State) -> bool) -> Option<MutexGuard<'_, State>> {
        let waited = self.supervisors[index].wait_timeout_while(self.state(), time, |it| !it.is_closed && !is_over(it));
        Some(waited.unwrap_or_else(PoisonError::into_inner).0).filter(|state| !state.is_closed)
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
