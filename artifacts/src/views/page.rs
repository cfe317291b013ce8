//! Shared parts of the HTML pages. Each page inlines its style and scripts, and may load only images.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use sha2::{Digest, Sha256};

use crate::{Outcome, Standing};

pub(super) const STYLE: &str = concat!(
    include_str!("../../assets/page.css"),
    include_str!("../../assets/report.css"),
    include_str!("../../assets/charts.css"),
);

pub(super) const SCRIPTS: [&str; 2] = [include_str!("../../assets/page.js"), include_str!("../../assets/timeline.js")];

/// Allows only [`SCRIPTS`] to run, whatever text a page or an agent put into the record.
pub(super) fn build_content_security_policy() -> String {
    let hashes = SCRIPTS.map(|script| format!("'sha256-{}'", STANDARD.encode(Sha256::digest(script)))).join(" ");
    format!("default-src 'none'; img-src 'self' file: data:; style-src 'unsafe-inline'; script-src {hashes}")
}

/// The CSS class that sets the colour and icon of `standing`.
pub(super) fn status_class(standing: &Standing) -> &'static str {
    match standing {
        Standing::Failed => "failed",
        Standing::Error | Standing::NotRun => "inconclusive",
        Standing::Known | Standing::Advice => "warning",
        Standing::Skipped => "skipped",
        Standing::Passed => "passed",
    }
}

pub(super) fn outcome_class(outcome: &Outcome) -> &'static str {
    status_class(&outcome.display_standing())
}
