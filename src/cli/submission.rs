//! The operands that name a problem and a submission to it, and the flags for building that.

use std::path::{Path, PathBuf};

use crate::error::{Context, Result, bail};
use crate::model::{BuildOptions, ProgramSpec};
use crate::platform::shell_split;
use crate::problem::Problem;

#[derive(clap::Args)]
pub(super) struct SubmissionArguments {
    /// A folder, a zip, or an id from `grader list`
    pub problem: PathBuf,
    /// A source file, a folder of sources, an executable or builtin:NAME [default: the reference]
    pub submission: Option<PathBuf>,
    /// A command line to judge, in place of a submission
    #[arg(long, short, value_name = "LINE", conflicts_with_all = ["submission", "language"])]
    command: Option<String>,
    /// The submission's language, where its extension does not say: see `grader doctor`
    #[arg(long, short, value_name = "ID")]
    language: Option<String>,
    /// More flags for the submission's compiler, such as '-DLOCAL -Wall'; may be repeated
    #[arg(long, value_name = "FLAGS", allow_hyphen_values = true, conflicts_with = "command")]
    flags: Vec<String>,
}

impl SubmissionArguments {
    pub fn spec(&self, problem: &Problem, is_debug: bool) -> Result<ProgramSpec> {
        let mut spec = match (&self.submission, &self.command, &problem.authoring().reference) {
            (Some(path), ..) => problem.submission(path, self.language.as_deref()),
            (_, Some(line), _) => ProgramSpec::Command(line.clone()),
            (.., Some(reference)) => reference.clone(),
            _ => bail!(
                "{} has no reference solution; name a submission, or give --command",
                problem.id()
            ),
        };
        let options = self.build_options(is_debug)?;
        match &mut spec {
            ProgramSpec::Source(source) => source.options = options,
            _ if options == BuildOptions::default() => {}
            _ => bail!("{spec} is built already, so --debug and --flags do not apply"),
        }
        Ok(spec)
    }

    fn build_options(&self, is_debug: bool) -> Result<BuildOptions> {
        let mut options = BuildOptions { is_debug, ..BuildOptions::default() };
        for line in &self.flags {
            let Some(words) = shell_split(line) else {
                bail!("--flags: a quotation mark is not closed")
            };
            let mut words = words.into_iter();
            while let Some(word) = words.next() {
                // The compiler runs elsewhere, and reads only what it is granted.
                let folder = match word.strip_prefix("-I") {
                    Some("") => words.next(),
                    attached => attached.map(str::to_owned),
                };
                match folder.as_deref().map(Path::new) {
                    Some(folder) => options.libraries.push(folder.canonicalize().at(folder)?),
                    None => options.flags.push(word),
                }
            }
        }
        Ok(options)
    }
}
