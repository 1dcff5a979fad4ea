//! A problem's program that brings its own `build` and `run` scripts.

use std::path::Path;

use super::compile::keep_products;
use super::toolchain::base_environment;
use super::{Builder, Built, sources};
use crate::error::{Result, bail};
use crate::exec::{Command, Unwanted};
use crate::files;
use crate::model::{Data, SourceSpec};
use crate::store::Key;

pub(super) fn has_scripts(folder: &Path) -> bool {
    folder.join("build").is_file() || folder.join("run").is_file()
}

impl Builder {
    pub(super) fn build_by_scripts(&self, spec: &SourceSpec, unwanted: Unwanted) -> Result<Built> {
        // The format promises these scripts `python3`, `cc` and `c++`.
        let tools: Vec<_> = ["python", "c", "cpp"]
            .iter()
            .filter_map(|id| self.tool(self.settings.by_id(id).ok()?).ok())
            .collect();
        let mut key = tools.iter().fold(Key::new("scripted"), |key, tool| key.with(tool.identity));
        let mut contents = Vec::new();
        for name in files::walk(&spec.path)? {
            let path = spec.path.join(&name);
            let content = if files::starts_with(&path, b"\x7fELF") {
                files::read(&path)?
            } else {
                sources::read(&path, spec.jury.as_deref())?
            };
            key = key.with_value(&name).with(&content);
            contents.push((name, Data::from(content)));
        }
        let environment = base_environment(&tools.iter().collect::<Vec<_>>());
        let mut readable: Vec<_> = tools.into_iter().flat_map(|tool| tool.readable).collect();
        let folder = match self.store.get(key) {
            Some(folder) => folder,
            None => {
                let mut slot = self.executor.slot()?;
                for (name, content) in &contents {
                    slot.place(name, content)?;
                }
                let script = slot.folder().join("build");
                if script.is_file() {
                    super::compile::keep_executable(&script, &script.with_extension("started"))?;
                    let arguments = vec![script.with_extension("started").into()];
                    let readable = readable.iter().map(Into::into).collect();
                    let command = Command {
                        arguments,
                        environment: environment.clone(),
                        readable,
                        ..Command::default()
                    };
                    if let Err(rejection) = self.run_compiler(&mut slot, command, unwanted)? {
                        return Ok(Err(rejection));
                    }
                }
                if !slot.folder().join("run").is_file() {
                    bail!("{}: its `build` script left no `run`", spec.label);
                }
                self.store.put(key, |entry| keep_products(slot.folder(), entry))?
            }
        };
        let arguments = vec![folder.join("run").into()];
        readable.push(folder);
        Ok(Ok(super::Program {
            label: spec.label.clone(),
            language: None,
            identity: key,
            build_time: None,
            arguments,
            environment,
            readable,
            is_self_contained: false,
            aliases: Vec::new(),
        }))
    }
}
