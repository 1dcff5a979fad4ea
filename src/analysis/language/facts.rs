//! What can be said about a language without looking at a source.

/// Lists are separated by spaces.
pub(crate) struct Facts {
    /// The functions and streams that print to standard output.
    pub printers: &'static str,
    /// Those of the printers that are written to with `<<`.
    pub streams: &'static str,
    /// A statement with this word prints to standard error.
    pub error_stream: &'static str,
    /// The functions that read by a format.
    pub scanners: &'static str,
    /// The function that prints its argument and then reads.
    pub prompter: Option<&'static str>,
    /// The words that may leave a loop or skip the rest of its body.
    pub ways_out: &'static str,
    /// Functions that neither end the program nor throw.
    pub harmless_calls: &'static str,
    /// Common functions that return no number.
    pub not_numbers: &'static str,
    /// Pairs of names that are mistaken for each other.
    pub opposites: &'static [[&'static str; 2]],
    /// Further lists of names, any of which may be meant where another is written.
    pub relatives: &'static [&'static str],
    /// Operators of other languages that this one lacks.
    pub missing_operators: &'static str,
    pub integer_division: &'static str,
    pub else_if: &'static str,
    pub spelling: Spelling,
    /// Variables are declared with types.
    pub is_typed: bool,
    /// A call or `>>` may change a variable that it is given, as in C++.
    pub has_references: bool,
    /// It is built by a C compiler. So it has `printf` and the compiler's warnings, and it can read
    /// uninitialised memory.
    pub is_c_family: bool,
    /// The name and the text of the file that the probes call.
    pub probe_runtime: (&'static str, &'static str),
    /// With these flags the compiler refuses no warning, and reports every error.
    pub lenient_flags: &'static [&'static str],
    /// The same, and it also builds quickly.
    pub quick_flags: &'static [&'static str],
}

/// How edits are written. `$1` and `$2` stand for the parts that [`spelled`] puts in.
pub(crate) struct Spelling {
    pub larger: &'static str,
    pub smaller: &'static str,
    pub absolute: &'static str,
    pub both: &'static str,
    pub either: &'static str,
    pub negation: &'static str,
    /// The statement `$2`, run only if `$1` holds.
    pub guarded: &'static str,
    /// Numbers that can stand for infinity, the smallest first.
    pub infinities: &'static [&'static str],
    /// What must follow a number that does not fit in 32 bits.
    pub wide_suffix: &'static str,
}

impl Spelling {
    pub fn number(&self, value: i128) -> String {
        format!("{value}{}", if i32::try_from(value).is_ok() { "" } else { self.wide_suffix })
    }
}

/// As C writes them. Its relatives differ only in a few.
pub(super) const C_SPELLING: Spelling = Spelling {
    larger: "($1 > $2 ? $1 : $2)",
    smaller: "($1 < $2 ? $1 : $2)",
    absolute: "llabs($1)",
    both: "$1 && $2",
    either: "$1 || $2",
    negation: "!($1)",
    guarded: "if ($1) $2",
    infinities: &["2000000000", "(1LL << 60)", "9000000000000000000LL"],
    wide_suffix: "",
};

pub(crate) fn spelled(form: &str, first: &str, second: &str) -> String {
    let pieces = form.split("$1").map(|piece| piece.replace("$2", second));
    pieces.collect::<Vec<_>>().join(first)
}

/// Whether `word` is in one of the lists of [`Facts`].
pub(crate) fn has_word(list: &str, word: &str) -> bool {
    list.split_whitespace().any(|known| known == word)
}
