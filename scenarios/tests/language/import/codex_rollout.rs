//! The rollouts that Codex stores on disk.

use serde_json::{Value, json};

use super::{ImportResult, add_fields, format_timestamp, import_messages};

fn create_item(payload: Value) -> Value {
    json!({ "type": "response_item", "payload": payload })
}

fn create_event(kind: &str, fields: Value) -> Value {
    json!({ "type": "event_msg", "payload": add_fields(json!({ "type": kind }), fields) })
}

fn create_message(role: &str, text: &str) -> Value {
    create_item(json!({ "type": "message", "role": role, "content": [{ "type": "input_text", "text": text }] }))
}

fn create_prompt_event(text: &str) -> Value {
    create_event("user_message", json!({ "message": text }))
}

fn create_call(call_id: &str, name: &str, arguments: Value) -> Value {
    create_item(
        json!({ "type": "function_call", "call_id": call_id, "name": name, "arguments": arguments.to_string() }),
    )
}

fn create_output(call_id: &str, output: &str) -> Value {
    create_item(json!({ "type": "function_call_output", "call_id": call_id, "output": output }))
}

fn import_timed_lines(lines: &[(u64, Value)]) -> ImportResult {
    let metadata = (0, json!({ "type": "session_meta", "payload": { "id": "thread", "cwd": "/srv/project" } }));
    let add_time =
        |(seconds, line): &(u64, Value)| add_fields(json!({ "timestamp": format_timestamp(*seconds) }), line.clone());
    import_messages(&Vec::from_iter([&metadata].into_iter().chain(lines).map(add_time)))
}

fn import_in_turn(lines: &[Value]) -> ImportResult {
    let start = [create_event("task_started", json!({})), create_prompt_event("Go")];
    let lines = [&start, lines, &[create_event("task_complete", json!({}))]].concat();
    import_timed_lines(&Vec::from_iter(lines.into_iter().map(|line| (0, line))))
}

#[test]
fn content_that_is_stored_twice_is_converted_once_with_its_pacing() {
    let usage = json!({ "info": { "last_token_usage": { "total_tokens": 5 }, "model_context_window": 100 } });
    let result = import_timed_lines(&[
        (0, create_event("task_started", json!({}))),
        (0, create_message("developer", "Rules")),
        (0, create_message("user", "<environment_context></environment_context>")),
        (0, create_message("user", "List")),
        (0, create_prompt_event("List")),
        (2, create_event("agent_reasoning", json!({ "text": "Hm" }))),
        (2, create_item(json!({ "type": "reasoning", "summary": [{ "type": "summary_text", "text": "Hm" }] }))),
        (3, create_event("agent_message", json!({ "message": "In /srv/project" }))),
        (3, create_message("assistant", "In /srv/project")),
        (3, create_event("token_count", usage)),
        (3, create_event("task_complete", json!({}))),
        (60, create_event("task_started", json!({}))),
        (
            60,
            create_event(
                "item_completed",
                json!({ "item": { "type": "UserMessage", "content": [{ "type": "text", "text": "More" }] } }),
            ),
        ),
        (61, create_event("turn_aborted", json!({ "reason": "interrupted" }))),
    ]);
    let expected = "send List, pause 2s, think Hm, pause 1s, say In {{CWD}}, usage, end, turn_shown, \
        send More, pause 1s, end cancelled, turn_shown";
    assert_eq!(result.summarize_steps().join(", "), expected);
    assert!(result.report.format_lines().is_empty());
}

#[test]
fn commands_have_their_output_and_exit_status() {
    let result = import_in_turn(&[
        create_call("a", "exec_command", json!({ "cmd": "ls" })),
        create_output("a", "Chunk ID: 1\nWall time: 0.1 seconds\nProcess exited with code 2\nOutput:\nNo such file"),
        create_call("b", "shell", json!({ "command": ["bash", "-lc", "pwd"] })),
        create_output("b", r#"{"output":"/tmp","metadata":{"exit_code":0}}"#),
        create_call("c", "update_plan", json!({ "plan": [{ "step": "List", "status": "completed" }] })),
        create_output("c", "Plan updated"),
        create_prompt_event("Stop there"),
    ]);
    let expected =
        ["tool ls in_progress", "tool failed", "tool pwd in_progress", "tool completed", "plan", "user Stop there"];
    assert_eq!(result.summarize_steps()[1..7], expected);
    let tools = result.find_steps("tool");
    assert_eq!([&tools[1]["content"], &tools[3]["content"]], ["No such file", "/tmp"]);
}

#[test]
fn a_patch_becomes_diffs() {
    let patch =
        "*** Begin Patch\n*** Add File: a\n+1\n*** Update File: b\n*** Move to: c\n@@ fn f\n x\n-2\n+3\n*** End Patch";
    let result = import_in_turn(&[
        create_item(json!({ "type": "custom_tool_call", "call_id": "a", "name": "apply_patch", "input": patch })),
        create_event("patch_apply_end", json!({ "call_id": "a", "success": true, "status": "completed" })),
        create_output("a", "Success"),
    ]);
    let expected = json!([{ "diff": { "path": "a", "new": "1\n" } }, { "diff": { "path": "c", "old": "x\n2\n", "new": "x\n3\n" } }]);
    assert_eq!(result.find_steps("tool").len(), 2);
    assert_eq!(result.find_steps("tool")[1]["content"], expected);
}

#[test]
fn a_command_that_has_only_an_event_is_converted() {
    let item = json!({ "type": "CommandExecution", "id": "a", "command": ["cat", "a b"], "status": "declined" });
    let result = import_in_turn(&[create_event("item_completed", json!({ "item": item }))]);
    assert_eq!(result.summarize_steps()[1..3], ["tool cat 'a b' in_progress", "tool failed"]);
}

#[test]
fn an_error_in_task_complete_fails_the_turn() {
    let failure = create_event("task_complete", json!({ "error": { "message": "Quota" } }));
    assert_eq!(import_timed_lines(&[(0, create_prompt_event("Go")), (0, failure)]).find_steps("fail"), ["Quota"]);
}

#[test]
fn turns_end_normally_in_versions_without_task_events() {
    let items = [("user", "One"), ("assistant", "1"), ("user", "Two"), ("assistant", "2")];
    let items = items.map(|(role, text)| create_message(role, text));
    let expected = ["send One", "say 1", "end", "turn_shown", "send Two", "say 2", "end", "turn_shown"];
    assert_eq!(import_messages(&items).summarize_steps(), expected);

    let mut bare_lines = vec![json!({ "id": "thread", "timestamp": format_timestamp(0), "instructions": null })];
    bare_lines.extend(items.iter().map(|item| item["payload"].clone()));
    assert_eq!(import_messages(&bare_lines).summarize_steps(), expected);
}
