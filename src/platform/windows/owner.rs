//! Whose a file is.

use std::path::Path;
use std::ptr::null_mut;

use windows_sys::Win32::Foundation::{ERROR_SUCCESS, HANDLE, LocalFree};
use windows_sys::Win32::Security::Authorization::{GetNamedSecurityInfoW, SE_FILE_OBJECT};
use windows_sys::Win32::Security::{
    EqualSid, GetTokenInformation, IsWellKnownSid, OWNER_SECURITY_INFORMATION, PSID,
    SECURITY_MAX_SID_SIZE, TOKEN_USER, TokenUser, WinBuiltinAdministratorsSid,
};

use super::files::wide;

/// What `GetCurrentProcessToken` gives.
const OWN_TOKEN: HANDLE = -4_isize as HANDLE;

/// With room for the id that it points to.
#[repr(C)]
struct User(TOKEN_USER, [u8; SECURITY_MAX_SID_SIZE as usize]);

/// Whether the file exists, and belongs to whoever runs the grader, or to the administrators, as
/// all that an elevated shell makes does.
pub(crate) fn is_users_own(path: &Path) -> bool {
    let (mut owner, mut descriptor) = (null_mut(), null_mut());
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
        let is_own = !owner.is_null()
            && (is_this_user(owner) || IsWellKnownSid(owner, WinBuiltinAdministratorsSid) != 0);
        LocalFree(descriptor);
        is_own
    }
}

/// # Safety
/// `id` points to a security identifier.
unsafe fn is_this_user(id: PSID) -> bool {
    let (mut user, mut filled) = (User(TOKEN_USER::default(), [0; _]), 0);
    let bytes = size_of::<User>() as u32;
    // SAFETY: the buffer has the size that is given. On success it points to an id within itself.
    unsafe {
        GetTokenInformation(OWN_TOKEN, TokenUser, (&raw mut user).cast(), bytes, &mut filled) != 0
            && EqualSid(user.0.User.Sid, id) != 0
    }
}
