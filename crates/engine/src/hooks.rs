//! How a caller follows the work and cancels it.

use std::fmt::{self, Display};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread;
use std::time::Duration;

use tapwright_agent::{Decision, Episode, Task};
use tapwright_pool::Adb;
use tapwright_screen::Size;

use crate::error::Cancelled;

/// What the engine reports while it works. Events may come from any thread.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Event<'a> {
    /// A line for the log.
    Info(&'a str),
    /// Something that the user may want to change. The work goes on.
    Warning(&'a str),
    /// What is happening now, for work that has no known length. It replaces the last status.
    Status(&'a str),
    /// How far the work has come.
    Progress(Progress<'a>),
    /// How many bytes of a model's file have been downloaded. The activity is the file's name.
    Download(Progress<'a>),
    /// Phones are about to be driven through this server. A caller that exits without waiting for the work must first
    /// call [`Adb::wait_for_cleanup`].
    UsingAdb(&'a Adb),
    /// From now on, cancel the token instead of ending the process, or work may be lost. The text tells a user what
    /// cancelling will do.
    Cancellable(&'static str),
    /// [`run`](crate::run) has set the phone up.
    EpisodeStarted {
        /// What the policy is told.
        instruction: &'a str,
        /// `None` for free text that no template matches.
        task: Option<&'a Task>,
        /// The task's original instruction, if [`RunConfig::say`](crate::RunConfig::say) replaces it.
        set_up_as: Option<&'a str>,
        /// How a typed task was understood.
        reading: Option<&'a str>,
    },
    /// [`run`](crate::run) is about to carry out a decision.
    Step(PendingStep<'a>),
    /// The episode of [`run`](crate::run) has reached its end and been scored.
    EpisodeEnded(&'a Episode),
}

/// A count towards a known total.
#[derive(Clone, Copy, Debug)]
pub struct Progress<'a> {
    /// What is counted, such as `episodes` or `sft: training`.
    pub activity: &'a str,
    /// How much of it is done.
    pub done: u64,
    /// How much there is.
    pub total: u64,
}

/// One step of [`run`](crate::run), before it is carried out.
#[derive(Clone, Copy, Debug)]
pub struct PendingStep<'a> {
    /// The step's number, from 1.
    pub number: usize,
    /// The policy's reply and action.
    pub decision: &'a Decision,
    /// The size of the screen that the action's pixels refer to.
    pub screen: Size,
}

/// Asks the work to stop at its next safe point. All clones are the same token.
#[derive(Clone, Debug, Default)]
pub struct CancelToken(Arc<AtomicBool>);

impl CancelToken {
    /// Cancels the work. It returns at once.
    pub fn cancel(&self) {
        self.0.store(true, Ordering::Relaxed);
    }

    /// Whether [`cancel`](Self::cancel) has been called.
    pub fn is_cancelled(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }

    /// Fails with [`Cancelled::Stopped`] once the token is cancelled.
    pub fn check(&self) -> Result<(), Cancelled> {
        if self.is_cancelled() { Err(Cancelled::Stopped) } else { Ok(()) }
    }

    pub(crate) fn flag(&self) -> &AtomicBool {
        &self.0
    }

    /// The result of blocking `work`, or `None` if the token is cancelled first. Its thread is then left to end by itself.
    pub(crate) fn unless_cancelled<T: Send + 'static>(&self, work: impl FnOnce() -> T + Send + 'static) -> Option<T> {
        let (sender, receiver) = mpsc::channel();
        thread::spawn(move || sender.send(work()).ok());
        loop {
            match receiver.recv_timeout(Duration::from_millis(100)) {
                Err(RecvTimeoutError::Timeout) if self.is_cancelled() => return None,
                Err(RecvTimeoutError::Timeout) => {}
                result => return Some(result.expect("the work does not panic")),
            }
        }
    }
}

/// An event callback and a cancel token. The default ignores all events.
#[derive(Clone)]
pub struct Hooks {
    on_event: Arc<dyn Fn(Event) + Send + Sync>,
    /// Keep a clone of it to cancel the work from another thread.
    pub cancel: CancelToken,
}

impl fmt::Debug for Hooks {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("Hooks").field("cancel", &self.cancel).finish_non_exhaustive()
    }
}

impl Default for Hooks {
    fn default() -> Self {
        Self::new(|_| {}, CancelToken::default())
    }
}

impl Hooks {
    /// The work waits while `on_event` runs, so it should be quick.
    pub fn new(on_event: impl Fn(Event) + Send + Sync + 'static, cancel: CancelToken) -> Self {
        Self { on_event: Arc::new(on_event), cancel }
    }

    /// Calls the callback.
    pub fn emit(&self, event: Event) {
        (self.on_event)(event);
    }

    /// Emits [`Event::Info`].
    pub fn info(&self, line: impl Display) {
        self.emit(Event::Info(&line.to_string()));
    }

    /// Emits [`Event::Warning`].
    pub fn warn(&self, line: impl Display) {
        self.emit(Event::Warning(&line.to_string()));
    }

    /// Emits [`Event::Progress`].
    pub fn progress(&self, activity: &str, done: usize, total: usize) {
        self.emit(Event::Progress(Progress { activity, done: done as u64, total: total as u64 }));
    }

    /// Starts a count from zero.
    pub fn counter(&self, activity: &'static str, total: usize) -> Counter {
        self.progress(activity, 0, total);
        Counter { hooks: self.clone(), activity, done: Mutex::new(0), total }
    }

    /// A log for the parts that keep one for as long as they live.
    pub(crate) fn log(&self) -> impl Fn(&str) + Send + Sync + use<> {
        let hooks = self.clone();
        move |line| hooks.emit(Event::Info(line))
    }
}

/// Progress that several threads add to.
pub struct Counter {
    hooks: Hooks,
    activity: &'static str,
    /// Held while an event is emitted, so that the counts arrive in order.
    done: Mutex<usize>,
    total: usize,
}

impl Counter {
    /// Counts `amount` more as done.
    pub fn add(&self, amount: usize) {
        let mut done = self.done.lock().unwrap_or_else(PoisonError::into_inner);
        *done += amount;
        self.hooks.progress(self.activity, *done, self.total);
    }
}
