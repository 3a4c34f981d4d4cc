//! Phone-agent models in burn.
