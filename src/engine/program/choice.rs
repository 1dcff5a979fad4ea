//! Deciding which of someone's files make up their program.
//!
//! In a tie nothing is chosen. Otherwise names decide, which is only a good guess. So a choice also
//! lists its rivals, and a grade is held back if one of them would earn more.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::candidate::{Candidate, MAX_TOTAL_BYTES, Parts};
use super::data::{self, DataFiles};
use super::entry::defined_among;
use super::includes::{MAX_FILES, is_header};
use super::language::{Family, Language};
use super::project::{self, ProjectFile};
use super::scripted;
use super::settings::Settings;
use crate::base::model::{BuildRules, Harness, SourceSpec};
use crate::base::{files, text};

/// Each rival may have to be built and judged.
const MAX_RIVALS: usize = 8;

pub(crate) struct Chooser<'a> {
    pub settings: &'a Settings,
    /// Whether a file is named for the problem, which settles a tie.
    pub is_named: &'a dyn Fn(&ProjectFile) -> bool,
    /// The problem brings the file in which the program starts.
    pub has_driver: bool,
    /// Set if the problem calls functions or runs unit tests, so that no file need be a start.
    pub harness: Option<&'a Harness>,
    /// A source in a language that they forbid is chosen only if there is no other.
    pub rules: &'a BuildRules,
}

pub(crate) struct Choice {
    pub source: SourceSpec,
    /// The sources that are no part of it, without generated ones.
    pub passed_over: Vec<PathBuf>,
    /// Some of those are programs of equal standing, and not tests or tools.
    pub has_rivals: bool,
    /// The file in which it starts uses other sources, so it cannot be judged alone.
    pub has_parts: bool,
}

#[derive(Debug, thiserror::Error)]
pub(crate) enum NoChoice {
    /// With the files that there are.
    #[error("{}", no_source_among(.0))]
    NoSource(Vec<PathBuf>),
    #[error("the program could be any of {}", text::some_paths(.0))]
    Ambiguous(Vec<PathBuf>),
    /// A file, and a second download of it that differs.
    #[error("two versions of one file differ: {}", text::some_paths(.0))]
    TwoVersions([PathBuf; 2]),
    #[error("more than {MAX_FILES} source files, or {} MiB of them", MAX_TOTAL_BYTES >> 20)]
    TooLarge,
}

fn no_source_among(names: &[PathBuf]) -> String {
    match names {
        [] => "holds no source in a known language".to_owned(),
        _ => format!("no source in a known language among {}", text::some_paths(names)),
    }
}

fn names<'a>(candidates: impl IntoIterator<Item = &'a &'a Candidate<'a>>) -> Vec<PathBuf> {
    candidates.into_iter().map(|candidate| candidate.file.name.clone()).collect()
}

impl Choice {
    /// A program that is all of `source`.
    pub fn whole(source: SourceSpec) -> Self {
        Self { source, passed_over: Vec::new(), has_rivals: false, has_parts: true }
    }
}

impl Chooser<'_> {
    /// The program starts in one of `own`. One of `spare` belongs to it only if it is mentioned.
    pub fn choose(&self, own: &[&ProjectFile], spare: &[&ProjectFile]) -> Result<Choice, NoChoice> {
        let own = &self.without_second_copies(own)?;
        let by_sources = self.choose_by_sources(own, spare);
        let may_use_scripts = !self.has_driver && *self.rules == BuildRules::default();
        match scripted::among(own).filter(|_| may_use_scripts) {
            Some(source) => {
                let rivals = by_sources.into_iter().map(|choice| choice.source).collect();
                Ok(Choice::whole(SourceSpec { rivals, ..source }))
            }
            None => by_sources,
        }
    }

    /// Leaves out `a (1).c` if it equals `a.c`. If the two differ, either may be the later one.
    pub fn without_second_copies<'a>(
        &self,
        all: &[&'a ProjectFile],
    ) -> Result<Vec<&'a ProjectFile>, NoChoice> {
        let by_name: BTreeMap<_, _> = all.iter().map(|file| (&file.name, *file)).collect();
        let original_of = |file: &ProjectFile| {
            let is_code = self.settings.by_extension(&file.path).is_some() || is_header(&file.path);
            let name = file.name.to_str().filter(|name| is_code && name.contains('('))?;
            let parts = name.split(std::path::is_separator).map(files::without_copy_mark);
            by_name.get(&parts.collect::<PathBuf>()).filter(|original| original.name != file.name)
        };
        let mut kept = Vec::new();
        for file in all {
            match original_of(file) {
                None => kept.push(*file),
                Some(first) if files::read(&first.path).ok() == files::read(&file.path).ok() => {}
                Some(first) => {
                    return Err(NoChoice::TwoVersions([first.name.clone(), file.name.clone()]));
                }
            }
        }
        Ok(kept)
    }

    fn choose_by_sources(
        &self,
        own: &[&ProjectFile],
        spare: &[&ProjectFile],
    ) -> Result<Choice, NoChoice> {
        let is_foreign = |file: &&ProjectFile| {
            let language = self.settings.by_extension(&file.path);
            language.is_some_and(|it| !self.settings.is_among(it, &self.rules.languages))
        };
        let (foreign, allowed): (Vec<_>, Vec<_>) = own.iter().copied().partition(is_foreign);
        match self.choose_any(&allowed, spare) {
            Err(NoChoice::NoSource(_)) if !foreign.is_empty() => self.choose_any(own, spare),
            chosen => chosen.map(|mut choice| {
                choice.passed_over.extend(foreign.iter().map(|file| file.name.clone()));
                choice
            }),
        }
    }

    fn choose_any(&self, own: &[&ProjectFile], spare: &[&ProjectFile]) -> Result<Choice, NoChoice> {
        let mut others = [own, spare].concat();
        others.retain(|it| self.settings.by_extension(&it.path).is_none() && !is_header(&it.path));
        let (own_sources, spare) = (self.read(own)?, self.read(spare).unwrap_or_default());
        let tier = self.leading(&own_sources);
        if tier.is_empty() {
            return Err(NoChoice::NoSource(own.iter().map(|file| file.name.clone()).collect()));
        }
        log::debug!("the likeliest sources are {:?}, of {}", names(&tier), own_sources.len());
        let start = self.start(&tier)?;
        let all = || own_sources.iter().chain(&spare);
        let main = all().find(|other| other.drives(start)).unwrap_or(start);
        let is_in_tier = |other: &Candidate| tier.iter().any(|it| it.is(other));
        let peers_of = |main| all().filter(|other| other.is_peer_of(main)).collect();
        let parts = main.parts(peers_of(main), is_in_tier);
        let mut left: Vec<_> =
            own_sources.iter().filter(|other| !other.is(main) && !parts.uses(other)).collect();
        let is_equal = |other: &&&Candidate| {
            is_in_tier(other) && other.can_start() && (self.is_named)(other.file)
        };
        if let Some(named) = left.iter().find(is_equal)
            && !(self.is_named)(main.file)
        {
            return Err(NoChoice::Ambiguous(names([&main, named])));
        }
        left.retain(|other| is_in_tier(other) || !other.is_tools_file());

        let mut source = program_of(main, &parts, &others);
        source.doubt = self.doubt_of_starter(main, &others).or(source.doubt);
        // Under a driver, a library may be the work, and the file with a `main` only a test of it.
        let is_library =
            |other: &Candidate| self.has_driver && is_in_tier(other) && main.can_start();
        let unclaimed = spare.iter().filter(|other| !other.is(main) && !parts.uses(other));
        let unused = left.iter().copied().chain(unclaimed).filter(|other| other.can_start());
        let used = parts.units.iter().filter(|unit| unit.has_own_start() || is_library(unit));
        for rival in used.copied().chain(unused).take(MAX_RIVALS) {
            let belongs = |other: &Candidate| is_in_tier(other) || other.rank <= rival.rank;
            let parts = rival.parts(peers_of(rival), belongs);
            source
                .rivals
                .push(SourceSpec { rivals: Vec::new(), ..program_of(rival, &parts, &others) });
        }
        let (label, mut passed_over) = (&source.label, names(&left));
        // Cargo runs it.
        passed_over.retain(|name| !name.ends_with("build.rs"));
        log::debug!("chose {label} with {:?}, and not {passed_over:?}", names(&parts.units));
        Ok(Choice {
            source,
            has_rivals: left.iter().any(|other| is_in_tier(other)),
            has_parts: parts.units.iter().any(|unit| main.needs(unit)),
            passed_over,
        })
    }

    /// If nothing but an editor's starter file can be judged, the work may be among `others`.
    fn doubt_of_starter(&self, main: &Candidate, others: &[&ProjectFile]) -> Option<String> {
        let may_be_work = |file: &&&ProjectFile| {
            self.settings.may_hide_source(&file.path) || (self.is_named)(file)
        };
        let work = files::slashed(&others.iter().find(may_be_work)?.name);
        let name = files::slashed(&main.file.name);
        project::is_starter(&main.file.name, &main.content).then(|| {
            format!("{name} looks like an editor's starter file, and {work} is not a source file")
        })
    }

    fn start<'a>(&self, tier: &[&'a Candidate<'a>]) -> Result<&'a Candidate<'a>, NoChoice> {
        let mut starts = starts(tier);
        if let Some(Harness { names, .. }) = self.harness {
            let fit = |it: &&&Candidate| {
                let is_module = names.contains(&files::stem(&it.file.name));
                (is_module, defined_among(names, &it.content), (self.is_named)(it.file))
            };
            // A compiled program must keep its `main`, for the cases that start it.
            let has_main = starts.len() == 1 && !starts[0].language.is_script();
            let best = tier.iter().rev().max_by_key(fit).filter(|_| !has_main);
            starts = best.map_or(starts, |best| vec![*best]);
        }
        if starts.iter().any(|start| (self.is_named)(start.file)) {
            starts.retain(|start| (self.is_named)(start.file));
        }
        match (&starts[..], tier) {
            ([main], _) => Ok(main),
            // A library for the problem's driver; or else the compiler will miss its `main`.
            ([], [first, rest @ ..]) if rest.iter().all(|other| other.is_peer_of(first)) => {
                Ok(first)
            }
            ([], _) => Err(NoChoice::Ambiguous(names(tier))),
            _ => Err(NoChoice::Ambiguous(names(&starts))),
        }
    }

    /// The sources among `files`, the most likely first. Unlikely ones count towards no limit.
    fn read<'a>(&'a self, files: &[&'a ProjectFile]) -> Result<Vec<Candidate<'a>>, NoChoice> {
        let mut ranked = Vec::new();
        for file in files {
            if let Some(language) = self.settings.by_extension(&file.path) {
                let is_aside = project::is_named_aside(&file.name) && !(self.is_named)(file);
                ranked.push((
                    2 * project::folders_aside(&file.name) + usize::from(is_aside),
                    *file,
                    language,
                ));
            }
        }
        ranked.sort_by_key(|(rank, ..)| *rank);
        let (mut candidates, mut bytes) = (Vec::<Candidate>::new(), 0);
        for (rank, file, language) in ranked {
            let candidate = Candidate::read(file, language, rank);
            bytes += candidate.content.len();
            if candidates.len() >= MAX_FILES || bytes > MAX_TOTAL_BYTES {
                if candidates.first().is_none_or(|first| first.rank >= rank) {
                    return Err(NoChoice::TooLarge);
                }
                break;
            }
            candidates.push(candidate);
        }
        candidates.sort_by_key(|candidate| candidate.rank);
        Ok(candidates)
    }

    /// The likeliest sources, with less likely ones only as far as it takes to find a start. So
    /// `ShapeTest.java` is a unit test beside `Main.java`, and the program beside `Shape.java`.
    fn leading<'a>(&self, sources: &'a [Candidate<'a>]) -> Vec<&'a Candidate<'a>> {
        let first_start = sources.iter().find(|source| self.has_driver || source.can_start());
        let rank = first_start.or(sources.first()).map_or(0, |source| source.rank);
        sources.iter().take_while(|source| source.rank <= rank).collect()
    }
}

/// The program that starts in `main`, with those of the `others` that it may open. If it is not
/// clear whether it should get a file, the same program with the other files is its rival.
fn program_of(main: &Candidate, parts: &Parts, others: &[&ProjectFile]) -> SourceSpec {
    let texts: Vec<_> = parts.units.iter().chain([&main]).map(|it| &it.content[..]).collect();
    let at_home = others.iter().filter(|file| file.home == main.file.home);
    let DataFiles { given, like_cases, has_named, misnamed } =
        data::among(at_home.map(|file| file.path.as_path()), &texts);
    let source = SourceSpec {
        path: main.file.path.clone(),
        label: files::slashed(&main.file.name),
        home: Some(main.file.home.clone()),
        companions: parts.units.iter().map(|unit| unit.file.path.clone()).collect(),
        attachments: parts.attachments.iter().map(|part| part.file.path.clone()).collect(),
        ..SourceSpec::default()
    };
    let rival = |how: String, data| SourceSpec {
        label: format!("{} {how}", source.label),
        data,
        ..source.clone()
    };
    let with_cases = like_cases.first().map(|first| {
        rival(format!("with its own {}", files::name(first)), [&given[..], &like_cases].concat())
    });
    let without_data = has_named.then(|| rival("without its data files".to_owned(), Vec::new()));
    SourceSpec {
        rivals: with_cases.into_iter().chain(without_data).collect(),
        data: given,
        doubt: misnamed.map(|path| {
            let name = files::name(&path);
            format!(
                "the code spells the file name {name} with other capital letters or with `\\`, \
                 which works only on Windows"
            )
        }),
        ..source
    }
}

/// The sources that a program could start in, whatever their language.
fn starts<'a>(tier: &[&'a Candidate<'a>]) -> Vec<&'a Candidate<'a>> {
    let mut programs: BTreeMap<(&str, &Path), Vec<&Candidate>> = BTreeMap::new();
    for source in tier {
        programs.entry((&source.language.id, &source.file.home)).or_default().push(source);
    }
    programs.values().flat_map(|peers| starts_among(peers[0].language, peers)).collect()
}

fn starts_among<'a>(language: &Language, peers: &[&'a Candidate<'a>]) -> Vec<&'a Candidate<'a>> {
    let listed: Vec<_> =
        peers.iter().map(|peer| (peer.file.path.as_path(), &peer.content[..])).collect();
    let mut starts: Vec<_> =
        language.starts(&listed).into_iter().map(|index| peers[index]).collect();
    starts.retain(|start| start.can_start());
    if language.family != Some(Family::Java) {
        return starts;
    }
    // A class that another uses often has a `main` of its own, to try it out.
    let is_used = |start: &Candidate| {
        let stem = files::stem(&start.file.path);
        starts.iter().any(|other| files::stem(&other.file.path) != stem && other.mentions(start))
    };
    let unused: Vec<_> = starts.iter().copied().filter(|start| !is_used(start)).collect();
    if unused.is_empty() { starts } else { unused }
}
