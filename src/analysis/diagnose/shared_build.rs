//! One C or C++ build that holds many edits, of which a variable switches one on.

use std::collections::BTreeSet;

use super::probes::{CHOSEN_EDIT, EDIT_VARIABLE, Probed};
use crate::analysis::syntax::{Dialect, Edit, Schema, SourceFile};
use crate::base::error::Result;
use crate::engine::program::{Program, Variant};

/// How often it is tried again without the edits that the compiler refused.
const MAX_BUILDS: usize = 6;

#[derive(Default)]
pub(crate) struct SharedBuild {
    program: Option<Program>,
    /// By number, those that need no build of their own.
    shared: BTreeSet<usize>,
    /// Those among them that do not compile.
    refused: BTreeSet<usize>,
}

/// What a shared build has of one edit.
pub(crate) enum Share {
    Program(Box<Program>),
    DoesNotCompile,
    NeedsOwnBuild,
}

impl SharedBuild {
    /// Each edit comes with its number, from 1, and its file. `build` gives a program or the
    /// compiler's message; one that names no edit ends the attempts.
    pub fn new<'a>(
        files: &'a [SourceFile],
        edits: impl Iterator<Item = (usize, &'a SourceFile, &'a Edit)>,
        build: impl Fn(Variant) -> Result<Result<Program, String>>,
    ) -> Result<Self> {
        let compiled = files.iter().filter(|file| file.dialect != Dialect::Python);
        let mut schemas: Vec<_> = compiled.map(|file| (file, Schema::new(file))).collect();
        let mut shared = BTreeSet::new();
        for (number, file, edit) in edits {
            let schema = schemas.iter_mut().find(|(own, _)| own.path == file.path);
            if schema.is_some_and(|(_, schema)| schema.add(number, edit)) {
                shared.insert(number);
            }
        }
        let mut refused = BTreeSet::new();
        for _ in (0..MAX_BUILDS).take_while(|_| !shared.is_empty()) {
            let mut probed = Probed::default();
            for (file, schema) in &schemas {
                probed.add(file, schema.wraps(CHOSEN_EDIT, &refused));
            }
            let named = match build(probed.variant())? {
                Ok(program) => return Ok(Self { program: Some(program), shared, refused }),
                Err(message) => Schema::named_in(&message),
            };
            if named.is_subset(&refused) {
                break;
            }
            refused.extend(named);
        }
        Ok(Self::default())
    }

    pub fn holds(&self, number: usize) -> bool {
        self.shared.contains(&number)
    }

    /// With no edit switched on. Unset if there is no such build.
    pub fn unedited(&self) -> Option<Program> {
        Some(self.program.clone()?.with_variable(EDIT_VARIABLE, 0))
    }

    pub fn share(&self, number: usize) -> Share {
        match &self.program {
            _ if self.refused.contains(&number) => Share::DoesNotCompile,
            Some(program) if self.holds(number) => {
                Share::Program(Box::new(program.clone().with_variable(EDIT_VARIABLE, number)))
            }
            _ => Share::NeedsOwnBuild,
        }
    }
}
