//! All sessions, in memory and optionally on disk.

use std::io;
use std::path::PathBuf;

use indexmap::IndexMap;
use understudy_scenarios::agent::SessionOption;

use super::default_cwd::DefaultCwd;
use super::journal::Journal;
use super::{ConnectionId, Session};
use crate::playback::PlaybackId;
use crate::protocol::{RequestError, SessionSummary};

pub(crate) struct SessionStore {
    /// In order of creation.
    sessions: IndexMap<String, Session>,
    /// See [`crate::Settings::sessions`].
    directory: Option<PathBuf>,
    default_cwd: DefaultCwd,
}

impl SessionStore {
    pub fn new(directory: Option<PathBuf>) -> Self {
        Self { sessions: IndexMap::new(), directory, default_cwd: DefaultCwd::default() }
    }

    pub fn set_scratch(&mut self, scratch: &str) {
        self.default_cwd.set_scratch(scratch);
    }

    pub fn remove_temporary_directory(&mut self) {
        self.default_cwd.remove_temporary();
    }

    pub fn get(&self, session_id: &str) -> Option<&Session> {
        self.sessions.get(session_id)
    }

    pub fn get_mut(&mut self, session_id: &str) -> Option<&mut Session> {
        self.sessions.get_mut(session_id)
    }

    pub fn get_connection_id(&self, session_id: &str) -> Option<ConnectionId> {
        self.get(session_id)?.get_connection_id()
    }

    pub fn iter(&self) -> impl Iterator<Item = &Session> {
        self.sessions.values()
    }

    /// Adds a session that exists only in memory.
    pub fn insert(&mut self, session: Session) {
        self.sessions.insert(session.id.clone(), session);
    }

    /// Creates a session, on disk too if there is a directory, and returns its id.
    pub fn create(&mut self, cwd: &str, options: Vec<SessionOption>) -> String {
        let mut session = Session::new(None, cwd, options);
        if let Some(directory) = &self.directory {
            session.start_journal(directory);
        }
        let session_id = session.id.clone();
        self.insert(session);
        session_id
    }

    /// Returns a session that is in memory, and is not closed for `connection_id`.
    pub fn require_active(
        &mut self,
        session_id: &str,
        connection_id: ConnectionId,
    ) -> Result<&mut Session, RequestError> {
        let session = self.get_mut(session_id).filter(|session| !session.is_closed_for(connection_id));
        session.ok_or_else(|| RequestError::SessionNotFound(session_id.to_owned()))
    }

    /// Returns a session that is in memory or on disk.
    pub fn require_existing(&mut self, session_id: &str) -> Result<&mut Session, RequestError> {
        self.read_from_disk(Some(session_id))?;
        self.get_mut(session_id).ok_or_else(|| RequestError::SessionNotFound(session_id.to_owned()))
    }

    /// Returns a session that is in memory. If it has no `cwd`, it gets `requested_cwd`, or else the default.
    pub fn require_with_cwd(
        &mut self,
        session_id: &str,
        requested_cwd: Option<String>,
    ) -> Result<&mut Session, RequestError> {
        let session = self.sessions.get_mut(session_id);
        let session = session.ok_or_else(|| RequestError::SessionNotFound(session_id.to_owned()))?;
        if session.get_metadata().cwd.is_empty() {
            let cwd = requested_cwd.filter(|cwd| !cwd.is_empty()).unwrap_or_else(|| self.default_cwd.get_or_create());
            session.update_metadata(|metadata| metadata.cwd = cwd);
        }
        Ok(session)
    }

    /// Lists the sessions that have a history, most recently updated first. A session without a `cwd` matches any
    /// `cwd_filter`.
    pub fn list(&mut self, cwd_filter: Option<&str>) -> io::Result<Vec<SessionSummary>> {
        self.read_from_disk(None)?;
        let mut summaries = Vec::new();
        for session in self.sessions.values().rev().filter(|session| session.has_history()) {
            let metadata = session.get_metadata();
            let cwd = match (metadata.cwd.as_str(), cwd_filter) {
                ("", None) => self.default_cwd.get_or_create(),
                ("", Some(filter)) => filter.to_owned(),
                (cwd, Some(filter)) if cwd != filter => continue,
                (cwd, _) => cwd.to_owned(),
            };
            let title = metadata.title.clone();
            summaries.push(SessionSummary {
                id: session.id.clone(),
                cwd,
                title,
                updated_at: metadata.updated_at.clone(),
            });
        }
        summaries.sort_by(|first, second| second.updated_at.cmp(&first.updated_at));
        Ok(summaries)
    }

    /// Removes a session from memory and from disk. Succeeds if it does not exist.
    pub fn delete(&mut self, session_id: &str) -> io::Result<()> {
        self.sessions.shift_remove(session_id).map_or(Ok(()), Session::delete_journal)
    }

    /// Unbinds a session from the playback `owner`. Returns `false` if that playback does not own it.
    pub fn release(&mut self, session_id: &str, owner: PlaybackId) -> bool {
        let Some(session) = self.get_mut(session_id).filter(|session| session.owner == Some(owner)) else {
            return false;
        };
        session.owner = None;
        session.calls.clear();
        true
    }

    /// Removes a session from a scenario's `history` if no client has opened it.
    pub fn remove_if_unopened(&mut self, session_id: &str) {
        if self.get(session_id).is_some_and(|session| session.get_metadata().cwd.is_empty()) {
            self.sessions.shift_remove(session_id);
        }
    }

    /// Reads the stored session `only_id`, or all stored sessions if it is `None`.
    ///
    /// A session that is not attached to a connection is read again, because another process may have extended it.
    pub fn read_from_disk(&mut self, only_id: Option<&str>) -> io::Result<()> {
        let Some(directory) = &self.directory else { return Ok(()) };
        for session_id in Journal::list_session_ids(directory)? {
            if only_id.is_none_or(|id| id == session_id) && self.get_connection_id(&session_id).is_none() {
                let session = Session::read(directory, &session_id, self.get(&session_id))?;
                self.sessions.insert(session_id, session);
            }
        }
        Ok(())
    }
}
