//! The time from a chunk's write to its paint.

use std::cmp::Ordering;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// The latency measurements of a run.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Timing {
    /// From the peer's write to the first frame that shows the chunk; absent if no chunk was painted.
    pub chunk_to_paint_ms: Option<Latency>,
    /// How many timed chunks were never painted, and so are in no percentile.
    pub never_painted: usize,
}

/// A distribution of milliseconds. Percentiles are by nearest rank, so each is a time that was measured.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Latency {
    /// The number of chunks.
    #[serde(rename = "n")]
    pub sample_count: usize,
    /// The median.
    pub p50: f64,
    /// The 95th percentile.
    pub p95: f64,
    /// The maximum.
    pub max: f64,
    /// The maximum error of these values, from the measured offset between the two clocks.
    pub error_bound: f64,
}

impl Latency {
    /// The distribution of `(milliseconds, error bound)` samples; absent if there are none.
    pub fn from_samples(samples: impl IntoIterator<Item = (f64, f64)>) -> Option<Self> {
        let (times, errors): (Vec<f64>, Vec<f64>) = samples.into_iter().unzip();
        let error_bound = errors.into_iter().reduce(f64::max)?;
        let get_time = |percent| compute_percentile(&times, percent).map(round_ms);
        Some(Self {
            sample_count: times.len(),
            p50: get_time(50)?,
            p95: get_time(95)?,
            max: get_time(100)?,
            error_bound,
        })
    }
}

impl std::fmt::Display for Latency {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        let Self { sample_count, p50, p95, max, error_bound } = *self;
        let chunks = crate::text::format_count(sample_count, "chunk");
        write!(formatter, "p50 {p50:.1} ms, p95 {p95:.1} ms, max {max:.1} ms (±{error_bound:.1} ms, {chunks})")
    }
}

/// The `percent`th percentile of `samples` by nearest rank, or `None` if there are none. They need not be sorted.
///
/// ```
/// use std::time::Duration;
/// use understudy_artifacts::compute_percentile;
///
/// assert_eq!(compute_percentile(&[30.0, 10.0, 40.0, 20.0], 50), Some(20.0));
/// assert_eq!(compute_percentile(&[2, 1].map(Duration::from_secs), 95), Some(Duration::from_secs(2)));
/// assert_eq!(compute_percentile::<f64>(&[], 95), None);
/// ```
pub fn compute_percentile<T: Copy + PartialOrd>(samples: &[T], percent: usize) -> Option<T> {
    // A NaN is not ordered even against itself, and would break the sort.
    let mut sorted: Vec<T> = samples.iter().copied().filter(|sample| sample.partial_cmp(sample).is_some()).collect();
    sorted.sort_by(|left, right| left.partial_cmp(right).unwrap_or(Ordering::Equal));
    let rank = (sorted.len() * percent.min(100)).div_ceil(100);
    sorted.get(rank.saturating_sub(1)).copied()
}

/// Rounds to microseconds, which survive a JSON round trip exactly. A non-finite value becomes 0.
pub(crate) fn round_ms(ms: f64) -> f64 {
    if ms.is_finite() { (ms * 1000.0).round() / 1000.0 } else { 0.0 }
}
