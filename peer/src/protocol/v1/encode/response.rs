//! Encodes the results and errors of the client's requests.

use serde_json::{Value, json};
use understudy_scenarios::Need;
use understudy_scenarios::agent::{Capability, Failure, SessionOption, Setup};

use super::{coerce_to_string, remove_null_fields};
use crate::jsonrpc::{INTERNAL_ERROR, INVALID_PARAMS, METHOD_NOT_FOUND};
use crate::protocol::{AgentResponse, AuthState, ClientInfo, RequestError, SessionConfig, SessionSummary};

const PROTOCOL_VERSION: u16 = 1;
const DEFAULT_AGENT_NAME: &str = "understudy";
const AUTH_REQUIRED: i32 = -32000;
const RESOURCE_NOT_FOUND: i32 = -32002;

pub(crate) fn encode_result(response: &AgentResponse, setup: &Setup, client: &ClientInfo) -> Value {
    match response {
        AgentResponse::Empty => json!({}),
        AgentResponse::Initialized => encode_handshake(setup, client),
        AgentResponse::AuthStatus(state) => encode_auth_status(*state),
        AgentResponse::SessionOpened { session_id, is_new, config } => {
            let mut result = encode_session_config(config, setup, client);
            if *is_new {
                result["sessionId"] = json!(session_id);
            }
            result
        }
        AgentResponse::SessionConfig(config) => encode_session_config(config, setup, client),
        AgentResponse::Options(options) => json!({ "configOptions": encode_options(options, client) }),
        AgentResponse::Sessions(sessions) => {
            json!({ "sessions": Value::from_iter(sessions.iter().map(encode_summary)) })
        }
        AgentResponse::Title(title) => json!({ "title": title }),
    }
}

pub(crate) fn encode_error(error: RequestError) -> Failure {
    let message = error.to_string();
    let (code, data) = match error {
        RequestError::Scripted(failure) => return failure,
        RequestError::UnknownMethod(_) | RequestError::NotAdvertised(_) => (METHOD_NOT_FOUND, None),
        RequestError::AuthRequired => (AUTH_REQUIRED, None),
        RequestError::MissingParameter(_)
        | RequestError::BlankParameter(_)
        | RequestError::InvalidOptionValue { .. }
        | RequestError::NotOffered { .. }
        | RequestError::SubagentSession(_) => (INVALID_PARAMS, None),
        RequestError::SessionNotFound(id) => (RESOURCE_NOT_FOUND, Some(json!({ "sessionId": id }))),
        RequestError::Storage(_) | RequestError::ConnectionClosed => (INTERNAL_ERROR, None),
    };
    Failure { message, code: Some(code), data }
}

pub(super) fn encode_auth_status(state: AuthState) -> Value {
    let state = match state {
        AuthState::Authenticated => "authenticated",
        AuthState::Unauthenticated => "unauthenticated",
        AuthState::NotRequired => "not_required",
    };
    json!({ "state": state })
}

/// Boolean options are omitted for a client that does not advertise them.
pub(super) fn encode_options(options: &[SessionOption], client: &ClientInfo) -> Value {
    let supports_booleans = client.advertises(Need::BooleanOptions);
    options.iter().filter(|option| supports_booleans || !option.choices.is_empty()).map(encode_option).collect()
}

fn encode_option(option: &SessionOption) -> Value {
    let choices = option.choices.iter().map(|choice| {
        let name = choice.title.as_ref().unwrap_or(&choice.value);
        remove_null_fields(json!({ "value": choice.value, "name": name, "description": choice.description }))
    });
    let current_value = match (option.choices.first(), &option.value) {
        (None, value) => json!(*value == Some(json!(true))),
        (Some(first), None) => json!(first.value),
        (Some(_), Some(value)) => coerce_to_string(value),
    };
    let is_select = !option.choices.is_empty();
    remove_null_fields(json!({
        "id": option.id, "name": option.name.as_ref().unwrap_or(&option.id), "description": option.description,
        "category": option.category, "type": if is_select { "select" } else { "boolean" },
        "currentValue": current_value, "options": is_select.then(|| Value::from_iter(choices)),
    }))
}

fn encode_handshake(setup: &Setup, client: &ClientInfo) -> Value {
    let as_boolean = |capability| setup.advertises(capability);
    let as_object = |capability| setup.advertises(capability).then(|| json!({}));
    let supports_terminal_auth = client.advertises(Need::TerminalAuth);
    let auth_methods = setup.auth.iter().filter(|method| supports_terminal_auth || !method.terminal).map(|method| {
        remove_null_fields(json!({
            "type": method.terminal.then_some("terminal"), "id": method.id,
            "name": method.name.as_ref().unwrap_or(&method.id), "description": method.description,
        }))
    });
    let name = setup.name.as_deref().unwrap_or(DEFAULT_AGENT_NAME);
    json!({
        "protocolVersion": setup.protocol.unwrap_or(PROTOCOL_VERSION),
        "agentInfo": { "name": name, "version": env!("CARGO_PKG_VERSION") },
        "authMethods": Value::from_iter(auth_methods),
        "agentCapabilities": {
            "loadSession": as_boolean(Capability::Load),
            "promptCapabilities": {
                "image": as_boolean(Capability::Image), "audio": as_boolean(Capability::Audio),
                "embeddedContext": as_boolean(Capability::EmbeddedContext),
            },
            "mcpCapabilities": { "http": as_boolean(Capability::McpHttp), "sse": as_boolean(Capability::McpSse) },
            "sessionCapabilities": remove_null_fields(json!({
                "list": as_object(Capability::List), "resume": as_object(Capability::Resume),
                "close": as_object(Capability::Close), "delete": as_object(Capability::Delete),
                "additionalDirectories": as_object(Capability::AdditionalDirectories),
                "options": as_object(Capability::Options), "title": as_object(Capability::Title),
            })),
            "auth": remove_null_fields(json!({
                "logout": as_object(Capability::Logout), "status": as_object(Capability::AuthStatus),
            })),
        },
    })
}

fn encode_session_config(config: &SessionConfig, setup: &Setup, client: &ClientInfo) -> Value {
    let modes = setup.modes.first().map(|first| {
        let available = setup.modes.iter().map(|mode| {
            let name = mode.title.as_ref().unwrap_or(&mode.value);
            remove_null_fields(json!({ "id": mode.value, "name": name, "description": mode.description }))
        });
        let current = config.mode_id.as_ref().unwrap_or(&first.value);
        json!({ "currentModeId": current, "availableModes": Value::from_iter(available) })
    });
    let options = (!config.options.is_empty()).then(|| encode_options(&config.options, client));
    remove_null_fields(json!({ "modes": modes, "configOptions": options }))
}

fn encode_summary(SessionSummary { id, cwd, title, updated_at }: &SessionSummary) -> Value {
    remove_null_fields(json!({ "sessionId": id, "cwd": cwd, "title": title, "updatedAt": updated_at }))
}
