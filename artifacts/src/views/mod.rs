//! The views of a record, one file for each format.

mod comparison;
mod history;
mod junit;
mod markdown;
mod page;
mod plot;
mod report;
mod timeline;

pub(crate) use comparison::render_comparison;
pub(crate) use history::{is_history_page, render_history};
pub(crate) use junit::render_junit;
pub(crate) use markdown::{render_markdown, render_summary};
pub(crate) use report::render_report;

use crate::Record;
use crate::text::{format_date, format_duration};

/// The longest excerpt of a reason or a finding in a list or table, in characters.
const MAX_EXCERPT_LENGTH: usize = 300;

/// The setup as `(name, value)` rows, omitting unknown values.
fn build_setup_rows(record: &Record) -> Vec<(&'static str, String)> {
    let setup = &record.setup;
    let shards = record.shards.iter().map(|shard| shard.seed.to_string());
    let seeds: indexmap::IndexSet<_> = [setup.seed.to_string()].into_iter().chain(shards).collect();
    let rows = [
        ("Date", Some(format_date(&setup.date))),
        ("Duration", Some(format_duration(record.duration_ms))),
        ("App", Some(setup.app_url.clone())),
        ("Commit", setup.app_commit.clone()),
        ("Client", setup.environment.client.clone()),
        ("Real agent", setup.find_agent_command()),
        ("Browser", setup.environment.browser.clone()),
        ("Driver", setup.environment.driver.clone()),
        ("Operating system", Some(setup.os.clone())),
        ("Understudy", Some(setup.understudy.clone())),
        ("Seed", Some(Vec::from_iter(seeds).join(", "))),
        ("Jobs", Some(setup.jobs.to_string())),
        ("Attempts per check", Some(setup.repeat.max(1).to_string())),
        ("Shard", setup.shard.map(|shard| format!("{} of {}", shard.index, shard.count))),
        ("Shards merged", (!record.shards.is_empty()).then(|| record.shards.len().to_string())),
        ("Latency budget", Some(format!("{} at p95", format_duration(setup.budget_ms)))),
        ("Clock error", setup.environment.clock_error_ms.map(|ms| format!("±{ms:.1} ms"))),
    ];
    rows.into_iter().filter_map(|(name, value)| Some((name, value.filter(|value| !value.is_empty())?))).collect()
}
