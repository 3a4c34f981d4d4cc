//! A simulated Android phone with apps, tasks and experts, which writes uiautomator XML and draws screenshots.
//!
//! ```
//! use tapwright_agent::{RunSettings, Task, play};
//! use tapwright_sim::{Expert, SimPhone};
//!
//! let task = Task::new("contacts.add", 7);
//! let (mut phone, expert) = (SimPhone::new(0), Expert::new(&task)?);
//! let episode = pollster::block_on(play(&mut phone, &expert, &task, RunSettings::default()))?;
//! assert_eq!(episode.success, Some(true));
//! # Ok::<(), tapwright_agent::Fault>(())
//! ```
//!
//! From the bottom up: `kit` lays views out and draws them, `ui` gives them behaviour, `os` runs the `apps`, `tasks`
//! says what is wanted of them, and `expert` gets there by `navigation`. `catalogue` lists the tasks of all apps,
//! `instance` sets one up, and `recognition` finds the one that a user's words ask for. `described` builds apps from
//! TOML files on `ui`, with their own tasks and teacher, and `drills` draws single steps from those.

mod apps;
mod baselines;
mod catalogue;
mod described;
pub mod drills;
mod expert;
mod instance;
mod kit;
mod navigation;
mod os;
mod phone;
mod recognition;
mod rng;
mod rules;
mod tasks;
mod ui;
mod varied;

pub use baselines::{Noop, Random};
pub use catalogue::Seeds;
pub use described::{AppError, DescribedApp, Missing, app_from_resources, is_needed_resource, resource_locales};
pub use expert::Expert;
pub use kit::set_cjk_font;
pub use os::Perturbation;
pub use phone::{Control, SimPhone};
pub use recognition::{Unrecognised, reading, recognise, recognise_among};
pub use rules::Rules;
pub use tasks::{Split, Template, UnknownSplit};
