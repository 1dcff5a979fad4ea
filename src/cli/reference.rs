//! Writes `docs/commands.md` from the parser's definition, and checks that the page is up to date.

use clap::{Arg, CommandFactory};

use super::advice::RUNNING_HEADING;
use super::commands::Command;
use crate::base::settings::Settings;
use crate::workflows::class::{ClassSettings, ProblemSettings};

const PAGE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/docs/commands.md");
const START: &str = "# Commands\n\n\
    <!-- Generated from the parser. To update it, run `UPDATE_DOCS=1 cargo test --lib`. -->\n\n\
    `grader COMMAND --help` also shows examples.\n\n";

fn is_setting<T: Settings>(flag: &Arg) -> bool {
    T::key(flag.get_id().as_str()).is_some_and(|key| flag.get_help_heading() == Some(key.heading))
}

fn row(flag: &Arg) -> String {
    let short = flag.get_short().map(|letter| format!("`-{letter}`, ")).unwrap_or_default();
    let name = flag.to_string().replace(['<', '>'], "");
    let mut help = flag.get_help().map(ToString::to_string).unwrap_or_default();
    if flag.get_action().takes_values() {
        let default = flag.get_default_values().first();
        help.extend(default.map(|value| format!(" [default: {}]", value.display())));
        for value in flag.get_possible_values() {
            help += &format!("<br>`{}`", value.get_name());
            help.extend(value.get_help().map(|meaning| format!(": {meaning}")));
        }
    }
    format!("| {short}`{name}` | {help} |\n")
}

fn page() -> String {
    let mut grader = Command::command();
    grader.build();
    let mut text = format!("{START}| Command | Purpose |\n|---|---|\n");
    // Each flag's row, with the title of its section or else the commands that have it.
    let mut rows: Vec<(String, Option<&str>, Vec<&str>)> = Vec::new();
    for command in grader.get_subcommands().filter(|it| it.get_name() != "help") {
        let operands: String = command.get_positionals().map(|it| format!(" {it}")).collect();
        let (name, about) = (command.get_name(), command.get_about().unwrap());
        text += &format!("| `{name}{}` | {about} |\n", operands.replace(['<', '>'], ""));
        for flag in
            command.get_arguments().filter(|it| it.get_long().is_some_and(|it| it != "help"))
        {
            let section = match flag.get_help_heading() {
                Some(RUNNING_HEADING) => Some("Every command that runs programs"),
                _ if is_setting::<ClassSettings>(flag) => Some("Settings of a class"),
                _ if is_setting::<ProblemSettings>(flag) => Some("Settings of a problem"),
                _ => None,
            };
            match rows.iter_mut().find(|(known, ..)| *known == row(flag)) {
                Some((.., commands)) => commands.push(name),
                None => rows.push((row(flag), section, vec![name])),
            }
        }
    }
    let title = |(_, section, commands): &(_, Option<&str>, Vec<&str>)| {
        section.map_or(commands.join(", "), str::to_owned)
    };
    let first = |row| rows.iter().position(|other| title(other) == title(row));
    let mut sorted: Vec<_> = rows.iter().collect();
    sorted.sort_by_key(|row| (row.1, first(row)));
    for section in sorted.chunk_by(|a, b| title(a) == title(b)) {
        text += &format!("\n## {}\n\n| Flag | Meaning |\n|---|---|\n", title(section[0]));
        text.extend(section.iter().map(|(row, ..)| row.as_str()));
    }
    text
}

#[test]
fn the_manual_lists_every_command_and_flag() {
    if std::env::var_os("UPDATE_DOCS").is_some() {
        std::fs::write(PAGE, page()).unwrap();
    }
    let written = std::fs::read_to_string(PAGE).unwrap().replace('\r', "");
    assert!(written == page(), "run `UPDATE_DOCS=1 cargo test --lib` to update {PAGE}");
}
