//! Plays an evaluation's episodes concurrently, here or on workers, and sorts out what became of each.

use std::sync::OnceLock;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use anyhow::Result;
use tapwright_agent::{Fault, Task, parallel_map};
use tapwright_queue::{Dispatcher, Files, Job, JobResult};

use super::config::EvalConfig;
use super::folder::EvalFolder;
use super::page;
use super::report::{Attempted, EvalReport, Stop};
use super::selection::Selection;
use crate::episode::{EpisodeRequest, EpisodeResult};
use crate::hooks::{Counter, Hooks};
use crate::phones::EnvironmentPool;
use crate::policy::LoadedPolicy;
use crate::remote::{EpisodeResponse, Request};

/// One may be the episode's own, such as a prompt that has grown too long. So many in a row are the policy's.
const MOST_POLICY_FAULTS: usize = 3;

pub struct Evaluator<'a> {
    config: &'a EvalConfig,
    hooks: &'a Hooks,
    selection: &'a Selection,
    folder: Option<&'a EvalFolder>,
    /// One for each task.
    attempts: Vec<Attempted>,
    faults: AtomicUsize,
    policy_faults_in_a_row: AtomicUsize,
    /// Why no further episode is started.
    stopped: OnceLock<Stop>,
}

impl<'a> Evaluator<'a> {
    /// With what an earlier evaluation left in `folder`, where this one goes on with that.
    pub fn new(
        config: &'a EvalConfig,
        selection: &'a Selection,
        folder: Option<&'a EvalFolder>,
        hooks: &'a Hooks,
    ) -> Self {
        let (faults, policy_faults_in_a_row, stopped) = Default::default();
        let attempts = selection.tasks.iter().map(|task| folder?.saved(task).cloned().map(Ok)).collect();
        Self { config, hooks, selection, folder, attempts, faults, policy_faults_in_a_row, stopped }
    }

    pub fn is_done(&self) -> bool {
        self.attempts.iter().all(Option::is_some)
    }

    pub fn play_locally(mut self, policy: &LoadedPolicy, pool: Option<&EnvironmentPool>) -> EvalReport {
        let jobs = self.config.jobs.or(pool.map(EnvironmentPool::size)).unwrap_or(policy.default_concurrency());
        let (pending, progress) = self.pending();
        let play = |&(_, task): &(usize, &Task)| {
            let request = (!self.is_stopped()).then(|| self.request(task))?;
            let attempt = || {
                pool.map_or_else(
                    || request.play_on_simulator(policy),
                    |pool| request.play_on(policy.suit(pool.phone(), request.saved_as.is_some()), policy),
                )
            };
            let result = Fault::retry(attempt, |fault| self.count(task, fault));
            progress.add(1);
            self.record(task, result)
        };
        let attempts = parallel_map(&pending, jobs, play);
        pending.iter().zip(attempts).for_each(|((index, _), attempted)| self.attempts[*index] = attempted);
        self.report()
    }

    pub fn play_on_workers(mut self, dispatcher: &mut Dispatcher, files: &Files) -> EvalReport {
        let ((pending, progress), mut attempts) = (self.pending(), Vec::new());
        let jobs = pending.iter().map(|(_, task)| Job::new(Request::Episode(self.request(task)), 1));
        let on_done = |job: usize, done: Result<JobResult<EpisodeResponse>, String>| {
            let given_up = |why| EpisodeResponse { result: Err(Fault::Workers(why)), faults: Vec::new() };
            let ((index, task), EpisodeResponse { result, faults }) =
                (pending[job], done.map_or_else(given_up, |done| done.body));
            faults.iter().for_each(|fault| self.count(task, fault));
            progress.add(1);
            attempts.push((index, self.record(task, result)));
        };
        self.or_stop(dispatcher.dispatch(files, jobs, |_| self.is_stopped(), on_done).map_err(Into::into));
        self.faults.fetch_add(dispatcher.stats().faults as usize, Relaxed);
        attempts.into_iter().for_each(|(index, attempted)| self.attempts[index] = attempted);
        self.report()
    }

    /// The tasks that are yet to be played, with their places among all.
    fn pending(&self) -> (Vec<(usize, &'a Task)>, Counter) {
        let tasks = self.selection.tasks.iter().enumerate();
        let pending: Vec<_> = tasks.filter(|(index, _)| self.attempts[*index].is_none()).collect();
        let progress = self.hooks.counter("episodes", pending.len());
        (pending, progress)
    }

    fn request(&self, task: &Task) -> EpisodeRequest {
        EpisodeRequest {
            task: task.clone(),
            max_steps: self.config.episode.max_steps,
            uses_step_budget: self.config.episode.uses_step_budget,
            blank_screenshots: self.config.blank_screenshots,
            saved_as: self.folder.map(|_| self.config.episode.policy.public_name()),
            provenance: self.folder.map(|folder| folder.provenance.clone()).unwrap_or_default(),
        }
    }

    fn is_stopped(&self) -> bool {
        if self.hooks.cancel.is_cancelled() {
            _ = self.stopped.set(Stop::Cancelled);
        }
        self.stopped.get().is_some()
    }

    fn or_stop<T>(&self, result: Result<T>) -> Option<T> {
        result.inspect_err(|error| _ = self.stopped.set(Stop::Failed(format!("{error:#}")))).ok()
    }

    fn record(&self, task: &Task, result: Result<EpisodeResult, Fault>) -> Attempted {
        let mut result = match result {
            Ok(result) => result,
            Err(_) if self.hooks.cancel.is_cancelled() && self.is_stopped() => return None,
            Err(fault) => return Some(Err(fault)),
        };
        self.policy_faults_in_a_row.store(0, Relaxed);
        if let Some((folder, file)) = self.folder.zip(result.file.take()) {
            self.or_stop(folder.save(task, &file))?;
        }
        Some(Ok(result))
    }

    fn count(&self, task: &Task, fault: &Fault) {
        match fault {
            Fault::Task(_) => return,
            Fault::Policy(_) if self.hooks.cancel.is_cancelled() => return,
            Fault::Policy(_) if self.policy_faults_in_a_row.fetch_add(1, Relaxed) + 1 >= MOST_POLICY_FAULTS => {
                _ = self.stopped.set(Stop::Failed(format!(
                    "stopped after {MOST_POLICY_FAULTS} episodes in a row in which {fault}"
                )));
            }
            // The pool tells of its phones' faults.
            Fault::Phone(_) => {}
            _ => self.hooks.warn(format_args!("{}: {fault}", task.template)),
        }
        self.faults.fetch_add(1, Relaxed);
    }

    pub fn report(self) -> EvalReport {
        let report =
            EvalReport::new(self.selection, self.attempts, self.faults.into_inner(), self.stopped.into_inner());
        // The figures must not be lost over their page.
        if let Some(Err(error)) = self.folder.filter(|_| !report.results.is_empty()).map(|it| page::write(&report, it))
        {
            self.hooks.warn(format_args!("no report is written: {error:#}"));
        }
        report
    }
}
