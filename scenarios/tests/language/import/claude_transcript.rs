//! The transcripts that Claude Code stores on disk.

use serde_json::{Value, json};

use super::claude_stream::{create_prompt, create_reply, create_tool_result, create_tool_use};
use super::{ImportResult, add_fields, format_timestamp, get_import_error, import_messages, join_lines};

/// Imports `lines`, each with its time in seconds, as one chain of transcript lines.
fn import_timed_lines(lines: &[(u64, Value)]) -> ImportResult {
    let create_line = |(index, (seconds, line)): (usize, &(u64, Value))| {
        let envelope = json!({
            "parentUuid": index.checked_sub(1).map(|parent| parent.to_string()), "uuid": index.to_string(),
            "isSidechain": false, "cwd": "/srv/project", "sessionId": "s", "timestamp": format_timestamp(*seconds),
        });
        add_fields(envelope, line.clone())
    };
    import_messages(&Vec::from_iter(lines.iter().enumerate().map(create_line)))
}

fn import_lines(lines: &[Value]) -> ImportResult {
    import_timed_lines(&Vec::from_iter(lines.iter().map(|line| (0, line.clone()))))
}

fn create_read() -> Value {
    create_tool_use("a", "Read", json!({ "file_path": "/srv/project/data.csv" }))
}

#[test]
fn turns_end_normally_with_their_pacing_and_without_local_commands() {
    let result = import_timed_lines(&[
        (0, json!({ "type": "file-history-snapshot" })),
        (0, create_prompt("Count the rows")),
        (2, create_read()),
        (3, create_tool_result("a", "a\nb")),
        (4, create_reply("Two")),
        (10, create_prompt("<command-name>/cost</command-name>")),
        (11, create_prompt("<local-command-stdout>Total: 0.01</local-command-stdout>")),
        (20, create_prompt("Thanks")),
        (23, create_reply("Welcome")),
    ]);
    let first_turn = "send Count the rows, pause 2s, tool Read {{CWD}}/data.csv in_progress, pause 1s, tool completed, \
        pause 1s, say Two, end, turn_shown";
    let expected = format!("{first_turn}, send Thanks, pause 3s, say Welcome, end, turn_shown");
    assert_eq!(result.summarize_steps().join(", "), expected);
    assert_eq!(result.list_unsupported(), ["a line of type `file-history-snapshot`", "a local slash command"]);
}

#[test]
fn generated_text_is_not_a_prompt() {
    let blocks =
        ["<ide_opened_file>a.rs</ide_opened_file>", "Explain"].map(|text| json!({ "type": "text", "text": text }));
    let result = import_lines(&[
        create_prompt("<bash-input>ls</bash-input>"),
        add_fields(create_prompt("This session is being continued"), json!({ "isCompactSummary": true })),
        create_prompt(
            "<command-message>review</command-message>\n<command-name>/review</command-name><command-args>7</command-args>",
        ),
        add_fields(create_prompt("You are a reviewer"), json!({ "isMeta": true })),
        create_reply("Reviewed"),
        json!({ "type": "user", "message": { "content": blocks } }),
        create_reply("Explained"),
        create_prompt("<task-notification>done</task-notification>"),
        create_reply("The task finished"),
    ]);
    assert_eq!(result.find_steps("send"), ["/review 7", "Explain"]);
    assert_eq!(result.report.missing_prompt_count + result.report.missing_end_count, 0);
}

#[test]
fn interrupts_api_errors_and_truncation_end_a_turn_differently() {
    let result = import_lines(&[
        create_prompt("One"),
        create_reply("Partial"),
        create_prompt("[Request interrupted by user]"),
        create_prompt("Two"),
        add_fields(create_reply("API Error: 529"), json!({ "isApiErrorMessage": true })),
        create_prompt("Three"),
        create_read(),
    ]);
    assert_eq!(result.find_steps("end"), ["cancelled"]);
    assert_eq!(result.find_steps("fail"), ["API Error: 529", "The agent stopped before it ended this turn."]);
    assert_eq!(result.report.missing_end_count, 1);
}

#[test]
fn a_queued_command_steers_the_turn() {
    let attachment = json!({ "type": "attachment", "attachment": { "type": "queued_command", "prompt": "Be brief" } });
    for steering_line in [attachment, create_prompt("Be brief")] {
        let lines =
            [create_prompt("Go"), create_read(), create_tool_result("a", "x"), steering_line, create_reply("Ok")];
        assert_eq!(import_lines(&lines).summarize_steps()[3..], ["user Be brief", "say Ok", "end", "turn_shown"]);
    }
}

#[test]
fn a_final_reply_ends_the_turn_although_a_tool_result_is_missing() {
    assert_eq!(import_lines(&[create_prompt("Go"), create_read(), create_reply("Ok")]).summarize_steps()[3], "end");
}

#[test]
fn a_wait_for_approval_is_shortened() {
    let result =
        import_timed_lines(&[(0, create_prompt("Go")), (0, create_read()), (7200, create_tool_result("a", "x"))]);
    assert_eq!(result.find_steps("pause"), ["30s"]);
    assert_eq!(result.report.shortened_pause_count, 1);
}

#[test]
fn a_resumed_session_is_one_scenario_and_a_sidechain_is_listed() {
    let result = import_lines(&[
        create_prompt("One"),
        add_fields(create_prompt("Subtask"), json!({ "isSidechain": true, "parentUuid": null })),
        add_fields(create_reply("1"), json!({ "parentUuid": "0" })),
        add_fields(create_prompt("Two"), json!({ "sessionId": "resumed" })),
        add_fields(create_reply("2"), json!({ "sessionId": "resumed" })),
    ]);
    assert_eq!(result.find_steps("send"), ["One", "Two"]);
    assert_eq!(result.list_unsupported(), ["a subagent's own messages"]);
}

#[test]
fn a_subagents_own_transcript_is_a_scenario() {
    let lines =
        [create_prompt("Search"), create_reply("Found")].map(|line| add_fields(line, json!({ "isSidechain": true })));
    assert_eq!(import_lines(&lines).summarize_steps(), ["send Search", "say Found", "end", "turn_shown"]);
}

#[test]
fn a_similar_format_of_another_agent_is_rejected_by_name() {
    let line = json!({ "parentUuid": null, "type": "user", "message": { "parts": [{ "text": "Hi" }] } });
    assert!(get_import_error(&join_lines(&[line])).contains("Qwen Code"));
}
