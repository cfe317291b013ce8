//! A running panel with mock agents and mock windows.

use std::path::PathBuf;
use std::time::Duration;

use futures_util::{SinkExt, StreamExt};
use serde_json::{Value, json};
use tempfile::TempDir;
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader, Lines};
use tokio::net::TcpStream;
use tokio::net::unix::pipe;
use tokio_tungstenite::{MaybeTlsStream, WebSocketStream, connect_async};
use understudy_panel::{Agent, Assets, Panel, Settings};

pub const TOKEN: &str = "secret";

/// Panics if `future` does not resolve within 60 seconds.
pub async fn with_timeout<T>(future: impl Future<Output = T>) -> T {
    tokio::time::timeout(Duration::from_secs(60), future).await.expect("timed out after 60s")
}

pub fn build_settings(agent: &str, cwd: PathBuf) -> Settings {
    let agent = Agent::command(agent).unwrap();
    Settings { agent, assets: Assets::default(), cwd, port: 0, token: Some(TOKEN.to_owned()) }
}

pub struct TestFixture {
    pub host: String,
    directory: TempDir,
    /// Each agent writes its process id here once its pipes exist.
    agent_pids: Lines<BufReader<pipe::Receiver>>,
    _agent_pids_writer: pipe::Sender,
}

impl TestFixture {
    pub async fn start() -> Self {
        let directory = tempfile::tempdir().unwrap();
        let agent_pids = directory.path().join("agent-pids");
        assert!(std::process::Command::new("mkfifo").arg(&agent_pids).status().unwrap().success());
        let reader = pipe::OpenOptions::new().open_receiver(&agent_pids).unwrap();
        let writer = pipe::OpenOptions::new().open_sender(&agent_pids).unwrap();
        let relay = "sh -c 'mkfifo $$.in $$.out; exec 3<>$$.out; cat <&3 & echo $$ >agent-pids; exec cat >$$.in'";
        let panel = Panel::bind(build_settings(relay, directory.path().into())).await.unwrap();
        let host = panel.url().split('/').nth(2).unwrap().to_owned();
        tokio::spawn(panel.serve(std::future::pending()));
        Self { host, directory, agent_pids: BufReader::new(reader).lines(), _agent_pids_writer: writer }
    }

    pub async fn open_window(&self, query: &str) -> MockWindow {
        let (socket, _) = connect_async(format!("ws://{}/socket?token={TOKEN}&{query}", self.host)).await.unwrap();
        MockWindow { socket, buffered_events: Vec::new() }
    }

    /// Waits for the next agent process, and completes `initialize` and `session/new`.
    pub async fn accept_agent(&mut self) -> MockAgent {
        let id = with_timeout(self.agent_pids.next_line()).await.unwrap().unwrap();
        let path = |end| self.directory.path().join(format!("{id}.{end}"));
        let incoming = path("in");
        // A blocking open waits for the writer, so EOF can only mean that the agent has exited.
        let incoming = tokio::task::spawn_blocking(|| std::fs::File::open(incoming)).await.unwrap().unwrap();
        let mut agent = MockAgent {
            id: id.parse().unwrap(),
            incoming: BufReader::new(pipe::Receiver::from_file(incoming).unwrap()).lines(),
            outgoing: pipe::OpenOptions::new().open_sender(path("out")).unwrap(),
        };
        agent.respond_to("initialize", json!({ "protocolVersion": 1 })).await;
        agent.respond_to("session/new", json!({ "sessionId": "s" })).await;
        agent
    }
}

pub struct MockAgent {
    id: i32,
    incoming: Lines<BufReader<pipe::Receiver>>,
    outgoing: pipe::Sender,
}

impl MockAgent {
    /// Returns the next frame, or `None` after the panel has killed this agent.
    pub async fn read_frame(&mut self) -> Option<Value> {
        with_timeout(self.incoming.next_line()).await.unwrap().map(|line| serde_json::from_str(&line).unwrap())
    }

    pub async fn write_frame(&mut self, frame: Value) {
        self.outgoing.write_all(format!("{frame}\n").as_bytes()).await.unwrap();
    }

    /// Asserts that the next frame is a `method` request, responds with `result`, and returns its parameters.
    pub async fn respond_to(&mut self, method: &str, result: Value) -> Value {
        let mut request = self.read_frame().await.unwrap();
        assert_eq!(request["method"], method);
        self.write_frame(json!({ "id": request["id"], "result": result })).await;
        request["params"].take()
    }

    /// Sends a request and returns the next frame.
    pub async fn send_request(&mut self, method: &str, mut params: Value) -> Value {
        params["sessionId"] = json!("s");
        self.write_frame(json!({ "id": "call", "method": method, "params": params })).await;
        self.read_frame().await.unwrap()
    }

    pub fn kill(self) {
        let id = rustix::process::Pid::from_raw(self.id).unwrap();
        rustix::process::kill_process(id, rustix::process::Signal::KILL).unwrap();
    }
}

pub struct MockWindow {
    socket: WebSocketStream<MaybeTlsStream<TcpStream>>,
    buffered_events: Vec<Value>,
}

impl MockWindow {
    pub async fn send(&mut self, command: Value) {
        self.socket.send(command.to_string().into()).await.unwrap();
    }

    pub async fn send_prompt(&mut self, key: &str) {
        self.send(json!({ "type": "prompt", "key": key, "text": format!("text of {key}") })).await;
    }

    /// Returns the next event of type `kind`.
    pub async fn wait_for_event(&mut self, kind: &str) -> Value {
        self.read_events_until(kind).await.pop().unwrap()
    }

    /// Returns all events up to and including the next one of type `kind`.
    pub async fn read_events_until(&mut self, kind: &str) -> Vec<Value> {
        loop {
            if let Some(index) = self.buffered_events.iter().position(|event| event["type"] == kind) {
                return self.buffered_events.drain(..=index).collect();
            }
            let message = with_timeout(self.socket.next()).await.unwrap().unwrap();
            let mut batch: Value = serde_json::from_str(message.to_text().unwrap()).unwrap();
            self.buffered_events.append(batch["events"].as_array_mut().unwrap());
        }
    }

    pub async fn close(mut self) {
        self.socket.close(None).await.unwrap();
        while let Some(Ok(_)) = with_timeout(self.socket.next()).await {}
    }
}
