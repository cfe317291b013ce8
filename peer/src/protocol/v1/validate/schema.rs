//! Validates a frame against its method's definition in the ACP schema.

use std::sync::LazyLock;

use agent_client_protocol_schema::v1 as acp;
use jsonschema::Validator;
use serde_json::{Value, json};

use crate::jsonrpc::{Call, Message};
use crate::protocol::Violation;

/// A longer description of a schema error is reported without the invalid value, so that it fits on a few lines.
const MAX_DETAIL_BYTES: usize = 300;

/// Methods of the protocol's drafts, past and present. They have no stable definition to validate against.
const DRAFT_METHODS: [&str; 5] =
    ["session/archive", "session/fork", "session/set_model", "session/status", "session/unarchive"];
/// The prefixes of extension methods, protocol-level methods and whole groups of draft methods.
const EXEMPT_PREFIXES: [&str; 8] = ["_", "$/", "document/", "mcp/", "nes/", "providers/", "proxy/", "quota/"];

/// Returns the validator for a schema type. It is compiled on first use, because most runs need only a few.
macro_rules! validator {
    ($type:ident) => {{
        static COMPILED: LazyLock<Validator> = LazyLock::new(|| {
            jsonschema::validator_for(schemars::schema_for!(acp::$type).as_value())
                .expect("the schema crate generates valid schemas")
        });
        &COMPILED
    }};
}

fn get_params_validator(method: &str) -> Option<&'static Validator> {
    Some(match method {
        "initialize" => validator!(InitializeRequest),
        "authenticate" => validator!(AuthenticateRequest),
        "auth/status" => validator!(AuthStatusRequest),
        "logout" => validator!(LogoutRequest),
        "session/new" => validator!(NewSessionRequest),
        "session/load" => validator!(LoadSessionRequest),
        "session/resume" => validator!(ResumeSessionRequest),
        "session/list" => validator!(ListSessionsRequest),
        "session/close" => validator!(CloseSessionRequest),
        "session/delete" => validator!(DeleteSessionRequest),
        "session/set_mode" => validator!(SetSessionModeRequest),
        "session/set_config_option" => validator!(SetSessionConfigOptionRequest),
        "session/options" => validator!(SessionOptionsRequest),
        "session/set_title" => validator!(SetSessionTitleRequest),
        "session/prompt" => validator!(PromptRequest),
        "session/cancel" => validator!(CancelNotification),
        "$/cancel_request" => validator!(CancelRequestNotification),
        _ => return None,
    })
}

fn get_result_validator(method: &str) -> Option<&'static Validator> {
    Some(match method {
        "session/request_permission" => validator!(RequestPermissionResponse),
        "elicitation/create" => validator!(CreateElicitationResponse),
        "fs/read_text_file" => validator!(ReadTextFileResponse),
        "fs/write_text_file" => validator!(WriteTextFileResponse),
        "terminal/create" => validator!(CreateTerminalResponse),
        "terminal/output" => validator!(TerminalOutputResponse),
        "terminal/wait_for_exit" => validator!(WaitForTerminalExitResponse),
        "terminal/kill" => validator!(KillTerminalResponse),
        "terminal/release" => validator!(ReleaseTerminalResponse),
        _ => return None,
    })
}

pub(crate) fn find_violation(message: Message, request_method: Option<&str>) -> Option<Violation> {
    match message {
        Message::Invalid { error, .. } => Some(Violation::InvalidFrame(error)),
        Message::Call(call) => validate_call(call),
        Message::Response { outcome: Ok(result), .. } => {
            let method = request_method?;
            validate_value(format!("the answer to `{method}`"), get_result_validator(method)?, &replace_null(result))
        }
        Message::Response { outcome: Err(error), .. } => {
            validate_value("an error".to_owned(), validator!(Error), &error)
        }
    }
}

fn validate_call(Call { id, method, params }: Call) -> Option<Violation> {
    let Some(validator) = get_params_validator(&method) else {
        return (!is_exempt(&method)).then_some(Violation::UnknownMethod(method));
    };
    let is_notification = matches!(method.as_str(), "session/cancel" | "$/cancel_request");
    match id {
        Some(_) if is_notification => Some(Violation::NotificationWithId(method)),
        None if !is_notification => Some(Violation::RequestWithoutId(method)),
        id => validate_value(format!("the id of `{method}`"), validator!(RequestId), &id.unwrap_or_default())
            .or_else(|| validate_value(format!("`{method}`"), validator, &replace_null(params))),
    }
}

fn is_exempt(method: &str) -> bool {
    DRAFT_METHODS.contains(&method) || EXEMPT_PREFIXES.iter().any(|prefix| method.starts_with(prefix))
}

/// Replaces null by `{}`: JSON-RPC allows empty parameters to be omitted, and ACP's examples use null for an empty
/// result.
fn replace_null(value: Value) -> Value {
    if value.is_null() { json!({}) } else { value }
}

fn validate_value(subject: String, validator: &Validator, value: &Value) -> Option<Violation> {
    let error = validator.validate(value).err()?;
    // A truncated value could end in part of a secret, which redaction would not recognize. A long one is omitted.
    let mut detail = error.to_string();
    if detail.len() > MAX_DETAIL_BYTES {
        detail = error.masked().to_string();
    }
    let path = error.instance_path().as_str().trim_start_matches('/').to_owned();
    Some(Violation::Schema { subject, path, detail })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn list_names(methods: Value) -> Vec<String> {
        methods.as_object().unwrap().values().map(|name| name.as_str().unwrap().to_owned()).collect()
    }

    #[test]
    fn every_method_of_the_schema_crate_is_validated() {
        let rejects_number =
            |validator: Option<&Validator>| validator.is_some_and(|validator| !validator.is_valid(&json!(7)));
        for method in list_names(json!(acp::AGENT_METHOD_NAMES)) {
            assert!(rejects_number(get_params_validator(&method)), "{method}");
        }
        for method in list_names(json!(acp::CLIENT_METHOD_NAMES)) {
            let is_notification =
                matches!(method.as_str(), "session/update" | "elicitation/complete" | "auth/status_update");
            assert!(is_notification || rejects_number(get_result_validator(&method)), "{method}");
        }
    }
}
