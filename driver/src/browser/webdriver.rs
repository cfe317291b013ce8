//! A WebDriver session in which every command has a timeout, since a frozen browser never responds.

use std::time::Duration;

use fantoccini::Client;
use fantoccini::actions::Actions;
use fantoccini::error::CmdError;
use fantoccini::wd::{WebDriverCompatibleCommand, WindowHandle};
use rustix::process::Pid;
use serde_json::{Value, json};
use url::Url;

use super::launch::LocalDriver;
use super::{BrowserError, BrowserResult};

/// A remote server that does not confirm the end of a session must not delay the exit.
const REMOTE_CLOSE_TIMEOUT: Duration = Duration::from_secs(4);

pub(super) struct WebDriverSession {
    client: Client,
    pub command_timeout: Duration,
    /// `None` with `--webdriver`.
    local_driver: Option<LocalDriver>,
}

impl WebDriverSession {
    pub fn new(client: Client, command_timeout: Duration, local_driver: Option<LocalDriver>) -> Self {
        Self { client, command_timeout, local_driver }
    }

    /// The first word of the capability at the JSON pointer `path`.
    pub fn get_capability(&self, path: &str) -> String {
        let capabilities = Value::Object(self.client.capabilities().cloned().unwrap_or_default());
        let value = capabilities.pointer(path).and_then(Value::as_str);
        value.and_then(|text| text.split(' ').next()).unwrap_or("unknown").to_owned()
    }

    /// The process group of a local chromedriver and its browser.
    pub fn get_process_group_id(&self) -> Option<Pid> {
        self.local_driver.as_ref().map(|driver| driver.processes.get_id())
    }

    async fn run_command<T>(&self, command: impl Future<Output = Result<T, CmdError>>) -> BrowserResult<T> {
        match tokio::time::timeout(self.command_timeout, command).await {
            Ok(result) => result.map_err(|error| BrowserError::classify(&error)),
            Err(_) => Err(BrowserError::Frozen(self.command_timeout)),
        }
    }

    pub async fn post(&self, path: &'static str, body: Value) -> BrowserResult<Value> {
        self.run_command(self.client.issue_cmd(PostCommand { path, body })).await
    }

    pub async fn perform_actions(&self, actions: impl Into<Actions>) -> BrowserResult {
        self.run_command(self.client.perform_actions(actions)).await
    }

    pub async fn get_url(&self) -> BrowserResult<Url> {
        self.run_command(self.client.current_url()).await
    }

    pub async fn execute_script(&self, script: &str) -> BrowserResult<Value> {
        self.run_command(self.client.execute(script, Vec::new())).await
    }

    /// Runs later scripts in the frame of `element`, or in the top frame if it is null.
    pub async fn switch_to_frame(&self, element: &Value) -> BrowserResult {
        self.post("frame", json!({ "id": element })).await.map(drop)
    }

    pub async fn switch_to_parent_frame(&self) -> BrowserResult {
        self.run_command(self.client.enter_parent_frame()).await
    }

    pub async fn get_window(&self) -> BrowserResult<WindowHandle> {
        self.run_command(self.client.window()).await
    }

    pub async fn list_windows(&self) -> BrowserResult<Vec<WindowHandle>> {
        self.run_command(self.client.windows()).await
    }

    pub async fn open_window(&self) -> BrowserResult<WindowHandle> {
        Ok(self.run_command(self.client.new_window(false)).await?.handle)
    }

    pub async fn switch_to_window(&self, window: &WindowHandle) -> BrowserResult {
        self.run_command(self.client.switch_to_window(window.clone())).await
    }

    pub async fn close_window(&self) -> BrowserResult {
        self.run_command(self.client.close_window()).await
    }

    /// Ends the session. A local browser is killed together with its driver, since its profile is not reused.
    pub async fn close(self) {
        match self.local_driver {
            Some(driver) => driver.processes.kill().await,
            None => _ = tokio::time::timeout(REMOTE_CLOSE_TIMEOUT, self.client.close()).await,
        }
    }
}

/// A session command that the client has no method for.
#[derive(Debug)]
struct PostCommand {
    path: &'static str,
    body: Value,
}

impl WebDriverCompatibleCommand for PostCommand {
    fn endpoint(&self, base: &Url, session: Option<&str>) -> Result<Url, url::ParseError> {
        base.join(&format!("session/{}/{}", session.unwrap_or_default(), self.path))
    }

    fn method_and_body(&self, _: &Url) -> (http::Method, Option<String>) {
        (http::Method::POST, Some(self.body.to_string()))
    }
}
