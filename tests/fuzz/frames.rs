//! JSON-RPC, as the peer reads it from a client and the panel from an agent.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use futures_util::StreamExt;
use serde_json::Value;
use tokio::io::AsyncWriteExt;
use understudy_panel::{Agent, Assets, Panel};
use understudy_peer::{Event, Hub, Settings};
use understudy_scenarios::{Scenario, StepKind, Variables};

use crate::{HANG_TIMEOUT, read_sample, run_fuzzer};

/// Both sides of a conversation in the session `s`. It runs no command, since the panel would.
pub const CONVERSATION: &str = "tests/fixtures/conversation.jsonl";

/// What the client's answers in that conversation are for.
const SCENARIO: &str = "
agent: { auth: [key], modes: [ask, code], options: [{ id: model, choices: [small, large] }, { id: fast }] }
history: [{ id: s, steps: [say: Earlier] }]
steps:
  - permission: { tool: { id: t, title: T }, request_id: 100 }
  - question: { message: M, fields: { a: { title: A } }, request_id: 101 }";

fn read_frames(direction: &str) -> String {
    let entries = read_sample(CONVERSATION);
    let entries = entries.lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
    entries.filter(|entry| entry["direction"] == direction).map(|entry| format!("{}\n", entry["frame"])).collect()
}

fn create_runtime() -> tokio::runtime::Runtime {
    tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap()
}

fn parse_lines(bytes: &[u8]) -> impl Iterator<Item = Option<Value>> {
    let lines = bytes.split(|byte| *byte == b'\n').filter(|line| !line.trim_ascii().is_empty());
    lines.map(|line| serde_json::from_slice(line).ok())
}

/// Each request gets one response, and each line that is not JSON an error and a finding.
#[test]
fn fuzz_peer() {
    let runtime = create_runtime();
    let scenario = Scenario::parse("input.yaml", SCENARIO).unwrap();
    run_fuzzer("peer", 200, vec![read_frames("to_agent")], move |input| {
        let (output, findings) = runtime.block_on(serve_input(&scenario, input));
        let sent: Vec<_> =
            parse_lines(&output).map(|frame| frame.expect("the peer wrote something that is not JSON")).collect();
        let is_request = |frame: &Value| {
            frame["jsonrpc"] == "2.0"
                && frame["method"].is_string()
                && (frame["id"].is_string() || frame["id"].is_u64())
        };
        let calls: Vec<_> = parse_lines(input).flatten().filter(|frame| frame.get("method").is_some()).collect();
        for id in calls.iter().filter(|call| is_request(call)).map(|request| &request["id"]) {
            let responses = sent.iter().filter(|frame| frame.get("method").is_none() && frame["id"] == *id).count();
            let has_id = |frame: &Value| frame["id"] == *id;
            let min_count = calls.iter().filter(|call| has_id(call)).count();
            assert!(
                (min_count..=parse_lines(input).flatten().filter(has_id).count()).contains(&responses),
                "{responses} for {id}"
            );
        }
        let malformed_count = parse_lines(input).filter(Option::is_none).count();
        assert_eq!(sent.iter().filter(|frame| frame["error"]["code"] == -32700).count(), malformed_count);
        assert!(findings >= malformed_count);
        malformed_count == 0
    });
}

/// What the peer writes, and how many findings it has, when `input` comes while it awaits two answers.
async fn serve_input(scenario: &Scenario, input: &[u8]) -> (Vec<u8>, usize) {
    let findings = Arc::new(AtomicUsize::new(0));
    let counter = findings.clone();
    let observer = move |event| _ = counter.fetch_add(matches!(event, Event::Finding(_)).into(), Ordering::Relaxed);
    let hub = Hub::new(Settings { observer: Some(Arc::new(observer)), ..Settings::default() });
    let instance = scenario.instantiate(&Variables::default()).unwrap();
    let performance = hub.start_playback("input", &instance);
    let (mut client, agent) = tokio::io::duplex(1 << 16);
    let playing = async {
        let opening = concat!(
            r#"{"jsonrpc":"2.0","id":-1,"method":"initialize","params":{"protocolVersion":1,"#,
            r#""clientCapabilities":{"elicitation":{"form":{}}}}}"#,
            "\n",
            r#"{"jsonrpc":"2.0","id":-2,"method":"session/prompt","params":{"sessionId":"s","prompt":[]}}"#,
            "\n",
        );
        client.write_all(opening.as_bytes()).await.unwrap();
        for step in &instance.steps {
            let StepKind::Agent(step) = &step.kind else { unreachable!() };
            performance.play(step, HANG_TIMEOUT).await.unwrap();
        }
        client.write_all(input).await.unwrap();
        drop(client);
    };
    let mut output = Vec::new();
    tokio::join!(hub.serve_then(agent, &mut output, performance.finish(HANG_TIMEOUT)), playing).0.unwrap();
    hub.close().await;
    (output, findings.load(Ordering::Relaxed))
}

/// The panel reads on to the end of whatever an agent writes, and then tells the window that the agent has gone.
#[test]
fn fuzz_panel() {
    run_fuzzer("panel", 50, vec![read_frames("to_client")], |input| {
        let scratch = tempfile::tempdir().unwrap();
        std::fs::write(scratch.path().join("frames"), input).unwrap();
        let agent = Agent::command("cat frames").unwrap();
        let assets = Assets::default();
        let cwd = scratch.path().to_owned();
        let token = Some("t".to_owned());
        create_runtime().block_on(async {
            let panel = Panel::bind(understudy_panel::Settings { agent, assets, cwd, port: 0, token }).await.unwrap();
            let address = format!("ws://{}/socket?token=t&chat=a", panel.url().split('/').nth(2).unwrap());
            tokio::spawn(panel.serve(std::future::pending()));
            let mut window = tokio_tungstenite::connect_async(address).await.unwrap().0;
            let mut is_ready = false;
            loop {
                let batch = window.next().await.unwrap().unwrap().into_text().unwrap();
                is_ready |= batch.contains(r#""type":"ready""#);
                if batch.contains(r#""type":"problem""#) {
                    return is_ready;
                }
            }
        })
    });
}
