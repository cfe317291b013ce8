//! `include_dir!` notices a changed file, but not a new one.

fn main() {
    println!("cargo::rerun-if-changed=web");
    println!("cargo::rerun-if-changed=faults");
}
