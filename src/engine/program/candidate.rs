//! A source that may belong to a program, and the other sources that it needs.

use std::collections::{BTreeSet, HashSet};

use bstr::ByteSlice;

use super::directives::included;
use super::entry::imported_names;
use super::includes::MAX_FILES;
use super::language::{Family, Language};
use super::project::{self, ProjectFile};
use crate::base::error::{Result, bail};
use crate::base::model::SourceSpec;
use crate::base::{files, text};

pub(super) const MAX_TOTAL_BYTES: usize = 64 << 20;

/// Fails if a program that has `count` files of a kind may not have another, with `size` in all.
pub(super) fn require_room(spec: &SourceSpec, kind: &str, count: usize, size: usize) -> Result<()> {
    if count >= MAX_FILES || size > MAX_TOTAL_BYTES {
        let (label, mib) = (&spec.label, MAX_TOTAL_BYTES >> 20);
        bail!("{label}: more than {MAX_FILES} {kind}, or {mib} MiB of them");
    }
    Ok(())
}

pub(super) struct Candidate<'a> {
    pub file: &'a ProjectFile,
    pub language: &'a Language,
    pub content: Vec<u8>,
    /// 0 for an ordinary source; more, the more it looks like a test or a product.
    pub rank: usize,
    /// The names by which it may mean another file: a script's imports, or else all its words.
    words: BTreeSet<String>,
    stem: String,
}

/// What a program has besides the source that it starts in.
#[derive(Default)]
pub(super) struct Parts<'a> {
    /// They are handed to the compiler.
    pub units: Vec<&'a Candidate<'a>>,
    /// They lie beside it, to be included or imported.
    pub attachments: Vec<&'a Candidate<'a>>,
    included: BTreeSet<String>,
}

impl Parts<'_> {
    pub fn uses(&self, source: &Candidate) -> bool {
        self.units.iter().any(|unit| unit.is(source))
            || self.included.contains(&files::name(&source.file.path))
    }
}

impl<'a> Candidate<'a> {
    /// A file that cannot be read is empty here, and is refused when it is built.
    pub fn read(file: &'a ProjectFile, language: &'a Language, rank: usize) -> Self {
        let content = text::unix(&files::read(&file.path).unwrap_or_default());
        let words = if language.is_script() {
            imported_names(&content).into_iter().map(str::to_owned).collect()
        } else {
            let words = content.fields_with(|c| !c.is_alphanumeric() && c != '_');
            words.map(|word| word.to_str_lossy().into_owned()).collect()
        };
        let rank = rank.max(project::reads_as_aside(&file.name, &content).into());
        Self { file, language, content, rank, words, stem: files::stem(&file.path) }
    }

    pub fn is(&self, other: &Candidate) -> bool {
        std::ptr::eq(self.file, other.file)
    }

    /// Whether the two could be parts of one program.
    pub fn is_peer_of(&self, other: &Candidate) -> bool {
        self.language.id == other.language.id && self.file.home == other.file.home
    }

    pub fn can_start(&self) -> bool {
        self.language.is_script() || self.language.has_start(&self.content)
    }

    /// Whether it would do something if it were started, although another source uses it.
    pub fn has_own_start(&self) -> bool {
        match self.language.is_script() {
            true => self.content.contains_str("__main__"),
            false => self.language.has_start(&self.content),
        }
    }

    /// Nobody would wonder why it was not judged.
    pub fn is_tools_file(&self) -> bool {
        project::is_in_output_folder(&self.file.name)
            || self.stem == "__init__"
            || self.language.id == "shell"
    }

    /// Whether it is a `main` script for which `other` is a module with no start of its own.
    pub fn drives(&self, other: &Candidate) -> bool {
        let is_main =
            |source: &Candidate| source.stem.trim_matches('_').eq_ignore_ascii_case("main");
        self.language.is_script()
            && self.is_peer_of(other)
            && is_main(self)
            && !is_main(other)
            && self.mentions(other)
            && !other.content.contains_str("__main__")
    }

    pub fn mentions(&self, other: &Candidate) -> bool {
        let is_package = other.stem == "__init__";
        self.words.contains(&other.stem)
            || (is_package && self.words.contains(&files::name(files::parent(&other.file.path))))
    }

    /// A C source mentions another by its header. The bare word `test` says too little.
    pub fn needs(&self, other: &Candidate) -> bool {
        match self.language.family {
            Some(Family::C) => {
                included(&self.content).any(|(name, _)| files::stem(name) == other.stem)
                    || (other.rank == 0 && self.mentions(other))
            }
            _ => self.mentions(other),
        }
    }

    /// Of `peers`, which it is among: those that it needs, and the compiled ones that `belong` to
    /// the program whether or not anything mentions them.
    pub fn parts(&'a self, mut peers: Vec<&'a Self>, belong: impl Fn(&Self) -> bool) -> Parts<'a> {
        let family = self.language.family;
        let mut parts = Parts::default();
        for peer in peers.iter().filter(|peer| belong(peer) && family == Some(Family::C)) {
            parts.included.extend(included(&peer.content).map(|(name, _)| files::name(name)));
        }
        peers.retain(|peer| !peer.is(self));
        let is_included = |peer: &mut &Self| parts.included.contains(&files::name(&peer.file.path));
        parts.attachments = peers.extract_if(.., is_included).collect();

        let is_script = self.language.is_script();
        let is_library = |peer: &mut &Self| belong(peer) && !peer.can_start();
        parts.units = peers.extract_if(.., is_library).collect();
        if !is_script {
            // A second copy of a source would define everything twice.
            parts.units.sort_by_key(|unit| unit.stem.len());
            let mut seen = HashSet::from([&self.content]);
            parts.units.retain(|unit| seen.insert(&unit.content));
            parts.units.sort_by_key(|unit| (unit.rank, &unit.file.name));
        }
        // In these, two `main`s would clash.
        if !is_script && family != Some(Family::Java) {
            let is_copy = |peer: &Self| parts.units.iter().any(|unit| unit.stem == peer.stem);
            peers.retain(|peer| !peer.can_start() && !is_copy(peer));
        }
        let mut unread: Vec<_> = parts.units.iter().copied().chain([self]).collect();
        while let Some(reader) = unread.pop() {
            let needed: Vec<_> = peers.extract_if(.., |peer| reader.needs(peer)).collect();
            unread.extend(&needed);
            parts.units.extend(needed);
        }
        // A script can import by a name that it works out as it runs.
        parts.attachments.extend(peers.into_iter().filter(|peer| is_script && belong(peer)));
        parts
    }
}
