//! `understudy panel`

use std::path::PathBuf;

use understudy_panel::{Agent, Assets, Panel, Settings};

use crate::exit::{CommandError, CommandResult, Exit};
use crate::reporter::print_result;
use crate::signals::listen_for_stop_signal;

#[derive(clap::Args)]
pub struct Arguments {
    /// The ACP agent to start for each conversation, with its arguments
    #[arg(long, value_name = "COMMAND", required_unless_present = "list_faults")]
    agent: Option<String>,
    /// The loopback port to listen on [default: a free one]
    #[arg(long, value_name = "N")]
    port: Option<u16>,
    /// The agent's working directory
    #[arg(long, value_name = "DIR", default_value = ".")]
    cwd: PathBuf,
    /// Break the panel with a seeded fault
    #[arg(long, value_name = "NAME")]
    fault: Option<String>,
    /// List the seeded faults, each with the check that it breaks
    #[arg(long, exclusive = true)]
    list_faults: bool,
}

pub async fn run(arguments: Arguments) -> CommandResult {
    let Some(agent) = &arguments.agent else { return list_faults() };
    let fault =
        arguments.fault.as_deref().map(understudy_panel::find_fault).transpose().map_err(CommandError::bad_input)?;
    if !arguments.cwd.is_dir() {
        return Err(CommandError::bad_input(format!("--cwd {} is not a directory", arguments.cwd.display())));
    }
    let port = arguments.port.unwrap_or(0);
    let mut settings = Settings {
        agent: Agent::command(agent).map_err(CommandError::bad_input)?,
        assets: Assets::default(),
        cwd: arguments.cwd,
        port,
        token: std::env::var(Settings::TOKEN_VARIABLE).ok().filter(|token| !token.is_empty()),
    };
    if let Some(fault) = fault {
        fault.apply(&mut settings).map_err(CommandError::could_not_run)?;
    }
    let stop = listen_for_stop_signal().map_err(CommandError::could_not_run)?;
    let create_serve_error =
        |error| CommandError::could_not_run(format!("the panel cannot serve on port {port}: {error}"));
    let panel = Panel::bind(settings).await.map_err(create_serve_error)?;
    print_result(&panel.url())?;
    panel.serve(stop).await.map_err(create_serve_error)?;
    Ok(Exit::Interrupted)
}

fn list_faults() -> CommandResult {
    for fault in understudy_panel::list_faults() {
        print_result(&format!("{:30} {:31} {}", fault.name, fault.breaks, fault.bug))?;
    }
    Ok(Exit::Passed)
}
