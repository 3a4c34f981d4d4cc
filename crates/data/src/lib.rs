//! Episodes as files, and what many episodes add up to.
//!
//! With the `native` feature, the module `dataset` has folders of episodes, which other formats are imported into and
//! exported from, `files` reads and writes files safely, and `report` makes HTML pages.
//!
//! ```
//! use tapwright_data::{Evaluation, Outcome};
//!
//! let outcome = |success| Outcome { template: "clock.add_alarm".to_owned(), success, steps: 8 };
//! assert_eq!(Evaluation::of(&[outcome(true), outcome(false)]).overall.success_rate, 0.5);
//! ```

mod calibration;
mod comparison;
#[cfg(feature = "native")]
pub mod dataset;
mod episode_file;
mod evaluation;
mod failures;
#[cfg(feature = "native")]
pub mod files;
mod limited;
mod matching;
#[cfg(feature = "native")]
pub mod report;

pub use calibration::calibration_error;
pub use comparison::PairedDifference;
pub use episode_file::Provenance;
pub use episode_file::evaluated::{EpisodeSummary, write_evaluated};
pub use episode_file::write::write_with_images;
pub use episode_file::{EpisodeError, MAX_EPISODE_BYTES, read_episode, write_episode};
pub use evaluation::{Evaluation, Metrics, Outcome};
pub use failures::FailureCounts;
pub use limited::read_limited;
pub use matching::{StepEvaluation, StepMetrics, StepOutcome};
