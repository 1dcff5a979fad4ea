//! Alphabets and lengths for words that are no numbers.

use super::column::Column;
use super::numbers::{self, Role, Spread};
use super::slot::{Level, Slot};
use super::tree::{Field, Length, Values};

const CLASSES: [(u8, u8); 3] = [(b'a', b'z'), (b'A', b'Z'), (b'0', b'9')];
const BRACKETS: [[u8; 2]; 4] = [*b"()", *b"[]", *b"{}", *b"<>"];
/// So few letters, each seen often, are taken for the whole alphabet.
const SMALL_ALPHABET: usize = 6;

/// The strings that one name stands for, a list for each grid.
pub(super) struct Strings<'a> {
    pub runs: Vec<Vec<&'a [u8]>>,
    pub is_grid: bool,
}

impl<'a> Strings<'a> {
    /// Each word by itself.
    pub fn apart(words: impl Iterator<Item = &'a [u8]>) -> Self {
        Self { runs: words.map(|word| vec![word]).collect(), is_grid: false }
    }

    pub fn grids(column: &Column<'a>) -> Self {
        let runs = column
            .runs
            .iter()
            .map(|run| run.iter().flat_map(|span| column.words_in(span)).copied().collect());
        Self { runs: runs.collect(), is_grid: true }
    }

    fn all(&self) -> impl Iterator<Item = &'a [u8]> {
        self.runs.iter().flatten().copied()
    }

    pub fn lengths(&self) -> Spread {
        Spread::of_lengths(self.all().map(<[u8]>::len))
    }

    /// A length that no number gives.
    pub fn length(&self) -> Length {
        match self.lengths() {
            Spread { least, most, count: 5.. } if least == most => Length::Given(most.to_string()),
            seen => Length::Free(numbers::size(seen, Role::Unstated, None)),
        }
    }

    /// The letters that occur, the most frequent first, with how often.
    fn letters(&self) -> Vec<(u8, usize)> {
        let mut counts = [0; 256];
        for &letter in self.all().flatten() {
            counts[usize::from(letter)] += 1;
        }
        let mut letters: Vec<_> =
            (0..=u8::MAX).zip(counts).filter(|(_, count)| *count > 0).collect();
        letters.sort_by_key(|(_, count)| std::cmp::Reverse(*count));
        letters
    }

    /// A field with the alphabet and its options, but no length yet.
    pub fn field(&self, name: &str) -> Field {
        let field = |alphabet| Field::new(name, Values::Other(alphabet));
        let mut letters = self.letters();
        if let Some(integer) = self.long_integer(&letters) {
            return field(Slot::fixed(integer));
        }
        let marks = self.marks(&letters);
        letters.retain(|(letter, _)| !marks.contains(letter));
        let mut alphabet: Vec<_> = letters.iter().map(|(letter, _)| *letter).collect();
        let pairs =
            BRACKETS.into_iter().filter(|pair| pair.iter().any(|side| alphabet.contains(side)));
        let brackets: Vec<_> = pairs.flatten().collect();
        if !self.is_grid
            && marks.is_empty()
            && !alphabet.is_empty()
            && alphabet.iter().all(|letter| brackets.contains(letter))
        {
            let balanced =
                Slot::default().option(name, "balanced", Level::after(self.runs.len(), 0.14));
            return field(Slot::fixed(quoted(&brackets))).with([balanced.or_nothing()]);
        }
        let floor = alphabet.first().copied().unwrap_or(b'a');
        if !self.is_grid || alphabet.iter().all(u8::is_ascii_alphanumeric) {
            alphabet.sort_unstable_by_key(|&letter| {
                (!letter.is_ascii_lowercase(), !letter.is_ascii_alphanumeric(), letter)
            });
        }
        let total = letters.iter().map(|(_, count)| count).sum();
        let field = field(alphabets(if alphabet.is_empty() { b"a" } else { &alphabet }, total));
        if marks.is_empty() {
            return field;
        }
        let joined = format!("joined by {}", quoted(&[floor]));
        let joined = Slot::default().option(name, &joined, Level::after(self.runs.len(), 0.5));
        field.with([Slot::fixed(format!("once {}", quoted(&marks))), joined.or_nothing()])
    }

    fn long_integer(&self, letters: &[(u8, usize)]) -> Option<String> {
        let digits = |word: &'a [u8]| word.strip_prefix(b"-").unwrap_or(word);
        let is_plain = |word: &'a [u8]| {
            word == b"0"
                || (digits(word).first().is_some_and(|&first| first != b'0')
                    && digits(word).iter().all(|digit| matches!(digit, b'0'..=b'9' | b'A'..=b'F')))
        };
        let has = |test: fn(&u8) -> bool| letters.iter().any(|(letter, _)| test(letter));
        // Fewer digits would have been read as a number, unless they are a string of given length.
        let is_long = self.lengths().most > 18 || has(u8::is_ascii_uppercase);
        let is_integer = !self.is_grid
            && is_long
            && has(u8::is_ascii_digit)
            && has(|&letter| letter > b'1')
            && self.all().all(is_plain);
        let alphabet = if has(u8::is_ascii_uppercase) { "0-9A-F" } else { "0-9" };
        let sign = if has(|&letter| letter == b'-') { " signed" } else { "" };
        is_integer.then(|| format!("\"{alphabet}\" integer{sign}"))
    }

    /// Letters such as a maze's start, which occur once among many of a few others.
    fn marks(&self, letters: &[(u8, usize)]) -> Vec<u8> {
        let is_once = |letter: u8, run: &Vec<&[u8]>| {
            run.iter().copied().flatten().filter(|&&it| it == letter).count() == 1
        };
        let is_mark = |&&(letter, count): &&(u8, usize)| {
            count == self.runs.len()
                && !b".# ".contains(&letter)
                && self.runs.iter().all(|run| is_once(letter, run))
        };
        let marks: Vec<_> = letters.iter().filter(is_mark).map(|(letter, _)| *letter).collect();
        let has_floor = letters
            .iter()
            .any(|(letter, _)| !letter.is_ascii_alphanumeric() && !marks.contains(letter));
        let is_maze = self.is_grid && has_floor && letters.len() <= SMALL_ALPHABET;
        if is_maze
            || (self.runs.len() >= 6 && marks.len() < letters.len() && self.lengths().most > 2)
        {
            marks
        } else {
            Vec::new()
        }
    }
}

/// The letters seen, and then their whole classes. `total` is how many letters were seen.
fn alphabets(seen: &[u8], total: usize) -> Slot {
    let classes = CLASSES
        .into_iter()
        .filter(|(first, last)| seen.iter().any(|letter| (first..=last).contains(&letter)));
    let mut whole: Vec<_> = classes.flat_map(|(first, last)| first..=last).collect();
    whole.extend(seen.iter().filter(|letter| !letter.is_ascii_alphanumeric()));
    let is_lower_case = seen.iter().all(u8::is_ascii_lowercase);
    let is_small = seen.len() <= SMALL_ALPHABET && total * 2 >= seen.len() * 3;
    let until = match seen {
        // Samples of any lower-case string tend to keep to the first letters.
        _ if b"abcdef".starts_with(seen) && total < 200 => Level::Smaller,
        _ if is_lower_case
            && (seen.len() > 3 || total < 4 * seen.len())
            && total < 20 * seen.len() =>
        {
            Level::Smaller
        }
        _ if is_small || total >= 20 * seen.len() => Level::Huge,
        _ if seen.len() <= SMALL_ALPHABET => Level::Likely,
        _ => Level::Smaller,
    };
    Slot::default().then(quoted(seen), until).then(quoted(&whole), Level::Any)
}

/// As a description spells a set of letters.
fn quoted(letters: &[u8]) -> String {
    let plain: Vec<_> = letters.iter().copied().filter(|letter| !b"-\"".contains(letter)).collect();
    let mut text = String::new();
    for run in
        plain.chunk_by(|a, b| a.is_ascii_alphanumeric() && b.is_ascii_alphanumeric() && a + 1 == *b)
    {
        match run {
            [first, _, _, .., last] => text.extend([*first, b'-', *last].map(char::from)),
            _ => text.extend(run.iter().copied().map(char::from)),
        }
    }
    // Last, a hyphen cannot be taken for a range.
    text.extend(letters.contains(&b'-').then_some('-'));
    let sets = [
        (!text.is_empty()).then(|| format!("\"{text}\"")),
        letters.contains(&b'"').then(|| "'\"'".to_owned()),
    ];
    sets.into_iter().flatten().collect::<Vec<_>>().join(" ")
}
