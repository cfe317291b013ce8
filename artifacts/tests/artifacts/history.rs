//! Regressions and flaky checks over a series of runs.

use understudy_artifacts::*;

use crate::run::*;

/// One run of one check for each symbol: `.` passes, `X` fails, `-` is skipped, `?` is an error. Each has its own
/// commit.
fn create_runs(symbols: &str) -> Vec<Evidence> {
    let runs =
        [Verdict::Pass, Verdict::Fail, Verdict::Skip, Verdict::Error].map(|verdict| record_verdicts(&[("a", verdict)]));
    let day = |(day, symbol): (i64, char)| {
        let mut evidence = runs[".X-?".find(symbol).unwrap()].evidence.clone();
        evidence.record.setup.date += jiff::SignedDuration::from_hours(24 * day);
        evidence.record.setup.app_commit = Some(day.to_string());
        evidence
    };
    (0..).zip(symbols.chars()).map(day).collect()
}

/// Formats each regression as the commits of its last good, first bad and fixed run.
fn describe_regressions(symbols: &str) -> Vec<String> {
    let commit = |run: &Evidence| run.record.setup.app_commit.clone().unwrap();
    let describe = |regression: &Regression| {
        format!(
            "{} {} {}",
            commit(regression.last_good),
            commit(regression.first_bad),
            regression.fixed.map_or("open".into(), commit)
        )
    };
    History::new(&create_runs(symbols)).regressions.iter().map(describe).collect()
}

#[test]
fn a_regression_is_dated_from_its_first_bad_run() {
    assert_eq!(describe_regressions("..XX.?--?X"), ["4 6 open", "1 2 4"]);
    assert!(describe_regressions("XX..?.").is_empty());

    let mut another_part_fails = create_runs("XX");
    another_part_fails[0].record.checks[0].standing = Standing::Known;
    assert_eq!(History::new(&another_part_fails).count_open_regressions(), 1);
}

#[test]
fn a_check_is_flaky_if_it_fails_transiently_twice_or_at_one_commit_or_within_a_run() {
    let is_flaky = |runs: &[Evidence]| !History::new(runs).flaky.is_empty();
    assert!(is_flaky(&create_runs(".X..X.")));
    assert!(describe_regressions(".X..X.").is_empty());
    assert!(!is_flaky(&create_runs(".XX..XX.")));

    let mut single_failure = create_runs(".X.");
    assert!(!is_flaky(&single_failure));
    single_failure[2].record.setup.app_commit = single_failure[1].record.setup.app_commit.clone();
    assert!(is_flaky(&single_failure));
    single_failure.iter_mut().for_each(|day| day.record.setup.app_commit = Some("1-dirty".to_owned()));
    assert!(!is_flaky(&single_failure));

    let mut repeated = create_runs(".X");
    repeated[1].record.checks[0].unstable = true;
    assert!(is_flaky(&repeated));
}
