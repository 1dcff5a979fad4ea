//! Turns each kind of source into passages of plain text.
//!
//! In a passage, formulas stand between `$` signs in LaTeX, and literal text between backticks.

use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag, TagEnd};

use super::html::{self, Collector};
use crate::base::text::{LazyRegex, regex};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Markup {
    Html,
    Markdown,
    Latex,
    Plain,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Passage {
    Heading(String),
    /// A paragraph, or an item of a list.
    Text(String),
    /// Lines whose layout matters: an input format or a sample.
    Lines(String),
}

static LOOKS_LIKE_HTML: LazyRegex =
    LazyRegex::new(r"(?i)^\s*<(?:!doctype|html|head|body|div|span|p)\b");
/// The fences of Hydro and other judges, such as ```` ```input1 ````.
static SAMPLE_FENCE: LazyRegex = LazyRegex::new(r"^(input|output)\d+$");

/// Library Checker gives each passage in English and in Japanese. One of them is enough.
static LANGUAGE_MARKS: LazyRegex = LazyRegex::new(r"@\{lang\.ja\}(?:[^@]|@\{[^l])*|@\{lang\.\w+\}");

/// Each LaTeX pattern, and the Markdown that stands for it.
const LATEX: &[(&str, &str)] = &[
    (r"(?m)(^|[^\\])%.*$", "$1"),
    (r"(?m)^[ \t]+", ""),
    (r"(?s)\\exmp\{\s*(.*?)\}\s*\{\s*(.*?)\}", "\n```input1\n$1\n```\n```output1\n$2\n```\n"),
    (
        r"\\begin\{problem\}\{([^}]*)\}\{[^}]*\}\{[^}]*\}\{([^}]*)\}\{([^}]*)\}",
        "# $1\n\ntime limit $2, memory limit $3\n",
    ),
    (r"\\problemname\{([^}]*)\}", "# $1\n"),
    (r"\\(?:sub)*section\*?\{([^}]*)\}", "\n## $1\n"),
    (r"\\(Input|Output)File\b", "\n## $1\n"),
    (r"\\(Examples?|Notes?|Constraints|Scoring|Interaction)\b", "\n## $1\n"),
    (r"\\begin\{(Input|Output)\}", "\n## $1\n"),
    (r"\\(?:begin|end)\{(?:verbatim|lstlisting|alltt)\}", "\n```\n"),
    (r"\\(?:begin|end)\{[^}]*\}", "\n"),
    (r"\\item\b", "\n- "),
    (r"``([^`']*)''", "\"$1\""),
    (r"(^|[^`])`([^`'\n]{1,40})'", "$1'$2'"),
    (r"\\(?:textbf|textit|emph|underline)\{([^{}]*)\}", "$1"),
    (r"\\t\{", r"\texttt{"),
    (r"~?---?", " — "),
];

impl Markup {
    /// The extensions of statements. The first for each kind is its usual one.
    pub const EXTENSIONS: [(&str, Self); 7] = [
        ("md", Self::Markdown),
        ("markdown", Self::Markdown),
        ("html", Self::Html),
        ("htm", Self::Html),
        ("xhtml", Self::Html),
        ("tex", Self::Latex),
        ("txt", Self::Plain),
    ];

    pub fn extension(self) -> &'static str {
        Self::EXTENSIONS.iter().find(|(_, it)| *it == self).map_or("txt", |(it, _)| it)
    }

    /// By a file's extension, or else by how the `source` begins.
    pub fn of(extension: &str, source: &str) -> Self {
        match Self::EXTENSIONS.iter().find(|(it, _)| *it == extension) {
            Some((_, markup)) if *markup != Self::Plain => *markup,
            _ if LOOKS_LIKE_HTML.is_match(&source[..source.floor_char_boundary(1000)]) => {
                Self::Html
            }
            _ => Self::Plain,
        }
    }

    pub(super) fn passages(self, source: &str) -> Vec<Passage> {
        match self {
            Self::Html => html::passages(source),
            Self::Markdown => markdown(source),
            Self::Latex => {
                let replace = |text: String, (pattern, new): &(&str, &str)| {
                    regex(pattern).replace_all(&text, *new).into_owned()
                };
                markdown(&LATEX.iter().fold(source.to_owned(), replace))
            }
            Self::Plain => plain(source),
        }
    }
}

/// Markdown would read the `_` and `*` of a formula as emphasis, and not every judge spaces its
/// formulas as Markdown asks. So each formula is set aside, and a private character holds its
/// place.
fn markdown(source: &str) -> Vec<Passage> {
    static FORMULA: LazyRegex = LazyRegex::new(r"\$+[^$\n]+(?:\n[^$\n#`>]+)?\$+");
    const PLACE: char = '\u{e000}';
    let mut formulas = Vec::new();
    let source = LANGUAGE_MARKS.replace_all(source, "\n").replace(PLACE, "");
    let source = FORMULA.replace_all(&source, |found: &regex_lite::Captures| {
        formulas.push(found[0].to_owned());
        format!("{PLACE}{}{PLACE}", formulas.len() - 1)
    });
    let restored = |text: &str| -> String {
        let formula = |number: &str| formulas.get(number.parse::<usize>().ok()?);
        let part =
            |(index, part)| if index % 2 == 1 { formula(part).map_or(part, |it| it) } else { part };
        text.split(PLACE).enumerate().map(part).collect()
    };
    let mut collector = Collector::default();
    for event in Parser::new_ext(&source, Options::ENABLE_TABLES) {
        match event {
            Event::Start(Tag::CodeBlock(kind)) => {
                if let CodeBlockKind::Fenced(label) = kind
                    && let Some(found) = SAMPLE_FENCE.captures(&label)
                {
                    collector.heading(format!("Sample {}", &found[1]));
                }
                collector.open("pre");
            }
            Event::End(TagEnd::CodeBlock) => collector.close("pre"),
            Event::Start(Tag::BlockQuote(_)) => collector.open("blockquote"),
            Event::End(TagEnd::BlockQuote(_)) => collector.close("blockquote"),
            Event::End(TagEnd::Heading(_)) => collector.close("h2"),
            Event::Start(Tag::Heading { .. } | Tag::Paragraph | Tag::Item)
            | Event::End(TagEnd::Paragraph | TagEnd::Item | TagEnd::TableRow) => {
                collector.close("p")
            }
            Event::Text(text) if collector.is_in_code() => collector.text(&restored(&text)),
            // A formula may hold `&lt;`, as the rest of the text may.
            Event::Text(text) => collector.text(&html::unescaped(&restored(&text))),
            Event::Code(text) => collector.text(&format!("`{}`", restored(&text))),
            Event::Html(text) | Event::InlineHtml(text) => collector.html(&restored(&text)),
            Event::SoftBreak | Event::End(TagEnd::TableCell) => collector.text("\n"),
            Event::HardBreak => collector.open("br"),
            _ => {}
        }
    }
    collector.finish()
}

/// Text that was copied from a page or a PDF. A line with no full stop and few words stands alone.
fn plain(source: &str) -> Vec<Passage> {
    let mut passages = Vec::new();
    let mut is_open = false;
    for line in source.lines().map(str::trim_end).filter(|line| line.trim() != "Copy") {
        let words = line.split_whitespace().filter(|word| word.len() > 2);
        let is_prose = words.filter(|word| word.chars().all(char::is_alphabetic)).count() >= 3;
        match passages.last_mut() {
            _ if line.is_empty() => {}
            Some(Passage::Text(text))
                if is_open && !line.trim_start().starts_with(['-', '*', '•']) =>
            {
                *text += &format!(" {line}");
            }
            _ if is_prose => passages.push(Passage::Text(line.to_owned())),
            _ => passages.push(Passage::Lines(format!("{line}\n"))),
        }
        is_open = is_prose && line.len() > 55 && !line.ends_with(['.', ':']);
    }
    passages
}
