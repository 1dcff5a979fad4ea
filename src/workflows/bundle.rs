//! Making one source that is ready to submit, and checking that it compiles by itself.

use std::path::Path;

use crate::base::error::{Result, bail};
use crate::base::model::{BuildOptions, ProgramSpec, SourceSpec};
use crate::base::suggestion::Note;
use crate::base::text;
use crate::engine::judge::Engine;
use crate::engine::problem::repository_of;
use crate::engine::program::{Access, Family, gather};

/// The joined source, or what the compiler says against it.
pub(crate) fn bundle(
    engine: &Engine,
    path: &Path,
    options: BuildOptions,
) -> Result<Result<Vec<u8>, Note>> {
    let language = engine.settings().by_extension(path).filter(|it| it.family == Some(Family::C));
    let Some(language) = language else {
        bail!(kind = InvalidSubmission, "{}: only C and C++ sources can be bundled", path.display())
    };
    let spec =
        SourceSpec { repository: Some(repository_of(path)?), options, ..SourceSpec::at(path) };
    let sources = gather(&spec, engine.settings(), &Access::Sources)?;
    let joined = sources.bundle()?;
    let mut options = BuildOptions { ignores_libraries: true, ..spec.options };
    // A source with only functions is for a judge that brings its own `main`.
    options.flags.extend((!language.has_start(&joined)).then(|| "-c".to_owned()));
    let name = Path::new("bundle").with_extension(path.extension().unwrap_or_default());
    let alone = SourceSpec { text: Some(joined.clone()), options, ..SourceSpec::at(&name) };
    let Err(error) = engine.build(&ProgramSpec::Source(alone))? else { return Ok(Ok(joined)) };
    let mut text = format!("the bundled source does not compile by itself:\n{}", error.message);
    if let hidden @ [_, ..] = sources.hidden_files() {
        text += &format!(
            "\nnote: only headers and sources are joined, and not {}",
            text::some_paths(hidden)
        );
    }
    Ok(Err(Note::new(text)))
}
