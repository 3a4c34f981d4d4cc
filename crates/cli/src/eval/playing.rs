//! Plays an evaluation's episodes side by side, and sorts out what became of each.

use std::sync::OnceLock;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use anyhow::{Context, Result, ensure};
use indicatif::{ProgressBar, ProgressStyle};
use pollster::block_on;
use tapwright_agent::{Environment, Episode, Fault, Task, play};
use tapwright_data::{Evaluation, Outcome, read_episode};
use tapwright_sim::SimPhone;

use super::Args;
use super::report::{LeftOut, Report};
use crate::farm::Farm;
use crate::player::{Blindfolded, Player};
use crate::{files, interrupt, note, threads};

/// A server answers a batch of this size in about the time of one request.
const JOBS_FOR_A_SERVER: usize = 8;
/// One may be the episode's own, such as a prompt that has grown too long. So many in a row are the policy's.
const MOST_POLICY_FAULTS: usize = 3;

struct Evaluator<'a> {
    args: &'a Args,
    player: &'a Player,
    farm: Option<&'a Farm>,
    faults: AtomicUsize,
    policy_faults_in_a_row: AtomicUsize,
    /// Why no further episode is started.
    stopped: OnceLock<String>,
}

pub fn evaluate(args: &Args, player: &Player, farm: Option<&Farm>, tasks: &[Task]) -> Result<Report> {
    let usual_jobs = if matches!(player, Player::Served(_)) { JOBS_FOR_A_SERVER } else { rayon::current_num_threads() };
    let jobs = args.jobs.map(usize::from).or(farm.map(Farm::size)).unwrap_or(usual_jobs);
    let style = ProgressStyle::with_template("{wide_bar} {human_pos}/{human_len} episodes, {eta} left")?;
    let bar = ProgressBar::new(tasks.len() as u64).with_style(style);
    let (faults, policy_faults_in_a_row, stopped) = Default::default();
    let evaluator = Evaluator { args, player, farm, faults, policy_faults_in_a_row, stopped };
    let results = threads::side_by_side(tasks, jobs, |task| {
        let result = evaluator.result_of(task).inspect_err(|error| _ = evaluator.stopped.set(format!("{error:#}")));
        bar.inc(1);
        result.ok().flatten()
    });
    bar.finish_and_clear();

    let (mut outcomes, mut skipped, mut lost, mut unplayed) = (Vec::new(), Vec::new(), Vec::new(), 0);
    for (task, result) in tasks.iter().zip(results) {
        match result {
            Some(Ok(outcome)) => outcomes.push(outcome),
            Some(Err(Fault::Task(cause))) => skipped.push(LeftOut { task: task.clone(), cause }),
            Some(Err(fault)) => lost.push(LeftOut { task: task.clone(), cause: fault.to_string() }),
            None => unplayed += 1,
        }
    }
    let (faults, stopped) = (evaluator.faults.into_inner(), evaluator.stopped.into_inner());
    Ok(Report { evaluation: Evaluation::of(&outcomes), faults, skipped, lost, unplayed, stopped })
}

impl Evaluator<'_> {
    /// `None` once the evaluation has stopped. An error stops it.
    fn result_of(&self, task: &Task) -> Result<Option<Result<Outcome, Fault>>> {
        ensure!(!interrupt::is_wanted(), interrupt::STOPPED);
        if self.stopped.get().is_some() {
            return Ok(None);
        }
        if let Some(episode) = self.saved(task)? {
            return Ok(Some(Ok(outcome(task, &episode))));
        }
        let attempt = || match self.farm {
            Some(farm) => self.attempt(&mut farm.phone(), task),
            None => self.attempt(&mut SimPhone::new(0), task),
        };
        let episode = match Fault::retrying(attempt, |fault| self.count(task, fault)) {
            Ok(episode) => episode,
            Err(fault) => {
                ensure!(!interrupt::is_wanted(), interrupt::STOPPED);
                return Ok(Some(Err(fault)));
            }
        };
        self.policy_faults_in_a_row.store(0, Relaxed);
        let outcome = outcome(task, &episode);
        if let Some(path) = self.args.file_of(task) {
            self.args.episode.save(episode, &path)?;
        }
        Ok(Some(Ok(outcome)))
    }

    /// What an earlier evaluation left, where this one goes on with that.
    fn saved(&self, task: &Task) -> Result<Option<Episode>> {
        let Some(path) = self.args.file_of(task).filter(|path| self.args.resume && path.exists()) else {
            return Ok(None);
        };
        let episode = read_episode(&files::read(&path)?).with_context(|| path.display().to_string())?;
        let is_ours = episode.task.as_ref() == Some(task) && episode.played_by == Some(self.args.episode.player.name());
        ensure!(
            is_ours && episode.success.is_some(),
            "{} is of another policy or task, or has no verdict",
            path.display()
        );
        Ok(Some(episode))
    }

    fn attempt(&self, phone: &mut impl Environment, task: &Task) -> Result<Episode, Fault> {
        let policy = self.player.policy_for(Some(task)).map_err(|error| Fault::Policy(format!("{error:#}")))?;
        let mut settings = self.args.episode.settings(&policy, task.seed, self.args.out.is_some());
        settings.keeps_screenshots = self.args.out.is_some();
        match self.args.blank_screenshots {
            true => block_on(play(phone, &Blindfolded(policy), task, settings)),
            false => block_on(play(phone, &policy, task, settings)),
        }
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
}

fn outcome(task: &Task, episode: &Episode) -> Outcome {
    Outcome { template: task.template.clone(), success: episode.success == Some(true), steps: episode.steps.len() }
}
