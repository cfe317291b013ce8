//! A run that a test scripts event by event.

use std::io::Cursor;
use std::sync::Arc;

use image::{ImageFormat, Rgb, RgbImage};
use serde_json::json;
use tempfile::TempDir;
use understudy_artifacts::*;

pub struct TestRun {
    pub recorder: Recorder,
    pub temporary_directory: Arc<TempDir>,
}

/// A finished run. Its directory is deleted when this is dropped.
pub struct RecordedRun {
    pub evidence: Evidence,
    _temporary_directory: Arc<TempDir>,
}

impl std::ops::Deref for RecordedRun {
    type Target = Record;

    fn deref(&self) -> &Record {
        &self.evidence.record
    }
}

impl RecordedRun {
    pub fn read_text(&self, file: &str) -> String {
        String::from_utf8(self.evidence.read_file(file).unwrap()).unwrap()
    }
}

pub fn create_run_start(ids: &[&str]) -> RunStart {
    let check = |id: &&str| PlannedCheck { id: id.to_string(), title: format!("Title of {id}"), ..Default::default() };
    let setup = Setup {
        date: "2027-01-02T03:04:05Z".parse().unwrap(),
        label: "test".into(),
        seed: 7,
        command: "understudy run".into(),
        jobs: 1,
        repeat: 1,
        budget_ms: 1000.0,
        ..Default::default()
    };
    let selection = ids.iter().map(|id| id.to_string()).collect();
    RunStart { setup, plan: ids.iter().map(check).collect(), selection, policy: Policy::default() }
}

pub fn create_recorder_options(destination: Destination, secrets: &[&str]) -> RecorderOptions {
    RecorderOptions::new(destination, Redactor::without_environment(secrets.iter().map(|secret| secret.to_string())))
}

impl TestRun {
    pub fn start(start: RunStart) -> Self {
        Self::start_observed(start, &[], ())
    }

    pub fn start_observed(start: RunStart, secrets: &[&str], observer: impl Observer) -> Self {
        let temporary_directory = Arc::new(TempDir::new().unwrap());
        let options = create_recorder_options(Destination::Under(temporary_directory.path().into()), secrets);
        Self { recorder: Recorder::start(options, start, observer).unwrap(), temporary_directory }
    }

    /// Emits one attempt with `event_kinds`, whose steps outside its parts have `verdict`.
    pub fn emit_attempt(
        &self,
        id: &str,
        number: u32,
        event_kinds: impl IntoIterator<Item = EventKind>,
        verdict: Verdict,
    ) {
        let events = self.recorder.get_events().for_attempt(Attempt { check: id.into(), number });
        events.emit(EventKind::CheckStarted);
        event_kinds.into_iter().for_each(|kind| events.emit(kind));
        events.emit(EventKind::CheckFinished(create_result(verdict, id)));
    }

    pub fn finish_with(self, ending: Ending) -> RecordedRun {
        self.recorder.get_events().emit(EventKind::RunFinished { ending, cause: None });
        let directory = self.recorder.get_directory().to_owned();
        RecordedRun {
            evidence: Evidence { directory, record: self.recorder.finish().unwrap() },
            _temporary_directory: self.temporary_directory,
        }
    }

    pub fn finish(self) -> RecordedRun {
        self.finish_with(Ending::Complete)
    }
}

/// A complete run of plain checks.
pub fn record_verdicts(verdicts: &[(&str, Verdict)]) -> RecordedRun {
    let run = TestRun::start(create_run_start(&verdicts.iter().map(|(id, _)| *id).collect::<Vec<_>>()));
    verdicts.iter().for_each(|(id, verdict)| run.emit_attempt(id, 1, [], *verdict));
    run.finish()
}

/// A complete run of the one check `a`.
pub fn record_events(event_kinds: impl IntoIterator<Item = EventKind>) -> RecordedRun {
    let run = TestRun::start(create_run_start(&["a"]));
    run.emit_attempt("a", 1, event_kinds, Verdict::Pass);
    run.finish()
}

pub fn create_result(verdict: Verdict, subject: &str) -> CheckResult {
    match verdict {
        Verdict::Pass => CheckResult::pass(),
        _ => CheckResult::new(verdict, format!("{subject} went wrong")),
    }
}

pub fn create_part_event(name: &str, verdict: Verdict) -> EventKind {
    EventKind::PartFinished { name: name.into(), advice: false, result: create_result(verdict, name) }
}

pub fn create_page_error(text: &str) -> EventKind {
    EventKind::Finding { rule: Rule::PageClean, text: text.into(), is_violation: true, is_provoked: false }
}

pub fn create_frame_event(text: impl ToString) -> EventKind {
    EventKind::Frame { connection: 1, direction: Direction::ToClient, text: text.to_string() }
}

pub fn create_chunk_event(text: &str) -> EventKind {
    let update = json!({ "sessionUpdate": "agent_message_chunk", "content": { "type": "text", "text": text } });
    create_frame_event(
        json!({ "jsonrpc": "2.0", "method": "session/update", "params": { "sessionId": "s", "update": update } }),
    )
}

pub fn create_timing_event(written_ms: f64, latency_ms: f64) -> EventKind {
    let painted_ms = Some(written_ms + latency_ms);
    EventKind::ChunkTimed { marker: "4821first9137".into(), written_ms, painted_ms, error_ms: 1.5 }
}

pub fn create_rect(x: f64, y: f64, width: f64, height: f64) -> Rect {
    Rect { x, y, width, height }
}

/// A white screenshot of 40 × 20 pixels, with a blue square of 4 × 4 at each of `squares`.
pub fn create_png(squares: &[(u32, u32)]) -> Vec<u8> {
    let inside = |x, y| squares.iter().any(|&(left, top)| (left..left + 4).contains(&x) && (top..top + 4).contains(&y));
    encode_png(&RgbImage::from_fn(40, 20, |x, y| if inside(x, y) { Rgb([0, 0, 255]) } else { Rgb([255; 3]) }))
}

pub fn encode_png(image: &RgbImage) -> Vec<u8> {
    let mut bytes = Cursor::new(Vec::new());
    image.write_to(&mut bytes, ImageFormat::Png).unwrap();
    bytes.into_inner()
}

pub fn create_screenshot(name: &str, squares: &[(u32, u32)]) -> Screenshot {
    Screenshot {
        name: name.into(),
        png: create_png(squares),
        viewport: Viewport { width: 40, height: 20 },
        ..Default::default()
    }
}
