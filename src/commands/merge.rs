//! `understudy merge`

use std::path::PathBuf;

use understudy_artifacts::{Destination, Redactor, merge, open_records};

use super::shared::warn_about_unreadable;
use crate::exit::CommandResult;
use crate::reporter;

#[derive(clap::Args)]
pub struct Arguments {
    /// The record of each shard, or a directory that holds them
    #[arg(required = true)]
    shards: Vec<PathBuf>,
    /// Write the record in exactly this directory [default: a new one under evidence]
    #[arg(long = "out", value_name = "DIR")]
    output_directory: Option<PathBuf>,
    /// A short name for the record [default: the first shard's]
    #[arg(long)]
    label: Option<String>,
}

pub fn run(arguments: Arguments) -> CommandResult {
    let mut shards = Vec::new();
    for path in &arguments.shards {
        shards.extend(warn_about_unreadable(open_records(path)?));
    }
    let label = arguments.label.map(|label| Redactor::new([]).redact_text(&label));
    let merged = merge(&shards, &Destination::from_output_option(arguments.output_directory), label.as_deref())?;
    Ok(reporter::print_summary(&merged.record, &merged.directory))
}
