//! Telling prompts from results. A prompt is what a program prints just before it reads.
//!
//! Leaving more out of an output can never make a wrong result pass. Leaving more out of an answer
//! can, so text there must also look like a request, or like a prompt that a program has printed.

use bstr::ByteSlice;

use super::labels::split_label;
use crate::base::text;

/// `platform/unix/linux/read_marker.c` writes it.
const READ_MARK: &str = "\x1eread\x1f";
const REQUEST_WORDS: [&str; 8] =
    ["enter", "type", "input", "please", "give", "choose", "select", "insert"];
/// From this likeness on, a label is taken for a misspelling of a prompt.
const LIKENESS: f64 = 0.7;

/// An output, split where the program read. Its last part is the only one with no read after it.
pub(crate) struct Conversation(Vec<Vec<u8>>);

/// How much of the text before a read is taken for a prompt.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub(crate) enum Reach {
    /// A last line that cannot well be a result.
    Requests,
    /// Also all that comes before the first read.
    Opening,
    /// Also any other unfinished line.
    OpenLines,
    LastLines,
}

fn words(text: &[u8]) -> Vec<String> {
    text::words(&text.to_str_lossy())
}

fn asks(text: &[u8]) -> bool {
    text.trim_ascii().ends_with(b"?") || words(text).iter().any(|it| REQUEST_WORDS.contains(&&**it))
}

fn shares_word(one: &[u8], other: &[u8]) -> bool {
    let others = words(other);
    words(one).iter().any(|word| word.len() > 3 && others.contains(word))
}

fn is_like(label: &[u8], prompt: &[u8]) -> bool {
    let [label, prompt] = [label, prompt].map(|it| words(it).join(" "));
    strsim::normalized_levenshtein(&label, &prompt) >= LIKENESS
}

/// Where the last line of `part` that is not blank begins, behind any values at its start.
fn last_line_start(part: &[u8]) -> Option<usize> {
    let text = part.trim_ascii_end();
    let start = text.rfind_byte(b'\n').map_or(0, |end| end + 1);
    let mut letters = text[start..].char_indices().filter(|(.., it)| it.is_alphabetic());
    let letter = letters.next().map_or(text.len(), |(at, ..)| start + at);
    let after_values = text[start..letter].iter().rposition(u8::is_ascii_digit);
    Some(after_values.map_or(start, |at| start + at + 1)).filter(|start| *start < text.len())
}

impl Conversation {
    pub fn read(marked: &[u8]) -> Self {
        Self(marked.split_str(READ_MARK).map(<[u8]>::to_vec).collect())
    }

    pub fn has_reads(&self) -> bool {
        self.0.len() > 1
    }

    pub fn output(&self) -> Vec<u8> {
        self.0.concat()
    }

    /// Each part, split into its results and its prompt.
    fn split(&self, reach: Reach) -> impl Iterator<Item = (&[u8], &[u8])> {
        self.0.iter().enumerate().map(move |(index, part)| {
            let is_prompt = |start: &usize| {
                let (line, is_open) = (&part[*start..], !part[*start..].contains(&b'\n'));
                let has_mark = line.trim_ascii().last().is_some_and(|it| b":>=".contains(it));
                // A program that prompts at all does so before its first read.
                let prompts = !self.0[0].trim_ascii().is_empty();
                let is_like_first = is_open && (index == 0 || shares_word(line, &self.0[0]));
                (prompts && (asks(line) || has_mark || is_like_first))
                    || reach >= if is_open { Reach::OpenLines } else { Reach::LastLines }
            };
            part.split_at(match index {
                _ if index + 1 == self.0.len() => part.len(),
                0 if reach >= Reach::Opening => 0,
                _ => last_line_start(part).filter(is_prompt).unwrap_or(part.len()),
            })
        })
    }

    pub fn without_prompts(&self, reach: Reach) -> Vec<u8> {
        self.split(reach).flat_map(|(results, _)| results).copied().collect()
    }

    /// Each different one, as far as a few go.
    pub fn prompts(&self) -> Vec<Vec<u8>> {
        let mut all = Vec::new();
        for (_, prompt) in self.split(Reach::Requests).filter(|(_, it)| !it.is_empty()) {
            if all.len() < 20 && prompt.len() < 300 && !all.contains(&prompt.to_vec()) {
                all.push(prompt.to_vec());
            }
        }
        all
    }
}

/// An answer that was copied from a terminal, without the typed `input`. `keep` gets the text
/// before each typed line, and gives what stays of it, or `None` if that text is no prompt.
fn without_typing<'a>(
    answer: &'a [u8],
    input: &[u8],
    keep: impl Fn(&'a [u8]) -> Option<&'a [u8]>,
) -> Option<Vec<u8>> {
    let mut typed = input.lines().map(<[u8]>::trim_ascii).filter(|it| !it.is_empty()).peekable();
    typed.peek()?;
    let (mut kept, mut is_after_typing) = (Vec::<&[u8]>::new(), false);
    for line in answer.lines_with_terminator() {
        let head = typed.peek().and_then(|typed| line.trim_ascii_end().strip_suffix(*typed));
        let head = head.filter(|head| !head.last().is_some_and(u8::is_ascii_alphanumeric));
        let rest = match (head, kept.last()) {
            (Some([]), _) if is_after_typing => Some(&[][..]),
            // The prompt has a line of its own.
            (Some([]), Some(above)) => keep(above).inspect(|_| _ = kept.pop()),
            (Some(head @ [_, ..]), _) => keep(head),
            _ => None,
        };
        is_after_typing = rest.is_some() && typed.next().is_some();
        kept.push(rest.unwrap_or(line));
    }
    Some(kept.concat()).filter(|rest| typed.peek().is_none() && !rest.trim_ascii().is_empty())
}

/// What a program prints, if `answer` shows a terminal with the typed `input` too.
pub(crate) fn without_echo(answer: &[u8], input: &[u8]) -> Option<Vec<u8>> {
    without_typing(answer, input, Some)
}

/// The ways to read an answer whose program is not at hand, with the fewest words last. `known`
/// are the prompts of other programs.
pub(crate) fn readings_of_answer(answer: &[u8], input: &[u8], known: &[Vec<u8>]) -> Vec<Vec<u8>> {
    let is_prompt = |text: &[u8]| asks(text) || known.iter().any(|it| is_like(text, it));
    let is_head = |text: &[u8]| is_prompt(text) || known.iter().any(|it| shares_word(text, it));
    let mut unlabelled = Vec::new();
    for line in answer.lines_with_terminator() {
        let mut rest = line;
        while let Some((_, after)) = split_label(rest).filter(|(label, _)| is_prompt(label)) {
            rest = after.trim_start_with(|it| " \t>".contains(it));
        }
        if rest.len() == line.len() || !rest.trim_ascii().is_empty() {
            unlabelled.extend(rest);
        }
    }
    let untyped = without_typing(answer, input, |head| is_head(head).then_some(&[][..]));
    // An answer that is all prompts would let a program pass that prints nothing.
    let unlabelled = Some(unlabelled).filter(|it| !it.trim_ascii().is_empty());
    unlabelled.into_iter().chain(untyped).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn left(marked: &str, reach: Reach) -> String {
        let talk = Conversation::read(marked.replace('|', READ_MARK).as_bytes());
        String::from_utf8(talk.without_prompts(reach)).unwrap()
    }

    #[test]
    fn a_result_before_a_read_is_no_request() {
        assert_eq!(left("First number |Second number |Sum: 7\n", Reach::Requests), "Sum: 7\n");
        assert_eq!(left("Enter n\n|8 Again? |", Reach::Requests), "8");
        assert_eq!(left("|The input is odd\n|", Reach::Requests), "The input is odd\n");
        assert_eq!(left("|yes |no |4 |", Reach::Requests), "yes no 4 ");
        assert_eq!(left("Hello\nn |odd\n|7\n", Reach::Requests), "Hello\nodd\n7\n");
        assert_eq!(left("Hello\nn |then m\n|7\n|", Reach::LastLines), "7\n");
    }

    #[test]
    fn typed_input_leaves_an_answer_only_behind_a_prompt() {
        let last = |answer: &str, input: &str| {
            let all = readings_of_answer(answer.as_bytes(), input.as_bytes(), &[b"Age: ".into()]);
            String::from_utf8(all.last().cloned().unwrap_or_default()).unwrap()
        };
        assert_eq!(last("Age: 5\nEnter more\n6\n7\nSum 18\n", "5\n6\n7\n"), "Sum 18\n");
        assert_eq!(last("Count: 5\nSum: 15\n", "5\n"), "Count: 5\nSum: 15\n");
        assert_eq!(last("Enter n: 15\n", "5\n"), "15\n");
    }
}
