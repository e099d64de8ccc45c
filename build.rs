//! The shipped mods and scripts are embedded, so adding or removing one must rebuild the crate.

fn main() {
    println!("cargo::rerun-if-changed=mods");
    println!("cargo::rerun-if-changed=scripts");
}
