//! Collects the passages of a web page. No tree is built, so nesting costs nothing.

use html5gum::{DefaultEmitter, StartTag, Token, Tokenizer};

use super::markup::Passage;

/// Elements whose start and end each end a passage.
const BLOCKS: &str = "p div li ul ol section table tr td th center dd dt hr article header body";
/// The classes by which judges mark a heading that is no `<h1>` to `<h6>`.
const HEADINGS: [&str; 3] = ["section-title", "panel_title", "title"];
/// Formulas as a browser has drawn them. Their source stands beside them.
const DRAWN: [&str; 5] =
    ["katex-html", "MathJax", "MathJax_Preview", "MathJax_SVG", "MJX_Assistive_MathML"];

/// What an open element does to the text in it.
#[derive(Clone, Copy, PartialEq)]
enum Role {
    Hidden,
    Heading,
    /// The text that follows its content.
    Closed(&'static str),
    /// A formula that a browser has drawn. Only its source counts.
    Drawn,
    Source,
}

#[derive(Default)]
pub(super) struct Collector {
    passages: Vec<Passage>,
    text: String,
    /// The open elements that have a role, each with how many others of its name are open in it.
    open: Vec<(String, Role, usize)>,
    /// How many `<pre>` and `<blockquote>` are open.
    depths: [usize; 2],
    /// The page also has an English text, so the Japanese one is left out.
    has_english: bool,
}

/// More elements with a role are not tracked. Real pages nest only a few.
const MAX_OPEN: usize = 32;

pub(super) fn passages(source: &str) -> Vec<Passage> {
    let has_english = source.contains("class=\"lang-en\"");
    let mut collector = Collector { has_english, ..Collector::default() };
    collector.html(source);
    collector.finish()
}

/// `text` with its character references replaced.
pub(super) fn unescaped(text: &str) -> String {
    let escaped = text.replace('<', "&lt;");
    let parts = Tokenizer::new(escaped.as_str()).flatten().filter_map(|token| match token {
        Token::String(part) => Some(String::from_utf8_lossy(&part).into_owned()),
        _ => None,
    });
    parts.collect()
}

impl Collector {
    pub fn html(&mut self, source: &str) {
        let mut emitter = DefaultEmitter::<()>::default();
        emitter.naively_switch_states(true);
        for token in Tokenizer::new_with_emitter(source, emitter).flatten() {
            match token {
                Token::StartTag(tag) => self.start(&tag),
                Token::EndTag(tag) => self.end(&String::from_utf8_lossy(&tag.name)),
                Token::String(text) => self.text(&String::from_utf8_lossy(&text)),
                _ => {}
            }
        }
    }

    fn start(&mut self, tag: &StartTag<()>) {
        let name = String::from_utf8_lossy(&tag.name).into_owned();
        let attribute = |name: &str| {
            tag.attributes.get(name.as_bytes()).map(|it| String::from_utf8_lossy(it).into_owned())
        };
        let (class, kind) =
            (attribute("class").unwrap_or_default(), attribute("type").unwrap_or_default());
        let has = |wanted: &str| class.split(' ').any(|class| class == wanted);
        let is_in_formula = self.open.iter().any(|(_, role, _)| *role == Role::Closed("$"));
        let (role, opening) = match &*name {
            "annotation" => (Some(Role::Source), ""),
            "script" if kind.starts_with("math/tex") => (Some(Role::Source), ""),
            "script" | "style" | "title" | "button" | "nav" | "select" | "textarea" => {
                (Some(Role::Hidden), "")
            }
            _ if (has("lang-ja") && self.has_english)
                || class.contains("btn")
                || class.contains("copier") =>
            {
                (Some(Role::Hidden), "")
            }
            _ if name == "math" || DRAWN.into_iter().any(has) => (Some(Role::Drawn), ""),
            _ if HEADINGS.into_iter().any(has) => (Some(Role::Heading), ""),
            "sub" => (Some(Role::Closed("}")), "_{"),
            "sup" => (Some(Role::Closed("}")), "^{"),
            _ if is_in_formula => (None, ""),
            _ if name == "var" || has("tex-span") || has("math") => (Some(Role::Closed("$")), "$"),
            "code" | "tt" | "kbd" | "samp" if self.depths[0] == 0 => (Some(Role::Closed("`")), "`"),
            _ if has("tex-font-style-tt") => (Some(Role::Closed("`")), "`"),
            "img" if has("tex-formula") => (None, "(a formula in a picture)"),
            _ => (None, ""),
        };
        self.open(&name);
        for (class, heading) in
            [("input-specification", "Input"), ("output-specification", "Output")]
        {
            if has(class) {
                self.heading(heading.to_owned());
            }
        }
        self.text(opening);
        if let Some(role) = role.filter(|_| self.open.len() < MAX_OPEN && !tag.self_closing) {
            self.open.push((name, role, 0));
            self.text(if role == Role::Source && !is_in_formula { "$" } else { "" });
        } else if let Some(outer) = self.open.iter_mut().rfind(|(open, ..)| *open == name) {
            outer.2 += 1;
        }
    }

    fn end(&mut self, name: &str) {
        match self.open.iter().rposition(|(open, ..)| open == name) {
            Some(place) if self.open[place].2 > 0 => self.open[place].2 -= 1,
            Some(place) => {
                let is_in_formula = self.open[..place].iter().any(|it| it.1 == Role::Closed("$"));
                match self.open[place].1 {
                    Role::Closed(closing) => self.text(closing),
                    Role::Source if !is_in_formula => self.text("$"),
                    Role::Heading => self.close("h2"),
                    _ => {}
                }
                self.open.truncate(place);
            }
            None => {}
        }
        self.close(name);
    }

    pub fn is_in_code(&self) -> bool {
        self.depths[0] > 0
    }

    pub fn text(&mut self, text: &str) {
        let has = |wanted| self.open.iter().any(|(_, role, _)| *role == wanted);
        if !has(Role::Hidden) && (!has(Role::Drawn) || has(Role::Source)) {
            self.text += text;
        }
    }

    pub fn heading(&mut self, title: String) {
        self.close("p");
        self.passages.push(Passage::Heading(title));
    }

    pub fn open(&mut self, name: &str) {
        match name {
            "br" if self.depths != [0, 0] => self.text("\n"),
            "br" | "h1" | "h2" | "h3" | "h4" | "h5" | "h6" | "pre" | "blockquote" => {
                self.close("p")
            }
            _ => self.close(name),
        }
        if let Some(kind) = ["pre", "blockquote"].iter().position(|it| *it == name) {
            self.depths[kind] += 1;
        }
    }

    pub fn close(&mut self, name: &str) {
        let is_heading = matches!(name, "h1" | "h2" | "h3" | "h4" | "h5" | "h6");
        let kind = ["pre", "blockquote"].iter().position(|it| *it == name);
        if !is_heading && kind.is_none() && !BLOCKS.split(' ').any(|block| block == name) {
            return;
        }
        if let Some(kind) = kind {
            self.depths[kind] = self.depths[kind].saturating_sub(1);
        }
        if self.depths != [0, 0] {
            let is_mid_line = !self.text.is_empty() && !self.text.ends_with('\n');
            return self.text(if is_mid_line { "\n" } else { "" });
        }
        let text = std::mem::take(&mut self.text);
        let words = || text.split_whitespace().collect::<Vec<_>>().join(" ");
        self.passages.extend((!text.trim().is_empty()).then(|| match kind {
            Some(_) => Passage::Lines(text.trim_start_matches('\n').to_owned()),
            None if is_heading => Passage::Heading(words()),
            None => Passage::Text(words()),
        }));
    }

    pub fn finish(mut self) -> Vec<Passage> {
        self.depths = [0, 0];
        self.close("p");
        self.passages
    }
}
