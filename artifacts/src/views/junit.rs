//! `junit.xml`. A test case fails exactly when its check prevents the run from passing.

use std::time::Duration;

use quick_junit::{NonSuccessKind, Report, TestCase, TestCaseStatus, TestSuite};

use crate::text::{escape_controls, truncate_line};
use crate::{Check, Ending, Error, Outcome, Record, Standing};

pub(crate) fn render_junit(record: &Record) -> Result<String, Error> {
    let mut suite = TestSuite::new(escape_controls(&record.setup.label));
    suite.set_time(to_duration(record.duration_ms));
    suite.add_properties(
        super::build_setup_rows(record)
            .into_iter()
            .map(|(name, value)| (name.to_owned(), escape_controls(&value)))
            .map(|(name, value)| quick_junit::Property::new(name, value)),
    );
    suite.add_test_cases(record.checks.iter().map(create_test_case));
    let is_unexplained =
        record.outcome != Outcome::Passed && !record.checks.iter().any(|check| check.standing.is_blocking());
    if record.ending != Ending::Complete || is_unexplained {
        let cause = if record.complete { "No selected check was judged." } else { "The run did not finish." };
        let mut status = TestCaseStatus::non_success(NonSuccessKind::Error);
        status.set_message(cause).set_description(escape_controls(record.cause.as_deref().unwrap_or(cause)));
        suite.add_test_case(TestCase::new("run", status));
    }
    let mut report = Report::new("understudy");
    report.set_time(to_duration(record.duration_ms)).add_test_suite(suite);
    report.to_string().map_err(Error::render)
}

fn create_test_case(check: &Check) -> TestCase {
    let mut status = match check.standing {
        Standing::Passed => TestCaseStatus::success(),
        Standing::Failed => TestCaseStatus::non_success(NonSuccessKind::Failure),
        Standing::Error | Standing::NotRun => TestCaseStatus::non_success(NonSuccessKind::Error),
        Standing::Known | Standing::Advice | Standing::Skipped => TestCaseStatus::skipped(),
    };
    let mut details = vec![check.plan.title.clone(), check.reason().to_owned()];
    let rows = check.result.list_detail_rows().into_iter();
    details.extend(rows.map(|(name, text)| format!("{name}: {text}")));
    details.extend(check.known.iter().map(|reason| format!("known: {reason}")));
    details.push(format!("rerun: {}", check.rerun));
    status
        .set_type(check.label())
        .set_message(truncate_line(check.reason(), super::MAX_EXCERPT_LENGTH))
        .set_description(escape_controls(&details.join("\n")));

    let mut case = TestCase::new(escape_controls(check.id()), status);
    case.set_classname(escape_controls(check.id().split('.').next().unwrap_or_default()))
        .set_time(to_duration(check.duration_ms()));
    if !check.evidence.is_empty() {
        // The convention by which Jenkins and GitLab attach files.
        case.set_system_out(check.evidence.iter().map(|file| format!("[[ATTACHMENT|{file}]]\n")).collect::<String>());
    }
    case
}

fn to_duration(ms: f64) -> Duration {
    Duration::from_millis(ms as u64)
}
