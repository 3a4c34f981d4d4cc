//! `include_dir!` cannot tell Cargo which files it read, so this does.

fn main() {
    println!("cargo::rerun-if-changed=apps");
    println!("cargo::rerun-if-changed=lexicon");
    println!("cargo::rerun-if-changed=phrases");
}
