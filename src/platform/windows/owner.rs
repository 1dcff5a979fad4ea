//! Whose a file is.

use std::path::Path;
use std::ptr::null_mut;

use windows_sys::Win32::Foundation::{ERROR_SUCCESS, LocalFree};
use windows_sys::Win32::Security::Authorization::{GetNamedSecurityInfoW, SE_FILE_OBJECT};
use windows_sys::Win32::Security::{CheckTokenMembership, OWNER_SECURITY_INFORMATION};

use super::files::wide;

/// Whether the file exists, and belongs to whoever runs the grader or to a group of theirs, as what
/// an administrator makes does.
pub(crate) fn is_users_own(path: &Path) -> bool {
    let (mut owner, mut descriptor, mut is_member) = (null_mut(), null_mut(), 0);
    // SAFETY: the name ends in NUL, and the pointers are null or to live locals. `owner` points
    // into `descriptor`, which is freed last.
    unsafe {
        let status = GetNamedSecurityInfoW(
            wide(path).as_ptr(),
            SE_FILE_OBJECT,
            OWNER_SECURITY_INFORMATION,
            &mut owner,
            null_mut(),
            null_mut(),
            null_mut(),
            &mut descriptor,
        );
        if status != ERROR_SUCCESS {
            return false;
        }
        let is_known =
            !owner.is_null() && CheckTokenMembership(null_mut(), owner, &mut is_member) != 0;
        LocalFree(descriptor);
        is_known && is_member != 0
    }
}
