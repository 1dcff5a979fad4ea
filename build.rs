//! The problems and templates are embedded, so the binary is stale when they change.

fn main() {
    println!("cargo::rerun-if-changed=problems");
    println!("cargo::rerun-if-changed=src/scaffold/templates");
    // The limits on nesting are set for the 8 MiB that a main thread has elsewhere.
    let target = std::env::var("TARGET").unwrap_or_default();
    if target.ends_with("windows-msvc") {
        println!("cargo::rustc-link-arg-bins=/STACK:8388608");
    } else if target.contains("windows") {
        println!("cargo::rustc-link-arg-bins=-Wl,--stack,8388608");
    }
}
