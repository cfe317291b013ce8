//! The page during one check. Every probe call goes through it, so that the observers see each response.

use std::time::{Duration, Instant};

use serde_json::{Value, json};

use super::conversation::Conversation;
use crate::BrowserError;
use crate::browser::Page;
use crate::executor::{CheckContext, StepResult};
use crate::observers::{LatencyObserver, PageErrorObserver};
use crate::probe::ProbeClient;
use crate::probe::protocol::{
    Assert, Assertion, LastEvent, Operation, ProbeContext, ProbeFailure, ProbeFailureKind, ProbeResult, SavedValue,
};
use crate::wait::{ActivityTracker, Wait, WaitPolicy};

/// A real agent may take longer to start than any step should.
const REAL_AGENT_STARTUP_TIMEOUT: Duration = Duration::from_secs(45);

pub(crate) struct PageSession<'a> {
    pub check: &'a CheckContext<'a>,
    pub page: &'a mut Page,
    pub probe: ProbeClient,
    pub conversation: Conversation,
    pub activity: ActivityTracker,
    pub latency: LatencyObserver<'a>,
    pub page_errors: PageErrorObserver<'a>,
    /// The pointer rests where it last clicked or scrolled, which may trigger hover styles.
    pub has_stray_pointer: bool,
}

impl<'a> PageSession<'a> {
    pub fn new(check: &'a CheckContext<'a>, page: &'a mut Page) -> Self {
        Self {
            check,
            page,
            probe: ProbeClient::new(check.events.clone()),
            conversation: Conversation::default(),
            activity: ActivityTracker::new(),
            latency: LatencyObserver::new(check),
            page_errors: PageErrorObserver::new(&check.events, &check.config.ignore_errors),
            has_stray_pointer: false,
        }
    }

    pub fn get_timeout(&self) -> Duration {
        let is_agent_starting = self.check.options.agent.is_some() && !self.conversation.has_reached_agent;
        let timeout = self.check.config.timeout.0;
        if is_agent_starting { timeout.max(REAL_AGENT_STARTUP_TIMEOUT) } else { timeout }
    }

    pub fn get_wait_policy(&self) -> WaitPolicy {
        WaitPolicy {
            timeout: self.get_timeout(),
            budget: self.check.config.budget.0,
            max_latency: self.latency.get_max_latency(),
            previous_max_latency: self.check.profile.max_latency.get(),
        }
    }

    pub fn get_grace(&self) -> Duration {
        self.get_wait_policy().get_grace()
    }

    pub fn read_marker_writes(&mut self) {
        self.latency.read_marker_writes(&self.conversation.prompts);
    }

    fn get_last_event(&self) -> LastEvent {
        self.latency.get_last_event(self.activity.has_user_acted)
    }

    /// Whether the last thing that either side did was to send a chunk with a marker.
    pub fn is_last_event_a_chunk(&self) -> bool {
        !self.activity.has_user_acted && self.get_last_event().is_chunk
    }

    pub async fn collect_page_errors(&mut self) -> Result<(), BrowserError> {
        self.page_errors.collect(self.page).await
    }

    pub async fn expect_page_errors(&mut self) -> Result<(), BrowserError> {
        self.page_errors.expect_errors(self.page).await
    }

    pub async fn call<O: Operation>(
        &mut self,
        operation: &O,
        wait: Wait,
    ) -> Result<ProbeResult<O::Output>, BrowserError> {
        self.send_request(operation, wait, None).await
    }

    /// Like [`PageSession::call`], for an operation that has to pass.
    pub async fn require<O: Operation>(&mut self, operation: &O, wait: Wait) -> StepResult<O::Output> {
        Ok(self.call(operation, wait).await?.into_result()?)
    }

    pub async fn assert(
        &mut self,
        assertion: &Assertion,
        wait: Wait,
    ) -> Result<ProbeResult<Option<SavedValue>>, BrowserError> {
        let result = self.send_request(&Assert { assertion: assertion.clone() }, wait, Some(assertion)).await;
        match (result, assertion.get_script()) {
            // The probe catches what an expression throws, so this one did not compile.
            (Err(BrowserError::Script(cause)), Some(source)) => {
                let failure = ProbeFailure {
                    kind: ProbeFailureKind::Inconclusive,
                    expected: format!("`{source}` to be true"),
                    actual: format!("it is not a JavaScript expression: {cause}"),
                    rects: Vec::new(),
                };
                Ok(ProbeResult::Failed { failure, value: None })
            }
            (result, _) => result,
        }
    }

    /// If the page navigates during the call, the request is repeated in the new document.
    async fn send_request<O: Operation>(
        &mut self,
        operation: &O,
        wait: Wait,
        assertion: Option<&Assertion>,
    ) -> Result<ProbeResult<O::Output>, BrowserError> {
        let argument = json!(operation);
        let start_time = Instant::now();
        loop {
            self.read_marker_writes();
            let context = self.build_context(&argument, assertion.is_some_and(Assertion::is_about_agent_text));
            let wait_options =
                self.get_wait_policy().to_wait_options(wait, self.activity.get_activity_id(), self.get_last_event());
            let script = assertion.and_then(Assertion::get_script);
            let response = match self.probe.call(self.page, operation, &context, &wait_options, script).await {
                Err(BrowserError::Navigated(_)) if start_time.elapsed() < self.get_timeout() => {
                    self.page.exit_all_frames().await?;
                    continue;
                }
                response => response?,
            };
            self.read_marker_writes();
            self.latency.record_paints(&response.paints, &self.probe);
            if !response.result.is_passed() {
                self.activity.record_idle_time(response.idle_ms);
            }
            return Ok(response.result);
        }
    }

    /// Tells the probe only about the texts in `argument`, so that a request does not grow with the conversation.
    fn build_context(&mut self, argument: &Value, needs_agent_texts: bool) -> ProbeContext {
        let CheckContext { performance, instance, config, .. } = self.check;
        let nonce = &instance.nonce;
        let open_requests = performance.get_open_requests();
        self.conversation.record_requests(&open_requests);
        let mut texts = Vec::new();
        collect_strings(argument, &mut texts);
        let markers = texts.iter().flat_map(|text| nonce.find_markers(text));
        let reply_markers = markers.filter(|marker| self.latency.is_in_reply(marker)).map(str::to_owned).collect();
        texts.retain(|text| needs_agent_texts && nonce.find_markers(text).next().is_none());
        if !texts.is_empty() {
            let sent_text = performance.get_reply_text() + &performance.get_sent_text();
            texts.retain(|text| sent_text.contains(text));
        }
        ProbeContext {
            nonce: nonce.to_string(),
            prompts: self.conversation.prompts.clone(),
            agent_texts: texts.into_iter().map(str::to_owned).collect(),
            reply_markers,
            permission_requests: self.conversation.describe_requests(&open_requests, nonce),
            configured_targets: config
                .ui
                .iter()
                .map(|(control, target)| (control.to_string(), (&**target).into()))
                .collect(),
        }
    }
}

/// Collects the strings in `value`, except for the tags of enums.
fn collect_strings<'a>(value: &'a Value, strings: &mut Vec<&'a str>) {
    match value {
        Value::String(text) => strings.push(text),
        Value::Array(items) => items.iter().for_each(|item| collect_strings(item, strings)),
        Value::Object(fields) => {
            fields.iter().filter(|(key, _)| *key != "type").for_each(|(_, field)| collect_strings(field, strings));
        }
        Value::Null | Value::Bool(_) | Value::Number(_) => {}
    }
}
