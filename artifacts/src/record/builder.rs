//! Folds events into a record. It has no other input, so the same events always produce the same record.

use std::collections::BTreeMap;

use indexmap::{IndexMap, IndexSet};

use super::policy::{self, AttemptState, PartResult};
use super::{limits, outcome, round_ms};
use crate::{
    Attempt, Check, Ending, Event, EventKind, FORMAT, Finding, Latency, ParityRow, PlannedCheck, Policy, Record, Rule,
    RunStart, ScreenshotEntry, Setup, Standing, Timing, Verdict,
};

/// The maximum number of checks that a rerun command names.
const MAX_RERUN_CHECKS: usize = 4;

/// The accumulated state of one check.
#[derive(Default)]
struct CheckState {
    plan: PlannedCheck,
    attempts: BTreeMap<u32, AttemptState>,
    evidence: Vec<String>,
    latencies: Vec<(f64, f64)>,
    /// The index of the shard that ran it, in a merged record.
    shard: Option<usize>,
}

impl CheckState {
    fn blockers(&self) -> impl Iterator<Item = &str> {
        self.attempts.values().flat_map(AttemptState::blockers)
    }
}

#[derive(Default)]
pub(crate) struct RecordBuilder {
    start: RunStart,
    shards: Vec<Setup>,
    checks: IndexMap<String, CheckState>,
    findings: IndexSet<Finding>,
    parity: IndexMap<(String, String), ParityRow>,
    screenshots: Vec<ScreenshotEntry>,
    latencies: Vec<(f64, f64)>,
    never_painted: usize,
    notes: IndexSet<String>,
    end: Option<(Ending, Option<String>)>,
    last_ms: f64,
}

impl RecordBuilder {
    pub fn from_events(events: &[Event]) -> Self {
        let mut builder = Self::default();
        events.iter().for_each(|event| builder.push(event));
        builder
    }

    /// Replaces the policy that the `RunStarted` event set.
    pub fn with_policy(mut self, policy: Policy) -> Self {
        self.start.policy = policy;
        self
    }

    pub fn push(&mut self, event: &Event) {
        self.last_ms = self.last_ms.max(event.at_ms);
        let (check, attempt) = event.attempt.as_ref().map(|attempt| (&attempt.check, attempt.number)).unzip();
        match &event.kind {
            EventKind::RunStarted(start) => {
                self.start = (**start).clone();
                let create_state = |plan: &PlannedCheck| CheckState { plan: plan.clone(), ..CheckState::default() };
                self.checks = start.plan.iter().map(|plan| (plan.id.clone(), create_state(plan))).collect();
            }
            EventKind::Merged { setup, checks } => {
                for id in checks {
                    self.checks.entry(id.clone()).and_modify(|state| state.shard = Some(self.shards.len()));
                }
                self.shards.push((**setup).clone());
            }
            EventKind::EnvironmentDetected(environment) => self.start.setup.environment.merge_missing(environment),
            EventKind::ChunkTimed { written_ms, painted_ms: Some(painted_ms), error_ms, .. } => {
                self.latencies.push((painted_ms - written_ms, *error_ms));
            }
            EventKind::ChunkTimed { .. } => self.never_painted += 1,
            EventKind::Screenshot(screenshot) => self.screenshots.push(ScreenshotEntry {
                file: screenshot.file.clone(),
                name: screenshot.name.clone(),
                check: check.cloned(),
                attempt,
                viewport: screenshot.viewport,
            }),
            &EventKind::Finding { rule, ref text, is_violation, is_provoked } => {
                self.findings.insert(Finding {
                    rule,
                    check: check.cloned(),
                    attempt,
                    text: text.clone(),
                    is_violation,
                    is_provoked,
                });
            }
            EventKind::Parity { group, name, support, screenshot } => {
                let key = (group.clone(), name.clone());
                if self.parity.get(&key).is_none_or(|row| row.support < *support) {
                    let evidence = screenshot.as_ref().map(|screenshot| screenshot.file.clone());
                    self.parity.insert(
                        key,
                        ParityRow { group: group.clone(), name: name.clone(), support: *support, evidence },
                    );
                }
            }
            EventKind::Note { text } => drop(self.notes.insert(text.clone())),
            EventKind::RunFinished { ending, cause } => self.end = Some((*ending, cause.clone())),
            _ => {}
        }
        if let Some(attempt) = &event.attempt {
            self.update_attempt(attempt, event);
        }
    }

    fn update_attempt(&mut self, Attempt { check, number }: &Attempt, event: &Event) {
        // A verdict is recorded even for a check that is not in the plan.
        if matches!(event.kind, EventKind::CheckStarted | EventKind::CheckFinished(_))
            && !self.checks.contains_key(check)
        {
            let plan = PlannedCheck { id: check.clone(), title: check.clone(), ..PlannedCheck::default() };
            self.checks.insert(check.clone(), CheckState { plan, ..CheckState::default() });
        }
        let Some(state) = self.checks.get_mut(check) else { return };
        // A second start is a retry, which discards the attempt's earlier results.
        if matches!(event.kind, EventKind::CheckStarted)
            && state.attempts.get(number).is_some_and(|attempt| attempt.has_started)
        {
            state.attempts.remove(number);
            let is_from_attempt = |other: &Option<String>, attempt: Option<u32>| {
                other.as_ref() == Some(check) && attempt == Some(*number)
            };
            self.findings.retain(|finding| !is_from_attempt(&finding.check, finding.attempt));
            for screenshot in
                self.screenshots.extract_if(.., |screenshot| is_from_attempt(&screenshot.check, screenshot.attempt))
            {
                state.evidence.retain(|file| *file != screenshot.file);
            }
        }
        let attempt = state.attempts.entry(*number).or_insert_with(|| AttemptState::new(*number, event.at_ms));
        if attempt.own_result.is_none() {
            attempt.ended_ms = attempt.ended_ms.max(event.at_ms);
        }
        match &event.kind {
            EventKind::Screenshot(screenshot) => state.evidence.push(screenshot.file.clone()),
            EventKind::ChunkTimed { written_ms, painted_ms: Some(painted_ms), error_ms, .. } => {
                state.latencies.push((painted_ms - written_ms, *error_ms));
            }
            EventKind::PartFinished { name, advice, result } => {
                attempt.parts.push(PartResult { name: name.clone(), is_advice: *advice, result: result.clone() });
            }
            EventKind::CheckStarted => attempt.has_started = true,
            EventKind::CheckFinished(result) => attempt.own_result = Some(result.clone()),
            _ => {}
        }
    }

    /// Returns the entry of the check `id`, if no later event can change it.
    pub fn build_final_check(&self, id: &str) -> Option<Check> {
        let state = self.checks.get(id)?;
        let is_final = |id: &str| self.checks.get(id).is_none_or(|state| self.is_final(state));
        (is_final(id) && state.blockers().all(is_final)).then(|| self.build_check(state))
    }

    /// Whether no later event can change the check's verdict.
    fn is_final(&self, state: &CheckState) -> bool {
        let finished_count = state.attempts.values().filter(|attempt| attempt.own_result.is_some()).count();
        Rule::from_check_id(&state.plan.id).is_none() && finished_count >= self.start.setup.repeat as usize
    }

    /// Whether the defect that the check `id` tests for is under `known`, or already keeps that check from passing.
    fn is_defect_reported(&self, id: &str) -> bool {
        let did_not_pass = |state: &CheckState| {
            let verdict = self.collect_attempts(state).iter().filter_map(AttemptState::verdict).max();
            verdict.is_none_or(|verdict| verdict >= Verdict::Fail)
        };
        self.start.policy.has_known_failure(id) || self.checks.get(id).is_some_and(did_not_pass)
    }

    /// The check's attempts, with the run's findings applied if it is a rule.
    fn collect_attempts(&self, state: &CheckState) -> Vec<AttemptState> {
        let mut attempts: Vec<_> = state.attempts.values().cloned().collect();
        if let Some(rule) = Rule::from_check_id(&state.plan.id) {
            policy::apply_rule(rule, &self.findings, &mut attempts);
        }
        attempts
    }

    fn build_check(&self, state: &CheckState) -> Check {
        let plan = &state.plan;
        let attempts = self.collect_attempts(state);
        let unreported_blockers: Vec<_> = state.blockers().filter(|id| !self.is_defect_reported(id)).collect();
        let mut rerun_targets = IndexSet::from([plan.file.as_ref().unwrap_or(&plan.id)]);
        if let Some(rule) = Rule::from_check_id(&plan.id) {
            // A rule's failure reproduces only together with the checks that violated it.
            let findings = self.findings.iter().filter(|finding| finding.rule == rule && finding.violates_rule());
            let origins = findings.filter_map(|finding| self.checks.get(finding.check.as_ref()?));
            rerun_targets.extend(origins.map(|origin| origin.plan.file.as_ref().unwrap_or(&origin.plan.id)));
        }
        let targets =
            shlex::try_join(rerun_targets.into_iter().take(MAX_RERUN_CHECKS).map(String::as_str)).unwrap_or_default();
        let setup = state.shard.map_or(&self.start.setup, |shard| &self.shards[shard]);
        Check {
            evidence: state.evidence.clone(),
            chunk_to_paint_ms: Latency::from_samples(state.latencies.iter().copied()),
            rerun: format!("{} {targets} --seed {}", setup.command, setup.seed),
            ..policy::evaluate_check(plan, &attempts, &self.start.policy, &unreported_blockers)
        }
    }

    pub fn build(&self) -> Record {
        let create_killed_ending =
            || (Ending::Aborted, Some("the process exited without recording `run_finished`".to_owned()));
        let (ending, cause) = self.end.clone().unwrap_or_else(create_killed_ending);
        let checks: Vec<_> = self.checks.values().map(|state| self.build_check(state)).collect();
        let mut record = Record {
            format: FORMAT,
            complete: ending == Ending::Complete && checks.iter().all(|check| check.standing != Standing::NotRun),
            outcome: outcome::compute_outcome(ending, &checks, !self.parity.is_empty()),
            ending,
            cause,
            duration_ms: round_ms(self.last_ms),
            setup: self.start.setup.clone(),
            shards: self.shards.clone(),
            selection: self.start.selection.clone(),
            policy: self.start.policy.clone(),
            checks,
            timing: Timing {
                chunk_to_paint_ms: Latency::from_samples(self.latencies.iter().copied()),
                never_painted: self.never_painted,
            },
            findings: self.findings.iter().cloned().collect(),
            parity: self.parity.values().cloned().collect(),
            screenshots: self.screenshots.clone(),
            limits: Vec::new(),
            files: IndexMap::new(),
            sha256: String::new(),
        };
        record.limits = limits::list_limits(&record, self.notes.iter().cloned());
        record
    }
}
