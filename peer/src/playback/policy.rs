//! Decides which of a real agent's permission requests may be approved.

use understudy_scenarios::agent::{PermissionKind, ToolKind};
use understudy_scenarios::page::Attend;

use super::RequestRecord;
use crate::UserRequestKind;

/// The default policy approves nothing.
#[derive(Default)]
pub(crate) struct PermissionPolicy {
    /// Tool kinds, whole titles, or `all`.
    allowed: Vec<String>,
}

impl PermissionPolicy {
    pub fn new(attend: &Attend) -> Self {
        Self { allowed: attend.allow.iter().cloned().collect() }
    }

    pub fn allows_request(&self, request: &RequestRecord) -> bool {
        let title =
            if let Some(UserRequestKind::Permission { title, .. }) = &request.kind { title.as_ref() } else { None };
        // An entry that names a kind never matches a title, so that a tool cannot get approval by its title.
        self.allowed.iter().any(|entry| match serde_json::from_value::<ToolKind>(entry.as_str().into()) {
            Ok(kind) => request.tool_kind == Some(kind),
            Err(_) => entry == "all" || title == Some(entry),
        })
    }

    /// Allows any offered rejection, and a one-time approval of a covered request. An agent would remember a permanent
    /// approval after the run.
    pub fn allows_option(&self, request: &RequestRecord, option_id: &str) -> bool {
        let Some(UserRequestKind::Permission { options, .. }) = &request.kind else { return false };
        options.iter().find(|option| option.id == option_id).is_some_and(|option| match option.kind {
            PermissionKind::RejectOnce | PermissionKind::RejectAlways => true,
            PermissionKind::AllowOnce => self.allows_request(request),
            PermissionKind::AllowAlways => false,
        })
    }
}
