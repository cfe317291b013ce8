//! One conversation: a task that routes window commands and agent messages to the components that own the state.

mod client;
mod session;
mod transcript;
mod turn_queue;
mod updates;
mod user_requests;

use std::path::Path;

use agent_client_protocol_schema::v1::{CurrentModeUpdate, Error, RequestPermissionRequest, SessionUpdate};
use serde::Deserialize;
use serde_json::{Value, json};
use tokio::sync::mpsc;

use self::client::{AgentClient, CallKind, format_error};
use self::session::{FatalError, Session, log_settings};
use self::transcript::Transcript;
use self::turn_queue::TurnQueue;
use self::user_requests::{AutoApproval, UserRequests};
use crate::agent::Agent;
use crate::files;
use crate::hub::{Activity, Summary, SummaryList};
use crate::log::{ClosedBy, Event, EventLog};
use crate::terminals::Terminals;

/// A user action, sent by a window.
#[derive(Debug, Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Command {
    /// `key` is an idempotency key: the agent receives one prompt for each distinct value.
    Prompt {
        key: String,
        text: String,
    },
    Stop,
    Answer {
        request: usize,
        result: Value,
    },
    AutoApprove {
        on: bool,
    },
    SetMode {
        mode: String,
    },
    SetOption {
        option: String,
        value: Value,
    },
    SignIn {
        method: String,
    },
}

/// A message from the hub to a conversation.
pub enum Input {
    WindowJoined,
    Command(Command),
    /// Kills the agent process. The next prompt spawns a new one.
    EvictAgent {
        even_if_busy: bool,
    },
}

pub struct Conversation {
    id: String,
    client: AgentClient,
    session: Session,
    transcript: Transcript,
    turns: TurnQueue,
    requests: UserRequests,
    terminals: Terminals,
}

impl Conversation {
    /// Creates a conversation. It loads the agent's saved session `session_id` if that is given.
    pub fn new(id: &str, session_id: Option<String>, agent: Agent, cwd: &Path, log: EventLog) -> Self {
        Self {
            id: id.to_owned(),
            client: AgentClient::new(agent),
            session: Session::new(session_id, cwd),
            transcript: Transcript::new(log),
            turns: TurnQueue::default(),
            requests: UserRequests::default(),
            terminals: Terminals::default(),
        }
    }

    pub async fn run(mut self, mut inputs: mpsc::UnboundedReceiver<Input>, summaries: SummaryList) {
        let mut published_summary = None;
        self.start_agent();
        loop {
            tokio::select! {
                Some(input) = inputs.recv() => self.handle_input(input),
                line = self.client.read_line() => match line {
                    Some(line) => self.handle_line(&line),
                    None => self.fail_agent("The agent exited unexpectedly. Your next message starts it again."),
                },
                () = self.turns.wait_for_cancel_timeout() => {
                    self.fail_agent("The agent did not stop when asked, so it was ended.");
                }
            }
            self.send_next_prompt();
            let summary = self.build_summary();
            if summary != published_summary {
                published_summary.clone_from(&summary);
                if let Some(summary) = summary {
                    publish_summary(&summaries, summary);
                }
            }
        }
    }

    fn handle_input(&mut self, input: Input) {
        match input {
            Input::WindowJoined => self.session.list_sessions(None, &mut self.client),
            Input::Command(command) => self.handle_command(command),
            Input::EvictAgent { even_if_busy } => match self.get_activity() {
                Activity::Idle => self.stop_agent(),
                _ if even_if_busy => self.fail_agent("The agent was ended because too many chats were left running."),
                _ => {}
            },
        }
    }

    fn handle_command(&mut self, command: Command) {
        let Self { client, session, transcript, turns, requests, .. } = self;
        match command {
            Command::Prompt { key, text } => turns.enqueue_prompt(key, text, transcript),
            Command::Stop => {
                if client.is_connected() && turns.begin_cancel(transcript) {
                    client.send_notification("session/cancel", &json!({ "sessionId": session.id() }));
                    requests.cancel_all(client, transcript);
                }
            }
            Command::Answer { request, result } => {
                requests.resolve_request(request, ClosedBy::User, result, client, transcript);
            }
            Command::AutoApprove { on } => requests.set_auto_approve(on, transcript),
            Command::SetMode { mode } => session.set_mode(mode, client, transcript),
            Command::SetOption { option, value } => session.set_option(&option, &value, client, transcript),
            Command::SignIn { method } => session.authenticate(&method, client),
        }
    }

    fn handle_line(&mut self, line: &str) {
        let Ok(frame) = serde_json::from_str::<Value>(line) else {
            return eprintln!("panel: ignored a line from the agent that is not JSON");
        };
        match (frame["method"].as_str(), frame.get("id")) {
            (Some(method), Some(id)) => {
                if let Some(result) = self.handle_request(id, method, &frame["params"]).transpose() {
                    self.client.send_response(id, result);
                }
            }
            (Some(method), None) => self.handle_notification(method, &frame["params"]),
            (None, Some(id)) if frame.get("result").is_some() || frame.get("error").is_some() => {
                let Some(kind) = self.client.take_pending_call(id) else { return };
                let handled = match &frame["error"] {
                    Value::Null => self.handle_result(kind, &frame["result"]),
                    error => self.handle_error(kind, error),
                };
                if let Err(FatalError(message)) = handled {
                    self.fail_agent(&message);
                }
            }
            _ => {}
        }
    }

    fn handle_notification(&mut self, method: &str, params: &Value) {
        let Self { client, session, transcript, turns, requests, .. } = self;
        match method {
            "session/update" => updates::apply_update(params, turns.running_prompt(), session, transcript),
            "$/cancel_request" => requests.cancel_request(&params["requestId"], client, transcript),
            "elicitation/complete" => requests.complete_elicitation(&params["elicitationId"], transcript),
            _ => {}
        }
    }

    /// Returns the result of the agent's request, or `None` if the response is sent separately.
    fn handle_request(&mut self, id: &Value, method: &str, params: &Value) -> Result<Option<Value>, Error> {
        let Self { client, session, transcript, requests, terminals, .. } = self;
        let terminal_id = params["terminalId"].as_str().unwrap_or_default();
        Ok(match method {
            "session/request_permission" => {
                let request: RequestPermissionRequest = session.parse_params(params)?;
                let origin = session.get_origin(&request.session_id.0);
                let approval = requests.add_permission(id, origin, request, transcript)?;
                self.auto_resolve_requests(approval);
                None
            }
            "elicitation/create" => {
                requests.add_question(id, session.parse_params(params)?, params, transcript)?;
                self.auto_resolve_requests(None);
                None
            }
            "fs/read_text_file" => Some(files::read_text_file(session.cwd(), &session.parse_params(params)?)?),
            "fs/write_text_file" => Some(files::write_text_file(session.cwd(), &session.parse_params(params)?)?),
            "terminal/create" => {
                Some(terminals.create(session.cwd(), session.parse_params(params)?, transcript.log())?)
            }
            "terminal/output" => Some(terminals.get(terminal_id)?.get_output()),
            "terminal/wait_for_exit" => {
                client.send_deferred_response(id.clone(), terminals.get(terminal_id)?.wait_for_exit());
                None
            }
            "terminal/kill" => {
                terminals.get(terminal_id)?.kill();
                Some(json!({}))
            }
            "terminal/release" => {
                terminals.release(terminal_id);
                Some(json!({}))
            }
            _ => return Err(Error::method_not_found()),
        })
    }

    /// Responds to a new request without user input, where that applies.
    fn auto_resolve_requests(&mut self, approval: Option<AutoApproval>) {
        if self.turns.is_cancelling() {
            // The agent may have sent the request before it received `session/cancel`.
            self.requests.cancel_all(&self.client, &mut self.transcript);
        } else if let Some(AutoApproval { request, result }) = approval {
            self.requests.resolve_request(request, ClosedBy::Auto, result, &self.client, &mut self.transcript);
        }
    }

    fn handle_result(&mut self, kind: CallKind, result: &Value) -> Result<(), FatalError> {
        let Self { client, session, transcript, turns, .. } = self;
        match kind {
            CallKind::Initialize => session.handle_initialize_result(result, client, transcript)?,
            CallKind::Authenticate => session.request_open(client, transcript),
            CallKind::OpenSession => {
                for params in session.handle_open_result(result, transcript)? {
                    updates::apply_update(&params, turns.running_prompt(), session, transcript);
                }
                session.list_sessions(None, client);
            }
            CallKind::ListSessions => session.handle_list_result(result, client, transcript),
            CallKind::Prompt => turns.end_turn(result["stopReason"].as_str().unwrap_or("end_turn"), None, transcript),
            CallKind::SetMode(mode) => {
                let update = Box::new(SessionUpdate::CurrentModeUpdate(CurrentModeUpdate::new(mode)));
                transcript.push_entry(Event::Update { session: None, update });
            }
            CallKind::SetOption => log_settings(result, transcript),
        }
        Ok(())
    }

    fn handle_error(&mut self, kind: CallKind, error: &Value) -> Result<(), FatalError> {
        let Self { client, session, transcript, turns, .. } = self;
        let message = format_error(error);
        match kind {
            CallKind::Initialize => return Err(FatalError(message)),
            CallKind::OpenSession => session.handle_open_error(error, client, transcript)?,
            CallKind::Prompt => turns.end_turn("error", Some(message), transcript),
            CallKind::ListSessions => eprintln!("panel: `session/list` failed: {message}"),
            CallKind::Authenticate | CallKind::SetMode(_) | CallKind::SetOption => transcript.push_problem(message),
        }
        Ok(())
    }

    /// Sends the next queued prompt if no turn is running. Spawns the agent first if necessary.
    fn send_next_prompt(&mut self) {
        if !self.turns.can_start_turn() {
            return;
        }
        if !self.client.is_connected() {
            self.start_agent();
        } else if self.session.is_open()
            && let Some(text) = self.turns.start_turn(&mut self.transcript)
        {
            let params = json!({ "sessionId": self.session.id(), "prompt": [{ "type": "text", "text": text }] });
            self.client.send_request(CallKind::Prompt, "session/prompt", &params);
        }
    }

    fn start_agent(&mut self) {
        if let Err(FatalError(message)) = self.session.start_agent(&mut self.client) {
            self.fail_agent(&message);
        }
    }

    fn stop_agent(&mut self) {
        self.client.disconnect();
        self.terminals.release_all();
        self.requests.cancel_all(&self.client, &mut self.transcript);
        self.session.close();
    }

    /// Stops the agent and reports `message` to the user.
    fn fail_agent(&mut self, message: &str) {
        // If the agent never opened a session, queued prompts must fail too, or they would restart it in a loop.
        let include_queued = !self.session.is_open();
        self.stop_agent();
        self.turns.fail_turns(message, include_queued, &mut self.transcript);
    }

    fn get_activity(&self) -> Activity {
        if self.requests.has_pending() {
            Activity::Asking
        } else if self.turns.is_idle() {
            Activity::Idle
        } else {
            Activity::Working
        }
    }

    fn build_summary(&self) -> Option<Summary> {
        Some(Summary {
            title: self.transcript.title()?.to_owned(),
            id: self.id.clone(),
            session: self.session.id().map(str::to_owned),
            activity: self.get_activity(),
        })
    }
}

fn publish_summary(summaries: &SummaryList, summary: Summary) {
    summaries.send_modify(|summaries| match summaries.iter_mut().rfind(|other| other.id == summary.id) {
        Some(existing) => *existing = summary,
        None => summaries.push(summary),
    });
}
