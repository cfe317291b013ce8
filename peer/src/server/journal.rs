//! The file format of `--sessions`: one append-only file of JSON lines for each session.

use std::fs::{self, File, OpenOptions};
use std::io::{self, Write};
use std::os::unix::fs::OpenOptionsExt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use understudy_scenarios::Need;

use super::session::SessionMetadata;

const EXTENSION: &str = "session";
/// A session contains the user's prompts, so only the owner may read it.
const FILE_MODE: u32 = 0o600;

/// One line of the file.
#[derive(Serialize, Deserialize)]
pub(super) enum JournalEntry {
    /// Replaces the session's metadata.
    #[serde(rename = "facts")]
    Metadata(SessionMetadata),
    /// A frame to replay, and the capability that the client needs for it.
    #[serde(rename = "update")]
    Update(Option<Need>, Arc<str>),
    /// One use of a scenario's tool call id.
    #[serde(rename = "tool")]
    ToolId(String),
}

pub(super) struct Journal {
    path: PathBuf,
    file: Option<File>,
    has_failed: bool,
}

impl Journal {
    /// `session_id` must be one that the peer generated or that [`Journal::list_session_ids`] returned. An id from a
    /// client could contain a path.
    pub fn new(directory: &Path, session_id: &str) -> Self {
        Self { path: directory.join(format!("{session_id}.{EXTENSION}")), file: None, has_failed: false }
    }

    /// Returns the ids of the sessions stored in `directory`.
    pub fn list_session_ids(directory: &Path) -> io::Result<Vec<String>> {
        let mut session_ids = Vec::new();
        for entry in fs::read_dir(directory)? {
            let path = entry?.path();
            if path.extension().is_some_and(|extension| extension == EXTENSION) {
                session_ids.extend(path.file_stem().and_then(|stem| stem.to_str()).map(str::to_owned));
            }
        }
        Ok(session_ids)
    }

    /// Reads all entries, skipping lines that are incomplete or invalid.
    pub fn read_entries(&self) -> io::Result<Vec<JournalEntry>> {
        Ok(fs::read(&self.path)?.split(|byte| *byte == b'\n').flat_map(serde_json::from_slice).collect())
    }

    /// After a write error, prints one warning and stops writing. The session continues in memory.
    pub fn append(&mut self, entry: &JournalEntry) {
        if !self.has_failed
            && let Err(error) = self.write_entry(entry)
        {
            self.has_failed = true;
            eprintln!("warning: cannot store the session in {}: {error}", self.path.display());
        }
    }

    pub fn delete(self) -> io::Result<()> {
        fs::remove_file(self.path)
    }

    fn write_entry(&mut self, entry: &JournalEntry) -> io::Result<()> {
        let file = match &mut self.file {
            Some(file) => file,
            unopened => unopened.insert(OpenOptions::new().append(true).create(true).mode(FILE_MODE).open(&self.path)?),
        };
        // The newline comes first, so that a line truncated by a killed process does not corrupt the next one.
        file.write_all(format!("\n{}", serde_json::to_string(entry)?).as_bytes())
    }
}
