//! What the user's console and shell do: long lines, quoting and wildcards.

use std::path::PathBuf;

/// They end what is typed or pasted.
pub(crate) const END_OF_INPUT_KEYS: &str = "Ctrl-Z on a line of its own, and Enter";
/// A console drops the rest of a typed line that is this long.
pub(crate) const MAX_TYPED_LINE_BYTES: usize = 4094;

/// `word` as both cmd and PowerShell need it written or, where they disagree, as PowerShell does.
pub(crate) fn shell_quote(word: &str) -> String {
    const SINGLE_QUOTES: &str = "'‘’‚‛";
    if !word.is_empty() && word.chars().all(|c| c.is_alphanumeric() || r"-_./\:=+".contains(c)) {
        word.to_owned()
    } else if word.contains(['"', '“', '”', '„', '$', '`', '%', '!']) {
        let doubled = |c| std::iter::repeat_n(c, if SINGLE_QUOTES.contains(c) { 2 } else { 1 });
        format!("'{}'", word.chars().flat_map(doubled).collect::<String>())
    } else {
        // A backslash before the closing mark would take its meaning.
        let last_backslashes = &word[word.trim_end_matches('\\').len()..];
        format!("\"{word}{last_backslashes}\"")
    }
}

/// The words of a command line. Either mark quotes, and a backslash is part of a path unless it
/// stands before `"`. `None` if a quotation mark is open.
pub(crate) fn shell_split(line: &str) -> Option<Vec<String>> {
    let (mut words, mut word, mut open_mark) = (Vec::new(), None::<String>, None);
    let mut characters = line.chars().peekable();
    while let Some(character) = characters.next() {
        match (character, open_mark) {
            ('\\', None | Some('"')) if characters.next_if_eq(&'"').is_some() => {
                word.get_or_insert_default().push('"');
            }
            ('"' | '\'', None) => {
                open_mark = Some(character);
                word.get_or_insert_default();
            }
            (_, Some(mark)) if character == mark => open_mark = None,
            (_, None) if character.is_ascii_whitespace() => words.extend(word.take()),
            _ => word.get_or_insert_default().push(character),
        }
    }
    words.extend(word);
    open_mark.is_none().then_some(words)
}

/// No shell here does it. A pattern that matches nothing stays as it is.
pub(crate) fn expand_wildcards(operands: &[PathBuf]) -> Vec<PathBuf> {
    let options = glob::MatchOptions {
        case_sensitive: false,
        require_literal_separator: true,
        require_literal_leading_dot: true,
    };
    let matches = |operand: &PathBuf| {
        let pattern = operand.to_str().filter(|pattern| pattern.contains(['*', '?']))?;
        let paths = glob::glob_with(&pattern.replace('[', "[[]"), options).ok()?;
        Some(paths.flatten().collect::<Vec<_>>()).filter(|paths| !paths.is_empty())
    };
    operands.iter().flat_map(|operand| matches(operand).unwrap_or(vec![operand.clone()])).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_path_keeps_its_backslashes() {
        let words = shell_split(r#"py "C:\my work\a.py" D:\b '' -DX=\"y\" '-s -w'"#).unwrap();
        assert_eq!(words, ["py", r"C:\my work\a.py", r"D:\b", "", "-DX=\"y\"", "-s -w"]);
        assert_eq!(shell_split("a 'b"), None);
    }

    #[test]
    fn a_quoted_word_stays_text() {
        let quoted = [r"C:\a.c", "a & b", r"my work\", "$(it's)"].map(shell_quote);
        assert_eq!(quoted, [r"C:\a.c", "\"a & b\"", r#""my work\\""#, "'$(it''s)'"]);
    }
}
