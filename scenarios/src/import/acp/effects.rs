//! Converts the agent's `fs/*` and `terminal/*` requests, which have side effects on the client.

use serde_json::{Value, json};

use crate::import::builder::ScenarioBuilder;
use crate::import::json::{get_str, remove_null_fields};

/// Adds a step only with `keep_effects`. The step acts in `SCRATCH` instead of the session's working directory.
pub(super) fn convert_effect(builder: &mut ScenarioBuilder, method: &str, params: &Value) {
    if !builder.options.keep_effects {
        return builder.report_unsupported(&format!("{method}, which only --keep-effects keeps"));
    }
    let cwd_prefix = format!("{}/", builder.timeline().cwd.trim_end_matches('/'));
    let step = match (method, get_str(&params["path"]).strip_prefix(&cwd_prefix)) {
        ("fs/write_text_file", Some(path)) => json!({ "write_file": { "path": path, "text": params["content"] } }),
        ("fs/write_text_file", None) => return builder.report_unsupported("a write outside the working directory"),
        ("fs/read_text_file", _) => return builder.report_unsupported("a read of a file that a replay does not have"),
        ("terminal/create", _) => {
            json!({ "terminal": remove_null_fields(json!({ "command": params["command"], "args": params["args"] })) })
        }
        // The `terminal` step also waits for the command, reads its output and releases it.
        _ => return,
    };
    builder.add_step(step);
}
