//! Listening on loopback for the extension's requests, and refusing everyone else's.

use std::io::{ErrorKind, Read};
use std::net::{Ipv4Addr, Ipv6Addr};
use std::sync::Arc;
use std::sync::mpsc::Sender;
use std::time::Duration;

use oxhttp::Server;
use oxhttp::model::{Body, Method, Request, Response, StatusCode};

use super::inbox::{Inbox, Received};
use super::task::Task;
use crate::base::error::{Context, Error, Result, bail};
use crate::base::model::Bytes;
use crate::base::suggestion::Suggestion;

/// The extension posts to all of these; each may be taken by an editor.
pub(crate) const PORTS: [u16; 7] = [10043, 10042, 10045, 27121, 6174, 4244, 1327];
const MAX_BODY_BYTES: u64 = 8 << 20;
const MAX_TESTS: usize = 1000;
const EXTENSION_SCHEMES: [&str; 3] =
    ["chrome-extension://", "moz-extension://", "safari-web-extension://"];

/// Serves the first free one of `ports` on loopback until the process ends, and returns it. Each
/// request's result is sent to `results`.
pub(crate) fn listen(
    ports: &[u16],
    inbox: Inbox,
    results: &Sender<Result<Received>>,
) -> Result<u16> {
    let inbox = Arc::new(inbox);
    let server = || {
        let (inbox, results) = (inbox.clone(), results.clone());
        let respond = move |request: &mut Request<Body>| {
            let (status, result) = match read_task(request) {
                Ok(task) => (StatusCode::INTERNAL_SERVER_ERROR, inbox.store(&task)),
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
        Suggestion::ChoosePort => "every port of {ports:?} is taken"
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
        Some((
            StatusCode::FORBIDDEN,
            "it was sent to a host name other than localhost, so it is not from the browser \
             extension",
        ))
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
