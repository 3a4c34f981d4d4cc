//! One job on a worker, played just as the trainer or `eval` would play it by itself.

use anyhow::{Result, bail};
use tapwright_agent::{Environment, Fault, Task};
use tapwright_policy::Trainable;
use tapwright_pool::queue::{Played, Seated, Shift};
use tapwright_pool::{PoolPhone, Tasks};
use tapwright_sim::SimPhone;
use tapwright_train::{Group, LocalRollouts, Order, Phones, Purpose, Rollouts, ThreadedRollouts};

use super::jobs::{PackedGroup, Tried};
use super::kit::Kit;
use crate::eval::Trial;
use crate::farm::Farm;
use crate::interrupt;

pub fn episode(trial: &Trial, kit: &Kit, borrowed: Option<Borrowed>, shift: &Shift) -> Result<Played> {
    let mut faults = Vec::new();
    let attempt = || match borrowed {
        Some(borrowed) => trial.on(borrowed.phone(), &kit.player),
        None => trial.on_the_simulator(&kit.player),
    };
    let result = Fault::retrying(|| attempt().map_err(|fault| kit.explain(fault)), |fault| faults.push(fault.clone()));
    // Another worker may do better, with its own phones and its own key for a judge.
    if let Err(fault) = &result
        && (matches!(fault, Fault::Phone(_) | Fault::Verdict(_)) || interrupt::is_wanted())
    {
        shift.count_faults(faults.len());
        bail!("{fault}");
    }
    let steps = result.as_ref().ok().map(|verdict| verdict.steps);
    let count = faults.len();
    let mut played = Played::new(&Tried { result, faults }).map_err(anyhow::Error::msg)?;
    (played.episodes, played.steps, played.faults) = (steps.iter().count(), steps.unwrap_or(0), count);
    Ok(played)
}

pub fn group(model: &impl Trainable, task: Task, order: Order, borrowed: Option<Borrowed>) -> Result<Played> {
    let (episodes, orders) = (order.episodes, [order]);
    let group = match borrowed {
        Some(borrowed) => {
            let phones = ForOneTask::<_, false> { task, phone: || borrowed.phone() };
            ThreadedRollouts::new(phones, episodes).play(model, 0, &orders)
        }
        None => LocalRollouts(ForOneTask::<_, true> { task, phone: || SimPhone::new(0) }).play(model, 0, &orders),
    };
    let group = group?.remove(0);
    // A trainer makes do with a group that faults have left short. It need not, if they were this machine's alone.
    let has_no_phones = group.trajectories.is_empty() || borrowed.is_some_and(|it| it.farm.usable() == 0);
    if let Some(fault @ (Fault::Phone(_) | Fault::Verdict(_))) = group.faults.last().filter(|_| has_no_phones) {
        bail!("{fault}");
    }
    answer(group).map_err(anyhow::Error::msg)
}

pub fn answer<Step: serde::Serialize>(group: Group<Step>) -> Result<Played, String> {
    let steps = group.trajectories.iter().map(|trajectory| trajectory.steps.len()).sum();
    let figures = (group.trajectories.len(), steps, group.faults.len());
    let mut played = Played::new(&PackedGroup::from(group))?;
    (played.episodes, played.steps, played.faults) = figures;
    Ok(played)
}

/// The farm's phones, for one job.
#[derive(Clone, Copy)]
pub struct Borrowed<'a> {
    pub farm: &'a Farm,
    /// `None` for the farm's own.
    pub tasks: Option<&'a Tasks>,
    pub shift: &'a Shift,
}

impl<'a> Borrowed<'a> {
    fn phone(self) -> Seated<'a, PoolPhone<'a>> {
        self.shift.seat(self.tasks.map_or_else(|| self.farm.phone(), |tasks| self.farm.phone_for(tasks)))
    }
}

/// Phones that `phone` gives, for a task that the trainer has drawn already.
struct ForOneTask<F, const IS_DETERMINISTIC: bool> {
    task: Task,
    phone: F,
}

impl<F: Fn() -> P + Sync, P: Environment + Send, const IS_DETERMINISTIC: bool> Phones
    for ForOneTask<F, IS_DETERMINISTIC>
{
    type Phone = P;

    const IS_DETERMINISTIC: bool = IS_DETERMINISTIC;

    fn phone(&self) -> P {
        (self.phone)()
    }

    fn tasks(&self, _: Purpose) -> Vec<String> {
        vec![self.task.template.clone()]
    }

    fn task(&self, _: &str, _: Purpose, _: u64) -> Result<Task, Fault> {
        Ok(self.task.clone())
    }
}
