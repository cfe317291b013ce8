//! Finds Chrome and chromedriver, and starts a session.

use std::path::PathBuf;
use std::time::Duration;

use fantoccini::ClientBuilder;
use hyper_util::client::legacy::connect::HttpConnector;
use serde_json::{Value, json};
use tempfile::TempDir;
use tokio::process::Command;
use tokio::time::timeout;
use url::Url;

use super::BrowserError;
use super::webdriver::WebDriverSession;
use crate::DriverError;
use crate::app::{ProcessGroup, find_free_port, is_loopback};

const LAUNCH_TIMEOUT: Duration = Duration::from_secs(60);
/// A probe call waits for up to a step's timeout, and a busy page adds to that.
const SCRIPT_TIMEOUT_MARGIN: Duration = Duration::from_secs(20);
/// Lets chromedriver report its own timeout first, which has the better message.
const COMMAND_TIMEOUT_MARGIN: Duration = Duration::from_secs(5);
/// The headless shell starts in half the time, and has no window.
const HEADLESS_SHELL_NAMES: [&str; 2] = ["chromium-headless-shell", "chrome-headless-shell"];
const BROWSER_NAMES: [&str; 6] = [
    "chromium",
    "chromium-browser",
    "google-chrome",
    "google-chrome-stable",
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
    "/Applications/Chromium.app/Contents/MacOS/Chromium",
];
const COMMON_FLAGS: [&str; 15] = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
    "--disable-breakpad",
    "--no-first-run",
    "--disable-background-timer-throttling",
    "--disable-backgrounding-occluded-windows",
    "--disable-renderer-backgrounding",
    "--disable-dev-shm-usage",
    "--force-device-scale-factor=1",
    "--force-color-profile=srgb",
    // Frames stay in their page's process, so that the probe and the error log reach into them.
    "--disable-site-isolation-trials",
    // The app's page takes over the process of the driver's first page, instead of starting another.
    "--renderer-process-limit=1",
    // Without `RenderDocument`, a page that is loaded again keeps its frame, which saves a quarter of the load.
    "--disable-features=IsolateOrigins,site-per-process,IsolateSandboxedIframes,BackForwardCache,Translate,OptimizationHints,RenderDocument",
];
/// With that feature, a screenshot waits for one frame less.
const FULL_CHROME_FLAGS: [&str; 2] = ["--window-size=1440,900", "--enable-features=CDPScreenshotNewSurface"];
/// Savings that only the headless shell allows. Full Chrome has a minimum window size, and blocks third-party cookies when incognito.
const SHELL_FLAGS: [&str; 5] = [
    // The second saves a process, which full Chrome may sandbox.
    "--enable-features=CDPScreenshotNewSurface,NetworkServiceInProcess2",
    // Every frame is composited into the window, which is never displayed. Pages and screenshots have the emulated size.
    "--window-size=16,16",
    // The profile and the cache stay in memory.
    "--incognito",
    // With no GPU, that process would only composite, and is not sandboxed. The page's process still is.
    "--in-process-gpu",
    "--no-unsandboxed-zygote",
];

/// Which browser to use, and how.
#[derive(Clone, Debug, Default)]
pub struct BrowserOptions {
    /// Shows a window.
    pub headed: bool,
    /// A WebDriver server that is already running, instead of a local chromedriver.
    pub webdriver: Option<Url>,
    /// A proxy for all of the browser's requests, including loopback, as seen from the browser's machine.
    pub proxy: Option<String>,
}

/// A chromedriver that this process started, and the directory for all files that it and its browser write.
pub(super) struct LocalDriver {
    pub processes: ProcessGroup,
    _directory: TempDir,
}

/// The program that the environment variable `variable` names, or else the first of `names` on `PATH`.
fn find_program(variable: &'static str, program: &'static str, names: &[&str]) -> Result<PathBuf, BrowserError> {
    if let Some(value) = std::env::var_os(variable).filter(|value| !value.is_empty()) {
        let value_text = value.display().to_string();
        return which::which(&value).map_err(|_| BrowserError::InvalidProgram { variable, value: value_text });
    }
    names.iter().find_map(|name| which::which(name).ok()).ok_or(BrowserError::ProgramNotFound { program, variable })
}

impl BrowserOptions {
    /// The browser that a local session would use.
    pub fn find_browser(&self) -> Result<PathBuf, BrowserError> {
        let shells: &[&str] = if self.headed { &[] } else { &HEADLESS_SHELL_NAMES };
        find_program("CHROME_BIN", "Chrome or Chromium", &[shells, &BROWSER_NAMES].concat())
    }

    /// The chromedriver that a local session would use.
    pub fn find_driver(&self) -> Result<PathBuf, BrowserError> {
        find_program("CHROMEDRIVER", "chromedriver", &["chromedriver"])
    }

    fn build_capabilities(&self, binary: Option<PathBuf>, script_timeout: Duration) -> serde_json::Map<String, Value> {
        let mut flags = COMMON_FLAGS.to_vec();
        let is_shell = binary.as_ref().is_some_and(|path| HEADLESS_SHELL_NAMES.iter().any(|name| path.ends_with(name)));
        flags.extend(if is_shell { &SHELL_FLAGS[..] } else { &FULL_CHROME_FLAGS });
        if !self.headed {
            flags.extend(["--headless", "--disable-gpu"]);
        }
        // Chrome will not start its sandbox as root. A server on loopback is most likely this user's too.
        let is_local = self.webdriver.as_ref().is_none_or(is_loopback);
        if is_local && rustix::process::geteuid().is_root() {
            flags.push("--no-sandbox");
        }
        let proxy = self.proxy.as_ref().map(|proxy| format!("--proxy-server={proxy}"));
        flags.extend(proxy.iter().flat_map(|proxy| [proxy, "--proxy-bypass-list=<-loopback>"]));
        let mut chrome = json!({ "args": flags });
        if let Some(binary) = binary {
            chrome["binary"] = json!(binary);
        }
        let timeout_ms = script_timeout.as_millis() as u64;
        let capabilities = json!({
            "browserName": "chrome",
            // With any other, chromedriver asks the page several times around each command whether it is loading.
            "pageLoadStrategy": "none",
            "unhandledPromptBehavior": "dismiss",
            "timeouts": { "script": timeout_ms, "pageLoad": timeout_ms },
            "goog:loggingPrefs": { "browser": "SEVERE" },
            "goog:chromeOptions": chrome,
        });
        capabilities.as_object().cloned().unwrap_or_default()
    }
}

async fn start_driver(program: PathBuf) -> Result<(LocalDriver, String), DriverError> {
    let directory =
        TempDir::with_prefix("understudy-").map_err(DriverError::from_io("create a directory for the browser"))?;
    let port = find_free_port().map_err(DriverError::from_io("find a free port"))?;
    let mut command = Command::new(&program);
    command.arg(format!("--port={port}")).env("TMPDIR", directory.path());
    let mut processes = ProcessGroup::spawn(command, None).map_err(DriverError::from_io("start chromedriver"))?;
    if timeout(LAUNCH_TIMEOUT, processes.wait_for_output("started successfully")).await != Ok(true) {
        let output_tail = processes.format_output_tail().await;
        return Err(BrowserError::DriverDidNotStart { program: program.display().to_string(), output_tail }.into());
    }
    Ok((LocalDriver { processes, _directory: directory }, format!("http://127.0.0.1:{port}/")))
}

fn explain_launch_error(error: &str, options: &BrowserOptions) -> BrowserError {
    let error = error.split("Stacktrace").next().unwrap_or(error).trim();
    let advice = if error.contains("only supports") {
        "Chrome and chromedriver must have the same major version; CHROME_BIN and CHROMEDRIVER choose others."
    } else if options.webdriver.is_some() {
        "Is a Selenium Grid with a Chrome node, or a chromedriver, at the `--webdriver` address?"
    } else if options.headed {
        "`--headed` needs a display."
    } else if rustix::process::geteuid().is_root() {
        "Run the browser by hand to see why it ends."
    } else {
        "Chrome keeps its sandbox here, and ends at once where that cannot start, as in many containers. Install \
         `chromium-sandbox` or allow user namespaces; or, if you trust the app, point CHROME_BIN at a script that adds `--no-sandbox`."
    };
    BrowserError::SessionNotCreated { cause: error.to_owned(), advice }
}

/// Starts a session in which a script may run for `step_timeout` and a margin.
pub(super) async fn launch_session(
    options: &BrowserOptions,
    step_timeout: Duration,
) -> Result<WebDriverSession, DriverError> {
    let (local_driver, server_url, binary) = match &options.webdriver {
        Some(server_url) => {
            // Without the slash, the client would drop the last path segment, such as that of a Grid's `/wd/hub`.
            let mut server_url = server_url.clone();
            server_url.set_path(&format!("{}/", server_url.path().trim_end_matches('/')));
            (None, server_url.to_string(), None)
        }
        None => {
            let binary = options.find_browser()?;
            let (driver, server_url) = start_driver(options.find_driver()?).await?;
            (Some(driver), server_url, Some(binary))
        }
    };
    let script_timeout = step_timeout + SCRIPT_TIMEOUT_MARGIN;
    let mut connector = HttpConnector::new();
    connector.set_nodelay(true);
    let mut builder = ClientBuilder::new(connector);
    builder.capabilities(options.build_capabilities(binary, script_timeout));
    let client = timeout(LAUNCH_TIMEOUT, builder.connect(&server_url))
        .await
        .map_err(|_| explain_launch_error("no answer in a minute", options))?
        .map_err(|error| explain_launch_error(&error.to_string(), options))?;
    Ok(WebDriverSession::new(client, script_timeout + COMMAND_TIMEOUT_MARGIN, local_driver))
}
