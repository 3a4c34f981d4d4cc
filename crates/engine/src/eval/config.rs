//! What an evaluation is asked to do.

use std::collections::BTreeSet;
use std::path::PathBuf;

use anyhow::Result;
use serde_json::Value;
use tapwright_data::Provenance;
use tapwright_pool::SuiteInfo;
use tapwright_sim::Split;

use crate::catalogue::Catalogue;
use crate::episode::EpisodeConfig;
use crate::files::read_text;
use crate::hooks::Hooks;
use crate::provenance;
use crate::remote::QueueConfig;

/// What [`evaluate`](crate::evaluate) does. It needs a `split`, `templates`, a user's apps, a file of tasks, or
/// phones that have their own tasks.
#[derive(Clone, Debug, Default)]
pub struct EvalConfig {
    /// The policy, the phones and the file of tasks.
    pub episode: EpisodeConfig,
    /// The split of the simulator's templates to play. The templates of a user's apps are added to it.
    pub split: Option<Split>,
    /// Only the templates with these names, and those of the apps with these ids.
    pub templates: Vec<String>,
    /// The total, spread evenly over the tasks. By default each template gets 10 episodes. A template of a
    /// whole described split gets 1, and so does a task of a file or a suite.
    pub episodes: Option<usize>,
    /// Decides which tasks are drawn.
    pub seed: u64,
    /// Uses the validation seeds, which are for choosing settings, in place of the test seeds.
    pub validation: bool,
    /// Takes only the templates that need the screenshot.
    pub needs_pixels: bool,
    /// Shows the policy a grey image in place of each screenshot.
    pub blank_screenshots: bool,
    /// Episodes at once. If unset, one for each phone; on the simulator one for each core, or 8 for a served model.
    pub jobs: Option<usize>,
    /// Saves every episode in this folder, and a `report.html`.
    pub out: Option<PathBuf>,
    /// Counts the episodes that `out` holds already, and plays only the rest.
    pub resume: bool,
    /// Plays the episodes on this queue's workers, in place of this machine's phones.
    pub queue: Option<QueueConfig>,
}

impl EvalConfig {
    /// All that decides how an episode comes out, and which episodes come first. `episodes` only says how many.
    pub(super) fn provenance(
        &self,
        catalogue: &Catalogue,
        earlier: Option<&Provenance>,
        hooks: &Hooks,
    ) -> Result<Provenance> {
        let EpisodeConfig { tasks, judge, policy, phones, max_steps, language, .. } = &self.episode;
        let tasks = match tasks.as_deref() {
            Some(name) if let Some(suite) = SuiteInfo::named(name) => suite.name.into(),
            Some(file) => provenance::hash_of_text(&read_text(file)?),
            None => Value::Null,
        };
        // Workers that play the simulator's tasks give what the simulator here would.
        let is_remote = self.queue.is_some() && !tasks.is_null();
        let has_step_budgets = self.episode.uses_step_budget && self.episode.has_suite();
        let templates = Vec::from_iter(BTreeSet::from_iter(self.templates.iter().map(String::as_str))).join(" ");
        let mut all = provenance::of([
            ("release", env!("CARGO_PKG_VERSION").into()),
            ("--split", self.split.map(|it| it.to_string()).into()),
            ("--template", Some(templates).filter(|it| !it.is_empty()).into()),
            ("--language", (!language.is_english()).then(|| language.to_string()).into()),
            ("--apps", catalogue.hash.clone()),
            ("--tasks", tasks),
            ("--seed", self.seed.into()),
            ("--validation", self.validation.into()),
            ("--needs-pixels", self.needs_pixels.into()),
            ("--max-steps", (!has_step_budgets).then_some(*max_steps).into()),
            ("--blank-screenshots", self.blank_screenshots.into()),
        ]);
        all.extend(if is_remote { provenance::of([("--queue", true.into())]) } else { phones.provenance() });
        all.extend(provenance::of_judge(judge.as_deref())?);
        all.extend(provenance::of_policy(policy, earlier, hooks)?);
        Ok(all)
    }
}
