//! Prepares events for publication: redacts them, then truncates them.

use std::collections::{HashMap, VecDeque};
use std::sync::LazyLock;

use indexmap::IndexMap;
use regex::Regex;
use serde_json::Value;

use super::frames::{Frame, FrameQueue};
use crate::record::round_ms;
use crate::redact::Stream;
use crate::text::{format_count, truncate_bytes};
use crate::{Attempt, CheckResult, DetectedEnvironment, Event, EventKind, Mismatch, Redactor, RunStart};

/// A frame whose strings are truncated stays valid JSON, unless it still exceeds this multiple of the payload limit.
const FRAME_LIMIT_FACTOR: usize = 4;

static CSI_SEQUENCE: LazyLock<Regex> =
    LazyLock::new(|| Regex::new("\x1b\\[[0-9;?]*[A-Za-z]").expect("the pattern is constant"));

pub(super) struct Sanitizer {
    redactor: Redactor,
    payload_limit: usize,
    truncated_count: usize,
    app_output: Stream<Event>,
    /// By attempt and connection id.
    connections: IndexMap<(Option<Attempt>, u64), FrameQueue>,
    has_reported_redactions: bool,
}

impl Sanitizer {
    pub fn new(redactor: Redactor, payload_limit: usize) -> Self {
        Self {
            redactor,
            payload_limit,
            truncated_count: 0,
            app_output: Stream::default(),
            connections: IndexMap::new(),
            has_reported_redactions: false,
        }
    }

    /// Accepts an event, and returns the events that can be published now. A connection's frames keep their order.
    pub fn push(&mut self, mut event: Event) -> Vec<Event> {
        event.at_ms = round_ms(event.at_ms);
        match &mut event.kind {
            EventKind::AppOutput { text } => {
                let lines = std::mem::take(text) + "\n";
                let released = self.app_output.push(&self.redactor, &lines, event);
                released.into_iter().map(|(lines, event)| self.finish_app_output(event, &lines)).collect()
            }
            EventKind::Frame { connection, .. } => {
                let queue = self.connections.entry((event.attempt.clone(), *connection)).or_default();
                let frames = queue.push(&self.redactor, event);
                frames.into_iter().map(|frame| self.finish_frame(frame)).collect()
            }
            kind => {
                if !matches!(kind, EventKind::ChunkTimed { .. }) {
                    self.connections.values().for_each(|queue| queue.scan_pending(&self.redactor));
                }
                self.sanitize_fields(kind);
                let mut events = match kind {
                    EventKind::CheckFinished(_) => self.flush_connections(|attempt| *attempt == event.attempt),
                    EventKind::RunFinished { .. } => self.finish(event.at_ms),
                    _ => Vec::new(),
                };
                events.push(event);
                events
            }
        }
    }

    /// Returns all buffered events, and notes with the numbers of truncated payloads and redacted values.
    pub fn finish(&mut self, at_ms: f64) -> Vec<Event> {
        let mut events = self.flush_connections(|_| true);
        for (lines, event) in std::mem::take(&mut self.app_output).flush(&self.redactor) {
            events.push(self.finish_app_output(event, &lines));
        }
        let mut add_note =
            |text| events.push(Event { at_ms: round_ms(at_ms), attempt: None, kind: EventKind::Note { text } });
        let truncated_count = std::mem::take(&mut self.truncated_count);
        if truncated_count > 0 {
            let limit = self.payload_limit;
            add_note(format!(
                "Payloads over {limit} bytes were shortened, and say so where they end ({truncated_count} in all)."
            ));
        }
        let redacted_count = self.redactor.count_redacted_values();
        if redacted_count > 0 && !std::mem::replace(&mut self.has_reported_redactions, true) {
            add_note(format!("Redacted {}.", format_count(redacted_count, "secret value")));
        }
        events
    }

    fn flush_connections(&mut self, is_selected: impl Fn(&Option<Attempt>) -> bool) -> Vec<Event> {
        let queues = self.connections.extract_if(.., |(attempt, _), _| is_selected(attempt));
        let frames: Vec<_> = queues.flat_map(|(_, mut queue)| queue.flush(&self.redactor)).collect();
        frames.into_iter().map(|frame| self.finish_frame(frame)).collect()
    }

    /// Stores `redacted_lines` in `event`, without escape sequences and with each line truncated.
    fn finish_app_output(&mut self, event: Event, redacted_lines: &str) -> Event {
        let lines = CSI_SEQUENCE.replace_all(redacted_lines.strip_suffix('\n').unwrap_or(redacted_lines), "");
        let mut text = String::with_capacity(lines.len());
        for line in lines.split('\n') {
            let mut line = line.to_owned();
            self.truncated_count += usize::from(truncate_bytes(&mut line, self.payload_limit));
            text.extend([&line, "\n"]);
        }
        text.pop();
        Event { kind: EventKind::AppOutput { text }, ..event }
    }

    /// Redacts and truncates the rest of `frame`. A frame that needs neither keeps its exact bytes.
    fn finish_frame(&mut self, Frame { mut event, json, is_modified, .. }: Frame) -> Event {
        match (&mut event.kind, json) {
            (EventKind::Frame { text, .. }, Some(mut json)) => {
                let is_redacted = self.redactor.redact_json(&mut json);
                let is_truncated = truncate_strings(&mut json, self.payload_limit);
                if is_modified || is_redacted || is_truncated {
                    *text = json.to_string();
                }
                let frame_limit = self.payload_limit.saturating_mul(FRAME_LIMIT_FACTOR);
                self.truncated_count += usize::from(truncate_bytes(text, frame_limit) || is_truncated);
            }
            (kind, _) => self.sanitize_fields(kind),
        }
        event
    }

    /// Redacts and truncates the text fields of `kind`, except check ids and part names, which the policy refers to.
    fn sanitize_fields(&mut self, kind: &mut EventKind) {
        let texts: Vec<&mut String> = match kind {
            EventKind::RunStarted(start) => list_start_fields(start),
            EventKind::EnvironmentDetected(facts) => list_facts_fields(facts).collect(),
            EventKind::CheckStarted | EventKind::Merged { .. } => Vec::new(),
            EventKind::Step { text, .. }
            | EventKind::Frame { text, .. }
            | EventKind::Finding { text, .. }
            | EventKind::AppOutput { text }
            | EventKind::Note { text } => vec![text],
            EventKind::ChunkTimed { marker, written_ms, painted_ms, error_ms } => {
                (*written_ms, *error_ms) = (round_ms(*written_ms), round_ms(*error_ms));
                *painted_ms = painted_ms.filter(|ms| ms.is_finite()).map(round_ms);
                vec![marker]
            }
            EventKind::Screenshot(screenshot) => vec![&mut screenshot.name],
            EventKind::PartFinished { result, .. } | EventKind::CheckFinished(result) => {
                let CheckResult { verdict: _, reason, mismatch, location, blocked_by: _ } = result;
                let details =
                    mismatch.iter_mut().flat_map(|Mismatch { sent, expected, actual }| [sent, expected, actual]);
                reason.iter_mut().chain(location).chain(details).collect()
            }
            EventKind::Parity { group, name, screenshot, .. } => {
                [group, name].into_iter().chain(screenshot.as_mut().map(|screenshot| &mut screenshot.name)).collect()
            }
            EventKind::RunFinished { cause, .. } => cause.iter_mut().collect(),
        };
        for text in texts {
            *text = self.redactor.redact_text(text);
            self.truncated_count += usize::from(truncate_bytes(text, self.payload_limit));
        }
    }
}

/// Redacts the values that `redactor` now knows in `events`, which were already sanitized. Their order is unchanged.
pub(super) fn redact_known_values(redactor: &Redactor, events: &mut [Event]) {
    let redactor = redactor.without_detection();
    let mut sanitizer = Sanitizer::new(redactor.clone(), usize::MAX);
    let mut connections: HashMap<_, Vec<&mut Event>> = HashMap::new();
    for event in events {
        match &mut event.kind {
            EventKind::Frame { connection, .. } => {
                connections.entry((event.attempt.clone(), *connection)).or_default().push(event);
            }
            kind => sanitizer.sanitize_fields(kind),
        }
    }
    for frame_events in connections.into_values() {
        let mut queue = FrameQueue::default();
        let mut pending_events = VecDeque::new();
        let frame_count = frame_events.len();
        for (index, event) in frame_events.into_iter().enumerate() {
            let mut frames = queue.push(&redactor, event.clone());
            pending_events.push_back(event);
            if index + 1 == frame_count {
                frames.extend(queue.flush(&redactor));
            }
            for (event, frame) in pending_events.drain(..frames.len()).zip(frames) {
                *event = sanitizer.finish_frame(frame);
            }
        }
    }
}

fn list_start_fields(start: &mut RunStart) -> Vec<&mut String> {
    let setup = &mut start.setup;
    let mut texts = vec![&mut setup.label, &mut setup.command, &mut setup.app_url, &mut setup.os];
    texts.extend(setup.app_commit.iter_mut().chain(list_facts_fields(&mut setup.environment)));
    texts.extend(start.policy.known.values_mut());
    for check in &mut start.plan {
        texts.push(&mut check.title);
        texts.extend([&mut check.why, &mut check.source, &mut check.file].into_iter().flatten());
    }
    texts
}

fn list_facts_fields(facts: &mut DetectedEnvironment) -> impl Iterator<Item = &mut String> {
    facts.clock_error_ms = facts.clock_error_ms.map(round_ms);
    [&mut facts.browser, &mut facts.driver, &mut facts.client].into_iter().flatten()
}

fn truncate_strings(value: &mut Value, limit: usize) -> bool {
    match value {
        Value::String(text) => truncate_bytes(text, limit),
        Value::Array(items) => {
            items.iter_mut().fold(false, |is_truncated, item| truncate_strings(item, limit) | is_truncated)
        }
        Value::Object(members) => {
            members.values_mut().fold(false, |is_truncated, item| truncate_strings(item, limit) | is_truncated)
        }
        _ => false,
    }
}
