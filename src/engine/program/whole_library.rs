//! A stand-in for `<bits/stdc++.h>`, which only GCC's library has.

use std::ffi::OsString;

use super::built::CompileError;
use crate::base::error::Result;
use crate::base::files;
use crate::base::store::{Key, Store};
use crate::platform::Command;

const HEADER: &str = "bits/stdc++.h";

/// The standard headers, each list with the least `__cplusplus` under which it is read.
const HEADERS: [(u32, &str); 5] = [
    (
        199711,
        "algorithm bitset cassert cctype cerrno cfloat climits clocale cmath complex csetjmp \
         csignal cstdarg cstddef cstdio cstdlib cstring ctime cwchar cwctype deque exception \
         fstream functional iomanip ios iosfwd iostream istream iterator limits list locale map \
         memory new numeric ostream queue set sstream stack stdexcept streambuf string typeinfo \
         utility valarray vector",
    ),
    (
        201103,
        "array atomic cfenv chrono cinttypes condition_variable cstdint forward_list future \
         initializer_list mutex random ratio regex system_error thread tuple type_traits \
         typeindex unordered_map unordered_set",
    ),
    (201703, "any charconv filesystem memory_resource optional shared_mutex string_view variant"),
    (202002, "bit compare concepts format numbers ranges source_location span version"),
    (202100, "expected flat_map flat_set print"),
];

/// Whether clang failed for want of it.
pub(super) fn is_missed(error: &CompileError) -> bool {
    error.message.text.contains(&format!("'{HEADER}' file not found"))
}

/// By the environment, which also reaches a compiler that a Makefile calls.
pub(super) fn supply(store: &Store, command: &mut Command) -> Result<()> {
    let mut text = String::new();
    for (standard, names) in HEADERS {
        for name in names.split(' ') {
            text += &format!("#if __cplusplus >= {standard} && __has_include(<{name}>)\n");
            text += &format!("#include <{name}>\n#endif\n");
        }
    }
    let key = Key::new("whole library").with(&text);
    let folder = store.get_or_put(key, |entry| files::write(&entry.join(HEADER), text))?;
    command
        .environment
        .push(OsString::from_iter(["CPLUS_INCLUDE_PATH=".as_ref(), folder.as_os_str()]));
    command.readable.push(folder.into());
    Ok(())
}
