//! The frames that one playback has written, with their timestamps and markers.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Instant;

use understudy_scenarios::Nonce;

/// One occurrence of a marker in a written frame.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct MarkerWrite {
    /// The marker.
    pub marker: String,
    /// When its frame was written.
    pub at: Instant,
    /// Whether the frame was a chunk of the agent's own reply.
    pub in_chunk: bool,
}

/// The most recent frame that a playback wrote.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct LastFrame {
    /// The markers in it.
    pub marks: Vec<MarkerWrite>,
    /// Whether it ended a turn with a stop reason.
    pub ends_turn: bool,
}

/// What the sender knows about a frame, so that the log does not have to parse it.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum FrameKind {
    /// A chunk of the reply of the agent itself, not of a subagent.
    ReplyChunk,
    /// Ends a turn with a stop reason, not with an error.
    TurnEnd,
    #[default]
    Other,
}

/// Shared by a playback and the writers of its connections.
pub(crate) struct FrameLog {
    pub label: Arc<str>,
    pub nonce: Nonce,
    entries: Mutex<Entries>,
}

#[derive(Default)]
struct Entries {
    frames: Vec<(Instant, Arc<str>)>,
    marks: Vec<MarkerWrite>,
    /// The index in `marks` of the last frame's first marker.
    last_frame_mark_index: usize,
    last_frame_kind: FrameKind,
}

impl FrameLog {
    pub fn new(label: &str, nonce: Nonce) -> Self {
        Self { label: label.into(), nonce, entries: Mutex::default() }
    }

    pub fn append(&self, frame: &Arc<str>, at: Instant, kind: FrameKind) {
        let in_chunk = kind == FrameKind::ReplyChunk;
        let marks =
            self.nonce.find_markers(frame).map(|marker| MarkerWrite { marker: marker.to_owned(), at, in_chunk });
        let mut entries = self.lock_entries();
        entries.last_frame_mark_index = entries.marks.len();
        entries.last_frame_kind = kind;
        entries.marks.extend(marks);
        entries.frames.push((at, frame.clone()));
    }

    /// Returns the frames from `start_index` on, each with the time of its write.
    pub fn get_frames(&self, start_index: usize) -> Vec<(Instant, Arc<str>)> {
        self.lock_entries().frames.get(start_index..).unwrap_or_default().to_vec()
    }

    /// Returns the marker occurrences from `start_index` on.
    pub fn get_marks(&self, start_index: usize) -> Vec<MarkerWrite> {
        self.lock_entries().marks.get(start_index..).unwrap_or_default().to_vec()
    }

    pub fn get_last_frame(&self) -> LastFrame {
        let entries = self.lock_entries();
        LastFrame {
            marks: entries.marks[entries.last_frame_mark_index..].to_vec(),
            ends_turn: entries.last_frame_kind == FrameKind::TurnEnd,
        }
    }

    fn lock_entries(&self) -> MutexGuard<'_, Entries> {
        self.entries.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
