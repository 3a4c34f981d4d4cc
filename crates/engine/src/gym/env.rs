//! One phone, reset and stepped by its caller.

use std::hash::{BuildHasher, RandomState};

use anyhow::{Result, bail, ensure};
use pollster::block_on;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use tapwright_agent::{
    Action, Decision, Ending, Environment, Episode, Fault, Findings, Language, Phone, Policy, Run, RunSettings, Task,
    Turn,
};
use tapwright_pool::PoolPhone;
use tapwright_sim::{Expert, SimPhone, Split, Template};

use super::transition::{EpisodeEnd, EpisodeStart, Info, Transition};
use super::{Gym, View};
use crate::episode::{SAVED_IMAGE_SIDE, findings_from_outside};
use crate::error::UsageError;

/// The simulator's training seeds have this many bits.
const SEED_BITS: u32 = 48;

/// What one episode has in place of the gym's settings.
#[derive(Clone, Debug, Default)]
pub struct ResetOptions {
    /// Decides the task, and those of later resets that have no seed. The first is random without one.
    pub seed: Option<u64>,
    /// The name of a template or task, or the id of an app.
    pub template: Option<String>,
    /// The split to draw from.
    pub split: Option<Split>,
    /// The language of the task.
    pub language: Option<Language>,
    /// Whether observations have a screenshot.
    pub screenshot: Option<bool>,
}

/// A phone of a [`Gym`]. A [`Fault`] is an error and never a reward: it breaks the episode off, and a reset must follow.
pub struct PhoneEnv {
    /// Before `gym`, so that a leased phone goes back before its pool stops.
    current: Option<Current>,
    gym: Gym,
    rng: ChaCha8Rng,
}

struct Current {
    task: Task,
    view: View,
    image_side: Option<u32>,
    run: Run,
    status: Status,
    /// Made when it is first asked, since it has a phone of its own.
    expert: Option<Expert>,
}

enum Status {
    OnSimulator(Box<SimPhone>),
    OnPool(Box<PoolPhone>),
    Ended(Box<Episode>),
    BrokenOff,
}

impl PhoneEnv {
    pub(super) fn new(gym: Gym) -> Self {
        // A forked process starts with its parent's keys.
        let entropy = RandomState::new().hash_one(std::process::id());
        Self { current: None, gym, rng: ChaCha8Rng::seed_from_u64(entropy) }
    }

    /// The gym that it belongs to.
    pub fn gym(&self) -> &Gym {
        &self.gym
    }

    /// Starts an episode. Options that are refused leave the last one as it is.
    pub fn reset(&mut self, options: &ResetOptions) -> Result<Transition> {
        let (gym, mut rng) = (&self.gym.0, options.seed.map_or_else(|| self.rng.clone(), ChaCha8Rng::seed_from_u64));
        let seed = options.seed.unwrap_or_else(|| rng.next_u64() >> (64 - SEED_BITS));
        let task = gym.tasks.draw(&gym.config, options, seed, &mut rng)?;
        (self.current, self.rng) = (None, rng);

        let mut view = View { prompt: gym.prompt.clone(), format: gym.config.format };
        view.prompt.text_only = !options.screenshot.unwrap_or(gym.config.screenshot);
        let image_side = view.prompt.image_side().map(|side| gym.config.image_side.unwrap_or(side));
        let mut settings = RunSettings::default();
        (settings.max_steps, settings.picture_side) = (gym.config.episode.max_steps, image_side);
        settings.screenshots = view.prompt.profile.screenshots();
        settings.uses_step_budget = gym.config.episode.uses_step_budget;
        // The simulator can show its screens again, so a thousand phones need not hold theirs.
        (settings.seed, settings.keeps_screens) = (task.seed, gym.pool.is_some());
        let (run, status) = match &gym.pool {
            None => {
                let (mut phone, instruction) = SimPhone::for_task(&task)?;
                let run = block_on(Run::start(&mut phone, &instruction, settings))?;
                (run, Status::OnSimulator(phone.into()))
            }
            Some(pool) => {
                let busy = || format!("all {} phone(s) of the pool are in episodes; end or close one", pool.size());
                ensure!(pool.leased() < pool.size(), UsageError::new(busy()));
                let mut phone = pool.phone().without_waiting_for_others();
                (block_on(Run::start_task(&mut phone, &task, settings))?, Status::OnPool(phone.into()))
            }
        };
        let Task { template, seed, language, .. } = task.clone();
        let start = EpisodeStart { template, seed, language, apps: run.turn().apps.clone() };
        let mut first = self.current.insert(Current { task, view, image_side, run, status, expert: None }).transition();
        first.info.start = Some(start);
        Ok(first)
    }

    /// Carries out a model's reply.
    pub fn step(&mut self, reply: &str) -> Result<Transition> {
        let current = self.current.as_mut().ok_or_else(not_started)?;
        let (run, task) = (&mut current.run, &current.task);
        let decision = current.view.decision(reply, &run.turn().observation)?;
        let ended = match &mut current.status {
            Status::OnSimulator(phone) => advance(run, &mut **phone, decision, task, |phone, _| Some(phone.findings())),
            Status::OnPool(phone) => advance(run, &mut **phone, decision, task, findings_from_outside),
            Status::Ended(_) | Status::BrokenOff => bail!(is_over()),
        };
        if let Some(episode) = ended.inspect_err(|_| current.status = Status::BrokenOff)? {
            current.status = Status::Ended(episode.into());
        }
        Ok(current.transition())
    }

    /// Whether it can be stepped. Otherwise it needs a reset.
    pub fn is_under_way(&self) -> bool {
        self.current.as_ref().is_some_and(|it| matches!(it.status, Status::OnSimulator(_) | Status::OnPool(_)))
    }

    /// All that a policy may use for its next reply, and how that is shown to a model.
    pub fn turn(&self) -> Result<(&Turn, &View)> {
        let current = self.current.as_ref().ok_or_else(not_started)?;
        Ok((current.run.turn(), &current.view))
    }

    /// What the simulator's expert would reply now, in the prompt's form and coordinates.
    pub fn expert_reply(&mut self) -> Result<String> {
        ensure!(self.current.is_none() || self.is_under_way(), is_over());
        let Current { task, view, run, expert, .. } = self.current.as_mut().ok_or_else(not_started)?;
        let expert = match expert {
            Some(expert) => expert,
            None => {
                let has_expert = self.gym.0.config.episode.tasks.is_none() && Template::of(task).is_some();
                ensure!(has_expert, UsageError::new("the expert knows only the simulator's templates"));
                expert.insert(Expert::new(task)?)
            }
        };
        Ok(view.prompt.answer(run.turn(), &block_on(expert.act(&[run.turn()]))?[0]))
    }

    /// A simulated phone in the same state, which goes on by itself. The two share the screens so far.
    pub fn try_clone(&self) -> Result<Self> {
        let refusal = "only a simulated phone in this process can be copied; reset another one to the same seed";
        ensure!(self.gym.0.pool.is_none(), UsageError::new(refusal));
        let copy = |Current { task, view, image_side, run, status, .. }: &Current| {
            let status = match status {
                Status::OnSimulator(phone) => Status::OnSimulator(phone.clone()),
                Status::Ended(episode) => Status::Ended(episode.clone()),
                Status::OnPool(_) | Status::BrokenOff => Status::BrokenOff,
            };
            let (task, view, run) = (task.clone(), view.clone(), run.clone());
            Current { task, view, image_side: *image_side, run, status, expert: None }
        };
        Ok(Self { current: self.current.as_ref().map(copy), gym: self.gym.clone(), rng: self.rng.clone() })
    }

    /// The episode so far, with its verdict if it has ended.
    pub fn episode(&self) -> Result<Episode> {
        let Current { task, image_side, run, status, .. } = self.current.as_ref().ok_or_else(not_started)?;
        let mut episode = match status {
            Status::Ended(episode) => (**episode).clone(),
            _ => run.clone().into_episode(None),
        };
        episode.task = Some(task.clone());
        if self.gym.0.pool.is_none() {
            block_on(show_again(&mut episode, task, image_side.unwrap_or(SAVED_IMAGE_SIDE)))?;
        }
        Ok(episode)
    }
}

impl Current {
    fn transition(&self) -> Transition {
        let Turn { instruction, observation, history, .. } = self.run.turn();
        let episode = if let Status::Ended(episode) = &self.status { Some(&**episode) } else { None };
        let ended = episode.and_then(|episode| episode.ended);
        let unreadable = history.last().and_then(|decision| match &decision.action {
            Action::Unreadable { cause } => Some(cause.clone()),
            _ => None,
        });
        Transition {
            task: instruction.clone(),
            screen: self.view.screen(observation),
            screenshot: observation.screenshot.clone(),
            reward: episode.and_then(Episode::score).unwrap_or(0.0),
            terminated: ended.is_some_and(|ending| ending != Ending::StepLimit),
            truncated: ended == Some(Ending::StepLimit),
            info: Info {
                app: observation.app.clone(),
                no_effect: history.last().and_then(|decision| decision.no_effect.clone()),
                unreadable,
                start: None,
                end: episode.and_then(EpisodeEnd::of),
            },
        }
    }
}

/// Gives the judged episode if this step ends it.
fn advance<P: Environment>(
    run: &mut Run,
    phone: &mut P,
    decision: Decision,
    task: &Task,
    findings: impl Fn(&P, &Episode) -> Option<Findings>,
) -> Result<Option<Episode>, Fault> {
    block_on(run.advance(phone, decision))?;
    if !run.is_over() {
        return Ok(None);
    }
    let mut episode = run.clone().into_episode(Some(block_on(run.score(phone))?));
    episode.task = Some(task.clone());
    episode.explain(findings(phone, &episode).unwrap_or_default());
    Ok(Some(episode))
}

/// Fills in the screens of a simulated episode by repeating its actions.
async fn show_again(episode: &mut Episode, task: &Task, image_side: u32) -> Result<(), Fault> {
    let (mut phone, _) = SimPhone::for_task(task)?;
    for step in &mut episode.steps {
        step.observation = phone.observe(Some(image_side)).await?;
        step.decision.perform(&mut phone).await?;
    }
    episode.end = phone.observe(Some(image_side)).await?;
    Ok(())
}

fn not_started() -> UsageError {
    UsageError::new("there is no episode yet; reset the phone first")
}

fn is_over() -> UsageError {
    UsageError::new("the episode is over; reset the phone to start another")
}
