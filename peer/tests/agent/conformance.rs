//! Plays every scenario of the library, the examples and the manual, and validates each frame against the official
//! schema.

use std::collections::{BTreeSet, HashMap};
use std::path::Path;
use std::time::Duration;

use pulldown_cmark::{CodeBlockKind, Event, Parser, Tag};
use serde_json::{Value, json};
use understudy_peer::{Direction, Performance, PlayError, SHOWCASE, Settings};
use understudy_scenarios::page::StandaloneAction;
use understudy_scenarios::{AgentStep, Instance, Scenario, Step, StepKind, Variables, library};

use crate::official::OfficialSchema;
use crate::{Client, TIMEOUT, TestHub};

const ROOT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/..");

/// Each YAML block of the manual that is a scenario, or a list of steps.
fn read_manual_scenarios() -> Vec<Scenario> {
    let pages = Path::new(ROOT).join("docs").read_dir().unwrap().map(|entry| entry.unwrap().path());
    let mut scenarios = Vec::new();
    for page in pages.chain([Path::new(ROOT).join("README.md")]).filter(|page| page.is_file()) {
        let Ok(text) = std::fs::read_to_string(&page) else { continue };
        let mut events = Parser::new(&text).into_offset_iter();
        while let Some((event, location)) = events.next() {
            if let Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(language))) = event
                && &*language == "yaml"
                && let Some((Event::Text(block), _)) = events.next()
            {
                // Blank lines keep the page's own line numbers.
                let padding = "\n".repeat(text[..location.start].lines().count());
                let mut keys = block.lines().filter_map(|line| line.strip_prefix("- ")?.split([':', ' ']).next());
                let is_list = keys.any(|key| Step::keys().contains(&key));
                if is_list || block.lines().any(|line| line.starts_with("steps:")) {
                    let yaml = format!("{padding}{}\n{block}", if is_list { "steps:" } else { "" });
                    scenarios.push(Scenario::parse(page.to_str().unwrap(), &yaml).unwrap());
                }
            }
        }
    }
    scenarios
}

#[test]
fn the_manual_has_an_example_of_every_step() {
    let manual = read_manual_scenarios();
    let documented: BTreeSet<_> = manual.iter().flat_map(Scenario::reachable_steps).map(Step::key).collect();
    let missing: Vec<_> = Step::keys().iter().filter(|key| !documented.contains(**key)).collect();
    assert!(missing.is_empty(), "no example under docs/ has these steps: {missing:?}");
}

#[tokio::test]
async fn every_conforming_frame_is_valid_and_the_whole_protocol_is_covered() {
    let examples = Scenario::find_files(&Path::new(ROOT).join("examples/scenarios")).unwrap();
    let examples = examples.iter().map(|file| Scenario::load(file).unwrap());
    let showcase = Scenario::parse("showcase", SHOWCASE).unwrap();
    let (mut official, scratch) = (OfficialSchema::load(), tempfile::tempdir().unwrap());
    let variables = Variables { scratch: scratch.path().display().to_string(), ..Variables::default() };
    for scenario in library().unwrap().into_iter().chain(examples).chain(read_manual_scenarios()).chain([showcase]) {
        let rewritten =
            Scenario::parse("rewritten.yaml", &Scenario { include: Vec::new(), ..scenario.clone() }.to_yaml().unwrap());
        assert!(
            !scenario.include.is_empty() || rewritten.unwrap().steps == scenario.steps,
            "{} does not read back",
            scenario.id
        );
        ConformanceRun::run(scenario.instantiate(&variables).unwrap(), &mut official).await;
    }
    assert_eq!(official.list_uncovered(), [""; 0], "no scenario plays these");
}

/// A client that advertises everything, answers only the requests that block the peer, and meets no expectation.
struct ConformanceRun<'a> {
    fixture: TestHub,
    performance: Performance,
    instance: &'a Instance,
    client: Client,
    /// The method of each of the client's requests, by connection and id.
    methods: HashMap<(u64, String), String>,
}

impl ConformanceRun<'_> {
    async fn run(mut instance: Instance, official: &mut OfficialSchema) {
        // The run needs a session, whatever the handshake would do to a real client.
        instance.agent.ignores.clear();
        instance.agent.errors.retain(|method, _| {
            !["initialize", "authenticate", "session/new", "session/prompt"].contains(&method.as_str())
        });
        let fixture = TestHub::with_settings(Settings { speed: f64::INFINITY, ..Settings::default() });
        let (performance, client) =
            (fixture.hub.start_playback("conformance", &instance), Client::connect(&fixture.hub));
        let mut run = ConformanceRun { fixture, performance, instance: &instance, client, methods: HashMap::new() };
        run.perform_handshake().await;
        // Every alternative is played, one after another.
        let mut steps = Vec::new();
        Step::walk(&instance.steps, &mut |step| steps.push(step));
        for step in &steps {
            run.play_step(step, official).await;
        }
        run.call_remaining_methods().await;
        run.validate_frames(
            official,
            &format!("after {}", steps.last().map(|step| step.format_location()).unwrap_or_default()),
        );
    }

    async fn perform_handshake(&mut self) {
        let capabilities = json!({
            "fs": { "readTextFile": true, "writeTextFile": true }, "terminal": true, "subagents": {}, "plan": {},
            "elicitation": { "form": {}, "url": {} }, "auth": { "terminal": true },
            "session": { "notices": {}, "compaction": {}, "configOptions": { "boolean": {} } },
        });
        self.client.call_ok("initialize", json!({ "protocolVersion": 1, "clientCapabilities": capabilities })).await;
        self.client.call("auth/status", json!({})).await;
        if let Some(method) = self.instance.agent.auth.first() {
            self.client.call_ok("authenticate", json!({ "methodId": method.id })).await;
        }
    }

    async fn play_step(&mut self, step: &Step, official: &mut OfficialSchema) {
        let agent_step = match &step.kind {
            StepKind::Agent(step) => step,
            StepKind::Page(page) if page.get_standalone_action() == StandaloneAction::Prompt => {
                return self.prompt_current_session().await;
            }
            _ => return,
        };
        let is_prompt = matches!(agent_step, AgentStep::Prompt(_));
        if is_prompt || (self.performance.get_session().is_none() && !matches!(agent_step, AgentStep::Session(_))) {
            self.prompt_current_session().await;
        }
        self.validate_frames(official, &format!("before {}", step.format_location()));
        let waits = is_prompt || agent_step.is_assertion();
        let playing = async {
            let played = self.performance.play(agent_step, if waits { Duration::ZERO } else { TIMEOUT }).await;
            self.performance.play(&AgentStep::Streamed, TIMEOUT).await.and(played)
        };
        let played = tokio::select! {
            played = playing => played,
            () = answer_workspace_requests(&mut self.client) => unreachable!(),
        };
        let is_acceptable = matches!(played, Ok(()) | Err(PlayError::Unmet { .. }))
            || (waits && matches!(played, Err(PlayError::Disconnected(_))));
        assert!(is_acceptable, "{}: {played:?}", step.format_location());
        if agent_step.may_violate_protocol() {
            self.fixture.events.lock().unwrap().clear();
        }
        self.validate_frames(official, &step.format_location());
        if matches!(agent_step, AgentStep::Exit(_) | AgentStep::Disconnect) {
            self.client = Client::connect(&self.fixture.hub);
            self.perform_handshake().await;
            self.client.create_session().await;
            self.send_prompt().await;
        }
    }

    async fn prompt_current_session(&mut self) {
        match self.performance.get_session() {
            Some((session, _)) => self.client.session_id = session,
            None => self.client.create_session().await,
        }
        self.send_prompt().await;
    }

    async fn send_prompt(&mut self) {
        self.client.send_prompt(&self.instance.nonce.format_marker("conformance")).await;
        self.performance.next_prompt(TIMEOUT).await.unwrap();
    }

    /// Calls every other method. One that the scenario does not offer gets an error, which covers nothing.
    async fn call_remaining_methods(&mut self) {
        self.client.cancel_turn().await;
        self.client.synchronize().await;
        self.performance.finish(TIMEOUT).await;
        let (mode, option) = (self.instance.agent.modes.last(), self.instance.agent.options.first());
        let params = json!({
            "sessionId": self.client.session_id, "cwd": "/", "mcpServers": [], "modeId": mode.map(|mode| &mode.value),
            "configId": option.map(|option| &option.id), "title": "Renamed",
            "value": option.and_then(|option| Some(&option.choices.last()?.value)),
        });
        for method in
            ["set_mode", "set_config_option", "options", "set_title", "list", "load", "resume", "close", "delete"]
        {
            self.client.call(&format!("session/{method}"), params.clone()).await;
        }
        self.client.call("logout", json!({})).await;
    }

    /// Validates the frames since the last call.
    fn validate_frames(&mut self, official: &mut OfficialSchema, location: &str) {
        let frames = self.fixture.get_frames();
        self.fixture.events.lock().unwrap().clear();
        for frame in frames {
            let message: Value =
                serde_json::from_str(&frame.text).unwrap_or_else(|error| panic!("{location}: {error}"));
            let id = (frame.connection, message["id"].to_string());
            let checked = match (frame.direction, message["method"].as_str()) {
                (Direction::FromClient, Some(method)) if message["id"].is_null() => {
                    official.record_notification(method);
                    continue;
                }
                (Direction::FromClient, Some(method)) => {
                    self.methods.insert(id, method.to_owned());
                    continue;
                }
                (Direction::FromClient, None) => continue,
                (Direction::ToClient, Some(method)) => official.validate(method, false, &message["params"]),
                (Direction::ToClient, None) => match (self.methods.remove(&id), message.get("result")) {
                    (None, _) => Err("a second response".to_owned()),
                    (Some(method), Some(result)) => official.validate(&method, true, result),
                    (Some(_), None) if message["error"]["code"].is_i64() && message["error"]["message"].is_string() => {
                        Ok(())
                    }
                    (Some(_), None) => Err("not an error".to_owned()),
                },
            };
            checked.unwrap_or_else(|error| panic!("{location}: {error:.600}\n{:.600}", frame.text));
        }
    }
}

/// Answers file and terminal calls without doing anything.
async fn answer_workspace_requests(client: &mut Client) {
    while let Some(frame) = client.read_frame().await {
        if frame["method"].as_str().is_some_and(|method| method.starts_with("fs/") || method.starts_with("terminal/")) {
            let result = json!({ "content": "", "terminalId": "one", "output": "", "truncated": false, "exitCode": 0 });
            client.send_frame(json!({ "id": frame["id"], "result": result })).await;
        }
    }
    std::future::pending().await
}
