//! The file through which `understudy peer --connect` finds the run's peer. Only the current user can read it.

use std::fs::{DirBuilder, File, TryLockError};
use std::io::{self, Write};
use std::os::unix::fs::{DirBuilderExt, OpenOptionsExt};
use std::path::PathBuf;

use crate::DriverError;

/// Holds the file's lock, so that a second run cannot take over this run's agents. Dropping it empties the file.
pub(crate) struct AgentUrlFile(File);

/// The home directory is known even to a process with an empty environment.
fn get_path() -> io::Result<PathBuf> {
    let home = std::env::home_dir().ok_or_else(|| io::Error::other("this user has no home directory"))?;
    Ok(home.join(".cache/understudy/agent-url"))
}

/// The peer's URL, if this user has a run in progress against an app that was already running.
pub fn read_agent_url_file() -> Option<String> {
    std::fs::read_to_string(get_path().ok()?).ok().filter(|url| !url.is_empty())
}

impl AgentUrlFile {
    pub fn create(agent_url: &str) -> Result<Self, DriverError> {
        Self::write_locked(agent_url).map_err(|error| {
            let advice = format!("{error}. Set `agent.listen`, and give the app that port's URL.");
            let action = "write this run's URL to ~/.cache/understudy for `understudy peer --connect`";
            DriverError::from_io(action)(io::Error::new(error.kind(), advice))
        })
    }

    fn write_locked(agent_url: &str) -> io::Result<Self> {
        let path = get_path()?;
        if let Some(directory) = path.parent() {
            DirBuilder::new().recursive(true).mode(0o700).create(directory)?;
        }
        let mut file = File::options().write(true).create(true).truncate(false).mode(0o600).open(path)?;
        file.try_lock().map_err(|error| match error {
            TryLockError::WouldBlock => io::Error::other("another run of yours is using it"),
            TryLockError::Error(error) => error,
        })?;
        file.set_len(0)?;
        file.write_all(agent_url.as_bytes())?;
        Ok(Self(file))
    }
}

impl Drop for AgentUrlFile {
    fn drop(&mut self) {
        _ = self.0.set_len(0);
    }
}
