//! Reads Claude Code's two formats: `stream-json` output, and the transcripts in `~/.claude/projects/`.

mod control;
mod messages;
mod stream;
mod tasks;
mod tools;
mod transcript;
mod user_input;

pub(super) use stream::StreamReader;
pub(super) use transcript::TranscriptReader;

use super::builder::ScenarioBuilder;
use super::json::get_str;

fn report_unsupported_line(builder: &mut ScenarioBuilder, line: &serde_json::Value) {
    let kind = format!("{} {}", get_str(&line["type"]), get_str(&line["subtype"]));
    builder.report_unsupported(&format!("a line of type `{}`", kind.trim_end()));
}
