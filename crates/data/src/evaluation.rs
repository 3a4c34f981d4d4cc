//! Success rates, and how sure they are.

use std::collections::BTreeMap;

use serde::Serialize;

/// What an evaluation keeps of one episode.
#[derive(Clone, Debug)]
pub struct Outcome {
    /// The name of the task's template.
    pub template: String,
    /// Whether the score was 1.
    pub success: bool,
    /// How many actions were taken, `Finish` among them.
    pub steps: usize,
}

/// The figures of some episodes. With no episodes the means are 0, and the interval is from 0 to 1.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Metrics {
    /// How many there were.
    pub episodes: usize,
    /// From 0 to 1.
    pub success_rate: f64,
    /// Wilson's 95% interval for the success rate. It keeps its width at 0 and 1, where the usual one has none.
    pub confidence_interval: [f64; 2],
    /// From 0 to 1, with partial credit. Where every score is 0 or 1, it equals the success rate.
    pub mean_score: f64,
    /// Over all episodes, the failed ones too.
    pub mean_steps: f64,
}

/// As JSON, this is the output of `tapwright eval --json`.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Evaluation {
    /// Of all episodes.
    #[serde(flatten)]
    pub overall: Metrics,
    /// By the template's name.
    pub templates: BTreeMap<String, Metrics>,
}

impl Evaluation {
    /// Adds `outcomes` up. Each scores 1 or 0.
    pub fn of(outcomes: &[Outcome]) -> Self {
        Self::with_scores(outcomes.iter().map(|outcome| (outcome, outcome.success.into())))
    }

    /// Adds outcomes up, each with its score from 0 to 1.
    pub fn with_scores<'a>(scored: impl IntoIterator<Item = (&'a Outcome, f32)>) -> Self {
        let all = Vec::from_iter(scored);
        let mut by_template = BTreeMap::<&str, Vec<_>>::new();
        all.iter().for_each(|&scored| by_template.entry(&scored.0.template).or_default().push(scored));
        Self {
            overall: Metrics::of(&all),
            templates: by_template.into_iter().map(|(name, scored)| (name.to_owned(), Metrics::of(&scored))).collect(),
        }
    }
}

impl Metrics {
    /// A sentence for people.
    pub fn summary(&self) -> String {
        let Self { episodes, mean_steps, success_rate, confidence_interval: [low, high], .. } = *self;
        let plural = if episodes == 1 { "" } else { "s" };
        let [rate, low, high] = [success_rate, low, high].map(|share| 100.0 * share);
        format!(
            "Success {rate:.1}% (95% interval {low:.1} to {high:.1}) in {episodes} episode{plural}, of {mean_steps:.1} \
             steps on average"
        )
    }

    fn of(scored: &[(&Outcome, f32)]) -> Self {
        let episodes = scored.len();
        let successes = scored.iter().filter(|(outcome, _)| outcome.success).count();
        let mean = |total: f64| total / episodes.max(1) as f64;
        Self {
            episodes,
            success_rate: mean(successes as f64),
            confidence_interval: interval(successes, episodes),
            mean_score: mean(scored.iter().map(|&(_, score)| f64::from(score)).sum()),
            mean_steps: mean(scored.iter().map(|(outcome, _)| outcome.steps as f64).sum()),
        }
    }
}

/// Wilson's. The upper end mirrors the lower, which makes both exact where all or none are hits.
pub fn interval(hits: usize, tries: usize) -> [f64; 2] {
    [lowest_rate(hits, tries), 1.0 - lowest_rate(tries - hits, tries)]
}

fn lowest_rate(hits: usize, tries: usize) -> f64 {
    const Z: f64 = 1.959_964;
    if hits == 0 {
        return 0.0;
    }
    let (hits, tries) = (hits as f64, tries as f64);
    (hits + Z * Z / 2.0 - Z * (hits * (tries - hits) / tries + Z * Z / 4.0).sqrt()) / (tries + Z * Z)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn outcomes(template: &str, successes: usize, episodes: usize) -> Vec<Outcome> {
        (0..episodes).map(|at| Outcome { template: template.to_owned(), success: at < successes, steps: at }).collect()
    }

    #[test]
    fn intervals_are_those_of_newcombes_examples() {
        for (successes, episodes, expected) in [(81, 263, [2553, 3662]), (0, 20, [0, 1611]), (1, 29, [61, 1718])] {
            let interval = Evaluation::of(&outcomes("a", successes, episodes)).overall.confidence_interval;
            assert_eq!(interval.map(|end| (end * 1e4).round() as i32), expected);
        }
        assert_eq!(Evaluation::of(&[]).overall.confidence_interval, [0.0, 1.0]);
    }

    #[test]
    fn the_mean_score_is_always_reported_and_counts_partial_credit() {
        let outcomes = [outcomes("a", 1, 3), outcomes("b", 1, 1)].concat();
        let partial = Evaluation::with_scores(outcomes.iter().zip([1.0, 0.5, 0.0, 1.0]));
        assert_eq!((partial.overall.success_rate, partial.overall.mean_score), (0.5, 0.625));
        assert_eq!(Vec::from_iter(partial.templates.values().map(|it| it.mean_score)), [0.5, 1.0]);
        let whole = Evaluation::with_scores(outcomes.iter().zip([1.0, 0.0, 0.0, 1.0]));
        assert_eq!(whole, Evaluation::of(&outcomes));
        assert_eq!(serde_json::to_value(&whole).unwrap()["mean_score"], 0.5);
    }

    #[test]
    fn each_template_has_its_own_figures() {
        let evaluation = Evaluation::of(&[outcomes("a", 1, 4), outcomes("b", 1, 1)].concat());
        let figures = |score: &Metrics| (score.episodes, score.success_rate, score.mean_steps);
        assert_eq!(figures(&evaluation.overall), (5, 0.4, 1.2));
        assert_eq!(evaluation.templates.values().map(figures).collect::<Vec<_>>(), [(4, 0.25, 1.5), (1, 1.0, 0.0)]);
    }
}
