//! `understudy doctor`: runs one turn, and reports the setup stage that fails.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, PoisonError};

use console::style;
use understudy_artifacts::text::{escape_controls, truncate_line};
use understudy_artifacts::{Redactor, Verdict};
use understudy_driver::{RunHooks, SetupStage};
use understudy_scenarios::Scenario;

use crate::config::{LoadedConfig, collect_secrets, validate_check_names};
use crate::exit::{CommandError, CommandResult, Exit};
use crate::reporter::{format_path, print_line};
use crate::runner::{BrowserArguments, Options, RunPlan};

const ONE_TURN: &str = "steps: [send: Hello, say: 'Hello {{reply}} to you.', end, see: '{{reply}}']";
const STAGE_LABELS: [(SetupStage, &str); 8] = [
    (SetupStage::Peer, "peer"),
    (SetupStage::Browser, "browser"),
    (SetupStage::Driver, "driver"),
    (SetupStage::App, "app"),
    (SetupStage::Page, "page"),
    (SetupStage::Composer, "composer"),
    (SetupStage::Agent, "agent reached"),
    (SetupStage::Chunk, "first chunk shown"),
];

#[derive(clap::Args)]
pub struct Arguments {
    /// The configuration [default: understudy.yaml]
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
    #[command(flatten)]
    browser: BrowserArguments,
}

/// Prints each setup stage when it is first reached.
struct Progress {
    reached_stages: Mutex<BTreeSet<SetupStage>>,
    redactor: Redactor,
}

impl RunHooks for Progress {
    fn on_stage_reached(&self, stage: SetupStage, detail: &str) {
        if self.reached_stages.lock().unwrap_or_else(PoisonError::into_inner).insert(stage) {
            print_line(&format!(
                "{} {:18} {}",
                style("ok    ").green(),
                STAGE_LABELS[stage as usize].1,
                truncate_line(&self.redactor.redact_text(detail), 200)
            ));
        }
    }
}

pub async fn run(arguments: Arguments) -> CommandResult {
    let mut loaded = LoadedConfig::find(arguments.config.as_deref())?;
    validate_check_names(&loaded, &[])?;
    loaded.config.skip.clear();
    let temporary_directory =
        tempfile::TempDir::with_prefix("understudy-doctor-").map_err(CommandError::could_not_run)?;
    let options = Options {
        output_directory: Some(temporary_directory.path().join("record")),
        browser: arguments.browser,
        ..Options::default()
    };
    let scenarios = [Scenario::parse("doctor.yaml", ONE_TURN)?];
    let command = vec!["understudy".to_owned(), "doctor".to_owned()];
    let plan = RunPlan { options: &options, loaded: &loaded, scenarios: &scenarios, command, label: "doctor" };
    let progress = Arc::new(Progress {
        reached_stages: Mutex::default(),
        redactor: Redactor::new(collect_secrets(&loaded.config)),
    });
    let (record, directory) = plan.run_with((), progress.clone()).await?;
    let Some(check) = record.checks.first() else { return Ok(Exit::Inconclusive) };
    if record.outcome == understudy_artifacts::Outcome::Interrupted {
        return Ok(Exit::Interrupted);
    }
    if check.verdict() == Verdict::Pass {
        print_line("\nAll is in order. Next: understudy run core");
        return Ok(Exit::Passed);
    }
    let failed_index = progress
        .reached_stages
        .lock()
        .unwrap_or_else(PoisonError::into_inner)
        .last()
        .map_or(0, |stage| *stage as usize + 1);
    print_line(&format!(
        "{} {}",
        style("broken").red().bold(),
        STAGE_LABELS[failed_index.min(STAGE_LABELS.len() - 1)].1
    ));
    print_line(&format!(
        "\n  {}",
        escape_controls(record.cause.as_deref().unwrap_or(check.reason())).replace('\n', "\n  ")
    ));
    if let Some(screenshot) = check.evidence.last() {
        print_line(&format!(
            "\nScreenshot: {}\nFrames and the app's output: {}",
            format_path(&directory.join(screenshot)),
            format_path(&directory)
        ));
        _ = temporary_directory.keep();
    }
    Ok(Exit::Inconclusive)
}
