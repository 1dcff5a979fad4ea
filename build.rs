//! The problems and templates are embedded, so the binary is stale when they change.

fn main() {
    println!("cargo::rerun-if-changed=problems");
    println!("cargo::rerun-if-changed=src/scaffold/templates");
}
