//! `understudy demo`

use std::num::NonZeroU8;
use std::path::Path;

use understudy_scenarios::Source;

use super::shared::select_scenarios;
use crate::config::LoadedConfig;
use crate::exit::{CommandError, CommandResult};
use crate::reporter::print_summary;
use crate::runner::{Options, RunPlan};

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    options: Options,
    /// Break the panel with a seeded fault; `understudy panel --list-faults` lists them
    #[arg(long, value_name = "NAME")]
    fault: Option<String>,
}

pub async fn run(arguments: Arguments) -> CommandResult {
    let scenarios = select_scenarios(&arguments.options)?;
    arguments.fault.as_deref().map(understudy_panel::find_fault).transpose().map_err(CommandError::bad_input)?;
    let mut loaded = LoadedConfig::parse(Source::new("demo.yaml", include_str!("demo.yaml")), Path::new("."))?;
    let program = std::env::current_exe().map_err(CommandError::could_not_run)?;
    let token = format!("{:x}", getrandom::u64().map_err(CommandError::could_not_run)?);
    loaded.config.jobs = choose_job_count(&arguments.options, scenarios.len());
    let app = &mut loaded.config.app;
    app.url += &format!("?token={token}");
    app.env.extend([
        ("UNDERSTUDY".to_owned(), program.display().to_string().replace("${", "$${")),
        ("FAULT".to_owned(), arguments.fault.clone().unwrap_or_default()),
        (understudy_panel::Settings::TOKEN_VARIABLE.to_owned(), token),
    ]);
    let mut command = vec!["understudy".to_owned(), "demo".to_owned()];
    command.extend(arguments.fault.iter().flat_map(|fault| ["--fault".to_owned(), fault.clone()]));
    let plan = RunPlan { options: &arguments.options, loaded: &loaded, scenarios: &scenarios, command, label: "demo" };
    let (record, directory) = plan.run().await?;
    Ok(print_summary(&record, &directory))
}

/// Instances of the panel share nothing, so `demo` runs several. Windows, Grid sessions and real agents stay at one.
fn choose_job_count(options: &Options, check_count: usize) -> Option<NonZeroU8> {
    const MAX_JOBS: usize = 8;
    if !options.browser.is_local_and_headless() || options.agent.is_some() {
        return None;
    }
    let core_count = std::thread::available_parallelism().map_or(1, usize::from);
    let attempt_count = check_count * options.repeat.unwrap_or(1) as usize;
    // A check waits for frames more than it works, and starting a browser costs as much as a check.
    NonZeroU8::new((core_count + 1).min(attempt_count.div_ceil(2)).min(MAX_JOBS) as u8)
}
