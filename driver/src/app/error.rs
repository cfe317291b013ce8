//! Why the app cannot be tested.

use std::process::ExitStatus;

use understudy_scenarios::Duration;

/// A failure of the app's server. `authority` is the host and port of `app.url`.
#[derive(Clone, Debug, thiserror::Error)]
#[allow(missing_docs, reason = "the messages describe the variants")]
pub enum AppError {
    #[error("`${{{0}}}` has no value")]
    UnsetVariable(String),
    #[error("`app.url` is not a URL: {0}")]
    InvalidUrl(#[from] url::ParseError),
    #[error(
        "nothing answers at {authority} ({cause}). Start the app first, check the port in `app.url`, or give `app.start`."
    )]
    NotRunning { authority: String, cause: String },
    #[error("the app at {authority} does not answer")]
    Unresponsive { authority: String },
    #[error(
        "something already listens at {authority}, so that is what would be tested. Stop it, use `${{PORT}}`, or leave out `app.start`."
    )]
    PortInUse { authority: String },
    #[error("the app accepted a request at {authority} and did not answer it within {timeout} (`app.startup`).")]
    FirstResponseTimeout { authority: String, timeout: Duration },
    #[error(
        "the app did not answer at {authority} within {timeout} (`app.startup`). Does `app.start` listen on \"$PORT\"?"
    )]
    StartupTimeout { authority: String, timeout: Duration },
    #[error("the app ended ({status}) before it answered at {authority}.")]
    ExitedDuringStartup { authority: String, status: ExitStatus },
    #[error(
        "the app does not answer at {authority}, but its output names port {port}. Pass \"$PORT\" to it in `app.start`, or put its port in `app.url`."
    )]
    WrongPort { authority: String, port: u16 },
    #[error("the app ended ({0}).")]
    Exited(ExitStatus),
    #[error("the app no longer listens at {authority}.")]
    StoppedListening { authority: String },
    #[error("the app is frozen: it gave no answer in {} s.", .0.as_secs())]
    Frozen(std::time::Duration),
    #[error("{error} {output_tail}")]
    WithOutput { error: Box<AppError>, output_tail: String },
}
