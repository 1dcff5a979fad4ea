//! `man` writes the manual pages, which say what `--help` does.

use std::path::PathBuf;

use super::exit::ExitStatus;
use crate::base::error::Result;
use crate::base::files;

#[derive(clap::Args)]
#[command(after_help = "Examples:\n  grader man ~/.local/share/man/man1")]
pub(super) struct Arguments {
    /// Where grader.1 and a page for each command go
    #[arg(value_name = "DIR")]
    folder: PathBuf,
}

impl Arguments {
    pub fn run(self, definition: clap::Command) -> Result<ExitStatus> {
        let mut definition = definition.disable_help_subcommand(true);
        definition.build();
        for command in definition.get_subcommands().chain([&definition]) {
            let page = clap_mangen::Man::new(command.clone())
                .source(concat!("grader ", env!("CARGO_PKG_VERSION")));
            files::write_with(&self.folder.join(page.get_filename()), |file| page.render(file))?;
        }
        Ok(ExitStatus::Success)
    }
}
