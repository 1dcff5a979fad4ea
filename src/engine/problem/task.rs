//! The kind of a problem: how a submission gets its input, and who judges what it gives.

use std::path::Path;

use serde::Deserialize;

use crate::base::error::Result;
use crate::base::files;
use crate::base::model::ProgramSpec;

/// Without a checker or an interactor, the output is compared with the answer. A loader may fill
/// in any combination, and then calls [`Task::checked`]. `Jury` is a program: as the problem
/// describes it, or once it is built.
#[derive(Clone, Debug)]
pub(crate) struct Task<Jury = JuryProgram> {
    pub(super) files: NamedFiles,
    /// It decides, and may ask for further runs on inputs of its own.
    pub(super) checker: Option<Jury>,
    /// The submission talks to it, and a checker may then read its log.
    pub(super) interactor: Option<Jury>,
    pub(super) max_passes: u32,
}

/// Files in the submission's folder that stand for its standard streams.
#[derive(Clone, Debug, Default)]
pub(crate) struct NamedFiles {
    /// It holds the input too.
    pub input: Option<String>,
    /// It is judged in place of standard output.
    pub output: Option<String>,
    /// Standard output is judged if the program does not write that file.
    pub allows_stdout: bool,
}

/// A checker, interactor or validator.
#[derive(Clone, Debug)]
pub(crate) struct JuryProgram {
    pub program: ProgramSpec,
    pub protocol: Protocol,
    pub scale: Scale,
    /// `None` means those of its protocol.
    pub arguments: Option<Vec<Argument>>,
}

/// One of a checker's or interactor's arguments.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Argument {
    Input,
    /// For an interactor, the log that it writes.
    Output,
    Answer,
    /// The folder in which it leaves its findings.
    Feedback,
    /// All that the case has for it.
    OfCase,
    Word(String),
}

impl JuryProgram {
    pub fn new(program: ProgramSpec, protocol: Protocol) -> Self {
        Self { program, protocol, scale: Scale::default(), arguments: None }
    }

    pub fn arguments(&self) -> Vec<Argument> {
        use Argument::{Answer, Feedback, Input, OfCase, Output};
        self.arguments.clone().unwrap_or_else(|| match self.protocol {
            Protocol::Testlib | Protocol::Hydro => vec![Input, Output, Answer, OfCase],
            Protocol::Icpc => vec![Input, Answer, Feedback, OfCase],
            Protocol::Cms | Protocol::ExitCode => vec![Input, Answer, Output, OfCase],
        })
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize, schemars::JsonSchema)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Protocol {
    /// `checker IN OUT ANS`; exit 0 accepts, 1 or 2 rejects
    #[default]
    Testlib,
    /// `checker IN ANS FEEDBACK/ < OUT`; exit 42 accepts, 43 rejects
    Icpc,
    /// `checker IN ANS OUT`; it prints a score from 0 to 1
    Cms,
    /// Testlib's, but its first words count for more than its exit code
    #[serde(skip)]
    Hydro,
    /// `checker IN ANS OUT`; exit 0 accepts, any other rejects
    #[serde(skip)]
    ExitCode,
}

/// What the number after a testlib checker's `points` means.
#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize, schemars::JsonSchema)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Scale {
    /// A share of the case's points, from 0 to 1
    #[default]
    Fraction,
    /// A share from 0 to 100
    Percent,
    /// The points themselves
    Absolute,
}

impl Default for Task {
    fn default() -> Self {
        Self::compared(NamedFiles::default())
    }
}

impl Task {
    /// Refuses combinations that have no meaning.
    pub(super) fn checked(self) -> Result<Self, String> {
        let Self { mut files, checker, interactor, max_passes } = self;
        for name in [&files.input, &files.output].into_iter().flatten() {
            if name.contains(std::path::is_separator) || !files::stays_inside(Path::new(name)) {
                return Err(format!("`{name}` is not a plain file name"));
            }
        }
        let is_icpc = |jury: &JuryProgram| jury.protocol == Protocol::Icpc;
        if max_passes > 1 && !checker.iter().chain(&interactor).any(is_icpc) {
            return Err(
                "`passes` above 1 needs a checker or interactor that uses the ICPC protocol".into(),
            );
        }
        files.allows_stdout &= interactor.is_none();
        match &interactor {
            Some(_) if files.input.is_some() || files.output.is_some() => {
                Err("an interactive problem cannot have named input or output files".into())
            }
            Some(interactor) if interactor.protocol == Protocol::Cms => {
                Err("the CMS protocol has no interactor".into())
            }
            Some(interactor) if is_icpc(interactor) && checker.is_some() => {
                Err("an ICPC interactor gives the verdict itself, so there can be no checker"
                    .into())
            }
            _ => Ok(Self { files, checker, interactor, max_passes }),
        }
    }
}

impl<Jury> Task<Jury> {
    pub fn compared(files: NamedFiles) -> Self {
        Self { files, checker: None, interactor: None, max_passes: 1 }
    }
    /// The same task with each of its programs replaced. `convert` is told the program's role.
    pub fn try_map<'a, Other>(
        &'a self,
        convert: impl Fn(&'static str, &'a Jury) -> Result<Other>,
    ) -> Result<Task<Other>> {
        let map = |role, jury: Option<&'a Jury>| jury.map(|it| convert(role, it)).transpose();
        let checker = map("checker", self.checker())?;
        let interactor = map("interactor", self.interactor())?;
        Ok(Task { files: self.files.clone(), checker, interactor, max_passes: self.max_passes })
    }

    pub fn checker(&self) -> Option<&Jury> {
        self.checker.as_ref()
    }

    pub fn interactor(&self) -> Option<&Jury> {
        self.interactor.as_ref()
    }

    /// Its checker and its interactor, as far as it has them.
    pub fn programs(&self) -> impl Iterator<Item = &Jury> {
        self.checker().into_iter().chain(self.interactor())
    }

    pub fn files(&self) -> &NamedFiles {
        &self.files
    }

    pub fn max_passes(&self) -> u32 {
        self.max_passes
    }

    pub fn is_compared(&self) -> bool {
        self.programs().next().is_none()
    }

    pub fn is_interactive(&self) -> bool {
        self.interactor.is_some()
    }

    /// An interactor on its own judges by the input alone, so no solution is run for an answer.
    pub fn needs_answers(&self) -> bool {
        self.interactor.is_none() || self.checker.is_some()
    }
}
