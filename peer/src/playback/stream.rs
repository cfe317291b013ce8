//! Sends a step's session updates on their schedule.

use std::sync::Arc;
use std::time::Duration;

use tokio::sync::oneshot;
use tokio::time::Instant;
use understudy_scenarios::agent::Say;
use understudy_scenarios::{AgentStep, Need};

use super::{PlayResult, PlaybackHandle};
use crate::protocol::UpdateEnvelope;
use crate::server::ServerState;
use crate::transport::{Effect, FrameKind, FrameOrigin};

/// A stream waits for the writer after this many frames, so that a slow client does not make the queue grow.
const FLUSH_INTERVAL: usize = 512;
/// Tokio's average wake-up delay: it rounds both a deadline and the sleep before it up to a millisecond.
const TIMER_LAG: Duration = Duration::from_millis(1);

/// Sends the updates of `step`. For a background step, returns as soon as its stream has started.
pub(super) async fn send_updates(handle: &Arc<PlaybackHandle>, step: &AgentStep, timeout: Duration) -> PlayResult {
    let say =
        if let AgentStep::Say(say) | AgentStep::Think(say) | AgentStep::User(say) = step { Some(&say.0) } else { None };
    let stream = UpdateStream::new(handle, step, say)?;
    if !say.is_some_and(|say| say.background) {
        return stream.run(handle, timeout).await;
    }
    let guard = BackgroundStreamGuard::new(handle.clone());
    // The result is ignored, because an error that stops the stream also stops the next step, which reports it.
    tokio::spawn(async move {
        _ = stream.run(&guard.handle, timeout).await;
        drop(guard);
    });
    Ok(())
}

/// Waits for the background streams of `session_id` and its subagents, or for all if it is `None`.
pub(super) async fn wait_for_streams(handle: &PlaybackHandle, session_id: Option<&str>) {
    let mut changes = handle.with_playback(|playback| playback.subscribe());
    while handle.with_playback(|playback| playback.slots.is_streaming(session_id)) {
        _ = changes.changed().await;
    }
}

/// Makes the running background streams send their remaining updates immediately, and waits for them.
pub(super) async fn finish_streams_unpaced(handle: &PlaybackHandle) {
    handle.with_playback(|playback| {
        playback.skips_pacing = true;
        playback.notify();
    });
    wait_for_streams(handle, None).await;
    handle.with_playback(|playback| playback.skips_pacing = false);
}

/// Whether a stream's updates are added to the session's history.
#[derive(Clone, Copy)]
enum Retention {
    Transient,
    /// Replayed to clients that advertise the need, if there is one.
    Replayed(Option<Need>),
}

/// The encoded updates of one step.
struct UpdateStream {
    session_id: String,
    turn_index: Option<usize>,
    envelope: UpdateEnvelope,
    /// Each update with its offset from the start of the stream.
    updates: Vec<(Duration, String)>,
    origin: FrameOrigin,
    retention: Retention,
    splits_writes: bool,
    created_at: Instant,
    /// Resolves when the previous text stream is complete, to the scheduled time of its last chunk.
    previous_stream: Option<oneshot::Receiver<Instant>>,
    /// The minimum time between the previous stream's last chunk and this stream's first.
    initial_gap: Duration,
    on_complete: oneshot::Sender<Instant>,
}

impl UpdateStream {
    /// `say` is the step's text and pacing, if it streams text.
    fn new(handle: &PlaybackHandle, step: &AgentStep, say: Option<&Say>) -> PlayResult<Self> {
        let client = handle.get_client().unwrap_or_default();
        let mut rng = handle.with_playback(|playback| playback.jitter_rng.fork());
        let mut get_offset =
            |index| handle.hub.scale_duration(say.map_or(0.0, |say| get_offset_seconds(say, index, &mut rng)));
        handle.with_session(|slot, session| {
            let updates = slot.encoder.encode_step(step, session, &client);
            let is_subagent = slot.encoder.is_subagent();
            let is_reply = matches!(step, AgentStep::Say(_)) && !is_subagent;
            let retention = if matches!(step, AgentStep::Notice(_) | AgentStep::Update(_)) {
                Retention::Transient
            } else {
                Retention::Replayed(is_subagent.then_some(Need::Subagents).or(step.get_required_capability()))
            };
            let (on_complete, completion) = oneshot::channel();
            Self {
                created_at: Instant::now(),
                session_id: session.id.clone(),
                turn_index: slot.turn_index,
                envelope: session.codec.create_update_envelope(&slot.encoder.get_address(&session.id).sender_id),
                updates: updates.into_iter().enumerate().map(|(index, update)| (get_offset(index), update)).collect(),
                origin: FrameOrigin::Playback(
                    handle.log.clone(),
                    if is_reply { FrameKind::ReplyChunk } else { FrameKind::Other },
                ),
                retention,
                splits_writes: say.is_some_and(|say| say.cut),
                previous_stream: say.and_then(|_| slot.last_text_stream.replace(completion)),
                initial_gap: handle.hub.scale_duration(say.map_or(0.0, get_interval_seconds)),
                on_complete,
            }
        })
    }

    /// While the session has no connection, the updates are only added to its history.
    async fn run(self, handle: &PlaybackHandle, timeout: Duration) -> PlayResult {
        let mut start_time = self.created_at;
        if let Some(previous_stream) = self.previous_stream
            && let Ok(previous_end) = previous_stream.await
        {
            start_time = start_time.max(previous_end + self.initial_gap);
        }
        let mut scheduled_time = start_time;
        let is_interrupted = |state: &mut ServerState| {
            let playback = &state.playbacks[handle.id];
            (playback.skips_pacing || playback.is_output_cancelled(self.turn_index)).then_some(())
        };
        for (index, (offset, update)) in self.updates.into_iter().enumerate() {
            let frame: Arc<str> = self.envelope.wrap(&update).into();
            scheduled_time = scheduled_time.max(start_time + offset);
            if scheduled_time > self.created_at
                && handle.wait_with_deadline(Some(scheduled_time - TIMER_LAG), is_interrupted).await.is_some()
            {
                scheduled_time = Instant::now();
            }
            if (index + 1).is_multiple_of(FLUSH_INTERVAL) {
                handle.flush(&self.session_id, timeout).await?;
            }
            let ServerState { playbacks, sessions, connections, .. } = &mut *handle.lock_state();
            if playbacks[handle.id].is_output_cancelled(self.turn_index) {
                return Ok(());
            }
            let Some(session) = sessions.get_mut(&self.session_id) else { continue };
            if let Retention::Replayed(need) = self.retention {
                session.append_history(need, frame.clone());
            }
            if let Some(connection) = session.get_connection_id().and_then(|id| connections.get(id)) {
                let effect = if self.splits_writes { Effect::SplitLine(frame) } else { Effect::Line(frame) };
                connection.sender.send_effect(effect, self.origin.clone());
            }
        }
        _ = self.on_complete.send(scheduled_time);
        handle.flush(&self.session_id, timeout).await
    }
}

fn get_interval_seconds(say: &Say) -> f64 {
    say.every.map(|every| every.0.as_secs_f64()).or(say.rate.map(f64::recip)).unwrap_or_default()
}

/// Returns the time of chunk `index`. It is measured from the start of the stream, so that delays do not accumulate.
fn get_offset_seconds(say: &Say, index: usize, rng: &mut fastrand::Rng) -> f64 {
    let offset = say.at.get(index).map_or(get_interval_seconds(say) * index as f64, |at| at.0.as_secs_f64());
    offset + say.jitter.map_or(0.0, |max_jitter| max_jitter.0.as_secs_f64() * (rng.f64() * 2.0 - 1.0))
}

/// Counts a background stream in its slot until it is dropped.
struct BackgroundStreamGuard {
    handle: Arc<PlaybackHandle>,
    slot_name: String,
}

impl BackgroundStreamGuard {
    fn new(handle: Arc<PlaybackHandle>) -> Self {
        let slot_name = handle.with_playback(|playback| {
            playback.slots.get_current_mut().background_stream_count += 1;
            playback.slots.get_current_name().to_owned()
        });
        Self { handle, slot_name }
    }
}

impl Drop for BackgroundStreamGuard {
    fn drop(&mut self) {
        self.handle.with_playback(|playback| {
            if let Some(slot) = playback.slots.get_mut(&self.slot_name) {
                slot.background_stream_count -= 1;
            }
            playback.notify();
        });
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Returns the offsets of the first three chunks of the `say` step in `yaml`.
    fn get_offsets(yaml: &str, seed: u64) -> Vec<f64> {
        let say = understudy_scenarios::Source::new("say", yaml).parse().unwrap();
        let mut rng = fastrand::Rng::with_seed(seed);
        (0..3).map(|index| get_offset_seconds(&say, index, &mut rng)).collect()
    }

    #[test]
    fn every_pacing_option_gives_offsets_from_the_start() {
        assert_eq!(get_offsets("every: 500ms", 0), [0.0, 0.5, 1.0]);
        assert_eq!(get_offsets("rate: 4", 0), [0.0, 0.25, 0.5]);
        assert_eq!(get_offsets("at: [1s, 1s, 5s]", 0), [1.0, 1.0, 5.0]);
    }

    #[test]
    fn jitter_depends_on_the_seed_and_stays_in_bounds() {
        let get_jittered = |seed| get_offsets("{ every: 1s, jitter: 100ms }", seed);
        assert!(get_jittered(1) == get_jittered(1) && get_jittered(1) != get_jittered(2));
        assert!(get_jittered(1).iter().zip([0.0, 1.0, 2.0]).all(|(actual, expected)| (actual - expected).abs() <= 0.1));
    }
}
