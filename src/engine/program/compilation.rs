//! A program's sources with the tool and flags for them: all that decides what a build gives.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use super::builder::Builder;
use super::compiler::LIMITS;
use super::fixed_stack;
use super::language::{Family, JUDGE_MACRO, Language, Words};
use super::packages::jars;
use super::sources::Sources;
use super::template;
use super::toolchain::{Tool, base_environment, file_identity};
use super::{directives, installed};
use crate::base::error::{Context, Result};
use crate::base::model::{MakeProduct, SourceSpec};
use crate::base::store::Key;
use crate::platform::{Command, passable_path};

#[derive(Clone)]
pub(crate) struct Compilation {
    pub(super) sources: Sources,
    pub(super) key: Key,
    pub(super) flags: Vec<String>,
    pub(super) tool: Tool,
    pub(super) label: String,
    /// It is not what the author handed in, so it may well fail to compile.
    pub(super) is_variant: bool,
    pub(super) checks_leaks: bool,
    /// Set if its tool is make.
    pub(super) product: Option<MakeProduct>,
    /// The compilers that a Makefile calls.
    pub(super) called: Vec<(Language, Tool)>,
}

impl Compilation {
    pub(super) fn of(builder: &Builder, spec: &SourceSpec, mut sources: Sources) -> Result<Self> {
        fixed_stack::supply_setrlimit(&mut sources);
        let language = &mut sources.language;
        let tool = builder.tool(language).map_err(|error| error.within(&spec.label))?;
        let exact_flags = builder.settings.exact_flags(language, &spec.rules);
        if exact_flags.is_some() && !language.exact_compile.0.is_empty() {
            language.compile = language.exact_compile.clone();
        }
        let mut flags = exact_flags.map_or_else(|| usual_flags(spec, language), <[_]>::to_vec);
        if spec.options.is_debug {
            flags.retain(|flag| !flag.contains(JUDGE_MACRO));
            flags.extend(language.switch_to_debug());
            let poses_as_judge = |flag: &String| flag.contains(JUDGE_MACRO) || flag == "-ULOCAL";
            language.is_local = !spec.options.flags.iter().any(poses_as_judge);
        }
        let checks_leaks =
            spec.rules.checks_leaks && language.family == Some(Family::C) && !language.is_debug;
        if checks_leaks {
            // An optimiser may remove the very allocation that leaks.
            flags.extend(["-O0", "-g"].map(str::to_owned));
        }
        flags.extend(spec.options.flags.iter().cloned());
        if language.family == Some(Family::Java) {
            add_java_paths(&mut sources, &mut flags)?;
        }
        let Sources { language, units, main, entry, libraries, .. } = &sources;
        let key = Key::new("build").with(tool.identity).with_value(&checks_leaks);
        let jars = sources.fitting.libraries.iter().chain(&sources.jars);
        let mut key = jars.map(|jar| file_identity(jar)).fold(key, Key::with);
        key = key.with(sources.packages.key());
        key = key.with_value(&(language, &flags, builder.access(), units, main, entry));
        // The library headers that it names are in the key. Other folders matter only if it can
        // reach a header without naming it.
        if sources.with_libraries().any(|(_, text)| directives::has_unnamed_includes(text)) {
            key = key.with_value(&libraries.folders);
        }
        // A problem's generated cases must not be made again after each upgrade of the system.
        if spec.jury.is_none() && !language.is_script() {
            key = key.with(installed::system_state());
        }
        for (name, content) in sources.with_libraries() {
            key = key.with(name.as_os_str().as_encoded_bytes()).with(content);
        }
        let (label, is_variant, product, called) = (spec.label.clone(), false, None, Vec::new());
        Ok(Self { sources, key, flags, tool, label, is_variant, checks_leaks, product, called })
    }

    pub(super) fn by_make(self, product: MakeProduct, called: Vec<(Language, Tool)>) -> Self {
        let identities = called.iter().map(|(_, tool)| tool.identity);
        let key = identities.fold(self.key.with_value(&product), Key::with);
        Self { key, product: Some(product), called, ..self }
    }

    /// What the build is made from, so that two logs show why it was made again.
    pub(super) fn inputs(&self) -> String {
        let file = |(name, text): (&PathBuf, &Vec<u8>)| {
            format!("{} ({})", name.display(), &blake3::hash(text).to_hex()[..8])
        };
        let files: Vec<_> = self.sources.with_libraries().map(file).collect();
        let (Tool { path, identity, .. }, system) = (&self.tool, installed::system_state());
        let (files, tool, flags) = (files.join(", "), path.display(), &self.flags);
        format!("{files}; tool {tool} ({identity}); flags {flags:?}; system {system}")
    }

    /// Whether the user has asked for the compiler's warnings.
    pub(super) fn wants_warnings(&self) -> bool {
        let switches_on =
            |flag: &String| is_warning(flag) && flag != "-w" && !flag.starts_with("-Wno-");
        !self.is_variant && (self.sources.language.is_debug || self.flags.iter().any(switches_on))
    }

    /// One of the language's command lines, for the program's files in `folder`.
    pub(super) fn command(
        &self,
        builder: &Builder,
        line: &Words,
        folder: &Path,
    ) -> Result<Command> {
        let mut flags = self.sources.language.system_flags.0.clone();
        // A system's check that only traps would silence the checks that name the line.
        if self.flags.iter().any(|flag| flag.contains("-fsanitize=")) {
            flags.retain(|flag| !flag.starts_with("-fsanitize"));
        }
        flags.extend(self.flags.iter().cloned());
        let mut arguments = template::expand(line, &self.sources, &self.tool, &flags, folder);
        let mut tools: Vec<_> =
            self.called.iter().map(|(_, tool)| tool).chain([&self.tool]).collect();
        let first_tool = |line: &Words| {
            let name = line.0.first().filter(|name| !name.starts_with('{'));
            name.map(|name| builder.tool_named(name, Some(&self.tool))).transpose()
        };
        // A compiler may itself run on its language's runtime, as Kotlin's does.
        let (own, runtime) = (first_tool(line)?, first_tool(&self.sources.language.run)?);
        if let Some(own) = &own {
            arguments[0] = own.path.clone().into();
        }
        tools.extend(own.as_ref().or(runtime.as_ref()));
        let mut environment = base_environment(&tools);
        environment.extend(self.sources.language.environment.iter().map(Into::into));
        let readable = tools.iter().flat_map(|tool| &tool.readable).chain(&builder.allow_read);
        // A folder on the class path is not opened, as it may hold anything.
        let jars = self.sources.jars.iter().filter(|path| jars::is_jar(path));
        let readable = readable.chain(&self.sources.fitting.libraries).chain(jars);
        let readable = readable.map(Into::into).collect();
        Ok(Command { arguments, environment, readable, ..Command::default() })
    }

    /// A compiler's command line. The compiler runs in the program's folder.
    pub(super) fn compiler(&self, builder: &Builder, line: &Words) -> Result<Command> {
        let mut command = self.command(builder, line, Path::new("."))?;
        keep_last_standard(&mut command.arguments);
        let (own, libraries) = (&self.sources.includes.search_folders, &self.sources.libraries);
        command.readable.extend(libraries.readable().map(Into::into));
        let is_c = self.sources.language.family == Some(Family::C);
        if is_c && !(own.is_empty() && libraries.folders.is_empty()) {
            let folders = own.iter().chain(&libraries.folders);
            let folders = folders.map(|folder| passable_path(&Path::new(".").join(folder)));
            let mut variable = OsString::from("CPATH=");
            variable.push(std::env::join_paths(folders).context("cannot search for headers")?);
            command.environment.push(variable);
        }
        for word in command.arguments.iter_mut().chain(&mut command.environment) {
            *word = template::with_memory(word, LIMITS.memory / 2);
        }
        Ok(command)
    }
}

/// Gives the compiler the jars, and the folders in which it finds the sources that are no units.
fn add_java_paths(sources: &mut Sources, flags: &mut Vec<String>) -> Result<()> {
    sources.jars.extend(jars::take_from(flags));
    let roots = sources.includes.search_folders.iter().map(|root| Path::new(".").join(root));
    let jars = [&sources.fitting.libraries[..], &sources.jars].concat();
    for (flag, paths) in [("-cp", jars), ("-sourcepath", roots.collect())] {
        if !paths.is_empty() {
            let path = jars::class_path(&paths)?;
            flags.extend([flag.to_owned(), path.to_string_lossy().into_owned()]);
        }
    }
    Ok(())
}

/// The last one wins anyway, and an old compiler would refuse the table's.
fn keep_last_standard(arguments: &mut Vec<OsString>) {
    let is_standard = |word: &OsString| word.as_encoded_bytes().starts_with(b"-std=");
    if let Some(last) = arguments.iter().rposition(is_standard) {
        arguments.extract_if(..last, |word| is_standard(word)).for_each(drop);
    }
}

/// Whether the flag switches warnings on or off. `-Wl,` and its like pass other flags on.
pub(super) fn is_warning(flag: &str) -> bool {
    flag == "-w" || flag.starts_with("-Xlint") || (flag.starts_with("-W") && !flag.contains(','))
}

fn usual_flags(spec: &SourceSpec, language: &Language) -> Vec<String> {
    let mut flags = [&language.flags.0[..], &spec.flags].concat();
    if let (Some(year), "cpp") = (spec.cpp_standard, language.id.as_str()) {
        // Compilers knew each standard by these names first.
        let name = match year {
            20 => "2a".to_owned(),
            23 => "2b".to_owned(),
            _ => format!("{year:02}"),
        };
        // The last flag wins: the user's for their own program, the problem's for its own.
        flags
            .insert(if spec.jury.is_some() { flags.len() } else { 0 }, format!("-std=gnu++{name}"));
    }
    flags
}
