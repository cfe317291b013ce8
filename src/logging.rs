//! Debug logging to standard error, controlled by `UNDERSTUDY_LOG`.

use std::io::{self, Write};
use std::sync::{Arc, OnceLock};

use tracing_subscriber::filter::Targets;
use tracing_subscriber::layer::SubscriberExt;
use tracing_subscriber::util::SubscriberInitExt;
use understudy_artifacts::Redactor;
use understudy_artifacts::text::escape_controls;

use crate::reporter::print_warning;

/// Holds a level, such as `debug`, or a comma-separated list of `target=level`.
const FILTER_VARIABLE: &str = "UNDERSTUDY_LOG";

/// Set only while logging is enabled. It is separate from a run's redactor, so that logging cannot change a record.
static REDACTOR: OnceLock<Redactor> = OnceLock::new();

/// Redacts `secrets` in all later log lines.
pub fn add_secrets(secrets: Vec<String>) {
    if let Some(redactor) = REDACTOR.get() {
        redactor.add_secrets(secrets);
    }
}

/// Installs the `tracing` subscriber. If [`FILTER_VARIABLE`] is unset or empty, nothing is installed or allocated.
pub fn install_subscriber() {
    let Some(filter) = std::env::var(FILTER_VARIABLE).ok().filter(|filter| !filter.is_empty()) else { return };
    let targets: Targets = match filter.parse() {
        Ok(targets) => targets,
        Err(error) => return print_warning(&format!("{FILTER_VARIABLE}={filter} is ignored: {error}")),
    };
    let redactor = REDACTOR.get_or_init(|| Redactor::new([])).clone();
    let layer = tracing_subscriber::fmt::layer().with_writer(Arc::new(RedactingStderr(redactor)));
    // This fails only if the embedding program has installed a subscriber, which then receives the events.
    _ = tracing_subscriber::registry().with(targets).with(layer).try_init();
}

/// The formatter passes each event in one write, so no secret is split between two calls.
struct RedactingStderr(Redactor);

impl Write for &RedactingStderr {
    fn write(&mut self, event: &[u8]) -> io::Result<usize> {
        let text = escape_controls(&self.0.redact_text(&String::from_utf8_lossy(event)));
        // The subscriber would report an error with `eprintln!`, which panics if standard error is closed.
        _ = io::stderr().write_all(text.as_bytes());
        Ok(event.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
