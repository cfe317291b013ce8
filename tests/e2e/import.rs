//! `understudy import` on captured logs of Claude Code and Codex, and validation of those logs against their schemas.

use std::collections::HashMap;
use std::fs;
use std::process::Command;

use serde_json::{Value, json};
use understudy_scenarios::Scenario;

use crate::support::{Project, ROOT};

const OUTCOMES: [&str; 4] = ["success", "error", "interrupt", "decisions"];

fn read_fixture(name: &str) -> String {
    fs::read_to_string(format!("{ROOT}/tests/agents/fixtures/{name}.jsonl")).unwrap()
}

fn parse_messages(log: &str) -> impl Iterator<Item = Value> {
    log.lines().map(|line| serde_json::from_str(line).unwrap())
}

/// The steps of a scenario file, without its pauses.
pub fn load_steps(project: &Project, file: &str) -> Vec<Value> {
    let steps = Scenario::load(&project.path(file)).unwrap().steps;
    steps.iter().map(|step| json!(step)).filter(|step| step.get("pause").is_none()).collect()
}

/// The steps of a log's scenario, and the command's output.
fn import_log(log: impl AsRef<[u8]>) -> (Vec<Value>, String) {
    let project = Project::empty();
    project.write("log", log);
    let output = project.run("import log --out turn.yaml").expect(0, &[]).output;
    (load_steps(&project, "turn.yaml"), output)
}

fn find_end_steps(steps: &[Value]) -> Vec<&Value> {
    steps.iter().filter(|step| *step == "end" || step.get("end").or(step.get("fail")).is_some()).collect()
}

fn join_reply(steps: &[Value]) -> String {
    let chunks = steps.iter().flat_map(|step| {
        step["say"]["chunks"].as_array().into_iter().flatten().chain([&step["say"]["text"], &step["say"]])
    });
    chunks.filter_map(Value::as_str).collect()
}

/// Removes provider-specific details: times, chunk boundaries, payloads, result texts and the model.
fn normalize_steps(steps: &[Value]) -> Vec<Value> {
    let normalize_step = |step: &Value| match step.as_object().and_then(|step| step.iter().next()) {
        Some((key, _)) if key == "say" => json!(join_reply(std::slice::from_ref(step))),
        Some((key, tool)) if key == "tool" => json!([tool["id"], tool["kind"], tool["title"], tool["status"]]),
        Some((key, request)) if key == "permission" => json!([request["tool"]["id"], request["options"]]),
        Some((key, usage)) if key == "usage" => usage["used"].clone(),
        _ => step.clone(),
    };
    steps.iter().map(normalize_step).collect()
}

#[test]
fn equivalent_turns_give_equivalent_scenarios() {
    let [claude, codex] = ["claude-success", "codex-success"].map(|name| import_log(read_fixture(name)).0);
    assert_eq!(normalize_steps(&claude), normalize_steps(&codex));
    let text = "Let me start the ledger first.## Orchard report\n\nThe ledger is **ready for autumn** and nothing else was changed.\n";
    assert_eq!(join_reply(&codex), text);
    assert!(codex.contains(&json!({ "choose": "Allow" })), "{codex:?}");
    assert_eq!(find_end_steps(&codex), ["end"]);
}

#[test]
fn codex_rollouts_and_exec_output_match_its_app_server_traffic() {
    let is_approval = |step: &Value| ["permission", "choose", "answered"].iter().any(|key| step.get(key).is_some());
    let mut expected_steps = import_log(read_fixture("codex-success")).0;
    expected_steps.retain(|step| !is_approval(step));
    let [success, error, interrupt] = ["success", "error", "interrupt"]
        .map(|outcome| import_log(read_fixture(&format!("codex-rollout-{outcome}"))).0);
    assert_eq!(normalize_steps(&success), normalize_steps(&expected_steps));
    assert!(find_end_steps(&error)[0]["fail"].to_string().contains("The model is busy"), "{error:?}");
    assert_eq!(find_end_steps(&interrupt), [&json!({ "end": "cancelled" })]);

    let exec_steps = import_log(read_fixture("codex-exec-success")).0;
    assert_eq!(join_reply(&exec_steps), join_reply(&expected_steps));
    assert_eq!(find_end_steps(&exec_steps), ["end"]);
}

#[test]
fn a_turn_ends_exactly_once() {
    for provider in ["claude", "codex"] {
        let [success, error, interrupt, _] = OUTCOMES.map(|outcome| read_fixture(&format!("{provider}-{outcome}")));
        let steps = import_log(error).0;
        assert!(
            matches!(find_end_steps(&steps)[..], [end] if end["fail"].to_string().contains("The model is busy")),
            "{steps:?}"
        );
        assert_eq!(join_reply(&steps), "");
        assert_eq!(find_end_steps(&import_log(interrupt).0), [&json!({ "end": "cancelled" })]);

        let (steps_with_duplicate_end, output) = import_log(format!("{success}{}", success.lines().last().unwrap()));
        assert_eq!(steps_with_duplicate_end, import_log(&success).0);
        assert!(output.contains("an end of a turn that had already ended (1)"), "{output}");
        let truncated_steps = import_log(&success[..success.find("Orchard").unwrap()]).0;
        assert_eq!(
            find_end_steps(&truncated_steps),
            [&json!({ "fail": "The agent stopped before it ended this turn." })]
        );
    }
}

#[test]
fn questions_and_approvals_are_converted() {
    for (provider, unsupported) in [("claude", "redacted_thinking block (1)"), ("codex", "an item of type `sleep` (1)")]
    {
        let (steps, output) = import_log(read_fixture(&format!("{provider}-decisions")));
        let find_step = |key: &str| steps.iter().find_map(|step| step.get(key)).unwrap();
        let option = &find_step("question")["fields"]["Which region?"]["options"][0];
        assert_eq!(*option, json!({ "value": "Europe", "description": "Frankfurt" }));
        assert_eq!(find_step("answered")["includes"], json!({ "Which region?": "Europe" }));
        assert_eq!(find_step("permission")["tool"]["content"], "It deletes files.");
        assert!(find_step("permission")["tool"]["meta"].to_string().contains("rm -r build"));
        assert_eq!((find_step("choose"), &find_step("think")["id"]), (&json!("Reject"), &json!("message-1")));
        let edited = steps.iter().rfind(|step| step["tool"]["content"][1]["diff"]["new"] == "eu\n").unwrap();
        assert!(edited["tool"]["content"][0].as_str().unwrap().starts_with("Approved automatically: "));
        assert!(output.contains(unsupported), "{output}");
    }
}

#[test]
fn the_agents_side_alone_is_enough() {
    let is_input = |line: &&str| line.contains("control_response") || line.contains("Start the ledger");
    let log: Vec<_> =
        read_fixture("claude-success").lines().filter(|line| !is_input(line)).map(str::to_owned).collect();
    let (expected_steps, (steps, output)) = (import_log(read_fixture("claude-success")).0, import_log(log.join("\n")));
    assert_eq!(steps[1..], expected_steps[1..]);
    assert!(output.contains("inferred from the tool call's status (1)"), "{output}");
}

#[test]
fn invalid_lines_do_not_change_the_scenario() {
    let clean_log = read_fixture("codex-success");
    let noisy_log = format!(
        "\u{feff}{}{{\"method\":\"turn/sta",
        clean_log.replacen('\n', "\n\nWARN low disk\n", 2).replace('\n', "\r\n")
    );
    let (steps, output) = import_log(noisy_log);
    assert_eq!(steps, import_log(clean_log).0);
    assert!(output.contains("Blank lines skipped: 2\nInvalid or truncated lines skipped: 3\n"), "{output}");
}

#[test]
fn bare_frames_are_redacted_and_made_portable() {
    let create_update =
        |update: Value| json!({ "method": "session/update", "params": { "sessionId": "s", "update": update } });
    let create_chunk = |text: &str| {
        create_update(json!({ "sessionUpdate": "agent_message_chunk", "content": { "type": "text", "text": text } }))
    };
    let options = json!([{ "optionId": "y", "name": "Yes", "kind": "allow_once" }]);
    let frames = [
        json!({ "id": 0, "method": "session/new", "params": { "cwd": "/home/dev/app" } }),
        json!({ "id": 0, "result": { "sessionId": "s" } }),
        json!({ "id": 1, "method": "session/prompt", "params": { "sessionId": "s", "prompt": [{ "type": "text", "text": "See /home/dev/app/a" }] } }),
        create_chunk("{{NAME}} in /home/dev/a"),
        create_chunk("pp/a, /home/dev/apple and ghp_0123456789"),
        create_chunk("abcdefghijklmnop. Long… [9 more bytes not kept]"),
        json!({ "id": 1, "method": "session/request_permission", "params": { "sessionId": "s", "toolCall": { "toolCallId": "t" }, "options": options } }),
        json!({ "id": 1, "result": { "outcome": { "outcome": "selected", "optionId": "y" } } }),
        json!({ "id": 1, "result": { "stopReason": "max_tokens" } }),
    ];
    let (steps, output) = import_log(frames.map(|frame| format!("{frame}\n")).concat());
    assert_eq!(steps[0], json!({ "send": "See ./a" }));
    assert!(
        join_reply(&steps).starts_with("{{{{NAME}} in {{CWD}}/a, /home/user/apple and [redacted][redacted]. Long"),
        "{steps:?}"
    );
    assert!(steps.contains(&json!({ "choose": "Yes" })));
    assert_eq!(find_end_steps(&steps), [&json!({ "end": "max_tokens" })]);
    assert!(output.contains("Payloads that the record had truncated: 1"), "{output}");
}

#[test]
fn another_kind_of_file_is_refused_with_the_cause() {
    let project = Project::empty();
    let utf16: Vec<_> = read_fixture("codex-error").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let files: [(&[u8], _); 6] = [
        (b"\n", "it is empty"),
        (&utf16, "UTF-16"),
        (b"steps: [end]\n", "none of its lines is a JSON object"),
        (b"{\n  \"format\": 1\n}\n", "one JSON document"),
        (b"\x28\xb5\x2f\xfd\0", "compressed with zstd"),
        (b"{\"id\":1,\"method\":\"session/new\"}\n", "no turn (format: ACP)"),
    ];
    for (content, cause) in files {
        project.write("log", content);
        project.run("import log").expect(2, &[cause]);
    }
    project.run("import log --out log").expect(2, &["already exists"]);
}

#[test]
fn the_codex_fixtures_match_its_schema() {
    let project = Project::empty();
    let mut codex = Command::new(format!("{ROOT}/tests/agents/node_modules/.bin/codex"));
    codex.env_clear().env("HOME", project.path("")).env("PATH", std::env::var("PATH").unwrap());
    codex.args(["-c", "check_for_update_on_startup=false", "-c", "analytics.enabled=false"]);
    project
        .start(codex.args(["app-server", "generate-json-schema", "--out"]).arg(project.path("")))
        .finish()
        .expect(0, &[]);
    let mut validators = HashMap::new();
    let mut is_valid_for = |name: &'static str, value: &Value| {
        let load_schema = || serde_json::from_str(&project.read(&format!("{name}.json"))).unwrap();
        validators.entry(name).or_insert_with(|| jsonschema::validator_for(&load_schema()).unwrap()).is_valid(value)
    };
    for message in
        OUTCOMES.iter().flat_map(|outcome| Vec::from_iter(parse_messages(&read_fixture(&format!("codex-{outcome}")))))
    {
        let is_valid = match (message.get("method"), message.get("id"), &message["result"]) {
            (Some(_), Some(_), _) => is_valid_for("ClientRequest", &message) || is_valid_for("ServerRequest", &message),
            (Some(_), None, _) => {
                is_valid_for("ServerNotification", &message) || is_valid_for("ClientNotification", &message)
            }
            (.., result) if result.get("decision").is_some() => {
                is_valid_for("CommandExecutionRequestApprovalResponse", result)
            }
            (.., result) if result.get("answers").is_some() => is_valid_for("ToolRequestUserInputResponse", result),
            _ => is_valid_for("JSONRPCResponse", &message),
        };
        assert!(is_valid, "{message}");
    }
    assert!(!is_valid_for(
        "ServerNotification",
        &json!({ "method": "item/agentMessage/delta", "params": { "delta": 1 } })
    ));
}

#[test]
fn the_claude_fixtures_match_its_types() {
    let project = Project::empty();
    let logs = OUTCOMES.map(|outcome| read_fixture(&format!("claude-{outcome}"))).concat();
    // The SDK declares no types for these, and the importer lists them as unsupported.
    let is_declared =
        |line: &Value| !["ui_invalidate", "model_fallback"].iter().any(|subtype| line["subtype"] == *subtype);
    let lines = parse_messages(&logs).filter(is_declared).map(|line| format!("check({line} as const);\n"));
    let header = fs::read_to_string(format!("{ROOT}/tests/claude-types/check.ts")).unwrap();
    project.write("check.ts", header + &String::from_iter(lines));
    std::os::unix::fs::symlink(format!("{ROOT}/tests/claude-types/node_modules"), project.path("node_modules"))
        .unwrap();
    let mut tsc = Command::new(format!("{ROOT}/node_modules/.bin/tsc"));
    tsc.args(["--strict", "--noEmit", "--skipLibCheck", "--module", "preserve", "check.ts"])
        .current_dir(project.path(""));
    project.start(&mut tsc).finish().expect(0, &[]);
}

#[test]
fn a_frame_that_the_record_truncated_is_reported_as_skipped() {
    let prompt = json!({ "id": 1, "method": "session/prompt", "params": { "sessionId": "s", "prompt": [{ "type": "text", "text": "Go" }] } });
    let lines = [
        json!({ "direction": "to_agent", "frame": prompt }),
        json!({ "direction": "to_client", "text": r#"{"method":"session/update","params":{… [9 more bytes not kept]"# }),
    ];
    let output = import_log(lines.map(|line| line.to_string()).join("\n")).1;
    assert!(output.contains("Frames skipped because the record had truncated them: 1\n"), "{output}");
}

#[test]
fn a_closed_output_pipe_is_not_an_error() {
    let project = Project::empty();
    let params = json!({ "sessionId": "s", "prompt": [{ "type": "text", "text": "Go" }] });
    project
        .write("log", json!({ "jsonrpc": "2.0", "id": 1, "method": "session/prompt", "params": params }).to_string());
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let output = project.command("import log").stdout(writer).output().unwrap();
    assert_eq!(output.status.code(), Some(0), "{}", String::from_utf8_lossy(&output.stderr));
}
