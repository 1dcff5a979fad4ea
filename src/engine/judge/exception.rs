//! Reading the name of an uncaught exception from a program's standard error.

use bstr::ByteSlice;

use crate::base::text::{LazyRegex, identifiers};

/// Only the end of a long text is searched.
const SEARCHED_BYTES: usize = 64 << 10;

/// As Python, the JVM, C++, Mono and Node.js report one.
static UNCAUGHT: LazyRegex = LazyRegex::new(concat!(
    r"(?m)(?s:Traceback \(most recent call last\):.*)\n(?:\w+\.)*(\w+)(?::.*)?$",
    r#"|^Exception in thread "[^"]*" (?:\w+\.)*(\w+)"#,
    r"|throwing an instance of '(?:\w+::)*(\w+)'",
    r"|^Unhandled Exception:\n(?:\w+\.)*(\w+)",
    r"|^(\w*Error): .*\n +at ",
));

/// Python, the JVM, Ruby and Rust print this when a thread dies, and may still exit with 0.
static THREAD_DIED: LazyRegex = LazyRegex::new(
    r"(?m)^Exception in thread |^#<Thread.* terminated with exception|^thread '.*panicked",
);

/// The standard exceptions, without the `Error` or `Exception` at the end of their names.
const STANDARD: &str = "Arithmetic ArrayIndexOutOfBounds ArrayStore Assertion Attribute ClassCast \
    ConcurrentModification DivideByZero EmptyStack EOF FileNotFound Format IO IllegalArgument \
    IllegalState Import Index IndexOutOfBounds IndexOutOfRange InputMismatch Key Memory \
    ModuleNotFound Name NegativeArraySize NoSuchElement NoSuchMethod NotImplemented NullPointer \
    NullReference NumberFormat OS OutOfMemory Overflow Permission Range Recursion Reference \
    Runtime StackOverflow StopIteration StringIndexOutOfBounds Syntax Type UnboundLocal \
    UnicodeDecode UnicodeEncode UnsupportedOperation Value ZeroDivision bad_alloc \
    bad_array_new_length invalid_argument length_error logic_error out_of_range runtime_error";

fn ending(stderr: &[u8]) -> std::borrow::Cow<'_, str> {
    stderr[stderr.len().saturating_sub(SEARCHED_BYTES)..].to_str_lossy()
}

/// A program can give an exception any name, even a hidden input. So only a standard name is
/// returned, or one that is written in `source`.
pub(super) fn name(stderr: &[u8], source: Option<&str>) -> Option<String> {
    let text = ending(stderr);
    let name = UNCAUGHT.captures(&text)?.iter().skip(1).flatten().next()?.as_str();
    let stem = name.strip_suffix("Error").or(name.strip_suffix("Exception")).unwrap_or(name);
    let mut words = identifiers(source.unwrap_or_default());
    let is_known = STANDARD.split(' ').any(|known| known == stem)
        || (stem != name && words.any(|word| word == name));
    is_known.then(|| name.to_owned())
}

pub(super) fn is_uncaught(stderr: &[u8]) -> bool {
    UNCAUGHT.is_match(&ending(stderr)) || ended_a_thread(stderr)
}

/// Whether `source` has a statement that raises an exception of this class.
pub(super) fn is_raised_in(source: Option<&str>, class: &str) -> bool {
    source.unwrap_or_default().lines().any(|line| {
        identifiers(line).skip_while(|it| !matches!(*it, "raise" | "throw")).any(|it| it == class)
    })
}

pub(super) fn ended_a_thread(stderr: &[u8]) -> bool {
    THREAD_DIED.is_match(&ending(stderr))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_last_exception_is_named_only_if_its_name_is_known() {
        let traceback = |last: &str| {
            format!(
                "Traceback (most recent call last):\n  File \"a.py\", line 1\n    f()\n{last}\n"
            )
        };
        let chained = traceback("KeyError: 1") + &traceback("ValueError: bad\nsecond line, too");
        let java =
            "Exception in thread \"big\" java.lang.NullPointerException\n\tat A.main(A.java:3)";
        for (stderr, expected) in [
            (&*chained, Some("ValueError")),
            (java, Some("NullPointerException")),
            (
                "terminate called after throwing an instance of 'std::out_of_range'",
                Some("out_of_range"),
            ),
            (&traceback("__main__.MyError"), Some("MyError")),
            (&traceback("Wombat771Error: x"), None),
            ("ValueError: only printed", None),
        ] {
            assert_eq!(name(stderr.as_bytes(), Some("class MyError:")).as_deref(), expected);
        }
    }
}
