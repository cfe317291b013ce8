//! The properties of the methods that a client calls.

use understudy_scenarios::agent::Capability;

use crate::protocol::MethodInfo;

pub(super) fn describe_method(method: &str) -> MethodInfo {
    MethodInfo {
        required_capability: get_required_capability(method),
        is_handshake: method == "initialize",
        is_session_method: method.starts_with("session/"),
        opens_session: matches!(method, "session/new" | "session/load" | "session/resume" | "session/fork"),
    }
}

fn get_required_capability(method: &str) -> Option<Capability> {
    Some(match method {
        "session/load" => Capability::Load,
        "session/list" => Capability::List,
        "session/resume" => Capability::Resume,
        "session/close" => Capability::Close,
        "session/delete" => Capability::Delete,
        "session/options" => Capability::Options,
        "session/set_title" => Capability::Title,
        "auth/status" => Capability::AuthStatus,
        "logout" => Capability::Logout,
        _ => return None,
    })
}
