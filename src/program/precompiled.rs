//! A cached, precompiled `bits/stdc++.h`, on which a contest program spends most of its build.

use std::path::Path;

use super::builder::Builder;
use super::compilation::Compilation;
use super::language::Words;
use super::{compiler, directives};
use crate::error::{Context, Result};
use crate::exec::IsCancelled;
use crate::files;
use crate::platform::Command;
use crate::store::Key;

impl Builder {
    /// Puts the precompiled header first on `command`'s include path. The compiler itself decides
    /// whether it fits the source, and reads the real header if not.
    pub(super) fn use_precompiled_header(
        &self,
        compilation: &Compilation,
        command: &mut Command,
        is_cancelled: IsCancelled,
    ) -> Result<()> {
        let language = &compilation.sources.language;
        let header = Path::new(&language.precompile);
        let is_included =
            |source: &Vec<u8>| directives::included(source).any(|(name, _)| name == header);
        if language.precompile.is_empty() || !compilation.sources.files.values().any(is_included) {
            return Ok(());
        }
        // Warnings have no part in what is made.
        let is_warning = |flag: &&String| *flag == "-w" || flag.starts_with("-W");
        let flags: Vec<_> = compilation.flags.iter().filter(|flag| !is_warning(flag)).collect();
        let key = Key::new("header").with(compilation.tool.identity);
        let key = key.with_value(&(&language.compile, flags, header));
        let folder = self.exclusively(key, || {
            if let Some(folder) = self.store.get(key) {
                return Ok(Some(folder));
            }
            // Making it takes longer than one build, so it waits for the second.
            if self.store.recall::<bool>(key.with("wanted")).is_none() {
                return self.store.remember(key.with("wanted"), &true).map(|()| None);
            }
            self.store.put(key, |entry| self.precompile(compilation, entry, is_cancelled)).map(Some)
        })?;
        if let Some(folder) = folder {
            command.arguments.splice(1..1, ["-I".into(), folder.clone().into()]);
            command.readable.push(folder.into());
        }
        Ok(())
    }

    /// Leaves `entry` empty if this compiler cannot do it.
    fn precompile(
        &self,
        compilation: &Compilation,
        entry: &Path,
        is_cancelled: IsCancelled,
    ) -> Result<()> {
        const WRAPPER: &str = "wrapper.h";
        const PRODUCT: &str = "wrapper.gch";
        let language = &compilation.sources.language;
        let mut line = Vec::new();
        for word in &language.compile.0 {
            match word.as_str() {
                "{sources}" | "{main}" => {
                    line.extend(["-c", "-x", "c++-header", WRAPPER].map(str::to_owned))
                }
                "{binary}" => line.push(PRODUCT.to_owned()),
                _ => line.push(word.clone()),
            }
        }
        let mut slot = self.executor.slot()?;
        slot.place(WRAPPER, &format!("#include <{}>\n", language.precompile).into_bytes().into())?;
        let command = compilation.compiler(self, &Words(line))?;
        if compiler::run(self, &mut slot, command, is_cancelled)?.is_ok() {
            let target = entry.join(format!("{}.gch", language.precompile));
            std::fs::create_dir_all(files::parent(&target)).at(entry)?;
            std::fs::copy(slot.folder().join(PRODUCT), &target).at(&target)?;
        }
        Ok(())
    }
}
