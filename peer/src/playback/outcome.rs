//! Decides whether a scenario played without a browser passed, failed, or evaluated nothing.

use understudy_scenarios::{AgentStep, Flow, Step, StepKind};

use crate::ConnectionStats;

/// The result of [`crate::Solo::run_to_outcome`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum SoloOutcome {
    /// A client started the scenario, and every expectation that was evaluated held.
    Passed,
    /// An expectation failed, or the client disconnected during a turn that had more to send.
    Failed,
    /// Nothing failed, but nothing was evaluated either.
    Inconclusive(Inconclusive),
}

/// Why none of a scenario's expectations was evaluated.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Inconclusive {
    /// No client sent `initialize` or a prompt.
    #[error("the scenario did not start: no client sent `initialize`")]
    NotInitialized,
    /// A client sent `initialize`, but no prompt that the peer accepted.
    #[error("the scenario did not start: the peer accepted no `session/prompt`")]
    NoPrompt,
    /// The client disconnected between turns, before the first expectation.
    #[error("no expectation was evaluated: the client sent no prompt that reaches {location}")]
    NotReached {
        /// The expectation's `file:line`.
        location: String,
    },
    /// The expectations did not apply to the client.
    #[error("no expectation was evaluated: {location} was skipped because {reason}")]
    Skipped {
        /// The first skipped expectation's `file:line`.
        location: String,
        /// Why it was skipped.
        reason: String,
    },
}

/// What one or more playbacks of the scenario have evaluated.
#[derive(Default)]
pub(super) struct Summary {
    pub has_started: bool,
    pub has_failed: bool,
    pub has_evaluated: bool,
    pub first_omission: Option<Inconclusive>,
}

impl Summary {
    /// Records an expectation that was not evaluated, unless an earlier one has been recorded.
    pub fn record_omission(&mut self, omission: Option<Inconclusive>) {
        self.first_omission = self.first_omission.take().or(omission);
    }

    pub fn merge(&mut self, other: Self) {
        self.has_started |= other.has_started;
        self.has_failed |= other.has_failed;
        self.has_evaluated |= other.has_evaluated;
        self.record_omission(other.first_omission);
    }

    pub fn into_outcome(self, stats: &ConnectionStats) -> SoloOutcome {
        match self.first_omission {
            _ if self.has_failed => SoloOutcome::Failed,
            Some(omission) if !self.has_evaluated => SoloOutcome::Inconclusive(omission),
            _ if self.has_started => SoloOutcome::Passed,
            _ if stats.initialized == 0 => SoloOutcome::Inconclusive(Inconclusive::NotInitialized),
            _ => SoloOutcome::Inconclusive(Inconclusive::NoPrompt),
        }
    }
}

/// Whether `step` asserts something about what the client sends.
pub(super) fn is_assertion(step: &Step) -> bool {
    let StepKind::Agent(step) = &step.kind else { return false };
    if let AgentStep::Prompt(prompt) = step {
        return !prompt.contains.is_empty() || prompt.equals.is_some() || prompt.count.is_some();
    }
    step.is_assertion()
        || matches!(step, AgentStep::ReadFile(read) if read.contains.is_some() || read.equals.is_some())
        || matches!(step, AgentStep::Terminal(terminal) if terminal.contains.is_some() || terminal.exit_code.is_some())
}

/// The first expectation in `steps`, at any depth, that the peer could play without a browser.
pub(super) fn find_expectation(steps: &[Step]) -> Option<&Step> {
    steps.iter().find_map(|step| match &step.kind {
        StepKind::Flow(flow @ Flow::Branch(_)) => flow.bodies().into_iter().find_map(|body| find_expectation(body)),
        StepKind::Flow(flow) => find_expectation(get_default_body(flow)),
        StepKind::Agent(_) | StepKind::Page(_) => is_assertion(step).then_some(step),
    })
}

/// The steps of `flow` that are played without a browser, unless an answer or a prompt selects others.
pub(super) fn get_default_body(flow: &Flow) -> &[Step] {
    match flow {
        Flow::Branch(branch) => &branch.otherwise,
        Flow::If(choice) => &choice.then,
        Flow::Part(part) => &part.steps,
        Flow::Repeat(repeat) => &repeat.steps,
        Flow::Either(alternatives) => alternatives.first().map_or(&[], Vec::as_slice),
        Flow::Parity(_) | Flow::Use(_) => &[],
    }
}
