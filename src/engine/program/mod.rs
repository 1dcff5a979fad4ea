//! From what a user hands in to something that can be started.
//!
//! Languages are rows of `languages.toml`, not code. A program's files are copied before a
//! compiler sees them, compilers run in the sandbox, and what they make is cached by content.

mod basic_checks;
mod builder;
mod built;
mod bundle;
mod candidate;
mod choice;
mod compilation;
mod compile;
mod compiler;
mod compiler_cache;
mod data;
mod dependencies;
mod directives;
mod entry;
mod fixed_stack;
mod folder;
mod forbidden;
mod gather;
mod harness;
mod header_job;
mod hints;
mod imports;
mod include_prefix;
mod includes;
mod installed;
pub(crate) mod java;
mod language;
mod libraries;
mod make;
mod missing;
mod packages;
mod plan;
mod precompiled;
mod probe;
mod project;
mod python;
mod ready;
mod rules;
mod scripted;
mod settings;
mod sources;
mod start;
mod template;
mod toolchain;
mod variant;
mod warm;
mod whole_library;

pub(crate) use builder::Builder;
pub(crate) use built::{Aliases, Built, CompileError, Program};
pub(crate) use choice::{Choice, Chooser, NoChoice};

pub(crate) use directives::logical_lines;
pub(crate) use folder::{choose_in_folder, is_project_folder};
pub(crate) use gather::gather;
pub(crate) use header_job::{PRECOMPILE_ARGUMENT, precompile_in_background};
pub(crate) use includes::Access;
pub(crate) use language::{Family, Language};
pub(crate) use make::{SEVERAL_PROGRAMS, is_makefile, top_makefiles};
pub(crate) use missing::{blame_missing_dependency, missing_library, missing_module};
pub(crate) use plan::Plan;
pub(crate) use project::{
    MAX_OWN_FILES, ProjectFile, is_project, is_starter, is_tools_folder, list as list_project,
    own_entries,
};
pub(crate) use ready::BUILTIN_ARGUMENT;
pub(crate) use scripted::has_scripts;
pub(crate) use settings::{Settings, language_of_extension};
pub(crate) use sources::Sources;
pub(crate) use toolchain::{Tool, file_identity};
pub(crate) use variant::Variant;
pub(crate) use warm::{ServerPlan, WarmRecord};
