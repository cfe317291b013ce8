//! Sends requests to the probe, and collects the paint times in its responses.

use std::collections::HashMap;
use std::time::Instant;

use serde_json::{Value, json};
use tracing::trace;
use understudy_artifacts::Events;

use super::clock_sync::{ClockOffset, Paint};
use super::protocol::{Operation, ProbeContext, ProbeResponse, WaitOptions};
use super::scripts;
use crate::BrowserError;
use crate::browser::Page;

/// The bits of a document's `performance.timeOrigin`.
type DocumentId = u64;

pub(crate) struct ProbeClient {
    events: Events,
    clock_offsets: HashMap<DocumentId, ClockOffset>,
    /// When each marker was first painted, on the clock of its document.
    paint_times: HashMap<String, (DocumentId, f64)>,
}

impl ProbeClient {
    pub fn new(events: Events) -> Self {
        Self { events, clock_offsets: HashMap::new(), paint_times: HashMap::new() }
    }

    /// Runs `operation` in the current frame. `expression` is the JavaScript of a `script` step.
    pub async fn call<O: Operation>(
        &mut self,
        page: &Page,
        operation: &O,
        context: &ProbeContext,
        wait: &WaitOptions,
        expression: Option<&str>,
    ) -> Result<ProbeResponse<O::Output>, BrowserError> {
        let request = json!({ "operation": O::NAME, "argument": operation, "context": context, "wait": wait });
        let script = scripts::format_request_script(&request, expression);
        let sent_ms = self.events.to_elapsed_ms(Instant::now());
        let response = page.evaluate(&script).await?;
        let received_ms = self.events.to_elapsed_ms(Instant::now());
        // An alert ends a script without a result, and Chrome's own error pages have no probe.
        let Value::String(response) = response else {
            return Err(BrowserError::Navigated("the probe did not respond".to_owned()));
        };
        let response: ProbeResponse<O::Output> =
            serde_json::from_str(&response).map_err(BrowserError::from_parse_error("the probe's response"))?;
        // Arguments and results quote the page, which may show a secret.
        trace!(operation = O::NAME, passed = response.result.is_passed(), duration_ms = received_ms - sent_ms);
        let clock = &response.clock;
        let document = clock.time_origin.to_bits();
        self.clock_offsets.entry(document).or_default().narrow(sent_ms..received_ms, clock.start_ms..clock.end_ms);
        for (marker, time_ms) in &response.paints {
            self.paint_times.entry(marker.clone()).or_insert((document, *time_ms));
        }
        Ok(response)
    }

    pub fn get_paint(&self, marker: &str) -> Option<Paint> {
        let (document, time_ms) = self.paint_times.get(marker)?;
        self.clock_offsets.get(document).map(|offset| offset.to_paint(*time_ms))
    }
}
