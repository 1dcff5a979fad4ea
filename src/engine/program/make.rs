//! A project that is built by its own Makefile, in the compiler's sandbox.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

use super::builder::Builder;
use super::built::CompileError;

use super::candidate::require_room;
use super::compilation::Compilation;
use super::data;
use super::includes::{MAX_FILES, is_header, read_source};
use super::language::{Language, Words};
use super::project::{self, MAX_OWN_FILES};
use super::sources::Sources;
use super::template::BINARY;
use crate::base::error::{Context, Result, bail};
use crate::base::files::{self, RealPath};
use crate::base::model::{MakeProduct, SourceSpec};
use crate::base::suggestion::Note;
use crate::base::text;
use crate::platform;

/// In the order in which GNU make tries them.
const MAKEFILES: [&str; 3] = ["GNUmakefile", "makefile", "Makefile"];
/// Stands in an empty folder, which a Makefile may expect to find.
const PLACEHOLDER: &str = ".keep";
const FOLDER_DEPTH: usize = 4;
/// How the compile error begins if it is not clear which of make's programs is meant.
pub(crate) const SEVERAL_PROGRAMS: &str = "make built several programs";

pub(crate) fn is_makefile(path: &Path) -> bool {
    MAKEFILES.iter().any(|name| name.eq_ignore_ascii_case(&files::name(path)))
}

/// The Makefiles among `files` that lie nearest to the top.
pub(crate) fn top_makefiles<T>(files: &[T], name: impl Fn(&T) -> &Path) -> Vec<&T> {
    let depth = |file: &&T| name(file).components().count();
    let all = || files.iter().filter(|file| is_makefile(name(file)));
    let least = all().map(|file| depth(&file)).min();
    let mut top: Vec<_> = all().filter(|file| Some(depth(file)) == least).collect();
    top.dedup_by_key(|file| name(file).parent().map(Path::to_owned));
    top
}

/// The Makefile, and the files at or below its folder. `None` if there is none.
fn project_of(spec: &SourceSpec) -> Result<Option<(PathBuf, Vec<PathBuf>)>> {
    let folder = match &spec.home {
        _ if spec.text.is_some() => return Ok(None),
        _ if spec.path.is_dir() => &spec.path,
        _ if !is_makefile(&spec.path) => return Ok(None),
        // Its folder may hold other people's work, so the files were chosen already.
        Some(_) => return Ok(Some((spec.path.clone(), spec.attachments.clone()))),
        None => files::parent(&spec.path),
    };
    let listing = project::list(&folder.real_path().at(folder)?);
    if listing.is_too_large {
        bail!("{}: more than {MAX_OWN_FILES} files", spec.label);
    }
    let paths: Vec<_> = listing.files.into_iter().map(|file| file.path).collect();
    match top_makefiles(&paths, PathBuf::as_path)[..] {
        [] => Ok(None),
        [makefile] => Ok(Some((makefile.clone(), paths.clone()))),
        [..] => bail!("{}: several of its folders have a Makefile; name one", spec.label),
    }
}

/// What was built elsewhere is left out: make would take it for up to date.
fn is_prebuilt(path: &Path) -> bool {
    platform::is_machine_code(path)
        || ["o", "obj", "a", "exe", "gch", "d"].contains(&files::extension(path).as_str())
}

impl Builder {
    /// The inner error says why the project is not taken.
    pub(super) fn plan_make(
        &self,
        spec: &SourceSpec,
        product: &MakeProduct,
    ) -> Result<Result<Compilation, String>> {
        let Some((makefile, paths)) = project_of(spec)? else {
            return Ok(Err("there is no Makefile, and this problem is built with make".to_owned()));
        };
        let mut sources = self.project_sources(spec, &makefile, &paths)?;
        let written = sources.own_files().filter_map(|(name, _)| self.settings.by_extension(name));
        let (compiled, scripts): (Vec<_>, Vec<_>) = written.partition(|it| !it.is_script());
        // Scripts beside compiled sources are tests and tools.
        let mut languages = if compiled.is_empty() { scripts } else { compiled };
        languages.sort_by_key(|language| &language.id);
        languages.dedup_by_key(|language| &language.id);
        let refusal = |language: &&Language| self.settings.refusal(Some(language), &spec.rules);
        if let Some(refusal) = languages.iter().find_map(refusal) {
            return Ok(Err(refusal));
        }
        let Some(language) = languages.last() else {
            return Ok(
                Err("there is no source in a known language beside the Makefile".to_owned()),
            );
        };
        sources.language = made_by_make(language);
        let with_tool = |language: &&Language| Ok(((*language).clone(), self.tool(language)?));
        let tools = languages.iter().map(with_tool).collect::<Result<_>>()?;
        Ok(Ok(Compilation::of(self, spec, sources)?.by_make(product.clone(), tools)))
    }

    fn project_sources(
        &self,
        spec: &SourceSpec,
        makefile: &Path,
        paths: &[PathBuf],
    ) -> Result<Sources> {
        let root = files::parent(makefile);
        let own = paths.iter().filter(|path| !is_prebuilt(path) && !is_makefile_beside(path, root));
        let own =
            own.filter_map(|path| Some((path.strip_prefix(root).ok()?.to_owned(), path.as_path())));
        let main = PathBuf::from(MAKEFILES[2]);
        let of_problem = spec.grader_files.iter().flat_map(|set| &set.files);
        let mut given: Vec<_> = of_problem.clone().map(|(name, _)| name.clone()).collect();
        let laid_over = of_problem.map(|(name, path)| (name.clone(), path.as_path()));
        let (mut contents, mut bytes) = (BTreeMap::new(), 0);
        for (name, path) in own.chain([(main.clone(), makefile)]).chain(laid_over) {
            let is_text =
                is_makefile(path) || is_header(path) || self.settings.by_extension(path).is_some();
            let content = if is_text { read_source(path, None)? } else { files::read(path)? };
            bytes += content.len();
            require_room(spec, "files", contents.len(), bytes)?;
            contents.insert(name, content);
        }
        // A Makefile that was handed in alone lies among other people's folders.
        if spec.home.as_ref().is_none_or(|home| home.is_dir()) {
            for name in folders_below(root) {
                given.push(name.join(PLACEHOLDER));
                contents.insert(name.join(PLACEHOLDER), Vec::new());
            }
        }
        let own_data = self.data_among(&contents, root);
        Ok(Sources {
            files: contents,
            units: vec![main.clone()],
            main,
            data_files: own_data.iter().map(|name| (name.clone(), name.clone())).collect(),
            own_data,
            given,
            origins: paths.to_vec(),
            ..Sources::default()
        })
    }

    /// The names of the files that the program may open. `contents` are by their names in `root`.
    fn data_among(&self, contents: &BTreeMap<PathBuf, Vec<u8>>, root: &Path) -> Vec<PathBuf> {
        let is_source = |name: &Path| self.settings.by_extension(name).is_some() || is_header(name);
        let (sources, others): (Vec<_>, Vec<_>) = contents.iter().partition(|it| is_source(it.0));
        let texts: Vec<_> = sources.iter().map(|(_, text)| &text[..]).collect();
        let is_other = |name: &&PathBuf| !is_makefile(name) && !name.ends_with(PLACEHOLDER);
        let paths: Vec<_> =
            others.iter().map(|it| it.0).filter(is_other).map(|it| root.join(it)).collect();
        let found = data::among(paths.iter().map(PathBuf::as_path), &texts).given;
        found.iter().flat_map(|path| path.strip_prefix(root)).map(Path::to_owned).collect()
    }
}

fn folders_below(root: &Path) -> impl Iterator<Item = PathBuf> {
    let is_wanted = |entry: &DirEntry| {
        entry.file_type().is_dir() && !files::is_junk(&entry.file_name().to_string_lossy())
    };
    let folders = WalkDir::new(root)
        .min_depth(1)
        .max_depth(FOLDER_DEPTH)
        .sort_by_file_name()
        .into_iter()
        .filter_entry(is_wanted);
    folders
        .flatten()
        .take(MAX_FILES / 2)
        .filter_map(move |entry| Some(entry.path().strip_prefix(root).ok()?.to_owned()))
}

fn is_makefile_beside(path: &Path, root: &Path) -> bool {
    is_makefile(path) && files::parent(path) == root
}

fn made_by_make(language: &Language) -> Language {
    Language {
        id: "make".to_owned(),
        name: format!("{} with make", language.name),
        tool: "make".to_owned(),
        alternatives: vec!["mingw32-make".to_owned()],
        compile: Words(vec!["{tool}".to_owned()]),
        run: Words(vec!["{binary}".to_owned()]),
        out_of_memory: language.out_of_memory.clone(),
        ..Language::default()
    }
}

/// Gives the program that make left in `folder` the name of any other build's. No link is followed,
/// as the Makefile could aim one at anything.
pub(super) fn adopt_product(folder: &Path, product: &MakeProduct) -> Result<(), CompileError> {
    let entries = WalkDir::new(folder).sort_by_file_name().into_iter().flatten();
    let paths = entries.filter(|entry| entry.file_type().is_file()).map(|entry| entry.into_path());
    let is_program = |path: &PathBuf| {
        platform::is_machine_code(path)
            && !platform::OBJECT_EXTENSIONS.contains(&files::extension(path).as_str())
    };
    let names = paths
        .filter(is_program)
        .filter_map(|path| Some(path.strip_prefix(folder).ok()?.to_owned()));
    let built: Vec<_> = names.collect();
    // A linker on Windows adds the extension unasked.
    let find = |name: &PathBuf| {
        let names = [name.clone(), name.with_added_extension(std::env::consts::EXE_EXTENSION)];
        built.iter().find(|built| names.contains(built))
    };
    let only = built.first().filter(|_| built.len() == 1);
    let chosen = match product {
        MakeProduct::At(name) => find(name),
        MakeProduct::Preferably(name) => find(name).or(only),
    };
    let fault = match (chosen, product) {
        (Some(name), _) => match std::fs::rename(folder.join(name), folder.join(BINARY)) {
            Ok(()) => return Ok(()),
            Err(error) => format!(
                "the Makefile must not create {BINARY}, because grader needs that name: {error}"
            ),
        },
        _ if built.is_empty() => "make built no program".to_owned(),
        (_, MakeProduct::At(name)) => {
            format!("make built {}, and not {}", text::some_paths(&built), name.display())
        }
        _ => format!("{SEVERAL_PROGRAMS}: {}", text::some_paths(&built)),
    };
    Err(CompileError { message: Note::new(fault), is_certain: true })
}
