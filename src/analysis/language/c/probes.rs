//! Probes for C and C++. None adds a line, so that the compiler's line numbers stay true.

use tree_sitter::Node;

use super::host::{Host, HostKind, is_plain_code};
use super::reads::reading_expression;
use crate::analysis::syntax::{
    Printers, Role, Sites, SourceFile, Variable, Variables, Wrap, ancestors, children,
    deciding_variables, descendants, field, line_of,
};

/// As many as `runtime.c` keeps.
const MAX_VALUES: usize = 8;
/// Without the words `int` and `double`, which contestants like to redefine.
const DECLARATIONS: &str = "extern unsigned grader_edit; void grader_step(unsigned); \
    void grader_round(unsigned, __typeof__(0.0)); void grader_printed(unsigned); \
    void grader_fill(void *, unsigned); void grader_read(unsigned, void *, unsigned); \
    void grader_scanned(unsigned, signed, signed); \
    __typeof__(0LL) grader_narrowed(unsigned, __typeof__(0LL)); \
    void grader_value(unsigned, const char *, __typeof__(0.0L));";

/// They go late, just before the first probe's function: any earlier, they would keep a
/// precompiled header from being used.
pub(super) fn declarations(file: &SourceFile, first_probe: usize, is_cpp: bool) -> Option<Wrap> {
    let probed = file.root().descendant_for_byte_range(first_probe, first_probe)?;
    let outermost = ancestors(probed).filter(|outer| outer.parent().is_some()).last()?;
    let mut text = match is_cpp {
        true => format!("extern \"C\" {{ {DECLARATIONS} }} "),
        false => format!("{DECLARATIONS} "),
    };
    if outermost.kind().starts_with("preproc") {
        text += &format!("\n#line {}\n", line_of(outermost));
    }
    Some(Wrap::new(outermost.byte_range(), text, ""))
}

struct Prober<'a> {
    file: &'a SourceFile,
    variables: &'a Variables<'a>,
    printers: Printers<'a>,
    sites: &'a mut Sites,
    wraps: Vec<Wrap>,
}

pub(super) fn wraps(file: &SourceFile, sites: &mut Sites) -> Vec<Wrap> {
    let variables = &Variables::of(file);
    let mut prober =
        Prober { file, variables, printers: Printers::of(file), sites, wraps: Vec::new() };
    // C++ forbids jumping past an initial value.
    let has_jumps = descendants(file.root()).any(|node| node.kind() == "goto_statement");
    let is_watched = |variable: &&Variable| {
        variable.is_uninitialised
            && variable.is_number()
            && !(has_jumps && file.facts().has_references)
            && variable.declaration.parent().is_some_and(|outer| outer.kind() != "case_statement")
            && is_plain_code(file, variable.declaration)
    };
    for node in descendants(file.root()) {
        if is_statement(node) && is_plain_code(file, node) {
            prober.statement(node);
        } else if let Some(variable) = variables.used_by(node).filter(is_watched) {
            prober.read(node, variable);
        }
    }
    for Variable { name, node, .. } in variables.all().filter(is_watched) {
        let value = format!(" = (grader_fill((void *)&{name}, sizeof {name}), {name})");
        prober.wraps.push(Wrap::new(node.byte_range(), "", value));
    }
    prober.wraps
}

fn is_statement(node: Node) -> bool {
    match node.kind() {
        "compound_statement" | "case_statement" | "labeled_statement" | "init_statement" => false,
        "declaration" => node.parent().is_some_and(|outer| outer.kind() == "compound_statement"),
        kind => {
            (kind.ends_with("_statement") || kind == "for_range_loop")
                && node.parent().is_some_and(|outer| outer.kind() != "init_statement")
        }
    }
}

impl Prober<'_> {
    fn statement(&mut self, node: Node) {
        let is_simple = node.kind() == "expression_statement";
        let prints = is_simple && self.printers.is_used_in(node);
        let site = self.sites.add(self.file, node, Role::Statement { prints });
        let (mut before, mut after) = (format!("grader_step({site}); "), String::new());
        if prints {
            let flush =
                if self.printers.is_stream_used_in(node) { "std::cout.flush(); " } else { "" };
            before += &format!("{flush}grader_printed(0); ");
            after += &format!(" {flush}grader_printed({site});");
        }
        if node.parent().is_some_and(|outer| outer.kind() != "compound_statement") {
            (before, after) = (format!("{{ {before}"), format!("{after} }}"));
        }
        self.wraps.push(Wrap::new(node.byte_range(), before, after));
        match node.kind() {
            "while_statement" | "do_statement" | "for_statement" | "for_range_loop" => {
                self.round(node, site)
            }
            "expression_statement" => self.scan(node),
            _ => {}
        }
    }

    fn round(&mut self, whole: Node, entry: usize) {
        let Some(body) = field(whole, "body") else { return };
        let deciding = deciding_variables(self.file, self.variables, whole).unwrap_or_default();
        // Odd weights keep the changes of two variables from cancelling out.
        let state: String = (1..)
            .zip(&deciding)
            .map(|(weight, name)| format!(" + {weight}.618 * {name}"))
            .collect();
        let site = self.sites.add(self.file, whole, Role::Round { entry, deciding });
        self.wraps.push(Wrap::new(
            body.byte_range(),
            format!("{{ grader_round({site}, 0{state}); "),
            " }",
        ));
    }

    fn scan(&mut self, statement: Node) {
        let call = statement
            .named_child(0)
            .filter(|call| self.file.field_text(*call, "function") == "scanf");
        let Some((call, arguments)) = call.and_then(|call| Some((call, field(call, "arguments")?)))
        else {
            return;
        };
        let target = |node: Node| self.file.text(node).trim_start_matches(['&', ' ']).to_owned();
        let targets: Vec<_> = children(arguments).into_iter().skip(1).map(target).collect();
        let format =
            arguments.named_child(0).map(|format| self.file.text(format)).unwrap_or_default();
        let wanted = targets.len() - format.matches("%n").count().min(targets.len());
        let site = self.sites.add(self.file, call, Role::Scan { wanted, targets });
        self.wraps.push(Wrap::new(
            call.byte_range(),
            format!("grader_scanned({site}, {wanted}, "),
            ")",
        ));
    }

    fn read(&mut self, node: Node, Variable { name, node: declared, .. }: &Variable) {
        let Some(expression) =
            reading_expression(self.file, node).filter(|_| is_plain_code(self.file, node))
        else {
            return;
        };
        let role = Role::Read { name: name.clone(), declared_on: line_of(*declared) };
        let site = self.sites.add(self.file, node, role);
        let check = format!("(grader_read({site}, (void *)&{name}, sizeof {name}), ");
        self.wraps.push(Wrap::new(expression.byte_range(), check, ")"));
    }
}

/// Notes the numbers that `line` reads, both before it starts and as it reads them.
pub(super) fn value_wraps(file: &SourceFile, line: usize) -> Vec<Wrap> {
    let variables = Variables::of(file);
    let (mut names, mut outer, mut inner) = (Vec::new(), Vec::new(), Vec::new());
    for node in descendants(file.root()).filter(|node| line_of(*node) == line) {
        let Some(Variable { name, .. }) = variables.used_by(node).filter(|used| used.is_number())
        else {
            continue;
        };
        let (Some(expression), Some(host)) = (reading_expression(file, node), Host::of(file, node))
        else {
            continue;
        };
        let slot = names.iter().position(|known| *known == name).unwrap_or(names.len());
        if slot == MAX_VALUES {
            continue;
        } else if slot == names.len() {
            names.push(name);
        }
        let note = format!("grader_value({slot}, \"{name}\", {name})");
        outer.push(match host.kind {
            HostKind::Statement => Wrap::new(host.node.byte_range(), format!("{{ {note}; "), " }"),
            _ => Wrap::new(host.node.byte_range(), format!("({note}, "), ")"),
        });
        inner.push(Wrap::new(expression.byte_range(), format!("({note}, "), ")"));
    }
    outer.extend(inner);
    outer
}
