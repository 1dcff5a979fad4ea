//! What the user's terminal and shell do: Ctrl-C, long lines and quoting.

use std::io;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use signal_hook::consts::{SIGINT, SIGTERM};

/// A terminal drops the rest of a typed line that is this long.
pub(crate) const MAX_TYPED_LINE_BYTES: usize = if cfg!(target_os = "linux") { 4095 } else { 1023 };

/// Sets `flag` on Ctrl-C or a request to terminate. A second one exits at once with `status`.
pub(crate) fn on_interrupt(flag: &Arc<AtomicBool>, status: i32) -> io::Result<()> {
    for signal in [SIGINT, SIGTERM] {
        signal_hook::flag::register_conditional_shutdown(signal, status, flag.clone())?;
        signal_hook::flag::register(signal, flag.clone())?;
    }
    Ok(())
}

/// `word` as the shell needs it written.
pub(crate) fn shell_quote(word: &str) -> String {
    if !word.is_empty() && word.chars().all(|c| c.is_alphanumeric() || "-_./:=+,".contains(c)) {
        return word.to_owned();
    }
    shlex::try_quote(word).unwrap_or_default().into_owned()
}

/// The words of a command line, as the shell would split it. Unset if a quotation mark is open.
pub(crate) fn shell_split(line: &str) -> Option<Vec<String>> {
    shlex::split(line)
}
