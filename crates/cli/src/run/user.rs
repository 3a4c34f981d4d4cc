//! The user's say over what is done to a real phone.

use std::io::{self, IsTerminal, Write};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use anyhow::{Result, bail};
use tapwright_agent::Action;
use tapwright_engine::{CancelToken, Cancelled, PendingStep, User};

use super::transcript::step_line;
use crate::console::note;

pub struct TerminalUser {
    asks_each_time: bool,
    cancel: CancelToken,
    /// Read by a thread, so that Ctrl-C can end a wait. It starts with the first question.
    lines: Option<Receiver<String>>,
}

impl User for TerminalUser {
    fn take_over(&mut self, message: &str) -> Result<bool> {
        let question =
            format!("The model hands the phone to you: {message:?}\nPress Enter to hand it back, or n to stop: ");
        match self.ask(&question)?.as_deref() {
            Some("n" | "no" | "q") => bail!("stopped as you asked"),
            answer => Ok(answer.is_some()),
        }
    }

    fn approve(&mut self, step: PendingStep) -> Result<()> {
        let (decision, line) = (step.decision, step_line(step));
        let line = line.trim_start();
        let question = match &decision.question {
            Some(why) => format!("Next: {line}\nThe model wants your consent: {why:?}\nDo it? [y]es, [n]o: "),
            None if self.asks_each_time && decision.action.reaches_the_phone() && decision.action != Action::Wait => {
                format!("Next: {line}\nDo it? [y]es, [n]o, [a]ll from here on: ")
            }
            None => return Ok(()),
        };
        loop {
            match self.ask(&question)?.as_deref() {
                None if decision.question.is_some() => {
                    bail!("the model wants your consent, and nobody is there to answer")
                }
                None => bail!("nobody is there to allow the action; add --yes to act without asking"),
                Some("y" | "yes") => return Ok(()),
                Some("n" | "no" | "q") => bail!("stopped as you asked"),
                Some("a" | "all") if decision.question.is_none() => {
                    self.asks_each_time = false;
                    return Ok(());
                }
                Some(_) => {}
            }
        }
    }
}

impl TerminalUser {
    pub fn new(asks_each_time: bool, cancel: CancelToken) -> Self {
        Self { asks_each_time, cancel, lines: None }
    }

    /// `None` at the end of the input.
    fn ask(&mut self, question: &str) -> Result<Option<String>> {
        let lines = self.lines.get_or_insert_with(|| {
            let (sender, lines) = mpsc::sync_channel(0);
            thread::spawn(move || io::stdin().lines().map_while(Result::ok).try_for_each(|line| sender.send(line)));
            lines
        });
        // What a person typed before seeing the question is no answer to it.
        while io::stdin().is_terminal() && lines.recv_timeout(Duration::from_millis(50)).is_ok() {}
        let _ = write!(io::stderr(), "{question}");
        while !self.cancel.is_cancelled() {
            match lines.recv_timeout(Duration::from_millis(100)) {
                Ok(line) => return Ok(Some(line.trim().to_lowercase())),
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => {
                    note("");
                    return Ok(None);
                }
            }
        }
        bail!(Cancelled::Stopped)
    }
}
