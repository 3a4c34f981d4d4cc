//! The engine's events and Ctrl-C, between its threads and the Python thread that has called it.

use std::sync::Mutex;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread;
use std::time::Duration;

use pyo3::prelude::*;
use tapwright_engine::{CancelToken, Event, Hooks};

use crate::convert::lock;

/// Something for the calling thread to do, with the GIL.
type Job = Box<dyn FnOnce(Python<'_>) -> PyResult<()> + Send>;

/// The engine's threads never take the GIL for an event, since a thread that holds it may be waiting for them.
pub struct Events {
    pub hooks: Hooks,
    /// `None` says that the work has ended.
    sender: Sender<Option<Job>>,
    receiver: Mutex<Receiver<Option<Job>>>,
}

/// Has Python code run on the thread that called [`Events::run`].
pub struct Caller(Sender<Option<Job>>);

impl Events {
    /// Lines go to the logger `tapwright`. `on_progress` gets the activity, the count and the total.
    pub fn new(on_progress: Option<Py<PyAny>>) -> Self {
        let ((sender, receiver), on_progress) = (mpsc::channel(), on_progress.map(std::sync::Arc::new));
        let caller = Caller(sender.clone());
        let on_event = move |event: Event| match (event, on_progress.clone()) {
            (Event::Info(line), _) => caller.log("info", line),
            (Event::Warning(line), _) => caller.log("warning", line),
            (Event::Progress(it) | Event::Download(it), Some(show)) => {
                let arguments = (it.activity.to_owned(), it.done, it.total);
                caller.send(move |py| show.call1(py, arguments).map(drop));
            }
            _ => {}
        };
        Self { hooks: Hooks::new(on_event, CancelToken::default()), sender, receiver: receiver.into() }
    }

    pub fn caller(&self) -> Caller {
        Caller(self.sender.clone())
    }

    /// Handles the events so far.
    pub fn flush(&self, py: Python<'_>) -> PyResult<()> {
        // Whoever holds the lock is handling them already.
        let jobs = self.receiver.try_lock().map(|receiver| Vec::from_iter(receiver.try_iter().flatten()));
        jobs.unwrap_or_default().into_iter().try_for_each(|job| job(py))
    }

    /// Handles events while `work` runs on another thread. An exception, such as that of Ctrl-C, cancels the work, and
    /// is raised once that has stopped.
    pub fn run<T: Send>(&self, py: Python<'_>, work: impl FnOnce(&Hooks) -> T + Send) -> PyResult<T> {
        let handle = |job: Job| Python::attach(job).inspect_err(|_| self.hooks.cancel.cancel());
        py.detach(|| {
            thread::scope(|scope| {
                let worker = scope.spawn(|| (work(&self.hooks), self.sender.send(None)).0);
                let (receiver, mut raised) = (lock(&self.receiver), Ok(()));
                loop {
                    let job: Job = match receiver.recv_timeout(Duration::from_millis(50)) {
                        Ok(Some(job)) => job,
                        Err(RecvTimeoutError::Timeout) if !worker.is_finished() => Box::new(|_| Ok(())),
                        _ => break,
                    };
                    raised = raised.and_then(|()| handle(Box::new(|py| job(py).and_then(|()| py.check_signals()))));
                }
                let result = worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
                raised.map(|()| result)
            })
        })
    }
}

impl Caller {
    pub fn send(&self, job: impl FnOnce(Python<'_>) -> PyResult<()> + Send + 'static) {
        // Nobody listens once the environment is gone.
        _ = self.0.send(Some(Box::new(job)));
    }

    /// Waits for the result. `None` if this job or an earlier one has raised an exception.
    pub fn ask<T: Send + 'static>(&self, job: impl FnOnce(Python<'_>) -> PyResult<T> + Send + 'static) -> Option<T> {
        let (sender, receiver) = mpsc::channel();
        self.send(move |py| job(py).map(|answer| _ = sender.send(answer)));
        receiver.recv().ok()
    }

    fn log(&self, level: &'static str, line: &str) {
        // A pool marks its warnings in their text.
        let (level, line) = line.strip_prefix("warning: ").map_or((level, line), |line| ("warning", line));
        let line = line.to_owned();
        self.send(move |py| {
            py.import("logging")?.call_method1("getLogger", ("tapwright",))?.call_method1(level, (line,)).map(drop)
        });
    }
}
