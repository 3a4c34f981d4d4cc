//! The episode loop, and the record that it leaves.

use std::sync::Arc;

use crate::loops::ends_in_loop;
use crate::{
    Action, CauseKind, Decision, Ending, Environment, Fault, Findings, LOOP_ROUNDS, Observation, Phone, Policy,
    Profile, ScreenHash, ScreenSummary, Task, Turn,
};

/// What an agent saw and did, from a task's start to its end.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Episode {
    /// The task in words.
    pub instruction: String,
    /// The apps that `Launch` could open.
    pub apps: Vec<String>,
    /// What an [`Environment`] set up, if one did.
    pub task: Option<Task>,
    /// The policy's name, or `user` for a demonstration. Several that took turns are joined by `+`.
    pub played_by: Option<String>,
    /// `train`, `validation` or `test`, where it comes from a data set that has those.
    pub split: Option<String>,
    /// Oldest first.
    pub steps: Vec<Step>,
    /// The screen after the last step.
    pub end: Observation,
    /// Why it is over; `None` if it was broken off, or if its record does not say.
    pub ended: Option<Ending>,
    /// Whether the agent ended it with a full [score](Episode::score); `None` if nothing judged it.
    pub success: Option<bool>,
    /// Why it failed, where that is known. [`Episode::explain`] sets this and the next three.
    pub cause: Option<String>,
    /// What the failure is grouped under.
    pub cause_kind: Option<CauseKind>,
    /// Each change to the phone's data, in words. Only the simulator knows them.
    pub changes: Vec<String>,
    /// Whether data has changed that the task leaves alone.
    pub has_damage: bool,
    /// The score of a failure, if it is above 0.
    partial_score: Option<f32>,
    /// See [`Episode::step_by_step`].
    is_step_by_step: bool,
}

/// One screen, and what was done on it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Step {
    /// The screen before the action.
    pub observation: Observation,
    /// The reply and its action.
    pub decision: Decision,
    /// What this step alone is to do, where a demonstration says so.
    pub instruction: Option<String>,
    /// The pixel that was touched, where a demonstration gave that and the action's box was found from it.
    pub point: Option<(i32, i32)>,
}

impl Step {
    /// `decision`, made on `observation`.
    pub fn new(observation: Observation, decision: Decision) -> Self {
        Self { observation, decision, instruction: None, point: None }
    }
}

impl Episode {
    /// The paper's horizon: an episode that has not finished after this many steps has failed.
    pub const MAX_STEPS: usize = 50;

    /// An episode with no task, no apps and no verdict.
    pub fn new(instruction: impl Into<String>, steps: Vec<Step>, end: Observation) -> Self {
        Self {
            instruction: instruction.into(),
            apps: Vec::new(),
            task: None,
            played_by: None,
            split: None,
            steps,
            end,
            ended: None,
            success: None,
            cause: None,
            cause_kind: None,
            changes: Vec::new(),
            has_damage: false,
            partial_score: None,
            is_step_by_step: false,
        }
    }

    /// Whether the last action is `Finish`.
    pub fn has_finished(&self) -> bool {
        self.steps.last().is_some_and(|last| matches!(last.decision.action, Action::Finish { .. }))
    }

    /// Whether the last action is `Take Over`, which is the right end of a task that cannot be done.
    pub fn has_given_up(&self) -> bool {
        self.steps.last().is_some_and(|last| matches!(last.decision.action, Action::TakeOver { .. }))
    }

    /// From 0 to 1: 1 for a success, and the partial credit or 0 for a failure. `None` if nothing judged it.
    pub fn score(&self) -> Option<f32> {
        self.success.map(|success| if success { 1.0 } else { self.partial_score.unwrap_or(0.0) })
    }

    /// Records an environment's or a judge's score, and with it [`Episode::success`]. An episode that has
    /// neither finished nor given up scores 0.
    pub fn set_score(&mut self, score: f32) {
        let score = if self.has_finished() || self.has_given_up() { score } else { 0.0 };
        self.success = Some(score >= 1.0);
        self.partial_score = (score > 0.0 && score < 1.0).then_some(score);
    }

    /// Why it failed: the `unmet_goal` that the environment names, or else, if it was judged, how it ended.
    pub fn failure_cause(&self, unmet_goal: Option<String>) -> Option<String> {
        unmet_goal.or_else(|| self.success.filter(|success| !success).and(self.ended)?.cause().map(str::to_owned))
    }

    /// Records what was found at its end. Only a failure has a cause, so this comes after [`Episode::set_score`].
    pub fn explain(&mut self, Findings { unmet_goal, changes, has_damage }: Findings) {
        let is_failure = self.success == Some(false);
        let (kind, cause) = unmet_goal.filter(|_| is_failure).unzip();
        (self.cause, self.cause_kind) =
            (self.failure_cause(cause), is_failure.then(|| CauseKind::of(self.ended, kind)));
        (self.changes, self.has_damage) = (changes, has_damage);
    }

    /// Only the steps that have an instruction of their own. Each is then a task by itself, with no history.
    #[must_use]
    pub fn step_by_step(mut self) -> Self {
        self.steps.retain(|step| step.instruction.is_some());
        Self { is_step_by_step: true, ..self }
    }

    /// What a policy is shown at each step, with the decision that was made there.
    pub fn turns(&self) -> impl Iterator<Item = (Turn, &Decision)> {
        let mut screens = Vec::new();
        self.steps.iter().enumerate().map(move |(index, step)| {
            let (instruction, earlier) = match &step.instruction {
                Some(own) if self.is_step_by_step => (own, &[][..]),
                _ => (&self.instruction, &self.steps[..index]),
            };
            let mut turn = Turn::new(instruction, step.observation.clone());
            turn.previous = earlier.last().map(|step| step.observation.clone());
            let older = &earlier[..earlier.len().saturating_sub(1)];
            older.iter().for_each(|step| turn.remember(&step.observation, Profile::MOST_SCREENSHOTS));
            turn.history = earlier.iter().map(|step| step.decision.clone()).collect();
            turn.foreground_apps = earlier.iter().map(|step| step.observation.foreground_app()).collect();
            screens.extend(earlier.last().map(|step| Arc::new(ScreenSummary::of(&step.observation.dump))));
            turn.earlier_screens.clone_from(&screens);
            turn.apps.clone_from(&self.apps);
            (turn, &step.decision)
        })
    }
}

/// How an episode is played.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct RunSettings {
    /// [`Episode::MAX_STEPS`] by default.
    pub max_steps: usize,
    /// An episode fails once it has gone round a cycle this often. [`LOOP_ROUNDS`] by default.
    pub loop_rounds: usize,
    /// Whether a task's [`Benchmark`](crate::Benchmark) decides how long an episode goes on, in place of the two
    /// settings above. False by default.
    pub uses_step_budget: bool,
    /// The longer side of the screenshots. By default none are taken.
    pub picture_side: Option<u32>,
    /// How many of the latest screenshots a turn has, and at least the default of two.
    pub screenshots: usize,
    /// Decides each turn's [`Turn::seed`].
    pub seed: u64,
    /// Whether the episode keeps the screens that no turn shows any more, which are most of its size. Otherwise they
    /// are blank. True by default.
    pub keeps_screens: bool,
}

impl Default for RunSettings {
    fn default() -> Self {
        Self {
            max_steps: Episode::MAX_STEPS,
            loop_rounds: LOOP_ROUNDS,
            uses_step_budget: false,
            picture_side: None,
            screenshots: 2,
            seed: 0,
            keeps_screens: true,
        }
    }
}

impl RunSettings {
    /// The defaults, with the screenshots that `policy` reads.
    pub fn for_policy(policy: &impl Policy, seed: u64) -> Self {
        Self { picture_side: policy.image_side(), screenshots: policy.screenshots(), seed, ..Self::default() }
    }
}

/// An episode under way. Whoever holds it may step it with any decision: a policy's, a batch's or a user's.
#[derive(Clone, Debug)]
pub struct Run {
    settings: RunSettings,
    task: Option<Task>,
    /// The benchmark's, where the settings follow it.
    step_budget: Option<usize>,
    turn: Turn,
    /// The screen of each decision in the turn's history, but for the last, which the turn holds.
    earlier: Vec<Observation>,
    /// Of the screen before each step, and of the screen now.
    hashes: Vec<ScreenHash>,
    /// Whether the user has done what the last step asked for.
    is_handed_back: bool,
}

impl Run {
    /// Starts on whatever `phone` shows now.
    pub async fn start(phone: &mut impl Phone, instruction: &str, settings: RunSettings) -> Result<Self, Fault> {
        let mut turn = Turn::new(instruction, phone.observe(settings.picture_side).await?);
        turn.apps = phone.apps().await?;
        turn.seed = splitmix64(settings.seed);
        let hashes = vec![ScreenHash::of(&turn.observation)];
        Ok(Self { settings, task: None, step_budget: None, turn, earlier: Vec::new(), hashes, is_handed_back: false })
    }

    /// Resets `phone` to `task`, and starts there.
    pub async fn start_task(phone: &mut impl Environment, task: &Task, settings: RunSettings) -> Result<Self, Fault> {
        let instruction = phone.reset(task).await?;
        let benchmark = phone.benchmark();
        let mut run = Self::start(phone, &instruction, settings).await?;
        (run.task, run.turn.benchmark) = (Some(task.clone()), benchmark.map(|it| it.name));
        run.step_budget = benchmark.filter(|_| settings.uses_step_budget).map(|it| it.max_steps);
        Ok(run)
    }

    /// Tells the policy other words for the same task.
    pub fn reword(&mut self, instruction: &str) {
        instruction.clone_into(&mut self.turn.instruction);
    }

    /// What a policy is shown next.
    pub fn turn(&self) -> &Turn {
        &self.turn
    }

    /// Why the episode is over; `None` while it goes on.
    pub fn ending(&self) -> Option<Ending> {
        let actions = self.turn.history.iter().map(|decision| &decision.action);
        let steps = Vec::from_iter(self.hashes.iter().copied().zip(actions));
        match steps.as_slice() {
            [.., (_, Action::Finish { .. })] => Some(Ending::Finished),
            [.., (_, Action::TakeOver { .. })] if !self.is_handed_back => Some(Ending::GaveUp),
            _ if let Some(budget) = self.step_budget => (steps.len() >= budget).then_some(Ending::StepLimit),
            [.., (_, Action::Unreadable { .. }), (_, Action::Unreadable { .. })] => Some(Ending::Unreadable),
            _ if ends_in_loop(&steps, self.hashes[steps.len()], self.settings.loop_rounds) => Some(Ending::Loop),
            _ => (steps.len() >= self.settings.max_steps).then_some(Ending::StepLimit),
        }
    }

    /// Whether it has an [ending](Run::ending).
    pub fn is_over(&self) -> bool {
        self.ending().is_some()
    }

    /// Lets the agent go on after its `Take Over`, since a user has done what it asked for.
    pub fn hand_back(&mut self) {
        self.is_handed_back = true;
    }

    /// The score that `phone` gives, from 0 to 1. It is 0 unless the agent has finished or given up.
    pub async fn score(&self, phone: &mut impl Environment) -> Result<f32, Fault> {
        let score = match self.ending() {
            Some(Ending::Finished) => phone.score().await?,
            Some(Ending::GaveUp) => phone.score_giving_up().await?,
            _ => 0.0,
        };
        match score {
            score @ 0.0..=1.0 => Ok(score),
            score => Err(Fault::Verdict(format!("the score {score} is not from 0 to 1"))),
        }
    }

    /// Carries out `decision`, and looks at the screen again.
    pub async fn advance(&mut self, phone: &mut impl Phone, decision: Decision) -> Result<(), Fault> {
        decision.perform(phone).await?;
        let next = match decision.action {
            // It changes nothing, and a look at a real phone takes seconds.
            Action::Finish { .. } => self.turn.observation.clone(),
            _ => phone.observe(self.settings.picture_side).await?,
        };
        self.hashes.push(ScreenHash::of(&next));
        self.is_handed_back = false;
        let older = self.turn.advance(decision, next);
        older.iter().for_each(|older| self.turn.remember(older, self.settings.screenshots));
        self.earlier.extend(older.map(|older| if self.settings.keeps_screens { older } else { Observation::blank() }));
        self.turn.seed = splitmix64(self.turn.seed);
        Ok(())
    }

    /// Lets `policy` take one step, and gives its decision.
    pub async fn step(&mut self, phone: &mut impl Phone, policy: &impl Policy) -> Result<&Decision, Fault> {
        let decision = policy.act(&[&self.turn]).await?.pop();
        self.advance(phone, decision.ok_or_else(|| Fault::Policy("it gave no decision".to_owned()))?).await?;
        Ok(&self.turn.history[self.earlier.len()])
    }

    /// Lets `policy` go on to the end, and has `phone` judge that.
    pub async fn play(mut self, phone: &mut impl Environment, policy: &impl Policy) -> Result<Episode, Fault> {
        while !self.is_over() {
            self.step(phone, policy).await?;
        }
        let score = self.score(phone).await?;
        Ok(self.into_episode(Some(score)))
    }

    /// The steps so far, with the [score](Episode::set_score) if there is one.
    pub fn into_episode(self, score: Option<f32>) -> Episode {
        let ended = self.ending();
        let Turn { instruction, observation: end, previous, history, apps, .. } = self.turn;
        let screens = self.earlier.into_iter().chain(previous);
        let steps = screens.zip(history).map(|(observation, decision)| Step::new(observation, decision));
        let mut episode = Episode { apps, task: self.task, ended, ..Episode::new(instruction, steps.collect(), end) };
        if let Some(score) = score {
            episode.set_score(score);
        }
        episode
    }
}

/// Plays `task` from its start to its verdict.
pub async fn play(
    phone: &mut impl Environment,
    policy: &impl Policy,
    task: &Task,
    settings: RunSettings,
) -> Result<Episode, Fault> {
    Run::start_task(phone, task, settings).await?.play(phone, policy).await
}

/// SplitMix64, so that neighbouring seeds and steps give unrelated bits.
fn splitmix64(state: u64) -> u64 {
    let bits = state.wrapping_add(0x9e37_79b9_7f4a_7c15);
    let bits = (bits ^ (bits >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let bits = (bits ^ (bits >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    bits ^ (bits >> 31)
}
