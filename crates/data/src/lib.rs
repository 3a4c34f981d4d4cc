//! Episodes as files, and what many episodes add up to.
//!
//! With the `native` feature, the hidden module `sets` has folders of them,
//! that other formats are imported into and exported from.
//!
//! ```
//! use tapwright_data::{Evaluation, Outcome};
//!
//! let outcome = |success| Outcome { template: "clock.add_alarm".to_owned(), success, steps: 8 };
//! assert_eq!(Evaluation::of(&[outcome(true), outcome(false)]).overall.success_rate, 0.5);
//! ```

mod episode_file;
mod evaluation;
#[cfg(feature = "native")]
#[doc(hidden)]
pub mod files;
mod matching;
#[cfg(feature = "native")]
#[doc(hidden)]
pub mod sets;

pub use episode_file::evaluated::{Provenance, Summary, write_evaluated};
pub use episode_file::{EpisodeError, read_episode, write_episode};
pub use evaluation::{Evaluation, Outcome, Score};
pub use matching::{StepEvaluation, StepOutcome, StepScore};
