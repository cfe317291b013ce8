//! The readers of each log format. Redaction is tested end to end, with the real redactor.

mod acp;
mod claude_stream;
mod claude_transcript;
mod codex;
mod codex_rollout;
mod containers;

use std::path::Path;

use serde_json::{Value, json};
use understudy_scenarios::Scenario;
use understudy_scenarios::import::{ImportReport, Importer, Options, Redact};

struct NoopRedactor;

impl Redact for NoopRedactor {
    fn redact_chunks(&self, chunks: &[String]) -> Vec<String> {
        chunks.to_vec()
    }

    fn redact_json(&self, _: &mut Value) {}
}

struct ImportResult {
    /// The steps of the first scenario.
    steps: Vec<Value>,
    scenarios: Vec<Scenario>,
    report: ImportReport,
}

impl ImportResult {
    /// Returns one short line for each step, such as `say Hello` or `tool Read a.rs in_progress`.
    fn summarize_steps(&self) -> Vec<String> {
        self.steps.iter().map(summarize_step).collect()
    }

    fn find_steps(&self, key: &str) -> Vec<&Value> {
        self.steps.iter().filter_map(|step| step.get(key)).collect()
    }

    fn list_unsupported(&self) -> Vec<&str> {
        self.report.unsupported.keys().map(String::as_str).collect()
    }
}

fn summarize_step(step: &Value) -> String {
    let Some((key, body)) = step.as_object().and_then(|fields| fields.iter().next()) else {
        return step.as_str().unwrap().to_owned();
    };
    let details = [body, &body["text"], &body["title"], &body["status"]].into_iter().filter_map(Value::as_str);
    [key.as_str()].into_iter().chain(details).collect::<Vec<_>>().join(" ")
}

fn try_import_text(log: &str) -> Result<ImportResult, String> {
    let options =
        Options { redactor: Box::new(NoopRedactor), home_directory: None, keep_effects: false, check_id: None };
    let mut importer = Importer::new(options);
    importer.read_log(log.as_bytes()).map_err(|error| error.to_string())?;
    let scenarios: Vec<_> = importer
        .build_conversations()
        .iter()
        .map(|conversation| {
            Scenario::parse("test.yaml", &conversation.to_yaml(Path::new("test.yaml")).unwrap()).unwrap()
        })
        .collect();
    let steps = scenarios[0].steps.iter().map(|step| json!(step)).collect();
    Ok(ImportResult { steps, scenarios, report: importer.create_report() })
}

fn join_lines(messages: &[Value]) -> String {
    messages.iter().map(|message| format!("{message}\n")).collect()
}

fn import_messages(messages: &[Value]) -> ImportResult {
    try_import_text(&join_lines(messages)).unwrap()
}

fn get_import_error(log: &str) -> String {
    try_import_text(log).err().expect("the log must be rejected")
}

/// Returns the RFC 3339 time that is `seconds` after a fixed origin.
fn format_timestamp(seconds: u64) -> String {
    format!("2026-03-01T{:02}:{:02}:{:02}.000Z", seconds / 3600, seconds / 60 % 60, seconds % 60)
}

/// Returns `object` with the fields of `extra_fields` added.
fn add_fields(mut object: Value, extra_fields: Value) -> Value {
    object.as_object_mut().unwrap().extend(extra_fields.as_object().unwrap().clone());
    object
}
