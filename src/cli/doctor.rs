//! `doctor` shows what this machine offers: toolchains, protections, limits and folders.

use super::advice::Advisor;
use super::arguments::{Format, RunningArguments};
use super::exit::ExitStatus;
use super::terminal;
use crate::base::error::Result;
use crate::base::text::escape;
use crate::engine::judge::Engine;
use crate::engine::judge::MEMORY_CHECKER;
use crate::engine::program::Language;
use crate::platform::{Protection, ServerKind};
use crate::report::json::versioned;
use crate::report::style::{BAD, BOLD, GOOD, ODD, paint, table};

#[derive(clap::Args)]
#[command(after_help = "Examples:\n  grader doctor\n  grader doctor --format json")]
pub(super) struct Arguments {
    /// How to print the result
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

#[derive(serde::Serialize)]
struct Toolchain<'a> {
    id: &'a str,
    name: &'a str,
    #[serde(skip)]
    language: &'a Language,
    /// `None` if it was not found.
    tool: Option<String>,
    fault: Option<String>,
    warm_start: WarmStart,
}

/// Where a language's programs start warm.
#[derive(Clone, Copy, PartialEq, serde::Serialize)]
#[serde(rename_all = "snake_case")]
enum WarmStart {
    Everywhere,
    InSearches,
    Nowhere,
}

#[derive(serde::Serialize)]
struct Facts<'a> {
    #[serde(rename = "languages")]
    toolchains: Vec<Toolchain<'a>>,
    protections: &'a [Protection],
    #[serde(rename = "inherited_limits")]
    limits: Vec<String>,
    /// Where it is, if it is installed.
    valgrind: Option<String>,
    cache: String,
    settings: Vec<String>,
}

impl Arguments {
    pub fn run(self, advisor: &Advisor) -> Result<ExitStatus> {
        let engine = RunningArguments::default().engine(advisor)?;
        let facts = Facts::of(&engine)?;
        match self.format {
            Format::Json => terminal::print_json(&versioned(facts))?,
            Format::Human => terminal::print(&facts.page())?,
        }
        Ok(ExitStatus::Success)
    }
}

impl<'a> Facts<'a> {
    fn of(engine: &'a Engine) -> Result<Self> {
        let settings = engine.settings();
        let languages: Vec<_> = settings.languages.iter().collect();
        let toolchains = engine.workers.map(&languages, |&language| {
            let tool = engine.tool(language);
            let fault = tool.clone().and_then(|_| engine.probe(language)).err();
            let warm_start =
                match fault.is_none().then(|| engine.probe_warm_start(language)).flatten() {
                    Some(ServerKind::Python) => WarmStart::Everywhere,
                    Some(_) => WarmStart::InSearches,
                    None => WarmStart::Nowhere,
                };
            Ok(Toolchain {
                warm_start,
                id: &language.id,
                name: &language.name,
                language,
                tool: tool.ok().map(|tool| tool.path.display().to_string()),
                fault: fault.map(|error| error.to_string().replace('\n', "; ")),
            })
        })?;
        Ok(Self {
            toolchains,
            protections: engine.executor().protections()?,
            limits: engine.executor().tight_limits().map(|limit| limit.to_string()).collect(),
            valgrind: engine
                .helper(MEMORY_CHECKER)
                .ok()
                .map(|tool| tool.path.display().to_string()),
            cache: engine.store().root().display().to_string(),
            settings: settings.files.iter().map(|path| path.display().to_string()).collect(),
        })
    }

    fn warm_starts(&self) -> Vec<Vec<String>> {
        let row = |(place, name): (WarmStart, &str)| {
            let languages = self.toolchains.iter().filter(|it| it.warm_start == place);
            let ids: Vec<_> = languages.map(|it| escape(it.id)).collect();
            vec![name.to_owned(), if ids.is_empty() { "none".to_owned() } else { ids.join(", ") }]
        };
        let places =
            [(WarmStart::Everywhere, "in all commands"), (WarmStart::InSearches, "in searches")];
        places.map(row).into()
    }

    fn page(&self) -> String {
        let protections = self.protections.iter().map(|protection| {
            let state =
                if protection.active { paint(GOOD, "on") } else { paint(BAD.bold(), "OFF") };
            vec![protection.name.clone(), state, protection.how.clone()]
        });
        let settings = if self.settings.is_empty() {
            "no grader.toml".to_owned()
        } else {
            escape(self.settings.join(", "))
        };
        let places = vec![
            vec!["cache".to_owned(), escape(&self.cache)],
            vec!["settings".to_owned(), settings],
        ];
        let mut limits: Vec<_> = self.limits.iter().map(|limit| vec![paint(ODD, limit)]).collect();
        if limits.is_empty() {
            limits.push(vec!["none that a program would notice".to_owned()]);
        }
        let valgrind = match &self.valgrind {
            Some(path) => escape(path),
            None => paint(
                ODD,
                "missing, so `explain` can only guess which line reads an uninitialised array \
                 element",
            ),
        };
        let sections = [
            section("Languages", self.toolchains.iter().map(Toolchain::row).collect()),
            section("Warm start", self.warm_starts()),
            section("Finding bugs", vec![vec![MEMORY_CHECKER.to_owned(), valgrind]]),
            section("Sandbox", protections.collect()),
            section("Limits of this shell", limits),
            section("Files", places),
        ];
        sections.join("\n")
    }
}

impl Toolchain<'_> {
    fn row(&self) -> Vec<String> {
        let language = self.language;
        let own = if language.variant_of.is_none() { &language.extensions[..] } else { &[] };
        let extensions: Vec<_> = own.iter().map(|extension| format!(".{extension}")).collect();
        let state = match (&self.tool, &self.fault) {
            (None, Some(fault)) => paint(ODD, escape(format!("missing: {fault}"))),
            (_, Some(fault)) => paint(BAD, escape(fault)),
            (tool, None) => escape(tool.as_deref().unwrap_or_default()),
        };
        vec![escape(&language.id), escape(extensions.join(" ")), state]
    }
}

fn section(title: &str, rows: Vec<Vec<String>>) -> String {
    let rows = rows.into_iter().map(|row| [vec![String::new()], row].concat());
    format!("{}\n{}", paint(BOLD, title), table(rows))
}
