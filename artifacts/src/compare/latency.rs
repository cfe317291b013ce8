//! The checks that got slower or faster by more than noise.

use crate::{Check, Latency};

/// A paint waits for the next frame, so two frames at 60 Hz are noise on any machine.
const FRAME_NOISE_MS: f64 = 34.0;
/// The median of fewer samples is unreliable.
const MIN_CHUNK_COUNT: usize = 8;

/// A check whose median chunk to paint moved by more than noise.
#[derive(Clone, Debug, PartialEq)]
pub struct LatencyShift {
    /// The check.
    pub id: String,
    /// The earlier times.
    pub before: Latency,
    /// The later times.
    pub after: Latency,
}

/// The noise threshold is the sum of both clock errors, two frames, and the smaller p50-to-p95 spread.
pub(super) fn detect_shift(old: &Check, new: &Check) -> Option<LatencyShift> {
    let before = old.chunk_to_paint_ms?;
    let after = new.chunk_to_paint_ms?;
    let spread = (before.p95 - before.p50).min(after.p95 - after.p50);
    let noise = before.error_bound + after.error_bound + FRAME_NOISE_MS + spread;
    let shifted =
        before.sample_count.min(after.sample_count) >= MIN_CHUNK_COUNT && (after.p50 - before.p50).abs() > noise;
    shifted.then(|| LatencyShift { id: new.id().to_owned(), before, after })
}
