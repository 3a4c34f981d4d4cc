//! What a data set holds, and what is wrong with it.

use std::collections::BTreeMap;

use rayon::prelude::*;
use serde::Serialize;
use tapwright_agent::{Action, Episode, Reply, Screenshot, Step};
use tapwright_screen::{Rect, Size};

use super::listing::is_unfinished;
use super::{BadRecord, DataSplit, Dataset, Member, OnProgress, Progress};
use crate::episode_file::read::Decoder;
use crate::matching::kind;

/// As JSON, this is the output of `tapwright data stats --json` and of `data check --json`.
#[derive(Debug, Default, Serialize)]
#[non_exhaustive]
pub struct DatasetStats {
    /// That can be read. All else is of these.
    pub episodes: usize,
    /// Episodes by their split.
    #[serde(rename = "parts")]
    pub splits: BTreeMap<DataSplit, usize>,
    /// Episodes that are `succeeded`, `failed`, `unjudged`, or unjudged and `unfinished`.
    pub verdicts: BTreeMap<&'static str, usize>,
    /// Of the episodes that were judged. `None` unless one has partial credit.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub mean_score: Option<f64>,
    /// The sum of the scores that are above 0 and below 1.
    #[serde(skip)]
    partial_credit: f64,
    /// Episodes by their number of steps.
    pub lengths: BTreeMap<usize, usize>,
    /// Of all episodes.
    pub steps: usize,
    /// Steps that have a `screenshot`, a `tree`, `reasoning`, and an `instruction` of their own.
    pub steps_with: BTreeMap<&'static str, usize>,
    /// Steps by the kind of their action.
    pub actions: BTreeMap<&'static str, usize>,
    /// Steps by the package in front.
    pub packages: BTreeMap<String, usize>,
    /// Files that cannot be read.
    pub damaged: Vec<BadRecord>,
    /// What can be read, and is unlikely to be right.
    pub doubtful: Vec<BadRecord>,
}

impl Dataset {
    /// Reads all but the screenshots. Its progress is in episodes.
    pub fn stats(&self, on_progress: OnProgress) -> DatasetStats {
        let stand_in = |_: &[u8]| Ok(Screenshot::from_rgb(Size { width: 1, height: 1 }, vec![0; 3]).expect("it fits"));
        self.gather(stand_in, on_progress)
    }

    /// The same, and decodes every screenshot too.
    pub fn check(&self, on_progress: OnProgress) -> DatasetStats {
        self.gather(Screenshot::decode, on_progress)
    }

    fn gather(&self, decode: Decoder, on_progress: OnProgress) -> DatasetStats {
        let of_one = |member: &Member| {
            let read = member.read(decode).inspect_err(|bad_record| on_progress(Progress::Skipped(bad_record)));
            on_progress(Progress::Advanced(1));
            read.map_or_else(
                |it| DatasetStats { damaged: vec![it], ..DatasetStats::default() },
                |it| DatasetStats::of(member, &it),
            )
        };
        let (mut stats, mut firsts) = (
            self.members().par_iter().map(of_one).reduce(DatasetStats::default, DatasetStats::joined),
            BTreeMap::new(),
        );
        for (fingerprint, path) in self.members().iter().filter_map(|it| Some((it.fingerprint()?, &it.path))) {
            let first = *firsts.entry(fingerprint).or_insert(path);
            stats.doubtful.extend(
                (first != path).then(|| BadRecord::new(path.display(), format!("it is a copy of {}", first.display()))),
            );
        }
        let [succeeded, failed] = ["succeeded", "failed"].map(|it| stats.verdicts.get(it).map_or(0.0, |&n| n as f64));
        stats.mean_score =
            (stats.partial_credit > 0.0).then(|| (succeeded + stats.partial_credit) / (succeeded + failed));
        stats
    }
}

impl DatasetStats {
    fn of(member: &Member, episode: &Episode) -> Self {
        let unjudged = if is_unfinished(episode) { "unfinished" } else { "unjudged" };
        let verdict = episode.success.map_or(unjudged, |success| if success { "succeeded" } else { "failed" });
        let mut stats = Self {
            episodes: 1,
            splits: [(member.split, 1)].into(),
            verdicts: [(verdict, 1)].into(),
            lengths: [(episode.steps.len(), 1)].into(),
            steps: episode.steps.len(),
            partial_credit: episode.score().filter(|&score| score < 1.0).unwrap_or(0.0).into(),
            ..Self::default()
        };
        let path = member.path.display();
        let of_all = [
            (episode.instruction.trim().is_empty(), "no instruction"),
            (episode.steps.is_empty(), "no steps"),
            (is_unfinished(episode), "no verdict and no Finish, so it is not trained on or exported"),
        ];
        stats
            .doubtful
            .extend(of_all.iter().filter(|it| it.0).map(|it| BadRecord::new(&path, format!("it has {}", it.1))));
        for (number, step) in (1..).zip(&episode.steps) {
            let Step { observation: seen, decision, instruction, .. } = step;
            let has = [
                ("screenshot", seen.screenshot.is_some()),
                ("tree", seen.has_dump()),
                ("reasoning", !thought(step).is_empty()),
                ("instruction", instruction.is_some()),
            ];
            add(&mut stats.steps_with, has.map(|(what, is_there)| (what, is_there.into())));
            add(&mut stats.actions, [(kind(&decision.action), 1)]);
            add(&mut stats.packages, seen.foreground_app().package.map(|package| (package, 1)));
            let doubt = doubt(step, number == episode.steps.len());
            stats.doubtful.extend(doubt.map(|cause| BadRecord::new(format_args!("{path}, step {number}"), cause)));
        }
        stats
    }

    fn joined(mut self, other: Self) -> Self {
        (self.episodes, self.steps) = (self.episodes + other.episodes, self.steps + other.steps);
        self.partial_credit += other.partial_credit;
        add(&mut self.splits, other.splits);
        add(&mut self.verdicts, other.verdicts);
        add(&mut self.lengths, other.lengths);
        add(&mut self.steps_with, other.steps_with);
        add(&mut self.actions, other.actions);
        add(&mut self.packages, other.packages);
        self.damaged.extend(other.damaged);
        self.doubtful.extend(other.doubtful);
        self
    }
}

/// The reasoning of its reply.
pub fn thought(step: &Step) -> String {
    Reply::thought_of(&step.decision.reply).unwrap_or_default()
}

fn doubt(Step { observation, decision, .. }: &Step, is_last: bool) -> Option<String> {
    let screen = observation.dump.screen();
    let is_off = |&(x, y): &(i32, i32)| !screen.to_rect().contains(Rect::new(x, y, x, y));
    let lies = |Size { width, height }| width.cmp(&height);
    let image = observation.screenshot.as_ref().map(Screenshot::size);
    if let Some((x, y)) = decision.action.area().map(|area| area.centre()).filter(is_off) {
        Some(format!("it touches {x},{y}, outside the screen of {screen}"))
    } else if let Some(size) = image.filter(|&size| lies(size).is_ne() && lies(size) == lies(screen).reverse()) {
        Some(format!("its screenshot of {size} is turned against its screen of {screen}"))
    } else {
        (matches!(decision.action, Action::Finish { .. }) && !is_last).then(|| "steps follow its Finish".to_owned())
    }
}

fn add<Key: Ord>(counts: &mut BTreeMap<Key, usize>, more: impl IntoIterator<Item = (Key, usize)>) {
    more.into_iter().for_each(|(key, count)| *counts.entry(key).or_default() += count);
}
