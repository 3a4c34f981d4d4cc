//! Sets the simulator in this process up as it was when an episode began.

use std::path::Path;

use anyhow::{Result, bail, ensure};
use pollster::block_on;
use tapwright_agent::{Episode, Language, Phone};
use tapwright_screen::Dump;
use tapwright_sim::{DescribedApp, SimPhone, Template};

use super::{ReplayConfig, sources};

/// An episode with no task does not store its phone's seed, so this many are tried for the one with its first screen.
const SEEDS: u64 = 1000;

/// `apps` are the user's own, which take the place of the versions that were recorded. Also says whether the phone
/// can check the episode's task.
pub fn set_up(
    (episode, file): (&Episode, &Path),
    config: &ReplayConfig,
    apps: &[&'static DescribedApp],
) -> Result<(SimPhone, bool)> {
    // Replaying the stored copy would pass, whatever has become of the user's app.
    let own_task = episode.task.as_ref().filter(|task| task.app_file.is_some() && !apps.is_empty());
    if let Some((id, _)) = own_task.and_then(|task| task.template.split_once('.')) {
        let has_it = apps.iter().any(|app| app.id() == id);
        ensure!(
            has_it,
            "--apps has no version of the recorded app {id}; an app is known by its file's name, {id}.toml"
        );
    }
    let (mut phone, mut has_check) = (first_state(episode, file, config.seed, apps)?, episode.task.is_some());
    for app in apps {
        has_check &= !phone.update(app);
    }
    config.variant.into_iter().for_each(|seed| phone.vary(seed));
    Ok((phone, has_check))
}

fn first_state(episode: &Episode, file: &Path, seed: Option<u64>, own: &[&'static DescribedApp]) -> Result<SimPhone> {
    match &episode.task {
        Some(task) if Template::of(task).is_none() => bail!(
            "the simulator has no task {}; name the phone with --phone, and a file of tasks with --tasks",
            task.template
        ),
        Some(task) => Ok(SimPhone::for_task(task)?.0),
        None => {
            let mut fresh = without_task(episode, seed, own);
            let is_fresh = fresh.as_mut().is_ok_and(|phone| shows_start(phone, episode));
            if is_fresh { fresh } else { continued(episode, file, seed, own).map_or(fresh, Ok) }
        }
    }
}

fn first_screen(episode: &Episode) -> &Dump {
    &episode.steps.first().map_or(&episode.end, |step| &step.observation).dump
}

fn shows_start(phone: &mut SimPhone, episode: &Episode) -> bool {
    let first = first_screen(episode);
    phone.screen_size() == first.screen()
        && block_on(phone.observe(None)).is_ok_and(|seen| seen.dump.as_elements() == first.as_elements())
}

/// `mcp --out` begins each episode on the phone that the one before has left.
fn continued(episode: &Episode, file: &Path, seed: Option<u64>, own: &[&'static DescribedApp]) -> Option<SimPhone> {
    let file = sources::previous(file)?;
    let earlier =
        sources::read(&file).ok().filter(|it| it.end.dump.as_elements() == first_screen(episode).as_elements())?;
    let mut phone = first_state(&earlier, &file, seed, own).ok()?;
    for action in earlier.steps.iter().flat_map(|step| step.decision.inputs()) {
        block_on(phone.act(&action)).ok()?;
    }
    shows_start(&mut phone, episode).then_some(phone)
}

fn without_task(episode: &Episode, seed: Option<u64>, own: &[&'static DescribedApp]) -> Result<SimPhone> {
    let names = |phone: &SimPhone| Vec::from_iter(phone.packages().map(|(name, _)| name));
    let installed = [Language::En, Language::Zh].into_iter().find_map(|language| {
        let is_own = |name: &str| own.iter().copied().find(|app| app.is_called(name, language));
        let described =
            episode.apps.iter().map_while(|name| is_own(name).or_else(|| DescribedApp::called(name, language)));
        let apps = Vec::from_iter(described);
        (names(&SimPhone::with_apps(0, language, apps.clone())) == episode.apps).then_some((language, apps))
    });
    let Some((language, apps)) = installed else {
        bail!(
            "it was recorded on a phone with other apps than the simulator has; name that phone with --phone, or give \
             your own apps with --apps"
        )
    };
    let phone_of = |seed| SimPhone::with_apps(seed, language, apps.clone());
    let is_it = |phone: &mut SimPhone| shows_start(phone, episode);
    match seed.map(phone_of).or_else(|| (0..SEEDS).map(phone_of).find_map(|mut it| is_it(&mut it).then_some(it))) {
        Some(phone) => Ok(phone),
        None => {
            bail!(
                "no seed below {SEEDS} gives the simulator its first screen; give its own with --seed, and keep the earlier episodes of an `mcp` session beside it"
            )
        }
    }
}
