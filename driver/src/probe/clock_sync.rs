//! Estimates the offset between a page's clock and the run's, with an error bound.

use std::ops::Range;

/// Chrome rounds `performance.now()` to this many milliseconds.
const PAGE_CLOCK_RESOLUTION_MS: f64 = 0.1;

/// When a marker was first painted, on the run's clock.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Paint {
    pub at_ms: f64,
    pub error_ms: f64,
}

/// Each call narrows the bounds, because the page reads its clock between the request and the response.
#[derive(Clone, Copy, Debug)]
pub(super) struct ClockOffset {
    min_ms: f64,
    max_ms: f64,
}

impl Default for ClockOffset {
    fn default() -> Self {
        Self { min_ms: f64::NEG_INFINITY, max_ms: f64::INFINITY }
    }
}

impl ClockOffset {
    /// Applies one call, which spanned `run_ms` on the run's clock and `page_ms` on the page's.
    pub fn narrow(&mut self, run_ms: Range<f64>, page_ms: Range<f64>) {
        let call = Self {
            min_ms: run_ms.start - page_ms.start - PAGE_CLOCK_RESOLUTION_MS,
            max_ms: run_ms.end - page_ms.end + PAGE_CLOCK_RESOLUTION_MS,
        };
        let intersection = Self { min_ms: self.min_ms.max(call.min_ms), max_ms: self.max_ms.min(call.max_ms) };
        // The clocks of two machines drift apart, and then only the latest call is valid.
        *self = if intersection.min_ms <= intersection.max_ms { intersection } else { call };
    }

    pub fn to_paint(self, page_ms: f64) -> Paint {
        Paint { at_ms: page_ms + f64::midpoint(self.min_ms, self.max_ms), error_ms: (self.max_ms - self.min_ms) / 2.0 }
    }
}

#[cfg(test)]
mod tests {
    use super::ClockOffset;

    #[test]
    fn the_true_offset_stays_within_a_shrinking_bound() {
        const TRUE_OFFSET_MS: f64 = 1234.0;
        let mut offset = ClockOffset::default();
        let mut random = fastrand::Rng::with_seed(1);
        for call_index in 0..200 {
            let sent_ms = f64::from(call_index) * 50.0;
            let arrived_ms = sent_ms + random.f64() * 10.0;
            let answered_ms = arrived_ms + 7.0;
            let received_ms = answered_ms + random.f64() * 10.0;
            offset.narrow(sent_ms..received_ms, arrived_ms - TRUE_OFFSET_MS..answered_ms - TRUE_OFFSET_MS);
            let paint = offset.to_paint(0.0);
            assert!((paint.at_ms - TRUE_OFFSET_MS).abs() <= paint.error_ms);
        }
        assert!(offset.to_paint(0.0).error_ms < 0.5);
    }
}
