//! `tapwright._native`, which the package in `python/tapwright` presents. It converts values and holds no rule.
//!
//! All work is done with the GIL released, and a lock is only ever taken there, so that the two cannot deadlock.
//! The doc comments of Python's classes and functions are their docstrings.

mod adagrpo;
mod convert;
mod env;
mod episode;
mod errors;
mod evaluate;
mod events;
mod images;
mod policy;
mod prune;
mod replies;
mod settings;
mod turn;

use pyo3::prelude::*;

/// The program's allocator. A step of the simulator makes thousands of small allocations.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

#[pymodule]
mod _native {
    #[pymodule_export]
    use crate::adagrpo::{Curriculum, ReplayBuffer, group_advantages, spa_rewards};
    #[pymodule_export]
    use crate::env::{Env, OpenEnvServer, expert_replies, reset_all, step_all};
    #[pymodule_export]
    use crate::episode::{Episode, Step, read_episode};
    #[pymodule_export]
    use crate::evaluate::evaluate;
    #[pymodule_export]
    use crate::policy::Policy;
    #[pymodule_export]
    use crate::prune::{Element, elements, prune, prune_batch};
    #[pymodule_export]
    use crate::replies::{Reply, escape_special_tokens, format_action, parse_reply};
    #[pymodule_export]
    use crate::turn::Turn;

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}
