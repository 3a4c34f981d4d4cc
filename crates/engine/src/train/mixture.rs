//! Which sets of demonstrations a run learns from, and how often from each.

use std::fmt;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use serde::{Deserialize, Serialize};
use tapwright_data::dataset::InstructionLevel;

pub const EXPERT: &str = "expert";
const LOW: &str = "low:";
/// Every repeat is held in memory, so weights may make an epoch only this many times as long as all sets together.
const MOST_GROWTH: usize = 10;
const ALWAYS_ALLOWED: usize = 10_000;

/// The setting `tasks.demonstrations`.
#[derive(Clone, Deserialize, Serialize)]
#[serde(untagged, expecting = "give a folder, or a list such as [\"first=2\", \"second=1\"]")]
pub enum Mixture {
    One(String),
    Several(Vec<String>),
}

/// `[low:]FOLDER[=WEIGHT]`
#[derive(Debug, PartialEq)]
pub struct WeightedSet {
    /// Or [`EXPERT`].
    pub folder: PathBuf,
    pub instructions: InstructionLevel,
    pub weight: Option<f64>,
}

impl Mixture {
    pub fn sets(&self) -> Result<Vec<WeightedSet>> {
        let written = match self {
            Self::One(one) => std::slice::from_ref(one),
            Self::Several(several) => several,
        };
        let sets: Vec<_> = written.iter().map(|text| WeightedSet::parse(text, Path::new(""))).collect();
        ensure!(!sets.is_empty(), "the list is empty");
        for set in &sets {
            ensure!(set.weight.is_none_or(|it| it.is_finite() && it > 0.0), "{set}: a weight is above 0");
        }
        Ok(sets)
    }
}

impl WeightedSet {
    /// A relative path starts from `base`.
    pub fn parse(text: &str, base: &Path) -> Self {
        let (instructions, rest) =
            text.strip_prefix(LOW).map_or((InstructionLevel::High, text), |it| (InstructionLevel::Low, it));
        // Tools name folders like `seed=3`.
        let weighted = rest.rsplit_once('=').filter(|_| !base.join(rest).exists());
        let weighted =
            weighted.and_then(|(folder, weight)| Some((folder.trim_end(), Some(weight.trim().parse().ok()?))));
        let (folder, weight) = weighted.unwrap_or((rest, None));
        Self { folder: folder.into(), instructions, weight }
    }
}

impl fmt::Display for WeightedSet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", if self.instructions == InstructionLevel::Low { LOW } else { "" }, self.folder.display())?;
        self.weight.iter().try_for_each(|weight| write!(f, "={weight}"))
    }
}

/// How many episodes of each set an epoch has, given how many each has and its weight.
///
/// Weights are the sets' shares of the epoch. None of any set is dropped, so those that are small for their weight
/// are repeated. Without weights each episode comes once.
pub fn epoch_counts(sets: &[(usize, Option<f64>)]) -> Result<Vec<usize>> {
    if sets.iter().all(|set| set.1.is_none()) {
        return Ok(sets.iter().map(|set| set.0).collect());
    }
    let per_weight = sets.iter().map(|(count, weight)| *count as f64 / weight.unwrap_or(1.0)).fold(0.0, f64::max);
    let epoch_counts: Vec<f64> = sets.iter().map(|(_, weight)| (per_weight * weight.unwrap_or(1.0)).round()).collect();
    let (all, epoch) = (sets.iter().map(|set| set.0).sum::<usize>(), epoch_counts.iter().sum::<f64>());
    ensure!(
        epoch <= (MOST_GROWTH * all).max(ALWAYS_ALLOWED) as f64,
        "these weights make an epoch of {epoch} episodes out of {all}; give the larger sets more weight"
    );
    Ok(epoch_counts.into_iter().map(|count| count as usize).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn weights_are_shares_and_nothing_is_dropped() {
        assert_eq!(epoch_counts(&[(100, None), (7, None)]).unwrap(), [100, 7]);
        assert_eq!(epoch_counts(&[(100, Some(0.8)), (7, Some(0.2))]).unwrap(), [100, 25]);
        assert_eq!(epoch_counts(&[(10, Some(3.0)), (10, None)]).unwrap(), [30, 10]);
        assert!(epoch_counts(&[(10_000, None), (10, Some(50.0))]).unwrap_err().to_string().contains("510000 episodes"));
    }

    #[test]
    fn a_set_prints_as_it_is_written() {
        for text in ["sets/a", "low:sets/a=0.5", "a=b", "C:\\sets\\a=2"] {
            assert_eq!(WeightedSet::parse(text, Path::new("")).to_string(), text);
        }
        let expected = WeightedSet { folder: "a=b".into(), instructions: InstructionLevel::Low, weight: Some(2.0) };
        assert_eq!(WeightedSet::parse("low:a=b = 2", Path::new("")), expected);
    }
}
