//! How verdicts count.

use understudy_artifacts::Verdict::{Error, Fail, Pass, Skip};
use understudy_artifacts::*;

use crate::run::*;

/// One attempt of the check `a`, under a policy.
fn record_with_policy(
    known: &[&str],
    require: &[&str],
    event_kinds: impl IntoIterator<Item = EventKind>,
    own_verdict: Verdict,
) -> RecordedRun {
    let mut start = create_run_start(&["a"]);
    start.policy.known = known.iter().map(|key| (key.to_string(), format!("reason for {key}"))).collect();
    start.policy.require = require.iter().map(|key| key.to_string()).collect();
    let run = TestRun::start(start);
    run.emit_attempt("a", 1, event_kinds, own_verdict);
    run.finish()
}

fn get_result(record: &Record) -> (Verdict, Standing, Outcome) {
    (record.checks[0].verdict(), record.checks[0].standing, record.outcome)
}

#[test]
fn the_outcome_follows_the_exit_codes() {
    assert_eq!(record_verdicts(&[("a", Pass), ("b", Skip)]).outcome, Outcome::Passed);
    assert_eq!(record_verdicts(&[("a", Pass), ("b", Fail)]).outcome, Outcome::Failed);
    assert_eq!(record_verdicts(&[("a", Error), ("b", Fail)]).outcome, Outcome::Inconclusive);
    assert_eq!(record_verdicts(&[("a", Skip)]).outcome, Outcome::Inconclusive);
    assert_eq!(record_verdicts(&[]).outcome, Outcome::Inconclusive);
}

#[test]
fn a_planned_check_that_never_finished_makes_the_run_incomplete() {
    for (ending, outcome) in [(Ending::Complete, Outcome::Inconclusive), (Ending::Interrupted, Outcome::Interrupted)] {
        let run = TestRun::start(create_run_start(&["a", "b"]));
        run.emit_attempt("a", 1, [], Pass);
        let record = run.finish_with(ending);
        assert_eq!((record.outcome, record.complete), (outcome, false));
        assert_eq!((record.checks[1].verdict(), record.checks[1].standing), (Error, Standing::NotRun));
        assert!(record.limits.contains(&"Not finished: b.".to_owned()));
    }
}

#[test]
fn parts_determine_the_verdict_if_the_other_steps_passed() {
    let verdict = |first, second| {
        record_with_policy(&[], &[], [create_part_event("x", first), create_part_event("y", second)], Pass).checks[0]
            .verdict()
    };
    assert_eq!(verdict(Pass, Skip), Pass);
    assert_eq!(verdict(Skip, Skip), Skip);
    assert_eq!(verdict(Fail, Pass), Fail);
    assert_eq!(verdict(Fail, Error), Error);
}

#[test]
fn a_known_part_does_not_cover_other_failures() {
    let known_failure =
        record_with_policy(&["a/x"], &[], [create_part_event("x", Fail), create_part_event("y", Pass)], Pass);
    assert_eq!(get_result(&known_failure), (Fail, Standing::Known, Outcome::Passed));
    assert_eq!(known_failure.checks[0].known.as_deref(), Some("reason for a/x"));

    let other_part =
        record_with_policy(&["a/x"], &[], [create_part_event("x", Fail), create_part_event("y", Fail)], Pass);
    assert_eq!(get_result(&other_part), (Fail, Standing::Failed, Outcome::Failed));
    assert!(other_part.checks[0].reason().starts_with("y: y went wrong"));
    assert_eq!(record_with_policy(&["a/x"], &[], [create_part_event("x", Fail)], Fail).outcome, Outcome::Failed);
    assert_eq!(
        record_with_policy(&["a"], &[], [create_part_event("x", Fail), create_part_event("y", Fail)], Fail).outcome,
        Outcome::Passed
    );
}

#[test]
fn a_check_result_that_repeats_a_part_failure_is_attributed_to_the_part() {
    let repeat = EventKind::PartFinished { name: "x".into(), advice: false, result: create_result(Fail, "a") };
    assert_eq!(
        get_result(&record_with_policy(&["a/x"], &[], [repeat], Fail)),
        (Fail, Standing::Known, Outcome::Passed)
    );
}

#[test]
fn known_does_not_cover_an_error() {
    assert_eq!(
        get_result(&record_with_policy(&["a"], &[], [], Error)),
        (Error, Standing::Error, Outcome::Inconclusive)
    );
}

#[test]
fn a_known_failure_that_passes_is_reported() {
    assert_eq!(record_with_policy(&["a"], &[], [], Pass).checks[0].now_passing, ["a"]);
    assert_eq!(
        record_with_policy(&["a/x", "a/y"], &[], [create_part_event("x", Pass), create_part_event("y", Fail)], Pass)
            .checks[0]
            .now_passing,
        ["a/x"]
    );
    assert!(record_with_policy(&["a"], &[], [], Skip).checks[0].now_passing.is_empty());
}

#[test]
fn advice_fails_the_run_only_when_required() {
    let advice = || [EventKind::PartFinished { name: "x".into(), advice: true, result: create_result(Fail, "x") }];
    assert_eq!(get_result(&record_with_policy(&[], &[], advice(), Pass)), (Fail, Standing::Advice, Outcome::Passed));
    assert_eq!(record_with_policy(&[], &["a"], advice(), Pass).outcome, Outcome::Failed);
    assert_eq!(record_with_policy(&[], &["a/x"], advice(), Pass).outcome, Outcome::Failed);
    assert_eq!(record_with_policy(&[], &["a/y"], advice(), Pass).outcome, Outcome::Passed);
    assert_eq!(record_with_policy(&[], &[], advice(), Fail).outcome, Outcome::Failed);

    let mut start = create_run_start(&["a"]);
    start.plan[0].advice = true;
    let run = TestRun::start(start);
    run.emit_attempt("a", 1, [], Fail);
    assert_eq!(get_result(&run.finish()), (Fail, Standing::Advice, Outcome::Passed));
}

#[test]
fn a_required_skip_fails_the_run() {
    assert_eq!(get_result(&record_with_policy(&[], &["a"], [], Skip)), (Skip, Standing::Failed, Outcome::Failed));
    assert_eq!(record_with_policy(&[], &["a/x"], [], Skip).outcome, Outcome::Failed);
    assert_eq!(
        record_with_policy(&[], &["a/x"], [create_part_event("x", Skip), create_part_event("y", Pass)], Pass).outcome,
        Outcome::Failed
    );
    assert_eq!(
        record_with_policy(&[], &["a/y"], [create_part_event("x", Skip), create_part_event("y", Pass)], Pass).outcome,
        Outcome::Passed
    );
}

#[test]
fn a_verdict_that_varies_is_never_a_pass() {
    let repeat = |verdicts: [Verdict; 3]| {
        let mut start = create_run_start(&["a"]);
        start.setup.repeat = 3;
        let run = TestRun::start(start);
        (1..).zip(verdicts).for_each(|(number, verdict)| run.emit_attempt("a", number, [], verdict));
        let record = run.finish();
        (record.checks[0].unstable, get_result(&record))
    };
    assert_eq!(repeat([Pass; 3]), (false, (Pass, Standing::Passed, Outcome::Passed)));
    assert_eq!(repeat([Pass, Fail, Pass]), (true, (Fail, Standing::Failed, Outcome::Failed)));
    assert_eq!(repeat([Pass, Skip, Pass]), (true, (Fail, Standing::Failed, Outcome::Failed)));
    assert_eq!(repeat([Error, Pass, Pass]), (true, (Error, Standing::Error, Outcome::Inconclusive)));
}

#[test]
fn a_rule_counts_the_findings_of_every_check_and_names_their_origin() {
    let judge_page_clean = |finding| {
        let run = TestRun::start(create_run_start(&["page.clean", "protocol.valid", "a"]));
        run.emit_attempt("page.clean", 1, [], Pass);
        run.emit_attempt("protocol.valid", 1, [], Pass);
        run.emit_attempt("a", 1, [finding], Pass);
        let record = run.finish();
        assert_eq!((record.checks[1].verdict(), record.checks[2].verdict(), record.findings.len()), (Pass, Pass, 1));
        record.checks[0].result.clone()
    };
    assert_eq!(judge_page_clean(create_page_error("boom")), CheckResult::new(Fail, "In a: boom"));
    for (is_violation, is_provoked) in [(false, false), (true, true)] {
        assert_eq!(
            judge_page_clean(EventKind::Finding { rule: Rule::PageClean, text: "x".into(), is_violation, is_provoked })
                .verdict,
            Pass
        );
    }
}

#[test]
fn percentiles_are_measured_times_and_unpainted_chunks_are_counted() {
    let unpainted = EventKind::ChunkTimed { marker: "m".into(), written_ms: 0.0, painted_ms: None, error_ms: 9.0 };
    let record =
        record_events((1..=20).rev().map(|wait| create_timing_event(100.0, f64::from(wait))).chain([unpainted]));
    let expected = Latency { sample_count: 20, p50: 10.0, p95: 19.0, max: 20.0, error_bound: 1.5 };
    assert_eq!(record.timing, Timing { chunk_to_paint_ms: Some(expected), never_painted: 1 });
}

/// A run in which `b` passes, and `a` is skipped because of the defect that `cause` reports, before `cause` runs.
fn run_blocked_check(known: &[&str], cause_verdict: Option<Verdict>, observer: impl Observer) -> RecordedRun {
    let mut start = create_run_start(if cause_verdict.is_some() { &["a", "b", "cause"] } else { &["a", "b"] });
    start.policy.known = known.iter().map(|key| (key.to_string(), String::new())).collect();
    let run = TestRun::start_observed(start, &[], observer);
    let events = run.recorder.get_events().for_attempt(Attempt { check: "a".into(), number: 1 });
    events.emit(EventKind::CheckFinished(CheckResult::blocked("no text is streamed", "cause")));
    run.emit_attempt("b", 1, [], Pass);
    cause_verdict.into_iter().for_each(|verdict| run.emit_attempt("cause", 1, [], verdict));
    run.finish()
}

#[test]
fn a_blocked_skip_fails_the_run_unless_its_defect_is_reported_or_known() {
    struct StandingObserver(std::sync::mpsc::Sender<Standing>);
    impl Observer for StandingObserver {
        fn on_check_finished(&mut self, check: &Check) {
            if check.id() == "a" {
                self.0.send(check.standing).unwrap();
            }
        }
    }
    let cases: [(&[&str], _, _, _); 9] = [
        (&[], None, Standing::Failed, Outcome::Failed),
        (&[], Some(Skip), Standing::Failed, Outcome::Failed),
        (&[], Some(Pass), Standing::Failed, Outcome::Failed),
        (&[], Some(Fail), Standing::Skipped, Outcome::Failed),
        (&[], Some(Error), Standing::Skipped, Outcome::Inconclusive),
        (&["cause"], None, Standing::Skipped, Outcome::Passed),
        (&["cause/part"], None, Standing::Skipped, Outcome::Passed),
        (&["cause.other"], None, Standing::Failed, Outcome::Failed),
        (&["a"], None, Standing::Known, Outcome::Passed),
    ];
    for (known, cause_verdict, expected_standing, expected_outcome) in cases {
        let (sender, receiver) = std::sync::mpsc::channel();
        let record = run_blocked_check(known, cause_verdict, StandingObserver(sender));
        assert_eq!(get_result(&record), (Skip, expected_standing, expected_outcome), "{known:?}, {cause_verdict:?}");
        assert_eq!(record.checks[0].result.blocked_by.as_deref(), Some("cause"));
        assert_eq!(Vec::from_iter(receiver), [expected_standing]);
    }
}

#[test]
fn a_blocked_part_is_not_hidden_by_a_part_that_passes() {
    let create_parts = || {
        let result = CheckResult::blocked("no text is streamed", "cause");
        [create_part_event("x", Pass), EventKind::PartFinished { name: "y".into(), advice: false, result }]
    };
    let record = record_with_policy(&[], &[], create_parts(), Pass);
    assert_eq!(get_result(&record), (Pass, Standing::Failed, Outcome::Failed));
    assert!(record.checks[0].reason().contains("list `cause` under `known`"));
    assert_eq!(record_with_policy(&["cause"], &[], create_parts(), Pass).outcome, Outcome::Passed);
}

#[test]
fn the_pass_of_an_implicit_check_does_not_pass_the_run() {
    for (verdict, expected) in [(Pass, Outcome::Inconclusive), (Fail, Outcome::Failed)] {
        let mut start = create_run_start(&["added", "selected"]);
        start.plan[0].implicit = true;
        let run = TestRun::start(start);
        run.emit_attempt("added", 1, [], verdict);
        run.emit_attempt("selected", 1, [], Skip);
        assert_eq!(run.finish().outcome, expected);
    }
}

#[test]
fn the_location_of_the_failed_step_is_in_the_record_and_its_views() {
    let result = CheckResult { location: Some("checks/a.yaml:7".into()), ..create_result(Fail, "y") };
    let record = record_events([
        create_part_event("x", Pass),
        EventKind::PartFinished { name: "y".into(), advice: false, result },
    ]);
    let json: serde_json::Value = serde_json::from_str(&record.read_text("record.json")).unwrap();
    assert_eq!(json["checks"][0]["location"], "checks/a.yaml:7");
    for file in ["record.md", "report.html", "junit.xml"] {
        assert!(record.read_text(file).contains("checks/a.yaml:7"), "{file}");
    }
    assert!(!record_events([]).read_text("record.json").contains("location"));
}
