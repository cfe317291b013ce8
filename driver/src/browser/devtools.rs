//! Chrome-specific commands: the DevTools protocol and the console log.

use base64::Engine;
use serde::Deserialize;
use serde_json::{Value, json};
use understudy_scenarios::page::{Scheme, Size};

use super::webdriver::WebDriverSession;
use super::{BrowserError, BrowserResult};

/// The key code of a key that an input method is processing.
const IME_PROCESS_KEY_CODE: u32 = 229;
const ENTER_KEY_CODE: u32 = 13;

/// A console entry of level `SEVERE`.
#[derive(Clone, Debug, Deserialize)]
pub(crate) struct ConsoleError {
    source: Option<String>,
    pub message: String,
}

impl ConsoleError {
    /// Whether the page's own code raised it, unlike a failed load or a blocked resource.
    pub fn is_from_script(&self) -> bool {
        match self.source.as_deref() {
            // Chrome reports its own refusals, such as a blocked request, with the requesting script as the source.
            Some("javascript") => self.message.contains("Uncaught"),
            source => source == Some("console-api"),
        }
    }
}

/// Identifies a script that runs before each document's own.
pub(super) struct InitScriptId(Value);

pub(super) struct DevTools<'a>(pub &'a WebDriverSession);

impl DevTools<'_> {
    async fn call(&self, method: &str, parameters: Value) -> BrowserResult<Value> {
        self.0.post("goog/cdp/execute", json!({ "cmd": method, "params": parameters })).await
    }

    async fn send(&self, method: &str, parameters: Value) -> BrowserResult {
        self.call(method, parameters).await.map(drop)
    }

    /// Starts to load `url`, and returns once its document has replaced the previous one.
    pub async fn navigate(&self, url: &str) -> BrowserResult {
        match self.call("Page.navigate", json!({ "url": url })).await?["errorText"].as_str() {
            // An error status without a body is still a response.
            None | Some("" | "net::ERR_HTTP_RESPONSE_CODE_FAILURE") => Ok(()),
            Some(error) => Err(BrowserError::LoadFailed(error.to_owned())),
        }
    }

    pub async fn reload(&self) -> BrowserResult {
        self.send("Page.reload", json!({})).await
    }

    /// Evaluates `expression` in the top frame. This takes a third of the time of WebDriver's Execute Script, but
    /// chromedriver applies no timeout to it.
    pub async fn evaluate(&self, expression: &str) -> BrowserResult<Value> {
        let request = json!({ "expression": expression, "awaitPromise": true, "returnByValue": true });
        let mut response = self.call("Runtime.evaluate", request).await?;
        match response.pointer("/exceptionDetails/exception/description").and_then(Value::as_str) {
            Some(exception) => Err(BrowserError::Script(exception.lines().next().unwrap_or_default().to_owned())),
            None => Ok(response.pointer_mut("/result/value").map(Value::take).unwrap_or_default()),
        }
    }

    /// Runs `source` in every later document of this window, before the document's own scripts.
    pub async fn add_init_script(&self, source: &str) -> BrowserResult<InitScriptId> {
        self.call("Page.addScriptToEvaluateOnNewDocument", json!({ "source": source })).await.map(InitScriptId)
    }

    pub async fn remove_init_script(&self, id: InitScriptId) -> BrowserResult {
        self.send("Page.removeScriptToEvaluateOnNewDocument", id.0).await
    }

    /// The errors since the previous call.
    pub async fn take_console_errors(&self) -> BrowserResult<Vec<ConsoleError>> {
        let entries = self.0.post("se/log", json!({ "type": "browser" })).await?;
        serde_json::from_value(entries).map_err(BrowserError::from_parse_error("the browser's log"))
    }

    pub async fn take_screenshot(&self) -> BrowserResult<Vec<u8>> {
        let response = self.call("Page.captureScreenshot", json!({ "optimizeForSpeed": true })).await?;
        let png = base64::engine::general_purpose::STANDARD.decode(response["data"].as_str().unwrap_or_default());
        png.map_err(BrowserError::from_parse_error("the screenshot"))
    }

    pub async fn set_viewport(&self, Size { width, height }: &Size) -> BrowserResult {
        // The screen would otherwise be as small as the real window. The probe overrides the window's outer size.
        let metrics = json!({
            "width": width, "height": height, "screenWidth": width, "screenHeight": height,
            "positionX": 0, "positionY": 0, "deviceScaleFactor": 1, "mobile": false,
        });
        self.send("Emulation.setDeviceMetricsOverride", metrics).await
    }

    pub async fn set_color_scheme(&self, scheme: Scheme) -> BrowserResult {
        let features = json!({ "features": [{ "name": "prefers-color-scheme", "value": scheme }] });
        self.send("Emulation.setEmulatedMedia", features).await
    }

    /// Makes the window behave as the focused one, whatever else is on the screen.
    pub async fn emulate_focus(&self) -> BrowserResult {
        self.send("Emulation.setFocusEmulationEnabled", json!({ "enabled": true })).await
    }

    pub async fn set_offline(&self, is_offline: bool) -> BrowserResult {
        self.send("Network.enable", json!({})).await?;
        let conditions =
            json!({ "offline": is_offline, "latency": 0, "downloadThroughput": -1, "uploadThroughput": -1 });
        self.send("Network.emulateNetworkConditions", conditions).await
    }

    pub async fn set_clipboard_access(&self, is_granted: bool) -> BrowserResult {
        let permissions: &[&str] = if is_granted { &["clipboardReadWrite", "clipboardSanitizedWrite"] } else { &[] };
        self.send("Browser.grantPermissions", json!({ "permissions": permissions })).await
    }

    /// Clears all cookies, and the storage of `origins`. The HTTP cache is kept, for speed.
    pub async fn clear_site_data(&self, origins: impl IntoIterator<Item = &String>) -> BrowserResult {
        let storage_types = "local_storage,indexeddb,file_systems,service_workers,cache_storage";
        for origin in origins {
            self.send("Storage.clearDataForOrigin", json!({ "origin": origin, "storageTypes": storage_types })).await?;
        }
        self.send("Network.clearBrowserCookies", json!({})).await
    }

    pub async fn set_cookie(&self, url: &str, name: &str, value: &str) -> BrowserResult {
        self.send("Network.setCookie", json!({ "url": url, "path": "/", "name": name, "value": value })).await
    }

    /// Inserts `text` without key events, as dictation does.
    pub async fn insert_text(&self, text: &str) -> BrowserResult {
        self.send("Input.insertText", json!({ "text": text })).await
    }

    /// Composes `text` and commits it with Enter, with the events of a real input method.
    pub async fn compose_text(&self, text: &str) -> BrowserResult {
        let end = text.encode_utf16().count();
        let create_enter_event = |kind: &str, key_code: u32| json!({ "type": kind, "key": "Enter", "code": "Enter", "windowsVirtualKeyCode": key_code });
        let composition = json!({ "text": text, "selectionStart": end, "selectionEnd": end });
        self.send("Input.imeSetComposition", composition).await?;
        self.send("Input.dispatchKeyEvent", create_enter_event("rawKeyDown", IME_PROCESS_KEY_CODE)).await?;
        self.insert_text(text).await?;
        self.send("Input.dispatchKeyEvent", create_enter_event("keyUp", ENTER_KEY_CODE)).await
    }
}
