//! The trainer with the real model, on a phone of one screen.

#![cfg(feature = "native")]

mod orchard;
mod pretraining;
mod rollouts;
mod stages;
