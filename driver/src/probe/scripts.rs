//! The JavaScript that the driver runs in the page. `./dev probe` builds the bundles from `probe/src/`.

use indexmap::IndexMap;
use serde_json::{Value, json};

pub(crate) const PROBE: &str = include_str!("../../probe/dist/probe.js");
const STORAGE_BUNDLE: &str = include_str!("../../probe/dist/storage.js");
const ARRIVAL_BUNDLE: &str = include_str!("../../probe/dist/arrival.js");
pub(crate) const LIST_FRAMES: &str = "return window.__understudy?.frames() ?? []";

/// An expression that sends `request` to the probe. The probe cannot compile a step's `expression` itself, since a
/// page's content security policy may forbid `eval`.
pub(super) fn format_request_script(request: &Value, expression: Option<&str>) -> String {
    format!("window.__understudy?.answer({}, () => ({}\n))", json!(request.to_string()), expression.unwrap_or("0"))
}

/// An expression that evaluates `call` on the exports of `bundle`, without defining a global.
fn format_bundle_call(bundle: &str, call: &str) -> String {
    format!("(() => {{ {bundle}return bundleExports.{call}; }})()")
}

/// A script that writes `entries` to the `localStorage` of `origin`.
pub(crate) fn format_storage_script(origin: &str, entries: &IndexMap<String, String>) -> String {
    format_bundle_call(STORAGE_BUNDLE, &format!("prepareStorage({}, {})", json!(origin), json!(entries)))
}

/// An expression that waits for a document other than the one with `previous_time_origin`.
pub(crate) fn format_arrival_script(previous_time_origin: Option<f64>) -> String {
    format_bundle_call(ARRIVAL_BUNDLE, &format!("waitForDocument({})", json!(previous_time_origin)))
}
