//! Guessing prompts by their form, where it cannot be seen when a program reads.
//!
//! This decides verdicts, so unlike a hint it never looks for the answer's values in the output:
//! a program that prints several guesses must not pass.

use std::collections::HashSet;

use bstr::ByteSlice;

const MARKS: &[u8] = b":?=>";

fn has_letter(text: &[u8]) -> bool {
    text.chars().any(char::is_alphabetic)
}

/// The text up to the first mark that follows a letter, and what comes after the mark.
pub(super) fn split_label(line: &[u8]) -> Option<(&[u8], &[u8])> {
    let (letter, ..) = line.char_indices().find(|(.., character)| character.is_alphabetic())?;
    let end = letter + line[letter..].find_byteset(MARKS)? + 1;
    // A value that stands before a prompt is output.
    let is_label = !line[..letter].iter().any(u8::is_ascii_digit);
    is_label.then(|| (line[..end].trim_ascii(), &line[end..]))
}

/// A lone word, such as `IMPOSSIBLE`, is an answer.
fn is_sentence(line: &[u8]) -> bool {
    line.chars().next().is_some_and(char::is_alphabetic) && line.trim_ascii().contains(&b' ')
}

pub(crate) fn without_guessed_prompts(answer: &[u8], output: &[u8]) -> Vec<u8> {
    let labels: HashSet<_> = answer.lines().filter_map(|line| Some(split_label(line)?.0)).collect();
    let has_words = has_letter(answer);
    // Sentences are prompts only if some output follows them.
    let (mut kept, mut sentences) = (Vec::new(), Vec::new());
    for line in output.lines_with_terminator() {
        let mut rest = line;
        while let Some((label, after)) = split_label(rest)
            && !labels.contains(label)
        {
            let blanks = after.iter().take_while(|byte| b" \t>".contains(byte)).count();
            rest = &after[blanks..];
        }
        let was_prompt = rest.len() < line.len() && rest.trim_ascii().is_empty();
        if !has_words && is_sentence(rest) {
            sentences.extend(rest);
        } else if !was_prompt {
            if !rest.trim_ascii().is_empty() {
                sentences.clear();
            }
            kept.extend(rest);
        }
    }
    kept.append(&mut sentences);
    kept
}
