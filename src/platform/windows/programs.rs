//! What a program is like on Windows.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::Path;
use std::time::Duration;

use super::files::is_marked_executable;

/// The file name of the executable that a compiler makes.
pub(crate) const PROGRAM_NAME: &str = "program.exe";
/// Whether the system itself starts a file that begins with `#!`.
pub(crate) const STARTS_SCRIPTS: bool = false;
/// Whether `system("pause")` prints a prompt.
pub(crate) const HAS_PAUSE_COMMAND: bool = true;
/// Whether a program that writes `\n` gives CRLF. Pipes turn that back themselves.
pub(crate) const WRITES_CRLF: bool = true;
/// Whether the system holds a new executable back while it scans it for malware.
pub(crate) const SCANS_NEW_PROGRAMS: bool = true;
/// The step in which CPU time is counted.
pub(crate) const CPU_CLOCK_TICK: Duration = Duration::from_micros(15_625);

/// C programs, GCC among them, get their arguments in a code page that lacks most scripts.
pub(crate) fn can_pass_path(path: &Path) -> bool {
    path.as_os_str().is_ascii()
}

/// Gives a copy of what a build left a large stack, in place of the linker's 1 or 2 MiB.
///
/// The size is a field of the executable, so this serves every language and every Makefile. It only
/// reserves addresses: what is touched counts towards the memory limit.
pub(crate) fn prepare_program(path: &Path) -> io::Result<()> {
    // From Microsoft's "PE Format".
    const POINTER_TO_HEADER: u64 = 0x3c;
    const STACK_RESERVE: u64 = 24 + 72;
    if !is_marked_executable(path) {
        return Ok(());
    }
    let mut file = File::options().read(true).write(true).open(path)?;
    let Some(pointer) = read_at(&mut file, POINTER_TO_HEADER) else { return Ok(()) };
    let header = u64::from(u32::from_le_bytes(pointer));
    let size: &[u8] = match read_at::<26>(&mut file, header) {
        Some([b'P', b'E', 0, 0, .., 0x0b, 2]) => &(2112_u64 << 20).to_le_bytes(),
        // A 32-bit program has only 2 GiB of addresses, and each thread gets this much.
        Some([b'P', b'E', 0, 0, .., 0x0b, 1]) => &(256_u32 << 20).to_le_bytes(),
        _ => return Ok(()),
    };
    file.seek(SeekFrom::Start(header + STACK_RESERVE))?;
    file.write_all(size)
}

fn read_at<const N: usize>(file: &mut File, offset: u64) -> Option<[u8; N]> {
    let mut bytes = [0; N];
    file.seek(SeekFrom::Start(offset)).and_then(|_| file.read_exact(&mut bytes)).ok()?;
    Some(bytes)
}
