//! Plays an evaluation's episodes side by side, here or on workers, and sorts out what became of each.

use std::sync::OnceLock;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use anyhow::{Result, ensure};
use tapwright_agent::{Fault, Task};
use tapwright_data::sets::Member;
use tapwright_data::{Evaluation, Outcome};
use tapwright_pool::queue::{Dispatcher, Done, Files, Job};
use tapwright_sim::SimPhone;

use super::report::{LeftOut, Report};
use super::{Args, Verdict};
use crate::farm::Farm;
use crate::player::Player;
use crate::progress::{Logged, counting};
use crate::queue::jobs::{Errand, Tried};
use crate::{files, interrupt, note, threads};

/// One may be the episode's own, such as a prompt that has grown too long. So many in a row are the policy's.
const MOST_POLICY_FAULTS: usize = 3;

/// `None` if the evaluation stopped before it.
type Ending = Option<Result<Outcome, Fault>>;

struct Evaluator<'a> {
    args: &'a Args,
    progress: Logged,
    faults: AtomicUsize,
    policy_faults_in_a_row: AtomicUsize,
    /// Why no further episode is started.
    stopped: OnceLock<String>,
}

pub fn here(args: &Args, player: &Player, farm: Option<&Farm>, tasks: &[Task]) -> Report {
    let jobs = args.jobs.map(usize::from).or(farm.map(Farm::size)).unwrap_or(player.usual_jobs());
    let evaluator = Evaluator::new(args, tasks);
    let play = |task: &Task| {
        let trial = args.trial(task);
        let attempt = || match farm {
            Some(farm) => trial.attempt(player, &mut farm.phone()),
            None => trial.attempt(player, &mut SimPhone::new(0)),
        };
        evaluator.record(task, Fault::retrying(attempt, |fault| evaluator.count(task, fault)))
    };
    let ending = |task: &Task| if evaluator.is_stopped() { None } else { evaluator.saved(task).or_else(|| play(task)) };
    let endings = threads::side_by_side(tasks, jobs, ending);
    evaluator.report(tasks, endings)
}

pub fn on_workers(args: &Args, dispatcher: &mut Dispatcher, files: &Files, tasks: &[Task]) -> Report {
    let evaluator = Evaluator::new(args, tasks);
    let mut endings: Vec<Ending> = tasks.iter().map(|task| evaluator.saved(task)).collect();
    let wanted: Vec<usize> = (0..tasks.len()).filter(|&index| endings[index].is_none()).collect();
    let jobs = wanted.iter().map(|&index| Job::new(Errand::Episode(args.trial(&tasks[index])), 1));
    let on_done = |job: usize, done: Result<Done<Tried>, String>| {
        let given_up = |why| Tried { result: Err(Fault::Workers(why)), faults: Vec::new() };
        let (task, Tried { result, faults }) = (&tasks[wanted[job]], done.map_or_else(given_up, |done| done.body));
        faults.iter().for_each(|fault| evaluator.count(task, fault));
        endings[wanted[job]] = evaluator.record(task, result);
    };
    evaluator.or_stop(dispatcher.play(files, jobs, |_| evaluator.is_stopped(), on_done).map_err(Into::into));
    evaluator.report(tasks, endings)
}

impl<'a> Evaluator<'a> {
    fn new(args: &'a Args, tasks: &[Task]) -> Self {
        let (faults, policy_faults_in_a_row, stopped) = Default::default();
        let progress = Logged::new(counting(tasks.len(), "episodes"));
        Self { args, progress, faults, policy_faults_in_a_row, stopped }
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

    /// What an earlier evaluation left, where this one goes on with that.
    fn saved(&self, task: &Task) -> Ending {
        let path = self.args.file_of(task).filter(|path| self.args.resume && path.exists())?;
        let read = || {
            let episode = Member::at(path.clone()).episode()?;
            let is_ours =
                episode.task.as_ref() == Some(task) && episode.played_by == Some(self.args.episode.player.name());
            ensure!(
                is_ours && episode.success.is_some(),
                "{} is of another policy or task, or has no verdict",
                path.display()
            );
            Ok(Verdict { success: episode.success == Some(true), steps: episode.steps.len(), file: None })
        };
        self.record(task, Ok(self.or_stop(read())?))
    }

    fn record(&self, task: &Task, result: Result<Verdict, Fault>) -> Ending {
        self.progress.inc(1);
        let Verdict { success, steps, file } = match result {
            Ok(verdict) => verdict,
            Err(_) if interrupt::is_wanted() && self.is_stopped() => return None,
            Err(fault) => return Some(Err(fault)),
        };
        self.policy_faults_in_a_row.store(0, Relaxed);
        if let Some((path, file)) = self.args.file_of(task).zip(file) {
            self.or_stop(files::save(&path, &file))?;
        }
        Some(Ok(Outcome { template: task.template.clone(), success, steps }))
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

    fn report(self, tasks: &[Task], endings: Vec<Ending>) -> Report {
        let (mut outcomes, mut skipped, mut lost, mut unplayed) = (Vec::new(), Vec::new(), Vec::new(), 0);
        for (task, ending) in tasks.iter().zip(endings) {
            match ending {
                Some(Ok(outcome)) => outcomes.push(outcome),
                Some(Err(Fault::Task(cause))) => skipped.push(LeftOut { task: task.clone(), cause }),
                Some(Err(fault)) => lost.push(LeftOut { task: task.clone(), cause: fault.to_string() }),
                None => unplayed += 1,
            }
        }
        let (faults, stopped) = (self.faults.into_inner(), self.stopped.into_inner());
        Report { evaluation: Evaluation::of(&outcomes), faults, skipped, lost, unplayed, stopped }
    }
}
