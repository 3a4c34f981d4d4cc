//! Plays an evaluation's episodes side by side, here or on workers, and sorts out what became of each.

use std::sync::OnceLock;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use anyhow::Result;
use tapwright_agent::{Fault, Task};
use tapwright_pool::queue::{Dispatcher, Done, Files, Job};

use super::folder::Folder;
use super::report::Report;
use super::{Args, Selection, Trial, Verdict};
use crate::farm::Farm;
use crate::player::Player;
use crate::progress::{Logged, counting};
use crate::queue::jobs::{Errand, Tried};
use crate::{interrupt, note, threads};

/// One may be the episode's own, such as a prompt that has grown too long. So many in a row are the policy's.
const MOST_POLICY_FAULTS: usize = 3;

/// `None` if the evaluation stopped before it.
pub type Fate = Option<Result<Verdict, Fault>>;

pub struct Evaluator<'a> {
    args: &'a Args,
    selection: &'a Selection,
    folder: Option<&'a Folder>,
    /// One for each task.
    fates: Vec<Fate>,
    faults: AtomicUsize,
    policy_faults_in_a_row: AtomicUsize,
    /// Why no further episode is started.
    stopped: OnceLock<String>,
}

impl<'a> Evaluator<'a> {
    /// With what an earlier evaluation left in `folder`, where this one goes on with that.
    pub fn new(args: &'a Args, selection: &'a Selection, folder: Option<&'a Folder>) -> Self {
        let (faults, policy_faults_in_a_row, stopped) = Default::default();
        let fates = selection.tasks.iter().map(|task| folder?.saved(task).cloned().map(Ok)).collect();
        Self { args, selection, folder, fates, faults, policy_faults_in_a_row, stopped }
    }

    pub fn is_done(&self) -> bool {
        self.fates.iter().all(Option::is_some)
    }

    pub fn play_here(mut self, player: &Player, farm: Option<&Farm>) -> Report {
        let jobs = self.args.jobs.map(usize::from).or(farm.map(Farm::size)).unwrap_or(player.usual_jobs());
        let (wanted, progress) = self.wanted();
        let play = |&(_, task): &(usize, &Task)| {
            let trial = (!self.is_stopped()).then(|| self.trial(task))?;
            let attempt = || farm.map_or_else(|| trial.on_the_simulator(player), |farm| trial.on(farm.phone(), player));
            let result = Fault::retrying(attempt, |fault| self.count(task, fault));
            progress.inc(1);
            self.record(task, result)
        };
        let fates = threads::side_by_side(&wanted, jobs, play);
        wanted.iter().zip(fates).for_each(|((index, _), fate)| self.fates[*index] = fate);
        self.report()
    }

    pub fn play_on_workers(mut self, dispatcher: &mut Dispatcher, files: &Files) -> Report {
        let ((wanted, progress), mut fates) = (self.wanted(), Vec::new());
        let jobs = wanted.iter().map(|(_, task)| Job::new(Errand::Episode(self.trial(task)), 1));
        let on_done = |job: usize, done: Result<Done<Tried>, String>| {
            let given_up = |why| Tried { result: Err(Fault::Workers(why)), faults: Vec::new() };
            let ((index, task), Tried { result, faults }) = (wanted[job], done.map_or_else(given_up, |done| done.body));
            faults.iter().for_each(|fault| self.count(task, fault));
            progress.inc(1);
            fates.push((index, self.record(task, result)));
        };
        self.or_stop(dispatcher.play(files, jobs, |_| self.is_stopped(), on_done).map_err(Into::into));
        self.faults.fetch_add(dispatcher.counts().faults as usize, Relaxed);
        fates.into_iter().for_each(|(index, fate)| self.fates[index] = fate);
        self.report()
    }

    /// The tasks that are yet to be played, with their places among all.
    fn wanted(&self) -> (Vec<(usize, &'a Task)>, Logged) {
        let tasks = self.selection.tasks.iter().enumerate();
        let wanted: Vec<_> = tasks.filter(|(index, _)| self.fates[*index].is_none()).collect();
        let progress = Logged::new(counting(wanted.len(), "episodes"));
        (wanted, progress)
    }

    fn trial(&self, task: &Task) -> Trial {
        Trial {
            task: task.clone(),
            max_steps: self.args.episode.max_steps.into(),
            is_blindfolded: self.args.blank_screenshots,
            saved_as: self.folder.map(|_| self.args.episode.player.name()),
            job: self.folder.map(|folder| folder.job.clone()).unwrap_or_default(),
        }
    }

    fn is_stopped(&self) -> bool {
        if interrupt::is_wanted() {
            _ = self.stopped.set(interrupt::STOPPED.to_owned());
        }
        self.stopped.get().is_some()
    }

    fn or_stop<T>(&self, result: Result<T>) -> Option<T> {
        result.inspect_err(|error| _ = self.stopped.set(format!("{error:#}"))).ok()
    }

    fn record(&self, task: &Task, result: Result<Verdict, Fault>) -> Fate {
        let mut verdict = match result {
            Ok(verdict) => verdict,
            Err(_) if interrupt::is_wanted() && self.is_stopped() => return None,
            Err(fault) => return Some(Err(fault)),
        };
        self.policy_faults_in_a_row.store(0, Relaxed);
        if let Some((folder, file)) = self.folder.zip(verdict.file.take()) {
            self.or_stop(folder.save(task, &file))?;
        }
        Some(Ok(verdict))
    }

    fn count(&self, task: &Task, fault: &Fault) {
        match fault {
            Fault::Task(_) => return,
            Fault::Policy(_) if interrupt::is_wanted() => return,
            Fault::Policy(_) if self.policy_faults_in_a_row.fetch_add(1, Relaxed) + 1 >= MOST_POLICY_FAULTS => {
                _ = self.stopped.set(format!("stopped after {MOST_POLICY_FAULTS} episodes in a row in which {fault}"));
            }
            // The pool tells of its phones' faults.
            Fault::Phone(_) => {}
            _ => note(format_args!("warning: {}: {fault}", task.template)),
        }
        self.faults.fetch_add(1, Relaxed);
    }

    pub fn report(self) -> Report {
        Report::new(self.selection, self.fates, self.faults.into_inner(), self.stopped.into_inner())
    }
}
