//! Classifies failed browser commands.

use std::time::Duration;

use fantoccini::error::{CmdError, ErrorStatus};

/// Chrome and chromedriver have no single status for a document that was replaced during a command.
const NAVIGATION_MESSAGES: [&str; 8] = [
    "document unloaded",
    "navigated or closed",
    "aborted by navigation",
    "execution context",
    "cannot find context",
    "frame detached",
    "promise was collected",
    "not attached to an active page",
];

/// A failure of the browser or of chromedriver.
#[derive(Clone, Debug, thiserror::Error)]
#[allow(missing_docs, reason = "the messages describe the variants")]
pub enum BrowserError {
    #[error("{variable} is {value}, which is not a program")]
    InvalidProgram { variable: &'static str, value: String },
    #[error(
        "{program} is not on PATH. Install it, or set {variable}. On Debian: sudo apt-get install chromium chromium-driver chromium-headless-shell"
    )]
    ProgramNotFound { program: &'static str, variable: &'static str },
    #[error("{program} did not start. {output_tail}")]
    DriverDidNotStart { program: String, output_tail: String },
    #[error("the browser did not start: {cause}\n{advice}")]
    SessionNotCreated { cause: String, advice: &'static str },
    #[error("the browser does not report the page's errors")]
    ConsoleUnavailable,
    #[error(
        "the browser cannot reach this machine's loopback, where the app and the peer listen. Run its container with \
         `--network host`; or open `ssh -N -R 1080 ITS-HOST` and add `--browser-proxy socks5://127.0.0.1:1080`."
    )]
    LoopbackUnreachable,
    #[error("the browser ended, or was closed")]
    SessionClosed,
    #[error("the browser's tab crashed")]
    TabCrashed,
    #[error("the browser did not answer for {} s: it is frozen, or the page is in an endless loop", .0.as_secs())]
    Frozen(Duration),
    #[error("the page stopped answering, as in an endless loop ({0})")]
    PageUnresponsive(String),
    #[error("the connection to chromedriver was lost: {0}")]
    ConnectionLost(String),
    #[error("the browser failed: {0}")]
    CommandFailed(String),
    #[error("javascript error: {0}")]
    Script(String),
    #[error("{subject} cannot be parsed: {cause}")]
    InvalidResponse { subject: &'static str, cause: String },
    #[error("the server's answer is not WebDriver's: {0}")]
    NotWebDriver(String),
    #[error("the page navigated while it was being read: {0}")]
    Navigated(String),
    #[error("the page did not load: {0}")]
    LoadFailed(String),
    #[error("the page never finished loading")]
    LoadTimeout,
}

impl BrowserError {
    /// Whether the session is unusable afterwards.
    pub(crate) fn is_fatal(&self) -> bool {
        !matches!(self, Self::Navigated(_) | Self::LoadFailed(_) | Self::LoadTimeout)
    }

    /// Returns a mapper for `map_err` that reports a parse error in `subject`.
    pub(crate) fn from_parse_error<E: ToString>(subject: &'static str) -> impl Fn(E) -> Self {
        move |error| Self::InvalidResponse { subject, cause: error.to_string() }
    }

    pub(super) fn classify(error: &CmdError) -> Self {
        let description = error.to_string();
        let message = description.lines().next().unwrap_or_default().to_owned();
        let status = if let CmdError::Standard(error) = error { Some(&error.error) } else { None };
        // Chrome's own statuses are not in the standard, so the client reports them as malformed responses.
        let is_response = matches!(error, CmdError::Standard(_) | CmdError::NotW3C(_));
        let is_navigation = NAVIGATION_MESSAGES.iter().any(|phrase| description.to_lowercase().contains(phrase));
        match status {
            Some(ErrorStatus::InvalidSessionId) => Self::SessionClosed,
            _ if description.contains("tab crashed") => Self::TabCrashed,
            Some(ErrorStatus::NoSuchFrame | ErrorStatus::UnexpectedAlertOpen) => Self::Navigated(message),
            _ if is_response && is_navigation => Self::Navigated(message),
            Some(ErrorStatus::ScriptTimeout | ErrorStatus::Timeout) => Self::PageUnresponsive(message),
            Some(ErrorStatus::JavascriptError) => Self::Script(message.trim_start_matches("javascript error: ").into()),
            _ if is_response => Self::CommandFailed(message),
            _ if matches!(error, CmdError::NotJson(_)) => Self::NotWebDriver(message),
            _ => Self::ConnectionLost(message),
        }
    }
}

#[cfg(test)]
mod tests {
    use fantoccini::error::WebDriver;

    use super::*;

    fn classify(status: ErrorStatus, message: &'static str) -> BrowserError {
        BrowserError::classify(&CmdError::Standard(WebDriver::new(status, message)))
    }

    #[test]
    fn a_navigation_is_distinguished_from_a_script_error() {
        let navigations = [
            classify(ErrorStatus::JavascriptError, "javascript error: document unloaded while waiting"),
            classify(ErrorStatus::Timeout, "timeout\nfrom no such execution context"),
            BrowserError::classify(&CmdError::NotW3C(serde_json::json!({ "error": "aborted by navigation" }))),
        ];
        assert!(navigations.iter().all(|error| matches!(error, BrowserError::Navigated(_))), "{navigations:?}");
        let script_error = classify(ErrorStatus::JavascriptError, "javascript error: Unexpected identifier 'context'");
        assert!(matches!(script_error, BrowserError::Script(_)), "{script_error:?}");
    }
}
