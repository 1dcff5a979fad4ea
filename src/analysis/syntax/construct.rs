//! What languages have in common, under names that belong to no grammar.

/// What a node of a tree is. Each language says which of its grammar's nodes are which.
///
/// Parts that the grammars name alike are found by those names: `left`, `operator` and `right` of
/// an operation; `condition`, `update`, `body` and `alternative` of a statement; `arguments` of a
/// call; `type` of a declaration; and `name` and `value` of a macro.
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
    /// As in `a ? b : c`.
    Conditional,
    Cast,
    /// A tuple or a list that is written out.
    List,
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
    /// The definition of a function or a method.
    Function,
    /// It holds methods, as a class does.
    Class,
    Block,
    ExpressionStatement,
    If,
    For,
    While,
    Return,
    Try,
    Break,
    Continue,
    OtherStatement,
    Other,
}

impl Construct {
    pub fn is_statement(self) -> bool {
        use Construct::*;
        matches!(self, Block | ExpressionStatement | If | For | While | Try | OtherStatement)
            || matches!(self, Break | Continue | Return)
    }
}
