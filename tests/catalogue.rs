//! The built-in checks against the panel, its seeded faults, the test pages and the real UIs.
//!
//! This is a separate binary so that no other test runs concurrently: under CPU starvation, a latency budget is
//! inconclusive.

#[path = "e2e/support.rs"]
#[allow(dead_code, reason = "the other end-to-end tests use the rest")]
mod support;

use std::collections::BTreeSet;
use std::fs;
use std::sync::{Mutex, MutexGuard, PoisonError};

use serde_json::Value;
use understudy_panel::{Fault, list_faults};

use crate::support::{Project, ROOT};

/// Serializes the tests, because each runs several browsers.
fn acquire_test_lock() -> MutexGuard<'static, ()> {
    static TEST_LOCK: Mutex<()> = Mutex::new(());
    TEST_LOCK.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Calls `find_failure` for every case, on three threads since a run is mostly idle, and reports all failures.
fn assert_all<T: Send>(
    cases: impl IntoIterator<Item = T, IntoIter: Send>,
    find_failure: impl Fn(T) -> Option<String> + Sync,
) {
    let (cases, failures) = (Mutex::new(cases.into_iter()), Mutex::new(Vec::new()));
    let next = || cases.lock().unwrap().next();
    std::thread::scope(|scope| {
        for _ in 0..3 {
            scope.spawn(|| {
                let thread_failures: Vec<_> = std::iter::from_fn(next).filter_map(&find_failure).collect();
                failures.lock().unwrap().extend(thread_failures);
            });
        }
    });
    let failures = failures.into_inner().unwrap();
    assert!(failures.is_empty(), "{}", failures.join("\n\n"));
}

/// Returns an error message unless `command` gives the verdict `fail` to `name`, a check or `check/part`.
fn check_fails(project: &Project, command: &str, name: &str) -> Option<String> {
    let result = project.run(&format!("{command} {}", name.split('/').next().unwrap()));
    (result.read_verdicts().get(name).map(String::as_str) != Some("fail"))
        .then(|| format!("`{command}` did not fail {name}:\n{}", result.output))
}

fn read_page_manifest() -> Vec<Value> {
    serde_json::from_slice(&fs::read(format!("{ROOT}/tests/pages/pages.json")).unwrap()).unwrap()
}

#[test]
fn the_panel_passes_every_check_and_part() {
    let _guard = acquire_test_lock();
    let project = Project::empty();
    let result = project.run("demo").expect(0, &["80 of 80 checks passed"]);
    assert_eq!(result.read_verdicts().into_iter().filter(|(_, verdict)| verdict != "pass").collect::<Vec<_>>(), []);
    let record = result.read_record();
    for check in record["checks"].as_array().unwrap() {
        let screenshots = check["evidence"].as_array().unwrap();
        assert!(
            !screenshots.is_empty()
                && screenshots.iter().all(|file| result.get_record_directory().join(file.as_str().unwrap()).is_file()),
            "{check}"
        );
    }
    assert!(record["timing"]["chunk_to_paint_ms"]["n"].as_u64() >= Some(48), "{}", record["timing"]);
}

#[test]
fn every_check_and_part_has_a_seeded_fault() {
    let covered_names: BTreeSet<_> = list_faults().iter().map(|fault| fault.breaks.clone()).collect();
    let mut names = BTreeSet::new();
    for check in understudy_scenarios::library().unwrap() {
        assert!(check.why.is_some() && !check.title.is_empty(), "{} needs a `title` and a `why`", check.id);
        names.extend(check.parts().iter().map(|part| format!("{}/{}", check.id, part.name)));
        names.extend(check.parts().is_empty().then_some(check.id));
    }
    assert_eq!(names, covered_names);
}

#[test]
fn each_seeded_fault_fails_its_own_check() {
    let _guard = acquire_test_lock();
    let find_failure =
        |fault: &Fault| check_fails(&Project::empty(), &format!("demo --fault {}", fault.name), &fault.breaks);
    // A latency budget is inconclusive under CPU starvation, so these cases run sequentially.
    let (latency_faults, other_faults): (Vec<_>, Vec<_>) =
        list_faults().iter().partition(|it| matches!(it.check(), "stream.latency" | "stream.long"));
    latency_faults.into_iter().for_each(|fault| assert_all([fault], find_failure));
    assert_all(other_faults, find_failure);
}

#[test]
fn each_test_page_passes_core_with_only_its_url() {
    let _guard = acquire_test_lock();
    assert_all(read_page_manifest(), |page| {
        let project = Project::for_page(page["page"].as_str().unwrap(), "");
        let result = project.run("run core");
        (result.code != Some(0) || result.read_verdicts().values().any(|verdict| verdict != "pass"))
            .then(|| format!("{}:\n{}", page["page"], result.output))
    });
}

#[test]
fn each_breakage_of_a_test_page_fails_its_own_check() {
    let _guard = acquire_test_lock();
    let pages = read_page_manifest();
    let breakages = pages.iter().flat_map(|page| page["breaks"].as_array().unwrap().iter().map(move |it| (page, it)));
    assert_all(breakages, |(page, breakage)| {
        let [page, name, failing_name] =
            [&page["page"], &breakage["name"], &breakage["fails"]].map(|it| it.as_str().unwrap());
        check_fails(
            &Project::for_page(&format!("{page}?break={name}"), ""),
            &format!("run --label {name}"),
            failing_name,
        )
    });
}

/// Each example's `known` list was checked against the screenshots, so a run must fail exactly those parts of `core`.
/// Each of `flaky_parts` depends on a race in the UI's own code, and may pass or fail.
fn assert_known_verdicts(example: &str, flaky_parts: &[&str]) {
    let _guard = acquire_test_lock();
    let project = Project::empty();
    let config = shlex::try_quote(&format!("{ROOT}/examples/{example}/understudy.yaml")).unwrap().into_owned();
    let result = project.run(&format!("run core --config {config}"));
    let (record, verdicts) = (result.read_record(), result.read_verdicts());
    let has_parts = |name: &str| verdicts.keys().any(|other| other.starts_with(&format!("{name}/")));
    assert_eq!(record["checks"].as_array().unwrap().len(), 7);
    for (name, verdict) in &verdicts {
        let allowed: &[&str] = match record["policy"]["known"].get(name) {
            _ if has_parts(name) || flaky_parts.contains(&name.as_str()) => &["pass", "fail"],
            Some(_) => &["fail"],
            None => &["pass"],
        };
        assert!(
            allowed.contains(&verdict.as_str()),
            "{name}: expected one of {allowed:?}, got {verdict}:\n{}",
            result.output
        );
    }
}

#[test]
fn marimo_gives_its_known_verdicts() {
    assert_known_verdicts("marimo", &["scroll.reading/follows", "scroll.reading/jumps"]);
}

#[test]
fn jupyter_ai_gives_its_known_verdicts() {
    assert_known_verdicts("jupyter-ai", &["scroll.reading/follows"]);
}

#[test]
fn jupyterlab_acp_gives_its_known_verdicts() {
    assert_known_verdicts("jupyterlab-acp", &[]);
}

#[test]
fn the_committed_checks_page_has_not_drifted() {
    let committed = fs::read_to_string(format!("{ROOT}/docs/checks.md")).unwrap();
    assert!(
        committed == Project::empty().run("list --markdown").output,
        "run `cargo run -- list --markdown > docs/checks.md`"
    );
}
