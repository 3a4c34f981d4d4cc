//! A phone that a caller drives action by action.
