use tapwright_agent::{Episode, Example, Fault, Policy};

use crate::error::BoxError;
use crate::rollouts::Purpose;

/// The supervised data of a run: demonstrations, a teacher policy and rehearsal examples.
///
/// Every method must be deterministic, or a resumed run would differ from an uninterrupted one.
pub trait Material: Sync {
    /// The number of demonstrations in the split.
    fn count(&self, purpose: Purpose) -> usize;

    /// The demonstration at `index` of the split.
    fn demonstration(&self, purpose: Purpose, index: usize) -> Result<Episode, BoxError>;

    /// The policy that proposes reasoning for the steps of `demonstration`.
    fn teacher(&self, demonstration: &Episode) -> Result<impl Policy, Fault>;

    /// A single-step example of what the model knew before the run. Every update includes a few, against forgetting.
    fn rehearsal(&self, seed: u64) -> Example;
}
