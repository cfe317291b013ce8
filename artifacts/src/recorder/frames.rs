//! Redaction of one connection's frames, in which several streams of text may be interleaved.

use std::collections::VecDeque;

use indexmap::IndexMap;
use serde_json::Value;

use crate::redact::Stream;
use crate::{Direction, Event, EventKind, Redactor};

/// The locations of text that a client appends to the text of earlier frames.
const DELTA_POINTERS: [&str; 4] = [
    "/params/update/content/text",
    "/params/update/content/content/text",
    "/params/update/_meta/terminal_output/data",
    "/params/update/_meta/terminal_output_delta/data",
];

/// A frame event with its parsed JSON.
pub(super) struct Frame {
    pub event: Event,
    /// `None` if the frame is not valid JSON.
    pub json: Option<Value>,
    /// Whether `json` differs from the event's text.
    pub is_modified: bool,
    /// The location of a delta that is still buffered in its stream.
    pending_delta: Option<&'static str>,
}

/// Identifies the text that a delta is appended to.
#[derive(Clone, PartialEq, Eq, Hash)]
struct StreamKey {
    session_id: String,
    /// The tool call's id, or else the kind of update.
    target: String,
}

/// Buffers frames, in order, until no later delta can complete a secret in them.
#[derive(Default)]
pub(super) struct FrameQueue {
    frames: VecDeque<Frame>,
    /// The sequence number of `frames[0]`.
    first_sequence_number: usize,
    streams: IndexMap<StreamKey, Stream<usize>>,
}

impl FrameQueue {
    /// Appends an [`EventKind::Frame`], and returns the frames whose deltas are now redacted.
    pub fn push(&mut self, redactor: &Redactor, event: Event) -> Vec<Frame> {
        let EventKind::Frame { text, direction, .. } = &event.kind else { return Vec::new() };
        let json = serde_json::from_str::<Value>(text).ok();
        let frame = json.as_ref().unwrap_or(&Value::Null);
        let update = &frame["params"]["update"];
        let key = StreamKey {
            session_id: frame["params"]["sessionId"].to_string(),
            target: update.get("toolCallId").unwrap_or(&update["sessionUpdate"]).to_string(),
        };
        let ends_turn = frame.pointer("/result/stopReason").is_some();
        let ends_tool_call = update["status"] == "completed" || update["status"] == "failed";
        let delta = DELTA_POINTERS
            .into_iter()
            .filter(|_| *direction == Direction::ToClient)
            .find_map(|pointer| Some((pointer, frame.pointer(pointer)?.as_str()?)));

        let mut released = Vec::new();
        let sequence_number = self.first_sequence_number + self.frames.len();
        if let Some((_, text)) = delta {
            released = self.streams.entry(key.clone()).or_default().push(redactor, text, sequence_number);
        }
        if ends_tool_call && let Some(stream) = self.streams.swap_remove(&key) {
            released.extend(stream.flush(redactor));
        }
        let pending_delta = delta.map(|(pointer, _)| pointer);
        let mut frame = Frame { event, json, is_modified: false, pending_delta };
        // A frame that waits behind a delta may hold a secret that a step quotes in the meantime.
        if let Some(json) = frame.json.as_mut().filter(|_| pending_delta.is_none() && !self.frames.is_empty()) {
            frame.is_modified = redactor.redact_json(json);
        }
        self.frames.push_back(frame);
        let mut frames = self.apply_deltas(released);
        if ends_turn {
            frames.extend(self.flush(redactor));
        }
        frames
    }

    /// Returns all buffered frames, with their deltas redacted.
    pub fn flush(&mut self, redactor: &Redactor) -> Vec<Frame> {
        let released = self.streams.drain(..).flat_map(|(_, stream)| stream.flush(redactor)).collect();
        self.apply_deltas(released)
    }

    /// Makes `redactor` remember the secrets in the buffered deltas.
    pub fn scan_pending(&self, redactor: &Redactor) {
        for stream in self.streams.values() {
            stream.scan_pending(redactor);
        }
    }

    /// Writes each redacted delta to the frame with its sequence number, and removes the leading complete frames.
    fn apply_deltas(&mut self, deltas: Vec<(String, usize)>) -> Vec<Frame> {
        for (redacted, sequence_number) in deltas {
            let frame = &mut self.frames[sequence_number - self.first_sequence_number];
            if let (Some(pointer), Some(json)) = (frame.pending_delta.take(), &mut frame.json)
                && let Some(delta) = json.pointer_mut(pointer)
            {
                frame.is_modified |= *delta != redacted;
                *delta = redacted.into();
            }
        }
        let complete_count = self.frames.iter().take_while(|frame| frame.pending_delta.is_none()).count();
        self.first_sequence_number += complete_count;
        self.frames.drain(..complete_count).collect()
    }
}
