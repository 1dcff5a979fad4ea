//! Joining the shards of one job.

use std::collections::BTreeMap;
use std::path::PathBuf;

use super::gradebook::Gradebook;
use crate::base::error::{Context, Result, bail};

pub(crate) fn merge(folders: &[PathBuf]) -> Result<Gradebook> {
    let mut whole: Option<Gradebook> = None;
    let mut seen = BTreeMap::new();
    for folder in folders {
        let part = Gradebook::read(folder)?;
        let shown = folder.display();
        let Some(shard) = part.shard else {
            bail!("{shown}: this holds the results of a whole class, so there is nothing to merge")
        };
        let mismatch = format!("{shown} does not match {}", folders[0].display());
        match &mut whole {
            None => whole = Some(part),
            Some(whole)
                if whole.fingerprint != part.fingerprint
                    || whole.pending_adjustments != part.pending_adjustments
                    || whole.shard.is_some_and(|first| first.count != shard.count) =>
            {
                bail!(
                    "{mismatch}: the problems, limits, settings, submissions or number of shards \
                     differ"
                )
            }
            Some(whole) => {
                require_same_limits(whole, &part).context(mismatch)?;
                add_shard(whole, part);
            }
        }
        if let Some(earlier) = seen.insert(shard.index, folder) {
            bail!(
                "shard {}/{} is repeated: in {} and in {}",
                shard.index,
                shard.count,
                earlier.display(),
                folder.display()
            );
        }
    }
    let Some(mut whole) = whole else { bail!("name the folders of the shards") };
    let count = whole.shard.take().map_or(0, |shard| shard.count);
    if let Some(missing) = (1..=count).find(|index| !seen.contains_key(index)) {
        bail!("shard {missing}/{count} is missing; {} of {count} were given", seen.len());
    }
    whole.fingerprint.clear();
    whole.derived_limits_ms.clear();
    whole.sort();
    Ok(whole)
}

fn add_shard(whole: &mut Gradebook, mut part: Gradebook) {
    whole.shows_repairs &= part.shows_repairs;
    whole.results.extend(part.results);
    part.notices.retain(|notice| !whole.notices.contains(notice));
    whole.notices.extend(part.notices);
    for (problem, previews) in part.failed_cases {
        whole.failed_cases.entry(problem).or_default().extend(previews);
    }
    for (problem, check) in part.cross_checks {
        whole.cross_checks.entry(problem).or_default().add(check);
    }
}

/// Each time limit by problem and language. A derived one also stands under no language.
fn time_limits(book: &Gradebook) -> BTreeMap<(&str, Option<&str>), f64> {
    let reports = book.results.iter().map(|entry| &entry.report);
    let applied = reports
        .map(|report| ((&*report.problem, report.language.as_deref()), report.time_limit_ms));
    let derived = book.derived_limits_ms.iter().map(|(problem, ms)| ((&**problem, None), *ms));
    applied.chain(derived).collect()
}

fn require_same_limits(one: &Gradebook, other: &Gradebook) -> Result<(), String> {
    let theirs = time_limits(other);
    for (key @ (problem, _), ms) in time_limits(one) {
        if let Some(other_ms) = theirs.get(&key)
            && *other_ms != ms
        {
            return Err(format!(
                "the time limit derived for {problem} is {other_ms} ms in one shard and {ms} ms \
                 in the other; set a time limit and grade every shard again"
            ));
        }
    }
    Ok(())
}
