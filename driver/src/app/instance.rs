//! Starts, monitors and stops one instance of the app.

use std::fs::{DirBuilder, Permissions};
use std::os::unix::fs::{DirBuilderExt, PermissionsExt};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use indexmap::IndexMap;
use rustix::process::Pid;
use tempfile::TempDir;
use tokio::process::Command;
use tokio::time::{sleep, timeout};
use tracing::debug;
use url::Url;

use super::AppError;
use super::health_check::{Health, check_health, get_authority, is_port_in_use};
use super::process_group::{LineSink, ProcessGroup, Watchdog};
use super::startup::{POLL_INTERVAL, wait_until_ready};
use crate::{Config, DriverError, VARIABLES, expand_variables};

const OWNER_ONLY_MODE: u32 = 0o700;
/// How long the app has between SIGTERM and SIGKILL, and then to release its port.
const TERMINATION_TIMEOUT: Duration = Duration::from_secs(3);
/// `app.stop` may stop containers, which takes longer than a step.
const MIN_STOP_COMMAND_TIMEOUT: Duration = Duration::from_secs(30);
/// A process closes its port shortly before its exit status is available.
const EXIT_STATUS_TIMEOUT: Duration = Duration::from_millis(300);
/// Runs `app.stop`, which is `$1`, and kills whatever remains of it within 4 seconds.
const STOP_WATCHDOG_SCRIPT: &str = r#"(sleep 4; kill -s KILL 0) & sh -c "$1"; kill -s KILL 0"#;

/// The values of `AGENT` and `AGENT_URL`.
#[derive(Clone, Debug)]
pub(crate) struct AgentEndpoint {
    pub launcher_path: PathBuf,
    pub url: String,
}

/// An app is *managed* if `app.start` is set, and *external* if it is already running.
pub(crate) struct AppInstance {
    config: Arc<Config>,
    working_directory: PathBuf,
    output_sink: LineSink,
    port: u16,
    agent_endpoint: AgentEndpoint,
    scratch_directory: TempDir,
    processes: Option<ProcessGroup>,
    /// Runs `app.stop` if Understudy is killed.
    stop_watchdog: Option<Watchdog>,
    failure: Option<AppError>,
    /// The agent has replied since the app started, so the app may have stored a conversation.
    pub has_received_reply: bool,
}

impl AppInstance {
    pub fn new(
        config: Arc<Config>,
        working_directory: &Path,
        port: u16,
        agent_endpoint: AgentEndpoint,
        output_sink: LineSink,
    ) -> Result<Self, DriverError> {
        // A page may show this name, and screenshot comparison masks only digits.
        let name = format!("understudy-{}", fastrand::u64(1_000_000_000..10_000_000_000));
        let scratch_directory = tempfile::Builder::new()
            .prefix(&name)
            .rand_bytes(0)
            .permissions(Permissions::from_mode(OWNER_ONLY_MODE))
            .tempdir()
            .map_err(DriverError::from_io("create the scratch directory"))?;
        Ok(Self {
            config,
            working_directory: working_directory.to_owned(),
            output_sink,
            port,
            agent_endpoint,
            scratch_directory,
            processes: None,
            stop_watchdog: None,
            failure: None,
            has_received_reply: false,
        })
    }

    pub fn get_scratch_directory(&self) -> &Path {
        self.scratch_directory.path()
    }

    pub fn is_managed(&self) -> bool {
        self.config.app.start.is_some()
    }

    /// Whether [`AppInstance::start`] would run `app.start`.
    pub fn is_stopped(&self) -> bool {
        self.is_managed() && self.processes.is_none()
    }

    pub fn get_process_group_id(&self) -> Option<Pid> {
        self.processes.as_ref().map(ProcessGroup::get_id)
    }

    fn get_variables(&self) -> IndexMap<&'static str, String> {
        let values = [
            self.port.to_string(),
            self.get_scratch_directory().display().to_string(),
            self.agent_endpoint.launcher_path.display().to_string(),
            self.agent_endpoint.url.clone(),
        ];
        VARIABLES.into_iter().zip(values).collect()
    }

    pub fn expand_variables(&self, text: &str) -> Result<String, AppError> {
        expand_variables(text, |name| self.get_variables().swap_remove(name)).map_err(AppError::UnsetVariable)
    }

    pub fn expand_values(&self, entries: &IndexMap<String, String>) -> Result<IndexMap<String, String>, AppError> {
        entries.iter().map(|(name, value)| Ok((name.clone(), self.expand_variables(value)?))).collect()
    }

    pub fn get_url(&self) -> Result<Url, AppError> {
        Ok(self.expand_variables(&self.config.app.url)?.parse()?)
    }

    fn create_shell(&self) -> Result<Command, AppError> {
        let environment = self.expand_values(&self.config.app.env)?;
        let mut shell = Command::new("sh");
        shell.current_dir(&self.working_directory).envs(self.get_variables()).envs(&environment);
        if !self.config.agent.names.is_empty()
            && let Some(alias_directory) = self.agent_endpoint.launcher_path.parent()
        {
            let path = environment.get("PATH").cloned().unwrap_or_else(|| std::env::var("PATH").unwrap_or_default());
            shell.env("PATH", format!("{}:{path}", alias_directory.display()));
        }
        Ok(shell)
    }

    fn spawn_script(&self, script: &str) -> Result<ProcessGroup, DriverError> {
        let mut shell = self.create_shell()?;
        shell.args(["-c", script]);
        ProcessGroup::spawn(shell, Some(self.output_sink.clone())).map_err(DriverError::from_io("start a shell"))
    }

    /// Starts the app unless it is running, and waits until it responds.
    pub async fn start(&mut self) -> Result<(), DriverError> {
        let url = self.get_url()?;
        let authority = get_authority(&url);
        let config = self.config.clone();
        let Some(script) = &config.app.start else {
            return match check_health(&url, config.get_freeze_timeout()).await {
                Health::Responding => Ok(()),
                Health::TimedOut => Err(AppError::Unresponsive { authority }.into()),
                Health::Closed(error) => Err(AppError::NotRunning { authority, cause: error.to_string() }.into()),
            };
        };
        if self.processes.is_some() {
            return Ok(());
        }
        if is_port_in_use(&url).await {
            return Err(AppError::PortInUse { authority }.into());
        }
        if let Some(stop_script) = &config.app.stop {
            let watchdog = Watchdog::spawn(self.create_shell()?, STOP_WATCHDOG_SCRIPT, stop_script);
            self.stop_watchdog = Some(watchdog.map_err(DriverError::from_io("start a shell"))?);
        }
        debug!(authority, "starting the app");
        let processes = self.processes.insert(self.spawn_script(script)?);
        match wait_until_ready(processes, &url, &config).await {
            Ok(()) => Ok(()),
            Err(error) => Err(attach_output(error, processes).await.into()),
        }
    }

    /// The cause, if the app has exited or frozen since it was started.
    pub async fn detect_failure(&mut self) -> Option<AppError> {
        if self.failure.is_none() && !self.is_stopped() {
            self.failure = self.diagnose().await;
        }
        self.failure.clone()
    }

    async fn diagnose(&mut self) -> Option<AppError> {
        let url = self.get_url().ok()?;
        let freeze_timeout = self.config.get_freeze_timeout();
        let symptom = match check_health(&url, freeze_timeout).await {
            Health::Responding => None,
            Health::Closed(_) => Some(AppError::StoppedListening { authority: get_authority(&url) }),
            Health::TimedOut => Some(AppError::Frozen(freeze_timeout)),
        };
        let Some(processes) = &mut self.processes else { return symptom };
        if symptom.is_some() {
            _ = timeout(EXIT_STATUS_TIMEOUT, processes.wait_for_exit()).await;
        }
        let error = processes.get_exit_status().filter(|status| !status.success()).map(AppError::Exited).or(symptom)?;
        Some(attach_output(error, processes).await)
    }

    pub async fn stop(&mut self) {
        if self.processes.is_some()
            && let Some(Ok(mut stop_command)) = self.config.app.stop.as_ref().map(|script| self.spawn_script(script))
        {
            _ = timeout(self.config.timeout.0.max(MIN_STOP_COMMAND_TIMEOUT), stop_command.wait_for_exit()).await;
        }
        self.stop_watchdog = None;
        self.failure = None;
        if let Some(processes) = self.processes.take() {
            debug!("stopping the app");
            processes.terminate(TERMINATION_TIMEOUT).await;
        }
    }

    /// Stops the app, empties its scratch directory and starts it again.
    pub async fn restart(&mut self) -> Result<(), DriverError> {
        self.stop().await;
        if self.is_managed() {
            _ = std::fs::remove_dir_all(self.get_scratch_directory());
            let created = DirBuilder::new().mode(OWNER_ONLY_MODE).recursive(true).create(self.get_scratch_directory());
            created.map_err(DriverError::from_io("create the scratch directory"))?;
            self.has_received_reply = false;
            // A killed server releases its port with a delay.
            let url = self.get_url()?;
            let start_time = Instant::now();
            while start_time.elapsed() < TERMINATION_TIMEOUT && is_port_in_use(&url).await {
                sleep(POLL_INTERVAL).await;
            }
        }
        self.start().await
    }
}

async fn attach_output(error: AppError, processes: &mut ProcessGroup) -> AppError {
    AppError::WithOutput { error: Box::new(error), output_tail: processes.format_output_tail().await }
}
