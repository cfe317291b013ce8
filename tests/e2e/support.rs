//! Runs the command in a temporary directory, reads its record, and serves the test pages.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::net::{Ipv4Addr, TcpListener};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, LazyLock};
use std::time::{Duration, Instant};

use axum::http::{StatusCode, Uri, header};
use serde_json::Value;
use tempfile::TempDir;

pub const ROOT: &str = env!("CARGO_MANIFEST_DIR");
pub const UNDERSTUDY: &str = env!("CARGO_BIN_EXE_understudy");
/// The timeout of [`wait_until`]. Only a hang exceeds it, even under full CPU load.
const WAIT_TIMEOUT: Duration = Duration::from_secs(600);

/// A temporary working directory.
pub struct Project {
    directory: Arc<TempDir>,
    command_count: AtomicUsize,
}

impl Project {
    pub fn empty() -> Self {
        // The prefix makes every test cover a path with a space and an accent.
        Self { directory: TempDir::with_prefix("mon été ").unwrap().into(), command_count: AtomicUsize::new(0) }
    }

    /// Creates a project with `config` as its `understudy.yaml`.
    pub fn with_config(config: &str) -> Self {
        let project = Self::empty();
        project.write("understudy.yaml", config);
        project
    }

    /// Configured for a page of `tests/pages`, such as `shadow/index.html?break=dead-jump`, plus `extra_config`.
    pub fn for_page(page: &str, extra_config: &str) -> Self {
        let separator = if page.contains('?') { '&' } else { '?' };
        Self::with_config(&format!(
            "app:\n  url: {}/{page}{separator}agent=${{AGENT_URL}}\n{extra_config}\n",
            get_pages_origin()
        ))
    }

    /// Configured for the bundled panel as the app under test, with `options` for `panel`, plus `extra_config`.
    pub fn for_panel(options: &str, extra_config: &str) -> Self {
        let start = format!("exec '{UNDERSTUDY}' panel --agent acp --port $PORT {options}");
        let env = format!("{{ {}: a-test-token }}", understudy_panel::Settings::TOKEN_VARIABLE);
        let url = "http://127.0.0.1:${PORT}/?token=a-test-token";
        Self::with_config(&format!(
            "app:\n  start: {start}\n  env: {env}\n  url: {url}\nagent: {{ as: acp }}\n{extra_config}\n"
        ))
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.directory.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), content).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// An `understudy` command. `arguments` is split by shell rules.
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(UNDERSTUDY);
        command.args(shlex::split(arguments).unwrap()).current_dir(self.directory.path()).stdin(Stdio::null());
        command
    }

    /// Like [`Project::command`], with `HOME` set to the project, so that it shares no files with other runs.
    pub fn create_isolated_command(&self, arguments: &str) -> Command {
        let mut command = self.command(arguments);
        command.env("HOME", self.directory.path());
        command
    }

    pub fn run(&self, arguments: &str) -> CommandOutput {
        self.start(&mut self.command(arguments)).finish()
    }

    pub fn start(&self, command: &mut Command) -> RunningCommand {
        let log_path = self.path(&format!(".output-{}", self.command_count.fetch_add(1, Ordering::Relaxed)));
        let file = File::create(&log_path).unwrap();
        let child = command.stdout(file.try_clone().unwrap()).stderr(file).spawn().unwrap();
        RunningCommand { child, log_path, directory: self.directory.clone() }
    }
}

/// A spawned command, which is killed on drop.
pub struct RunningCommand {
    pub child: Child,
    log_path: PathBuf,
    directory: Arc<TempDir>,
}

impl RunningCommand {
    /// Standard output and standard error so far.
    pub fn output(&self) -> String {
        String::from_utf8_lossy(&fs::read(&self.log_path).unwrap()).into_owned()
    }

    pub fn finish(mut self) -> CommandOutput {
        let status = wait_until("the command to exit", || self.child.try_wait().unwrap());
        CommandOutput { code: status.code(), output: self.output(), directory: self.directory.clone() }
    }
}

impl Drop for RunningCommand {
    fn drop(&mut self) {
        _ = self.child.kill();
        _ = self.child.wait();
    }
}

/// The result of a command that has exited.
pub struct CommandOutput {
    pub code: Option<i32>,
    /// Standard output and standard error.
    pub output: String,
    directory: Arc<TempDir>,
}

impl CommandOutput {
    /// Asserts the exit code, and that the output contains each of `phrases`.
    #[track_caller]
    pub fn expect(self, code: i32, phrases: &[&str]) -> Self {
        assert_eq!(self.code, Some(code), "{}", self.output);
        for phrase in phrases {
            assert!(self.output.contains(phrase), "expected {phrase:?} in the output:\n{}", self.output);
        }
        self
    }

    /// The directory on the output's `Record:` line.
    #[track_caller]
    pub fn get_record_directory(&self) -> PathBuf {
        let record_path = self.output.lines().find_map(|line| line.strip_prefix("Record: "));
        self.directory
            .path()
            .join(record_path.unwrap_or_else(|| panic!("expected a `Record:` line in the output:\n{}", self.output)))
    }

    #[track_caller]
    pub fn read_record(&self) -> Value {
        serde_json::from_slice(&fs::read(self.get_record_directory().join("record.json")).unwrap()).unwrap()
    }

    /// The verdict of each check and of each `check/part`.
    #[track_caller]
    pub fn read_verdicts(&self) -> BTreeMap<String, String> {
        let to_string = |value: &Value| value.as_str().unwrap().to_owned();
        let mut verdicts = BTreeMap::new();
        for check in self.read_record()["checks"].as_array().unwrap() {
            verdicts.insert(to_string(&check["id"]), to_string(&check["verdict"]));
            for part in check["parts"].as_array().into_iter().flatten() {
                verdicts.insert(
                    format!("{}/{}", to_string(&check["id"]), to_string(&part["name"])),
                    to_string(&part["verdict"]),
                );
            }
        }
        verdicts
    }
}

/// Calls `poll` until it returns a value. Panics after [`WAIT_TIMEOUT`].
#[track_caller]
pub fn wait_until<T>(description: &str, mut poll: impl FnMut() -> Option<T>) -> T {
    let start_time = Instant::now();
    loop {
        if let Some(value) = poll() {
            return value;
        }
        assert!(start_time.elapsed() < WAIT_TIMEOUT, "timed out after {WAIT_TIMEOUT:?} waiting for {description}");
        std::thread::sleep(Duration::from_millis(20));
    }
}

/// The origin at which this process serves `tests/pages`. The port is also reachable through `localhost`.
pub fn get_pages_origin() -> &'static str {
    static ORIGIN: LazyLock<String> = LazyLock::new(|| {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).unwrap();
        let origin = format!("http://{}", listener.local_addr().unwrap());
        listener.set_nonblocking(true).unwrap();
        let serve = async {
            axum::serve(tokio::net::TcpListener::from_std(listener)?, axum::Router::new().fallback(serve_page_file))
                .await
        };
        std::thread::spawn(|| tokio::runtime::Builder::new_current_thread().enable_all().build()?.block_on(serve));
        origin
    });
    &ORIGIN
}

async fn serve_page_file(uri: Uri) -> Result<([(header::HeaderName, &'static str); 1], Vec<u8>), StatusCode> {
    let content_type = match uri.path().rsplit('.').next() {
        Some("html") => "text/html; charset=utf-8",
        Some("js") => "text/javascript",
        Some("css") => "text/css",
        _ => return Err(StatusCode::NOT_FOUND),
    };
    let path = Path::new(ROOT).join("tests/pages").join(uri.path().trim_start_matches('/'));
    let content = fs::read(path).ok().filter(|_| !uri.path().contains(".."));
    Ok(([(header::CONTENT_TYPE, content_type)], content.ok_or(StatusCode::NOT_FOUND)?))
}
