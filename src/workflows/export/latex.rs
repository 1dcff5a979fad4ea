//! A statement in Markdown as LaTeX, which all tools of the format read.

use pulldown_cmark::{Event, HeadingLevel, Options, Parser, Tag, TagEnd};

pub(super) fn statement(title: &str, markdown: &str) -> String {
    let mut latex = format!("\\problemname{{{}}}\n", escaped(title));
    // Where the title has escapes, tools take it from such a comment.
    if escaped(title) != title {
        latex += &format!("%% plainproblemname: {}\n", title.replace(['\n', '\r'], " "));
    }
    let (mut is_verbatim, mut column) = (false, 0);
    for event in Parser::new_ext(markdown, Options::ENABLE_MATH | Options::ENABLE_TABLES) {
        match &event {
            Event::Start(Tag::CodeBlock(_)) | Event::End(TagEnd::CodeBlock) => is_verbatim ^= true,
            Event::Start(Tag::TableHead | Tag::TableRow) => column = 0,
            Event::Start(Tag::TableCell) => {
                latex += if column > 0 { " & " } else { "" };
                column += 1;
            }
            _ => {}
        }
        latex += &match event {
            Event::Start(tag) => opening(&tag),
            Event::End(tag) => closing(tag).to_owned(),
            Event::Text(text) if is_verbatim => text.replace(r"\end{verbatim}", r"\end {verbatim}"),
            Event::Text(text) | Event::Html(text) | Event::InlineHtml(text) => escaped(&text),
            Event::Code(code) => format!("\\texttt{{{}}}", escaped(&code)),
            Event::InlineMath(formula) => format!("${formula}$"),
            Event::DisplayMath(formula) => format!("\\[{formula}\\]"),
            Event::HardBreak => "\\newline\n".to_owned(),
            _ => "\n".to_owned(),
        };
    }
    latex
}

fn opening(tag: &Tag) -> String {
    match tag {
        Tag::Heading { level: HeadingLevel::H1 | HeadingLevel::H2, .. } => "\n\\section*{",
        Tag::Heading { .. } => "\n\\subsection*{",
        Tag::Paragraph => "\n",
        Tag::BlockQuote(_) => "\n\\begin{quote}",
        Tag::CodeBlock(_) => "\n\\begin{verbatim}\n",
        Tag::List(Some(_)) => "\n\\begin{enumerate}\n",
        Tag::List(None) => "\n\\begin{itemize}\n",
        Tag::Item => "\\item{} ",
        Tag::Emphasis => "\\emph{",
        Tag::Strong => "\\textbf{",
        Tag::Link { dest_url, .. } => return format!("(\\texttt{{{}}}) ", escaped(dest_url)),
        Tag::Table(columns) => {
            return format!("\n\\begin{{tabular}}{{{}}}\n", "l".repeat(columns.len()));
        }
        _ => "",
    }
    .to_owned()
}

fn closing(tag: TagEnd) -> &'static str {
    match tag {
        TagEnd::Heading(_) => "}\n",
        TagEnd::Emphasis | TagEnd::Strong => "}",
        TagEnd::Paragraph | TagEnd::Item => "\n",
        TagEnd::BlockQuote(_) => "\\end{quote}\n",
        TagEnd::CodeBlock => "\\end{verbatim}\n",
        TagEnd::List(true) => "\\end{enumerate}\n",
        TagEnd::List(false) => "\\end{itemize}\n",
        TagEnd::TableHead => " \\\\ \\hline\n",
        TagEnd::TableRow => " \\\\{}\n",
        TagEnd::Table => "\\end{tabular}\n",
        _ => "",
    }
}

fn escaped(text: &str) -> String {
    let letter = |letter: char| match letter {
        '#' | '$' | '%' | '&' | '_' | '{' | '}' => format!("\\{letter}"),
        '\\' => r"\textbackslash{}".to_owned(),
        '^' => r"\textasciicircum{}".to_owned(),
        '~' => r"\textasciitilde{}".to_owned(),
        '<' => r"\textless{}".to_owned(),
        '>' => r"\textgreater{}".to_owned(),
        '≤' => r"$\le$".to_owned(),
        '≥' => r"$\ge$".to_owned(),
        '≠' => r"$\ne$".to_owned(),
        _ => letter.to_string(),
    };
    text.chars().map(letter).collect()
}

#[cfg(test)]
mod tests {
    use super::statement;

    #[test]
    fn text_stays_text_and_formulas_stay_formulas() {
        let markdown = "## In\n\n100% of `a_i` is \\input{x} and $a_i^2$.\n\n- *one*\n\n    x\n";
        let latex = statement("A & B", markdown);
        for part in [
            r"\problemname{A \& B}",
            "%% plainproblemname: A & B",
            r"\section*{In}",
            r"100\% of \texttt{a\_i} is \textbackslash{}input\{x\} and $a_i^2$.",
            r"\emph{one}",
            r"\end{itemize}",
        ] {
            assert!(latex.contains(part), "{part} in {latex}");
        }
    }
}
