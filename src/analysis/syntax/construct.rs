//! What languages have in common, under names that belong to no grammar.

/// What a node of a tree is. Each language says which of its grammar's nodes are which.
///
/// The parts of a construct are found by the field names that tree-sitter's grammars share:
/// `left`, `operator`, `right`, `argument`, `function`, `condition`, `body` and `alternative`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Construct {
    Name,
    Number,
    Character,
    Boolean,
    Text,
    /// As in `a[i]`.
    Element,
    /// As in `a.b`.
    Member,
    /// As in `1:n`.
    Slice,
    Call,
    Arguments,
    Allocation,
    Parentheses,
    Unary,
    Binary,
    Assignment,
    /// As in `i++`.
    Increment,
    /// A declared name with its first value.
    Initialisation,
    /// It gives names new values in some other way, as a pattern does.
    Binding,
    /// The part of a declaration that holds an array's length.
    ArrayDeclarator,
    Macro,
    Block,
    ExpressionStatement,
    If,
    For,
    Try,
    Break,
    Continue,
    OtherStatement,
    Other,
}

impl Construct {
    pub fn is_statement(self) -> bool {
        use Construct::*;
        matches!(self, ExpressionStatement | If | For | Try | Break | Continue | OtherStatement)
    }
}
