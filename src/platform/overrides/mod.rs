//! What each system changes in the built-in languages. The files have the shape of `grader.toml`.

pub(crate) const SYSTEM_LANGUAGES: &str = if cfg!(windows) {
    include_str!("windows.toml")
} else if cfg!(target_os = "macos") {
    include_str!("macos.toml")
} else if cfg!(target_arch = "aarch64") {
    include_str!("linux-arm64.toml")
} else {
    ""
};
