//! Measures the time from the peer's write of a chunk to its paint.

use std::collections::HashMap;
use std::time::{Duration, Instant};

use understudy_artifacts::{DetectedEnvironment, EventKind};
use understudy_peer::MarkerWrite;

use crate::executor::CheckContext;
use crate::probe::protocol::LastEvent;
use crate::probe::{Paint, ProbeClient};

const CONTENTION_NOTE: &str = "Chunks that were painted while other checks ran on the same cores are not timed.";

#[derive(Debug)]
struct TrackedMarker {
    time: Instant,
    is_in_reply: bool,
    /// It is the first new marker of a chunk of the reply.
    is_timed: bool,
}

struct TimedChunk {
    marker: String,
    written_ms: f64,
    paint: Option<Paint>,
}

impl TimedChunk {
    fn get_latency(&self) -> Option<Duration> {
        self.paint.map(|paint| Duration::from_secs_f64((paint.at_ms - self.written_ms).max(0.0) / 1e3))
    }
}

pub(crate) struct LatencyObserver<'a> {
    check: &'a CheckContext<'a>,
    /// How many of the peer's marker writes have been read.
    write_count: usize,
    first_writes: HashMap<String, TrackedMarker>,
    timed_markers: Vec<String>,
    /// The newest marker in the reply to the last prompt.
    last_turn_marker: Option<String>,
    /// When the bot scrolled, clicked or reloaded. A chunk that was painted only after that is not timed.
    interference_times_ms: Vec<f64>,
    max_latency: Option<Duration>,
}

impl<'a> LatencyObserver<'a> {
    pub fn new(check: &'a CheckContext<'a>) -> Self {
        Self {
            check,
            write_count: 0,
            first_writes: HashMap::new(),
            timed_markers: Vec::new(),
            last_turn_marker: None,
            interference_times_ms: Vec::new(),
            max_latency: None,
        }
    }

    pub fn record_interference(&mut self) {
        self.interference_times_ms.push(self.check.events.to_elapsed_ms(Instant::now()));
    }

    pub fn record_turn_start(&mut self) {
        self.last_turn_marker = None;
    }

    /// Reads the markers that the peer has written since the previous call. Those in `prompts` are only echoes.
    pub fn read_marker_writes(&mut self, prompts: &[String]) {
        for MarkerWrite { marker, at: time, in_chunk: is_in_reply } in
            self.check.performance.get_marker_writes(self.write_count)
        {
            self.write_count += 1;
            if let Some(first_write) = self.first_writes.get_mut(&marker) {
                first_write.is_in_reply |= is_in_reply;
                continue;
            }
            let is_agent_text = is_in_reply && !prompts.iter().any(|prompt| prompt.contains(&marker));
            let is_new_chunk = self.timed_markers.last().is_none_or(|last| self.first_writes[last].time != time);
            let is_timed = is_agent_text && is_new_chunk;
            if is_timed {
                self.timed_markers.push(marker.clone());
            }
            if is_agent_text {
                self.last_turn_marker = Some(marker.clone());
            }
            self.first_writes.insert(marker, TrackedMarker { time, is_in_reply, is_timed });
        }
    }

    pub fn record_paints(&mut self, paints: &[(String, f64)], probe: &ProbeClient) {
        let latencies = paints.iter().filter_map(|(marker, _)| self.get_timed_chunk(marker, probe)?.get_latency());
        self.max_latency = self.max_latency.max(latencies.max());
    }

    pub fn get_max_latency(&self) -> Option<Duration> {
        self.max_latency
    }

    pub fn is_in_reply(&self, marker: &str) -> bool {
        self.first_writes.get(marker).is_some_and(|write| write.is_in_reply)
    }

    pub fn has_reply(&self) -> bool {
        self.first_writes.values().any(|write| write.is_in_reply)
    }

    /// Describes the agent's last frame. While more frames may follow, it proves nothing.
    pub fn get_last_event(&self, has_user_acted: bool) -> LastEvent {
        let unknown = LastEvent { has_user_acted, ..LastEvent::default() };
        if self.check.performance.is_streaming() || self.check.options.agent.is_some() {
            return unknown;
        }
        let frame = self.check.performance.get_last_frame();
        let mut new_marks = frame.marks;
        new_marks.retain(|mark| self.first_writes.get(&mark.marker).is_some_and(|first| first.time == mark.at));
        match new_marks.last() {
            Some(last) if last.in_chunk => LastEvent { markers: vec![last.marker.clone()], is_chunk: true, ..unknown },
            Some(_) => LastEvent { markers: new_marks.into_iter().map(|mark| mark.marker).collect(), ..unknown },
            None if frame.ends_turn => {
                LastEvent { markers: Vec::from_iter(self.last_turn_marker.clone()), ends_turn: true, ..unknown }
            }
            None => unknown,
        }
    }

    /// The chunk that `marker` times, unless the bot interfered between its write and its paint.
    fn get_timed_chunk(&self, marker: &str, probe: &ProbeClient) -> Option<TimedChunk> {
        let written_ms =
            self.check.events.to_elapsed_ms(self.first_writes.get(marker).filter(|write| write.is_timed)?.time);
        let paint = probe.get_paint(marker);
        let mut end_ms = paint.map_or(f64::INFINITY, |paint| paint.at_ms);
        // A chunk that was over the budget before the bot interfered is late because of the UI.
        if !self.check.profile.is_virtualised.get() {
            end_ms = end_ms.min(written_ms + self.check.config.budget.0.as_secs_f64() * 1e3);
        }
        let has_interference = self.interference_times_ms.iter().any(|time| (written_ms..end_ms).contains(time));
        (!has_interference).then(|| TimedChunk { marker: marker.to_owned(), written_ms, paint })
    }

    fn get_timed_chunks(&self, probe: &ProbeClient) -> Vec<TimedChunk> {
        self.timed_markers.iter().filter_map(|marker| self.get_timed_chunk(marker, probe)).collect()
    }

    pub fn get_latencies(&self, probe: &ProbeClient) -> Vec<Duration> {
        self.get_timed_chunks(probe).iter().filter_map(TimedChunk::get_latency).collect()
    }

    /// Emits the timing of each chunk that no other job can have delayed.
    pub fn report(&self, probe: &ProbeClient) {
        let CheckContext { events, scheduler, profile, .. } = self.check;
        profile.max_latency.set(self.max_latency.or(profile.max_latency.get()));
        let contention = scheduler.get_contention(self.check.job_index);
        let to_instant = |time_ms: f64| events.get_start_time() + Duration::from_secs_f64(time_ms.max(0.0) / 1e3);
        let is_contended = |chunk: &TimedChunk| {
            chunk.paint.is_some_and(|paint| contention.affects(to_instant(chunk.written_ms)..to_instant(paint.at_ms)))
        };
        let (contended, chunks): (Vec<_>, Vec<_>) = self.get_timed_chunks(probe).into_iter().partition(is_contended);
        if !contended.is_empty() && scheduler.take_contention_note() {
            events.emit(EventKind::Note { text: CONTENTION_NOTE.to_owned() });
        }
        let clock_error_ms = chunks.iter().filter_map(|chunk| Some(chunk.paint?.error_ms)).reduce(f64::max);
        events.emit(EventKind::EnvironmentDetected(DetectedEnvironment {
            clock_error_ms,
            ..DetectedEnvironment::default()
        }));
        for TimedChunk { marker, written_ms, paint } in chunks {
            let painted_ms = paint.map(|paint| paint.at_ms);
            let error_ms = paint.map_or(0.0, |paint| paint.error_ms);
            let timing = EventKind::ChunkTimed { marker, written_ms, painted_ms, error_ms };
            events.emit_at(painted_ms.unwrap_or(written_ms), timing);
        }
    }
}
