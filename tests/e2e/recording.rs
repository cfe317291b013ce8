//! `understudy record`, with the peer as the agent that is recorded.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, Stdio};

use serde_json::{Value, json};

use crate::import::load_steps;
use crate::support::{Project, ROOT, UNDERSTUDY, wait_until};

const TURN: &str = "
steps:
  - think: Hm.
  - say: { chunks: ['1', '0', '0', ' in {{CWD}}/a {{{{b}}', { link: 'file:///a' }], every: 30ms, id: m }
  - plan: [{ text: Write, status: in_progress }]
  - tool: { id: t, title: Write a, kind: edit, locations: { path: '{{CWD}}/a', line: 2 }, meta: { vendor: 1 } }
  - permission: { tool: t }
  - answered: allow
  - write_file: { path: a, text: new }
  - tool: { id: t, status: completed, content: [Done, { diff: { path: '{{CWD}}/a', new: new } }] }
  - update: { sessionUpdate: weather_update, sky: clear }
  - commands: [{ name: review, description: Review, hint: a branch }]
  - usage: { used: 1, size: 2, cost: 0.5, currency: EUR }
  - end: max_tokens
";

fn spawn_piped(project: &Project, arguments: &str) -> Child {
    project.command(arguments).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap()
}

/// Sends a prompt and approves every request, until a line contains `stop_text`. Returns each update, method and stop reason.
fn exchange_frames(project: &Project, agent: &mut Child, capabilities: &Value, stop_text: &str) -> Vec<Value> {
    let (input, output) = (agent.stdin.as_mut().unwrap(), BufReader::new(agent.stdout.as_mut().unwrap()));
    let mut send_frame = |mut frame: Value| {
        frame["jsonrpc"] = "2.0".into();
        writeln!(input, "{frame}").unwrap();
    };
    send_frame(
        json!({ "id": 0, "method": "initialize", "params": { "protocolVersion": 1, "clientCapabilities": capabilities } }),
    );
    let cwd = project.path("a").parent().unwrap().to_owned();
    send_frame(json!({ "id": 1, "method": "session/new", "params": { "cwd": cwd, "mcpServers": [] } }));
    let mut received = Vec::new();
    for line in output.lines().map(Result::unwrap) {
        let frame: Value = serde_json::from_str(&line).unwrap();
        if let Some(session) = frame["result"].get("sessionId") {
            let params = json!({ "sessionId": session, "prompt": [{ "type": "text", "text": "Go" }] });
            send_frame(json!({ "id": 2, "method": "session/prompt", "params": params }));
        } else if frame.get("method").and(frame.get("id")).is_some() {
            send_frame(
                json!({ "id": frame["id"], "result": { "outcome": { "outcome": "selected", "optionId": "allow_once" } } }),
            );
        }
        received.extend(
            frame["params"].get("update").or(frame.get("method")).or(frame["result"].get("stopReason")).cloned(),
        );
        if line.contains(stop_text) {
            break;
        }
    }
    received
}

fn run_turn(project: &Project, arguments: &str) -> Vec<Value> {
    run_turn_with_capabilities(project, arguments, &json!({ "fs": { "writeTextFile": true } }), 0)
}

fn run_turn_with_capabilities(project: &Project, arguments: &str, capabilities: &Value, exit_code: i32) -> Vec<Value> {
    let mut agent = spawn_piped(project, arguments);
    let received = exchange_frames(project, &mut agent, capabilities, r#""result":{"stopReason""#);
    assert_eq!(agent.wait().unwrap().code(), Some(exit_code));
    received
}

#[test]
fn a_replay_at_any_speed_gives_the_same_updates_and_no_writes() {
    let project = Project::empty();
    project.write("turn.yaml", TURN);
    let build_record_command = |options: &str| format!("record {options} -- '{UNDERSTUDY}' peer turn.yaml --scratch .");
    let original = run_turn(&project, &build_record_command("--out recorded.yaml --keep-effects"));
    assert_eq!(run_turn(&project, "peer recorded.yaml --scratch . --speed inf"), original);

    run_turn(&project, &(build_record_command("--out recorded.yaml") + " --log frames.jsonl"));
    project
        .run("import frames.jsonl --out imported.yaml")
        .expect(0, &["fs/write_text_file, which only --keep-effects"]);
    let without_writes: Vec<_> =
        original.iter().filter(|received| *received != "fs/write_text_file").cloned().collect();
    assert_eq!((original.len(), without_writes.len()), (15, 14));
    for replay in ["recorded-2.yaml", "recorded-2.yaml --speed inf", "imported.yaml --speed 5"] {
        assert_eq!(run_turn(&project, &format!("peer {replay} --scratch .")), without_writes, "{replay}");
    }
    assert!(!project.read("recorded.yaml").contains("mon été"));
    assert_eq!(load_steps(&project, "recorded.yaml")[2]["say"]["at"].as_array().unwrap().len(), 5);
}

#[test]
fn no_byte_is_changed_and_the_exit_code_is_the_agents() {
    let project = Project::empty();
    let bytes = b"\xef\xbb\xbf{ \"id\" : 1 }\r\n\n\xff\xfe not text\nno newline";
    let mut recorder = spawn_piped(&project, "record --out turn.yaml -- sh -c 'cat; exit 7'");
    recorder.stdin.as_mut().unwrap().write_all(bytes).unwrap();
    let output = recorder.wait_with_output().unwrap();
    assert_eq!((output.status.code(), &output.stdout[..]), (Some(7), &bytes[..]));
    assert!(!project.path("turn.yaml").exists());
    project.run(&format!("record --out turn.yaml -- {ROOT}/no-such-agent")).expect(3, &["cannot start"]);
}

#[test]
fn the_scenario_survives_a_killed_agent_and_a_killed_recorder() {
    let project = Project::empty();
    project.write("turn.yaml", "steps: [say: Halfway, cancelled]");
    for (file, kills_agent) in [("agent.yaml", true), ("recorder.yaml", false)] {
        let agent = format!("sh -c 'echo $$ > pid; exec \"$0\" peer turn.yaml' '{UNDERSTUDY}'");
        let mut recorder = spawn_piped(&project, &format!("record --out {file} -- {agent}"));
        exchange_frames(&project, &mut recorder, &json!({}), "Halfway");
        let _input = recorder.stdin.take();
        if kills_agent {
            let pid = rustix::process::Pid::from_raw(project.read("pid").trim().parse().unwrap()).unwrap();
            rustix::process::kill_process(pid, rustix::process::Signal::KILL).unwrap();
        } else {
            wait_until("the file", || {
                std::fs::read_to_string(project.path(file)).ok().filter(|yaml| yaml.contains("Halfway"))
            });
            recorder.kill().unwrap();
        }
        assert_eq!(recorder.wait().unwrap().code(), kills_agent.then_some(137));
        let end = json!({ "fail": "The agent stopped before it ended this turn." });
        assert_eq!(
            load_steps(&project, file),
            [json!({ "send": "Go" }), json!({ "say": "Halfway" }), end, json!("turn_shown")]
        );
    }
}

#[test]
fn a_replay_sends_gated_updates_only_to_a_client_that_advertises_them() {
    const GATED_TURN: &str = "
steps:
  - notice: { title: Near the limit, severity: warning }
  - compaction: { id: first }
  - compaction: { id: first, append: So }
  - compaction: { id: first, status: completed, summary: So far }
  - plan: { id: release, entries: [Tag] }
  - plan: { id: release, removed: true }
  - subagent: { id: subagent-1, title: Find, state: running }
  - tool: { id: spawn, title: Delegate, content: { subagent: subagent-1 } }
  - message: { id: task, text: Find the callers, to: subagent-1 }
  - session: subagent-1
  - say: Three callers.
  - permission: { tool: { id: grep, title: Run grep } }
  - answered: Allow
  - session: main
  - subagent: { id: subagent-1, state: idle, reason: end_turn }
  - options: [{ id: fast, value: true }]
  - say: Done.
  - end
";
    let project = Project::empty();
    project.write("turn.yaml", GATED_TURN);
    let session_capabilities = json!({ "notices": {}, "compaction": {}, "configOptions": { "boolean": {} } });
    let all_capabilities = json!({ "session": session_capabilities, "plan": {}, "subagents": {} });
    let record_command = format!("record --out recorded.yaml -- '{UNDERSTUDY}' peer turn.yaml");
    run_turn_with_capabilities(&project, &record_command, &all_capabilities, 0);

    let session_ids = regex::Regex::new(r#"(essionId":")[^"]*?((-subagent-1)?")"#).unwrap();
    // Without `subagents` the only expectation is skipped, for which the peer exits with 3.
    for (capabilities, expected_count, exit_code) in [(all_capabilities, 15, 0), (json!({}), 3, 3)] {
        let [original, replayed] = ["turn.yaml", "recorded.yaml"]
            .map(|file| run_turn_with_capabilities(&project, &format!("peer {file}"), &capabilities, exit_code));
        let normalize = |frames: &[Value]| session_ids.replace_all(&json!(frames).to_string(), "$1$2").into_owned();
        assert_eq!(normalize(&replayed), normalize(&original));
        assert_eq!(replayed.len(), expected_count, "{replayed:?}");
    }
    let steps = load_steps(&project, "recorded.yaml");
    let permission_index = steps.iter().position(|step| step.get("permission").is_some()).unwrap();
    let selected_session = steps[..permission_index].iter().rev().find_map(|step| step.get("session"));
    assert_eq!(selected_session, Some(&json!("subagent-1")));
}

#[test]
fn version_2_traffic_is_forwarded_unchanged_and_rejected_by_name() {
    let project = Project::empty();
    let frames = concat!(
        r#"{"jsonrpc":"2.0","id":0,"result":{"protocolVersion":2}}"#,
        "\n",
        r#"{"jsonrpc":"2.0","id":1,"method":"session/prompt","params":{"sessionId":"s","prompt":[]}}"#,
        "\n",
    );
    let mut command = project.command("record --out turn.yaml -- cat");
    let mut recorder = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    recorder.stdin.as_mut().unwrap().write_all(frames.as_bytes()).unwrap();
    let output = recorder.wait_with_output().unwrap();
    assert_eq!((output.status.code(), &output.stdout[..]), (Some(2), frames.as_bytes()));
    assert!(String::from_utf8_lossy(&output.stderr).contains("ACP v2 is not supported"));
    assert!(!project.path("turn.yaml").exists());
}

#[test]
fn a_key_that_is_split_over_chunks_with_meta_is_not_recorded() {
    let project = Project::empty();
    let create_step = |text: &str| {
        let content = json!({ "type": "text", "text": text });
        json!({ "update": { "sessionUpdate": "agent_message_chunk", "content": content, "_meta": { "phase": "final" } } })
    };
    let steps = ["The key is gh", "p_FAKEFAKEFAKEFAKE", "FAKEFAKEFAKEFAKE0000."].map(create_step);
    project.write("turn.yaml", json!({ "steps": steps }).to_string());
    let mut command = project.command(&format!("record --out recorded.yaml -- '{UNDERSTUDY}' peer turn.yaml"));
    let mut recorder = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    exchange_frames(&project, &mut recorder, &json!({}), "stopReason");
    let summary = String::from_utf8(recorder.wait_with_output().unwrap().stderr).unwrap();
    assert!(summary.contains("Values redacted: 1\n"), "{summary}");
    let yaml = project.read("recorded.yaml");
    assert!(yaml.contains("The key is [redacted]") && !yaml.contains("FAKE"), "{yaml}");
}

#[test]
fn sighup_is_not_forwarded_under_nohup() {
    // The agent sends SIGHUP, then SIGTERM, to the recorder. Its exit code identifies the first signal forwarded to it.
    const AGENT: &str = "
        process.on('SIGHUP', () => process.exit(11));
        process.on('SIGTERM', () => process.exit(12));
        process.stdin.once('data', () => {
            process.kill(process.ppid, 'SIGHUP');
            setTimeout(() => process.kill(process.ppid, 'SIGTERM'), 500);
        });";
    let project = Project::empty();
    let mut command = std::process::Command::new("nohup");
    command.args([UNDERSTUDY, "record", "--out"]).arg(project.path("turn.yaml")).args(["--", "node", "-e", AGENT]);
    let mut recorder = command.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
    let mut input = recorder.stdin.take().unwrap();
    writeln!(input).unwrap();
    assert_eq!(recorder.wait().unwrap().code(), Some(12));
}
