//! Letting a program ask for a larger stack where the linker has already given it one.
//!
//! On macOS, C and C++ are linked with `-stack_size`. The kernel then refuses every
//! `setrlimit(RLIMIT_STACK)`, so a program that checks that call would fail. Such a program gets
//! a `setrlimit` of its own, which accepts that request and passes the others on.

use bstr::ByteSlice;

use super::language::Family;
use super::sources::Sources;

/// It compiles as C and as C++.
const SOURCE: &str = r#"#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#include <dlfcn.h>
#include <string.h>
#include <sys/resource.h>

#ifdef __APPLE__
typedef int grader_resource;
#else
typedef __rlimit_resource_t grader_resource;
#endif

int setrlimit(grader_resource resource, const struct rlimit *limit) {
    int (*real)(grader_resource, const struct rlimit *);
    void *found = dlsym(RTLD_NEXT, "setrlimit");
    memcpy(&real, &found, sizeof real);
    return resource == RLIMIT_STACK ? 0 : real(resource, limit);
}
"#;

pub(super) fn supply_setrlimit(sources: &mut Sources) {
    let language = &sources.language;
    if language.family == Some(Family::C)
        && language.system_flags.0.iter().any(|flag| flag.contains("-stack_size"))
        && sources.with_libraries().any(|(_, text)| text.contains_str("setrlimit"))
    {
        let extension = sources.main.extension().unwrap_or_default();
        let name = sources.main.with_file_name("grader_stack").with_extension(extension);
        sources.files.insert(name.clone(), SOURCE.into());
        sources.units.push(name.clone());
        sources.given.push(name);
    }
}
