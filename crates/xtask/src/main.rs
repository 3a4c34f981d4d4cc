//! Set-up, bundles, serving and the test command.

fn main() {}
