//! One episode, step by step, with a user who may be asked.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use pollster::block_on;
use tapwright_agent::{Action, Ending, Environment, Episode, Findings, Phone, Policy, Run, Task};
use tapwright_served::Judge;
use tapwright_sim::{Seeds, SimPhone, Template, reading, recognise_among};

use crate::catalogue::Catalogue;
use crate::episode::{EpisodeConfig, findings_from_outside, run_settings};
use crate::error::UsageError;
use crate::files;
use crate::hooks::{Event, Hooks, PendingStep};
use crate::phones::{PoolPlan, draw_task};
use crate::policy::{LoadedPolicy, served};

/// What [`run`] does.
#[derive(Clone, Debug, Default)]
pub struct RunConfig {
    /// The task in words, or its name: a template of the simulator, or a task of the file or of the phone's suite.
    pub text: String,
    /// Other words for the same task. The policy is told these, and the task is set up and judged as `text`.
    pub say: Option<String>,
    /// Decides a template's parameters and, together with the task, the simulated phone's state.
    pub seed: u64,
    /// Saves the episode as this ZIP file.
    pub out: Option<PathBuf>,
    /// The policy and the phone.
    pub episode: EpisodeConfig,
}

/// The person whom [`run`] asks before it acts on a real phone. On the simulator in this process, it asks nobody.
pub trait User {
    /// Returns `Ok` to allow the step. An error stops the episode and becomes [`RunReport::status`].
    fn approve(&mut self, step: PendingStep) -> Result<()>;

    /// The policy hands the phone over with `message`. Returns whether somebody has handed it back.
    fn take_over(&mut self, message: &str) -> Result<bool>;
}

/// A [`User`] for runs that nobody watches. It approves every step, also on a real phone. The episode stops if the
/// model asks for consent or hands the phone over.
#[derive(Clone, Copy, Debug)]
pub struct Unattended;

impl User for Unattended {
    fn approve(&mut self, step: PendingStep) -> Result<()> {
        ensure!(step.decision.question.is_none(), "the model wants your consent, and nobody is there to answer");
        Ok(())
    }

    fn take_over(&mut self, _: &str) -> Result<bool> {
        Ok(false)
    }
}

/// The result of [`run`]. It has the steps so far even if the episode stopped early.
#[derive(Debug)]
#[non_exhaustive]
pub struct RunReport {
    /// All steps that were carried out, and the score, the cause and the changes where they are known.
    pub episode: Episode,
    /// How a typed task was understood. `None` for a task's name, and for text that runs unscored.
    pub reading: Option<String>,
    /// Whether [`Episode::changes`] is complete, as it is only on the simulator.
    pub knows_changes: bool,
    /// An error if the episode was broken off, or ended in a way that needs the user.
    pub status: Result<()>,
}

impl RunReport {
    fn explained(mut self, findings: Option<Findings>, is_simulated: bool) -> Self {
        self.knows_changes = is_simulated && findings.is_some();
        self.episode.explain(findings.unwrap_or_default());
        self
    }
}

/// Lets a policy carry out one task. Pass [`Unattended`] as the `user` if there is nobody to ask.
///
/// An error means that the episode did not begin, or could not be saved. An error during the episode is in
/// [`RunReport::status`], so that the steps before it are not lost.
pub fn run(config: &RunConfig, user: &mut dyn User, hooks: &Hooks) -> Result<RunReport> {
    ensure!(!config.text.trim().is_empty(), "the task is empty");
    ensure!(config.say.as_ref().is_none_or(|words| !words.trim().is_empty()), "--say is empty");
    config.episode.check()?;
    let (catalogue, plan) = (config.episode.catalogue()?, config.episode.plan(hooks)?);
    let task = task_of(config, &catalogue, plan.as_ref(), hooks)?;
    if let Some(path) = &config.out {
        files::prepare_output(path, config.episode.overwrite)?;
    }
    let runner = Runner { config, policy: config.episode.policy.open(hooks)?, task, hooks };
    let mut report = match plan {
        None => {
            let mut phone = SimPhone::for_text(&config.text, config.seed, config.episode.language, &catalogue.apps);
            block_on(runner.play(&mut phone, None))?.explained(Some(phone.findings()), true)
        }
        Some(plan) => {
            ensure!(plan.size() == 1, UsageError::new("`run` takes one phone; `eval` and `train` take several"));
            hooks.emit(Event::Cancellable("Stopping after this step."));
            let pool = plan.start(false, hooks)?;
            let mut phone = runner.policy.suit(pool.phone(), config.out.is_some() || config.episode.judge.is_some());
            let report = block_on(runner.play(&mut phone, Some(user)))?;
            let findings = findings_from_outside(&phone, &report.episode);
            report.explained(findings, config.episode.tasks.is_none())
        }
    };
    if let Some(path) = &config.out {
        report.episode.played_by = Some(config.episode.policy.public_name());
        save(&report.episode, path, config.episode.overwrite)?;
    }
    Ok(report)
}

/// What the phone is reset to, if anything. On a real phone only a task's name does that, and words never do.
pub(crate) fn task_of(
    config: &RunConfig,
    catalogue: &Catalogue,
    plan: Option<&PoolPlan>,
    hooks: &Hooks,
) -> Result<Option<Task>> {
    let (text, seed, language) = (config.text.trim(), config.seed, config.episode.language);
    let recognised = || recognise_among(text, seed, language, &catalogue.apps);
    Ok(match plan.map(|plan| &plan.task_list) {
        Some(Some(list)) => {
            let is_listed = list.all.iter().any(|name| name == text);
            ensure!(is_listed, "there is no task {text:?}; there are {}", list.all.join(", "));
            Some(draw_task(list, text, Seeds::Test, seed))
        }
        Some(None) => {
            let template = catalogue.own().find(|it| it.name() == text).or_else(|| Template::named(text));
            let is_a_name = text.trim_end_matches('.').contains('.')
                && text.chars().all(|c| c.is_ascii_lowercase() || "._".contains(c));
            ensure!(
                template.is_some() || !is_a_name,
                "there is no template {text}; say the task in words, or give --tasks FILE"
            );
            template.map(|template| template.task(seed).in_language(language))
        }
        None if config.episode.judge.is_some() => recognised().ok(),
        None => recognised().inspect_err(|why| hooks.warn(format_args!("this task runs unscored: {why}"))).ok(),
    })
}

struct Runner<'a> {
    config: &'a RunConfig,
    policy: LoadedPolicy,
    task: Option<Task>,
    hooks: &'a Hooks,
}

impl Runner<'_> {
    /// There is a `user` on a real phone.
    async fn play(&self, phone: &mut impl Environment, user: Option<&mut dyn User>) -> Result<RunReport> {
        let (RunConfig { text, say, seed, out, episode: config }, task) = (self.config, self.task.as_ref());
        let policy = self.policy.for_episode(task)?;
        // A task with a name has a check of its own.
        let judge = config.judge.as_deref().filter(|_| task.is_none());
        let judge = judge.map(|name| served::judge(name, self.hooks)).transpose()?;
        let mut settings = run_settings(&policy, *seed, config.max_steps, out.is_some());
        settings.uses_step_budget = config.uses_step_budget;
        settings.picture_side = settings.picture_side.max(judge.as_ref().map(|_| Judge::IMAGE_SIDE));
        let mut run = match task {
            Some(task) => Run::start_task(phone, task, settings).await?,
            None => Run::start(phone, text.trim(), settings).await?,
        };
        let (own_words, reading) = (run.turn().instruction.clone(), task.and_then(reading));
        say.iter().for_each(|words| run.reword(words.trim()));
        self.hooks.emit(Event::EpisodeStarted {
            instruction: &run.turn().instruction,
            task,
            set_up_as: say.as_ref().map(|_| own_words.as_str()),
            reading: reading.as_deref(),
        });

        let is_real = user.is_some();
        let played = self.take_steps(&mut run, phone, &policy, user).await;
        let checked = match played {
            Ok(()) if task.is_some() => run.score(phone).await.map(Some).map_err(Into::into),
            played => played.map(|()| None),
        };
        let mut episode = run.into_episode(None);
        let score = checked.and_then(|score| match judge {
            Some(judge) => {
                let mut judged = episode.clone();
                judged.instruction = own_words;
                Ok(Some((judged.has_finished() && judge.verdict(&judged)?).into()))
            }
            None => Ok(score),
        });
        let status = score.and_then(|score| {
            score.inspect(|&score| episode.set_score(score));
            self.hooks.emit(Event::EpisodeEnded(&episode));
            check_ending(&episode, is_real)
        });
        Ok(RunReport { episode, reading, knows_changes: false, status })
    }

    /// An error says why the episode stopped early.
    async fn take_steps(
        &self,
        run: &mut Run,
        phone: &mut impl Phone,
        policy: &impl Policy,
        mut user: Option<&mut dyn User>,
    ) -> Result<()> {
        let hooks = self.hooks;
        while !run.is_over() {
            let turn = run.turn();
            let is_new = |warning: &&String| turn.previous.as_ref().is_none_or(|it| !it.warnings.contains(warning));
            turn.observation.warnings.iter().filter(is_new).for_each(|warning| hooks.warn(warning));
            let decisions = policy.act(&[turn]).await;
            // A cancelled wait for a served model comes back as a fault.
            hooks.cancel.check()?;
            let decision = decisions?.pop().context("the policy gave no decision")?;
            let step = PendingStep {
                number: turn.history.len() + 1,
                decision: &decision,
                screen: turn.observation.dump.screen(),
            };
            let is_handed_back = match (&mut user, &decision.action) {
                (Some(user), Action::TakeOver { message }) => user.take_over(message)?,
                (Some(user), _) => user.approve(step).map(|()| false)?,
                (None, _) => false,
            };
            hooks.cancel.check()?;
            hooks.emit(Event::Step(step));
            run.advance(phone, decision).await?;
            if is_handed_back {
                run.hand_back();
            }
            run.turn().history.last().and_then(|decision| decision.no_effect.as_ref()).inspect(|why| hooks.warn(why));
        }
        Ok(())
    }
}

/// On the simulator a loop or giving up is a result. On a real phone it leaves the user's task undone.
fn check_ending(episode: &Episode, is_real: bool) -> Result<()> {
    match (episode.steps.last().map(|step| &step.decision.action), episode.ended) {
        (Some(Action::Unreadable { cause }), _) => bail!("the model's reply names no action: {cause}"),
        (_, Some(Ending::Loop)) if is_real => {
            bail!("stopped in a loop: the same actions keep coming on the same screens")
        }
        (_, Some(Ending::GaveUp)) if is_real && episode.success != Some(true) => {
            bail!("the model handed over to you, and nobody is there to answer")
        }
        _ => Ok(()),
    }
}

fn save(episode: &Episode, path: &Path, overwrite: bool) -> Result<()> {
    let bytes = tapwright_data::write_episode(episode);
    files::write_atomic(path, &bytes, overwrite).or_else(|error| {
        // Another command has taken the name meanwhile, and a real phone's episode cannot be played again.
        let beside = path.with_extension(format!("{}.zip", std::process::id()));
        match path.exists() && !overwrite && files::write_atomic(&beside, &bytes, false).is_ok() {
            true => bail!("{} has appeared meanwhile, so the episode is in {}", path.display(), beside.display()),
            false => Err(error),
        }
    })
}
