//! Reading a value that is written as a literal of Python, Java, C, C++ or JavaScript.

use std::sync::Arc;

use super::value::{Form, Kind, Value, last_name};
use crate::base::text::LazyRegex;

const MAX_DEPTH: usize = 200;
const NOTHINGS: [&str; 5] = ["None", "null", "nullptr", "NULL", "undefined"];
const BOOLEANS: [&str; 4] = ["True", "False", "true", "false"];
const INTEGER_SUFFIXES: [&str; 12] =
    ["ULL", "ull", "UL", "ul", "LL", "ll", "U", "u", "L", "l", "n", ""];
const REAL_SUFFIXES: [&str; 5] = ["", "f", "F", "d", "D"];

/// The collections that are made from another one, as in `set([1])`.
const COLLECTIONS: [(Kind, &str); 4] = [
    (Kind::List, "list deque vector ArrayList LinkedList ArrayDeque"),
    (Kind::Tuple, "tuple"),
    (Kind::Set, "set frozenset multiset unordered_set Set HashSet TreeSet LinkedHashSet"),
    (Kind::Map, "dict Counter OrderedDict map unordered_map Map HashMap TreeMap LinkedHashMap"),
];

static NAME: LazyRegex =
    LazyRegex::new(r"^(?:new\s+)?[A-Za-z_]\w*(?:(?:\.|::)\w+)*(?:<[\w\s,:<>\[\]*]*>)?(?:\s*\[\])*");
/// The type of one of C's compound literals, if it is an array of numbers or texts.
static ARRAY_TYPE: LazyRegex = LazyRegex::new(concat!(
    r"^\(\s*(?:(?:const|unsigned|signed|char|short|int|long|float|double|bool|size_t)\b\s*)+",
    r"\*?\s*\[\]\s*\)"
));
static FIELD_NAME: LazyRegex = LazyRegex::new(r"^\s*\w+\s*=[^=>]");

pub(super) struct Scanner<'a> {
    source: &'a str,
    pub at: usize,
    depth: usize,
}

impl Value {
    /// `None` unless all of `text` is one literal.
    pub fn parse(text: &str) -> Option<Self> {
        let mut scanner = Scanner::new(text, 0);
        scanner.value().filter(|_| scanner.rest().trim().is_empty())
    }
}

impl<'a> Scanner<'a> {
    pub fn new(source: &'a str, at: usize) -> Self {
        Self { source, at, depth: 0 }
    }

    pub fn rest(&self) -> &'a str {
        &self.source[self.at..]
    }

    pub fn skip_spaces(&mut self) {
        self.at = self.source.len() - self.rest().trim_start().len();
    }

    /// Passes over the `key=` of a keyword argument or a field.
    pub fn skip_field_name(&mut self) {
        if let Some(found) = FIELD_NAME.find(self.rest()) {
            self.at += found.as_str().find('=').unwrap_or_default() + 1;
        }
    }

    fn take(&mut self, sign: char) -> bool {
        self.skip_spaces();
        let is_next = self.rest().starts_with(sign);
        self.at += usize::from(is_next);
        is_next
    }

    pub fn value(&mut self) -> Option<Value> {
        self.skip_spaces();
        self.depth += 1;
        let value = match self.rest().chars().next().filter(|_| self.depth <= MAX_DEPTH)? {
            '"' | '\'' => self.text(),
            '[' => Some(Form::new(Kind::List, "[", "]").around(self.items('[', ']')?)),
            '{' => self.braces(),
            '(' => self.parentheses(),
            '-' | '+' | '.' | '0'..='9' => self.number(),
            _ => self.named(),
        };
        self.depth -= 1;
        value
    }

    fn items(&mut self, open: char, close: char) -> Option<Vec<Value>> {
        let mut items = self.take(open).then(Vec::new)?;
        while !self.take(close) {
            if open == '(' {
                self.skip_field_name();
            }
            let mut item = self.value()?;
            if open == '{' && self.take(':') {
                let form = Form { separator: ": ", ..Form::new(Kind::Pair, "", "") };
                let key = if let Value::Word(name) = item { bare_key(name) } else { item };
                item = form.around(vec![key, self.value()?]);
            }
            items.push(item);
            if !self.take(',') {
                return self.take(close).then_some(items);
            }
        }
        Some(items)
    }

    fn braces(&mut self) -> Option<Value> {
        let items = self.items('{', '}')?;
        let is_pair = |item: &Value| matches!(item, Value::Items(it, _) if it.kind == Kind::Pair);
        let kind = if items.iter().all(is_pair) { Kind::Map } else { Kind::Set };
        Some(Form { stays_empty: items.is_empty(), ..Form::new(kind, "{", "}") }.around(items))
    }

    fn parentheses(&mut self) -> Option<Value> {
        if let Some(found) = ARRAY_TYPE.find(self.rest()) {
            self.at += found.end();
            let form = Form::new(Kind::List, &format!("{}{{", found.as_str()), "}");
            return Some(form.around(self.items('{', '}')?));
        }
        let mut items = self.items('(', ')')?;
        if items.len() == 1 && !self.source[..self.at - 1].trim_end().ends_with(',') {
            return items.pop();
        }
        Some(Form::new(Kind::Tuple, "(", ")").around(items))
    }

    fn number(&mut self) -> Option<Value> {
        let rest = self.rest().as_bytes();
        let goes_on = |place: &usize| match rest[*place] {
            b'-' | b'+' => matches!(rest[place - 1], b'e' | b'E'),
            byte => byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'.'),
        };
        let length = 1 + (1..rest.len()).take_while(goes_on).count();
        let word = self.rest()[..length].replace('_', "");
        self.at += length;
        integer(&word).or_else(|| real(&word))
    }

    pub fn text(&mut self) -> Option<Value> {
        let mut letters = self.rest().chars();
        let (quote, mut units) = (letters.next()?, Vec::new());
        loop {
            let code = match letters.next()? {
                letter if letter == quote => break,
                '\\' => escaped(&mut letters)?,
                letter => letter as u32,
            };
            // Java and JavaScript write one character as two escapes.
            match char::from_u32(code) {
                Some(letter) => units.extend_from_slice(letter.encode_utf16(&mut [0; 2])),
                None => units.push(u16::try_from(code).ok()?),
            }
        }
        self.at = self.source.len() - letters.as_str().len();
        Some(Value::Text(String::from_utf16_lossy(&units), quote))
    }

    fn named(&mut self) -> Option<Value> {
        let name = NAME.find(self.rest())?.as_str();
        self.at += name.len();
        let among = |words: &[&'static str]| words.iter().copied().find(|word| *word == name);
        let keyword = among(&NOTHINGS).map(Value::Nothing).or(among(&BOOLEANS).map(Value::Boolean));
        match self.rest().trim_start().chars().next() {
            _ if keyword.is_some() => keyword,
            Some('{') => Some(typed_braces(name, self.items('{', '}')?)),
            Some('(') => constructed(name, self.items('(', ')')?),
            Some('"' | '\'') if name == "b" => {
                Some(Form::new(Kind::Object, "b", "").around(vec![self.value()?]))
            }
            _ => Some(real(last_name(name)).unwrap_or_else(|| Value::Word(name.to_owned()))),
        }
    }
}

/// A key of a JavaScript object needs no quotation marks. An enum's constant has a dot.
fn bare_key(name: String) -> Value {
    let is_name = !name.contains('.') && name.starts_with(|it: char| !it.is_ascii_digit());
    if is_name { Value::Text(name, '"') } else { Value::Word(name) }
}

fn integer(word: &str) -> Option<Value> {
    let (number, suffix) =
        INTEGER_SUFFIXES.iter().find_map(|suffix| Some((word.strip_suffix(suffix)?, *suffix)))?;
    let digits = number.strip_prefix(['-', '+']).unwrap_or(number);
    let sign = if number.starts_with('-') { -1 } else { 1 };
    if let Some(hexadecimal) = digits.strip_prefix("0x") {
        return Some(Value::Integer(sign * i128::from_str_radix(hexadecimal, 16).ok()?, suffix));
    }
    // A leading zero means an octal number in some of the languages.
    let is_decimal = digits.bytes().all(|it| it.is_ascii_digit())
        && (digits == "0" || digits.starts_with(|it| it != '0'));
    is_decimal.then(|| match number.parse() {
        Ok(value) => Value::Integer(value, suffix),
        Err(_) => Value::Word(number.to_owned()),
    })
}

fn real(word: &str) -> Option<Value> {
    let number = |suffix: &&'static str| Some((word.strip_suffix(suffix)?.parse().ok()?, *suffix));
    let (number, suffix) = REAL_SUFFIXES.iter().find_map(number)?;
    let is_octal = word.trim_start_matches(['-', '+']).bytes().all(|it| it.is_ascii_digit());
    (!is_octal).then_some(Value::Real(number, suffix))
}

/// The code of the character that an escape stands for. An unknown escape keeps its backslash.
fn escaped(letters: &mut std::str::Chars) -> Option<u32> {
    let rest = letters.as_str();
    let mut number = |start: usize, length: usize, radix| {
        *letters = rest.get(start + length..)?.chars();
        u32::from_str_radix(rest.get(start..start + length)?, radix).ok()
    };
    match rest.chars().next()? {
        'x' => number(1, 2, 16),
        'u' => number(1, 4, 16),
        'U' => number(1, 8, 16),
        '0'..='7' => number(0, rest.chars().take(3).take_while(|it| it.is_digit(8)).count(), 8),
        letter => match "abtnvfr\\'\"".find(letter) {
            Some(place) => letters.next().map(|_| b"\x07\x08\t\n\x0b\x0c\r\\'\""[place].into()),
            None => Some('\\' as u32),
        },
    }
}

fn kind_of(name: &str) -> Option<Kind> {
    let is_listed = |names: &str| names.split(' ').any(|known| known == last_name(name));
    COLLECTIONS.iter().find(|(_, names)| is_listed(names)).map(|(kind, _)| *kind)
}

/// The items of a map that is written as a list of lists.
fn as_pairs(kind: Kind, items: Vec<Value>) -> Option<Vec<Value>> {
    let pair = |item| match item {
        Value::Items(form, both) if form.kind == Kind::Pair => Some(Value::Items(form, both)),
        Value::Items(form, both) if both.len() == 2 => {
            Some(Form::new(Kind::Pair, &form.open, &form.close).around(both))
        }
        _ => None,
    };
    if kind == Kind::Map { items.into_iter().map(pair).collect() } else { Some(items) }
}

/// Such as `new int[]{1}`, `vector<int>{1}` or `Point{1, 2}`.
fn typed_braces(name: &str, items: Vec<Value>) -> Value {
    let kind = if name.ends_with("[]") { Some(Kind::List) } else { kind_of(name) };
    let known = kind.and_then(|kind| Some((kind, as_pairs(kind, items.clone())?)));
    let (kind, items) = known.unwrap_or((Kind::Object, items));
    Form::new(kind, &format!("{name}{{"), "}").around(items)
}

/// Such as `List.of(1)`, `set([1])`, `float("inf")` or `new Point(1, 2)`.
fn constructed(name: &str, items: Vec<Value>) -> Option<Value> {
    let form = |kind| Form::new(kind, &format!("{name}("), ")");
    Some(match (name.trim_start_matches("java.util."), kind_of(name), &items[..]) {
        ("List.of" | "Arrays.asList", ..) => form(Kind::List).around(items),
        ("Set.of", ..) => form(Kind::Set).around(items),
        ("Map.of", ..) => {
            let pair = Arc::new(Form::new(Kind::Pair, "", ""));
            let pairs = items.chunks(2).map(|both| Value::Items(pair.clone(), both.to_vec()));
            form(Kind::Map).around(pairs.collect())
        }
        ("float", _, [Value::Text(word, _)]) => Value::Real(word.parse().ok()?, ""),
        (_, Some(kind), []) => Form { stays_empty: true, ..form(kind) }.around(items),
        (_, Some(kind), [Value::Items(inner, own)]) if inner.kind != Kind::Object => {
            let (open, close) = (format!("{name}({}", inner.open), format!("{})", inner.close));
            let form = Form { stays_empty: inner.stays_empty, ..Form::new(kind, &open, &close) };
            form.around(as_pairs(kind, own.clone())?)
        }
        _ => form(Kind::Object).around(items),
    })
}
