//! `understudy run`

use std::path::{Path, PathBuf};

use understudy_artifacts::Evidence;

use super::shared::select_scenarios;
use crate::config::{LoadedConfig, accept_results, validate_check_names};
use crate::exit::{CommandError, CommandResult};
use crate::reporter::{print_line, print_summary};
use crate::runner::{Options, RunPlan};

#[derive(clap::Args)]
pub struct Arguments {
    /// The configuration [default: understudy.yaml]
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
    #[command(flatten)]
    options: Options,
    /// Add the failures to `known`, and the conditional checks that pass to `require`
    #[arg(long)]
    accept: bool,
}

pub async fn run(arguments: Arguments) -> CommandResult {
    let loaded = LoadedConfig::find(arguments.config.as_deref())?;
    let scenarios = select_scenarios(&arguments.options)?;
    validate_check_names(&loaded, &scenarios)?;
    let mut command = vec!["understudy".to_owned(), "run".to_owned()];
    command.extend(arguments.config.iter().flat_map(|path| ["--config".to_owned(), path.display().to_string()]));
    let plan = RunPlan { options: &arguments.options, loaded: &loaded, scenarios: &scenarios, command, label: "run" };
    let (record, directory) = plan.run().await?;
    let exit = print_summary(&record, &directory);
    if !arguments.accept {
        return Ok(exit);
    }
    if !record.complete {
        return Err(CommandError::could_not_run("nothing was accepted, since the run did not finish"));
    }
    let accepted = accept_results(Path::new(loaded.source.name()), &scenarios, &Evidence { directory, record })?;
    print_line(&accepted.summary);
    Ok(accepted.outcome.into())
}
