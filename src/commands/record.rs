//! `understudy record`: proxies an ACP agent for any client, and writes the traffic as a scenario.

use std::os::unix::process::ExitStatusExt;
use std::path::PathBuf;
use std::process::{ExitStatus, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};

use rustix::process::{Pid, Signal, kill_process};
use tokio::process::{Child, Command};
use tokio::signal::unix::{SignalKind, signal};
use understudy_artifacts::Redactor;
use understudy_peer::copy_and_observe_lines;
use understudy_scenarios::import::{Entry, Importer};

use crate::exit::{CommandError, CommandResult};
use crate::reporter::print_to_stderr;
use crate::signals::is_hangup_ignored;
use crate::transcribe::{ConversionArguments, ScenarioFiles, print_summary};

/// How long to wait for end of file after the agent exits. A child process of the agent may keep the pipe open.
const OUTPUT_DRAIN_TIMEOUT: Duration = Duration::from_secs(10);
/// The delay between two writes of the scenario, as a multiple of the duration of the last write.
const WRITE_DELAY_FACTOR: u32 = 10;
/// A shell reports a process that a signal terminated as this value plus the signal's number.
const SIGNAL_EXIT_CODE_BASE: i32 = 128;

#[derive(clap::Args)]
pub struct Arguments {
    /// The scenario file; if it exists, and for further conversations, FILE-2 and so on
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    #[command(flatten)]
    conversion: ConversionArguments,
    /// The ACP agent, with its arguments
    #[arg(required = true, last = true, value_name = "COMMAND")]
    command: Vec<String>,
}

enum ProxyEvent {
    Line { bytes: Vec<u8>, is_from_agent: bool, elapsed: Duration },
    AgentExited,
}

pub async fn run(arguments: Arguments) -> CommandResult {
    let files = ScenarioFiles::new(&arguments.out)?;
    let redactor = Redactor::new([]).with_secrets_from(&arguments.command.join(" "));
    let importer = arguments.conversion.create_importer(redactor.clone(), None);
    let program = &arguments.command[0];
    let hangup = (!is_hangup_ignored()).then_some(Signal::HUP);
    let agent =
        Command::new(program).args(&arguments.command[1..]).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn();
    let mut agent = agent.map_err(|error| CommandError::could_not_run(format!("cannot start `{program}`: {error}")))?;
    forward_signals(&agent, hangup).map_err(CommandError::could_not_run)?;

    let (sender, receiver) = mpsc::channel();
    let writer = tokio::task::spawn_blocking(move || write_scenarios(importer, &redactor, files, &receiver));
    let start_time = Instant::now();
    let create_observer = |is_from_agent| {
        let sender = sender.clone();
        move |bytes| _ = sender.send(ProxyEvent::Line { bytes, is_from_agent, elapsed: start_time.elapsed() })
    };
    let (agent_input, agent_output) = agent.stdin.take().zip(agent.stdout.take()).expect("stdin and stdout are piped");
    tokio::spawn(copy_and_observe_lines(tokio::io::stdin(), agent_input, create_observer(false)));
    let output_task = tokio::spawn(copy_and_observe_lines(agent_output, tokio::io::stdout(), create_observer(true)));
    let status = agent.wait().await.map_err(CommandError::could_not_run)?;
    // The agent's last output is still in the pipe, and the client may read it slowly.
    _ = tokio::time::timeout(OUTPUT_DRAIN_TIMEOUT, output_task).await;
    _ = sender.send(ProxyEvent::AgentExited);
    writer.await.map_err(CommandError::could_not_run)??;
    std::process::exit(get_exit_code(status))
}

fn get_exit_code(status: ExitStatus) -> i32 {
    status.code().unwrap_or_else(|| SIGNAL_EXIT_CODE_BASE + status.signal().unwrap_or_default())
}

/// Forwards SIGINT, SIGTERM and `hangup` to `agent`. The recording ends when the agent exits.
fn forward_signals(agent: &Child, hangup: Option<Signal>) -> std::io::Result<()> {
    let Some(pid) = agent.id().and_then(|id| Pid::from_raw(id as i32)) else { return Ok(()) };
    for forwarded_signal in [Signal::INT, Signal::TERM].into_iter().chain(hangup) {
        let mut deliveries = signal(SignalKind::from_raw(forwarded_signal.as_raw()))?;
        tokio::spawn(async move {
            while deliveries.recv().await.is_some() {
                _ = kill_process(pid, forwarded_signal);
            }
        });
    }
    Ok(())
}

/// Rewrites the files while `events` arrive, because the client may end this process with SIGKILL.
fn write_scenarios(
    mut importer: Importer,
    redactor: &Redactor,
    mut files: ScenarioFiles,
    events: &Receiver<ProxyEvent>,
) -> Result<(), CommandError> {
    let mut has_unwritten_lines = false;
    let mut next_write_time = Instant::now();
    loop {
        let timeout =
            if has_unwritten_lines { next_write_time.saturating_duration_since(Instant::now()) } else { Duration::MAX };
        match events.recv_timeout(timeout) {
            Ok(ProxyEvent::Line { bytes, is_from_agent, elapsed }) => {
                importer.push(&Entry {
                    message: serde_json::from_slice(&bytes).unwrap_or_default(),
                    time_ms: Some(elapsed.as_secs_f64() * 1e3),
                    is_from_agent: Some(is_from_agent),
                    ..Entry::default()
                });
                if let Err(error) = importer.check_format() {
                    // The client may never wait for this process to exit, so the cause is printed now.
                    print_to_stderr(&format!("Recording has stopped; the traffic is still forwarded.\n{error}"));
                    files.remove_all().map_err(CommandError::could_not_run)?;
                    return Err(CommandError::bad_input("nothing was recorded, because the protocol is not supported"));
                }
                has_unwritten_lines = true;
            }
            Err(RecvTimeoutError::Timeout) => {
                let write_start_time = Instant::now();
                // The final write reports an error that persists.
                _ = files.write_all(&importer);
                has_unwritten_lines = false;
                next_write_time = Instant::now() + write_start_time.elapsed() * WRITE_DELAY_FACTOR;
            }
            Ok(ProxyEvent::AgentExited) | Err(RecvTimeoutError::Disconnected) => break,
        }
    }
    files.write_all(&importer)?;
    print_summary(&importer, redactor, files.get_written_paths());
    if files.get_written_paths().is_empty() {
        print_to_stderr("No prompt was sent, so nothing was recorded.");
    }
    Ok(())
}
