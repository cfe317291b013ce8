//! Comparing two records.

use understudy_artifacts::Verdict::{Error, Fail, Pass, Skip};
use understudy_artifacts::*;

use crate::run::*;

fn compare<'a>(before: &'a RecordedRun, after: &'a RecordedRun) -> Comparison<'a> {
    Comparison::new(&before.evidence, &after.evidence, 0.0)
}

#[test]
fn each_change_of_verdict_has_its_kind_and_outcome() {
    let cases = [
        (Pass, Fail, Some(ChangeKind::NewlyFailing), Outcome::Failed),
        (Pass, Skip, Some(ChangeKind::NewlySkipped), Outcome::Failed),
        (Fail, Skip, Some(ChangeKind::NewlySkipped), Outcome::Failed),
        (Pass, Error, Some(ChangeKind::NewlyInconclusive), Outcome::Inconclusive),
        (Fail, Pass, Some(ChangeKind::Fixed), Outcome::Passed),
        (Fail, Fail, None, Outcome::Passed),
        (Skip, Skip, None, Outcome::Inconclusive),
        (Error, Error, None, Outcome::Inconclusive),
    ];
    for (before, after, kind, outcome) in cases {
        let before = record_verdicts(&[("a", before)]);
        let after = record_verdicts(&[("a", after)]);
        let comparison = compare(&before, &after);
        assert_eq!((comparison.changes.first().map(|change| change.kind), comparison.outcome()), (kind, outcome));
    }
    assert_eq!(
        compare(&record_verdicts(&[("a", Pass)]), &record_verdicts(&[("b", Pass)])).outcome(),
        Outcome::Inconclusive
    );
}

#[test]
fn a_part_or_a_parity_row_that_gets_worse_is_a_regression() {
    let run = |verdict, support| {
        let row = EventKind::Parity { group: "update".into(), name: "plan".into(), support, screenshot: None };
        record_events([create_part_event("x", Fail), create_part_event("y", verdict), row])
    };
    let good = run(Pass, Support::Native);
    let bad = run(Fail, Support::Gap);
    let worse = compare(&good, &bad);
    assert_eq!(
        (worse.changes[0].id.as_str(), worse.parity[0].name.as_str(), worse.count_regressions()),
        ("a/y", "update: plan", 2)
    );
    assert_eq!(compare(&bad, &good).count_regressions(), 0);
}

#[test]
fn a_newly_skipped_part_is_reported_although_its_check_is_fixed() {
    let run = |verdict| record_events([create_part_event("x", Pass), create_part_event("y", verdict)]);
    let failing = run(Fail);
    let vanished = run(Skip);
    let passing = run(Pass);
    let kinds = |before, after| Vec::from_iter(compare(before, after).changes.iter().map(|change| change.kind));
    assert_eq!(kinds(&failing, &vanished), [ChangeKind::NewlySkipped, ChangeKind::Fixed]);
    assert_eq!(kinds(&failing, &passing), [ChangeKind::Fixed]);
    assert_eq!(kinds(&passing, &failing), [ChangeKind::NewlyFailing]);
}

#[test]
fn latency_is_reported_only_beyond_noise() {
    let record_latency = |ms: f64| record_events((0..20).map(|index| create_timing_event(0.0, ms + f64::from(index))));
    let base = record_latency(5.0);
    assert!(compare(&base, &record_latency(30.0)).latency.is_empty());
    assert_eq!(compare(&base, &record_latency(130.0)).latency[0].after.p50, 139.0);
}

#[test]
fn screenshots_differ_only_outside_their_markers() {
    let run = |marker: u32, others: &[(u32, u32)]| {
        let screenshot = create_screenshot("end", &[&[(marker, 0)], others].concat());
        record_events([EventKind::Screenshot(Screenshot {
            ignore: vec![create_rect(marker.into(), 0.0, 4.0, 4.0)],
            ..screenshot
        })])
    };
    let base = run(0, &[]);
    let equivalent = run(2, &[]);
    let changed = run(2, &[(20, 10)]);
    assert_eq!(
        (compare(&base, &equivalent).screenshots.pair_count, compare(&base, &equivalent).screenshots.changes.len()),
        (1, 0)
    );

    let output_directory = tempfile::TempDir::new().unwrap();
    let page = compare(&base, &changed).write_page(&Destination::Exactly(output_directory.path().into())).unwrap();
    for file in ["1-before.png", "1-after.png", "1-difference.png"] {
        assert!(std::fs::read_to_string(&page).unwrap().contains(file) && output_directory.path().join(file).exists());
    }
}
