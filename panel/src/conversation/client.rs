//! The JSON-RPC client of a conversation's agent.

use std::collections::HashMap;
use std::future::pending;
use std::io;
use std::path::Path;

use agent_client_protocol_schema::v1::Error;
use serde_json::Value;

use crate::agent::{Agent, AgentConnection};

/// The kind of a request to the agent, which selects the handler of its response.
pub enum CallKind {
    Initialize,
    Authenticate,
    OpenSession,
    ListSessions,
    Prompt,
    SetMode(String),
    SetOption,
}

/// Owns the agent process and matches responses to requests. While disconnected, it discards outgoing messages.
pub struct AgentClient {
    agent: Agent,
    connection: Option<AgentConnection>,
    pending_calls: HashMap<u64, CallKind>,
    last_call_id: u64,
}

impl AgentClient {
    pub fn new(agent: Agent) -> Self {
        Self { agent, connection: None, pending_calls: HashMap::new(), last_call_id: 0 }
    }

    /// Spawns the agent process in `cwd`.
    pub fn connect(&mut self, cwd: &Path) -> io::Result<()> {
        self.connection = Some(self.agent.launch(cwd)?);
        Ok(())
    }

    /// Kills the agent process and discards the pending calls.
    pub fn disconnect(&mut self) {
        self.connection = None;
        self.pending_calls.clear();
    }

    pub fn is_connected(&self) -> bool {
        self.connection.is_some()
    }

    pub fn has_pending_calls(&self) -> bool {
        !self.pending_calls.is_empty()
    }

    /// Returns the agent's next line, or `None` at the end of its output. Never resolves while disconnected.
    pub async fn read_line(&mut self) -> Option<String> {
        match &mut self.connection {
            Some(connection) => connection.incoming.recv().await,
            None => pending().await,
        }
    }

    /// Removes and returns the pending call whose JSON-RPC id is `id`.
    pub fn take_pending_call(&mut self, id: &Value) -> Option<CallKind> {
        self.pending_calls.remove(&id.as_u64()?)
    }

    pub fn send_request(&mut self, kind: CallKind, method: &str, params: &Value) {
        if let Some(connection) = &self.connection {
            self.last_call_id += 1;
            self.pending_calls.insert(self.last_call_id, kind);
            connection.outgoing.send_request(self.last_call_id, method, params);
        }
    }

    pub fn send_notification(&self, method: &str, params: &Value) {
        if let Some(connection) = &self.connection {
            connection.outgoing.send_notification(method, params);
        }
    }

    pub fn send_response(&self, id: &Value, result: Result<Value, Error>) {
        if let Some(connection) = &self.connection {
            connection.outgoing.send_response(id, result);
        }
    }

    /// Responds to request `id` on the current connection when `result` resolves.
    pub fn send_deferred_response(
        &self,
        id: Value,
        result: impl Future<Output = Result<Value, Error>> + Send + 'static,
    ) {
        if let Some(connection) = &self.connection {
            let outgoing = connection.outgoing.clone();
            tokio::spawn(async move { outgoing.send_response(&id, result.await) });
        }
    }
}

/// Formats a JSON-RPC error for display. Includes `data`, where agents often put the cause.
pub fn format_error(error: &Value) -> String {
    let message = error["message"].as_str().unwrap_or("The agent reported an error");
    let data = &error["data"];
    match [data, &data["details"], &data["message"]].into_iter().find_map(Value::as_str) {
        Some(details) => format!("{message}: {details}"),
        None => message.to_owned(),
    }
}
