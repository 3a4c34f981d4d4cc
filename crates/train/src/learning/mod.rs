//! From losses to new weights, for every stage.

mod gradient;
mod imitation;
mod optimiser;
mod parameters;

pub use gradient::Gradient;
pub use imitation::{Losses, SupervisedTrainer, imitate, losses};
pub use optimiser::{Descent, Learner, Moments};
pub use parameters::with_parameters;
