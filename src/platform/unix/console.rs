//! What the user's terminal and shell do: long lines, quoting and wildcards.

use std::path::PathBuf;

/// They end what is typed or pasted.
pub(crate) const END_OF_INPUT_KEYS: &str = "Ctrl-D on a line of its own";

/// A terminal drops the rest of a typed line that is this long.
pub(crate) const MAX_TYPED_LINE_BYTES: usize = if cfg!(target_os = "linux") { 4095 } else { 1023 };

/// `word` as the shell needs it written.
pub(crate) fn shell_quote(word: &str) -> String {
    if !word.is_empty() && word.chars().all(|c| c.is_alphanumeric() || "-_./:=+,".contains(c)) {
        return word.to_owned();
    }
    shlex::try_quote(word).unwrap_or_default().into_owned()
}

/// The words of a command line, as the shell would split it. `None` if a quotation mark is open.
pub(crate) fn shell_split(line: &str) -> Option<Vec<String>> {
    shlex::split(line)
}

/// The shell has done so already.
pub(crate) fn expand_wildcards(operands: &[PathBuf]) -> Vec<PathBuf> {
    operands.to_vec()
}
