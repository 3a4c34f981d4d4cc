//! Tasks that take more than one app.

use super::prelude::*;

pub const ACROSS: &[Template] = &[];
