//! Splits a passage into words, names, numbers and signs, however its formulas are written.

use std::sync::LazyLock;

use regex_lite::{Captures, Regex};
use unicode_normalization::UnicodeNormalization;

use crate::base::text::{LazyRegex, regex};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Kind {
    /// A word of the prose.
    Word,
    /// A name in a formula.
    Name,
    Number,
    Sign,
    /// Literal text, without its quotation marks.
    Quoted,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Token {
    pub kind: Kind,
    pub text: String,
    /// White space comes before it.
    pub is_spaced: bool,
}

/// Each list of LaTeX commands, and the sign that stands for them. Other commands are kept.
const COMMANDS: &[(&str, &str)] = &[
    ("le leq leqq leqslant", "≤"),
    ("ge geq geqq geqslant", "≥"),
    ("lt", "<"),
    ("gt", ">"),
    ("ne neq", "≠"),
    ("in", "∈"),
    ("times cdot", "*"),
    ("ldots cdots dots dotsc dotsb dotso ddots", "…"),
    ("vdots", "⋮"),
    ("lbrace", "⦃"),
    ("rbrace", "⦄"),
    ("lvert rvert vert mid", "|"),
    ("lfloor", "("),
    ("rfloor", ")"),
    ("bmod mod", "%"),
    ("sum", "∑"),
    ("min", " min"),
    ("max", " max"),
    ("gcd", " gcd"),
    ("ell", "l"),
    ("Rightarrow implies Longrightarrow rightarrow to", "⇒"),
    ("left right big Big bigl bigr displaystyle limits nolimits rm it bf tt", ""),
    ("quad qquad thinspace enspace space", " "),
];

/// Each way to write a thing, and the one way that is kept.
static SPELLINGS: LazyLock<Vec<(Regex, &str)>> = LazyLock::new(|| {
    let spellings = [
        (r"\$+|\\[()\[\]]", "$$"),
        (r"(\d)\$ +\$(\d{3})\b", "$1 $2"),
        (r"\\color\{\w+\}\{((?:[^{}]|\{[^{}]*\})*)\}", "$1"),
        (r"\\not\s*=|!=", "≠"),
        (r"(\b[01]\$?|_\{?i\}?\$?)['’]s\b", "$1"),
        (r"\\[hv](?:space|phantom)\*?\{[^}]*\}|\\phantom\{[^}]*\}|\\[,;:! ]|~|\\\\", " "),
        (r"\\?\\\{", "⦃"),
        (r"\\?\\\}", "⦄"),
        (r"\\([_#%&])", "$1"),
        (r"\\(?:texttt|mathtt)\s*\{([^{}]*)\}", "`$1`"),
        (r"\\(?:text\w*|math\w+)\s*\{\s*((?:and|or|if|for)\b[^{}]*|[^{}]* [^{}]+)\}", "$$ $1 $$"),
        (r"\\(?:text\w*|math\w+|operatorname|boldsymbol|bm)\s*\{([^{}]*)\}", "{$1}"),
        (r"\{(min|max|gcd)\}", " $1"),
        (r"<=|=<|≦|⩽", "≤"),
        (r"((?:≤|\\leq?|<)\s*[1-9]\d{0,2}) +(\d{3})\b", "$1,$2"),
        (r">=|≧|⩾", "≥"),
        (r"[×·⋅∗]", "*"),
        (r"\.\s?\.\s?\.+|⋯|\*\*\*", "…"),
        (r"−", "-"),
        (r"–", "—"),
        (r"\{,\}", ","),
        (r#"["'“‘«]\s*\$?(`[^`]*`)\$?\s*["'”’»]"#, "$1"),
        (r#""([^"]{1,60})"|“([^”]{1,60})”|«([^»]{1,60})»|\B['‘]([^'’]{1,12})['’]\B"#, "`$1$2$3$4`"),
        (r"(?i)\bi\.\s?e\.,?", "that is"),
        (r"(?i)\be\.\s?g\.,?", "for example"),
        (r"\$[^$]{1,12}\$\s*-?\s*th\b|\$\w\^\{?\{?th\}?\}?\$|\b[ijk]\s?-?\s?th\b", "ith"),
    ];
    spellings.into_iter().map(|(pattern, new)| (regex(pattern), new)).collect()
});
static COMMAND: LazyRegex = LazyRegex::new(r"\\([A-Za-z]+)");
static RAISED: LazyRegex = LazyRegex::new(r"[⁰¹²³⁴-⁹⁻]+|[₀-₉ᵢⱼₙₘₖ]+");
static THOUSANDS: LazyRegex =
    LazyRegex::new(r"(^|[^\w^.]\s*)([1-9]\d{0,2}(?:(?:,| +)\d00\b|,\d{3}\b)(?:(?:,| +)\d{3}\b)*)");
static TOKEN: LazyRegex = LazyRegex::new(concat!(
    r"`[^`]*`|\d+(?:\.\d+)?(?:[eE]\+?\d\d?\b)?|\\?[A-Za-z]+(?:['’-][a-z]{2,}|['’][st]\b)*",
    r"|[\x{3040}-\x{9fff}]+|\S"
));

/// The text with one spelling for each sign.
pub(super) fn normalized(text: &str) -> String {
    let text = RAISED.replace_all(text, |found: &Captures| {
        let is_raised = found[0].starts_with(|it| "⁰¹²³⁴⁵⁶⁷⁸⁹⁻".contains(it));
        format!("{}{{{}}}", if is_raised { '^' } else { '_' }, found[0].nfkc())
    });
    let mut text: String = text.nfkc().filter(|it| *it != '\u{200b}').collect();
    for (pattern, new) in &*SPELLINGS {
        text = pattern.replace_all(&text, *new).into_owned();
    }
    let text = COMMAND.replace_all(&text, |found: &Captures| {
        let known = COMMANDS.iter().find(|(names, _)| names.split(' ').any(|it| it == &found[1]));
        known.map_or(found[0].to_owned(), |(_, sign)| (*sign).to_owned())
    });
    let without_gaps = |it: &Captures| format!("{}{}", &it[1], it[2].replace([',', ' '], ""));
    THOUSANDS.replace_all(&text, without_gaps).into_owned()
}

pub(crate) fn tokens(text: &str) -> Vec<Token> {
    tokens_of_normalized(&normalized(text))
}

pub(super) fn tokens_of_normalized(text: &str) -> Vec<Token> {
    let (mut tokens, mut is_formula, mut end, mut is_spaced) =
        (Vec::<Token>::new(), false, 0, false);
    for found in TOKEN.find_iter(text) {
        is_spaced |= found.start() > std::mem::replace(&mut end, found.end());
        let (mut word, first) = (found.as_str(), found.as_str().chars().next().unwrap_or(' '));
        let is_subscript = tokens.last().is_some_and(|last| last.is("_") || last.is("^"));
        let mut push = |kind, text: &str| {
            tokens.push(Token {
                kind,
                text: text.to_owned(),
                is_spaced: std::mem::take(&mut is_spaced),
            })
        };
        match first {
            '$' => is_formula = !is_formula,
            '`' if word.len() > 1 => push(Kind::Quoted, &word[1..word.len() - 1]),
            '0'..='9' => push(Kind::Number, word),
            '\\' if word.len() > 1 => push(Kind::Name, word),
            _ if first.is_ascii_alphabetic() && is_formula && !["and", "or"].contains(&word) => {
                // In `A_iB_i`, only one letter is the subscript.
                if is_subscript && word.len() > 1 && text[end..].starts_with('_') {
                    push(Kind::Name, &word[..1]);
                    word = &word[1..];
                }
                for (index, part) in word.split('-').enumerate() {
                    if index > 0 {
                        push(Kind::Sign, "-");
                    }
                    push(Kind::Name, part);
                }
            }
            _ if first.is_alphabetic() => {
                push(if is_subscript { Kind::Name } else { Kind::Word }, word)
            }
            _ => push(Kind::Sign, word),
        }
    }
    with_bare_names(tokens)
}

/// Finds the names in formulas that are not marked as such, as in `1 <= a, b <= 10` or `x1`.
fn with_bare_names(old: Vec<Token>) -> Vec<Token> {
    static INDEXED: LazyRegex = LazyRegex::new(r"^(?:[a-gk-oq-z][ij]|pi|[b-hj-np-z]n)$");
    let mut new: Vec<Token> = Vec::new();
    for (index, token) in old.iter().enumerate() {
        let (word, next) = (token.text.as_str(), old.get(index + 1));
        let is_beside = |signs: &str| {
            [new.last(), next]
                .into_iter()
                .flatten()
                .any(|it| it.kind == Kind::Sign && signs.contains(&it.text))
        };
        let has_index =
            next.is_some_and(|it| !it.is_spaced && it.kind == Kind::Number && word.len() <= 2);
        let ends_list = word.len() == 2 && new.iter().rev().take(2).any(|it| it.is("…"));
        let is_article = ["a", "A", "I"].contains(&word)
            && next.is_some_and(|it| it.kind != Kind::Sign && it.text != "and" && it.text != "is");
        let sign = |text: &str| Token { kind: Kind::Sign, text: text.to_owned(), is_spaced: false };
        let name =
            |text: &str, is_spaced| Token { kind: Kind::Name, text: text.to_owned(), is_spaced };
        if token.kind != Kind::Word || !word.is_ascii() {
            new.push(token.clone());
        } else if has_index {
            new.extend([name(word, token.is_spaced), sign("_")]);
        } else if INDEXED.is_match(word) || ends_list {
            new.extend([name(&word[..1], token.is_spaced), sign("_"), name(&word[1..], false)]);
        } else if (word.len() == 1 && !is_article)
            || (is_beside("_≤≥<>≠=^") && !["and", "or", "if", "for"].contains(&word))
            || (["min", "max", "gcd"].contains(&word) && next.is_some_and(|it| it.is("(")))
        {
            new.push(name(word, token.is_spaced));
        } else {
            new.push(token.clone());
        }
    }
    new
}

impl Token {
    pub fn is(&self, sign: &str) -> bool {
        self.kind == Kind::Sign && self.text == sign
    }
}
