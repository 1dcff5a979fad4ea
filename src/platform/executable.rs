//! Telling machine code by its first bytes.

use std::fs::File;
use std::io::Read;
use std::path::Path;

/// Files that begin like an executable, but are only a part of one.
pub(crate) const OBJECT_EXTENSIONS: [&str; 4] = ["o", "so", "dylib", "dll"];

#[derive(Debug, PartialEq)]
enum Format {
    Elf,
    MachO,
    PortableExecutable,
}

const NATIVE: Format = if cfg!(windows) {
    Format::PortableExecutable
} else if cfg!(target_vendor = "apple") {
    Format::MachO
} else {
    Format::Elf
};

/// Whether the file holds this system's machine code, whatever its name and mode.
pub(crate) fn is_machine_code(path: &Path) -> bool {
    let mut start = [0; 16];
    path.is_file()
        && File::open(path).and_then(|mut file| file.read_exact(&mut start)).is_ok()
        && format_of(start) == Some(NATIVE)
}

fn format_of(start: [u8; 16]) -> Option<Format> {
    /// `MH_DSYM`: the debugging data that `-g` leaves beside a program.
    const ONLY_SYMBOLS: u8 = 0xa;
    /// A class file has its version where a universal binary has its count of architectures.
    const FIRST_JAVA_VERSION: u8 = 45;
    match start {
        [0x7f, b'E', b'L', b'F', ..] => Some(Format::Elf),
        [0xcf, 0xfa, 0xed, 0xfe, .., ONLY_SYMBOLS, 0, 0, 0] => None,
        [0xcf, 0xfa, 0xed, 0xfe, ..]
        | [0xca, 0xfe, 0xba, 0xbe, 0, 0, 0, 1..FIRST_JAVA_VERSION, ..] => Some(Format::MachO),
        // Text may begin with these letters too.
        [b'M', b'Z', rest @ ..] if rest.contains(&0) => Some(Format::PortableExecutable),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_programs_pass_for_machine_code() {
        let starts = [
            (b"\x7fELF\x02\x01\x01\0\0\0\0\0\0\0\0\0", Some(Format::Elf)),
            (b"\xcf\xfa\xed\xfe\x0c\0\0\x01\0\0\0\0\x02\0\0\0", Some(Format::MachO)),
            (b"\xcf\xfa\xed\xfe\x0c\0\0\x01\0\0\0\0\x0a\0\0\0", None),
            (b"\xca\xfe\xba\xbe\0\0\0\x02\x01\0\0\x07\0\0\0\x03", Some(Format::MachO)),
            (b"\xca\xfe\xba\xbe\0\0\0\x3d\0\x1d\x0a\0\x02\0\x03\x07", None),
            (b"MZ\x90\0\x03\0\0\0\x04\0\0\0\xff\xff\0\0", Some(Format::PortableExecutable)),
            (b"MZ is a country\n", None),
        ];
        for (start, format) in starts {
            assert_eq!(format_of(*start), format, "{}", start.escape_ascii());
        }
    }

    #[test]
    fn this_very_program_is_machine_code() {
        assert!(is_machine_code(&std::env::current_exe().unwrap()));
    }
}
