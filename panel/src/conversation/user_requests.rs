//! The agent's requests that need user input. Each gets exactly one response: the first valid one wins.

use std::collections::{BTreeMap, HashSet};

use agent_client_protocol_schema::v1::{
    CreateElicitationRequest, CreateElicitationResponse, Error, PermissionOptionKind, RequestPermissionRequest,
    RequestPermissionResponse,
};
use serde::Deserialize;
use serde_json::{Value, json};

use super::client::AgentClient;
use super::transcript::Transcript;
use crate::files::invalid_params;
use crate::log::{ClosedBy, Event, Origin};

struct PendingRequest {
    rpc_id: Value,
    kind: RequestKind,
}

#[derive(Clone, Copy)]
enum RequestKind {
    Permission,
    Question,
}

impl RequestKind {
    fn build_cancel_result(self) -> Value {
        match self {
            Self::Permission => json!({ "outcome": { "outcome": "cancelled" } }),
            Self::Question => json!({ "action": "cancel" }),
        }
    }

    fn is_valid_result(self, result: &Value) -> bool {
        match self {
            Self::Permission => RequestPermissionResponse::deserialize(result).is_ok(),
            Self::Question => CreateElicitationResponse::deserialize(result).is_ok(),
        }
    }
}

/// The response that auto-approve gives to a permission request.
pub struct AutoApproval {
    pub request: usize,
    pub result: Value,
}

#[derive(Default)]
pub struct UserRequests {
    /// Keyed by a sequence number, because the agent may reuse a JSON-RPC id.
    pending: BTreeMap<usize, PendingRequest>,
    request_count: usize,
    /// The ids of URL elicitations for which `elicitation/complete` has not arrived.
    incomplete_elicitations: HashSet<String>,
    auto_approve: bool,
}

impl UserRequests {
    pub fn has_pending(&self) -> bool {
        !self.pending.is_empty()
    }

    pub fn set_auto_approve(&mut self, on: bool, transcript: &Transcript) {
        self.auto_approve = on;
        transcript.push_event(Event::AutoApprove { on });
    }

    /// Registers a `session/request_permission`. Returns a response if auto-approve is on and an option is `allow_once`.
    pub fn add_permission(
        &mut self,
        rpc_id: &Value,
        session: Origin,
        params: RequestPermissionRequest,
        transcript: &mut Transcript,
    ) -> Result<Option<AutoApproval>, Error> {
        if params.options.is_empty() {
            return Err(invalid_params("`options` must not be empty"));
        }
        let request = self.insert_pending(rpc_id, RequestKind::Permission);
        let allow_once = params.options.iter().find(|option| option.kind == PermissionOptionKind::AllowOnce);
        let approval = allow_once.filter(|_| self.auto_approve).map(|option| AutoApproval {
            request,
            result: json!({ "outcome": { "outcome": "selected", "optionId": option.option_id } }),
        });
        transcript.end_message(&session);
        transcript.push_entry(Event::Permission { request, session, params: params.into() });
        Ok(approval)
    }

    /// Registers an `elicitation/create`. `raw_params` preserves the field order, which `params` loses.
    pub fn add_question(
        &mut self,
        rpc_id: &Value,
        params: CreateElicitationRequest,
        raw_params: &Value,
        transcript: &mut Transcript,
    ) -> Result<(), Error> {
        if !matches!(raw_params["mode"].as_str(), Some("form" | "url")) {
            return Err(invalid_params("`mode` must be `form` or `url`"));
        }
        self.incomplete_elicitations.extend(raw_params["elicitationId"].as_str().map(str::to_owned));
        let fields = raw_params["requestedSchema"]["properties"].as_object();
        let order = fields.into_iter().flat_map(|fields| fields.keys().cloned()).collect();
        let request = self.insert_pending(rpc_id, RequestKind::Question);
        transcript.push_entry(Event::Question { request, params: params.into(), order });
        Ok(())
    }

    /// Handles `elicitation/complete`. ACP requires a client to ignore an unknown or already completed `id`.
    pub fn complete_elicitation(&mut self, id: &Value, transcript: &mut Transcript) {
        if id.as_str().is_some_and(|id| self.incomplete_elicitations.remove(id)) {
            transcript.push_entry(Event::LinkCompleted);
        }
    }

    /// Sends `result` to the agent, unless `request` is already closed or `result` is invalid for its kind.
    pub fn resolve_request(
        &mut self,
        request: usize,
        by: ClosedBy,
        result: Value,
        client: &AgentClient,
        transcript: &mut Transcript,
    ) {
        if self.pending.get(&request).is_some_and(|pending| pending.kind.is_valid_result(&result))
            && let Some(pending) = self.pending.remove(&request)
        {
            client.send_response(&pending.rpc_id, Ok(result.clone()));
            transcript.push_entry(Event::Closed { request, by, result });
        }
    }

    /// Handles `$/cancel_request`.
    pub fn cancel_request(&mut self, rpc_id: &Value, client: &AgentClient, transcript: &mut Transcript) {
        if let Some((&request, pending)) = self.pending.iter().find(|(_, pending)| pending.rpc_id == *rpc_id) {
            let result = pending.kind.build_cancel_result();
            self.resolve_request(request, ClosedBy::Cancellation, result, client, transcript);
        }
    }

    pub fn cancel_all(&mut self, client: &AgentClient, transcript: &mut Transcript) {
        while let Some((&request, pending)) = self.pending.first_key_value() {
            let result = pending.kind.build_cancel_result();
            self.resolve_request(request, ClosedBy::Cancellation, result, client, transcript);
        }
    }

    fn insert_pending(&mut self, rpc_id: &Value, kind: RequestKind) -> usize {
        self.request_count += 1;
        self.pending.insert(self.request_count, PendingRequest { rpc_id: rpc_id.clone(), kind });
        self.request_count
    }
}
