//! The summary that is printed at the end of a run.

use std::cmp::Reverse;
use std::path::Path;

use console::style;
use understudy_artifacts::text::{escape_controls, format_duration, truncate_line};
use understudy_artifacts::{Check, Record, Standing};

use super::{MAX_DETAIL_LENGTH, MAX_ID_LENGTH, MAX_TITLE_LENGTH, format_path, get_style, print_line};
use crate::exit::Exit;

/// How many of a failed check's last screenshots are listed.
const MAX_LISTED_SCREENSHOTS: usize = 3;
/// The column of the `|` that starts each line of a reason.
const REASON_INDENT: usize = 2;
/// The column at which the value of a detail row starts.
const DETAIL_INDENT: usize = 14;

/// Prints each failure, the run's outcome and the record's `directory`, and returns the exit code.
pub fn print_summary(record: &Record, directory: &Path) -> Exit {
    let has_details = |check: &&Check| check.standing < Standing::Skipped && check.standing != Standing::NotRun;
    let mut failures: Vec<_> = record.checks.iter().filter(has_details).collect();
    // The most severe is printed last, nearest to the shell prompt.
    failures.sort_by_key(|check| Reverse(check.standing));
    for check in failures {
        print_failure(check, directory);
    }
    print_line("");
    for key in record.checks.iter().flat_map(|check| &check.now_passing) {
        print_line(&format!(
            "{} passes now; remove it from `known`.",
            style(truncate_line(key, MAX_TITLE_LENGTH)).green()
        ));
    }
    if let Some(cause) = &record.cause {
        print_line(&format!("The run did not finish: {}", prefix_continuation_lines(cause.trim_end(), REASON_INDENT)));
    }
    if record.has_only_skips() {
        print_line("No selected check was judged.");
    }
    if !record.parity.is_empty() {
        print_line(&format!("Parity: {}", record.format_parity_summary()));
    }
    if let Some(latency) = record.timing.chunk_to_paint_ms {
        print_line(&format!("Chunk to paint: {latency}"));
    }
    let heading = get_style(record.outcome.display_standing()).apply_to(record.outcome.label());
    print_line(&format!("{heading}: {} ({})", record.format_summary(), format_duration(record.duration_ms)));
    print_line(&format!("Record: {}", format_path(directory)));
    record.outcome.into()
}

fn print_failure(check: &Check, directory: &Path) {
    let label = get_style(check.standing).apply_to(check.label());
    let id = style(truncate_line(check.id(), MAX_ID_LENGTH)).bold();
    print_line(&format!("\n{label} {id}: {}", truncate_line(&check.plan.title, MAX_TITLE_LENGTH)));
    print_line(&format!("{:REASON_INDENT$}| {}", "", prefix_continuation_lines(check.reason(), REASON_INDENT)));
    if let Some(reason) = &check.known {
        print_detail("known", &truncate_line(reason, MAX_DETAIL_LENGTH));
    }
    if check.standing.is_blocking() {
        for (name, value) in check.result.list_detail_rows() {
            print_detail(name, &truncate_line(value, MAX_DETAIL_LENGTH));
        }
        for file in &check.evidence[check.evidence.len().saturating_sub(MAX_LISTED_SCREENSHOTS)..] {
            print_detail("screenshot", &format_path(&directory.join(file)));
        }
        print_detail("rerun", &prefix_continuation_lines(&check.rerun, DETAIL_INDENT));
    }
}

fn print_detail(name: &str, value: &str) {
    print_line(&format!("{}{value}", style(format!("{:>DETAIL_INDENT$}", format!("{name}: "))).dim()));
}

/// Starts every line but the first with `|`, so that none can be mistaken for a verdict or a command to a CI runner.
fn prefix_continuation_lines(text: &str, indent: usize) -> String {
    escape_controls(text).replace('\n', &format!("\n{:indent$}| ", ""))
}
