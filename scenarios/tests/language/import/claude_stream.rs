//! Claude Code's `stream-json`.

use serde_json::{Value, json};

use super::{add_fields, import_messages};

pub fn create_prompt(text: &str) -> Value {
    json!({ "type": "user", "message": { "role": "user", "content": text } })
}

pub fn create_reply(text: &str) -> Value {
    json!({ "type": "assistant", "message": { "id": text, "content": [{ "type": "text", "text": text }] } })
}

pub fn create_tool_use(id: &str, name: &str, input: Value) -> Value {
    let block = json!({ "type": "tool_use", "id": id, "name": name, "input": input });
    json!({ "type": "assistant", "message": { "id": id, "content": [block] } })
}

pub fn create_tool_result(id: &str, text: &str) -> Value {
    json!({ "type": "user", "message": { "content": [{ "type": "tool_result", "tool_use_id": id, "content": text }] } })
}

fn create_result() -> Value {
    json!({ "type": "result", "subtype": "success", "is_error": false })
}

#[test]
fn task_tools_become_a_plan() {
    let result = import_messages(&[
        create_prompt("Plan"),
        create_tool_use("a", "TaskCreate", json!({ "subject": "Read" })),
        create_tool_result("a", "Task #7 created successfully: Read"),
        create_tool_use("b", "TaskCreate", json!({ "subject": "Write" })),
        add_fields(create_tool_result("b", "Created"), json!({ "tool_use_result": { "task": { "id": "9" } } })),
        create_result(),
        create_prompt("Continue"),
        create_tool_use("c", "TaskUpdate", json!({ "taskId": "9", "status": "in_progress" })),
        create_tool_result("c", "Updated"),
        create_tool_use("d", "TaskUpdate", json!({ "taskId": "7", "status": "deleted" })),
        create_tool_result("d", "Updated"),
        create_result(),
    ]);
    let running_task = json!({ "text": "Write", "status": "in_progress" });
    let expected = json!([["Read"], ["Read", "Write"], ["Read", running_task], [running_task]]);
    assert_eq!(json!(result.find_steps("plan")), expected);
    assert!(result.find_steps("tool").is_empty());
}

#[test]
fn a_notebook_edit_has_a_diff() {
    let result = import_messages(&[
        create_tool_use("a", "NotebookEdit", json!({ "notebook_path": "/a.ipynb", "new_source": "x=1" })),
        add_fields(create_tool_result("a", "Updated cell"), json!({ "tool_use_result": { "old_source": "x=0" } })),
    ]);
    assert_eq!(
        result.find_steps("tool")[1]["content"]["diff"],
        json!({ "path": "/a.ipynb", "old": "x=0", "new": "x=1" })
    );
}

#[test]
fn a_steering_message_stays_in_its_turn() {
    let steering_message = add_fields(create_prompt("Add tests"), json!({ "priority": "next" }));
    let result = import_messages(&[
        create_prompt("Refactor"),
        create_tool_use("a", "Bash", json!({ "command": "make" })),
        steering_message.clone(),
        create_tool_result("a", "ok"),
        add_fields(steering_message, json!({ "isReplay": true })),
        create_reply("Done"),
        create_result(),
    ]);
    let expected =
        ["send Refactor", "tool make in_progress", "tool completed", "user Add tests", "say Done", "end", "turn_shown"];
    assert_eq!(result.summarize_steps(), expected);
}

#[test]
fn a_message_queued_after_the_last_tool_call_starts_the_next_turn() {
    let result = import_messages(&[
        create_prompt("One"),
        create_prompt("Two"),
        create_reply("1"),
        create_result(),
        create_reply("2"),
        create_result(),
    ]);
    assert_eq!(
        result.summarize_steps(),
        ["send One", "say 1", "end", "turn_shown", "send Two", "say 2", "end", "turn_shown"]
    );
}

#[test]
fn superseded_messages_are_removed() {
    let result = import_messages(&[
        create_prompt("Hi"),
        add_fields(create_reply("Kept"), json!({ "uuid": "0" })),
        add_fields(create_reply("Dropped"), json!({ "uuid": "1" })),
        add_fields(create_tool_use("a", "Bash", json!({ "command": "make" })), json!({ "uuid": "2" })),
        add_fields(create_tool_result("a", "ok"), json!({ "uuid": "3" })),
        add_fields(create_reply("Refused"), json!({ "uuid": "4", "supersedes": ["1", "2", "3", "unknown"] })),
        create_reply("Replacement"),
        json!({ "type": "system", "subtype": "model_refusal_fallback", "retracted_message_uuids": ["1", "4"] }),
        create_result(),
    ]);
    assert_eq!(result.summarize_steps(), ["send Hi", "say Kept", "say Replacement", "end", "turn_shown"]);
}
