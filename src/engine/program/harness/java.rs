//! Calls and JUnit tests in Java.

use std::path::{Path, PathBuf};

use bstr::ByteSlice;

use super::{Entry, FOLDER, split_statements};
use crate::base::error::{Result, bail};
use crate::base::files;
use crate::base::model::{Framework, UnitTests};
use crate::base::text::LazyRegex;
use crate::engine::program::Sources;
use crate::engine::program::java::{Method, outline};
use crate::input::call::{Call, Value};

const PACKAGE: &str = "graderharness";
/// Where Debian and Ubuntu install jars.
const SYSTEM_JARS: &str = "/usr/share/java";
/// The names of the jars there that each framework needs, and then of those that tests often use.
const JUNIT_4_JARS: &str = "junit4 hamcrest hamcrest-core assertj-core";
const JUNIT_5_JARS: &str = "junit-platform-launcher junit-platform-engine junit-platform-commons \
    junit-jupiter-api junit-jupiter-engine junit-jupiter-params opentest4j apiguardian-api \
    univocity-parsers hamcrest assertj-core";
/// So many calls share a method, whose size is limited.
const CALLS_IN_METHOD: usize = 100;

/// A call that names no class and no object.
static BARE_CALL: LazyRegex = LazyRegex::new(r#""(?:\\.|[^"\\])*"|(?:\.|new\s)?\s*\b(\w+)\s*\("#);

static PRIVATE_METHOD: LazyRegex = LazyRegex::new(r#"\bprivate(\s[^(){};="/]*\b(\w+)\s*\()"#);

fn add_class(sources: &mut Sources, name: &str, text: &str) {
    let path = Path::new(FOLDER).join(format!("{name}.java"));
    if !sources.files.contains_key(&path) {
        sources.add_harness_file(path.clone(), text);
        sources.units.push(path);
    }
}

pub(super) fn add_junit(sources: &mut Sources, tests: &UnitTests) -> Result<Entry> {
    let (name, text, jars) = match tests.framework {
        Framework::JUnit5 => ("JUnit5", include_str!("java/JUnit5.java"), JUNIT_5_JARS),
        _ => ("JUnit4", include_str!("java/JUnit4.java"), JUNIT_4_JARS),
    };
    let mut libraries = tests.libraries.clone();
    if !libraries.iter().any(|jar| files::name(jar).starts_with("junit")) {
        let mut jars =
            jars.split(' ').map(|name| Path::new(SYSTEM_JARS).join(format!("{name}.jar")));
        let Some(main) = jars.next().filter(|jar| jar.is_file()) else {
            bail!(
                kind = NoToolchain,
                "the tests need {name}, which is not in {SYSTEM_JARS}; install it, or list its \
                 jars in `unit_tests`"
            );
        };
        libraries.extend([main].into_iter().chain(jars.filter(|jar| jar.is_file())));
    }
    sources.fitting.libraries = libraries;
    add_class(sources, "Harness", include_str!("java/Harness.java"));
    add_class(sources, name, text);
    Ok(Entry::Class(format!("{PACKAGE}.{name}")))
}

/// The calls join the package of `host`, so that its classes need not be public.
pub(super) fn add_calls(sources: &mut Sources, calls: &[Call], host: &Path) -> Entry {
    let outline_of = |text: &[u8]| outline(&text.to_str_lossy());
    let own = outline_of(&sources.files[host]);
    let others = sources.own_files().flat_map(|(_, text)| outline_of(text).methods);
    let mut methods: Vec<_> = own.methods.into_iter().chain(others).collect();
    // Of several methods with one name, a helper class's is the least likely.
    let is_main = |class: &String| own.public_type.as_ref() == Some(class);
    methods.sort_by_key(|it| (!it.is_static, !is_main(&it.class)));
    sources.fitting.opens_private_methods = true;
    let (package, prefix) = match &own.package[..] {
        "" => Default::default(),
        name => (format!("package {name};\n"), format!("{name}.")),
    };
    let path: PathBuf = host.with_file_name("GraderCalls.java");
    sources.files.insert(path.clone(), (package + &source_of(calls, &methods)).into_bytes());
    sources.given.push(path.clone());
    sources.units.push(path);
    add_class(sources, "Harness", include_str!("java/Harness.java"));
    add_class(sources, "Calls", include_str!("java/Calls.java"));
    Entry::Class(format!("{prefix}GraderCalls"))
}

/// Students often make a function private. `calls` must reach it all the same.
pub(super) fn without_private(source: &[u8], calls: &[Call]) -> Vec<u8> {
    let Ok(text) = str::from_utf8(source) else { return source.to_vec() };
    let opened = |found: &regex_lite::Captures| {
        let is_called = calls.iter().flat_map(Call::callees).any(|name| name == &found[2]);
        if is_called { format!("       {}", &found[1]) } else { found[0].to_owned() }
    };
    PRIVATE_METHOD.replace_all(text, opened).into_owned().into_bytes()
}

fn source_of(calls: &[Call], methods: &[Method]) -> String {
    let mut text = format!(
        "import java.math.*;\nimport java.util.*;\nimport java.util.function.*;\n\
         import java.util.stream.*;\n@SuppressWarnings({{\"all\", \"cast\", \"unchecked\"}})\n\
         public final class GraderCalls {{\nstatic {PACKAGE}.Calls grader;\n\
         public static void main(String[] words) throws Exception {{\n\
         grader = new {PACKAGE}.Calls();\n\
         grader.run(() -> graderCall0(grader.<Integer>argument(0)));\n}}\n"
    );
    let numbered = Vec::from_iter(calls.iter().enumerate());
    for (part, some) in numbered.chunks(CALLS_IN_METHOD).enumerate() {
        text += &format!("static Object graderCall{part}(int graderNumber) throws Throwable {{\n");
        for (number, call) in some {
            let code = qualified(&call.spelled(|index, it| argument(index + 1, it)), methods);
            let (statements, last) = split_statements(&code);
            text += &format!(
                "if (graderNumber == {number}) {{ {statements}\n\
                 return grader.result(() -> {last}); }}\n"
            );
        }
        let has_more = calls.len() > (part + 1) * CALLS_IN_METHOD;
        let rest = format!("graderCall{}(graderNumber)", part + 1);
        text += &format!("return {};\n}}\n", if has_more { &rest } else { "null" });
    }
    text + "}\n"
}

/// Puts the class, or a new object of it, before each method that `code` names without one.
fn qualified(code: &str, methods: &[Method]) -> String {
    let with_owner = |found: &regex_lite::Captures| {
        let name = found.get(1).filter(|_| !found[0].starts_with(['.', '"']));
        let name = name.filter(|_| !found[0].starts_with("new ")).map(|it| it.as_str());
        match methods.iter().find(|method| Some(&*method.name) == name) {
            Some(Method { class, is_static: true, name, .. }) => format!(" {class}.{name}("),
            Some(Method { class, name, .. }) => format!(" new {class}().{name}("),
            None => found[0].to_owned(),
        }
    };
    BARE_CALL.replace_all(code, with_owner).into_owned()
}

/// An expression of the type of `value`, which gives the argument at `index` of the request.
fn argument(index: usize, value: &Value) -> String {
    let model = match value {
        Value::Items(form, _) if form.open.len() == 1 => {
            return format!("grader.argument({index})");
        }
        Value::Items(form, _) => {
            return format!("grader.like({}{}, {index})", form.open, form.close);
        }
        plain => match super::wire::letter(plain) {
            'i' => "(int) grader.<Integer>",
            'j' => "(long) grader.<Long>",
            'd' => "(double) grader.<Double>",
            'f' => "(float) grader.<Float>",
            'c' => "(char) grader.<Character>",
            'b' => "(boolean) grader.<Boolean>",
            _ => "grader.<String>",
        },
    };
    format!("{model}argument({index})")
}
