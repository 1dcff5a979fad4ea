//! An output as a reader sees it: numbers, words and signs, each with the whitespace before it.

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Kind {
    Number,
    Word,
    Sign,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Atom<'a> {
    pub kind: Kind,
    pub text: &'a str,
    /// The whitespace before it.
    pub gap: &'a str,
    /// Where `text` starts.
    pub offset: usize,
    pub line: usize,
}

pub(crate) fn atoms(text: &str) -> Vec<Atom<'_>> {
    let mut atoms: Vec<Atom> = Vec::new();
    let (mut rest, mut line) = (text, 1);
    loop {
        let (gap, start) = rest.split_at(rest.len() - rest.trim_ascii_start().len());
        let Some(first) = start.chars().next() else { return atoms };
        let follows_value =
            gap.is_empty() && atoms.last().is_some_and(|atom| atom.kind != Kind::Sign);
        let (kind, length) = match number_length(start, !follows_value) {
            0 if first.is_alphabetic() => {
                (Kind::Word, start.find(|c: char| !c.is_alphabetic()).unwrap_or(start.len()))
            }
            0 => (Kind::Sign, first.len_utf8()),
            length => (Kind::Number, length),
        };
        line += gap.matches('\n').count();
        let offset = text.len() - start.len();
        atoms.push(Atom { kind, text: &start[..length], gap, offset, line });
        rest = &start[length..];
    }
}

/// The whitespace after the last atom.
pub(super) fn tail(text: &str) -> &str {
    &text[text.trim_ascii_end().len()..]
}

/// Zero unless `text` starts with a number such as `7`, `-0.5` or `1e+06`.
fn number_length(text: &str, may_have_sign: bool) -> usize {
    let digits_after = |at: usize, prefixes: &[&str]| {
        prefixes.iter().find_map(|prefix| {
            let rest = text[at..].strip_prefix(prefix)?;
            let digits = rest.bytes().take_while(u8::is_ascii_digit).count();
            (digits > 0).then_some(at + prefix.len() + digits)
        })
    };
    let signs: &[_] = if may_have_sign { &["", "-", "+"] } else { &[""] };
    let Some(end) = digits_after(0, signs) else { return 0 };
    let end = digits_after(end, &["."]).unwrap_or(end);
    digits_after(end, &["e+", "e-", "E+", "E-", "E"]).unwrap_or(end)
}
