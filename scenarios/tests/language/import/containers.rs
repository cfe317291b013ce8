//! Zed's export and acpx's logs, which contain ACP frames.

use serde_json::{Value, json};

use super::acp::{create_chunk, create_end, create_prompt};
use super::{format_timestamp, get_import_error, import_messages, join_lines, try_import_text};

fn create_zed_entries(response: Value) -> Vec<Value> {
    let entries = [
        ("outgoing", "request", json!("a"), "session/new", json!({ "cwd": "/srv/project" })),
        ("incoming", "response", json!("a"), "session/new", json!({ "sessionId": "s" })),
        ("outgoing", "request", json!("b"), "session/prompt", create_prompt(0)["params"].take()),
        ("stderr", "stderr", Value::Null, "stderr", json!("warning")),
        ("incoming", "notification", Value::Null, "session/update", create_chunk("In /srv/project")["params"].take()),
        ("incoming", "response", json!("b"), "session/prompt", response),
    ];
    let create_entry = |(direction, kind, id, method, params): (&str, &str, Value, &str, Value)| json!({ "_direction": direction, "_type": kind, "id": id, "method": method, "params": params });
    entries.into_iter().map(create_entry).collect()
}

fn create_journal_record(kind: &str, result: Value) -> Value {
    json!({ "schema": "acpx.session.journal.v1", "type": kind, "request_id": "r", "result": result })
}

#[test]
fn a_zed_export_is_one_finished_turn() {
    let entries = create_zed_entries(json!({ "stopReason": "end_turn" }));
    for log in [format!("{:#}", json!(entries)), json!(entries).to_string(), join_lines(&entries)] {
        let result = try_import_text(&log).unwrap();
        assert_eq!(result.summarize_steps(), ["send Go", "say In {{CWD}}", "end", "turn_shown"]);
        assert_eq!(result.report.format_lines(), ["Invalid or truncated lines skipped: 1"]);
    }
}

#[test]
fn an_error_in_a_zed_export_fails_the_turn() {
    let result = import_messages(&create_zed_entries(json!({ "code": -32000, "message": "Sign in" })));
    assert_eq!(result.find_steps("fail"), [&json!({ "message": "Sign in", "code": -32000 })]);
}

#[test]
fn a_truncated_array_is_read_and_a_corrupt_one_is_rejected() {
    let log = format!("{:#}", json!(create_zed_entries(json!({ "stopReason": "end_turn" }))));
    let truncated_log = &log[..log.find("stopReason").unwrap()];
    assert_eq!(try_import_text(truncated_log).unwrap().report.missing_end_count, 1);
    assert!(get_import_error(&format!("{log}{log}")).contains("its JSON array is invalid"));
}

#[test]
fn a_bracket_in_standard_error_does_not_start_an_array() {
    let log = format!("[INFO] started\n{}", join_lines(&[create_prompt(1), create_end(1)]));
    assert_eq!(try_import_text(&log).unwrap().summarize_steps(), ["send Go", "end", "turn_shown"]);
}

#[test]
fn an_acpx_journal_ends_a_turn_that_has_no_response() {
    let result = import_messages(&[
        create_journal_record("segment", Value::Null),
        create_journal_record("turn_started", Value::Null),
        create_prompt(1),
        create_end(1),
        create_journal_record("turn_result", json!({ "status": "completed", "stopReason": "end_turn" })),
        create_prompt(1),
        create_journal_record("turn_result", json!({ "status": "failed", "error": { "message": "Timed out" } })),
    ]);
    assert_eq!(result.summarize_steps(), ["send Go", "end", "turn_shown", "send Go", "fail Timed out", "turn_shown"]);
    assert!(result.report.format_lines().is_empty());
}

#[test]
fn an_unknown_acpx_schema_is_rejected_by_name() {
    let segment = json!({ "schema": "acpx.session.journal.v2", "type": "segment" });
    assert!(get_import_error(&join_lines(&[segment, create_prompt(1), create_end(1)])).contains("journal.v2"));
}

#[test]
fn acpx_flow_events_keep_their_pacing() {
    let events = [(0, "outbound", create_prompt(1)), (2, "inbound", create_chunk("Hi")), (3, "inbound", create_end(1))];
    let result = import_messages(&events.map(|(seconds, direction, message)| {
        json!({ "seq": seconds, "at": format_timestamp(seconds), "direction": direction, "message": message })
    }));
    assert_eq!(result.summarize_steps(), ["send Go", "pause 2s", "say Hi", "pause 1s", "end", "turn_shown"]);
}
