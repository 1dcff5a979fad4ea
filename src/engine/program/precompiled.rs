//! Precompiled system headers, on which a C++ contest program spends most of its build.

use std::collections::BTreeSet;
use std::path::PathBuf;

use super::builder::Builder;
use super::compilation::{Compilation, is_warning};
use super::directives;
use super::header_job::{EPILOGUE, HeaderJob, OPENING};
use super::include_prefix::IncludePrefix;
use super::language::Words;
use crate::base::error::Result;
use crate::base::model::MIB;
use crate::engine::exec::IsCancelled;
use crate::platform::Command;

/// A smaller cache would throw a header away as soon as it is made.
const LEAST_CAPACITY: u64 = 512 * MIB;
/// A header takes as long to make as this many builds gain from it.
const BREAK_EVEN_BUILDS: u32 = 3;

/// How a source gets its precompiled header.
enum Use {
    /// Before its first line.
    Forced(IncludePrefix),
    /// The compiler finds it in place of the real one, and decides whether it fits.
    OnPath(IncludePrefix),
}

impl Builder {
    /// Adds a precompiled header to `command`, if one is ready or worth waiting for.
    pub(super) fn use_precompiled_header(
        &self,
        compilation: &Compilation,
        command: &mut Command,
        is_cancelled: IsCancelled,
    ) -> Result<()> {
        let Some(chosen) = choose(compilation, command) else { return Ok(()) };
        if self.store.capacity() < LEAST_CAPACITY {
            return Ok(());
        }
        let (Use::Forced(include_prefix) | Use::OnPath(include_prefix)) = &chosen;
        let job = self.job_for(compilation, include_prefix)?;
        let obtain = || self.obtain(&job, compilation.is_variant, is_cancelled);
        let Some(folder) = self.exclusively(job.key(), obtain)? else { return Ok(()) };
        if !job.has_succeeded(&folder) {
            return Ok(());
        }
        let mut flags = vec!["-I".into(), folder.clone().into()];
        if let Use::Forced(_) = chosen {
            for name in [&job.name, EPILOGUE] {
                flags.extend(["-include".into(), name.into()]);
            }
        }
        command.arguments.splice(1..1, flags);
        command.readable.push(folder.into());
        Ok(())
    }

    /// No header is made for a source that is built only once.
    fn obtain(
        &self,
        job: &HeaderJob,
        is_variant: bool,
        is_cancelled: IsCancelled,
    ) -> Result<Option<PathBuf>> {
        if let Some(folder) = job.stored(&self.store) {
            return Ok(Some(folder));
        }
        let counter = job.key().with("builds");
        let earlier_builds: u32 = self.store.recall(counter).unwrap_or(0);
        self.store.remember(counter, &earlier_builds.saturating_add(1))?;
        if earlier_builds == 0 {
            return Ok(None);
        }
        if self.precompiles_in_background {
            // Without a helper, builds are only slower.
            let _ = job.start_in_background(&self.executor, &self.store);
        } else if is_variant || earlier_builds >= BREAK_EVEN_BUILDS {
            return job.run(&self.executor, &self.store, is_cancelled).map(Some);
        }
        Ok(None)
    }

    fn job_for(
        &self,
        compilation: &Compilation,
        include_prefix: &IncludePrefix,
    ) -> Result<HeaderJob> {
        let language = &compilation.sources.language;
        let mut line = Vec::new();
        for word in &language.compile.0 {
            match word.as_str() {
                "{sources}" | "{main}" => line.extend(HeaderJob::SOURCE_WORDS.map(str::to_owned)),
                "{binary}" => line.push(HeaderJob::PRODUCT.to_owned()),
                _ => line.push(word.clone()),
            }
        }
        let mut command = compilation.compiler(self, &Words(line))?;
        // They have no part in what is made.
        command.arguments.retain(|word| !word.to_str().is_some_and(is_warning));
        let text = include_prefix.text();
        let is_whole_library = text == IncludePrefix::of_header(&language.precompile).text();
        Ok(HeaderJob {
            tool: compilation.tool.identity.to_string(),
            command,
            name: if is_whole_library { language.precompile.clone() } else { OPENING.to_owned() },
            text,
            epilogue: include_prefix.epilogue(),
            libraries: compilation.sources.libraries.folders.clone(),
        })
    }
}

fn choose(compilation: &Compilation, command: &Command) -> Option<Use> {
    let sources = &compilation.sources;
    let header = &sources.language.precompile;
    let words: Vec<_> = command.arguments.iter().filter_map(|word| word.to_str()).collect();
    // The program's own files could then stand in for system headers, or come before them. And
    // GCC warns of a little more behind a precompiled header.
    let is_in_doubt = |word: &&str| {
        ["-I", "-i", "--include", "-x", "@"].iter().any(|start| word.starts_with(start))
            || *word == "-Werror"
    };
    if header.is_empty()
        || !sources.includes.search_folders.is_empty()
        || words.iter().any(is_in_doubt)
        || sources.libraries.find(header.as_ref(), None).is_some()
        || sources.files.keys().any(|path| path.ends_with(header))
    {
        return None;
    }
    if sources.units.len() == 1 {
        let given = words.iter().filter_map(|word| word.strip_prefix("-D")?.split('=').next());
        let include_prefix = IncludePrefix::of(sources, &given.collect::<BTreeSet<_>>());
        if include_prefix.headers.iter().any(|name| name == header || is_slow_to_read(name)) {
            return Some(Use::Forced(include_prefix));
        }
    }
    let mut included = sources.files.values().flat_map(|source| directives::included(source));
    included.any(|(name, _)| name == header).then(|| Use::OnPath(IncludePrefix::of_header(header)))
}

/// C's headers are not.
fn is_slow_to_read(header: &str) -> bool {
    const OF_C: [&str; 7] =
        ["cassert", "cctype", "climits", "cstdint", "cstdio", "cstdlib", "cstring"];
    header.starts_with("bits/") || !(header.ends_with(".h") || OF_C.contains(&header))
}
