//! One order, from its arrival to its answer.

use std::num::NonZeroUsize;
use std::panic::{self, AssertUnwindSafe};
use std::sync::atomic::Ordering;

use redis::Pipeline;
use redis::streams::StreamId;

use super::{Work, Worker};
use crate::queue::kits::NoKit;
use crate::queue::wire::{self, ANSWERS, Answer, GROUP, ORDERS, Order, Outcome};
use crate::queue::{Shift, lock};

/// An order that so many workers have fallen silent over may be what ends them.
const MOST_DELIVERIES: usize = 5;

/// How an order came to this worker.
#[derive(Clone, Copy)]
pub struct Delivery {
    /// 1, unless it was claimed.
    pub count: usize,
    /// Whether its run has admitted the worker.
    pub is_served: bool,
}

impl<W: Work> Worker<'_, W> {
    /// Whatever comes of it, the order leaves the stream in the same transaction in which its answer enters one.
    pub(super) fn answer(&self, message: &StreamId, order: Result<Order, String>, delivery: Delivery, shift: &Shift) {
        let mut commands = redis::pipe();
        commands.atomic();
        match order {
            Ok(order) => {
                let play = || self.play(message, &order, delivery, shift, &mut commands);
                let panicked = |_| (Outcome::Failed("it panicked; its log says where".to_owned()), Vec::new());
                let (outcome, body) = panic::catch_unwind(AssertUnwindSafe(play)).unwrap_or_else(panicked);
                if let Outcome::Failed(why) = &outcome {
                    lock(&self.ledger).failed();
                    self.queue.say(format_args!("warning: a group is given back: {why}"));
                }
                let faults = NonZeroUsize::new(shift.cut_short.load(Ordering::Relaxed));
                let head = wire::to_json(&Answer { ticket: order.ticket, worker: self.name.clone(), outcome, faults });
                commands.xadd(ANSWERS, "*", &[("head", head.as_bytes()), ("body", &body)]);
                commands.expire(ANSWERS, wire::LIFE_SECONDS);
            }
            Err(why) => {
                wire::set_aside(&mut commands, ORDERS, message, &why);
                self.queue.say(format_args!("warning: an order is set aside: {why}"));
            }
        }
        commands.xack(ORDERS, GROUP, &[&message.id]).xdel(ORDERS, &[&message.id]);
        self.post(&commands);
        lock(&self.ledger).held.retain(|id| *id != message.id);
    }

    fn play(
        &self,
        message: &StreamId,
        order: &Order,
        delivery: Delivery,
        shift: &Shift,
        commands: &mut Pipeline,
    ) -> (Outcome, Vec<u8>) {
        if !delivery.is_served {
            return (Outcome::Returned, Vec::new());
        }
        let job = match delivery.count {
            ..=MOST_DELIVERIES => wire::unpack(wire::field(message, "body")),
            _ => Err(format!("{MOST_DELIVERIES} workers took it, and fell silent")),
        };
        let job = match job {
            Ok(job) => job,
            Err(why) => {
                wire::set_aside(commands, ORDERS, message, &why);
                return (Outcome::Failed(format!("the order is set aside: {why}")), Vec::new());
            }
        };
        let (kit, version) = match self.kits.get(order, self.work) {
            Ok(found) => found,
            Err(why) => {
                if let NoKit::Unusable(why) = why {
                    drop(self.refusal.set(why));
                }
                return (Outcome::Returned, Vec::new());
            }
        };
        match self.work.play(&kit, job, shift) {
            Ok(played) => {
                lock(&self.ledger).played(&played);
                (Outcome::Played(version), played.body)
            }
            Err(why) => (Outcome::Failed(why), Vec::new()),
        }
    }

    /// Outlasts an outage, unless the worker is asked to stop. Another worker then claims the order.
    fn post(&self, commands: &Pipeline) {
        let mut link = lock(&self.link);
        loop {
            match link.attempt(|server| commands.exec(server)) {
                Ok(None) if !self.stop.load(Ordering::Relaxed) => {}
                Ok(_) => return,
                Err(error) => return drop(self.refusal.set(error.to_string())),
            }
        }
    }
}
