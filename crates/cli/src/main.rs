//! The `tapwright` program.

fn main() {}
