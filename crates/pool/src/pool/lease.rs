//! A lease on one of a pool's phones, for the length of one episode.

use std::sync::Arc;

use tapwright_agent::{Action, Benchmark, Decision, Environment, Episode, Fault, Observation, Phone, Step, Task};

use super::idle_list::{IdleList, Release};
use crate::error::Error;
use crate::phone::AdbPhone;
use crate::tasks::Tasks;

/// An [`Environment`] on whichever phone of a [`Pool`](crate::Pool) is free. Each reset takes a fresh one.
pub struct PoolPhone {
    idle_list: Arc<IdleList>,
    tasks: Tasks,
    waits_for_others: bool,
    skip_dump: bool,
    slow_swipes: bool,
    lease: Option<(usize, AdbPhone)>,
    episode: Option<EpisodeState>,
}

/// What scoring may need to know of an episode.
struct EpisodeState {
    task: Task,
    instruction: String,
    /// See [`TaskSuite::app_names`](crate::TaskSuite::app_names).
    app_names: Vec<(String, String)>,
    /// The message of `Finish`, once that has come.
    answer: Option<String>,
    /// The longer side of a judge's screenshots. Steps are kept only for a judge.
    judge_image_side: Option<u32>,
    steps: Vec<Step>,
    seen: Option<Observation>,
    failed_check: Option<String>,
}

impl PoolPhone {
    pub(super) fn new(idle_list: Arc<IdleList>, tasks: Tasks) -> Self {
        Self {
            idle_list,
            tasks,
            waits_for_others: true,
            skip_dump: false,
            slow_swipes: false,
            lease: None,
            episode: None,
        }
    }

    /// Makes it fail where it would wait for another episode to end, for a caller that may hold that episode itself.
    #[must_use]
    pub fn without_waiting_for_others(mut self) -> Self {
        self.waits_for_others = false;
        self
    }

    /// Leaves the dump out of each look that has a screenshot, for a model that reads none. A judge still gets it.
    #[must_use]
    pub fn without_dumps(mut self) -> Self {
        self.skip_dump = true;
        self
    }

    /// See [`PhoneSettings::slow_swipes`](crate::PhoneSettings::slow_swipes).
    #[must_use]
    pub fn with_slow_swipes(mut self) -> Self {
        self.slow_swipes = true;
        self
    }

    /// Does `work` on the phone, which goes back at once if it is to blame for an error.
    fn with_phone<T>(&mut self, work: impl FnOnce(&mut AdbPhone) -> Result<T, Error>) -> Result<T, Error> {
        let (_, phone) = match &mut self.lease {
            Some(lease) => lease,
            None if self.episode.is_some() => return Err(Error::Choice("the episode has lost its phone".to_owned())),
            none => {
                let lease = none.insert(self.idle_list.acquire(self.waits_for_others)?);
                self.tasks.attach(&mut lease.1);
                lease
            }
        };
        let is_judged = self.episode.as_ref().is_some_and(|episode| episode.judge_image_side.is_some());
        phone.suit_model(self.skip_dump && !is_judged, self.slow_swipes);
        let result = work(phone);
        if let Err(error) = &result
            && let Some((index, _)) = self.lease.take_if(|_| error.is_the_phones())
        {
            self.idle_list.release(index, Release::Faulted(error.clone()));
        }
        result
    }

    fn episode(&mut self) -> Result<&mut EpisodeState, Fault> {
        self.episode.as_mut().ok_or_else(|| Fault::Task("the phone was given none".to_owned()))
    }

    fn app_names(&self) -> impl Iterator<Item = &(String, String)> {
        self.episode.iter().flat_map(|episode| &episode.app_names)
    }

    fn release(&mut self) {
        let episode = self.episode.take();
        let Some((index, phone)) = self.lease.take() else { return };
        let cleared = episode.map_or(Ok(()), |episode| self.tasks.tear_down(&phone, &episode.task));
        self.idle_list.release(index, cleared.map_or_else(Release::Faulted, |()| Release::Used(phone)));
    }
}

impl Drop for PoolPhone {
    fn drop(&mut self) {
        self.release();
    }
}

impl Phone for PoolPhone {
    async fn observe(&mut self, image_side: Option<u32>) -> Result<Observation, Fault> {
        let judge_image_side = self.episode.as_ref().and_then(|episode| episode.judge_image_side);
        let mut seen = self.with_phone(|phone| phone.capture(image_side.max(judge_image_side)))?;
        let in_front = seen.foreground_app().package;
        if let Some((_, name)) = self.app_names().find(|(package, _)| Some(package) == in_front.as_ref()) {
            seen.app = Some(name.clone());
        }
        let (Some(episode), Some(judge_image_side)) = (&mut self.episode, judge_image_side) else { return Ok(seen) };
        let at_most = |side: Option<u32>| {
            let mut seen = seen.clone();
            seen.screenshot = seen.screenshot.zip(side).map(|(image, side)| image.downscaled(side));
            seen
        };
        episode.seen = Some(at_most(Some(judge_image_side)));
        Ok(at_most(image_side))
    }

    async fn act(&mut self, action: &Action) -> Result<(), Fault> {
        let is_launched =
            |name: &str| matches!(action, Action::Launch { app } if app.trim().eq_ignore_ascii_case(name));
        let by_package =
            self.app_names().find(|(_, name)| is_launched(name)).map(|it| Action::Launch { app: it.0.clone() });
        self.with_phone(|phone| phone.perform(by_package.as_ref().unwrap_or(action)))?;
        let Some(episode) = &mut self.episode else { return Ok(()) };
        if let Action::Finish { message } = action {
            episode.answer = Some(message.clone().unwrap_or_default());
        }
        if let Some(observation) = episode.seen.clone() {
            let decision = Decision::new("", action.clone(), &observation.dump);
            episode.steps.push(Step::new(observation, decision));
        }
        Ok(())
    }

    async fn apps(&mut self) -> Result<Vec<String>, Fault> {
        let known = Vec::from_iter(self.app_names().map(|(_, name)| name.clone()));
        Ok(if known.is_empty() { self.with_phone(AdbPhone::app_names)? } else { known })
    }
}

impl Environment for PoolPhone {
    async fn reset(&mut self, task: &Task) -> Result<String, Fault> {
        self.release();
        let tasks = self.tasks.clone();
        let instruction =
            self.with_phone(|phone| tasks.set_up(phone, task).inspect(|_| phone.forget())).inspect_err(|error| {
                if let Error::Task(why) = error {
                    self.idle_list.log_once(format!("warning: skipped: {why}"));
                }
            })?;
        let app_names = self.with_phone(|phone| tasks.app_names(phone))?;
        let (task, judge_image_side) = (task.clone(), tasks.judge(task).map(|judge| judge.image_side));
        self.episode = Some(EpisodeState {
            task,
            instruction: instruction.clone(),
            app_names,
            answer: None,
            judge_image_side,
            steps: Vec::new(),
            seen: None,
            failed_check: None,
        });
        Ok(instruction)
    }

    fn benchmark(&self) -> Option<Benchmark> {
        self.tasks.benchmark(&self.lease.as_ref()?.1)
    }

    async fn score(&mut self) -> Result<f32, Fault> {
        let (tasks, task, answer) = (self.tasks.clone(), self.episode()?.task.clone(), self.episode()?.answer.clone());
        let (score, failed_check) = self.with_phone(|phone| tasks.verdict(phone, &task, answer.as_deref()))?;
        self.episode()?.failed_check = failed_check;
        let Some(judge) = tasks.judge(&task).filter(|_| score > 0.0) else { return Ok(score) };
        let end = self.with_phone(|phone| phone.capture(Some(judge.image_side)))?;
        let EpisodeState { instruction, steps, failed_check, .. } = self.episode()?;
        if (judge.verdict)(&Episode::new(&*instruction, steps.clone(), end))? {
            return Ok(score);
        }
        *failed_check = Some("check.judge: the judge says that the task is not done".to_owned());
        Ok(0.0)
    }

    async fn score_giving_up(&mut self) -> Result<f32, Fault> {
        let (tasks, task) = (self.tasks.clone(), self.episode()?.task.clone());
        Ok(self.with_phone(|phone| tasks.score_giving_up(phone, &task))?)
    }

    fn failed_check(&self) -> Option<String> {
        self.episode.as_ref()?.failed_check.clone()
    }
}
