//! Converts Codex's file changes and `apply_patch` input to diffs.

use serde_json::{Value, json};

use crate::import::builder::ScenarioBuilder;
use crate::import::json::get_str;
use crate::import::provider::{ToolCall, create_diff};

const FILE_HEADERS: [(&str, &str); 3] =
    [("*** Add File: ", "add"), ("*** Delete File: ", "delete"), ("*** Update File: ", "update")];

/// Describes the `changes` of a `fileChange` item. `diff` is a unified diff for an update, and otherwise the whole file.
pub(super) fn describe_file_changes(builder: &ScenarioBuilder, changes: &[Value]) -> ToolCall {
    let mut paths = Vec::new();
    let mut diffs = Vec::new();
    for change in changes {
        let path = get_str(&change["path"]);
        let move_path = change["kind"]["move_path"].as_str();
        paths.extend([path].into_iter().chain(move_path).map(str::to_owned));
        // `codex exec --json` lists only the paths.
        let Some(diff) = change["diff"].as_str() else { continue };
        diffs.push(match get_str(&change["kind"]["type"]) {
            "add" => create_diff(path, None, diff),
            "delete" => create_diff(path, Some(diff), ""),
            _ => {
                let [old_text, new_text] = split_unified_diff(builder, diff);
                create_diff(move_path.unwrap_or(path), Some(&old_text), &new_text)
            }
        });
    }
    let mut call = ToolCall::for_edit(paths, diffs, Value::Null);
    if let ([_], [old_path, new_path]) = (changes, call.paths.as_slice()) {
        call.title = format!("Move {old_path} to {new_path}");
        call.kind = "move";
    }
    call
}

/// Returns the old and new text of the hunks in `diff`.
fn split_unified_diff(builder: &ScenarioBuilder, diff: &str) -> [String; 2] {
    let lines: Vec<_> = diff.split_inclusive('\n').skip_while(|line| !line.starts_with("@@")).collect();
    // The lines are redacted together first, because the line that identifies a secret may be on one side only.
    let texts: Vec<_> =
        lines.iter().map(|line| line.strip_prefix([' ', '-', '+']).unwrap_or_default().into()).collect();
    let texts = builder.options.redactor.redact_chunks(&texts);
    ['-', '+'].map(|sign| {
        let side = lines.iter().zip(&texts).filter(|(line, _)| line.starts_with([' ', sign]));
        side.map(|(_, text)| text.as_str()).collect()
    })
}

/// Parses `apply_patch` input as the `changes` of a `fileChange` item.
pub(super) fn parse_patch(patch: &str) -> Vec<Value> {
    let mut changes = Vec::new();
    for line in patch.split_inclusive('\n') {
        let header = FILE_HEADERS.iter().find_map(|(prefix, kind)| Some((line.strip_prefix(prefix)?.trim(), *kind)));
        if let Some((path, kind)) = header {
            // The first hunk of an update may have no `@@` line.
            let diff = if kind == "update" { "@@\n" } else { "" };
            changes.push(json!({ "path": path, "kind": { "type": kind }, "diff": diff }));
        } else if let Some(change) = changes.last_mut() {
            let is_added_file = change["kind"]["type"] == "add";
            if let Some(move_path) = line.strip_prefix("*** Move to: ") {
                change["kind"]["move_path"] = move_path.trim().into();
            } else if let Value::String(diff) = &mut change["diff"]
                && !line.starts_with("*** ")
            {
                *diff += if is_added_file { line.strip_prefix('+').unwrap_or_default() } else { line };
            }
        }
    }
    changes
}
