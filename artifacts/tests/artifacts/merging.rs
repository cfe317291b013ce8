//! Merging shards.

use tempfile::TempDir;
use understudy_artifacts::Verdict::{Fail, Pass};
use understudy_artifacts::*;

use crate::run::*;

const IDS: [&str; 4] = ["page.clean", "a", "b", "c"];

fn record_run(start: RunStart, ending: Ending) -> RecordedRun {
    let ids: Vec<_> = start.plan.iter().map(|check| check.id.clone()).collect();
    let run = TestRun::start(start);
    for id in &ids {
        let mut event_kinds = vec![
            create_timing_event(10.0, f64::from(id.as_bytes()[0])),
            EventKind::Screenshot(create_screenshot("end", &[])),
        ];
        event_kinds.extend((id == "a").then(|| create_page_error("boom")));
        run.emit_attempt(id, 1, event_kinds, if id == "b" { Fail } else { Pass });
    }
    run.finish_with(ending)
}

fn create_shard_start(index: u32) -> RunStart {
    let mut start = create_run_start(&IDS);
    start.plan = start.plan.into_iter().skip(index as usize - 1).step_by(3).collect();
    start.setup.shard = Some(Shard { index, count: 3 });
    start.setup.seed = index.into();
    start.setup.date += jiff::SignedDuration::from_secs(index.into());
    start
}

fn record_shards() -> [RecordedRun; 3] {
    [1, 2, 3].map(|index| record_run(create_shard_start(index), Ending::Complete))
}

fn merge_shards(shards: &[&RecordedRun]) -> Result<Record, String> {
    let out = TempDir::new().unwrap();
    let shards: Vec<_> = shards.iter().map(|shard| shard.evidence.clone()).collect();
    let merged = merge(&shards, &Destination::Exactly(out.path().into()), None).map_err(|error| error.to_string())?;
    assert_eq!(verify_record(&merged).unwrap(), Verification { has_hashes: true, ..Default::default() });
    Ok(merged.record)
}

#[test]
fn three_shards_give_the_verdicts_of_one_run_with_the_rules_recomputed() {
    let [first, second, third] = record_shards();
    assert_eq!(first.find_check("page.clean").unwrap().verdict(), Pass);
    let merged = merge_shards(&[&third, &first, &second]).unwrap();
    let unsharded = record_run(create_run_start(&IDS), Ending::Complete);
    let get_results = |record: &Record| {
        let checks =
            record.checks.iter().map(|check| (check.plan.clone(), check.result.clone(), check.evidence.clone()));
        (checks.collect::<Vec<_>>(), record.outcome, record.complete, record.timing.clone(), record.limits.clone())
    };
    assert_eq!(get_results(&merged), get_results(&unsharded));
    assert_eq!(merged.checks[0].reason(), "In a: boom");
    assert_eq!(merged.checks[0].rerun, "understudy run page.clean a --seed 1");
    assert_eq!(merged.find_check("b").unwrap().rerun, "understudy run b --seed 3");
}

#[test]
fn missing_duplicate_mismatched_and_modified_shards_are_rejected() {
    let [first, second, third] = record_shards();
    let get_error = |shards: &[&RecordedRun]| merge_shards(shards).unwrap_err();
    assert!(get_error(&[&first, &third]).ends_with("shard 2/3 is missing"));
    assert!(get_error(&[&first, &second, &second, &third]).ends_with("are both shard 2/3"));
    let get_error_with_change = |change: fn(&mut RunStart)| {
        let mut start = create_shard_start(3);
        change(&mut start);
        get_error(&[&first, &second, &record_run(start, Ending::Complete)])
    };
    assert!(
        get_error_with_change(|start| start.setup.app_commit = Some("abc".into()))
            .ends_with("differ in the app's commit")
    );
    assert!(get_error_with_change(|start| start.selection.push("d".into())).ends_with("differ in the checks selected"));
    assert!(get_error_with_change(|start| start.plan.clear()).ends_with("b is in no shard"));
    assert!(
        get_error_with_change(|start| start.plan = create_shard_start(2).plan).ends_with("a is in more than one shard")
    );
    std::fs::write(third.evidence.directory.join("events.jsonl"), "").unwrap();
    assert!(get_error(&[&first, &second, &third]).ends_with("events.jsonl is missing or changed"));
}

#[test]
fn an_unfinished_shard_makes_the_merged_record_incomplete() {
    let [first, second, _] = record_shards();
    let record = merge_shards(&[&first, &second, &record_run(create_shard_start(3), Ending::Aborted)]).unwrap();
    assert_eq!((record.complete, record.outcome), (false, Outcome::Inconclusive));
}
