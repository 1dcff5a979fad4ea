//! What all our pages begin with.

use std::path::Path;

use crate::base::error::{Result, bail};
use crate::base::files;

/// How every page of ours begins, which tells it from a user's own file.
const SIGNATURE: &str = "<!doctype html>\n<!-- A report by grader. -->";

/// Fails if a page at `path` would replace anything but another of ours.
pub(crate) fn check_replaceable(path: &Path) -> Result<()> {
    if path.metadata().is_ok_and(|file| file.len() > 0 || !file.is_file())
        && !files::starts_with(path, SIGNATURE.as_bytes())
    {
        bail!(
            "{} exists and is not a report, so it was not replaced; choose another name",
            path.display()
        );
    }
    Ok(())
}

/// `own_style` follows the sheet that all pages share.
pub(super) fn head(title: &str, own_style: &str) -> String {
    let (head, sheet) = (include_str!("head.html"), include_str!("style.css"));
    format!("{SIGNATURE}\n{head}<title>{title}</title>\n<style>\n{sheet}{own_style}</style>\n")
}
