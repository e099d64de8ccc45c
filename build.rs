//! The shipped mods, the scripts, the example games and the workbench's page are embedded, so adding or removing one must rebuild the crate.

fn main() {
    println!("cargo::rerun-if-changed=mods");
    println!("cargo::rerun-if-changed=scripts");
    println!("cargo::rerun-if-changed=examples/games");
    println!("cargo::rerun-if-changed=src/workbench/page");
}
