//! The `within_budget` step.

use std::time::{Duration, Instant};

use rustix::time::{ClockId, clock_gettime};
use understudy_artifacts::compute_percentile;
use understudy_artifacts::text::format_count;

use super::{Failure, StepError, StepResult};
use crate::interaction::PageSession;
use crate::probe::protocol::WaitForFrame;
use crate::wait::Wait;

const BUDGET_PERCENTILE: usize = 95;
/// If a thread gets less of a core than this, the machine's load may be the cause of a missed budget.
const STARVED_CPU_SHARE: f64 = 0.34;
/// Spans several time slices of the operating system's scheduler.
const CPU_SAMPLE_DURATION: Duration = Duration::from_millis(200);

pub(super) async fn assert_within_budget(session: &mut PageSession<'_>, key_latencies: &[Duration]) -> StepResult {
    session.call(&WaitForFrame {}, Wait::Optional).await?;
    let budget = session.check.config.budget;
    let chunk_latencies = session.latency.get_latencies(&session.probe);
    let expected = format!("chunks to be painted within {budget} at p95");
    let Some(chunk_latency) = compute_percentile(&chunk_latencies, BUDGET_PERCENTILE) else {
        return Err(StepError::inconclusive(expected, "no paint of a chunk with a marker was observed"));
    };
    let key_latency = compute_percentile(key_latencies, BUDGET_PERCENTILE).unwrap_or_default();
    let mut failure = if chunk_latency > budget.0 {
        let sample_size = format_count(chunk_latencies.len(), "chunk");
        Failure::new(expected, format!("p95 is {} ms over {sample_size}", chunk_latency.as_millis()))
    } else if key_latency > budget.0 {
        Failure::new(
            format!("a key to be processed within {budget}"),
            format!("it takes {} ms", key_latency.as_millis()),
        )
    } else {
        return Ok(());
    };
    let cpu_share = tokio::task::spawn_blocking(measure_cpu_share).await.unwrap_or(1.0);
    if cpu_share > STARVED_CPU_SHARE || chunk_latency.max(key_latency).mul_f64(cpu_share) > budget.0 {
        return Err(StepError::Failed(failure));
    }
    failure.actual += &format!(
        ", on a machine so busy that a thread gets {:.0}% of a core; that may be the whole cause",
        cpu_share * 100.0
    );
    Err(StepError::Inconclusive(failure))
}

/// The share of a core that a busy thread gets at this moment, from 0 to 1.
fn measure_cpu_share() -> f64 {
    let get_cpu_time = || Duration::try_from(clock_gettime(ClockId::ThreadCPUTime)).unwrap_or_default();
    let start_time = Instant::now();
    let start_cpu_time = get_cpu_time();
    while start_time.elapsed() < CPU_SAMPLE_DURATION {
        std::hint::spin_loop();
    }
    (get_cpu_time() - start_cpu_time).div_duration_f64(start_time.elapsed())
}
