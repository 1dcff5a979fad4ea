//! The resource limits that the user's shell or a batch system has set. See getrlimit(2).

use std::io;
use std::sync::Arc;
use std::time::Duration;

use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};

use crate::platform::process::InheritedLimit;

/// The hard ones. A soft limit is lifted for each program.
pub(crate) fn inherited_limits() -> Vec<InheritedLimit> {
    let hard = |resource| getrlimit(resource).maximum;
    let address_space = hard(Resource::As).into_iter().chain(hard(Resource::Data)).min();
    // On macOS there always is one, and the stack that a program is linked with goes before it.
    let stack = if cfg!(target_os = "macos") { None } else { hard(Resource::Stack) };
    let limits = [
        stack.map(InheritedLimit::Stack),
        hard(Resource::Fsize).map(InheritedLimit::FileSize),
        address_space.map(InheritedLimit::AddressSpace),
        hard(Resource::Nproc).map(InheritedLimit::Tasks),
        hard(Resource::Cpu).map(|seconds| InheritedLimit::Cpu(Duration::from_secs(seconds))),
    ];
    limits.into_iter().flatten().collect()
}

/// For a launcher, whose programs inherit from it. The other limits are set for each run.
pub(super) fn lift_soft_limits() {
    for resource in [Resource::As, Resource::Data, Resource::Nproc] {
        let maximum = getrlimit(resource).maximum;
        // Some systems refuse "unlimited". The soft limit then stays.
        let _ = setrlimit(resource, Rlimit { current: maximum, maximum });
    }
}

/// Makes writing past the limit on a file's size an error, in place of this process's end.
pub(crate) fn survive_file_size_limit() -> io::Result<()> {
    signal_hook::flag::register(libc::SIGXFSZ, Arc::default()).map(drop)
}
