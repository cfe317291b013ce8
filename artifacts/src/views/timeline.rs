//! Converts an attempt's events to timeline entries in three lanes, which `timeline.js` draws.

use serde::Serialize;
use serde_json::Value;

use crate::text::{escape_controls, format_duration, truncate_line};
use crate::{CheckResult, Direction, Event, EventKind, StepRole, Verdict};

/// The longest label of an entry, in characters.
const MAX_LABEL_LENGTH: usize = 90;

#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "snake_case")]
enum Lane {
    /// Frames in both directions.
    Agent,
    /// User actions and assertions.
    User,
    /// Paints, screenshots and errors.
    Page,
}

/// Matches the `TimelineEntry` typedef in `timeline.js`.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct TimelineEntry<'a> {
    /// Milliseconds since the attempt started.
    offset_ms: f64,
    lane: Lane,
    /// Selects the entry's heading and style.
    category: &'static str,
    label: String,
    detail: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    screenshot: Option<&'a str>,
    /// For a paint, the text by which the frame that caused it is found.
    #[serde(skip_serializing_if = "Option::is_none")]
    marker: Option<&'a str>,
}

pub(super) fn build_timeline<'a>(events: &[&'a Event], started_ms: f64) -> Vec<TimelineEntry<'a>> {
    let mut timeline_entries: Vec<_> = events.iter().filter_map(|event| convert_event(event)).collect();
    for entry in &mut timeline_entries {
        entry.offset_ms = ((entry.offset_ms - started_ms).max(0.0) * 10.0).round() / 10.0;
    }
    timeline_entries.sort_by(|a, b| a.offset_ms.total_cmp(&b.offset_ms));
    timeline_entries
}

fn convert_event(event: &Event) -> Option<TimelineEntry<'_>> {
    let create_entry = |lane, category, label: &str, detail: &str| TimelineEntry {
        offset_ms: event.at_ms,
        lane,
        category,
        label: truncate_line(label, MAX_LABEL_LENGTH),
        detail: escape_controls(detail),
        screenshot: None,
        marker: None,
    };
    let create_verdict_entry = |name: &str, CheckResult { verdict, reason, .. }: &CheckResult| {
        let category = if *verdict >= Verdict::Fail { "failure" } else { "verdict" };
        create_entry(
            Lane::User,
            category,
            &format!("{name}: {}", verdict.label()),
            reason.as_deref().unwrap_or_default(),
        )
    };
    Some(match &event.kind {
        EventKind::Frame { direction, text, .. } => {
            let category = if *direction == Direction::ToClient { "sent" } else { "received" };
            create_entry(Lane::Agent, category, &format_frame_label(text), text)
        }
        // Agent steps are already represented by their frames.
        EventKind::Step { role: StepRole::Agent, .. } => return None,
        EventKind::Step { line, role, text } => {
            let category = if *role == StepRole::Action { "action" } else { "expectation" };
            create_entry(Lane::User, category, text, &format!("Line {line} of the scenario: {text}"))
        }
        EventKind::ChunkTimed { marker, written_ms, painted_ms, error_ms } => {
            let entry = match painted_ms.map(|painted_ms| format_duration((painted_ms - written_ms).max(0.0))) {
                Some(after) => {
                    let detail = format!("Painted {after} (±{error_ms:.1} ms) after the agent wrote it.");
                    create_entry(Lane::Page, "paint", &format!("+{after} {marker}"), &detail)
                }
                None => create_entry(
                    Lane::Page,
                    "unpainted",
                    &format!("never painted: {marker}"),
                    "Written, and never painted.",
                ),
            };
            TimelineEntry { offset_ms: painted_ms.unwrap_or(*written_ms), marker: Some(marker), ..entry }
        }
        EventKind::Screenshot(screenshot) | EventKind::Parity { screenshot: Some(screenshot), .. } => TimelineEntry {
            screenshot: Some(&screenshot.file),
            ..create_entry(Lane::Page, "screenshot", &format!("screenshot {}", screenshot.name), "")
        },
        EventKind::Finding { text, is_violation, is_provoked, .. } => {
            create_entry(Lane::Page, if *is_violation && !is_provoked { "failure" } else { "finding" }, text, text)
        }
        EventKind::PartFinished { name, result, .. } => create_verdict_entry(name, result),
        EventKind::CheckFinished(result) if result.verdict != Verdict::Pass => create_verdict_entry("end", result),
        _ => return None,
    })
}

/// Formats a frame's kind and its most identifying text.
fn format_frame_label(text: &str) -> String {
    let Ok(frame) = serde_json::from_str::<Value>(text) else { return text.to_owned() };
    let find_text = |pointers: &[&str]| pointers.iter().find_map(|pointer| frame.pointer(pointer)?.as_str());
    let reply = if frame.get("error").is_some() { "error" } else { "result" };
    let kind = find_text(&["/params/update/sessionUpdate", "/method"]).unwrap_or(reply);
    let excerpt = find_text(&[
        "/params/update/content/text",
        "/params/update/title",
        "/params/update/status",
        "/params/toolCall/title",
        "/params/prompt/0/text",
        "/result/stopReason",
        "/result/outcome/optionId",
        "/result/outcome/outcome",
        "/error/message",
    ]);
    format!("{} {}", kind.trim_start_matches("agent_"), excerpt.unwrap_or_default())
}
