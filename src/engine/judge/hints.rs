//! The mistakes that show in how a program ran, and not in what it printed.

use super::check::Check;
use super::pass::Pass;
use crate::base::error::Result;
use crate::base::model::{Data, Hint, Mistake, Verdict};
use crate::base::text::{LazyRegex, escape, shorten};
use crate::engine::compare::without_echo;
use crate::engine::problem::NamedFiles;
use crate::engine::program::missing_module;
use crate::platform::{HAS_PAUSE_COMMAND, Termination};

static VOID_MAIN: LazyRegex = LazyRegex::new(r"\bvoid\s+main\s*\(");
static PAUSES: LazyRegex = LazyRegex::new(r#"(?im)^[^/\n]*\bsystem\s*\(\s*"pause""#);
static COMMENT: LazyRegex = LazyRegex::new(r"(?s)/\*.*?\*/|//[^\n]*");
static LOCAL_BLOCK: LazyRegex = LazyRegex::new(
    r"(?s)#\s*(?:ifndef\s+ONLINE_JUDGE|ifdef\s+LOCAL)\b(.*?)#\s*(?:else|elif|endif)",
);
/// A call that opens a file for reading, on a line that is no comment.
static OPENS_INPUT: LazyRegex = LazyRegex::new(concat!(
    r"(?m)^[^/#\n]*(?:open|ifstream \w+|File|FileReader)\s*\(\s*",
    r#"["']([\w.-]+\.(?:in|inp|txt))["']"#
));

/// It goes before a hint from the output, which would name only the symptom.
pub(super) fn of_run(
    check: &Check,
    files: &NamedFiles,
    verdict: Verdict,
    pass: &Pass,
) -> Result<Option<Hint>> {
    let settings = &check.case.settings;
    let is_plain = settings.kind.is_program() && settings.exit.is_usual();
    if !is_plain || !matches!(verdict, Verdict::WrongAnswer | Verdict::RuntimeError) {
        return Ok(None);
    } else if verdict == Verdict::WrongAnswer && has_echo(check, &pass.output)? {
        return Ok(Some(Mistake::EchoedInput.hint(Mistake::EchoedInput.in_words())));
    }
    let source = check.source.unwrap_or_default();
    if let Some(hint) = of_import(source, &pass.stderr).filter(|_| verdict == Verdict::RuntimeError)
    {
        return Ok(Some(hint));
    }
    if verdict == Verdict::RuntimeError && pass.output.len()? > 0 && check.matches(&pass.output)? {
        return Ok(Some(bad_ending(pass.outcome.termination, source)));
    }
    if check.is_local
        && files.input.is_none()
        && let Some(hint) = local_input(source)
    {
        return Ok(Some(hint));
    }
    if pass.output.len()? == 0 {
        if let Some(name) = &pass.stray_file {
            let (name, wanted) = (shorten(&escape(name), 40), files.output.as_deref());
            let wanted = wanted.unwrap_or("standard output");
            let text =
                format!("the program wrote the file {name}, but the answer must go to {wanted}");
            return Ok(Some(Mistake::OwnFile.hint(text)));
        }
        if !pass.stderr.is_empty() && check.matches(&pass.stderr.clone().into())? {
            let text = "the right answer went to standard error, and not to standard output";
            return Ok(Some(Mistake::WrongStream.hint(text)));
        }
    }
    if HAS_PAUSE_COMMAND && verdict == Verdict::WrongAnswer && PAUSES.is_match(source) {
        let text = "`system(\"pause\")` adds its prompt to the output; remove it";
        return Ok(Some(Mistake::WindowsOnly.hint(text)));
    }
    if source.contains("System.") {
        let (input, has_printed) = (check.case.input.start(1 << 12)?, pass.output.len()? > 0);
        if let Some(hint) = super::java_hints::of_run(source, &input, &pass.stderr, has_printed) {
            return Ok(Some(hint));
        }
    }
    let may_lack_input =
        files.input.is_none() && (verdict == Verdict::RuntimeError || pass.output.len()? == 0);
    Ok(of_source(source, may_lack_input))
}

fn of_import(source: &str, stderr: &[u8]) -> Option<Hint> {
    let stderr = String::from_utf8_lossy(stderr);
    let name = shorten(missing_module(&stderr).filter(|name| source.contains(name))?, 60);
    Some(Mistake::MissingModule.hint(format!(
        "the module `{name}` was not found; if it is from a package, install that with \
         `python3 -m pip install`"
    )))
}

/// Whether the output is the answer, apart from the input that was typed into that.
fn has_echo(check: &Check, output: &Data) -> Result<bool> {
    const BYTES: u64 = 4 << 10;
    let rule = &check.case.settings.comparison;
    let Some(answer) = check.answer.as_ref().filter(|_| !rule.ignore_prompts) else {
        return Ok(false);
    };
    let printed = without_echo(&answer.loaded.start(BYTES)?, &check.input.loaded.start(BYTES)?);
    let has_words = |text: &Vec<u8>| text.first().is_some_and(u8::is_ascii_alphabetic);
    printed.filter(has_words).map_or(Ok(false), |it| Ok(rule.check(&it.into(), output)?.is_none()))
}

fn bad_ending(termination: Termination, source: &str) -> Hint {
    Mistake::ExitCode.hint(match termination {
        Termination::Exited(_) if VOID_MAIN.is_match(source) => {
            "the output is right, but `void main` gives a random exit code; write `int main`, \
             and end it with `return 0;`"
                .to_owned()
        }
        Termination::Exited(code) => {
            format!("the output is right, but the exit code is {code}, and it must be 0")
        }
        _ => "the output is right, but the program crashed after printing it".to_owned(),
    })
}

/// Templates often read a file when they are not on a judge, as in a debug build.
fn local_input(source: &str) -> Option<Hint> {
    let mut blocks = LOCAL_BLOCK.captures_iter(source);
    let name = blocks.find_map(|block| Some(OPENS_INPUT.captures(&block[1])?[1].to_owned()))?;
    let text =
        format!("a debug build defines LOCAL and not ONLINE_JUDGE, so the source opens {name}");
    Some(Mistake::LocalFile.hint(text))
}

/// What fails wherever it is reached. Code under a condition of the preprocessor may not be.
fn of_source(source: &str, may_lack_input: bool) -> Option<Hint> {
    if source.contains("#if") {
        return None;
    }
    if source.contains("%I64") && COMMENT.replace_all(source, "").contains("%I64") {
        let text = "`%I64d` works only on Windows; write `%lld` for a `long long`";
        return Some(Mistake::WindowsOnly.hint(text));
    }
    if !may_lack_input || ![".in", ".txt"].iter().any(|extension| source.contains(extension)) {
        return None;
    }
    let name = OPENS_INPUT.captures(source)?.get(1)?.as_str();
    let text = format!("the source opens the file {name}, but the input comes on standard input");
    Some(Mistake::OwnFile.hint(text))
}
