//! Reads the journal records that acpx writes between the frames of `*.stream.ndjson` and `acpx sessions watch`.

use serde_json::{Value, json};

use crate::import::builder::ScenarioBuilder;
use crate::import::json::get_str;
use crate::import::provider::create_fail_step;

const SCHEMA_PREFIX: &str = "acpx.session.journal.";
const SUPPORTED_SCHEMA: &str = "acpx.session.journal.v1";

pub(super) fn is_journal_record(message: &Value) -> bool {
    get_str(&message["schema"]).starts_with(SCHEMA_PREFIX)
        || (message["cursor"].is_string() && matches!(get_str(&message["type"]), "turn_started" | "turn_result"))
}

pub(super) fn convert_journal_record(builder: &mut ScenarioBuilder, record: &Value) {
    if let Some(schema) = record["schema"].as_str().filter(|schema| *schema != SUPPORTED_SCHEMA) {
        return builder.reject_format(&format!("the journal schema `{schema}`"));
    }
    let result = &record["result"];
    match (get_str(&record["type"]), get_str(&result["status"])) {
        ("segment" | "turn_started", _) => {}
        // The prompt's response has normally ended the turn. After a timeout or a crash, only this record does.
        ("turn_result", "completed" | "cancelled") if !builder.is_turn_open() => {}
        ("turn_result", "completed") => builder.end_turn(json!("end")),
        ("turn_result", "cancelled") => builder.end_turn(json!({ "end": "cancelled" })),
        ("turn_result", "failed") => builder.end_turn(create_fail_step(&result["error"])),
        (kind, _) => builder.report_unsupported(&format!("an acpx journal record of type `{kind}`")),
    }
}
