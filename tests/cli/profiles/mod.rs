//! The profiles of published models.
