//! Gives each build an id that follows from its sources. It also builds the libraries that programs
//! load on Linux, and sets the stack's size on Windows.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::Path;
use std::{fs, io};

/// Everything that can change a verdict. The problems are embedded in the binary.
const SOURCES: [&str; 4] = ["src", "problems", "Cargo.lock", "build.rs"];

/// Ignores carriage returns, so that a checkout on Windows gets the same id.
fn hash_tree(path: &Path, hasher: &mut DefaultHasher) -> io::Result<()> {
    path.file_name().unwrap_or_default().to_string_lossy().hash(hasher);
    if path.is_file() {
        let mut content = fs::read(path)?;
        content.retain(|byte| *byte != b'\r');
        content.hash(hasher);
    } else if path.is_dir() {
        let entries = fs::read_dir(path)?.map(|entry| Ok(entry?.path()));
        let mut children = entries.collect::<io::Result<Vec<_>>>()?;
        children.sort();
        children.iter().try_for_each(|child| hash_tree(child, hasher))?;
    }
    Ok(())
}

/// The library is embedded in the binary, so that users need no C compiler.
fn build_library(name: &str) -> io::Result<()> {
    let folder = std::env::var_os("OUT_DIR").unwrap_or_default();
    let library = Path::new(&folder).join(format!("{name}.so"));
    let mut compiler = cc::Build::new().opt_level(2).debug(false).get_compiler().to_command();
    compiler.args([
        "-shared",
        "-fPIC",
        "-nostdlib",
        "-fno-stack-protector",
        "-fno-builtin",
        "-U_FORTIFY_SOURCE",
        "-s",
    ]);
    let source = format!("src/platform/unix/linux/{name}.c");
    let status = compiler.arg(&source).arg("-o").arg(library).status()?;
    if status.success() { Ok(()) } else { Err(io::Error::other(format!("cannot build {source}"))) }
}

fn main() -> io::Result<()> {
    let mut hasher = DefaultHasher::new();
    for source in SOURCES {
        println!("cargo::rerun-if-changed={source}");
        hash_tree(Path::new(source), &mut hasher)?;
    }
    let version = env!("CARGO_PKG_VERSION");
    println!("cargo::rustc-env=GRADER_BUILD={version}+{:016x}", hasher.finish());

    // The limits on nesting are set for the 8 MiB that a main thread has elsewhere.
    let target = std::env::var("TARGET").unwrap_or_default();
    if target.ends_with("windows-msvc") {
        println!("cargo::rustc-link-arg-bins=/STACK:8388608");
    } else if target.contains("windows") {
        println!("cargo::rustc-link-arg-bins=-Wl,--stack,8388608");
    } else if target.contains("linux")
        && ["x86_64", "aarch64"].iter().any(|it| target.starts_with(it))
    {
        build_library("fork_server")?;
        build_library("read_marker")?;
    }
    Ok(())
}
