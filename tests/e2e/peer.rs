//! `understudy peer`, with two third-party clients.

use std::io::{BufRead, BufReader, Read, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::Path;
use std::process::{Child, ChildStdin, ChildStdout, Command, Output, Stdio};

use rustix::process::{Pid, Signal, kill_process};
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::support::UNDERSTUDY;

const CLIENTS_DIRECTORY: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/clients");
const BY_PROMPT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/examples/scenarios/by-prompt.yaml");
const THREE_TURNS: &str =
    "Deployed to 東京. [end_turn]\nNothing was deployed. [end_turn]\nWaiting until you stop me. [cancelled]\n";

/// A child that is killed if its test fails.
struct Process {
    child: Child,
    input: Option<ChildStdin>,
    output: BufReader<ChildStdout>,
}

impl Process {
    fn start(command: &mut Command) -> Self {
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        Self { input: child.stdin.take(), output: BufReader::new(child.stdout.take().unwrap()), child }
    }

    fn start_peer(arguments: &[&str]) -> Self {
        Self::start(Command::new(UNDERSTUDY).arg("peer").args(arguments))
    }

    /// Returns the output up to the first line that contains `text`.
    fn read_until(&mut self, text: &str) -> String {
        let mut lines = String::new();
        while !lines.contains(text) {
            assert_ne!(self.output.read_line(&mut lines).unwrap(), 0, "no `{text}` in: {lines}");
        }
        lines
    }

    fn send_request(&mut self, method: &str, params: Value) {
        let request = json!({ "jsonrpc": "2.0", "id": method, "method": method, "params": params });
        writeln!(self.input.as_ref().unwrap(), "{request}").unwrap();
    }

    /// Opens a session, sends a prompt, and returns the session's id.
    fn send_prompt(&mut self) -> Value {
        self.send_request("session/new", json!({ "cwd": "/", "mcpServers": [] }));
        let session =
            serde_json::from_str::<Value>(&self.read_until("sessionId")).unwrap()["result"]["sessionId"].take();
        self.send_request(
            "session/prompt",
            json!({ "sessionId": session, "prompt": [{ "type": "text", "text": "Go" }] }),
        );
        session
    }

    fn send_signal(&self, signal: Signal) {
        kill_process(Pid::from_child(&self.child), signal).unwrap();
    }

    /// Closes the input, and returns the exit code, the rest of the output, and standard error.
    fn finish(mut self) -> (Option<i32>, String, String) {
        self.input = None;
        let (mut output, mut stderr) = (String::new(), String::new());
        self.output.read_to_string(&mut output).unwrap();
        self.child.stderr.take().unwrap().read_to_string(&mut stderr).unwrap();
        (self.child.wait().unwrap().code(), output, stderr)
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        _ = self.child.kill();
        _ = self.child.wait();
    }
}

/// Creates a command that runs `script` from `tests/clients`, and inherits only `PATH` from the environment.
fn create_node_command(home: &TempDir, script: &str) -> Command {
    assert!(Path::new(CLIENTS_DIRECTORY).join("node_modules").is_dir(), "`./dev test` installs tests/clients");
    let mut node = Command::new("node");
    node.env_clear().env("PATH", std::env::var_os("PATH").unwrap()).env("HOME", home.path()).current_dir(home);
    node.arg(Path::new(CLIENTS_DIRECTORY).join(script));
    node
}

fn assert_sdk_client_completes(target: &[&str]) {
    let Output { status, stdout, stderr } =
        create_node_command(&TempDir::new().unwrap(), "sdk-client.js").args(target).output().unwrap();
    assert_eq!((status.code(), str::from_utf8(&stdout), str::from_utf8(&stderr)), (Some(0), Ok(THREE_TURNS), Ok("")));
}

#[test]
fn the_sdk_client_completes_turns_a_permission_and_a_cancel_on_stdio() {
    assert_sdk_client_completes(&[UNDERSTUDY, "peer", BY_PROMPT]);
}

#[test]
fn the_sdk_client_does_the_same_on_websocket_and_through_the_relay() {
    let mut peer = Process::start_peer(&[BY_PROMPT, "--listen", "0"]);
    let url = peer.read_until("ws://127.0.0.1:");
    assert_sdk_client_completes(&[url.trim()]);
    assert_sdk_client_completes(&[UNDERSTUDY, "peer", "--connect", url.trim()]);
    peer.send_signal(Signal::TERM);
    assert_eq!(peer.finish(), (Some(0), String::new(), String::new()));
}

fn start_acpx(home: &TempDir, peer_arguments: &str, arguments: &[&str]) -> Process {
    let agent = format!("'{UNDERSTUDY}' peer {peer_arguments} --speed inf --log frames.jsonl");
    Process::start(create_node_command(home, "node_modules/acpx/dist/cli.js").args(["--agent", &agent]).args(arguments))
}

#[test]
fn acpx_shows_the_whole_showcase_turn() {
    let home = TempDir::new().unwrap();
    let (code, output, stderr) = start_acpx(&home, "", &["--approve-all", "exec", "Fix it"]).finish();
    assert_eq!((code, stderr.as_str()), (Some(0), ""));
    // acpx exits with 0 even after an update that it could not read.
    let expected = [
        "[thinking] The failing",
        "[plan]",
        "Edit src/date.rs (completed)",
        "12 passed",
        "## The leap",
        "[done] end_turn",
    ];
    assert!(expected.iter().all(|part| output.contains(part)) && !output.contains("error"), "{output}");
}

#[test]
fn acpx_denies_and_cancels() {
    let (home, scenario) = (TempDir::new().unwrap(), format!("'{BY_PROMPT}'"));
    let (_, output, stderr) = start_acpx(&home, &scenario, &["--deny-all", "exec", "deploy"]).finish();
    assert!(
        output.contains("Nothing was deployed.") && output.contains("[done] end_turn") && stderr.is_empty(),
        "{output}{stderr}"
    );

    let mut waiting = start_acpx(&home, &scenario, &["--format", "json", "exec", "wait"]);
    waiting.read_until("Waiting until you stop me.");
    waiting.send_signal(Signal::INT);
    let (_, output, stderr) = waiting.finish();
    assert!(output.contains(r#""stopReason":"cancelled""#) && stderr.is_empty(), "{output}{stderr}");
    let log = std::fs::read_to_string(home.path().join("frames.jsonl")).unwrap();
    assert!(log.contains(r#""direction":"from_client","frame":{"jsonrpc":"2.0","method":"session/cancel""#), "{log}");
    assert!(!log.contains("finding"), "{log}");
}

fn write_scenario(directory: &TempDir, text: &str) -> String {
    let path = directory.path().join("test.yaml");
    std::fs::write(&path, text).unwrap();
    path.display().to_string()
}

#[test]
fn acpx_serves_files_and_terminals_in_scratch() {
    let home = TempDir::new().unwrap();
    let steps = "write_file: { path: a.txt, text: one }, read_file: { path: a.txt, equals: one }, \
                 terminal: { command: cat, args: [a.txt], contains: one, exit_code: 0 }, say: Finished";
    write_scenario(&home, &format!("steps: [{steps}]"));
    let (code, output, stderr) =
        start_acpx(&home, "test.yaml --scratch work", &["--approve-all", "exec", "Go"]).finish();
    assert!(code == Some(0) && output.contains("Finished") && stderr.is_empty(), "{output}{stderr}");
    assert_eq!(std::fs::read_to_string(home.path().join("work/a.txt")).unwrap(), "one");
    assert!(std::fs::read_to_string(home.path().join("frames.jsonl")).unwrap().contains(r#""output":"one""#));
}

#[test]
fn a_failed_expectation_is_reported_and_exits_with_1() {
    let directory = TempDir::new().unwrap();
    let mut peer = Process::start_peer(&[&write_scenario(
        &directory,
        "steps:\n  - prompt: Stop\n  - pause: 10m\n  - say: Still said",
    )]);
    peer.send_prompt();
    let (code, output, stderr) = peer.finish();
    assert!(code == Some(1) && output.contains("Still said") && output.contains("end_turn"), "{output}");
    assert!(stderr.ends_with("test.yaml:2: expected a prompt that contains \"Stop\"; received \"Go\"\n"), "{stderr}");
}

#[test]
fn stderr_and_an_exit_code_reach_the_client() {
    let directory = TempDir::new().unwrap();
    let mut peer = Process::start_peer(&[&write_scenario(&directory, "steps: [stderr: noise, exit: 9]")]);
    peer.send_prompt();
    assert_eq!(peer.finish(), (Some(9), String::new(), "noise\n".to_owned()));
}

#[test]
fn a_new_process_replays_a_stored_session() {
    let directory = TempDir::new().unwrap();
    let arguments =
        [&write_scenario(&directory, "steps: [say: Remembered]"), "--sessions", directory.path().to_str().unwrap()];
    let mut first = Process::start_peer(&arguments);
    let session = first.send_prompt();
    first.read_until("end_turn");
    drop(first);
    let mut second = Process::start_peer(&arguments);
    second.send_request("session/load", json!({ "sessionId": session, "cwd": "/", "mcpServers": [] }));
    let replay = second.read_until("\"result\"");
    assert!(replay.contains("user_message_chunk") && replay.contains("Remembered"), "{replay}");
}

#[test]
fn a_missing_file_is_bad_input() {
    let (code, _, stderr) = Process::start_peer(&["missing.yaml"]).finish();
    assert!(code == Some(2) && stderr.contains("`missing.yaml` is not"), "{stderr}");
}

/// Runs `peer` on a scenario with `steps`, lets `interact` act as the client, and returns the exit code and stderr.
fn run_steps(steps: &str, interact: impl FnOnce(&mut Process)) -> (Option<i32>, String) {
    let directory = TempDir::new().unwrap();
    let mut peer = Process::start_peer(&[&write_scenario(&directory, &format!("steps: [{steps}]"))]);
    interact(&mut peer);
    let (code, _, stderr) = peer.finish();
    (code, stderr)
}

fn complete_turn(peer: &mut Process) {
    peer.send_prompt();
    peer.read_until("end_turn");
}

#[track_caller]
fn assert_inconclusive((code, stderr): (Option<i32>, String), expected: &str) {
    assert!(code == Some(3) && stderr.contains(expected), "{code:?}: {stderr}");
}

#[test]
fn a_scenario_that_never_started_exits_with_3() {
    assert_inconclusive(run_steps("say: Hello", |_| ()), "no client sent `initialize`");
    let open_session = |peer: &mut Process| {
        peer.send_request("initialize", json!({ "protocolVersion": 1 }));
        peer.send_request("session/new", json!({ "cwd": "/", "mcpServers": [] }));
    };
    assert_inconclusive(run_steps("prompt: Go", open_session), "accepted no `session/prompt`");

    let mut server = Process::start_peer(&[BY_PROMPT, "--listen", "0"]);
    server.read_until("ws://");
    server.send_signal(Signal::TERM);
    assert_eq!(server.finish().0, Some(3));
}

#[test]
fn a_scenario_whose_expectations_were_all_unreached_or_skipped_exits_with_3() {
    assert_inconclusive(run_steps("say: A, end, prompt: Deploy", complete_turn), "no prompt that reaches");
    let nested = "say: A, end, prompt, branch: { prompt: { stop: [cancelled] } }";
    assert_inconclusive(run_steps(nested, complete_turn), "test.yaml:1");
    let question = "question: { message: M, fields: { a: {} } }, answered: accept";
    assert_inconclusive(run_steps(question, complete_turn), "does not advertise `elicitation.form`");
}

#[test]
fn a_mock_or_an_evaluated_scenario_exits_with_0() {
    assert_eq!(Process::start_peer(&[]).finish(), (Some(0), String::new(), String::new()));
    let without_expectations = "say: A, end, prompt, say: B";
    let branch_not_taken = "prompt, branch: { prompt: { stop: [cancelled] } }";
    for steps in [without_expectations, branch_not_taken, "prompt: Go, end, prompt: Again"] {
        assert_eq!(run_steps(steps, complete_turn), (Some(0), String::new()), "{steps}");
    }
}

#[test]
fn an_exit_step_with_code_0_does_not_hide_a_failure() {
    assert_eq!(run_steps("prompt: Stop, exit: 0", |peer| _ = peer.send_prompt()).0, Some(1));
    assert_eq!(run_steps("prompt: Go, exit: 0", |peer| _ = peer.send_prompt()).0, Some(0));
}

#[test]
fn the_log_is_redacted_and_readable_only_by_its_owner() {
    let directory = TempDir::new().unwrap();
    let log = directory.path().join("frames.jsonl");
    let mut peer = Process::start_peer(&["--log", log.to_str().unwrap()]);
    let variable = json!({ "name": "SERVICE_API_KEY", "value": "q7Lm2Xv9Rt4Zk8Wn" });
    let server = json!({ "name": "tools", "command": "/bin/tools", "args": [], "env": [variable] });
    peer.send_request("session/new", json!({ "cwd": "/project", "mcpServers": [server] }));
    let (_, _, stderr) = peer.finish();
    let text = std::fs::read_to_string(&log).unwrap();
    assert!(text.contains("SERVICE_API_KEY") && !text.contains("q7Lm2Xv9"), "{text}");
    assert_eq!(stderr, "Redacted 1 secret value(s) in the log.\n");
    assert_eq!(log.metadata().unwrap().permissions().mode() & 0o777, 0o600);
}

#[test]
fn the_log_is_appended_only_to_a_frame_log() {
    let directory = TempDir::new().unwrap();
    let log = directory.path().join("frames.jsonl");
    let arguments = ["--log", log.to_str().unwrap()];
    std::fs::write(&log, "").unwrap();
    for run_count in 1..=2 {
        let mut peer = Process::start_peer(&arguments);
        peer.send_request("session/new", json!({ "cwd": "/logged", "mcpServers": [] }));
        peer.finish();
        let text = std::fs::read_to_string(&log).unwrap();
        assert_eq!(text.lines().filter(|line| line.contains(r#""method":"session/new""#)).count(), run_count, "{text}");
    }
    std::fs::write(&log, "steps: [say: Hello]").unwrap();
    let output = std::process::Command::new(UNDERSTUDY).arg("peer").arg(&log).args(arguments).output().unwrap();
    assert_eq!(output.status.code(), Some(2));
    assert!(String::from_utf8_lossy(&output.stderr).contains("frames.jsonl exists and is not a frame log"));
    assert_eq!(std::fs::read_to_string(&log).unwrap(), "steps: [say: Hello]");
}

#[test]
fn a_live_check_over_acp_v2_is_an_error_that_names_the_version() {
    // This app accepts any version in the response to `initialize`.
    let project = crate::test_app::create_project(&crate::test_app::create_config());
    project.write("agent.yaml", "agent: { protocol: 2 }\nsteps: [say: Hello]");
    let agent = format!("'{UNDERSTUDY}' peer '{}'", project.path("agent.yaml").display());
    let result = project.run(&format!("run live.turn --agent \"{agent}\"")).expect(3, &["negotiated ACP v2"]);
    assert_eq!(result.read_verdicts()["live.turn"], "error");
}
