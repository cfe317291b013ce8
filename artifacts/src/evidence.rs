//! Reads a record from disk.

use std::fs;
use std::path::{Component, Path, PathBuf};

use serde::Deserialize;

use crate::record::RecordBuilder;
use crate::store::{EVENTS_FILE, RECORD_FILE, REPORT_FILE, write_new_file};
use crate::text::format_date;
use crate::{Error, Event, EventKind, FORMAT, Policy, Record, views};

/// How many hex digits of a commit hash are shown.
const COMMIT_PREFIX_LENGTH: usize = 10;

/// A record on disk.
#[derive(Clone, Debug)]
pub struct Evidence {
    /// The record's directory.
    pub directory: PathBuf,
    /// The content of `record.json`.
    pub record: Record,
}

impl Evidence {
    /// Opens a record's directory, or its `record.json`. The record of a killed run is rebuilt from its events.
    pub fn open(path: &Path) -> Result<Self, Error> {
        let directory = if path.ends_with(RECORD_FILE) { path.parent().unwrap_or(path) } else { path }.to_owned();
        let record = if directory.join(RECORD_FILE).exists() {
            read_record(&directory.join(RECORD_FILE))?
        } else if directory.join(EVENTS_FILE).exists() {
            RecordBuilder::from_events(&read_events(&directory)?).build()
        } else if path.exists() {
            return Err(Error::read(
                path,
                format!("it is not a record directory: it has no {RECORD_FILE} or {EVENTS_FILE}"),
            ));
        } else {
            return Err(Error::read(path, "no such directory"));
        };
        Ok(Self { directory, record })
    }

    /// Returns the path of the HTML report. If the run was killed before writing one, renders it from the events.
    pub fn ensure_report(&self) -> Result<PathBuf, Error> {
        if self.directory.join(REPORT_FILE).exists() {
            return Ok(self.directory.join(REPORT_FILE));
        }
        // The name differs from the report's, because the run may still be in progress and write its own.
        let path = self.directory.join("report-from-events.html");
        let page = views::render_report(&self.record, &self.read_events()?, !self.record.sha256.is_empty())?;
        // Unlinking first keeps a link of this name from redirecting the write. `write_new` reports a failure.
        _ = fs::remove_file(&path);
        write_new_file(&path, page.as_bytes())?;
        Ok(path)
    }

    /// The run's date and, if it is known, the app's abbreviated commit.
    pub fn format_date_and_commit(&self) -> String {
        let setup = &self.record.setup;
        let commit = setup.app_commit.as_ref().map(|commit| format!(" ({commit:.COMMIT_PREFIX_LENGTH$})"));
        format_date(&setup.date) + &commit.unwrap_or_default()
    }

    /// Renders `record.md` without links, for use where the record's files are not available.
    pub fn render_summary(&self) -> Result<String, Error> {
        views::render_summary(&self.record)
    }

    /// Rebuilds the record from its events under `policy`.
    pub fn reevaluate(&self, policy: Policy) -> Result<Record, Error> {
        Ok(RecordBuilder::from_events(&self.read_events()?).with_policy(policy).build())
    }

    /// Reads the run's events, in the order in which they were written.
    pub fn read_events(&self) -> Result<Vec<Event>, Error> {
        read_events(&self.directory)
    }

    /// Reads the record's file `name`. A path or symbolic link that may leave the directory is an error.
    pub fn read_file(&self, name: &str) -> Result<Vec<u8>, Error> {
        let path = self.directory.join(name);
        let is_inside = Path::new(name).components().all(|part| matches!(part, Component::Normal(_)));
        if !is_inside || path.ancestors().take_while(|path| *path != self.directory).any(Path::is_symlink) {
            return Err(Error::read(&path, "the path is outside the record's directory"));
        }
        fs::read(&path).map_err(|error| Error::read(&path, error))
    }
}

pub(crate) fn read_text(path: &Path) -> Result<String, Error> {
    let bytes = fs::read(path).map_err(|error| Error::read(path, error))?;
    Ok(String::from_utf8_lossy(&bytes).trim_start_matches('\u{feff}').to_owned())
}

fn read_record(path: &Path) -> Result<Record, Error> {
    #[derive(Deserialize)]
    struct Versioned {
        format: u32,
    }
    let text = read_text(path)?;
    let record = serde_json::from_str::<Record>(&text).map_err(|error| Error::read(path, error));
    let format = match &record {
        Ok(record) => record.format,
        Err(_) => serde_json::from_str::<Versioned>(&text).map_or(FORMAT, |versioned| versioned.format),
    };
    if format != FORMAT {
        return Err(Error::read(path, format!("it has format {format}, and this Understudy reads format {FORMAT}")));
    }
    record
}

pub(crate) fn read_events(directory: &Path) -> Result<Vec<Event>, Error> {
    let path = directory.join(EVENTS_FILE);
    let mut events: Vec<Event> = Vec::new();
    for (index, line) in read_text(&path)?.split_inclusive('\n').enumerate() {
        match serde_json::from_str(line) {
            Ok(event) => events.push(event),
            // A killed process may leave the last line truncated.
            Err(_) if !line.ends_with('\n') || line.trim().is_empty() => {}
            Err(error) => return Err(Error::read(&path, format!("line {} is not an event: {error}", index + 1))),
        }
    }
    match events.first().map(|event| &event.kind) {
        Some(EventKind::RunStarted(_)) => Ok(events),
        _ => Err(Error::read(&path, "the first event is not `run_started`")),
    }
}
