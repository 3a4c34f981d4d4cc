//! Trains phone-agent policies.
