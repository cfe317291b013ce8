//! Reads ACP v1 frames, from one or both sides of any number of connections.

mod acpx;
mod connection;
mod effects;
mod forms;
mod gated;
mod steps;
mod updates;

use std::collections::HashMap;

use connection::Connection;
pub use forms::{parse_permission_options, parse_question};
use serde_json::Value;

use super::Entry;
use super::builder::ScenarioBuilder;
use super::format::{FormatReader, is_json_rpc};
use super::json::get_str;

#[derive(Default)]
pub(super) struct AcpReader {
    connections: HashMap<String, Connection>,
}

impl AcpReader {
    pub fn matches(message: &Value) -> bool {
        get_str(&message["method"]).starts_with("session/")
            || ["params", "result"].iter().any(|key| message[key]["protocolVersion"].is_u64())
            || acpx::is_journal_record(message)
    }
}

impl FormatReader for AcpReader {
    fn get_name(&self) -> &'static str {
        "ACP"
    }

    fn push(&mut self, builder: &mut ScenarioBuilder, entry: &Entry) {
        if acpx::is_journal_record(&entry.message) {
            acpx::convert_journal_record(builder, &entry.message);
        } else if is_json_rpc(&entry.message) {
            self.connections.entry(entry.connection_id.clone()).or_default().push(builder, entry);
        } else {
            builder.report.invalid_line_count += 1;
        }
    }
}
