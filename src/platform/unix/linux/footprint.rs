//! Keeping the launcher small. A child's peak memory starts at its parent's, so this is what lets a
//! tiny program be measured as tiny.

use std::ffi::{c_int, c_void};
use std::fs::File;
use std::io::Write;

/// The kernel maps a file's cached pages in blocks of up to 2 MiB, but never past the end of a
/// mapping. So the launcher's code is cut into mappings of this size.
const PIECE_BYTES: usize = 128 << 10;

/// Forgets the launcher's clean pages, and its peak so far.
pub(super) fn shed() {
    // SAFETY: the callback has the signature that the loader expects, and ignores its data.
    unsafe { libc::dl_iterate_phdr(Some(shed_object), std::ptr::null_mut()) };
    // Not `fs::write`, which may create a file and so would wake the broker.
    let peak = File::options().write(true).open("/proc/self/clear_refs");
    let _ = peak.and_then(|mut file| file.write_all(b"5"));
}

extern "C" fn shed_object(
    object: *mut libc::dl_phdr_info,
    _size: usize,
    _data: *mut c_void,
) -> c_int {
    let page = rustix::param::page_size();
    // SAFETY: the loader passes a valid description, with `dlpi_phnum` headers.
    let (base, segments) = unsafe {
        (
            (*object).dlpi_addr,
            std::slice::from_raw_parts((*object).dlpi_phdr, (*object).dlpi_phnum.into()),
        )
    };
    for segment in segments
        .iter()
        .filter(|segment| segment.p_type == libc::PT_LOAD && segment.p_flags & libc::PF_W == 0)
    {
        let start = (base + segment.p_vaddr) as usize;
        let (first, end) =
            (start.next_multiple_of(page), (start + segment.p_memsz as usize) / page * page);
        // SAFETY: a segment that is not writable is an unchanged file mapping, which the kernel
        // reads back on demand; and the first advice only marks a range, which splits it off.
        unsafe {
            for piece in (first..end).step_by(2 * PIECE_BYTES) {
                libc::madvise(
                    piece as *mut c_void,
                    PIECE_BYTES.min(end - piece),
                    libc::MADV_DONTDUMP,
                );
            }
            libc::madvise(first as *mut c_void, end.saturating_sub(first), libc::MADV_DONTNEED);
        }
    }
    0
}
