//! Where a found case went.

use crate::base::files;
use crate::base::text::escape;
use crate::engine::generate::SavedCase;

pub(crate) fn line(case: &SavedCase) -> String {
    let groups = match &case.groups[..] {
        [] => String::new(),
        [only] => format!(", in the group {only}"),
        several => format!(", in the groups {}", several.join(", ")),
    };
    escape(format!("Saved {}{groups}", files::shown(&case.path)))
}
