//! The specification's rules for a client's calls that its schema cannot express.

use serde_json::Value;
use understudy_scenarios::agent::{Capability, Setup};

use crate::jsonrpc::Call;
use crate::protocol::Violation;
use crate::protocol::v1::iterate_array;
use crate::protocol::v1::method::describe_method;

pub(crate) fn find_violation(
    Call { method, params, .. }: &Call,
    setup: &Setup,
    is_initialized: bool,
) -> Option<Violation> {
    let info = describe_method(method);
    if info.is_session_method && !is_initialized {
        return Some(Violation::BeforeHandshake { method: method.clone(), handshake_method: "initialize" });
    }
    if info.required_capability.is_some_and(|capability| !setup.advertises(capability)) {
        return Some(Violation::UnadvertisedMethod(method.clone()));
    }
    if method == "authenticate" && setup.auth.iter().any(|auth| auth.terminal && params["methodId"] == auth.id) {
        return Some(Violation::TerminalAuthMethod(method.clone()));
    }
    if !info.is_session_method {
        return None;
    }
    if let Some((feature, _)) = list_optional_features(params).find(|(_, capability)| !setup.advertises(*capability)) {
        return Some(Violation::UnadvertisedFeature { method: method.clone(), feature });
    }
    let directories = iterate_array(&params["additionalDirectories"]).chain([&params["cwd"]]);
    let relative_path = directories.filter_map(Value::as_str).find(|path| !is_absolute_path(path))?;
    Some(Violation::RelativePath { method: method.clone(), path: relative_path.to_owned() })
}

/// Lists each feature in `params` that an agent must advertise, with its capability.
fn list_optional_features(params: &Value) -> impl Iterator<Item = (&'static str, Capability)> {
    let typed_items = iterate_array(&params["prompt"]).chain(iterate_array(&params["mcpServers"])).filter_map(|item| {
        Some(match item["type"].as_str()? {
            "image" => ("an image", Capability::Image),
            "audio" => ("audio", Capability::Audio),
            "resource" => ("an embedded resource", Capability::EmbeddedContext),
            "http" => ("an MCP server over HTTP", Capability::McpHttp),
            "sse" => ("an MCP server over SSE", Capability::McpSse),
            _ => return None,
        })
    });
    let directories = iterate_array(&params["additionalDirectories"])
        .map(|_| ("`additionalDirectories`", Capability::AdditionalDirectories));
    let options = iterate_array(&params["configOptions"]).map(|_| ("`configOptions`", Capability::Options));
    typed_items.chain(directories).chain(options)
}

/// Accepts Unix and Windows paths, because the client may run on another operating system.
fn is_absolute_path(path: &str) -> bool {
    matches!(path.as_bytes(), [b'/', ..] | [b'\\', b'\\', ..] | [_, b':', b'/' | b'\\', ..])
}
