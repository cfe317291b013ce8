//! Restricts the directories that a client passes to a real agent.

use std::path::{Component, Path};

use serde_json::Value;

use super::method::describe_method;
use crate::jsonrpc::Call;

/// Replaces a `cwd` outside `root` by `root`, and removes `additionalDirectories` outside it. Returns whether `call`
/// changed.
pub(super) fn confine_directories(call: &mut Call, root: &Path) -> bool {
    let is_filtered_list = call.method == "session/list" && call.params["cwd"].is_string();
    let has_cwd = is_filtered_list || call.method == "session/options" || describe_method(&call.method).opens_session;
    let Some(params) = call.params.as_object_mut().filter(|_| has_cwd) else { return false };
    let is_under_root = |directory: &Value| {
        let path = Path::new(directory.as_str().unwrap_or_default());
        path.starts_with(root) && !path.components().any(|component| component == Component::ParentDir)
    };
    let mut has_changed = false;
    if !params.get("cwd").is_some_and(is_under_root) {
        params.insert("cwd".to_owned(), root.display().to_string().into());
        has_changed = true;
    }
    if let Some(Value::Array(directories)) = params.get_mut("additionalDirectories") {
        has_changed |= !directories.iter().all(is_under_root);
        directories.retain(is_under_root);
    }
    has_changed
}
