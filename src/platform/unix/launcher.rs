//! The grader's end of a launcher process, and waiting on the programs that launchers run.

use std::fs::File;
use std::io;
use std::os::fd::{AsFd, BorrowedFd};
use std::os::unix::net::UnixStream;
use std::path::PathBuf;
use std::time::Duration;

use rustix::event::{PollFd, PollFlags};

use super::backend::{is_ready, poll};
use super::descriptors::while_none_is_started;
use super::helper::Helper;
use super::native;
use super::pipes::{InputPipe, OutputPipe, Pipes};
use super::protocol::{self, Hosted, Reply, Request, Setup};
use crate::platform::Awaited;
use crate::platform::process::{
    BUILD_ID, Command, LauncherOptions, Outcome, Protection, Server, Stdin,
};

/// Runs one program at a time. Dropping it ends the program, and so does the grader's death.
pub(crate) struct Launcher {
    process: Helper,
    socket: UnixStream,
    scratch: PathBuf,
}

impl Launcher {
    /// Returns at once; [`Self::wait_until_ready`] must come before the first program.
    pub fn spawn(options: LauncherOptions) -> io::Result<Self> {
        let (socket, theirs) = while_none_is_started(UnixStream::pair)?;
        let max_abi = std::env::var("GRADER_LANDLOCK_ABI").ok().and_then(|abi| abi.parse().ok());
        let setup = Setup {
            build_id: BUILD_ID.to_owned(),
            scratch: options.scratch.into(),
            folder: options.folder.into(),
            sandbox: options.sandbox,
            posix: std::env::var_os("GRADER_BACKEND").is_some_and(|name| name == "posix"),
            max_landlock_abi: max_abi.unwrap_or(u32::MAX),
        };
        protocol::send(&socket, &setup, &[])?;
        let forked = if options.may_fork { Helper::fork(&socket, &theirs)? } else { None };
        let process = forked.map_or_else(|| Helper::spawn(options.helper, theirs), Ok)?;
        Ok(Self { process, socket, scratch: options.scratch.to_owned() })
    }

    /// Returns the sandbox's promises, each with whether this machine keeps it.
    pub fn wait_until_ready(&self) -> io::Result<Vec<Protection>> {
        let greeting: Result<_, String> = self.receive("the launcher did not answer")?;
        greeting.map_err(|why| io::Error::other(format!("the launcher could not start: {why}")))
    }

    /// Replaces the launcher's server, and empties its folder. Until the server ends, every program
    /// must be one that it is for. The inner error says why the server did not start.
    pub fn host(&self, server: &Server) -> io::Result<Result<(), String>> {
        protocol::send(&self.socket, &Request::Host(server.clone()), &[])?;
        self.receive::<Hosted>("the launcher is gone")?.map_err(io::Error::other)
    }

    /// A program that cannot be started shows in [`Self::outcome`].
    pub fn start(&self, command: &Command, stdin: Stdin) -> io::Result<Pipes> {
        let file = match stdin {
            Stdin::Nothing => File::open("/dev/null")?,
            Stdin::Bytes(bytes) => native::anonymous_file(bytes, &self.scratch)?,
            Stdin::File(file) => file,
            Stdin::Pipe => {
                let pipe = InputPipe::new()?;
                let pipes = self.start_on(command, pipe.programs_end.as_fd())?;
                return Ok(Pipes { stdin: Some(pipe), ..pipes });
            }
        };
        self.start_on(command, file.as_fd())
    }

    fn start_on(&self, command: &Command, stdin: BorrowedFd) -> io::Result<Pipes> {
        let (stdout, stderr) = (OutputPipe::new()?, OutputPipe::new()?);
        let streams = [stdin, stdout.programs_end()?, stderr.programs_end()?];
        protocol::send(&self.socket, &Request::Start(command.clone()), &streams)?;
        Ok(Pipes { stdin: None, stdout, stderr })
    }

    /// Asks for the running program to be ended. Its outcome follows as usual.
    pub fn stop(&self) {
        let _ = protocol::send(&self.socket, &Request::Stop, &[]);
    }

    /// Waits until the program and all that it started are gone.
    pub fn outcome(&self) -> io::Result<Outcome> {
        self.receive::<Reply>("the launcher is gone")?.map_err(io::Error::other)
    }

    /// Lets it wind up while others do, before it is dropped.
    pub fn ask_to_quit(&self) {
        let _ = protocol::send(&self.socket, &Request::Quit, &[]);
    }

    fn receive<T: serde::de::DeserializeOwned>(&self, failure: &str) -> io::Result<T> {
        match protocol::receive(&self.socket) {
            Ok((message, _)) => Ok(message),
            Err(error) => Err(io::Error::new(error.kind(), format!("{failure}: {error}"))),
        }
    }
}

impl Drop for Launcher {
    fn drop(&mut self) {
        self.ask_to_quit();
        self.process.wait();
    }
}

/// Waits until any of these has come or `timeout` has passed, and says which have come.
pub(crate) fn wait_for<const N: usize>(
    awaited: [Option<Awaited>; N],
    timeout: Duration,
) -> io::Result<[bool; N]> {
    let files = awaited.into_iter().flatten().map(|awaited| match awaited {
        Awaited::Output(pipe) => PollFd::new(&pipe.reader, PollFlags::IN),
        Awaited::Room(pipe) => PollFd::new(&pipe.writer, PollFlags::OUT),
        Awaited::End(launcher) => PollFd::new(&launcher.socket, PollFlags::IN),
    });
    let mut files: Vec<_> = files.collect();
    poll(&mut files, timeout)?;
    let mut results = files.iter().map(is_ready);
    Ok(awaited.map(|awaited| awaited.is_some() && results.next() == Some(true)))
}
