//! How much of the machine a check needs to itself for its chunks to be timed.

use std::time::Duration;

use understudy_scenarios::agent::Content;
use understudy_scenarios::{AgentStep, PageStep, Scenario, StepKind};

/// Chunks that are at least this far apart are each rendered in a frame of their own, as a model's are.
const MIN_PACED_INTERVAL: Duration = Duration::from_millis(50);

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum CpuIsolation {
    Shared,
    /// The other jobs continue on the remaining cores.
    ReservedCores,
    /// No other job runs at the same time.
    Exclusive,
}

pub(super) fn choose_cpu_isolation(scenario: &Scenario, can_reserve_cores: bool) -> CpuIsolation {
    if asserts_latency(scenario) {
        CpuIsolation::Exclusive
    } else if !sends_paced_markers(scenario) {
        CpuIsolation::Shared
    } else if can_reserve_cores {
        CpuIsolation::ReservedCores
    } else {
        CpuIsolation::Exclusive
    }
}

pub(super) fn asserts_latency(scenario: &Scenario) -> bool {
    scenario.reachable_steps().iter().any(|step| matches!(step.kind, StepKind::Page(PageStep::WithinBudget)))
}

/// Whether the check streams chunks with markers at a model's pace, so that the record should have their latency.
fn sends_paced_markers(scenario: &Scenario) -> bool {
    scenario.reachable_steps().iter().any(|step| {
        let StepKind::Agent(AgentStep::Say(say)) = &step.kind else { return false };
        let is_paced = !say.background && say.every.is_some_and(|interval| interval.0 >= MIN_PACED_INTERVAL);
        is_paced && say.iter_chunks().any(|chunk| matches!(chunk, Content::Text(text) if text.contains("{{")))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn choose(steps: &str, can_reserve_cores: bool) -> CpuIsolation {
        choose_cpu_isolation(
            &Scenario::parse("test.yaml", &format!("steps: [send: Go, {steps}]")).unwrap(),
            can_reserve_cores,
        )
    }

    #[test]
    fn only_timed_checks_are_isolated() {
        let paced = "say: { chunks: ['{{a}}', b], every: 80ms }";
        assert_eq!(choose("say: '{{a}}'", true), CpuIsolation::Shared);
        assert_eq!(choose("say: { text: plain words, every: 80ms }", true), CpuIsolation::Shared);
        assert_eq!(choose(paced, true), CpuIsolation::ReservedCores);
        assert_eq!(choose(paced, false), CpuIsolation::Exclusive);
        assert_eq!(choose("say: '{{a}}', within_budget", true), CpuIsolation::Exclusive);
    }
}
