//! How verdicts count: parts, rules, repeats, `known`, advice and `require`.

use indexmap::{IndexMap, IndexSet};

use super::{count_occurrences, round_ms};
use crate::text::{format_count, truncate_line};
use crate::{AttemptSummary, Check, CheckResult, Finding, Part, PlannedCheck, Policy, Rule, Standing, Verdict};

/// How many findings a rule's reason quotes; the record lists them all.
const MAX_QUOTED_FINDINGS: usize = 3;
/// The longest quotation of one finding, in characters.
const MAX_FINDING_LENGTH: usize = 300;

/// One part of an attempt, as the driver reported it.
#[derive(Clone)]
pub(super) struct PartResult {
    pub name: String,
    pub is_advice: bool,
    pub result: CheckResult,
}

/// One attempt, as the driver reported it.
#[derive(Clone)]
pub(super) struct AttemptState {
    number: u32,
    started_ms: f64,
    pub ended_ms: f64,
    pub has_started: bool,
    pub parts: Vec<PartResult>,
    /// The result outside the parts; `None` until the attempt finishes.
    pub own_result: Option<CheckResult>,
}

impl AttemptState {
    pub fn new(number: u32, at_ms: f64) -> Self {
        Self { number, started_ms: at_ms, ended_ms: at_ms, has_started: false, parts: Vec::new(), own_result: None }
    }

    /// The result outside the parts, unless it only repeats a part's failure.
    fn find_result_outside_parts(&self) -> Option<&CheckResult> {
        self.own_result.as_ref().filter(|own_result| {
            let is_repeated = |part: &CheckResult| match (&own_result.reason, &part.reason) {
                (Some(own_reason), Some(part_reason)) => own_reason == part_reason,
                (own_reason, _) => own_reason.is_none(),
            };
            let mut failed_parts =
                self.parts.iter().map(|part| &part.result).filter(|part| part.verdict == Verdict::Fail);
            own_result.verdict != Verdict::Fail || !failed_parts.any(is_repeated)
        })
    }

    /// The `blocked_by` ids of the attempt and of its parts.
    pub fn blockers(&self) -> impl Iterator<Item = &str> {
        let results = self.parts.iter().map(|part| &part.result).chain(&self.own_result);
        results.filter_map(|result| result.blocked_by.as_deref())
    }

    pub fn verdict(&self) -> Option<Verdict> {
        let own_verdict = self.own_result.as_ref()?.verdict;
        let parts = self.parts.iter().map(|part| part.result.verdict);
        // Skipped parts are ignored, unless every part was skipped.
        let judged = parts.clone().filter(|verdict| *verdict != Verdict::Skip).max();
        Some(judged.or(parts.max()).map_or(own_verdict, |verdict| verdict.max(own_verdict)))
    }
}

/// Fails each attempt of `rule`'s own check for the findings that any check had in the same repetition.
pub(super) fn apply_rule(rule: Rule, findings: &IndexSet<Finding>, attempts: &mut [AttemptState]) {
    let finished_numbers: Vec<_> =
        attempts.iter().filter(|attempt| attempt.own_result.is_some()).map(|attempt| attempt.number).collect();
    for attempt in attempts {
        let Some(own_result) =
            attempt.own_result.as_mut().filter(|result| matches!(result.verdict, Verdict::Pass | Verdict::Fail))
        else {
            continue;
        };
        let mut origins: IndexMap<&str, IndexSet<&str>> = IndexMap::new();
        for finding in findings.iter().filter(|finding| finding.rule == rule && finding.violates_rule()) {
            if finding.attempt.is_none_or(|number| number == attempt.number || !finished_numbers.contains(&number)) {
                origins.entry(&finding.text).or_default().insert(finding.origin());
            }
        }
        if origins.is_empty() {
            continue;
        }
        let format_finding = |(text, origins): (&&str, &IndexSet<&str>)| {
            format!(
                "In {}: {}",
                super::limits::format_truncated_list(origins.iter().copied(), MAX_QUOTED_FINDINGS),
                truncate_line(text, MAX_FINDING_LENGTH)
            )
        };
        let own_reason = own_result
            .reason
            .take()
            .filter(|reason| own_result.verdict == Verdict::Fail && !origins.keys().any(|text| reason.contains(text)));
        let mut lines: Vec<_> =
            own_reason.into_iter().chain(origins.iter().take(MAX_QUOTED_FINDINGS).map(format_finding)).collect();
        if origins.len() > MAX_QUOTED_FINDINGS {
            lines.push(format!("And {}.", format_count(origins.len() - MAX_QUOTED_FINDINGS, "other finding")));
        }
        own_result.verdict = Verdict::Fail;
        own_result.reason = Some(lines.join("\n"));
    }
}

/// The policy, applied to one check.
struct CheckPolicy<'a> {
    plan: &'a PlannedCheck,
    policy: &'a Policy,
    /// Those of the check's `blocked_by` ids whose defect is neither reported in this run nor listed under `known`.
    unreported_blockers: &'a [&'a str],
}

impl CheckPolicy<'_> {
    fn format_key(&self, part: &str) -> String {
        format!("{}/{part}", self.plan.id)
    }

    fn find_known_reason(&self, part: Option<&str>) -> Option<&String> {
        part.and_then(|part| self.policy.known.get(&self.format_key(part))).or(self.policy.known.get(&self.plan.id))
    }

    fn is_required(&self, key: &str) -> bool {
        self.policy.require.iter().any(|required| required == key)
    }

    fn find_unreported_blocker<'j>(&self, result: &'j CheckResult) -> Option<&'j str> {
        result.blocked_by.as_deref().filter(|id| self.unreported_blockers.contains(id))
    }

    /// How a verdict counts, for one part or for the check outside its parts.
    fn compute_standing(&self, part: Option<&str>, is_advice: bool, verdict: Verdict, hides_defect: bool) -> Standing {
        let is_check_required = self.is_required(&self.plan.id);
        let is_mandatory = match part {
            Some(part) => self.is_required(&self.format_key(part)),
            None => self.policy.has_requirement(&self.plan.id),
        };
        match verdict {
            Verdict::Pass => Standing::Passed,
            Verdict::Error => Standing::Error,
            Verdict::Skip if !is_mandatory && !hides_defect => Standing::Skipped,
            _ if self.find_known_reason(part).is_some() => Standing::Known,
            Verdict::Fail if (is_advice || self.plan.advice) && !is_check_required && !is_mandatory => Standing::Advice,
            _ => Standing::Failed,
        }
    }
}

/// Builds a check's entry from `attempts`. The caller fills in `evidence`, `chunk_to_paint_ms` and `rerun`.
pub(super) fn evaluate_check(
    plan: &PlannedCheck,
    attempts: &[AttemptState],
    policy: &Policy,
    unreported_blockers: &[&str],
) -> Check {
    let check_policy = CheckPolicy { plan, policy, unreported_blockers };
    let parts = select_worst_parts(attempts, &check_policy);
    let verdicts = count_occurrences(attempts.iter().filter_map(AttemptState::verdict));
    let is_unstable = verdicts.len() > 1;
    let (result, standing) = match verdicts.last() {
        Some(&(worst_verdict, _)) => combine_attempts(worst_verdict, &verdicts, attempts, &parts, &check_policy),
        None if attempts.is_empty() => {
            (CheckResult::new(Verdict::Error, "The run ended before the check started."), Standing::NotRun)
        }
        None => (CheckResult::new(Verdict::Error, "The run ended before the check finished."), Standing::NotRun),
    };
    let known_reasons =
        parts.iter().filter(|part| part.standing == Standing::Known).map(|part| Some(part.name.as_str()));
    let known_reasons = known_reasons.chain((standing == Standing::Known).then_some(None));
    let known_reasons: IndexSet<_> =
        known_reasons.filter_map(|part| check_policy.find_known_reason(part)).map(String::as_str).collect();
    let passed = parts.iter().filter(|part| part.standing == Standing::Passed && standing != Standing::NotRun);
    let passed = passed
        .map(|part| check_policy.format_key(&part.name))
        .chain((standing == Standing::Passed).then(|| plan.id.clone()));
    let summarize_attempt = |attempt: &AttemptState| AttemptSummary {
        number: attempt.number,
        verdict: attempt.verdict(),
        started_ms: attempt.started_ms,
        duration_ms: round_ms(attempt.ended_ms - attempt.started_ms),
    };
    Check {
        plan: plan.clone(),
        result,
        standing,
        known: (!known_reasons.is_empty()).then(|| Vec::from_iter(known_reasons).join("; ")),
        now_passing: passed.filter(|key| policy.known.contains_key(key)).collect(),
        unstable: is_unstable,
        attempts: attempts.iter().map(summarize_attempt).collect(),
        parts,
        evidence: Vec::new(),
        chunk_to_paint_ms: None,
        rerun: String::new(),
    }
}

fn select_worst_parts(attempts: &[AttemptState], check_policy: &CheckPolicy) -> Vec<Part> {
    let mut parts: IndexMap<&str, Part> = IndexMap::new();
    for PartResult { name, is_advice, result } in attempts.iter().flat_map(|attempt| &attempt.parts) {
        if parts.get(name.as_str()).is_none_or(|part| part.result.verdict < result.verdict) {
            let hides_defect = check_policy.find_unreported_blocker(result).is_some();
            let standing = check_policy.compute_standing(Some(name), *is_advice, result.verdict, hides_defect);
            parts.insert(name, Part { name: name.clone(), result: result.clone(), advice: *is_advice, standing });
        }
    }
    parts.into_values().collect()
}

/// The result and standing of a check that finished at least once.
fn combine_attempts(
    worst_verdict: Verdict,
    verdicts: &[(Verdict, usize)],
    attempts: &[AttemptState],
    parts: &[Part],
    check_policy: &CheckPolicy,
) -> (CheckResult, Standing) {
    let is_unstable = verdicts.len() > 1;
    // A check that passes in one attempt and is skipped in another counts as failed.
    let verdict = if is_unstable { worst_verdict.max(Verdict::Fail) } else { worst_verdict };
    let own_result =
        attempts.iter().filter_map(AttemptState::find_result_outside_parts).rev().max_by_key(|result| result.verdict);
    let own_verdict = if worst_verdict == Verdict::Skip {
        verdict
    } else {
        own_result.map_or(Verdict::Pass, |result| result.verdict)
    };
    let hides_defect = own_result.is_some_and(|result| check_policy.find_unreported_blocker(result).is_some());
    let own_standing = check_policy.compute_standing(None, false, own_verdict, hides_defect);
    let standings = parts.iter().map(|part| part.standing).filter(|standing| *standing != Standing::Skipped);
    let standing = match verdict {
        Verdict::Error => Standing::Error,
        _ => standings.fold(own_standing, Standing::min),
    };

    // The reason starts with the most severe cause.
    let mut causes: Vec<_> = own_result.map(|result| (own_standing, None, result)).into_iter().collect();
    causes.extend(parts.iter().map(|part| (part.standing, Some(&part.name), &part.result)));
    causes.retain(|(cause_standing, _, _)| standing == Standing::Passed || *cause_standing != Standing::Passed);
    causes.sort_by_key(|(cause_standing, _, _)| (*cause_standing != standing, *cause_standing));
    let mut lines = Vec::new();
    if is_unstable {
        let counts: Vec<_> =
            verdicts.iter().map(|(verdict, attempt_count)| format!("{attempt_count} {}", verdict.label())).collect();
        lines.push(format!("The verdict varied between attempts: {}.", counts.join(", ")));
    } else if standing == Standing::Failed && verdict != Verdict::Fail {
        lines.push(match causes.iter().find_map(|(_, _, result)| check_policy.find_unreported_blocker(result)) {
            Some(id) => format!(
                "Skipped because of a defect that `{id}` did not report in this run. \
                 Fix the defect, or list `{id}` under `known`."
            ),
            None => "Skipped, but `require` lists it.".to_owned(),
        });
    }
    lines.extend(causes.iter().filter_map(|(_, part, result)| {
        let reason = result.reason.as_ref().filter(|reason| !reason.is_empty())?;
        Some(part.map_or_else(|| reason.clone(), |part| format!("{part}: {reason}")))
    }));
    // The check's own result may repeat a part's failure, with details that the part's result lacks.
    let primary = causes.first().map(|(_, _, result)| *result);
    let sources = || primary.into_iter().chain(attempts.iter().filter_map(|attempt| attempt.own_result.as_ref()));
    let blocked_by = causes.iter().find_map(|(_, _, result)| result.blocked_by.clone());
    let result = CheckResult {
        verdict,
        reason: (!lines.is_empty()).then(|| lines.join("\n")),
        mismatch: sources().find_map(|result| result.mismatch.clone()),
        location: sources().find_map(|result| result.location.clone()),
        blocked_by: blocked_by.filter(|_| verdict == Verdict::Skip),
    };
    (result, standing)
}
