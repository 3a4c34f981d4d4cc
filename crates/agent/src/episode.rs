//! The episode loop, and the record that it leaves.

use crate::{
    Action, Decision, Ending, Environment, Fault, LOOP_ROUNDS, Observation, Phone, Policy, ScreenHash, Task, Turn,
    is_loop,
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
    pub part: Option<String>,
    /// Oldest first.
    pub steps: Vec<Step>,
    /// The screen after the last step.
    pub end: Observation,
    /// Why it is over; `None` if it was broken off, or if its record does not say.
    pub ended: Option<Ending>,
    /// Whether the agent finished with the task fulfilled; `None` if nothing judged it.
    pub success: Option<bool>,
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
            part: None,
            steps,
            end,
            ended: None,
            success: None,
            is_step_by_step: false,
        }
    }

    /// Only the steps that have an instruction of their own. Each is then a task by itself, with no history.
    #[must_use]
    pub fn step_by_step(mut self) -> Self {
        self.steps.retain(|step| step.instruction.is_some());
        Self { is_step_by_step: true, ..self }
    }

    /// What a policy is shown at each step, with the decision that was made there.
    pub fn turns(&self) -> impl Iterator<Item = (Turn, &Decision)> {
        self.steps.iter().enumerate().map(|(index, step)| {
            let (instruction, earlier) = match &step.instruction {
                Some(own) if self.is_step_by_step => (own, &[][..]),
                _ => (&self.instruction, &self.steps[..index]),
            };
            let mut turn = Turn::new(instruction, step.observation.clone());
            turn.previous = earlier.last().map(|step| step.observation.clone());
            turn.history = earlier.iter().map(|step| step.decision.clone()).collect();
            turn.fronts = earlier.iter().map(|step| step.observation.front()).collect();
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
    /// The longer side of the screenshots. By default none are taken.
    pub picture_side: Option<u32>,
    /// Decides each turn's [`Turn::chance`].
    pub seed: u64,
    /// Whether the episode keeps the screenshots that no turn shows any more, which are most of its size. True by
    /// default.
    pub keeps_screenshots: bool,
}

impl Default for RunSettings {
    fn default() -> Self {
        Self {
            max_steps: Episode::MAX_STEPS,
            loop_rounds: LOOP_ROUNDS,
            picture_side: None,
            seed: 0,
            keeps_screenshots: true,
        }
    }
}

impl RunSettings {
    /// The defaults, with the screenshots that `policy` reads.
    pub fn for_policy(policy: &impl Policy, seed: u64) -> Self {
        Self { picture_side: policy.picture_side(), seed, ..Self::default() }
    }
}

/// An episode under way. Whoever holds it may step it with any decision: a policy's, a batch's or a user's.
#[derive(Clone, Debug)]
pub struct Run {
    settings: RunSettings,
    task: Option<Task>,
    turn: Turn,
    /// The screen of each decision in the turn's history, but for the last, which the turn holds.
    earlier: Vec<Observation>,
    /// Each step, and the screen now, as the rule for loops reads them.
    hashes: (Vec<(ScreenHash, Action)>, ScreenHash),
    /// Whether the user has done what the last step asked for.
    is_handed_back: bool,
}

impl Run {
    /// Starts on whatever `phone` shows now.
    pub async fn start(phone: &mut impl Phone, instruction: &str, settings: RunSettings) -> Result<Self, Fault> {
        let mut turn = Turn::new(instruction, phone.observe(settings.picture_side).await?);
        turn.apps = phone.apps().await?;
        turn.chance = scramble(settings.seed);
        let hashes = (Vec::new(), ScreenHash::of(&turn.observation));
        Ok(Self { settings, task: None, turn, earlier: Vec::new(), hashes, is_handed_back: false })
    }

    /// Resets `phone` to `task`, and starts there.
    pub async fn start_task(phone: &mut impl Environment, task: &Task, settings: RunSettings) -> Result<Self, Fault> {
        let instruction = phone.reset(task).await?;
        Ok(Self { task: Some(task.clone()), ..Self::start(phone, &instruction, settings).await? })
    }

    /// What a policy is shown next.
    pub fn turn(&self) -> &Turn {
        &self.turn
    }

    /// Why the episode is over; `None` while it goes on.
    pub fn ending(&self) -> Option<Ending> {
        let (steps, now) = &self.hashes;
        match steps.as_slice() {
            [.., (_, Action::Finish { .. })] => Some(Ending::Finished),
            [.., (_, Action::TakeOver { .. })] if !self.is_handed_back => Some(Ending::GaveUp),
            [.., (_, Action::Unreadable { .. }), (_, Action::Unreadable { .. })] => Some(Ending::Unreadable),
            _ if is_loop(steps, *now, self.settings.loop_rounds) => Some(Ending::Loop),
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

    /// Whether the agent has finished, and `phone` holds the task to be fulfilled.
    pub async fn score(&self, phone: &mut impl Environment) -> Result<bool, Fault> {
        Ok(self.ending() == Some(Ending::Finished) && phone.score().await?)
    }

    /// Carries out `decision`, and looks at the screen again.
    pub async fn advance(&mut self, phone: &mut impl Phone, mut decision: Decision) -> Result<(), Fault> {
        phone.act(&decision.input()).await?;
        let mut next = match decision.action {
            // It changes nothing, and a look at a real phone takes seconds.
            Action::Finish { .. } => self.turn.observation.clone(),
            _ => phone.observe(self.settings.picture_side).await?,
        };
        decision.no_effect = next.no_effect.take().or(decision.no_effect);
        let (steps, now) = &mut self.hashes;
        steps.push((std::mem::replace(now, ScreenHash::of(&next)), decision.action.clone()));
        self.is_handed_back = false;
        self.turn.fronts.push(self.turn.observation.front());
        let left = std::mem::replace(&mut self.turn.observation, next);
        if let Some(mut older) = self.turn.previous.replace(left) {
            older.screenshot.take_if(|_| !self.settings.keeps_screenshots);
            self.earlier.push(older);
        }
        self.turn.history.push(decision);
        self.turn.chance = scramble(self.turn.chance);
        Ok(())
    }

    /// Lets `policy` take one step, and gives its decision.
    pub async fn step(&mut self, phone: &mut impl Phone, policy: &impl Policy) -> Result<&Decision, Fault> {
        let decision = policy.act(&[&self.turn]).await?.pop();
        self.advance(phone, decision.ok_or_else(|| Fault::Policy("it gave no decision".to_owned()))?).await?;
        Ok(&self.turn.history[self.earlier.len()])
    }

    /// The steps so far, with the verdict if there is one. It is a failure unless the agent has finished.
    pub fn into_episode(self, success: Option<bool>) -> Episode {
        let ended = self.ending();
        let success = success.map(|is_fulfilled| is_fulfilled && ended == Some(Ending::Finished));
        let Turn { instruction, observation: end, previous, history, apps, .. } = self.turn;
        let screens = self.earlier.into_iter().chain(previous);
        let steps = screens.zip(history).map(|(observation, decision)| Step::new(observation, decision));
        Episode { apps, task: self.task, ended, success, ..Episode::new(instruction, steps.collect(), end) }
    }
}

/// Plays `task` from its start to its verdict.
pub async fn play(
    phone: &mut impl Environment,
    policy: &impl Policy,
    task: &Task,
    settings: RunSettings,
) -> Result<Episode, Fault> {
    let mut run = Run::start_task(phone, task, settings).await?;
    while !run.is_over() {
        run.step(phone, policy).await?;
    }
    let success = run.score(phone).await?;
    Ok(run.into_episode(Some(success)))
}

/// SplitMix64, so that neighbouring seeds and steps give unrelated bits.
fn scramble(state: u64) -> u64 {
    let bits = state.wrapping_add(0x9e37_79b9_7f4a_7c15);
    let bits = (bits ^ (bits >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let bits = (bits ^ (bits >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    bits ^ (bits >> 31)
}
