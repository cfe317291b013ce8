//! The app's page in a browser: its windows, the frame that contains the chat, and the emulated environment.

use std::collections::BTreeSet;
use std::time::{Duration, Instant};

use fantoccini::wd::WindowHandle;
use indexmap::IndexMap;
use rustix::process::Pid;
use serde::Deserialize;
use serde_json::Value;
use tracing::debug;
use understudy_artifacts::Rect;
use understudy_scenarios::page::{Scheme, Size};
use url::Url;

use super::devtools::DevTools;
use super::input::Input;
use super::launch::launch_session;
use super::webdriver::WebDriverSession;
use super::{BrowserError, BrowserOptions, BrowserResult, ConsoleError};
use crate::DriverError;
use crate::probe::protocol::{Point, ViewportRect};
use crate::probe::scripts;

const MAIN_WINDOW: &str = "main";
/// Logs one error of each kind that `page.clean` depends on.
const CANARY_SCRIPT: &str = "console.error('understudy-canary'); Promise.reject(new Error('understudy-canary'));";
const CANARY_ERROR_COUNT: usize = 2;
const CANARY_TIMEOUT: Duration = Duration::from_secs(10);

/// A frame that the probe of its parent cannot read.
#[derive(Clone, Debug, Deserialize)]
pub(crate) struct CrossOriginFrame {
    /// A WebDriver element reference.
    frame: Value,
    origin: Point,
}

/// Chrome applies these settings per window, but to a scenario they hold for all windows.
#[derive(Clone, Debug)]
struct Emulation {
    viewport: Size,
    scheme: Scheme,
    is_offline: bool,
    /// A step has changed one of these or the clipboard permission since the last reset.
    is_modified: bool,
}

const DEFAULT_EMULATION: Emulation = Emulation {
    viewport: Size { width: 1440, height: 900 },
    scheme: Scheme::Light,
    is_offline: false,
    is_modified: false,
};

pub(crate) struct Page {
    session: WebDriverSession,
    emulation: Emulation,
    windows: IndexMap<String, WindowHandle>,
    /// The path from the top frame to the current one.
    frame_path: Vec<CrossOriginFrame>,
    /// The origins whose storage has to be cleared before the next check.
    visited_origins: BTreeSet<String>,
}

impl Page {
    pub async fn launch(options: &BrowserOptions, step_timeout: Duration) -> Result<Self, DriverError> {
        let mut page = Self {
            session: launch_session(options, step_timeout).await?,
            emulation: DEFAULT_EMULATION,
            windows: IndexMap::new(),
            frame_path: Vec::new(),
            visited_origins: BTreeSet::new(),
        };
        if let Err(error) = page.initialize().await {
            page.close().await;
            return Err(error.into());
        }
        Ok(page)
    }

    async fn initialize(&mut self) -> BrowserResult {
        self.windows.insert(MAIN_WINDOW.to_owned(), self.session.get_window().await?);
        // chromedriver's own first page may still be loading, and its navigation would discard the canary.
        self.navigate("about:blank").await?;
        self.initialize_window().await?;
        self.grant_clipboard_access().await?;
        // A log that stays empty would pass every page as clean.
        self.session.execute_script(CANARY_SCRIPT).await?;
        let start_time = Instant::now();
        let mut error_count = 0;
        while error_count < CANARY_ERROR_COUNT {
            let has_timed_out = start_time.elapsed() > CANARY_TIMEOUT;
            error_count += self.take_console_errors().await?.iter().filter(|error| error.is_from_script()).count();
            if has_timed_out && error_count < CANARY_ERROR_COUNT {
                return Err(BrowserError::ConsoleUnavailable);
            }
        }
        Ok(())
    }

    async fn initialize_window(&self) -> BrowserResult {
        self.devtools().add_init_script(scripts::PROBE).await?;
        self.apply_emulation().await?;
        self.devtools().emulate_focus().await
    }

    pub async fn close(self) {
        self.session.close().await;
    }

    fn devtools(&self) -> DevTools<'_> {
        DevTools(&self.session)
    }

    pub fn input(&self) -> Input<'_> {
        Input { session: &self.session, frame_origin: self.get_frame_origin(), viewport: &self.emulation.viewport }
    }

    pub fn get_browser_name(&self) -> String {
        format!("{} {}", self.session.get_capability("/browserName"), self.session.get_capability("/browserVersion"))
    }

    pub fn get_driver_name(&self) -> String {
        format!("chromedriver {}", self.session.get_capability("/chrome/chromedriverVersion"))
    }

    pub fn get_process_group_id(&self) -> Option<Pid> {
        self.session.get_process_group_id()
    }

    /// Fails if the browser or the page does not respond.
    pub async fn ping(&self) -> BrowserResult {
        self.session.execute_script("return 0").await.map(drop)
    }

    async fn apply_emulation(&self) -> BrowserResult {
        self.devtools().set_viewport(&self.emulation.viewport).await?;
        self.devtools().set_color_scheme(self.emulation.scheme).await?;
        if self.emulation.is_modified {
            self.devtools().set_offline(self.emulation.is_offline).await?;
        }
        Ok(())
    }

    pub fn get_viewport(&self) -> Size {
        self.emulation.viewport.clone()
    }

    pub async fn set_viewport(&mut self, viewport: &Size) -> BrowserResult {
        self.emulation = Emulation { viewport: viewport.clone(), is_modified: true, ..self.emulation };
        self.devtools().set_viewport(viewport).await
    }

    pub async fn set_color_scheme(&mut self, scheme: Scheme) -> BrowserResult {
        self.emulation = Emulation { scheme, is_modified: true, ..self.emulation.clone() };
        self.devtools().set_color_scheme(scheme).await
    }

    pub fn is_offline(&self) -> bool {
        self.emulation.is_offline
    }

    pub async fn set_offline(&mut self, is_offline: bool) -> BrowserResult {
        self.emulation = Emulation { is_offline, is_modified: true, ..self.emulation.clone() };
        self.devtools().set_offline(is_offline).await
    }

    pub async fn grant_clipboard_access(&self) -> BrowserResult {
        self.devtools().set_clipboard_access(true).await
    }

    pub async fn deny_clipboard_access(&mut self) -> BrowserResult {
        self.emulation.is_modified = true;
        self.devtools().set_clipboard_access(false).await
    }

    /// Leaves the app, clears its storage and cookies, and restores the default emulation.
    pub async fn reset(&mut self) -> BrowserResult {
        if self.visited_origins.is_empty() {
            return Ok(());
        }
        self.close_other_windows().await?;
        self.exit_all_frames().await?;
        // The app can write to its storage until its document has been unloaded.
        self.navigate("about:blank").await?;
        if self.emulation.is_modified {
            self.emulation = Emulation { is_modified: true, ..DEFAULT_EMULATION };
            self.apply_emulation().await?;
            self.emulation = DEFAULT_EMULATION;
            self.grant_clipboard_access().await?;
        }
        let origins = std::mem::take(&mut self.visited_origins);
        self.devtools().clear_site_data(&origins).await?;
        self.take_console_errors().await.map(drop)
    }

    async fn close_other_windows(&mut self) -> BrowserResult {
        self.windows.truncate(1);
        let main_window = &self.windows[MAIN_WINDOW];
        let mut other_windows = self.session.list_windows().await?;
        other_windows.retain(|window| window != main_window);
        for window in &other_windows {
            // A pop-up may have closed itself by now.
            if self.session.switch_to_window(window).await.is_ok() {
                _ = self.session.close_window().await;
            }
        }
        if other_windows.is_empty() { Ok(()) } else { self.session.switch_to_window(main_window).await }
    }

    /// Requests `url` without waiting for its scripts.
    pub async fn request_url(&self, url: &str) -> BrowserResult {
        self.devtools().navigate(url).await
    }

    async fn navigate(&self, url: &str) -> BrowserResult<u16> {
        self.request_url(url).await?;
        self.wait_for_document(None).await
    }

    /// Loads the app with `cookies` and the `localStorage` entries in `storage`, and returns the HTTP status.
    pub async fn load(
        &mut self,
        url: &Url,
        cookies: &IndexMap<String, String>,
        storage: &IndexMap<String, String>,
    ) -> BrowserResult<u16> {
        let origin = url.origin().ascii_serialization();
        debug!(origin, "loading the page");
        for (name, value) in cookies {
            self.devtools().set_cookie(url.as_str(), name, value).await?;
        }
        let storage_script = self.devtools().add_init_script(&scripts::format_storage_script(&origin, storage)).await?;
        self.visited_origins.insert(origin);
        let status = self.navigate(url.as_str()).await;
        self.devtools().remove_init_script(storage_script).await?;
        status
    }

    /// Waits until a document has run its scripts, and returns its HTTP status. The document whose
    /// `performance.timeOrigin` is `previous_time_origin` does not count.
    async fn wait_for_document(&self, previous_time_origin: Option<f64>) -> BrowserResult<u16> {
        let script = scripts::format_arrival_script(previous_time_origin);
        let start_time = Instant::now();
        while start_time.elapsed() < self.session.command_timeout {
            match self.evaluate(&script).await {
                // The page may redirect to another.
                Ok(Value::Null) | Err(BrowserError::Navigated(_)) => {}
                status => return serde_json::from_value(status?).map_err(BrowserError::from_parse_error("the status")),
            }
        }
        Err(BrowserError::LoadTimeout)
    }

    pub async fn reload(&mut self) -> BrowserResult {
        self.exit_all_frames().await?;
        let time_origin = self.evaluate("performance.timeOrigin").await?.as_f64();
        self.devtools().reload().await?;
        self.wait_for_document(time_origin).await.map(drop)
    }

    /// Switches to the window called `name`. A new name opens a window at the current URL.
    pub async fn switch_to_window(&mut self, name: &str) -> BrowserResult {
        self.frame_path.clear();
        if let Some(window) = self.windows.get(name) {
            self.session.switch_to_window(window).await?;
            return self.apply_emulation().await;
        }
        let url = self.session.get_url().await?;
        let window = self.session.open_window().await?;
        self.session.switch_to_window(&window).await?;
        self.windows.insert(name.to_owned(), window);
        self.initialize_window().await?;
        self.navigate(url.as_str()).await.map(drop)
    }

    pub async fn list_cross_origin_frames(&self) -> BrowserResult<Vec<CrossOriginFrame>> {
        let frames = self.session.execute_script(scripts::LIST_FRAMES).await?;
        Ok(serde_json::from_value(frames).unwrap_or_default())
    }

    pub async fn enter_frame(&mut self, frame: CrossOriginFrame) -> BrowserResult {
        self.session.switch_to_frame(&frame.frame).await?;
        self.frame_path.push(frame);
        let origin = self.session.execute_script("return location.origin").await?;
        self.visited_origins.extend(origin.as_str().filter(|origin| *origin != "null").map(str::to_owned));
        Ok(())
    }

    pub async fn exit_frame(&mut self) -> BrowserResult {
        self.frame_path.pop();
        self.session.switch_to_parent_frame().await
    }

    pub async fn exit_all_frames(&mut self) -> BrowserResult {
        if std::mem::take(&mut self.frame_path).is_empty() {
            return Ok(());
        }
        self.session.switch_to_frame(&Value::Null).await
    }

    pub fn is_in_frame(&self) -> bool {
        !self.frame_path.is_empty()
    }

    fn get_frame_origin(&self) -> Point {
        let origins = || self.frame_path.iter().map(|frame| frame.origin);
        Point { x: origins().map(|origin| origin.x).sum(), y: origins().map(|origin| origin.y).sum() }
    }

    /// Converts a rectangle in the current frame's viewport to one in a screenshot.
    pub fn to_screenshot_rect(&self, edges: &ViewportRect) -> Rect {
        let Point { x, y } = self.get_frame_origin();
        Rect { x: edges.left + x, y: edges.top + y, width: edges.right - edges.left, height: edges.bottom - edges.top }
    }

    /// Evaluates `expression` in the current frame, and awaits it if it is a promise.
    pub async fn evaluate(&self, expression: &str) -> BrowserResult<Value> {
        // A shared server needs the script timeout to get its session back from a page that never responds.
        if self.is_in_frame() || self.get_process_group_id().is_none() {
            self.session.execute_script(&format!("return {expression}")).await
        } else {
            self.devtools().evaluate(expression).await
        }
    }

    /// A PNG of the page, or of the one that it is navigating to.
    pub async fn take_screenshot(&self) -> BrowserResult<Vec<u8>> {
        match self.devtools().take_screenshot().await {
            Err(BrowserError::Navigated(_)) => self.wait_for_document(None).await?,
            result => return result,
        };
        self.devtools().take_screenshot().await
    }

    /// The errors since the previous call.
    pub async fn take_console_errors(&self) -> BrowserResult<Vec<ConsoleError>> {
        self.devtools().take_console_errors().await
    }
}
