//! The registry of conversations, and the eviction policy for their agent processes.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::{Mutex, MutexGuard, PoisonError};

use serde::Serialize;
use tokio::sync::{mpsc, watch};
use tokio::task::JoinHandle;

use crate::agent::Agent;
use crate::conversation::{Command, Conversation, Input};
use crate::log::{EventLog, get_timestamp_ms};

/// How many of the most recently detached conversations (those with no window) keep an idle agent.
const MAX_IDLE_AGENTS: usize = 4;
/// How many of the most recently detached conversations keep an agent that is running a turn.
const MAX_BUSY_AGENTS: usize = 16;

/// A conversation's sidebar entry. It exists once the conversation has a prompt or a title.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Summary {
    pub id: String,
    pub title: String,
    pub session: Option<String>,
    pub activity: Activity,
}

/// What a conversation's agent is doing.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Activity {
    Idle,
    Working,
    Asking,
}

/// The list of conversations, oldest first.
pub type SummaryList = watch::Sender<Vec<Summary>>;

/// A window's handle to a conversation.
#[derive(Clone)]
pub struct ConversationHandle {
    pub log: EventLog,
    pub inputs: mpsc::UnboundedSender<Input>,
    /// Distinguishes this conversation from an earlier one with the same id, for example before a service restart.
    pub epoch: String,
}

struct Entry {
    handle: ConversationHandle,
    task: JoinHandle<()>,
    window_count: usize,
    has_prompt: bool,
}

#[derive(Default)]
struct Conversations {
    by_id: HashMap<String, Entry>,
    /// The conversations that have no window and may still have an agent, most recently detached first.
    detached_ids: Vec<String>,
}

pub struct Hub {
    agent: Agent,
    pub cwd: PathBuf,
    pub summaries: SummaryList,
    conversations: Mutex<Conversations>,
}

impl Hub {
    pub fn new(agent: Agent, cwd: PathBuf) -> Self {
        Self { agent, cwd, summaries: SummaryList::default(), conversations: Mutex::default() }
    }

    /// Attaches a window to conversation `id`. Creates it if necessary, loading the saved `session` if that is given.
    pub fn join(&self, id: &str, session: Option<String>) -> ConversationHandle {
        let mut conversations = self.lock();
        conversations.detached_ids.retain(|other| other != id);
        let entry = conversations.by_id.entry(id.to_owned()).or_insert_with(|| {
            let (inputs, input_receiver) = mpsc::unbounded_channel();
            let handle = ConversationHandle { log: EventLog::default(), inputs, epoch: get_timestamp_ms().to_string() };
            let conversation = Conversation::new(id, session, self.agent.clone(), &self.cwd, handle.log.clone());
            let task = tokio::spawn(conversation.run(input_receiver, self.summaries.clone()));
            Entry { handle, task, window_count: 0, has_prompt: false }
        });
        entry.window_count += 1;
        let _ = entry.handle.inputs.send(Input::WindowJoined);
        entry.handle.clone()
    }

    /// Forwards a window's command to conversation `id`.
    pub fn send_command(&self, id: &str, command: Command) {
        if let Some(entry) = self.lock().by_id.get_mut(id) {
            entry.has_prompt |= matches!(command, Command::Prompt { .. });
            let _ = entry.handle.inputs.send(Input::Command(command));
        }
    }

    /// Detaches a window from conversation `id`, and evicts the agents that exceed the limits.
    pub fn leave(&self, id: &str) {
        let Conversations { by_id, detached_ids } = &mut *self.lock();
        let Some(entry) = by_id.get_mut(id) else { return };
        entry.window_count -= 1;
        if entry.window_count > 0 {
            return;
        }
        if !entry.has_prompt && !self.summaries.borrow().iter().any(|summary| summary.id == id) {
            entry.task.abort();
            by_id.remove(id);
            return;
        }
        detached_ids.insert(0, id.to_owned());
        for (index, entry) in detached_ids.iter().filter_map(|id| by_id.get(id)).enumerate().skip(MAX_IDLE_AGENTS) {
            let _ = entry.handle.inputs.send(Input::EvictAgent { even_if_busy: index >= MAX_BUSY_AGENTS });
        }
        detached_ids.truncate(MAX_BUSY_AGENTS);
    }

    /// Aborts every conversation, which kills its agent and terminals.
    pub async fn close(&self) {
        let entries = std::mem::take(&mut self.lock().by_id);
        for entry in entries.into_values() {
            entry.task.abort();
            let _ = entry.task.await;
        }
    }

    fn lock(&self) -> MutexGuard<'_, Conversations> {
        self.conversations.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
