//! Java's traps in reading and writing, which are named if a run has their symptom.

use bstr::ByteSlice;

use crate::base::model::{Hint, Mistake};
use crate::base::text::LazyRegex;

static COMMENT: LazyRegex = LazyRegex::new(r"(?s)/\*.*?\*/|//[^\n]*");
static READER: LazyRegex =
    LazyRegex::new(r"new\s+(?:java\.\w+\.)?(?:Scanner|InputStreamReader)\s*\(\s*System\.in\b");
/// A method's head, with its name.
static METHOD: LazyRegex = LazyRegex::new(r"[\w>\]]\s+(\w+)\s*\([^()]*\)\s*(?:throws[\w\s,.]+)?\{");
static READ: LazyRegex = LazyRegex::new(r"(\w*)\s*([;=(]?)\s*\w+\.next(Line|Int|Long|Double|)\(\)");
static WRITER: LazyRegex = LazyRegex::new(
    r"new\s+(?:java\.io\.)?(?:PrintWriter|BufferedWriter)\s*\([^;]*System\.out\s*\)",
);

pub(super) fn of_run(source: &str, input: &[u8], stderr: &[u8], has_printed: bool) -> Option<Hint> {
    let code = &COMMENT.replace_all(source, "");
    let throws = |names: &[&str]| names.iter().any(|name| stderr.contains_str(name));
    if throws(&["NoSuchElementException", "parse null string", "readLine()\" is null"])
        && makes_several_readers(code)
    {
        let text = "the first Scanner or reader on System.in takes all of the input, and leaves \
            nothing for the next; make only one, and use it everywhere";
        return Some(Mistake::SecondReader.hint(text));
    }
    let lacks_line = |words_before: usize| {
        throws(&["For input string: \"\"", "IndexOutOfBounds", "InputMismatch"])
            || (stderr.is_empty() && ends_a_line(input, words_before))
    };
    if words_before_a_line(code).is_some_and(lacks_line) {
        let text = "`nextLine` after `nextInt` or `next` gets the empty rest of the same line; \
            call `nextLine` once more before it, or use `next`";
        return Some(Mistake::LeftoverLine.hint(text));
    }
    let is_flushed = [".flush(", ".close(", "try (", "try("].iter().any(|it| code.contains(it));
    (!has_printed && stderr.is_empty() && WRITER.is_match(code) && !is_flushed).then(|| {
        Mistake::Unflushed
            .hint("the writer keeps the output in its buffer; call `flush` at the end")
    })
}

/// It makes two, or makes one in a method that may be called again.
fn makes_several_readers(code: &str) -> bool {
    let is_made_often = |start: usize| {
        let method = METHOD.captures_iter(&code[..start]).last();
        method.is_some_and(|it| {
            let is_open = code[it.get(0).map_or(0, |all| all.end())..start].matches('{').count()
                >= code[it.get(0).map_or(0, |all| all.end())..start].matches('}').count();
            is_open && code.matches(&format!("{}(", &it[1])).count() > 2
        })
    };
    let starts: Vec<_> = READER.find_iter(code).map(|found| found.start()).collect();
    starts.len() > 1 || starts.into_iter().any(is_made_often)
}

/// How many calls come before the first `nextLine` whose result is used just after a call that
/// reads only a word.
fn words_before_a_line(code: &str) -> Option<usize> {
    let reads: Vec<_> = READ.captures_iter(code).collect();
    let place = reads.windows(2).position(|pair| {
        let is_kept = matches!(&pair[1][2], "=" | "(");
        &pair[0][3] != "Line" && &pair[1][3] == "Line" && is_kept
    });
    place.map(|place| place + 1)
}

/// Whether a line of `input` ends after its first `words` words.
fn ends_a_line(input: &[u8], words: usize) -> bool {
    let mut total = 0;
    input.lines().any(|line| {
        total += line.fields_with(char::is_whitespace).count();
        total == words
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn slip(code: &str, stderr: &str, has_printed: bool) -> Option<Mistake> {
        of_run(code, b"3\nAnn\n", stderr.as_bytes(), has_printed).map(|hint| hint.slip)
    }

    #[test]
    fn a_trap_is_named_only_with_its_symptom_and_its_code() {
        let (reader, ended) = ("new Scanner(System.in);", "java.util.NoSuchElementException");
        assert_eq!(slip(&reader.repeat(2), ended, false), Some(Mistake::SecondReader));
        assert_eq!(slip(&format!("{reader} // {reader}"), ended, false), None);
        assert_eq!(slip(&reader.repeat(2), "", true), None);
        let lines = |between| format!("{reader} n = in.nextInt(); {between} s = in.nextLine();");
        assert_eq!(slip(&lines(""), "", true), Some(Mistake::LeftoverLine));
        assert_eq!(slip(&lines("in.nextLine();"), "", true), None);
        assert!(of_run(&lines(""), b"3 Ann Lee\n", b"", true).is_none());
        let writer = "out = new PrintWriter(System.out);";
        assert_eq!(slip(writer, "", false), Some(Mistake::Unflushed));
        assert_eq!(slip(&format!("{writer} out.flush();"), "", false), None);
    }
}
