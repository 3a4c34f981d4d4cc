//! The queue's workers, as the trainer's rollout backend.

use std::cell::RefCell;

use tapwright_agent::Fault;
use tapwright_policy::Trainable;
use tapwright_queue::{Dispatcher, Job, JobResult};
use tapwright_train::{Group, Order, Purpose, Rollouts};

use super::messages::{GroupResponse, Request};
use super::spec::RunSpec;
use crate::error::Cancelled;
use crate::hooks::CancelToken;
use crate::phones::TaskSet;

pub struct QueueRollouts {
    pub dispatcher: RefCell<Dispatcher>,
    pub spec: RunSpec,
    pub tasks: TaskSet,
    pub cancel: CancelToken,
}

impl<Model: Trainable> Rollouts<Model> for QueueRollouts {
    fn tasks(&self, purpose: Purpose) -> Vec<String> {
        self.tasks.names(purpose)
    }

    fn play(&self, model: &Model, version: u64, orders: &[Order]) -> Result<Vec<Group<Model::Step>>, Fault> {
        let job = |order: &Order| {
            let task = self.tasks.task(&order.task, order.purpose, order.seed)?;
            let mut job = Job::new(Request::Group { task, order: order.clone() }, order.episodes);
            job.allows_stale = order.purpose == Purpose::Training;
            Ok(job)
        };
        let jobs = orders.iter().map(job).collect::<Result<Vec<_>, Fault>>()?;
        let mut groups: Vec<_> = orders.iter().map(|_| None).collect();
        let on_done = |index: usize, done: Result<JobResult<GroupResponse<Model::Step>>, String>| {
            groups[index] = Some(match done {
                Ok(JobResult { body: GroupResponse(group), staleness, .. }) => {
                    Group { policy_version: version.saturating_sub(staleness), ..group }
                }
                Err(why) => {
                    Group { policy_version: version, trajectories: Vec::new(), faults: vec![Fault::Workers(why)] }
                }
            });
        };
        // The trainer can save only between two batches, so this one is finished if anybody is there to do that.
        let should_stop = |phones| phones == 0 && self.cancel.is_cancelled();
        self.dispatcher.borrow_mut().dispatch(
            &self.spec.with_files(model.full_precision_files()),
            jobs,
            should_stop,
            on_done,
        )?;
        groups.into_iter().collect::<Option<_>>().ok_or_else(|| Fault::Workers(Cancelled::Stopped.to_string()))
    }
}
