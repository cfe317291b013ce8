//! Derives every wait from the configured `timeout` and `budget` and the measured latency.

use std::time::Duration;

use crate::probe::protocol::{LastEvent, WaitOptions};

/// The share of `budget` in the grace period. A failure is then reported within about one `budget`.
const GRACE_BUDGET_SHARE: f64 = 0.8;
/// A page that is this many times slower than its worst chunk is still only slow.
const LATENCY_FACTOR: u32 = 4;
/// Content that is rendered wrongly is rarely corrected, so it gets less than the grace period.
const MISMATCH_GRACE_FACTOR: f64 = 0.8;
/// Content that is not rendered may come by a slower path, so it gets more.
const MISSING_GRACE_FACTOR: f64 = 1.75;
/// An absence must last `budget` divided by this once the page has rendered the agent's last frame.
const CONFIRMED_ABSENCE_DIVISOR: u32 = 10;
/// The same when nothing confirms that the page has processed that frame.
const UNCONFIRMED_ABSENCE_DIVISOR: u32 = 5;

/// How long to wait for a condition that is not true yet.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Wait {
    /// Up to `timeout`, or for the grace period once the page has caught up.
    Required,
    /// For the grace period: the content may legitimately be absent.
    Optional,
    AtMost(Duration),
}

impl Wait {
    pub const NONE: Self = Self::AtMost(Duration::ZERO);
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct WaitPolicy {
    pub timeout: Duration,
    pub budget: Duration,
    /// The worst chunk latency in this check, if a chunk has been painted.
    pub max_latency: Option<Duration>,
    /// The same for the last check that painted one.
    pub previous_max_latency: Option<Duration>,
}

impl WaitPolicy {
    /// How long a page that has caught up is given to render what is expected.
    pub fn get_grace(&self) -> Duration {
        let latency_allowance = self.max_latency.unwrap_or_default() * LATENCY_FACTOR;
        (self.budget.mul_f64(GRACE_BUDGET_SHARE) + latency_allowance).min(self.timeout)
    }

    pub fn get_mismatch_grace(&self) -> Duration {
        self.get_grace().mul_f64(MISMATCH_GRACE_FACTOR)
    }

    pub fn get_missing_grace(&self) -> Duration {
        self.get_grace().mul_f64(MISSING_GRACE_FACTOR)
    }

    /// How long an idle page is given to send the result of an action, if a prompt took `delivery_time` to arrive.
    pub fn get_delivery_grace(&self, delivery_time: Duration) -> Duration {
        self.get_missing_grace() + delivery_time * LATENCY_FACTOR
    }

    /// How long a page that has caught up is watched for something that it need not do.
    pub fn get_confirmed_absence(&self) -> Duration {
        self.budget / CONFIRMED_ABSENCE_DIVISOR + self.max_latency.unwrap_or_default()
    }

    fn get_unconfirmed_absence(&self) -> Duration {
        match self.max_latency.or(self.previous_max_latency) {
            Some(latency) => self.budget / UNCONFIRMED_ABSENCE_DIVISOR + latency * LATENCY_FACTOR,
            None => self.get_grace(),
        }
    }

    /// The duration of `wait` for a condition that is evaluated outside the page.
    pub fn get_limit(&self, wait: Wait) -> Duration {
        match wait {
            Wait::Required => self.timeout,
            Wait::Optional => self.get_grace(),
            Wait::AtMost(duration) => duration,
        }
    }

    pub fn to_wait_options(self, wait: Wait, activity_id: u32, last_event: LastEvent) -> WaitOptions {
        let to_ms = |duration: Duration| duration.as_secs_f64() * 1e3;
        WaitOptions {
            timeout_ms: to_ms(if let Wait::AtMost(duration) = wait { duration } else { self.timeout }),
            grace_ms: to_ms(self.get_grace()),
            mismatch_grace_ms: to_ms(self.get_mismatch_grace()),
            missing_grace_ms: to_ms(self.get_missing_grace()),
            confirmed_absence_ms: to_ms(self.get_confirmed_absence()),
            unconfirmed_absence_ms: to_ms(self.get_unconfirmed_absence()),
            is_optional: wait == Wait::Optional,
            activity_id,
            last_event,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn create_policy(max_latency_ms: Option<u64>, previous_max_latency_ms: Option<u64>) -> WaitPolicy {
        WaitPolicy {
            timeout: Duration::from_secs(10),
            budget: Duration::from_secs(1),
            max_latency: max_latency_ms.map(Duration::from_millis),
            previous_max_latency: previous_max_latency_ms.map(Duration::from_millis),
        }
    }

    #[test]
    fn the_grace_period_grows_with_latency_up_to_the_timeout() {
        assert_eq!(create_policy(None, Some(500)).get_grace().as_millis(), 800);
        assert_eq!(create_policy(Some(50), None).get_grace().as_millis(), 1000);
        assert_eq!(create_policy(Some(5000), None).get_grace().as_millis(), 10_000);
    }

    #[test]
    fn missing_content_gets_longer_than_wrong_content() {
        let policy = create_policy(Some(50), None);
        assert_eq!((policy.get_mismatch_grace().as_millis(), policy.get_missing_grace().as_millis()), (800, 1750));
    }

    #[test]
    fn an_unconfirmed_absence_lasts_the_whole_grace_period_until_a_latency_is_known() {
        assert_eq!(create_policy(None, None).get_unconfirmed_absence().as_millis(), 800);
        assert_eq!(create_policy(None, Some(25)).get_unconfirmed_absence().as_millis(), 300);
        assert_eq!(create_policy(Some(10), Some(25)).get_unconfirmed_absence().as_millis(), 240);
    }

    #[test]
    fn an_optional_wait_keeps_the_timeout_in_the_page() {
        let policy = create_policy(None, None);
        assert_eq!(policy.get_limit(Wait::Optional).as_millis(), 800);
        assert_eq!(policy.to_wait_options(Wait::Optional, 0, LastEvent::default()).timeout_ms, 10_000.0);
        assert_eq!(policy.to_wait_options(Wait::NONE, 0, LastEvent::default()).timeout_ms, 0.0);
    }
}
