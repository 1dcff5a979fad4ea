//! Finds a problem's statement, in a file or at an address, and reads it.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use crate::base::error::{Context, Error, Result, bail};
use crate::base::{files, text};
use crate::engine::problem::Problem;
use crate::input::statement::{MAX_BYTES, Markup, Stated, Statement};

const DOWNLOAD_SECONDS: &str = "30";

/// A statement before it is read.
pub(crate) struct StatementSource {
    pub text: String,
    pub markup: Markup,
    name: String,
}

impl StatementSource {
    /// `place` is a file, or an address that starts with `http://` or `https://`.
    pub fn open(place: &Path) -> Result<Self> {
        let name = place.to_string_lossy().into_owned();
        let is_address = name.starts_with("http://") || name.starts_with("https://");
        let bytes = if is_address {
            download(&name)?
        } else {
            head(File::open(place).at(place)?).at(place)?
        };
        if bytes.starts_with(b"%PDF") {
            bail!("{name} is a PDF, which cannot be read; copy its text into a .txt file");
        }
        let text = String::from_utf8_lossy(&text::unix(&bytes)).into_owned();
        Ok(Self { markup: Markup::of(&files::extension(place), &text), text, name })
    }

    pub fn read(&self) -> Result<Statement> {
        let name = &self.name;
        Statement::read(&self.text, self.markup).map_err(|why| Error::new(format!("{name}: {why}")))
    }
}

/// One byte more than a statement may have, so that a larger one is refused.
fn head(source: impl Read) -> std::io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    source.take(MAX_BYTES + 1).read_to_end(&mut bytes)?;
    Ok(bytes)
}

fn download(address: &str) -> Result<Vec<u8>> {
    // `-q` must come first. It keeps the user's settings for curl from changing what is written.
    let mut curl = Command::new("curl")
        .args(["-q", "--silent", "--show-error", "--fail", "--globoff", "--location"])
        .args(["--max-redirs", "5", "--proto", "=http,https", "--max-time", DOWNLOAD_SECONDS])
        .args(["--url", address])
        .stdin(Stdio::null())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .context("cannot start curl; save the page in your browser, and pass that file")?;
    let bytes = curl.stdout.take().map(head).transpose().context("cannot read from curl")?;
    let bytes = bytes.unwrap_or_default();
    let ended = curl.wait_with_output().context("curl failed")?;
    if !ended.status.success() && bytes.len() as u64 <= MAX_BYTES {
        let why = text::first_line(text::escape(ended.stderr.trim_ascii()));
        bail!(
            "cannot download {address} ({why}); save the page in your browser, and pass that \
            file"
        );
    }
    Ok(bytes)
}

/// The statement in the problem's own folder. A link could lead out of it, and is not followed.
fn own_statement(problem: &Problem) -> Option<PathBuf> {
    let origin = problem.origin();
    let extensions = Markup::EXTENSIONS.map(|(extension, _)| extension);
    let listed = origin.statement.clone().filter(|it| extensions.contains(&&*files::extension(it)));
    let mut usual = extensions.iter().map(|it| origin.root.join(format!("statement.{it}")));
    listed.or_else(|| usual.find(|path| path.symlink_metadata().is_ok_and(|it| it.is_file())))
}

/// What the problem's statement says about inputs such as `inputs`. `None` if it has no statement.
pub(crate) fn stated(problem: &Problem, inputs: &[&[u8]]) -> Result<Option<Stated>> {
    let named = problem.origin().named_statement.clone();
    let Some(place) = named.clone().or_else(|| own_statement(problem)) else { return Ok(None) };
    let read = StatementSource::open(&place).and_then(|mut source| {
        source.text = text::replace_all(&source.text, &problem.origin().constants);
        source.read()
    });
    let statement = match read {
        Err(error) if named.is_none() => {
            let unread = vec![format!("the whole statement ({})", text::escape(error.to_string()))];
            return Ok(Some(Stated { text: None, unread, guessed: Vec::new() }));
        }
        read => read?,
    };
    let inputs: Vec<_> = inputs.iter().map(|input| String::from_utf8_lossy(input)).collect();
    Ok(Some(statement.describe(&Vec::from_iter(inputs.iter().map(|it| &**it)))))
}
