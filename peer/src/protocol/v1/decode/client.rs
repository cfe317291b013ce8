//! Decodes the client's requests, notifications and responses.

use std::collections::HashSet;

use serde_json::Value;
use understudy_scenarios::agent::{Capability, Setup};

use super::get_string;
use crate::jsonrpc::Call;
use crate::protocol::v1::iterate_array;
use crate::protocol::{
    Answer, ClientInfo, ClientNotification, ClientRequest, OptionValue, Prompt, RequestError, UserRequestKind,
    WorkspaceResult,
};

pub(crate) fn decode_request(Call { method, params, .. }: &Call, setup: &Setup) -> Result<ClientRequest, RequestError> {
    let require = |key| require_string(params, key);
    Ok(match method.as_str() {
        "initialize" => ClientRequest::Initialize(decode_client_info(params)?),
        "authenticate" => ClientRequest::Authenticate { method_id: require("methodId")? },
        "auth/status" => ClientRequest::GetAuthStatus,
        "logout" => ClientRequest::Logout,
        "session/new" => {
            ClientRequest::NewSession { option_values: decode_option_values(params, setup)?, cwd: require("cwd")? }
        }
        "session/load" | "session/resume" => ClientRequest::ReopenSession {
            option_values: decode_option_values(params, setup)?,
            session_id: require("sessionId")?,
            cwd: get_string(params, "cwd"),
            replays_history: method == "session/load",
        },
        "session/list" => ClientRequest::ListSessions {
            cwd: get_string(params, "cwd"),
            cursor: get_string(params, "cursor").filter(|cursor| !cursor.is_empty()),
        },
        "session/close" => ClientRequest::CloseSession { session_id: require("sessionId")? },
        "session/delete" => ClientRequest::DeleteSession { session_id: require("sessionId")? },
        "session/set_mode" => ClientRequest::SetMode { mode_id: require("modeId")?, session_id: require("sessionId")? },
        "session/set_config_option" => {
            ClientRequest::SetOption { option: decode_option_value(params)?, session_id: require("sessionId")? }
        }
        "session/options" => {
            require("cwd")?;
            let has_session = !params["sessionId"].is_null();
            ClientRequest::GetOptions { session_id: has_session.then(|| require("sessionId")).transpose()? }
        }
        "session/set_title" => {
            ClientRequest::SetTitle { title: decode_title(params)?, session_id: require("sessionId")? }
        }
        "session/prompt" => {
            let session_id = require("sessionId")?;
            ClientRequest::Prompt { prompt: decode_prompt(&session_id, params), session_id }
        }
        _ => return Err(RequestError::UnknownMethod(method.clone())),
    })
}

pub(crate) fn decode_notification(Call { method, params, .. }: &Call) -> Option<ClientNotification> {
    match method.as_str() {
        "session/cancel" => Some(ClientNotification::CancelTurn { session_id: get_string(params, "sessionId")? }),
        "$/cancel_request" => Some(ClientNotification::CancelRequest { request_id: params["requestId"].clone() }),
        _ => None,
    }
}

pub(crate) fn decode_answer(kind: &UserRequestKind, result: &Value) -> Option<Answer> {
    match kind {
        UserRequestKind::Permission { options, .. } => {
            let outcome = &result["outcome"];
            match outcome["outcome"].as_str()? {
                "cancelled" => Some(Answer::Cancelled),
                "selected" => {
                    options.iter().find(|option| outcome["optionId"] == option.id).cloned().map(Answer::Selected)
                }
                _ => None,
            }
        }
        UserRequestKind::Question(_) => {
            Some(Answer::Action { action: get_string(result, "action")?, content: result["content"].clone() })
        }
    }
}

pub(crate) fn decode_workspace_result(result: Value) -> WorkspaceResult {
    WorkspaceResult {
        file_content: get_string(&result, "content"),
        terminal_id: get_string(&result, "terminalId"),
        terminal_output: get_string(&result, "output"),
        exit_code: result["exitCode"].as_u64(),
        raw: result,
    }
}

fn decode_client_info(params: &Value) -> Result<ClientInfo, RequestError> {
    if !params["protocolVersion"].is_u64() {
        return Err(RequestError::MissingParameter("protocolVersion"));
    }
    Ok(ClientInfo {
        name: get_string(&params["clientInfo"], "name"),
        version: get_string(&params["clientInfo"], "version"),
        capabilities: params["clientCapabilities"].clone(),
    })
}

fn decode_prompt(session_id: &str, params: &Value) -> Result<Prompt, RequestError> {
    let blocks = params["prompt"].as_array().ok_or(RequestError::MissingParameter("prompt"))?;
    let texts = blocks.iter().filter_map(|block| block["text"].as_str().or(block["resource"]["text"].as_str()));
    Ok(Prompt {
        session: session_id.to_owned(),
        text: Vec::from_iter(texts).join("\n"),
        blocks: blocks.clone(),
        text_blocks: blocks.iter().filter_map(|block| get_string(block, "text")).collect(),
    })
}

fn decode_title(params: &Value) -> Result<String, RequestError> {
    match require_string(params, "title")?.trim() {
        "" => Err(RequestError::BlankParameter("title")),
        title => Ok(title.to_owned()),
    }
}

/// Decodes the initial option values in a request that opens a session.
fn decode_option_values(params: &Value, setup: &Setup) -> Result<Vec<OptionValue>, RequestError> {
    let mut options = Vec::new();
    if !setup.advertises(Capability::Options) {
        return Ok(options);
    }
    let mut option_ids = HashSet::new();
    for entry in iterate_array(&params["configOptions"]) {
        let option = decode_option_value(entry)?;
        let has_right_type =
            if entry["type"] == "boolean" { option.value.is_boolean() } else { option.value.is_string() };
        if !has_right_type || !option_ids.insert(option.id.clone()) {
            return Err(RequestError::InvalidOptionValue { parameter: "configOptions", option_id: option.id });
        }
        options.push(option);
    }
    Ok(options)
}

fn decode_option_value(object: &Value) -> Result<OptionValue, RequestError> {
    Ok(OptionValue { id: require_string(object, "configId")?, value: object["value"].clone() })
}

fn require_string(object: &Value, key: &'static str) -> Result<String, RequestError> {
    get_string(object, key).ok_or(RequestError::MissingParameter(key))
}
