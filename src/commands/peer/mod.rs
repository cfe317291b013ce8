//! `understudy peer`: the agent without a browser.

mod connect;
mod log;

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use futures_util::FutureExt;
use understudy_artifacts::Redactor;
use understudy_peer::{ConnectionEnd, Hub, Origins, PlayError, SHOWCASE, Settings, Solo, SoloOutcome};
use understudy_scenarios::{Diagnostic, Duration, Scenario, Variables};

use crate::exit::{CommandError, CommandResult, Exit};
use crate::reporter::{print_line, print_to_stderr};
use crate::signals::listen_for_stop_signal;

/// Lower values of `--speed` would stretch a scenario's durations beyond any use.
const MIN_SPEED: f64 = 0.001;

#[derive(clap::Args)]
pub struct Arguments {
    /// A scenario file, or the id of a built-in check [default: a showcase turn]
    file: Option<String>,
    /// Serve WebSocket on this loopback port (0 for a free one), instead of standard input and output
    #[arg(long, value_name = "PORT")]
    listen: Option<u16>,
    /// Also accept pages from this origin, or from any with '*'
    #[arg(long, value_name = "ORIGIN", requires = "listen")]
    origin: Vec<String>,
    /// Join the run that listens at this URL [default: $AGENT_URL, or else the run that this user starts]
    #[arg(long, value_name = "URL", exclusive = true)]
    connect: Option<Option<String>>,
    /// Write every frame to this file, as JSON lines
    #[arg(long, value_name = "FILE")]
    log: Option<PathBuf>,
    /// Store sessions in this directory, so that a later process can load them
    #[arg(long, value_name = "DIR")]
    sessions: Option<PathBuf>,
    /// The directory for file and terminal steps, which are skipped without one
    #[arg(long, value_name = "DIR")]
    scratch: Option<PathBuf>,
    /// Play this many times faster; 'inf' for no pacing
    #[arg(long, default_value_t = 1.0, value_parser = parse_speed)]
    speed: f64,
    /// Seeds the jitter
    #[arg(long, default_value_t = 0)]
    seed: u64,
    /// The timeout for each response from the client, such as 10s [default: no limit]
    #[arg(long, value_name = "TIME")]
    timeout: Option<Duration>,
    /// Say on standard error which steps were skipped, and why
    #[arg(long, short)]
    verbose: bool,
}

pub fn run(arguments: Arguments) -> CommandResult {
    // A single-threaded runtime starts faster and uses less memory, and is sufficient for a scripted agent.
    let runtime =
        tokio::runtime::Builder::new_current_thread().enable_all().build().map_err(CommandError::could_not_run)?;
    let outcome = runtime.block_on(async {
        match arguments.connect {
            Some(url) => match connect::join_run(url).await? {
                ConnectionEnd::Exit(code) => std::process::exit(code.into()),
                ConnectionEnd::Closed => Ok(Exit::Passed),
            },
            None => play_scenario(arguments).await,
        }
    });
    runtime.shutdown_background();
    outcome
}

async fn play_scenario(arguments: Arguments) -> CommandResult {
    let scenario = load_scenario(arguments.file.as_deref()).map_err(CommandError::bad_input)?;
    let mut variables = Variables::default();
    if let Some(scratch) = &arguments.scratch {
        variables.scratch = create_directory(scratch)?.display().to_string();
    }
    let log = arguments.log.as_deref().map(|path| (path, Redactor::new([])));
    let hub = Hub::new(Settings {
        seed: arguments.seed,
        speed: arguments.speed,
        observer: log.clone().map(|(path, redactor)| log::open_log(path, redactor)).transpose()?,
        sessions: arguments.sessions.as_deref().map(create_directory).transpose()?,
    });
    let solo = Solo::new(&hub, scenario, variables).map_err(CommandError::bad_input)?;
    let solo = solo.timeout(arguments.timeout.map_or(std::time::Duration::MAX, Into::into));

    let has_failed = Arc::new(AtomicBool::new(false));
    let playback = solo.run_to_outcome({
        let has_failed = has_failed.clone();
        move |location, error| {
            let is_failure = !matches!(error, PlayError::Skipped(_));
            has_failed.fetch_or(is_failure, Ordering::Relaxed);
            if is_failure || arguments.verbose {
                print_to_stderr(&format!("{location}: {error}"));
            }
        }
    });
    let outcome = tokio::spawn(playback).map(|joined| joined.unwrap_or(SoloOutcome::Failed)).shared();
    let finish_playback = async || {
        hub.wind_down();
        outcome.clone().await
    };

    let close_hub = async || {
        hub.close().await;
        if let Some(count @ 1..) = log.as_ref().map(|(_, redactor)| redactor.count_redacted_values()) {
            print_to_stderr(&format!("Redacted {count} secret value(s) in the log."));
        }
    };

    // Clients stop their agent with a signal as often as by closing its input, so both give the same exit code.
    let stopped = listen_for_stop_signal().map_err(CommandError::could_not_run)?;
    let ending = if let Some(port) = arguments.listen {
        let listening = hub.listen_on(port, Origins(arguments.origin)).await;
        let address =
            listening.map_err(|error| CommandError::could_not_run(format!("cannot listen on port {port}: {error}")))?;
        print_line(&format!("ws://{address}"));
        stopped.await;
        hub.disconnect_all();
        ConnectionEnd::Closed
    } else {
        tokio::select! {
            ending = hub.serve_then(tokio::io::stdin(), tokio::io::stdout(), async { _ = finish_playback().await }) => {
                ending.map_err(CommandError::could_not_run)?
            }
            () = stopped => ConnectionEnd::Closed,
        }
    };
    if let ConnectionEnd::Exit(code) = ending {
        // `exit: 0` must not hide an expectation that failed before it.
        let hides_failure = code == 0 && has_failed.load(Ordering::Relaxed);
        close_hub().await;
        return if hides_failure { Ok(Exit::Failed) } else { std::process::exit(code.into()) };
    }
    let outcome = finish_playback().await;
    close_hub().await;
    match outcome {
        SoloOutcome::Passed => Ok(Exit::Passed),
        SoloOutcome::Failed => Ok(Exit::Failed),
        // Without a scenario file the peer is only a mock, and was not asked to evaluate anything.
        SoloOutcome::Inconclusive(_) if arguments.file.is_none() => Ok(Exit::Passed),
        SoloOutcome::Inconclusive(reason) => Err(CommandError::could_not_run(reason)),
    }
}

/// Loads a scenario file or a built-in check by `name`, or the showcase if there is no name.
fn load_scenario(name: Option<&str>) -> Result<Scenario, Diagnostic> {
    let Some(name) = name else { return Scenario::parse("showcase", SHOWCASE) };
    if Path::new(name).is_file() {
        return Scenario::load(Path::new(name));
    }
    match <[_; 1]>::try_from(understudy_scenarios::select(&[name])?) {
        Ok([one]) => Ok(one),
        Err(many) => Err(Diagnostic::new(format!("`{name}` names {} scenarios, and the peer plays one", many.len()))),
    }
}

fn parse_speed(text: &str) -> Result<f64, String> {
    let speed = text.parse().ok().filter(|speed| *speed >= MIN_SPEED);
    speed.ok_or_else(|| format!("expected a number from {MIN_SPEED}, or 'inf'"))
}

/// Creates the directory `path` if necessary, and returns its absolute path.
fn create_directory(path: &Path) -> Result<PathBuf, CommandError> {
    std::fs::create_dir_all(path)
        .and_then(|()| std::path::absolute(path))
        .map_err(|error| CommandError::bad_input(format!("cannot use the directory {}: {error}", path.display())))
}
