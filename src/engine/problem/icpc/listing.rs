//! Which groups and cases a package has, before any setting is applied, as `data/` stores them.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::package::Package;
use super::words;
use crate::base::error::{Result, bail};
use crate::base::yaml::Node;
use crate::base::{files, text};
use crate::engine::problem::case::{Answer, Recipe};

pub(super) const MAX_DEPTH: usize = 32;
pub(super) const JUDGED: [&str; 2] = ["sample", "secret"];
pub(super) const UNJUDGED: [&str; 3] = ["invalid_input", "invalid_output", "valid_output"];
/// The extensions of the files of a case that the grader uses.
pub(super) const EXTENSIONS: [&str; 6] =
    ["in", "ans", "out", "interaction", "in.statement", "ans.statement"];
pub(super) const GROUP_FILES: [&str; 2] = ["test_group.yaml", "testdata.yaml"];

/// A group.
#[derive(Clone, Default)]
pub(super) struct Listing {
    /// With the name of the file that they are in.
    pub settings: Option<(&'static str, Node)>,
    pub groups: BTreeMap<String, Listing>,
    pub cases: BTreeMap<String, CaseFiles>,
}

#[derive(Clone, Default)]
pub(super) struct CaseFiles {
    /// By extension.
    pub stored: BTreeMap<&'static str, PathBuf>,
    pub settings: Node,
    /// What goes into the submission's folder.
    pub folder: Option<PathBuf>,
    /// Makes the input, unless that is stored.
    pub recipe: Option<Arc<Recipe>>,
    /// Unless it is stored.
    pub answer: Option<Answer>,
}

impl CaseFiles {
    /// Adds those that there are of the files `base.EXTENSION`.
    pub fn add_stored(&mut self, base: &Path) -> Result<()> {
        let with = |extension| base.with_added_extension(extension);
        let paths = EXTENSIONS.map(|extension| (extension, with(extension)));
        self.stored.extend(paths.into_iter().filter(|(_, path)| path.is_file()));
        self.settings = Node::read(&with("yaml"))?;
        self.folder = Some(with("files")).filter(|folder| folder.is_dir());
        Ok(())
    }
}

struct Walk<'a> {
    package: &'a Package,
    warnings: &'a mut Vec<String>,
    unpaired: Vec<String>,
}

pub(super) fn stored(package: &Package, warnings: &mut Vec<String>) -> Result<Listing> {
    let mut walk = Walk { package, warnings, unpaired: Vec::new() };
    let listing = walk.folder(Path::new("data"), 0)?;
    if !walk.unpaired.is_empty() {
        walk.warnings.push(format!("there is no input file for {}", text::some_of(&walk.unpaired)));
    }
    Ok(listing)
}

impl Walk<'_> {
    /// `name` is relative to the package.
    fn folder(&mut self, name: &Path, depth: usize) -> Result<Listing> {
        let path = self.package.jury.root.join(name);
        if depth > MAX_DEPTH {
            bail!("{}: groups are nested over {MAX_DEPTH} deep", self.package.jury.root.display());
        }
        let mut listing = Listing::default();
        if let Some(file) = GROUP_FILES.into_iter().find(|file| path.join(file).is_file()) {
            listing.settings = Some((file, self.package.yaml(&path.join(file))?));
        }
        for entry in files::children(&path)? {
            let own = files::name(&entry);
            let is_known = depth > 0 || JUDGED.iter().chain(&UNJUDGED).any(|known| *known == own);
            match (entry.is_dir(), files::extension(&entry).as_str()) {
                (true, _) | (_, "in") if !words::is_visible(&entry) => self.warnings.push(format!(
                    "`{own}` is left out, as the format allows only letters, digits and _.- \
                     in names"
                )),
                _ if !is_known || !words::is_visible(&entry) => {}
                (true, "files") => {}
                (true, _) => {
                    let inner = self.folder(&name.join(&own), depth + 1)?;
                    listing.groups.insert(own, inner);
                }
                (false, "in") => {
                    let mut case = CaseFiles::default();
                    case.add_stored(&entry.with_extension(""))?;
                    case.stored.insert("in", entry.clone());
                    listing.cases.insert(files::stem(&entry), case);
                }
                (false, "ans") if !entry.with_extension("in").exists() => {
                    self.unpaired.push(name.join(own).display().to_string())
                }
                _ => {}
            }
        }
        Ok(listing)
    }
}
