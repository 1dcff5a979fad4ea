//! What a case has besides its input: arguments in `NAME.args`, files in `NAME.files/`, a call in
//! `NAME.call`, an exit code in `NAME.exit`, and the mark `NAME.guessed`.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::names::{Found, Role, classify};
use crate::base::error::{Result, bail};
use crate::base::files;
use crate::base::model::{CaseKind, Data};
use crate::engine::compare::Exit;
use crate::engine::problem::case::{
    ARGUMENTS_EXTENSION as ARGUMENTS, CALL_EXTENSION as CALL, CaseSettings, EXIT_EXTENSION as EXIT,
    FILES_EXTENSION as FILES, GUESSED_EXTENSION as GUESSED, Input,
};

/// Each `.args` file and `.files` folder that belongs to a case, by that case's key.
#[derive(Default)]
pub(super) struct Extras {
    by_key: BTreeMap<String, Vec<PathBuf>>,
    /// The inputs that were made up for cases that have none.
    absent_inputs: BTreeSet<PathBuf>,
}

impl Extras {
    /// Takes them out of `paths`, and puts in an input for each case that has none. One that fits
    /// no input and no answer is just a file or a folder with such a name.
    pub fn take(root: &Path, paths: &mut Vec<PathBuf>) -> Self {
        let extra_of = |path: &PathBuf| {
            let mut folders = path.ancestors().skip(1);
            let folder = folders.find(|folder| files::extension(folder) == FILES);
            let is_extra =
                [ARGUMENTS, CALL, EXIT, GUESSED].contains(&files::extension(path).as_str());
            folder.or(is_extra.then_some(path)).map(Path::to_owned)
        };
        let (mut extras, candidates) =
            (Self::default(), BTreeSet::from_iter(paths.iter().filter_map(extra_of)));
        if candidates.is_empty() {
            return extras;
        }
        let others = paths.iter().filter(|path| extra_of(path).is_none());
        let found: Vec<_> = others.filter_map(|path| classify(root, path, false)).collect();
        let by_stem: BTreeMap<_, _> =
            found.iter().map(|file| (file.path.with_extension(""), file.key())).collect();
        let keys = |is_input: bool| -> BTreeSet<_> {
            found
                .iter()
                .filter(|file| (file.role == Role::Input) == is_input)
                .map(Found::key)
                .collect()
        };
        let (mut inputs, answers) = (keys(true), keys(false));
        let (mut taken, mut added) = (BTreeSet::new(), Vec::new());
        for extra in candidates {
            let input = extra.with_extension("in");
            let own_key = classify(root, &input, false).map(|file| file.key());
            let key =
                by_stem.get(&root.join(&extra).with_extension("")).cloned().or(own_key.clone());
            let is_call = files::extension(&extra) == CALL;
            let Some(key) = key.filter(|it| is_call || inputs.contains(it) || answers.contains(it))
            else {
                continue;
            };
            let is_mark = files::extension(&extra) == GUESSED;
            if !is_mark && Some(&key) == own_key.as_ref() && inputs.insert(key.clone()) {
                extras.absent_inputs.insert(root.join(&input));
                added.push(input);
            }
            extras.by_key.entry(key).or_default().push(root.join(&extra));
            taken.insert(extra);
        }
        paths.retain(|path| extra_of(path).is_none_or(|extra| !taken.contains(&extra)));
        paths.extend(added);
        extras
    }

    /// The input of a case with a call is that call.
    pub fn input(&self, input: &Found) -> Input {
        let mut own = self.by_key.get(&input.key()).into_iter().flatten();
        match own.find(|path| files::extension(path) == CALL) {
            Some(call) => Input::Stored(call.clone()),
            None if self.absent_inputs.contains(&input.path) => Input::Empty,
            None => Input::Stored(input.path.clone()),
        }
    }

    /// `usual`, with what the case of `input` has of its own.
    pub fn settings(&self, input: &Found, usual: &Arc<CaseSettings>) -> Result<Arc<CaseSettings>> {
        let mut settings = usual.clone();
        for path in self.by_key.get(&input.key()).into_iter().flatten() {
            let own = Arc::make_mut(&mut settings);
            match files::extension(path).as_str() {
                FILES => own.files = Some(path.clone()),
                GUESSED => own.is_guessed = true,
                CALL => {
                    let is_stored = !self.absent_inputs.contains(&input.path);
                    own.stdin = is_stored.then(|| Data::File(input.path.clone()));
                    own.kind = CaseKind::Call;
                }
                EXIT => match Exit::parse(&files::read_text(path)?) {
                    Some(exit) => own.exit = exit,
                    None => bail!("{}: {}", files::shown(path), Exit::CHOICES),
                },
                _ => {
                    let Some(arguments) = shlex::split(&files::read_text(path)?) else {
                        bail!("{}: a quotation mark is not closed", files::shown(path));
                    };
                    (own.arguments, own.arguments_file) = (arguments, Some(path.clone()));
                }
            }
        }
        Ok(settings)
    }
}
