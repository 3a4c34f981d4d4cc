//! Apps that a TOML file describes.

mod kind;
mod library;
mod listing;
mod spec;

pub use kind::Kind;
pub use library::DescribedApp;
pub(crate) use library::{BUILT_IN, BuiltIn};
pub use spec::AppError;
