//! Two saved evaluations, episode by episode.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Result, bail, ensure};
use serde::Serialize;
use tapwright_data::{PairedDifference, Provenance};

use super::folder::{episodes_in, is_evaluated};
use crate::hooks::Hooks;
use crate::provenance;

/// The result of [`compare`]. It serialises as `tapwright compare --json` prints it.
#[derive(Debug, Serialize)]
#[non_exhaustive]
pub struct Comparison {
    /// The difference in success rate, over the episodes that both folders have.
    #[serde(flatten)]
    pub paired: PairedDifference,
    /// How many episodes only A has. They are not in the figures.
    pub only_a: usize,
    /// How many only B has.
    pub only_b: usize,
    /// The settings that differ, each with its value in A and in B.
    pub settings: BTreeMap<String, [String; 2]>,
    /// The episodes that are a success in one folder and a failure in the other.
    pub changed: Vec<ChangedEpisode>,
}

/// An episode whose verdict differs.
#[derive(Debug, Serialize)]
#[non_exhaustive]
pub struct ChangedEpisode {
    /// The template of its task.
    pub template: String,
    /// The seed of its task.
    pub seed: u64,
    /// Whether it succeeded in B and failed in A.
    pub gained: bool,
    /// The cause of the failure, if that is known.
    pub cause: Option<String>,
}

struct Saved {
    /// Each success or failure with its cause, by template and seed. The language is left out, so that two can be compared.
    episodes: BTreeMap<(String, u64), (bool, Option<String>)>,
    provenance: Option<Provenance>,
}

/// Compares the folders that two evaluations were saved in, over the episodes with the same template and seed.
pub fn compare(folder_a: &Path, folder_b: &Path, hooks: &Hooks) -> Result<Comparison> {
    let (a, b) = (Saved::read(folder_a, hooks)?, Saved::read(folder_b, hooks)?);
    let settings = a.provenance.zip(b.provenance).map(|(a, b)| provenance::differing(&a, &b)).unwrap_or_default();
    let (mut pairs, mut changed) = (Vec::new(), Vec::new());
    for (task, (in_a, cause_a)) in &a.episodes {
        let Some((in_b, cause_b)) = b.episodes.get(task) else { continue };
        pairs.push([*in_a, *in_b]);
        if in_a != in_b {
            let cause = if *in_b { cause_a } else { cause_b }.clone();
            changed.push(ChangedEpisode { template: task.0.clone(), seed: task.1, gained: *in_b, cause });
        }
    }
    let Some(paired) = PairedDifference::of(&pairs) else {
        let differing = settings.iter().filter(|(name, _)| provenance::TASK_FLAGS.contains(&name.as_str()));
        let why =
            String::from_iter(differing.map(|(name, [a, b])| format!("; {name} is {a} in one and {b} in the other")));
        let (a, b) = (folder_a.display(), folder_b.display());
        bail!("{a} and {b} share no episode{why}; evaluate both on the same tasks, with the same --seed");
    };
    let (only_a, only_b) = (a.episodes.len() - pairs.len(), b.episodes.len() - pairs.len());
    Ok(Comparison { paired, only_a, only_b, settings: settings.into_iter().collect(), changed })
}

impl Saved {
    fn read(folder: &Path, hooks: &Hooks) -> Result<Self> {
        let mut saved = Self { episodes: BTreeMap::new(), provenance: None };
        for (file, summary) in episodes_in(folder, &[])? {
            let summary = summary.inspect_err(|why| hooks.warn(format_args!("{} is left out: {why}", file.display())));
            if let Some(summary) = summary.ok().filter(|summary| is_evaluated(folder, &file, summary))
                && let Some(score) = summary.score()
                && let Some(task) = summary.task
            {
                saved.episodes.insert((task.template, task.seed), (score >= 1.0, summary.cause));
                saved.provenance = saved.provenance.or(summary.provenance);
            }
        }
        ensure!(
            !saved.episodes.is_empty(),
            "{} holds no evaluation; `tapwright eval --out DIR` saves one",
            folder.display()
        );
        Ok(saved)
    }
}
