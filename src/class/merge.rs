//! Joining the shards of one job.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::Gradebook;
use crate::error::{Context, Result, bail};
use crate::model::JSON_VERSION;
use crate::text;

pub(super) fn read(folder: &Path) -> Result<Gradebook> {
    let path = folder.join("results.json");
    let bytes = std::fs::read(&path).at(&path)?;
    let book: Gradebook =
        serde_json::from_slice(bytes.strip_prefix(text::BYTE_ORDER_MARK).unwrap_or(&bytes)).at(&path)?;
    if book.version != JSON_VERSION {
        bail!(
            "{}: this grader reads results of version {JSON_VERSION}, not {}",
            path.display(),
            book.version
        );
    }
    Ok(book)
}

pub(crate) fn merge(folders: &[PathBuf]) -> Result<Gradebook> {
    let mut whole: Option<Gradebook> = None;
    let mut seen = BTreeMap::new();
    for folder in folders {
        let part = read(folder)?;
        let Some(shard) = part.shard else {
            bail!("{}: not a shard; it was graded without --shard", folder.display())
        };
        match &mut whole {
            None => whole = Some(part),
            Some(whole)
                if whole.fingerprint != part.fingerprint
                    || whole.shard.is_some_and(|first| first.count != shard.count) =>
            {
                bail!(
                    "{} does not match {}: the problems, limits, submissions or number of shards differ",
                    folder.display(),
                    folders[0].display()
                )
            }
            Some(whole) => whole.results.extend(part.results),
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
    whole.sort();
    Ok(whole)
}
