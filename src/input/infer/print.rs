//! Prints a draft in the input language, with one claim chosen for each slot.

use super::slot::{Level, Reading, Slot};
use super::tree::{Field, Item, Length, Opening, Range, Statement, Values};

/// Comments do not start to the left of this column.
const COMMENT_COLUMN: usize = 40;

#[derive(Default)]
struct Printer<'a> {
    text: String,
    reading: Option<Reading>,
    has_comments: bool,
    /// The slots of the line that is being printed.
    slots: Vec<&'a Slot>,
}

/// Without a `reading`, each slot prints the claim that it has marked as chosen.
pub(super) fn print(all: &[Statement], reading: Option<Reading>, has_comments: bool) -> String {
    let mut printer = Printer { reading, has_comments, ..Default::default() };
    all.iter().for_each(|statement| printer.statement(statement, ""));
    printer.text
}

impl<'a> Printer<'a> {
    fn statement(&mut self, statement: &'a Statement, indent: &str) {
        match statement {
            Statement::Line { items, conditions } => {
                let items: Vec<_> = items.iter().map(|item| self.item(item)).collect();
                let conditions = self.optional(" where ", conditions);
                self.line(&format!("{indent}{}{conditions}", items.join(", ")));
            }
            Statement::Block { opening, body } => {
                let opening = match opening {
                    Opening::OneOf => "one of".to_owned(),
                    Opening::Loop { keyword, count, ending } => {
                        format!("{keyword} {}{ending}", self.length(count))
                    }
                };
                self.line(&format!("{indent}{opening} {{"));
                body.iter().for_each(|inner| self.statement(inner, &format!("{indent}  ")));
                self.line(&format!("{indent}}}"));
            }
        }
    }

    fn line(&mut self, line: &str) {
        let slots = std::mem::take(&mut self.slots);
        self.text += &match self.has_comments.then(|| doubts(&slots)).flatten() {
            Some(comment) => format!("{line:COMMENT_COLUMN$}  # {comment}\n"),
            None => format!("{line}\n"),
        };
    }

    fn item(&mut self, item: &'a Item) -> String {
        match item {
            Item::Literal(word) => word.clone(),
            Item::Field(field) => self.field(field),
            Item::Inline(count, it) => format!("repeat {count} inline {{ {} }}", self.item(it)),
        }
    }

    fn field(&mut self, Field { names, lengths, values, options }: &'a Field) -> String {
        let lengths: String = lengths.iter().map(|it| format!("[{}]", self.length(it))).collect();
        let values = match values {
            Values::Numbers(range) => self.range(range),
            Values::Polygon(count, range) => format!("polygon({count}, {})", self.range(range)),
            Values::Other(slot) => self.slot(slot),
        };
        format!("{}{lengths}: {values}{}", names.join(" "), self.optional(" ", options))
    }

    fn length(&mut self, length: &'a Length) -> String {
        match length {
            Length::Given(expression) => expression.clone(),
            Length::Free(range) => self.range(range),
        }
    }

    fn range(&mut self, Range { low, high, decimals }: &'a Range) -> String {
        let range = format!("{}..{}", self.slot(low), self.slot(high));
        if *decimals > 0 { format!("{range} decimals {decimals}") } else { range }
    }

    /// Prints `prefix` and the claim of each slot that claims something.
    fn optional(&mut self, prefix: &str, slots: &'a [Slot]) -> String {
        let claims = slots.iter().map(|slot| self.slot(slot)).filter(|text| !text.is_empty());
        claims.map(|text| format!("{prefix}{text}")).collect()
    }

    fn slot(&mut self, slot: &'a Slot) -> String {
        self.slots.push(slot);
        slot.claims[self.reading.map_or(slot.chosen, |reading| slot.at(reading))].term.to_string()
    }
}

fn doubts(slots: &[&Slot]) -> Option<String> {
    let (mut kept, mut left_out) = (Vec::new(), Vec::new());
    for slot in slots {
        let (narrowest, made) = (&slot.claims[0], &slot.claims[slot.at(Level::Likely)]);
        // A property that is kept only at the sizes seen is too likely to be chance to mention.
        if narrowest.until == Level::Smaller && narrowest.term != made.term {
            left_out.extend(narrowest.property.as_deref().filter(|words| !words.is_empty()));
        }
        if made.until < Level::Huge {
            kept.extend(made.property.as_deref());
        }
    }
    let parts = [("doubtful", kept), ("true here, but perhaps by chance", left_out)];
    let parts = parts.into_iter().filter(|(_, properties)| !properties.is_empty());
    parts
        .map(|(title, properties)| format!("{title}: {}", properties.join(", ")))
        .reduce(|first, second| format!("{first}; {second}"))
}
