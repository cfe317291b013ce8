//! One session: its metadata, its replayable history, and its links to a connection and a playback.

use std::collections::{HashMap, HashSet};
use std::io;
use std::path::Path;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use understudy_scenarios::Need;
use understudy_scenarios::agent::SessionOption;

use super::ConnectionId;
use super::journal::{Journal, JournalEntry};
use crate::jsonrpc::Call;
use crate::playback::{PlaybackId, TurnId};
use crate::protocol::{
    ClientInfo, Codec, DEFAULT_CODEC, OptionValue, Prompt, RequestError, SessionConfig, SessionUpdate,
};

/// The length of a title derived from a prompt: about one line in a UI's session list.
const MAX_TITLE_CHARS: usize = 80;

/// What is stored about a session besides its history.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct SessionMetadata {
    /// Empty for a session from a scenario's `history` that no client has opened.
    pub cwd: String,
    pub title: Option<String>,
    #[serde(rename = "updated")]
    pub updated_at: Option<String>,
    #[serde(rename = "mode")]
    pub mode_id: Option<String>,
    pub options: Vec<SessionOption>,
}

pub(crate) struct Session {
    pub id: String,
    /// The codec of its most recent connection.
    pub codec: &'static dyn Codec,
    /// The active playback that it is bound to.
    pub owner: Option<PlaybackId>,
    pub open_turns: Vec<TurnId>,
    /// The calls that have named it since its owner last changed, so that no call satisfies two playbacks.
    pub calls: Vec<Call>,
    /// The session ids of the subagents that it has announced.
    pub subagent_ids: HashSet<String>,
    /// The connection that most recently opened it or sent it a prompt, unless that connection closed it.
    connection_id: Option<ConnectionId>,
    /// The connections that have closed it, and have not reopened it since.
    closed_by: HashSet<ConnectionId>,
    metadata: SessionMetadata,
    /// Its update frames, each with the capability that a client needs to receive it.
    history: Vec<(Option<Need>, Arc<str>)>,
    /// How many playbacks have used each scenario tool call id.
    tool_id_counts: HashMap<String, usize>,
    journal: Option<Journal>,
}

impl Session {
    /// Generates an id if `id` is `None`.
    pub fn new(id: Option<String>, cwd: &str, options: Vec<SessionOption>) -> Self {
        Self {
            id: id.unwrap_or_else(|| format!("session-{:016x}", fastrand::u64(..))),
            codec: DEFAULT_CODEC,
            owner: None,
            open_turns: Vec::new(),
            calls: Vec::new(),
            subagent_ids: HashSet::new(),
            connection_id: None,
            closed_by: HashSet::new(),
            metadata: SessionMetadata { cwd: cwd.to_owned(), options, ..SessionMetadata::default() },
            history: Vec::new(),
            tool_id_counts: HashMap::new(),
            journal: None,
        }
    }

    /// Reads the session `id` from `directory`. `previous` is the copy in memory that it replaces.
    pub(super) fn read(directory: &Path, id: &str, previous: Option<&Self>) -> io::Result<Self> {
        let journal = Journal::new(directory, id);
        let mut session = Self::new(Some(id.to_owned()), "", Vec::new());
        for entry in journal.read_entries()? {
            match entry {
                JournalEntry::Metadata(metadata) => session.metadata = metadata,
                JournalEntry::Update(need, frame) => session.history.push((need, frame)),
                JournalEntry::ToolId(id) => *session.tool_id_counts.entry(id).or_default() += 1,
            }
        }
        session.journal = Some(journal);
        if let Some(previous) = previous {
            session.closed_by.clone_from(&previous.closed_by);
            session.subagent_ids.clone_from(&previous.subagent_ids);
        }
        Ok(session)
    }

    /// Writes the metadata, and every later change, to a file in `directory`.
    pub(super) fn start_journal(&mut self, directory: &Path) {
        let mut journal = Journal::new(directory, &self.id);
        journal.append(&JournalEntry::Metadata(self.metadata.clone()));
        self.journal = Some(journal);
    }

    pub(super) fn delete_journal(self) -> io::Result<()> {
        self.journal.map_or(Ok(()), Journal::delete)
    }

    pub fn get_connection_id(&self) -> Option<ConnectionId> {
        self.connection_id
    }

    /// Sends the session's later frames to `connection_id`.
    pub fn attach(&mut self, connection_id: ConnectionId, codec: &'static dyn Codec) {
        self.connection_id = Some(connection_id);
        self.codec = codec;
        self.closed_by.remove(&connection_id);
    }

    pub fn detach(&mut self) {
        self.connection_id = None;
    }

    pub fn mark_closed_by(&mut self, connection_id: ConnectionId) {
        self.closed_by.insert(connection_id);
    }

    /// Whether `connection_id` must load or resume the session before it can use it.
    pub fn is_closed_for(&self, connection_id: ConnectionId) -> bool {
        self.closed_by.contains(&connection_id) || (self.connection_id.is_none() && !self.closed_by.is_empty())
    }

    pub fn get_metadata(&self) -> &SessionMetadata {
        &self.metadata
    }

    pub fn update_metadata(&mut self, update: impl FnOnce(&mut SessionMetadata)) {
        update(&mut self.metadata);
        if let Some(journal) = &mut self.journal {
            journal.append(&JournalEntry::Metadata(self.metadata.clone()));
        }
    }

    pub fn get_config(&self) -> SessionConfig {
        SessionConfig { mode_id: self.metadata.mode_id.clone(), options: self.metadata.options.clone() }
    }

    pub fn set_option(&mut self, OptionValue { id, value }: OptionValue) -> Result<(), RequestError> {
        let Some(index) = self.metadata.options.iter().position(|option| option.id == id) else {
            return Err(RequestError::NotOffered { kind: "option", value: id });
        };
        let choices = &self.metadata.options[index].choices;
        let is_offered =
            if choices.is_empty() { value.is_boolean() } else { choices.iter().any(|choice| value == choice.value) };
        if !is_offered {
            return Err(RequestError::NotOffered { kind: "value", value: value.to_string() });
        }
        self.update_metadata(|metadata| metadata.options[index].value = Some(value));
        Ok(())
    }

    pub fn has_history(&self) -> bool {
        !self.history.is_empty()
    }

    /// Returns the frames to replay to `client`.
    pub fn get_history(&self, client: &ClientInfo) -> impl Iterator<Item = &Arc<str>> {
        self.history.iter().filter(|(need, _)| need.is_none_or(|need| client.advertises(need))).map(|(_, frame)| frame)
    }

    /// Appends a frame that is replayed to clients that advertise `need`.
    pub fn append_history(&mut self, need: Option<Need>, frame: Arc<str>) {
        if let Some(journal) = &mut self.journal {
            journal.append(&JournalEntry::Update(need, frame.clone()));
        }
        self.history.push((need, frame));
    }

    /// Appends `prompt` to the history, and derives the title from it if there is none.
    pub fn record_prompt(&mut self, prompt: &Prompt) {
        for block in &prompt.blocks {
            let update = SessionUpdate::PromptBlock(block);
            self.append_history(None, self.codec.encode_update_frame(&self.id, update, &ClientInfo::default()).into());
        }
        self.update_metadata(|metadata| {
            metadata.title.get_or_insert_with(|| derive_title(&prompt.text));
            metadata.updated_at = Some(format!("{:.3}", jiff::Timestamp::now()));
        });
    }

    /// Returns a tool call id that is unique in the session: `id` on its first use, then `id~2`, and so on.
    pub fn allocate_tool_id(&mut self, id: &str) -> String {
        let count = self.tool_id_counts.entry(id.to_owned()).or_default();
        *count += 1;
        if let Some(journal) = &mut self.journal {
            journal.append(&JournalEntry::ToolId(id.to_owned()));
        }
        if *count == 1 { id.to_owned() } else { format!("{id}~{count}") }
    }
}

/// Returns the start of the first line of `prompt`.
///
/// It does not end inside an ASCII word, because redaction would not recognize the remaining part of a secret.
fn derive_title(prompt: &str) -> String {
    let line = prompt.lines().next().unwrap_or_default();
    match line.char_indices().nth(MAX_TITLE_CHARS) {
        None => line.to_owned(),
        Some((end, next)) if next.is_ascii_graphic() => {
            format!("{}…", line[..end].trim_end_matches(|character: char| character.is_ascii_graphic()))
        }
        Some((end, _)) => line[..end].to_owned(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_title_is_the_first_line_and_never_ends_inside_an_ascii_word() {
        assert_eq!(derive_title("First\nSecond"), "First");
        assert_eq!(derive_title(&format!("Use the key {}", "k".repeat(MAX_TITLE_CHARS))), "Use the key …");
        assert_eq!(derive_title(&"東".repeat(MAX_TITLE_CHARS + 1)), "東".repeat(MAX_TITLE_CHARS));
    }
}
