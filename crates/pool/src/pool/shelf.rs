//! Where supervisors and borrowers meet.

use std::collections::{HashSet, VecDeque};
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use super::likeness::Likeness;
use crate::{AdbPhone, Error};

pub struct Shelf {
    state: Mutex<State>,
    borrowers: Condvar,
    /// One for each supervisor, so that a returned phone wakes only its own.
    supervisors: Vec<Condvar>,
    on_news: Box<dyn Fn(&str) + Send + Sync>,
}

struct State {
    /// What a phone must be like. Nothing is lent before it is known.
    standard: Option<Likeness>,
    ready: VecDeque<(usize, AdbPhone)>,
    returned: Vec<Option<Return>>,
    /// For each phone that is refused or in quarantine, why.
    out: Vec<Option<Error>>,
    said: HashSet<String>,
    is_closed: bool,
}

/// How a phone comes back from the shelf.
pub enum Return {
    /// Nobody wanted it for a while.
    Unused(AdbPhone),
    Used(AdbPhone),
    Faulted(Error),
}

impl Shelf {
    pub fn new(size: usize, on_news: impl Fn(&str) + Send + Sync + 'static) -> Self {
        let state = State {
            standard: None,
            ready: VecDeque::new(),
            returned: (0..size).map(|_| None).collect(),
            out: vec![None; size],
            said: HashSet::new(),
            is_closed: false,
        };
        let supervisors = (0..size).map(|_| Condvar::new()).collect();
        Self { state: Mutex::new(state), borrowers: Condvar::new(), supervisors, on_news: Box::new(on_news) }
    }

    pub fn size(&self) -> usize {
        self.supervisors.len()
    }

    pub fn usable(&self) -> usize {
        self.state().out.iter().filter(|why| why.is_none()).count()
    }

    pub fn say(&self, line: &str) {
        if !self.is_closed() {
            (self.on_news)(line);
        }
    }

    /// For what would otherwise be said in every episode.
    pub fn say_once(&self, line: String) {
        if self.state().said.insert(line.clone()) {
            self.say(&line);
        }
    }

    pub fn open(&self, standard: Likeness) {
        self.state().standard = Some(standard);
        self.supervisors.iter().for_each(Condvar::notify_one);
    }

    pub fn close(&self) {
        self.state().is_closed = true;
        self.supervisors.iter().for_each(Condvar::notify_one);
    }

    pub fn is_closed(&self) -> bool {
        self.state().is_closed
    }

    /// Waits for the phone that has been free the longest. It is an error if all are out of the pool.
    pub fn borrow(&self) -> Result<(usize, AdbPhone), Error> {
        let is_worth_it = |state: &mut State| state.ready.is_empty() && state.out.iter().any(Option::is_none);
        let mut state = self.borrowers.wait_while(self.state(), is_worth_it).unwrap_or_else(PoisonError::into_inner);
        state.ready.pop_front().ok_or_else(|| {
            let why = state.out.iter().flatten().next().map(ToString::to_string).unwrap_or_default();
            Error::Choice(format!("no phone is left in the pool: {why}"))
        })
    }

    pub fn give_back(&self, number: usize, how: Return) {
        self.state().returned[number] = Some(how);
        self.supervisors[number].notify_one();
    }

    /// Waits until the standard is known. `None` if the pool closes first.
    pub fn standard(&self, number: usize) -> Option<Likeness> {
        self.wait(number, Duration::MAX, |state| state.standard.is_some())?.standard.clone()
    }

    /// Puts a phone on the shelf until it has been used, or for `patience` if nobody takes it. `None` if the pool closes.
    pub fn offer(&self, number: usize, phone: AdbPhone, patience: Duration) -> Option<Return> {
        self.mark_out(number, None);
        self.state().ready.push_back((number, phone));
        self.borrowers.notify_one();
        loop {
            let mut state = self.wait(number, patience, |state| state.returned[number].is_some())?;
            let unused = state.ready.iter().position(|(other, _)| *other == number);
            let unused = unused.and_then(|at| state.ready.remove(at)).map(|(_, phone)| Return::Unused(phone));
            if let Some(how) = unused.or_else(|| state.returned[number].take()) {
                return Some(how);
            }
        }
    }

    /// Says why borrowers should not wait for this phone, or that they may again.
    pub fn mark_out(&self, number: usize, why: Option<Error>) {
        let wakes = why.is_some();
        self.state().out[number] = why;
        if wakes {
            self.borrowers.notify_all();
        }
    }

    /// `None` if the pool closes meanwhile.
    pub fn rest(&self, number: usize, time: Duration) -> Option<()> {
        self.wait(number, time, |_| false).map(drop)
    }

    fn wait(&self, number: usize, time: Duration, is_over: impl Fn(&State) -> bool) -> Option<MutexGuard<'_, State>> {
        let waited =
            self.supervisors[number].wait_timeout_while(self.state(), time, |it| !it.is_closed && !is_over(it));
        Some(waited.unwrap_or_else(PoisonError::into_inner).0).filter(|state| !state.is_closed)
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
