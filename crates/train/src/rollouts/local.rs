//! Rollouts on this machine's cores, for phones that answer at once.
//!
//! All episodes move in step. The turns of each step are cut into batches in a way that does not depend on timing or
//! on the number of cores, so the same orders always give the same groups, to the last bit.

use std::collections::HashSet;

use pollster::block_on;
use rayon::prelude::*;
use tapwright_agent::{Fault, Task, Turn};
use tapwright_policy::{Sample, Trainable};

use super::player::{Outcome, Player};
use super::twin::{Findings, Twin};
use super::{Group, Order, Phones, Purpose, Rollouts, TURNS_PER_BATCH, Trajectory, tasks_of};
use crate::parts::even_parts;

/// Plays on [`Phones`] in this process, with one batch of turns for each core.
pub struct LocalRollouts<P>(pub P);

impl<P: Phones, Model: Trainable> Rollouts<Model> for LocalRollouts<P> {
    fn tasks(&self, purpose: Purpose) -> Vec<String> {
        self.0.tasks(purpose)
    }

    fn play(&self, model: &Model, policy_version: u64, orders: &[Order]) -> Result<Vec<Group<Model::Step>>, Fault> {
        let (tasks, picture_side) = (tasks_of(&self.0, orders)?, model.picture_side());
        let open = |(order, task)| Table::open(&self.0, order, task, picture_side);
        let mut tables: Vec<_> = orders.par_iter().zip(&tasks).map(open).collect();
        loop {
            let mut busy: Vec<_> = tables.iter_mut().filter(|table| table.turns().next().is_some()).collect();
            busy.sort_by(|a, b| a.order.temperature.total_cmp(&b.order.temperature));
            if busy.is_empty() {
                return Ok(tables.into_iter().map(|table| table.into_group(policy_version)).collect());
            }
            let batches = even_parts(busy, |table| table.distinct_turns(), TURNS_PER_BATCH);
            batches.into_par_iter().with_max_len(1).try_for_each(|mut batch| {
                batch.chunk_by_mut(|a, b| a.order.temperature == b.order.temperature).try_for_each(|it| step(model, it))
            })?;
        }
    }
}

fn step<P: Phones, Model: Trainable>(model: &Model, tables: &mut [&mut Table<P, Model::Step>]) -> Result<(), Fault> {
    let turns: Vec<&Turn> = tables.iter().flat_map(|table| table.turns()).collect();
    let samples =
        model.sample(&turns, tables[0].order.temperature).map_err(|error| Fault::Policy(error.to_string()))?;
    let mut samples = samples.into_iter();
    tables.iter_mut().for_each(|table| table.step(&mut samples));
    Ok(())
}

/// The episodes of one order.
struct Table<'a, P: Phones, Step> {
    phones: &'a P,
    order: &'a Order,
    task: &'a Task,
    picture_side: Option<u32>,
    findings: Findings,
    seats: Vec<Seat<'a, P, Step>>,
    faults: Vec<Fault>,
}

struct Seat<'a, P: Phones, Step> {
    attempts: usize,
    /// `None` once it is left out.
    outcome: Option<Outcome<'a, P, Step>>,
}

impl<'a, P: Phones, Step> Table<'a, P, Step> {
    fn open(phones: &'a P, order: &'a Order, task: &'a Task, picture_side: Option<u32>) -> Self {
        let seats = (0..order.episodes).map(|_| Seat { attempts: 0, outcome: None }).collect();
        let mut table =
            Self { phones, order, task, picture_side, findings: Findings::default(), seats, faults: Vec::new() };
        (0..order.episodes).for_each(|seat| table.start(seat));
        table
    }

    /// Starts the seat's episode from the beginning, on another phone, if it has attempts left.
    fn start(&mut self, seat: usize) {
        let settings = self.order.settings(seat, self.picture_side);
        let seat = &mut self.seats[seat];
        while seat.outcome.is_none() && seat.attempts < Fault::ATTEMPTS {
            seat.attempts += 1;
            let findings = if P::IS_DETERMINISTIC { self.findings.clone() } else { Findings::default() };
            match block_on(Player::start(Twin::new(self.phones, self.task, findings), self.task, settings)) {
                Ok(player) => seat.outcome = Some(Outcome::Going(player)),
                Err(fault) => self.faults.push(fault),
            }
        }
    }

    fn players(&self) -> impl Iterator<Item = &Player<'a, P, Step>> {
        self.seats
            .iter()
            .filter_map(|seat| if let Some(Outcome::Going(player)) = &seat.outcome { Some(&**player) } else { None })
    }

    fn turns(&self) -> impl Iterator<Item = &Turn> {
        self.players().map(Player::turn)
    }

    fn distinct_turns(&self) -> usize {
        match P::IS_DETERMINISTIC {
            true => self.players().map(|player| player.phone.state).collect::<HashSet<_>>().len(),
            false => self.players().count(),
        }
    }

    /// Takes one of `samples` for each of [`Table::turns`].
    fn step(&mut self, samples: &mut impl Iterator<Item = Sample<Step>>) {
        self.findings.forget_screens();
        for seat in 0..self.seats.len() {
            let is_going = |outcome: &mut Outcome<P, Step>| matches!(outcome, Outcome::Going(_));
            let Some(Outcome::Going(player)) = self.seats[seat].outcome.take_if(is_going) else { continue };
            match block_on(player.step(samples.next().expect("each turn has a sample"), self.order)) {
                Ok(outcome) => self.seats[seat].outcome = Some(outcome),
                Err(fault) => {
                    self.faults.push(fault);
                    self.start(seat);
                }
            }
        }
    }

    fn into_group(self, policy_version: u64) -> Group<Step> {
        let over = |seat: Seat<P, Step>| -> Option<Trajectory<Step>> {
            if let Outcome::Over(trajectory) = seat.outcome? { Some(*trajectory) } else { None }
        };
        Group { policy_version, trajectories: self.seats.into_iter().filter_map(over).collect(), faults: self.faults }
    }
}
