//! The importer setup, output files and summary that `record` and `import` share.

mod files;

use std::path::PathBuf;

pub use files::ScenarioFiles;
use serde_json::Value;
use understudy_artifacts::Redactor;
use understudy_scenarios::import::{Importer, Options, Redact};

use crate::reporter::print_to_stderr;

#[derive(clap::Args)]
pub struct ConversionArguments {
    /// Keep the agent's file writes and terminal commands, which a replay then repeats on the client
    #[arg(long)]
    pub keep_effects: bool,
}

impl ConversionArguments {
    pub fn create_importer(&self, redactor: Redactor, check_id: Option<String>) -> Importer {
        Importer::new(Options {
            redactor: Box::new(RedactorAdapter(redactor)),
            home_directory: std::env::var("HOME").ok(),
            keep_effects: self.keep_effects,
            check_id,
        })
    }
}

/// Implements the scenario crate's trait for the artifact crate's type; neither crate depends on the other.
struct RedactorAdapter(Redactor);

impl Redact for RedactorAdapter {
    fn redact_chunks(&self, chunks: &[String]) -> Vec<String> {
        self.0.redact_chunks(chunks)
    }

    fn redact_json(&self, value: &mut Value) {
        self.0.redact_json(value);
    }
}

/// Prints to standard error what was not converted, how many values were redacted and which files were written.
pub fn print_summary(importer: &Importer, redactor: &Redactor, written_paths: &[PathBuf]) {
    for line in importer.create_report().format_lines() {
        print_to_stderr(&line);
    }
    print_to_stderr(&format!("Values redacted: {}", redactor.count_redacted_values()));
    for path in written_paths {
        print_to_stderr(&format!("Wrote {}", path.display()));
    }
}
