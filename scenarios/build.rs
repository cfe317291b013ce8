//! Rebuilds the crate when a built-in check is added, changed or removed.

fn main() {
    println!("cargo::rerun-if-changed=library");
}
