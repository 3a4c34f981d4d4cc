//! Replays many files on the phones that there are, and stores the evidence.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use pollster::block_on;
use regex::Regex;
use tapwright_agent::{Environment, Episode, Fault, Screenshot, parallel_map};
use tapwright_sim::DescribedApp;

use super::player::Replayer;
use super::report::{Failure, Note, Replay, ReplayReport, ReplayedEpisode};
use super::{junit, simulator, sources};
use crate::catalogue::AppsConfig;
use crate::drive::difference;
use crate::episode::{EpisodeConfig, SAVED_IMAGE_SIDE};
use crate::error::{DAY, UsageError, check_range};
use crate::files;
use crate::hooks::{Event, Hooks};
use crate::phones::{EnvironmentPool, PhoneChoice, PhoneConfig};

/// What [`replay`] does. The default is the simulator.
#[derive(Clone, Debug)]
pub struct ReplayConfig {
    /// Episodes' files, and folders of them.
    pub episodes: Vec<PathBuf>,
    /// Several phones share the episodes out.
    pub phones: PhoneConfig,
    /// The TOML file that sets up and checks the episodes' tasks, if they are from one.
    pub tasks: Option<PathBuf>,
    /// Starts from what the phone shows. An episode's task is then neither set up nor checked.
    pub no_setup: bool,
    /// A user's own apps for the simulator. Each takes the place of the version that an episode was recorded with.
    pub apps: AppsConfig,
    /// The seed of the simulator, for episodes with no task. If unset, it is found from their first screen.
    pub seed: Option<u64>,
    /// Gives the simulator another screen size, theme, order of items and luck.
    pub variant: Option<u64>,
    /// See [`Replayer::timeout`].
    pub timeout: Duration,
    /// Regular expressions for [`Replayer::ignored`].
    pub ignore: Vec<String>,
    /// See [`Replayer::has_consent`].
    pub has_consent: bool,
    /// The folder for the screenshots of failures. It is made when it is needed, and no file in it is replaced.
    pub out: PathBuf,
    /// Where to write a JUnit report. It replaces an earlier one.
    pub junit: Option<PathBuf>,
    /// Lets `junit` replace any other file too.
    pub overwrite: bool,
}

impl Default for ReplayConfig {
    fn default() -> Self {
        let (episodes, phones, tasks, no_setup, apps, seed) = Default::default();
        let (variant, ignore, has_consent, junit, overwrite) = Default::default();
        let (timeout, out) = (Replayer::TIMEOUT, Self::OUT.into());
        Self {
            episodes,
            phones,
            tasks,
            no_setup,
            apps,
            seed,
            variant,
            timeout,
            ignore,
            has_consent,
            out,
            junit,
            overwrite,
        }
    }
}

impl ReplayConfig {
    /// The default of [`ReplayConfig::out`].
    pub const OUT: &str = "replay-failures";

    fn check(&self) -> Result<()> {
        ensure!(!self.episodes.is_empty(), UsageError::new("name an episode, or a folder of them"));
        check_range("timeout", Some(self.timeout), Duration::ZERO..=DAY)?;
        let is_for_simulator = self.seed.or(self.variant).is_some() || !self.apps.paths.is_empty();
        match self.phones.phone {
            PhoneChoice::Sim => ensure!(!self.no_setup, UsageError::new("--no-setup is for a phone behind adb")),
            _ => ensure!(!is_for_simulator, UsageError::new("--seed, --variant and --apps are for --phone sim")),
        }
        Ok(())
    }

    fn replayer(&self, hooks: &Hooks) -> Result<Replayer> {
        let compile = |pattern: &String| match Regex::new(pattern) {
            Ok(regex) if regex.is_match("") => Err(UsageError::new(format!("--ignore {pattern:?} matches empty text"))),
            compiled => compiled.map_err(|why| UsageError::new(format!("--ignore takes a regular expression: {why}"))),
        };
        let mut replayer = Replayer::default();
        replayer.ignored = self.ignore.iter().map(compile).collect::<Result<_, _>>()?;
        (replayer.timeout, replayer.has_consent) = (self.timeout, self.has_consent);
        replayer.cancel = hooks.cancel.clone();
        Ok(replayer)
    }
}

/// Repeats each episode, and calls `on_done` with what became of it. An error means that none was tried, or that the
/// report cannot be written; an episode that fails or cannot be read is in the report.
pub fn replay(
    config: &ReplayConfig,
    on_done: &(dyn Fn(&ReplayedEpisode) + Sync),
    hooks: &Hooks,
) -> Result<ReplayReport> {
    // CI must not go on showing an earlier run's report after an error.
    if let Some(path) = config.junit.as_deref().filter(|path| junit::is_report(path)) {
        std::fs::remove_file(path).with_context(|| format!("cannot replace {}", path.display()))?;
    }
    config.check()?;
    let (replayer, apps) = (config.replayer(hooks)?, config.apps.read()?);
    let episodes = sources::episode_files(&config.episodes, hooks)?;
    let may_replace = |path: &Path| config.overwrite || junit::is_report(path);
    if let Some(path) = &config.junit {
        files::prepare_output(path, may_replace(path))?;
    }
    let on_phones = EpisodeConfig { phones: config.phones.clone(), tasks: config.tasks.clone(), ..Default::default() };
    let plan = on_phones.plan(hooks);
    hooks.emit(Event::Cancellable("Stopping after this step."));
    let pool = plan.and_then(|plan| plan.map(|plan| plan.start(false, hooks)).transpose());

    let suite = Suite { config, replayer, apps, hooks };
    let episodes = match &pool {
        Ok(pool) => {
            let jobs = pool.as_ref().map_or_else(rayon::current_num_threads, EnvironmentPool::size);
            let progress = hooks.counter("episodes", episodes.len());
            parallel_map(&episodes, jobs, |file| {
                let replayed = suite.replay_file(file, pool.as_ref());
                on_done(&replayed);
                progress.add(1);
                replayed
            })
        }
        Err(error) => {
            let untried = |file| ReplayedEpisode { file, error: Some(format!("{error:#}")), ..Default::default() };
            episodes.into_iter().map(untried).collect()
        }
    };
    let passed = episodes.iter().filter(|episode| episode.passed).count();
    let report = ReplayReport { passed, failed: episodes.len() - passed, episodes };
    if let Some(path) = &config.junit {
        files::write_atomic(path, &junit::write(&report)?, may_replace(path))?;
    }
    pool?;
    hooks.cancel.check()?;
    Ok(report)
}

struct Suite<'a> {
    config: &'a ReplayConfig,
    replayer: Replayer,
    apps: Vec<&'static DescribedApp>,
    hooks: &'a Hooks,
}

impl Suite<'_> {
    fn replay_file(&self, file: &Path, pool: Option<&EnvironmentPool>) -> ReplayedEpisode {
        let (start, mut replayed) = (Instant::now(), ReplayedEpisode { file: file.to_owned(), ..Default::default() });
        let played =
            self.hooks.cancel.check().map_err(Into::into).and_then(|()| sources::read(file)).and_then(|episode| {
                (replayed.instruction, replayed.steps) = (episode.instruction.clone(), episode.steps.len());
                pool.map_or_else(|| self.on_simulator(&episode, file), |pool| self.on_pool(&episode, pool))
            });
        match played {
            Ok((replay, has_check)) => {
                (replayed.passed, replayed.replay) = (replay.failure.is_none(), replay);
                replayed.checked = replayed.passed && has_check;
                self.save_screenshots(&mut replayed);
            }
            Err(_) if self.hooks.cancel.is_cancelled() => replayed.error = Some("cancelled".to_owned()),
            Err(error) => replayed.error = Some(format!("{error:#}")),
        }
        replayed.seconds = start.elapsed().as_secs_f64();
        replayed
    }

    fn on_simulator(&self, episode: &Episode, file: &Path) -> Result<(Replay, bool)> {
        let (mut phone, has_check) = simulator::set_up((episode, file), self.config, &self.apps)?;
        Ok(block_on(self.play(episode, &mut phone, has_check, |phone| phone.unmet_goal()))?)
    }

    fn on_pool(&self, episode: &Episode, pool: &EnvironmentPool) -> Result<(Replay, bool)> {
        let task = episode.task.as_ref().filter(|_| !self.config.no_setup);
        let attempt = || {
            let mut phone = pool.phone();
            task.map(|task| block_on(phone.reset(task))).transpose()?;
            block_on(self.play(episode, &mut phone, task.is_some(), Environment::failed_check))
        };
        // With no set-up, a second attempt would begin where the first has left the phone.
        match if task.is_some() { Fault::retry(attempt, |_| {}) } else { attempt() } {
            Err(fault @ Fault::Task(_)) => anyhow::bail!("{fault}; --no-setup starts from what the phone shows"),
            played => Ok(played?),
        }
    }

    /// A task that the recording fulfilled must be fulfilled again. Also says whether that was checked.
    async fn play<P: Environment>(
        &self,
        episode: &Episode,
        phone: &mut P,
        has_check: bool,
        cause: impl Fn(&P) -> Option<String>,
    ) -> Result<(Replay, bool), Fault> {
        let mut replay = self.replayer.play(episode, phone).await?;
        let shortfall = match episode.success {
            Some(false) => Some("the recording itself did not fulfil its task"),
            None if !episode.has_finished() && !episode.has_given_up() => {
                Some("the recording stops before its task was finished, so only its steps so far are repeated")
            }
            _ => None,
        };
        if let Some(text) = shortfall {
            replay.notes.insert(0, Note { step: None, text: text.to_owned(), probability: None });
        }
        let is_open = replay.failure.as_ref().is_none_or(|failure| failure.is_result_hidden);
        if !(has_check && episode.success == Some(true) && is_open) {
            return Ok((replay, false));
        }
        let score = if episode.has_given_up() { phone.score_giving_up().await? } else { phone.score().await? };
        replay.failure = None;
        if score < 1.0 {
            let (cause, now) = (cause(phone).map(|it| format!(": {it}")), phone.observe(Some(SAVED_IMAGE_SIDE)).await?);
            replay.failure = Some(Failure {
                step: None,
                action: None,
                reason: format!("the task's check fails{}", cause.unwrap_or_default()),
                difference: difference(&episode.end.dump, &now.dump),
                screenshot: now.screenshot,
                recorded_screenshot: episode.end.screenshot.clone(),
                is_result_hidden: false,
            });
        }
        Ok((replay, true))
    }

    fn save_screenshots(&self, replayed: &mut ReplayedEpisode) {
        let Some(failure) = &mut replayed.replay.failure else { return };
        let place = failure.step.map_or_else(|| "end".to_owned(), |step| format!("step-{step}"));
        let stem = format!("{}-{place}", replayed.file.file_stem().unwrap_or_default().to_string_lossy());
        // The failure must not be lost over its picture.
        let save = |image: Option<Screenshot>, stem: &str| {
            let saved = save_as_new(&self.config.out, stem, &image?.to_png());
            saved.inspect_err(|why| self.hooks.warn(format_args!("no screenshot is saved: {why:#}"))).ok()
        };
        replayed.screenshot = save(failure.screenshot.take(), &stem);
        replayed.recorded_screenshot = save(failure.recorded_screenshot.take(), &format!("{stem}-recorded"));
    }
}

/// Under the first name that is free, or that has these very bytes already.
fn save_as_new(folder: &Path, stem: &str, png: &[u8]) -> Result<PathBuf> {
    std::fs::create_dir_all(folder).with_context(|| format!("cannot make the folder {}", folder.display()))?;
    let mut number = 1;
    loop {
        let path = folder.join(if number == 1 { format!("{stem}.png") } else { format!("{stem}-{number}.png") });
        match files::write_atomic(&path, png, false) {
            Err(_) if path.exists() && !files::read(&path).is_ok_and(|bytes| bytes == png) => number += 1,
            Err(error) if !path.exists() => return Err(error),
            _ => return Ok(path),
        }
    }
}
