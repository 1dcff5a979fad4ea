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
use crate::problem::DESCRIPTOR;
use crate::remedy::{Note, Remedy};

/// The extension posts to all of these; each may be taken by an editor.
pub(crate) const PORTS: [u16; 7] = [10043, 10042, 10045, 27121, 6174, 4244, 1327];
const MAX_BODY_BYTES: u64 = 8 << 20;
const MAX_TESTS: usize = 1000;
const EXTENSION_SCHEMES: [&str; 3] =
    ["chrome-extension://", "moz-extension://", "safari-web-extension://"];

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
    pattern: String,
}

impl Stream {
    /// The file's name; for a pattern, the simplest that fits it.
    fn name(&self) -> Option<String> {
        let name = match self.kind.as_str() {
            "file" => self.file_name.clone(),
            "regex" => {
                let plain = self
                    .pattern
                    .replace(".*", "")
                    .replace(".+", "a")
                    .replace(['[', ']', '\\', '^', '$'], "");
                regex_lite::Regex::new(&self.pattern).ok()?.is_match(&plain).then_some(plain)?
            }
            _ => return None,
        };
        files::stays_inside(Path::new(&name)).then(|| files::name(Path::new(&name)))
    }
}

pub(crate) struct Received {
    pub folder: PathBuf,
    pub cases: usize,
    /// What the user still has to do.
    pub notes: Vec<Note>,
}

/// Serves the first free one of `ports` on loopback until the process ends, and returns it. Each
/// request's result is sent to `results`.
pub(crate) fn listen(
    ports: &[u16],
    parent: &Path,
    results: &Sender<Result<Received>>,
) -> Result<u16> {
    if parent.exists() && !parent.is_dir() {
        bail!("{} is not a folder", parent.display());
    }
    let server = || {
        let (parent, results) = (parent.to_owned(), results.clone());
        let respond = move |request: &mut Request<Body>| {
            let (status, result) = match read_task(request) {
                Ok(task) => (StatusCode::INTERNAL_SERVER_ERROR, store(&task, &parent)),
                Err((status, why)) => {
                    (status, Err(Error::new(format!("refused a request: {why}"))))
                }
            };
            let mut response = Response::new(Body::empty());
            *response.status_mut() = if result.is_ok() { StatusCode::OK } else { status };
            let _ = results.send(result);
            response
        };
        Server::new(respond)
            .with_global_timeout(Duration::from_secs(5))
            .with_max_concurrent_connections(16)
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
        Remedy::ChoosePort => "every port of {ports:?} is taken"
    )
}

/// A web page can reach loopback too. It cannot hide its `Origin`, send JSON without asking first,
/// or, by pointing its own name at loopback, change `Host`.
fn refusal(request: &Request<Body>) -> Option<(StatusCode, &'static str)> {
    let header = |name: &str| {
        request
            .headers()
            .get(name)
            .map(|value| String::from_utf8_lossy(value.as_bytes()).to_lowercase())
    };
    let is_from_extension =
        |origin: String| EXTENSION_SCHEMES.iter().any(|scheme| origin.starts_with(scheme));
    let host = header("host").unwrap_or_default();
    let host =
        host.trim_end_matches(|c: char| c.is_ascii_digit()).strip_suffix(':').unwrap_or(&host);
    if !header("origin").is_none_or(is_from_extension) {
        Some((StatusCode::FORBIDDEN, "it came from a web page"))
    } else if !["localhost", "127.0.0.1", "[::1]"].contains(&host) {
        Some((StatusCode::FORBIDDEN, "it was not addressed to localhost"))
    } else if request.method() != Method::POST {
        Some((StatusCode::METHOD_NOT_ALLOWED, "it is not a POST"))
    } else if !header("content-type").is_some_and(|kind| kind.starts_with("application/json")) {
        Some((StatusCode::UNSUPPORTED_MEDIA_TYPE, "its Content-Type is not application/json"))
    } else {
        None
    }
}

fn read_task(request: &mut Request<Body>) -> Result<Task, (StatusCode, String)> {
    if let Some((status, why)) = refusal(request) {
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
        return Err((
            StatusCode::PAYLOAD_TOO_LARGE,
            format!("it is larger than {}", Bytes(MAX_BODY_BYTES)),
        ));
    }
    match serde_json::from_slice::<Task>(body.strip_prefix(b"json\n").unwrap_or(&body)) {
        Ok(task) if task.tests.len() > MAX_TESTS => {
            Err((StatusCode::PAYLOAD_TOO_LARGE, format!("it has more than {MAX_TESTS} tests")))
        }
        parsed => parsed
            .map_err(|error| (StatusCode::BAD_REQUEST, format!("it is not a problem: {error}"))),
    }
}

fn descriptor(task: &Task) -> String {
    let quoted = |text: &str| toml::Value::from(text).to_string();
    let mut text = format!(
        "version = 1\ntitle = {}\nsource = {}\n\n[limits]\n",
        quoted(&task.name),
        quoted(&task.url)
    );
    if let Some(ms) = task.time_limit.filter(|ms| Time::from_seconds(ms / 1000.0).is_ok()) {
        text += &format!("time = \"{ms}ms\"\n");
    }
    if let Some(mib) = task.memory_limit.filter(|mib| Bytes::from_mib(*mib).is_ok()) {
        text += &format!("memory = \"{mib}MiB\"\n");
    }
    let mut named = String::new();
    for (key, stream) in [("input", &task.input), ("output", &task.output)] {
        if let Some(name) = stream.name() {
            named += &format!("{key} = {}\n", quoted(&name));
        }
    }
    // Such a judge takes an uploaded output, however it was made.
    if task.input.kind == "regex" && task.output.name().is_some() {
        named += "allow_stdout = true\n";
    }
    if !named.is_empty() {
        text += &format!("\n[io]\n{named}");
    }
    if task.interactive {
        text += "\n# This problem is interactive. Write an interactor, and name it here:\n\
                 # [interactor]\n# program = \"interactor.cpp\"\n";
    }
    text
}

fn store(task: &Task, parent: &Path) -> Result<Received> {
    let mut contents = vec![(DESCRIPTOR.to_owned(), descriptor(task))];
    for (test, number) in task.tests.iter().zip(1..) {
        contents.push((format!("cases/sample-{number}.in"), test.input.clone()));
        // One side of a dialogue is no answer to compare with.
        let extension = if task.interactive { "dialogue" } else { "ans" };
        contents.push((format!("cases/sample-{number}.{extension}"), test.output.clone()));
    }
    let mut notes = Vec::new();
    if task.interactive {
        let text = "it is interactive, and the extension sends no interactor";
        notes.push(Note::new(text).with(Remedy::NameInteractor));
    }
    if task.input.kind == "regex" && task.input.name().is_none() {
        notes.push(Note::new(
            "no name was found for the pattern of its input file: \
             the input comes on standard input",
        ));
    }
    let name = files::safe_name(&task.name).to_lowercase();
    for folder in [name.clone()]
        .into_iter()
        .chain((2..1000).map(|copy| format!("{name}-{copy}")))
        .map(|name| parent.join(name))
    {
        if folder.symlink_metadata().is_err() && files::create_folder(&folder, &contents)? {
            return Ok(Received { folder, cases: task.tests.len(), notes });
        }
    }
    bail!("{}: too many folders of this name", parent.join(name).display())
}
