//! `codex app-server` traffic and `codex exec --json` output.

use serde_json::{Value, json};

use super::{get_import_error, import_messages};

fn create_notification(method: &str, key: &str, value: Value) -> Value {
    json!({ "method": method, "params": { "threadId": "thread", key: value } })
}

#[test]
fn app_server_items_are_converted_or_listed() {
    let change = json!({ "path": "/old.rs", "kind": { "type": "update", "move_path": "/new.rs" }, "diff": "@@ -1 +1 @@\n-a\n+b\n" });
    let image = json!({ "type": "image", "data": "R0lGODlh", "mimeType": "image/gif" });
    let items = [
        json!({ "type": "fileChange", "id": "f", "status": "completed", "changes": [change] }),
        json!({ "type": "mcpToolCall", "id": "m", "server": "s", "tool": "t", "result": { "content": [image] } }),
        json!({ "type": "userMessage", "id": "u", "content": [{ "type": "text", "text": "Add tests" }] }),
        json!({ "type": "agentMessage", "id": "a", "text": "One question.", "questions": [{ "title": "Region?" }] }),
        json!({ "type": "contextCompaction", "id": "c" }),
    ];
    let mut messages = vec![create_notification("turn/start", "input", json!([{ "type": "text", "text": "Go" }]))];
    messages.extend(items.map(|item| create_notification("item/completed", "item", item)));
    messages.push(create_notification("turn/completed", "turn", json!({ "id": "turn", "status": "completed" })));
    let result = import_messages(&messages);

    assert_eq!(result.summarize_steps()[5..], ["user Add tests", "say One question.", "end", "turn_shown"]);
    let tools = result.find_steps("tool");
    assert_eq!(tools[0]["title"], "Move /old.rs to /new.rs");
    assert_eq!(tools[1]["content"]["diff"], json!({ "path": "/new.rs", "old": "a\n", "new": "b\n" }));
    assert_eq!(tools[3]["content"]["image"], json!({ "data": "R0lGODlh", "mime": "image/gif" }));
    let expected_unsupported = ["an asynchronous question in an agent message", "an item of type `contextCompaction`"];
    assert_eq!(result.list_unsupported(), expected_unsupported);
}

#[test]
fn exec_output_is_converted_across_a_resume() {
    let create_command = |status: &str, output: &str| json!({ "id": "item_0", "type": "command_execution", "command": "bash -lc ls", "aggregated_output": output, "status": status });
    let todo_list = json!({ "id": "item_2", "type": "todo_list", "items": [{ "text": "List", "completed": true }] });
    let result = import_messages(&[
        json!({ "type": "thread.started", "thread_id": "thread" }),
        json!({ "type": "turn.started" }),
        json!({ "type": "item.started", "item": create_command("in_progress", "") }),
        json!({ "type": "error", "message": "Reconnecting" }),
        json!({ "type": "item.completed", "item": create_command("completed", "a.rs") }),
        json!({ "type": "item.completed", "item": { "id": "item_1", "type": "reasoning", "text": "Hm" } }),
        json!({ "type": "item.updated", "item": todo_list }),
        json!({ "type": "item.completed", "item": { "id": "item_3", "type": "agent_message", "text": "One file" } }),
        json!({ "type": "turn.completed", "usage": { "input_tokens": 9 } }),
        json!({ "type": "thread.started", "thread_id": "thread" }),
        json!({ "type": "turn.started" }),
        json!({ "type": "item.completed", "item": create_command("failed", "") }),
        json!({ "type": "turn.failed", "error": { "message": "Quota" } }),
    ]);
    let steps = result.summarize_steps();
    assert_eq!(steps[1..7], ["tool ls in_progress", "tool completed", "think Hm", "plan", "say One file", "end"]);
    assert_eq!(steps[9..], ["tool ls in_progress", "tool failed", "fail Quota", "turn_shown"]);
    assert_eq!(result.find_steps("tool")[1]["content"], "a.rs");
    assert_eq!(result.report.missing_prompt_count, 2);
}

#[test]
fn the_early_event_format_is_rejected_by_name() {
    assert!(get_import_error(r#"{"id":"0","msg":{"type":"task_started"}}"#).contains("early Codex versions"));
}
