//! The working directory of a session for which no client has given one.

use std::path::PathBuf;

use tempfile::TempDir;

const DIRECTORY_NAME: &str = "saved-sessions";

/// An empty directory of the peer's own. A client may watch or index a session's `cwd`, so it must never be a broad
/// directory such as `/`.
#[derive(Default)]
pub(crate) struct DefaultCwd {
    scratch: PathBuf,
    /// Used when `scratch` does not exist.
    temporary: Option<TempDir>,
}

impl DefaultCwd {
    pub fn set_scratch(&mut self, scratch: &str) {
        self.scratch = scratch.into();
    }

    /// Returns the directory's path, and creates it on first use: under `SCRATCH`, or else as a temporary directory.
    pub fn get_or_create(&mut self) -> String {
        let under_scratch = self.scratch.join(DIRECTORY_NAME);
        if self.scratch.is_dir() && std::fs::create_dir_all(&under_scratch).is_ok() {
            return under_scratch.display().to_string();
        }
        if self.temporary.is_none() {
            self.temporary = TempDir::with_prefix("understudy-sessions-").ok();
        }
        match &self.temporary {
            Some(directory) => directory.path().display().to_string(),
            None => format!("/nonexistent/{DIRECTORY_NAME}"),
        }
    }

    /// Deletes the temporary directory, if one was created.
    pub fn remove_temporary(&mut self) {
        self.temporary = None;
    }
}
