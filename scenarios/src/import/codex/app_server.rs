//! Reads `codex app-server` traffic, with or without the client's side, and routes each message to its thread.

use std::collections::HashMap;

use serde_json::Value;

use super::responses::convert_response;
use super::thread::Thread;
use crate::import::Entry;
use crate::import::builder::ScenarioBuilder;
use crate::import::format::{FormatReader, is_json_rpc};
use crate::import::json::{get_array, get_str};
use crate::import::provider::create_fail_step;

#[derive(Default)]
pub(in crate::import) struct AppServerReader {
    threads: HashMap<String, Thread>,
    /// The thread id of each pending `turn/start`, by request id.
    turn_start_requests: HashMap<String, String>,
    server_requests: HashMap<String, ServerRequest>,
    latest_thread_id: String,
}

struct ServerRequest {
    thread_id: String,
    /// The ids of the questions whose answers are secrets.
    secret_question_ids: Vec<String>,
}

impl AppServerReader {
    pub fn matches(message: &Value) -> bool {
        matches!(get_str(&message["method"]).split_once('/'), Some(("thread" | "turn" | "item", _)))
    }

    fn handle_call(&mut self, builder: &mut ScenarioBuilder, method: &str, message: &Value) {
        let params = &message["params"];
        let request_id = message["id"].to_string();
        if let Some(thread_id) = params["threadId"].as_str().or(params["thread"]["id"].as_str()) {
            thread_id.clone_into(&mut self.latest_thread_id);
        }
        let thread_id = self.latest_thread_id.clone();
        builder.select_session(&thread_id);
        if let Some(cwd) = params["thread"]["cwd"].as_str() {
            cwd.clone_into(&mut builder.timeline_mut().cwd);
        }
        let thread = self.threads.entry(thread_id.clone()).or_default();
        if method == "turn/start" {
            if thread.try_start_turn(builder, get_array(&params["input"])) {
                self.turn_start_requests.insert(request_id, thread_id);
            }
            return;
        }
        thread.handle_call(builder, method, params, &request_id);
        if message.get("id").is_some() && (method.starts_with("item/") || method.ends_with("/request")) {
            let secret_questions =
                get_array(&params["questions"]).iter().filter(|question| question["isSecret"] == true);
            let secret_question_ids = secret_questions.map(|question| get_str(&question["id"]).to_owned()).collect();
            self.server_requests.insert(request_id, ServerRequest { thread_id, secret_question_ids });
        }
    }

    fn handle_response(&mut self, builder: &mut ScenarioBuilder, message: &Value) {
        let request_id = message["id"].to_string();
        let result = &message["result"];
        if let Some(thread_id) = result["thread"]["id"].as_str() {
            builder.select_session(thread_id);
            get_str(&result["thread"]["cwd"]).clone_into(&mut builder.timeline_mut().cwd);
        } else if !result["turn"].is_null() {
            self.turn_start_requests.remove(&request_id);
        } else if let Some(request) = self.server_requests.remove(&request_id) {
            builder.select_session(&request.thread_id);
            convert_response(builder, &request_id, result, &request.secret_question_ids);
        } else if let Some(thread_id) = self.turn_start_requests.remove(&request_id)
            && !message["error"].is_null()
        {
            builder.select_session(&thread_id);
            builder.end_turn(create_fail_step(&message["error"]));
        }
    }
}

impl FormatReader for AppServerReader {
    fn get_name(&self) -> &'static str {
        "Codex app-server"
    }

    fn push(&mut self, builder: &mut ScenarioBuilder, entry: &Entry) {
        match entry.message["method"].as_str() {
            Some(method) => self.handle_call(builder, method, &entry.message),
            None if is_json_rpc(&entry.message) => self.handle_response(builder, &entry.message),
            None => builder.report.invalid_line_count += 1,
        }
    }
}
