//! What the proxy tracks for one connection.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use serde_json::Value;
use tokio::sync::mpsc;
use understudy_scenarios::agent::ToolKind;

use crate::protocol::ToolCallReport;

/// A client's request whose response the proxy needs to read.
pub(super) enum PendingRequest {
    Handshake,
    OpenSession { session_id: Option<String>, cwd: String },
}

/// The fields of a tool call that the permission policy uses. A permission request does not have to repeat them.
#[derive(Clone, Default)]
pub(super) struct ToolSummary {
    pub title: Option<String>,
    pub kind: Option<ToolKind>,
}

/// The collections are keyed by JSON-RPC ids as JSON, except for `tools`.
pub(super) struct ProxiedConnection {
    to_agent: mpsc::UnboundedSender<Arc<str>>,
    pending_requests: HashMap<String, PendingRequest>,
    open_permission_ids: HashSet<String>,
    tools: HashMap<String, ToolSummary>,
}

impl ProxiedConnection {
    pub fn new(to_agent: mpsc::UnboundedSender<Arc<str>>) -> Self {
        Self { to_agent, pending_requests: HashMap::new(), open_permission_ids: HashSet::new(), tools: HashMap::new() }
    }

    /// Ignores an agent that has exited, because the end of its output reports that.
    pub fn send_to_agent(&self, frame: Arc<str>) {
        _ = self.to_agent.send(frame);
    }

    pub fn insert_pending_request(&mut self, id: &Value, request: PendingRequest) {
        self.pending_requests.insert(id.to_string(), request);
    }

    pub fn take_pending_request(&mut self, id: &Value) -> Option<PendingRequest> {
        self.pending_requests.remove(&id.to_string())
    }

    pub fn open_permission(&mut self, id: &Value) {
        self.open_permission_ids.insert(id.to_string());
    }

    pub fn close_permission(&mut self, id: &Value) {
        self.open_permission_ids.remove(&id.to_string());
    }

    pub fn has_open_permission(&self) -> bool {
        !self.open_permission_ids.is_empty()
    }

    /// Merges `call` into what is known about that tool call, and returns the result.
    pub fn merge_tool_call(&mut self, call: &ToolCallReport) -> ToolSummary {
        if call.id.is_empty() {
            return ToolSummary { title: call.title.clone(), kind: call.kind };
        }
        let summary = self.tools.entry(call.id.clone()).or_default();
        if call.title.is_some() {
            summary.title.clone_from(&call.title);
        }
        if call.has_kind {
            summary.kind = call.kind;
        }
        summary.clone()
    }
}
