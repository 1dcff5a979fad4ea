//! Taking problems from the Competitive Companion browser extension.

use std::io::{ErrorKind, Read};
use std::net::{Ipv4Addr, Ipv6Addr};
use std::path::{Path, PathBuf};
use std::sync::mpsc::Sender;
use std::time::Duration;

use oxhttp::Server;
use oxhttp::model::{Body, Method, Request, Response, StatusCode};
use serde::Deserialize;

use crate::error::{Context, Error, Result, bail};
use crate::files;
use crate::model::{Bytes, Time};
use crate::problem::descriptor;

/// The extension posts to all of these; each may be taken by an editor.
pub(crate) const PORTS: [u16; 7] = [10043, 10042, 10045, 27121, 6174, 4244, 1327];
const MAX_BODY_BYTES: u64 = 8 << 20;
const MAX_TESTS: usize = 1000;
const EXTENSION_SCHEMES: [&str; 3] = ["chrome-extension://", "moz-extension://", "safari-web-extension://"];

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Task {
    name: String,
    #[serde(default)]
    url: String,
    #[serde(default)]
    interactive: bool,
    time_limit: Option<f64>,
    memory_limit: Option<f64>,
    tests: Vec<Test>,
    #[serde(default)]
    input: Stream,
    #[serde(default)]
    output: Stream,
}

#[derive(Deserialize)]
struct Test {
    input: String,
    output: String,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Stream {
    #[serde(rename = "type")]
    kind: String,
    file_name: String,
}

pub(crate) struct Received {
    pub folder: PathBuf,
    pub cases: usize,
    /// What the user still has to do.
    pub notes: Vec<&'static str>,
}

/// Serves the first free one of `ports` on loopback until the process ends, and returns it. Each
/// request's result is sent to `results`.
pub(crate) fn listen(ports: &[u16], parent: &Path, results: &Sender<Result<Received>>) -> Result<u16> {
    if parent.exists() && !parent.is_dir() {
        bail!("{} is not a folder", parent.display());
    }
    let server = || {
        let (parent, results) = (parent.to_owned(), results.clone());
        let respond = move |request: &mut Request<Body>| {
            let (status, result) = match admit(request) {
                Ok(task) => (StatusCode::INTERNAL_SERVER_ERROR, store(&task, &parent)),
                Err((status, why)) => (status, Err(Error::new(format!("refused a request: {why}")))),
            };
            let mut response = Response::new(Body::empty());
            *response.status_mut() = if result.is_ok() { StatusCode::OK } else { status };
            let _ = results.send(result);
            response
        };
        Server::new(respond).with_global_timeout(Duration::from_secs(5)).with_max_concurrent_connections(16)
    };
    for &port in ports {
        match server().bind((Ipv4Addr::LOCALHOST, port)).spawn() {
            Err(error) if error.kind() == ErrorKind::AddrInUse => continue,
            listening => listening.context(format_args!("cannot listen on port {port}"))?,
        };
        // `localhost` may resolve to either; a machine without IPv6 needs only the first.
        let _ = server().bind((Ipv6Addr::LOCALHOST, port)).spawn();
        return Ok(port);
    }
    bail!(
        "every port of {ports:?} is taken; choose another with --port, and add it in the extension's options"
    )
}

/// A web page can reach loopback too. It cannot hide its `Origin`, send JSON without asking first,
/// or, by pointing its own name at loopback, change `Host`.
fn admit(request: &mut Request<Body>) -> Result<Task, (StatusCode, String)> {
    let header = |name: &str| {
        request.headers().get(name).map(|value| String::from_utf8_lossy(value.as_bytes()).to_lowercase())
    };
    let host = header("host").unwrap_or_default();
    let refusal = if header("origin")
        .is_some_and(|origin| !EXTENSION_SCHEMES.iter().any(|scheme| origin.starts_with(scheme)))
    {
        Some((StatusCode::FORBIDDEN, "it came from a web page"))
    } else if !["localhost", "127.0.0.1", "[::1]"]
        .contains(&host.trim_end_matches(|c: char| c.is_ascii_digit()).strip_suffix(':').unwrap_or(&host))
    {
        Some((StatusCode::FORBIDDEN, "it was not addressed to localhost"))
    } else if request.method() != Method::POST {
        Some((StatusCode::METHOD_NOT_ALLOWED, "it is not a POST"))
    } else if !header("content-type").is_some_and(|kind| kind.starts_with("application/json")) {
        Some((StatusCode::UNSUPPORTED_MEDIA_TYPE, "its Content-Type is not application/json"))
    } else {
        None
    };
    if let Some((status, why)) = refusal {
        return Err((status, why.to_owned()));
    }
    let declared = request.body().len().unwrap_or(0);
    let mut body = Vec::new();
    if declared <= MAX_BODY_BYTES {
        request
            .body_mut()
            .take(MAX_BODY_BYTES + 1)
            .read_to_end(&mut body)
            .map_err(|error| (StatusCode::BAD_REQUEST, error.to_string()))?;
    }
    if declared.max(body.len() as u64) > MAX_BODY_BYTES {
        return Err((StatusCode::PAYLOAD_TOO_LARGE, format!("it is larger than {}", Bytes(MAX_BODY_BYTES))));
    }
    match serde_json::from_slice::<Task>(body.strip_prefix(b"json\n").unwrap_or(&body)) {
        Ok(task) if task.tests.len() > MAX_TESTS => {
            Err((StatusCode::PAYLOAD_TOO_LARGE, format!("it has more than {MAX_TESTS} tests")))
        }
        parsed => parsed.map_err(|error| (StatusCode::BAD_REQUEST, format!("it is not a problem: {error}"))),
    }
}

fn store(task: &Task, parent: &Path) -> Result<Received> {
    let quoted = |text: &str| toml::Value::from(text).to_string();
    let mut text =
        format!("version = 1\ntitle = {}\nsource = {}\n\n[limits]\n", quoted(&task.name), quoted(&task.url));
    if let Some(ms) = task.time_limit.filter(|ms| Time::from_seconds(ms / 1000.0).is_ok()) {
        text += &format!("time = \"{ms}ms\"\n");
    }
    if let Some(mib) = task.memory_limit.filter(|mib| Bytes::from_mib(*mib).is_ok()) {
        text += &format!("memory = \"{mib}MiB\"\n");
    }
    let named = [("input", &task.input), ("output", &task.output)]
        .into_iter()
        .filter(|(_, stream)| stream.kind == "file");
    let named = named.filter(|(_, stream)| files::stays_inside(Path::new(&stream.file_name)));
    let named: String = named
        .map(|(key, stream)| format!("{key} = {}\n", quoted(&files::name(Path::new(&stream.file_name)))))
        .collect();
    if !named.is_empty() {
        text += &format!("\n[io]\n{named}");
    }
    if task.interactive {
        text += "\n# This problem is interactive. Write an interactor, and name it here:\n# [interactor]\n# program = \"interactor.cpp\"\n";
    }
    let mut contents = vec![(descriptor::FILE_NAME.to_owned(), text)];
    for (test, number) in task.tests.iter().zip(1..) {
        contents.push((format!("cases/sample-{number}.in"), test.input.clone()));
        // One side of a dialogue is no answer to compare with.
        let extension = if task.interactive { "dialogue" } else { "ans" };
        contents.push((format!("cases/sample-{number}.{extension}"), test.output.clone()));
    }
    let notes = [
        (
            task.interactive,
            "it is interactive, and the extension sends no interactor: write one and pass --interactor",
        ),
        (
            task.input.kind == "regex",
            "its input file is named by a pattern, which is not supported: the input comes on standard input",
        ),
    ];
    let name = files::safe_name(&task.name).to_lowercase();
    for folder in [name.clone()]
        .into_iter()
        .chain((2..1000).map(|copy| format!("{name}-{copy}")))
        .map(|name| parent.join(name))
    {
        if folder.symlink_metadata().is_err() && super::create_folder(&folder, &contents)? {
            return Ok(Received {
                folder,
                cases: task.tests.len(),
                notes: notes.into_iter().filter(|note| note.0).map(|note| note.1).collect(),
            });
        }
    }
    bail!("{}: too many folders of this name", parent.join(name).display())
}
