//! `understudy history`

use std::collections::BTreeSet;
use std::path::PathBuf;

use understudy_artifacts::text::{format_count, truncate_line};
use understudy_artifacts::{Check, Destination, Evidence, History, Standing, open_records};

use super::shared::warn_about_unreadable;
use crate::exit::{CommandError, CommandResult, Exit};
use crate::reporter::{
    self, MAX_DETAIL_LENGTH, MAX_ID_COLUMN_WIDTH, MAX_ID_LENGTH, get_style, print_line, print_result,
};

/// How many of the latest runs fit on a line.
const MAX_CHARTED_RUNS: usize = 50;

#[derive(clap::Args)]
pub struct Arguments {
    /// A directory of records
    #[arg(default_value = Destination::DEFAULT_DIRECTORY)]
    directory: PathBuf,
    /// Include only the records with this label
    #[arg(long)]
    label: Option<String>,
    /// Write the charts to this page [default: history.html in the directory]
    #[arg(long = "out", value_name = "FILE")]
    output_file: Option<PathBuf>,
}

pub fn run(arguments: Arguments) -> CommandResult {
    let runs = open_unsharded_records(&arguments)?;
    let history = History::new(&runs);
    let page = arguments.output_file.unwrap_or_else(|| arguments.directory.join("history.html"));
    history.write_page(&page)?;

    print_chart(&history);
    for regression in &history.regressions {
        let id = regression.check.id();
        let first_bad = regression.first_bad.format_date_and_commit();
        let last_good = regression.last_good.format_date_and_commit();
        let (label, suffix) = match regression.fixed {
            Some(fixed) => {
                (get_style(Standing::Passed).apply_to("fixed"), format!("; fixed {}", fixed.format_date_and_commit()))
            }
            None => (get_style(Standing::Failed).apply_to("open "), String::new()),
        };
        print_line(&format!(
            "{label} {}",
            truncate_line(&format!("{id}: first bad {first_bad}; last good {last_good}{suffix}"), MAX_DETAIL_LENGTH)
        ));
    }
    for flaky in &history.flaky {
        print_line(&format!(
            "{} {}: {}",
            get_style(Standing::Advice).apply_to("flaky"),
            truncate_line(flaky.id, MAX_ID_LENGTH),
            flaky.reason
        ));
    }
    print_line(&format!(
        "{}; {}",
        format_count(history.count_open_regressions(), "open regression"),
        history.format_summary()
    ));
    print_result(&format!("History: {}", reporter::format_path(&page)))?;
    Ok(Exit::Passed)
}

/// Opens the records with `--label`. Shards are excluded, since they would count one run several times.
fn open_unsharded_records(arguments: &Arguments) -> Result<Vec<Evidence>, CommandError> {
    let mut runs = warn_about_unreadable(open_records(&arguments.directory)?);
    runs.retain(|run| arguments.label.as_ref().is_none_or(|label| *label == run.record.setup.label));
    let shard_count = runs.extract_if(.., |run| run.record.setup.shard.is_some_and(|shard| shard.count > 1)).count();
    if shard_count > 0 {
        reporter::print_warning(&format!(
            "{} ignored; merge shards with `understudy merge`",
            format_count(shard_count, "shard")
        ));
    }
    let labels: BTreeSet<_> = runs.iter().map(|run| &run.record.setup.label).collect();
    match labels.len() {
        0 => {
            return Err(CommandError::bad_input(format!(
                "{} contains no matching record that is not a shard",
                reporter::format_path(&arguments.directory)
            )));
        }
        1 => {}
        label_count => reporter::print_warning(&format!(
            "the records have {label_count} labels; if they are of different apps, choose one with --label"
        )),
    }
    Ok(runs)
}

/// Prints a line for each check that did not pass in every recent run, with a symbol for each run.
fn print_chart(history: &History) {
    let first_index = history.runs.len().saturating_sub(MAX_CHARTED_RUNS);
    let is_not_passing = |entry: &Option<&Check>| entry.is_some_and(|check| check.standing != Standing::Passed);
    let checks: Vec<_> =
        history.checks.iter().filter(|check| check.entries[first_index..].iter().any(is_not_passing)).collect();
    let width = checks.iter().map(|check| check.id.len()).max().unwrap_or(0).min(MAX_ID_COLUMN_WIDTH);
    for check in &checks {
        let symbols: String =
            check.entries[first_index..].iter().map(|entry| entry.map_or(" ".to_owned(), format_symbol)).collect();
        print_line(&format!("{:width$}  {symbols}", truncate_line(check.id, MAX_ID_LENGTH)));
    }
    if !checks.is_empty() {
        print_line("(oldest first: . pass, X fail, ? not judged, ! known or advice, - skip)\n");
    }
}

fn format_symbol(check: &Check) -> String {
    let symbol = match check.standing {
        Standing::Passed => '.',
        Standing::Failed => 'X',
        Standing::Error | Standing::NotRun => '?',
        Standing::Known | Standing::Advice => '!',
        Standing::Skipped => '-',
    };
    get_style(check.standing).apply_to(symbol).to_string()
}
