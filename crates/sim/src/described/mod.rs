//! Apps that a TOML file describes.
//!
//! A `spec` says what an app has. A seed draws its `layout`, its `style` and its `data`, and `pages` builds its screens
//! from those. A `kind` of `task` follows from the spec, and the `teacher` carries one out from what it sees.

mod data;
mod extras;
mod kind;
mod layout;
mod library;
mod listing;
mod meaning;
mod pages;
mod resources;
mod spec;
mod state;
mod style;
mod task;
mod teacher;
#[cfg(test)]
mod tests;
mod update;
mod values;

pub use kind::Kind;
pub(crate) use layout::Demands;
pub use library::DescribedApp;
pub(crate) use library::{BUILT_IN, BuiltIn};
pub(crate) use meaning::{Meaning, Page, RecordId};
pub use resources::{app_from_resources, is_needed_resource, resource_locales};
pub use spec::AppError;
pub(crate) use spec::{Item, ItemKind, Spec, Words};
pub(crate) use state::Described;
pub use task::{Cause, Missing, Plan, Refusal, Request, choose, fill, find_task, named_apps, with_typo};
pub use teacher::Teacher;
