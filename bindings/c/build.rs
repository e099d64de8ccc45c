//! Linker options for the shared library.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    if std::env::var("CARGO_CFG_TARGET_OS").is_ok_and(|system| system == "linux") {
        // Without a name of its own, a program records the path that it was linked with.
        println!("cargo::rustc-link-arg-cdylib=-Wl,-soname,libskillforge_c.so");
        // The thread that watches files ends a moment after `sf_close`, so its code must survive a `dlclose`.
        println!("cargo::rustc-link-arg-cdylib=-Wl,-z,nodelete");
    }
}
