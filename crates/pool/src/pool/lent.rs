//! A pool's phone for the length of one episode.

use tapwright_agent::{Action, Decision, Environment, Episode, Fault, Observation, Phone, Step, Task};

use super::shelf::{Return, Shelf};
use crate::{AdbPhone, Error, Tasks};

/// An [`Environment`] on whichever phone of a [`Pool`](super::Pool) is free. Each reset takes a fresh one.
pub struct PoolPhone<'a> {
    shelf: &'a Shelf,
    tasks: &'a Tasks,
    lease: Option<(usize, AdbPhone)>,
    attempt: Option<Attempt>,
}

/// What a verdict may need to know of an episode.
struct Attempt {
    task: Task,
    instruction: String,
    /// The message of `Finish`, once that has come.
    answer: Option<String>,
    /// The longer side of a judge's screenshots. Steps are kept only for a judge.
    judged_at: Option<u32>,
    steps: Vec<Step>,
    seen: Option<Observation>,
}

impl<'a> PoolPhone<'a> {
    pub(super) fn new(shelf: &'a Shelf, tasks: &'a Tasks) -> Self {
        Self { shelf, tasks, lease: None, attempt: None }
    }

    /// Does `work` on the phone, which goes back at once if it is to blame for an error.
    fn with_phone<T>(&mut self, work: impl FnOnce(&mut AdbPhone) -> Result<T, Error>) -> Result<T, Error> {
        let (_, phone) = match &mut self.lease {
            Some(lease) => lease,
            None if self.attempt.is_some() => return Err(Error::Choice("the episode has lost its phone".to_owned())),
            none => none.insert(self.shelf.borrow()?),
        };
        let result = work(phone);
        if let Err(error) = &result
            && let Some((number, _)) = self.lease.take_if(|_| error.is_the_phones())
        {
            self.shelf.give_back(number, Return::Faulted(error.clone()));
        }
        result
    }

    fn give_back(&mut self) {
        let attempt = self.attempt.take();
        let Some((number, phone)) = self.lease.take() else { return };
        let cleared = attempt.map_or(Ok(()), |attempt| self.tasks.tear_down(&phone, &attempt.task));
        self.shelf.give_back(number, cleared.map_or_else(Return::Faulted, |()| Return::Used(phone)));
    }
}

impl Drop for PoolPhone<'_> {
    fn drop(&mut self) {
        self.give_back();
    }
}

impl Phone for PoolPhone<'_> {
    async fn observe(&mut self, picture_side: Option<u32>) -> Result<Observation, Fault> {
        let judged_at = self.attempt.as_ref().and_then(|attempt| attempt.judged_at);
        let seen = self.with_phone(|phone| phone.look(picture_side.max(judged_at)))?;
        let (Some(attempt), Some(judged_at)) = (&mut self.attempt, judged_at) else { return Ok(seen) };
        let at_most = |side: Option<u32>| {
            let mut seen = seen.clone();
            seen.screenshot = seen.screenshot.zip(side).map(|(picture, side)| picture.shrunk(side));
            seen
        };
        attempt.seen = Some(at_most(Some(judged_at)));
        Ok(at_most(picture_side))
    }

    async fn act(&mut self, action: &Action) -> Result<(), Fault> {
        self.with_phone(|phone| phone.carry_out(action))?;
        let Some(attempt) = &mut self.attempt else { return Ok(()) };
        if let Action::Finish { message } = action {
            attempt.answer = Some(message.clone().unwrap_or_default());
        }
        if let Some(observation) = attempt.seen.clone() {
            let decision = Decision::new("", action.clone(), &observation.dump);
            attempt.steps.push(Step::new(observation, decision));
        }
        Ok(())
    }

    async fn apps(&mut self) -> Result<Vec<String>, Fault> {
        Ok(self.with_phone(AdbPhone::app_names)?)
    }
}

impl Environment for PoolPhone<'_> {
    async fn reset(&mut self, task: &Task) -> Result<String, Fault> {
        self.give_back();
        let tasks = self.tasks;
        let instruction = self.with_phone(|phone| tasks.set_up(phone, task)).inspect_err(|error| {
            if let Error::Task(why) = error {
                self.shelf.say_once(format!("warning: skipped: {why}"));
            }
        })?;
        let (task, judged_at) = (task.clone(), tasks.judge_of(task).map(|judge| judge.picture_side));
        self.attempt = Some(Attempt {
            task,
            instruction: instruction.clone(),
            answer: None,
            judged_at,
            steps: Vec::new(),
            seen: None,
        });
        Ok(instruction)
    }

    async fn score(&mut self) -> Result<bool, Fault> {
        let (tasks, no_task) = (self.tasks, || Fault::Task("the phone was given none".to_owned()));
        let (task, answer) =
            self.attempt.as_ref().map(|it| (it.task.clone(), it.answer.clone())).ok_or_else(no_task)?;
        let holds = self.with_phone(|phone| tasks.check(phone, &task, answer.as_deref()))?;
        let Some(judge) = tasks.judge_of(&task).filter(|_| holds) else { return Ok(holds) };
        let end = self.with_phone(|phone| phone.look(Some(judge.picture_side)))?;
        let Attempt { instruction, steps, .. } = self.attempt.as_ref().ok_or_else(no_task)?;
        (judge.verdict)(&Episode::new(instruction, steps.clone(), end))
    }
}
