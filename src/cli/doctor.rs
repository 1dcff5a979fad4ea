use serde_json::json;

use super::common::{Format, Running};
use super::{Status, terminal};
use crate::error::Result;
use crate::model::JSON_VERSION;
use crate::report::style::{BAD, BOLD, GOOD, ODD, paint, table};
use crate::text::escape;

#[derive(clap::Args)]
#[command(after_help = "Examples:\n  grader doctor\n  grader doctor --format json")]
pub(super) struct Arguments {
    /// How the result is printed
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

impl Arguments {
    pub fn run(self) -> Result<Status> {
        let engine = Running::default().engine()?;
        let settings = &engine.builder.settings;
        let tools = engine.map(&settings.languages, |language| {
            Ok(engine.builder.tool(language).map(|tool| tool.path.display().to_string()))
        })?;
        let languages = settings.languages.iter().zip(tools);
        let protections = engine.executor().protections()?;
        let cache = engine.store().root().display().to_string();
        let files: Vec<_> = settings.files.iter().map(|path| path.display().to_string()).collect();
        if self.format == Format::Json {
            let languages: Vec<_> = languages
                .map(|(language, tool)| json!({"id": language.id, "name": language.name, "tool": tool.ok()}))
                .collect();
            let facts = json!({"version": JSON_VERSION, "languages": languages, "protections": protections, "cache": cache, "settings": files});
            return terminal::print_json(&facts).map(|()| Status::Well);
        }
        let section = |title: &str, rows: Vec<Vec<String>>| {
            let rows: Vec<_> = rows.into_iter().map(|row| [vec![String::new()], row].concat()).collect();
            format!("{}\n{}", paint(BOLD, title), table(&rows))
        };
        let languages = languages.map(|(language, tool)| {
            let extensions: Vec<_> =
                language.extensions.iter().map(|extension| format!(".{extension}")).collect();
            let state = tool.map_or_else(|error| paint(ODD, escape(format!("missing: {error}"))), escape);
            vec![escape(&language.id), escape(extensions.join(" ")), state]
        });
        let protections = protections.iter().map(|protection| {
            vec![
                protection.name.clone(),
                if protection.active { paint(GOOD, "on") } else { paint(BAD.bold(), "OFF") },
                protection.how.clone(),
            ]
        });
        let files = if files.is_empty() { "no grader.toml".to_owned() } else { escape(files.join(", ")) };
        let places = vec![vec!["cache".to_owned(), escape(cache)], vec!["settings".to_owned(), files]];
        let page = [
            section("Languages", languages.collect()),
            section("Sandbox", protections.collect()),
            section("Files", places),
        ];
        terminal::print(&page.join("\n")).map(|()| Status::Well)
    }
}
