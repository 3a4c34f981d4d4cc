//! `tapwright replay`.
