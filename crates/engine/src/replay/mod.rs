//! Repeats a saved episode.
