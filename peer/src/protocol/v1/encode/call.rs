//! Encodes the agent's requests, and its notifications other than session updates.

use serde_json::{Value, json};

use super::content::encode_tool_call;
use super::form::encode_form;
use super::remove_null_fields;
use super::response::encode_auth_status;
use crate::jsonrpc::format_call;
use crate::protocol::{AgentNotification, AgentRequest, SessionAddress, ToolCall};

/// Returns the request's method and parameters.
pub(crate) fn encode_request(request: &AgentRequest, address: &SessionAddress) -> (String, Value) {
    let session_id = &address.sender_id;
    let encode_terminal = |terminal_id| json!({ "terminalId": terminal_id, "sessionId": session_id });
    let (method, params) = match request {
        AgentRequest::Raw { method, params } => return (method.clone(), params.clone()),
        AgentRequest::Permission { tool_call_id, tool, options } => {
            let call = encode_tool_call(ToolCall { id: tool_call_id, tool, root_session_id: &address.root_id });
            let options =
                options.iter().map(|option| json!({ "optionId": option.id, "name": option.name, "kind": option.kind }));
            let params = json!({ "sessionId": session_id, "toolCall": call, "options": Value::from_iter(options) });
            ("session/request_permission", params)
        }
        AgentRequest::Question { question, tool_call_id, completion_id } => {
            let is_form = question.url.is_none();
            let params = json!({
                "sessionId": session_id, "message": question.message, "mode": if is_form { "form" } else { "url" },
                "toolCallId": tool_call_id, "requestedSchema": is_form.then(|| encode_form(&question.fields)),
                "url": question.url, "elicitationId": completion_id,
            });
            ("elicitation/create", params)
        }
        AgentRequest::ReadFile { path, line, limit } => {
            ("fs/read_text_file", json!({ "path": path, "line": line, "limit": limit, "sessionId": session_id }))
        }
        AgentRequest::WriteFile { path, content } => {
            ("fs/write_text_file", json!({ "path": path, "content": content, "sessionId": session_id }))
        }
        AgentRequest::CreateTerminal { command, args, cwd } => {
            ("terminal/create", json!({ "command": command, "args": args, "cwd": cwd, "sessionId": session_id }))
        }
        AgentRequest::KillTerminal { terminal_id } => ("terminal/kill", encode_terminal(terminal_id)),
        AgentRequest::WaitForTerminalExit { terminal_id } => ("terminal/wait_for_exit", encode_terminal(terminal_id)),
        AgentRequest::GetTerminalOutput { terminal_id } => ("terminal/output", encode_terminal(terminal_id)),
        AgentRequest::ReleaseTerminal { terminal_id } => ("terminal/release", encode_terminal(terminal_id)),
    };
    (method.to_owned(), remove_null_fields(params))
}

pub(crate) fn encode_notification(notification: AgentNotification) -> String {
    let (method, params) = match notification {
        AgentNotification::AuthStatus(state) => ("auth/status_update", encode_auth_status(state)),
        AgentNotification::CancelRequest { request_id } => ("$/cancel_request", json!({ "requestId": request_id })),
        AgentNotification::QuestionCompleted { completion_id } => {
            ("elicitation/complete", json!({ "elicitationId": completion_id }))
        }
    };
    format_call(None, method, &params)
}
