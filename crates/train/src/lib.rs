//! Trains phone-agent policies. It knows a model only as [`Trainable`](tapwright_policy::Trainable), and needs
//! the `native` feature.

#[cfg(feature = "native")]
mod gradient;
#[cfg(feature = "native")]
pub mod supervised;
