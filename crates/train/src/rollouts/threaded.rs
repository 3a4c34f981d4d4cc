//! Rollouts for phones that take their time.
//!
//! Each phone has a thread, which plays one episode after another. The model answers whichever turns are waiting, so
//! a slow phone holds up no other.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc::{self, Sender};
use std::thread;

use pollster::block_on;
use rayon::prelude::*;
use tapwright_agent::{Fault, Task, Turn};
use tapwright_policy::{Sample, Trainable};

use super::player::{Outcome, Player};
use super::twin::{Findings, Twin};
use super::{Group, Order, Phones, Purpose, Rollouts, TURNS_PER_BATCH, Trajectory, tasks_of};

/// Plays on [`Phones`] that are slow or that fail, such as emulators.
pub struct ThreadedRollouts<P> {
    phones: P,
    at_once: usize,
}

/// A turn that waits for the model.
struct Question<Step> {
    turn: Turn,
    temperature: f32,
    reply_to: Sender<Sample<Step>>,
}

impl<P> ThreadedRollouts<P> {
    /// Plays `at_once` episodes at a time.
    pub fn new(phones: P, at_once: usize) -> Self {
        Self { phones, at_once: at_once.max(1) }
    }
}

impl<P: Phones, Model: Trainable> Rollouts<Model> for ThreadedRollouts<P> {
    fn tasks(&self, purpose: Purpose) -> Vec<String> {
        self.phones.tasks(purpose)
    }

    fn play(&self, model: &Model, policy_version: u64, orders: &[Order]) -> Result<Vec<Group<Model::Step>>, Fault> {
        let (tasks, picture_side) = (tasks_of(&self.phones, orders)?, model.picture_side());
        let seats = orders.iter().enumerate().flat_map(|(group, it)| (0..it.episodes).map(move |seat| (group, seat)));
        let (seats, next): (Vec<_>, _) = (seats.collect(), AtomicUsize::new(0));
        let play_seats = |questions: Sender<Question<Model::Step>>| {
            let mut played = Vec::new();
            while let Some(&(group, seat)) = seats.get(next.fetch_add(1, Ordering::Relaxed)) {
                let mut faults = Vec::new();
                let attempt = || self.attempt(&orders[group], &tasks[group], seat, picture_side, &questions);
                let trajectory = Fault::retrying(attempt, |fault| faults.push(fault.clone())).ok();
                played.push(((group, seat), trajectory, faults));
            }
            played
        };

        let mut played = thread::scope(|scope| {
            let (ask, questions) = mpsc::channel();
            let players = vec![ask; self.at_once.min(seats.len())].into_iter();
            let players: Vec<_> = players.map(|ask| scope.spawn(|| play_seats(ask))).collect();
            while let Ok(first) = questions.recv() {
                let waiting = [first].into_iter().chain(questions.try_iter()).collect();
                answer(model, waiting).inspect_err(|_| next.store(seats.len(), Ordering::Relaxed))?;
            }
            Ok::<Vec<_>, Fault>(
                players.into_iter().flat_map(|it| it.join().expect("a player does not panic")).collect(),
            )
        })?;

        played.sort_by_key(|(seat, ..)| *seat);
        let empty = |_| Group { policy_version, trajectories: Vec::new(), faults: Vec::new() };
        let mut groups: Vec<_> = orders.iter().map(empty).collect();
        for ((group, _), trajectory, faults) in played {
            groups[group].trajectories.extend(trajectory);
            groups[group].faults.extend(faults);
        }
        Ok(groups)
    }
}

impl<P: Phones> ThreadedRollouts<P> {
    fn attempt<Step>(
        &self,
        order: &Order,
        task: &Task,
        seat: usize,
        picture_side: Option<u32>,
        questions: &Sender<Question<Step>>,
    ) -> Result<Trajectory<Step>, Fault> {
        let findings = Findings::default();
        let phone = Twin::new(&self.phones, task, findings.clone());
        let mut player = block_on(Player::start(phone, task, order.settings(seat, picture_side)))?;
        loop {
            findings.forget_screens();
            let (reply_to, reply) = mpsc::channel();
            // If the model has stopped, the question is dropped, and with it the only way to get a reply.
            let _ = questions.send(Question { turn: player.turn().clone(), temperature: order.temperature, reply_to });
            let sample = reply.recv().map_err(|_| Fault::Policy("it has stopped".to_owned()))?;
            match block_on(player.step(sample, order))? {
                Outcome::Going(next) => player = next,
                Outcome::Over(trajectory) => return Ok(*trajectory),
            }
        }
    }
}

fn answer<Model: Trainable>(model: &Model, mut waiting: Vec<Question<Model::Step>>) -> Result<(), Fault> {
    waiting.sort_by(|a, b| a.temperature.total_cmp(&b.temperature));
    let alike = waiting.chunk_by(|a, b| a.temperature == b.temperature);
    let batches: Vec<_> = alike.flat_map(|questions| questions.chunks(TURNS_PER_BATCH)).collect();
    batches.into_par_iter().try_for_each(|batch| {
        let turns: Vec<&Turn> = batch.iter().map(|question| &question.turn).collect();
        let samples = model.sample(&turns, batch[0].temperature).map_err(|error| Fault::Policy(error.to_string()))?;
        batch.iter().zip(samples).for_each(|(question, sample)| drop(question.reply_to.send(sample)));
        Ok(())
    })
}
