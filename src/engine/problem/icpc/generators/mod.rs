//! BAPCtools' `generators/generators.yaml`, which stands for the data that is not stored.

mod case;

use std::collections::{BTreeMap, HashMap};

use self::case::{CaseMaker, Inherited, counts, is_case};
use super::listing::{CaseFiles, GROUP_FILES, JUDGED, Listing, MAX_DEPTH};
use super::package::Package;
use crate::base::error::Result;
use crate::base::store::Store;
use crate::base::text;
use crate::base::yaml::{Node, Value};
use crate::engine::problem::definition::Problem;

const FILE: &str = "generators/generators.yaml";
/// A group can include only what comes before it. Other keys are read in the order of their names.
const TOP_ORDER: [&str; 5] =
    ["sample", "secret", "invalid_output", "invalid_answer", "invalid_input"];
const MAX_CASES: usize = 100_000;

/// By name.
type Cases = BTreeMap<String, CaseFiles>;

struct Parser<'a> {
    maker: CaseMaker<'a>,
    /// Numbers run through all groups, and are as wide as the last.
    last_number: usize,
    number_width: usize,
    case_count: usize,
    /// What each key so far would include, once for each use of the key.
    known: HashMap<String, Vec<Cases>>,
}

/// The `stored` data if it is whole, and otherwise what the file describes.
pub(super) fn complete(
    stored: Listing,
    package: &Package,
    store: &Store,
    problem: &mut Problem,
) -> Result<Listing> {
    if !package.jury.root.join(FILE).is_file() {
        return Ok(stored);
    }

    let described = Node::read(&package.jury.root.join(FILE)).and_then(|root| {
        let maker = CaseMaker::new(package, store, problem, &root)?;
        let (reference, number_width) =
            (maker.reference.clone(), numbered_cases(&root)?.to_string().len());
        let mut parser =
            Parser { maker, last_number: 0, number_width, case_count: 0, known: HashMap::new() };
        Ok((parser.group(&root, "", &Inherited::default())?, reference))
    });
    match described {
        Ok((listing, _)) if is_whole(&stored, &listing, problem) => Ok(stored),
        Ok((mut listing, reference)) => {
            problem.authoring.reference = reference;
            let listed = cases_in(&listing, "secret");
            let unlisted: Vec<_> = cases_in(&stored, "secret")
                .into_keys()
                .filter(|name| !listed.contains_key(name))
                .collect();
            if !unlisted.is_empty() {
                let names = text::some_of(&unlisted);
                problem.origin.warnings.push(format!(
                    "these cases are left out, because {FILE} does not list them: {names}"
                ));
            }
            if let Some(samples) = stored.groups.get("sample") {
                listing.groups.entry("sample".to_owned()).or_insert_with(|| samples.clone());
            }
            Ok(listing)
        }
        Err(error) if !cases_in(&stored, "secret").is_empty() => {
            problem.origin.warnings.push(format!("only the cases in data/ are judged: {error}"));
            Ok(stored)
        }
        Err(error) => Err(error),
    }
}

fn cases_in(listing: &Listing, group: &str) -> Cases {
    listing.groups.get(group).map(all_cases).unwrap_or_default()
}

/// Cases are counted and not matched by name, as older versions of BAPCtools number them otherwise.
fn is_whole(stored: &Listing, described: &Listing, problem: &Problem) -> bool {
    JUDGED.into_iter().all(|group| {
        let is_ready =
            |case: &&CaseFiles| case.stored.contains_key("ans") || !problem.task.needs_answers();
        cases_in(stored, group).values().filter(is_ready).count()
            >= cases_in(described, group).len()
    })
}

/// A group's cases and inner groups, and whether they get numbers.
fn children(group: &Node) -> (Vec<&(String, Node)>, bool) {
    let data = group.get("data");
    let all = data.into_iter().flat_map(Node::items).flat_map(Node::entries).collect();
    (all, data.is_some_and(|data| matches!(data.value, Value::List(_))))
}

fn numbered_cases(group: &Node) -> Result<usize> {
    let (children, are_numbered) = children(group);
    let count = |(_, child): &(String, Node)| match is_case(child) {
        true if are_numbered => Ok(counts(child)?.len()),
        true => Ok(0),
        false => numbered_cases(child),
    };
    children.into_iter().map(count).sum()
}

fn numbered(number: usize, width: usize, key: &str) -> String {
    if key.is_empty() { format!("{number:0width$}") } else { format!("{number:0width$}-{key}") }
}

fn all_cases(listing: &Listing) -> Cases {
    listing.cases.clone().into_iter().chain(listing.groups.values().flat_map(all_cases)).collect()
}

impl Parser<'_> {
    /// `path` is relative to `data/`.
    fn group(&mut self, node: &Node, path: &str, inherited: &Inherited) -> Result<Listing> {
        if path.matches('/').count() > MAX_DEPTH {
            return Err(node.mistake(format_args!("groups are nested over {MAX_DEPTH} deep")));
        }
        let inherited = inherited.with(node)?;
        let mut listing = Listing { cases: self.included(node)?, ..Listing::default() };
        let constants = &self.maker.package.jury.constants;
        listing.settings = GROUP_FILES.into_iter().find_map(|file| {
            Some((file, node.get(file)?.with_texts(&|text| text::replace_all(text, constants))))
        });
        let (mut children, are_numbered) = children(node);
        if !are_numbered {
            let place = |key: &str| TOP_ORDER.iter().position(|top| path.is_empty() && *top == key);
            children.sort_by_key(|(key, _)| (place(key).unwrap_or(usize::MAX), key));
        }
        let group_count = children.iter().filter(|(_, child)| !is_case(child)).count();
        for (key, child) in children {
            if key.contains('/') || key.starts_with('.') || (key.is_empty() && !are_numbered) {
                return Err(child
                    .mistake(format_args!("`{key}` is not a valid name for a case or a group")));
            }
            let own = if is_case(child) {
                let cases = self.cases(key, child, are_numbered, path, &inherited.with(child)?)?;
                listing.cases.extend(cases.clone());
                cases
            } else {
                let (number, width) = (listing.groups.len() + 1, group_count.to_string().len());
                let name = if are_numbered { numbered(number, width, key) } else { key.clone() };
                let inner = self.group(child, &format!("{path}{name}/"), &inherited)?;
                all_cases(listing.groups.entry(name).or_insert(inner))
            };
            self.known.entry(key.clone()).or_default().push(own);
        }
        Ok(listing)
    }

    fn included(&mut self, group: &Node) -> Result<Cases> {
        let mut cases = Cases::new();
        for key in group.items_of("include") {
            match self.known.get(key.text()?).map(Vec::as_slice) {
                Some([only]) => cases.extend(only.clone()),
                _ => {
                    return Err(
                        key.mistake("expected the key of exactly one earlier case or group")
                    );
                }
            }
        }
        self.count(cases.len(), group)?;
        Ok(cases)
    }

    fn count(&mut self, more: usize, node: &Node) -> Result<()> {
        self.case_count += more;
        if self.case_count > MAX_CASES {
            return Err(node.mistake(format_args!("more than {MAX_CASES} cases")));
        }
        Ok(())
    }

    /// The cases that one entry stands for.
    fn cases(
        &mut self,
        key: &str,
        node: &Node,
        is_numbered: bool,
        path: &str,
        inherited: &Inherited,
    ) -> Result<Cases> {
        let (counts, mut cases) = (counts(node)?, Cases::new());
        self.count(counts.len(), node)?;
        let width = counts.iter().map(|count| count.to_string().len()).max().unwrap_or(0);
        let is_range = counts.windows(2).all(|pair| pair[0].abs_diff(pair[1]) == 1);
        for count in counts {
            let mut name = key.to_owned();
            if is_numbered {
                self.last_number += 1;
                name = numbered(self.last_number, self.number_width, key);
            }
            if node.get("count").is_some() {
                name += &format!("-{count:0width$}", width = if is_range { width } else { 0 });
            }
            let case = self.maker.case(node, &format!("{path}{name}"), count, inherited)?;
            cases.extend(case.map(|case| (name, case)));
        }
        Ok(cases)
    }
}
