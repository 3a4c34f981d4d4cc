//! How a build reports its progress.

/// Gets the name of a stage, how much of it is done, and its total.
pub type Progress<'a> = &'a (dyn Fn(&str, usize, usize) + Sync);
