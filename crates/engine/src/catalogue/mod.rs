//! The simulator's templates, with those of a user's own apps.

mod app_files;
mod listing;
mod templates;

pub use app_files::AppsConfig;
pub use listing::{ListedTemplate, TasksConfig, list_tasks};
pub(crate) use templates::{Catalogue, app_of};
