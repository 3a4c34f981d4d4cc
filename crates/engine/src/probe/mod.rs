//! Tries a model on screens whose answers are known.
