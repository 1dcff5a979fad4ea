//! Calls in C and C++. They are compiled at the end of the author's source, so they see all that it
//! declares.

use std::path::PathBuf;

use super::{Entry, split_statements};
use crate::engine::program::Sources;
use crate::input::call::{Call, Value};

/// No warning about such a file may fail a course's strict build.
const NO_WARNINGS: &str = "#pragma GCC system_header\n";
const HEADER: &str = include_str!("harness.h");

pub(super) fn add_calls(sources: &mut Sources, calls: &[Call], host: PathBuf) -> Entry {
    let is_cpp = sources.language.extensions.iter().any(|it| it == "cpp");
    let beside = |name: &str| host.with_file_name(name);
    // Contestants redefine `int`.
    let (push, pop) = ("#pragma push_macro(\"int\")\n#undef int\n", "#pragma pop_macro(\"int\")\n");
    let templates = if is_cpp { include_str!("harness.hpp") } else { "" };
    let header = [NO_WARNINGS, push, HEADER, templates, pop].concat();
    sources.add_harness_file(beside("grader_harness.h"), header);
    let runtime = [NO_WARNINGS, HEADER, include_str!("harness.c")].concat();
    sources.add_harness_file(beside("grader_harness.inc"), runtime);
    let unit = beside(if is_cpp { "grader_harness.cpp" } else { "grader_harness.c" });
    sources.add_harness_file(unit.clone(), "#include \"grader_harness.inc\"\n");
    sources.files.insert(beside("grader_calls.h"), source_of(calls, is_cpp).into_bytes());
    sources.given.push(beside("grader_calls.h"));
    // The variables of the other sources then get their values before the call.
    sources.units.retain(|other| *other != host);
    sources.units.extend([unit, host.clone()]);
    sources.fitting.epilogue = Some((host, "\n#include \"grader_calls.h\"\n"));
    Entry::Constructor
}

fn source_of(calls: &[Call], is_cpp: bool) -> String {
    let mut text = format!("{NO_WARNINGS}#include \"grader_harness.h\"\n");
    text += "static void grader_call(struct grader_value *grader_values) {\n";
    for (number, call) in calls.iter().enumerate() {
        let code = call.spelled(|index, value| argument(index + 1, value, is_cpp));
        let (statements, last) = split_statements(&code);
        text += &format!(
            "if (grader_values->integer == {number}) {{ {statements}\n\
             GRADER_RESULT(({last}));\ngrader_finish(); }}\n"
        );
    }
    text + "}\nGRADER_START(grader_call)\n"
}

/// An expression of the type of `value`, which gives the argument at `index` of the request.
fn argument(index: usize, value: &Value, is_cpp: bool) -> String {
    let given = format!("grader_values[{index}]");
    let like = |model: &str, field: &str| format!("(__typeof__({model})){given}.{field}");
    match value {
        Value::Integer(number, "") if i32::try_from(*number).is_err() => like("0LL", "integer"),
        Value::Integer(_, suffix) => like(&format!("0{suffix}"), "integer"),
        Value::Real(_, suffix) => like(&format!("0.0{suffix}"), "real"),
        Value::Text(text, '\'') if text.len() == 1 => format!("(char){given}.integer"),
        Value::Text(..) => format!("{given}.text"),
        Value::Items(form, _) if let Some((element, _)) = array_type(&form.open) => {
            let is_real = element.contains("double") || element.contains("float");
            let kind = if element.contains('*') {
                's'
            } else if is_real {
                'd'
            } else {
                'i'
            };
            format!("({element} *)grader_array(&{given}, sizeof({element}), '{kind}')")
        }
        Value::Items(form, _) if is_cpp && form.open.len() == 1 => {
            format!("(grader_argument{{{given}}})")
        }
        Value::Items(form, _) if is_cpp => {
            format!("grader_like({}{}, {given})", form.open, form.close)
        }
        // The compiler then says that this is not C.
        Value::Items(form, _) => format!("{}0{}", form.open, form.close),
        _ => format!("({given}.integer != 0)"),
    }
}

/// Splits `(int[]){` after the type of its elements.
fn array_type(open: &str) -> Option<(&str, &str)> {
    open.strip_prefix('(')?.split_once('[')
}
