//! Success rates, and how sure they are.

use std::collections::BTreeMap;

use serde::Serialize;

/// What an evaluation keeps of one episode.
#[derive(Clone, Debug)]
pub struct Outcome {
    /// The name of the task's template.
    pub template: String,
    /// Whether the reward was 1.
    pub success: bool,
    /// How many actions were taken, `Finish` among them.
    pub steps: usize,
}

/// The figures of some episodes. With no episodes the means are 0, and the interval is from 0 to 1.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Score {
    /// How many there were.
    pub episodes: usize,
    /// From 0 to 1.
    pub success_rate: f64,
    /// Wilson's 95% interval for the success rate. It keeps its width at 0 and 1, where the usual one has none.
    pub confidence_interval: [f64; 2],
    /// Over all episodes, the failed ones too.
    pub mean_steps: f64,
}

/// As JSON, this is the output of `tapwright eval --json`.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Evaluation {
    /// Of all episodes.
    #[serde(flatten)]
    pub overall: Score,
    /// By the template's name.
    pub templates: BTreeMap<String, Score>,
}

impl Evaluation {
    /// Adds `outcomes` up.
    pub fn of(outcomes: &[Outcome]) -> Self {
        let mut by_template = BTreeMap::<&str, Vec<&Outcome>>::new();
        outcomes.iter().for_each(|outcome| by_template.entry(&outcome.template).or_default().push(outcome));
        Self {
            overall: Score::of(&Vec::from_iter(outcomes)),
            templates: by_template
                .into_iter()
                .map(|(name, outcomes)| (name.to_owned(), Score::of(&outcomes)))
                .collect(),
        }
    }
}

impl Score {
    fn of(outcomes: &[&Outcome]) -> Self {
        let episodes = outcomes.len();
        let successes = outcomes.iter().filter(|outcome| outcome.success).count();
        let mean = |total: usize| total as f64 / episodes.max(1) as f64;
        Self {
            episodes,
            success_rate: mean(successes),
            confidence_interval: interval(successes, episodes),
            mean_steps: mean(outcomes.iter().map(|outcome| outcome.steps).sum()),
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
    fn each_template_has_its_own_figures() {
        let evaluation = Evaluation::of(&[outcomes("a", 1, 4), outcomes("b", 1, 1)].concat());
        let figures = |score: &Score| (score.episodes, score.success_rate, score.mean_steps);
        assert_eq!(figures(&evaluation.overall), (5, 0.4, 1.2));
        assert_eq!(evaluation.templates.values().map(figures).collect::<Vec<_>>(), [(4, 0.25, 1.5), (1, 1.0, 0.0)]);
    }
}
