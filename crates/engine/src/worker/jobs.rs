//! One job on a worker, played just as the trainer or `eval` would play it by itself.

use anyhow::{Result, bail};
use tapwright_agent::{Environment, Fault, Task};
use tapwright_policy::Trainable;
use tapwright_pool::{PoolPhone, Tasks};
use tapwright_queue::{JobOutput, Reservation, SlotGuard};
use tapwright_sim::SimPhone;
use tapwright_train::{LocalRollouts, Order, Phones, Purpose, Rollouts, ThreadedRollouts};

use super::loaded::LoadedRun;
use crate::episode::EpisodeRequest;
use crate::hooks::CancelToken;
use crate::phones::EnvironmentPool;
use crate::remote::{EpisodeResponse, GroupResponse};

pub fn episode(
    request: &EpisodeRequest,
    run: &LoadedRun,
    phones: Option<JobPhones>,
    reservation: &Reservation,
    cancel: &CancelToken,
) -> Result<JobOutput> {
    let mut faults = Vec::new();
    let attempt = || match phones {
        Some(phones) => {
            let phone = run.policy.suit(phones.unreserved(), request.saved_as.is_some());
            request.play_on(reservation.occupy(phone), &run.policy)
        }
        None => request.play_on_simulator(&run.policy),
    };
    let result = Fault::retry(|| attempt().map_err(|fault| run.explain(fault)), |fault| faults.push(fault.clone()));
    // Another worker may do better, with its own phones and its own key for a judge.
    if let Err(fault) = &result
        && (matches!(fault, Fault::Phone(_) | Fault::Verdict(_)) || cancel.is_cancelled())
    {
        reservation.count_faults(faults.len());
        bail!("{fault}");
    }
    let steps = result.as_ref().ok().map(|result| result.steps);
    let count = faults.len();
    let mut played = JobOutput::new(&EpisodeResponse { result, faults }).map_err(anyhow::Error::msg)?;
    (played.episodes, played.steps, played.faults) = (steps.iter().count(), steps.unwrap_or(0), count);
    Ok(played)
}

pub fn group(model: &impl Trainable, task: Task, order: Order, phones: Option<JobPhones>) -> Result<JobOutput> {
    let (episodes, orders) = (order.episodes, [order]);
    let group = match phones {
        Some(phones) => {
            let phones = ForOneTask::<_, false> { task, phone: || phones.phone() };
            ThreadedRollouts::new(phones, episodes).play(model, 0, &orders)
        }
        None => LocalRollouts(ForOneTask::<_, true> { task, phone: || SimPhone::new(0) }).play(model, 0, &orders),
    };
    let group = group?.remove(0);
    // A trainer makes do with a group that faults have left short. It need not, if they were this machine's alone.
    let has_no_phones = group.trajectories.is_empty() || phones.is_some_and(|it| it.pool.usable() == 0);
    if let Some(fault @ (Fault::Phone(_) | Fault::Verdict(_))) = group.faults.last().filter(|_| has_no_phones) {
        bail!("{fault}");
    }
    GroupResponse(group).encode().map_err(anyhow::Error::msg)
}

/// The pool's phones, for one job.
#[derive(Clone, Copy)]
pub struct JobPhones<'a> {
    pub pool: &'a EnvironmentPool,
    /// `None` for the pool's own.
    pub tasks: Option<&'a Tasks>,
    pub reservation: &'a Reservation,
}

impl<'a> JobPhones<'a> {
    fn phone(self) -> SlotGuard<'a, PoolPhone> {
        self.reservation.occupy(self.unreserved())
    }

    fn unreserved(self) -> PoolPhone {
        self.tasks.map_or_else(|| self.pool.phone(), |tasks| self.pool.phone_for(tasks))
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
