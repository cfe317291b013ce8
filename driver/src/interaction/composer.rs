//! Writes in the composer, and finds out how the UI sends.

use std::time::{Duration, Instant};

use understudy_scenarios::page::{Control, Submit, Target, Typing};

use super::PageSession;
use super::keyboard::activate;
use super::pointer::{ClickCount, click, has_missed_target};
use crate::executor::{CheckContext, StepError, StepResult};
use crate::probe::protocol::{
    BeginTurn, DraftState, FieldState, GetFieldState, ProbeResult, WaitForDraft, WatchEnterKey,
};
use crate::wait::Wait;

/// How often the composer is read while a prompt is on its way to the agent.
const POLL_INTERVAL: Duration = Duration::from_millis(60);
/// A draft that is still in the composer after this many grace periods was not sent.
const SEND_GRACE_COUNT: u32 = 2;
/// A page that is starting may take the focus more than once.
const MAX_SEND_KEY_ATTEMPTS: usize = 5;
const CONNECTION_ADVICE: &str = "Give the app `${AGENT}` as its agent's command or `${AGENT_URL}` as its WebSocket, through \
                                 `app.env`, `app.storage` or `app.url`; or use `agent.as` or `agent.listen`";
const EXTERNAL_APP_ADVICE: &str = "\nAn app that is already running takes `understudy peer --connect` as its agent's command, \
                                   or connects to the port in `agent.listen`. If it starts its agent only once, restart it.";

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum SendMethod {
    Chord(&'static str),
    Button,
}

/// In the order in which they are tried.
const SEND_METHODS: [SendMethod; 4] = [
    SendMethod::Chord("Enter"),
    SendMethod::Button,
    SendMethod::Chord("Control+Enter"),
    SendMethod::Chord("Shift+Enter"),
];

#[derive(Debug, Default)]
pub(crate) struct Composer {
    /// The composer's content before the check's first input. `None` until the composer has been found.
    original_draft: Option<String>,
    has_typed: bool,
    /// Everything that the check has typed.
    typed_text: String,
    /// The time per key of each `type` and `keys` step.
    key_latencies: Vec<Duration>,
    /// The longest time that a prompt has taken from the composer to the agent.
    max_delivery_time: Duration,
}

impl Composer {
    pub fn get_original_draft(&self) -> Option<&str> {
        self.original_draft.as_deref()
    }

    /// Whether `draft` consists of the original draft and of what the check has typed, so that it may be replaced.
    pub fn is_known_text(&self, draft: &str) -> bool {
        let known_text = format!("{}{}", self.get_original_draft().unwrap_or_default(), self.typed_text);
        draft.split_whitespace().all(|word| known_text.contains(word))
    }

    fn record_input(&mut self, text: &str) {
        self.has_typed = true;
        self.typed_text += text;
    }

    pub fn get_key_latencies(&self) -> &[Duration] {
        &self.key_latencies
    }

    pub fn get_max_delivery_time(&self) -> Duration {
        self.max_delivery_time
    }

    /// Saves the draft that the page has opened with for the teardown, and removes it.
    pub async fn stash_draft(&mut self, session: &mut PageSession<'_>, draft: &str) -> StepResult {
        // What the steps under `open` have typed does not count.
        self.has_typed = self.original_draft.is_some();
        self.original_draft.get_or_insert_with(|| draft.trim().to_owned());
        if draft.trim().is_empty() { Ok(()) } else { self.clear(session, Wait::Required).await }
    }

    pub async fn clear(&mut self, session: &mut PageSession<'_>, wait: Wait) -> StepResult {
        let draft = focus_field(session, &Control::Composer.into(), wait).await?;
        if draft.is_empty() {
            return Ok(());
        }
        // An app may load its saved draft later than its composer.
        if !self.has_typed {
            self.original_draft = Some(draft.trim().to_owned());
        }
        session.page.input().select_all().await?;
        Ok(session.page.input().press_keys(&["Backspace"]).await?)
    }

    pub async fn type_into_field(&mut self, session: &mut PageSession<'_>, step: &Typing, wait: Wait) -> StepResult {
        focus_field(session, step.into.as_deref().unwrap_or(&Control::Composer.into()), wait).await?;
        self.type_keys(session, &step.text).await
    }

    pub async fn type_keys(&mut self, session: &mut PageSession<'_>, text: &str) -> StepResult {
        self.record_input(text);
        let start_time = Instant::now();
        session.page.input().type_text(text).await?;
        self.key_latencies.push(start_time.elapsed() / text.chars().count().max(1) as u32);
        Ok(())
    }

    pub async fn compose(&mut self, session: &mut PageSession<'_>, text: &str, wait: Wait) -> StepResult {
        focus_field(session, &Control::Composer.into(), wait).await?;
        self.record_input(text);
        Ok(session.page.input().compose_text(text).await?)
    }

    /// Writes and submits `text`, with a marker appended if it has none, and waits until the agent has received it.
    pub async fn send(&mut self, session: &mut PageSession<'_>, text: &str, wait: Wait) -> StepResult {
        let check = session.check;
        let nonce = &check.instance.nonce;
        let mut prompt = text.to_owned();
        if nonce.find_markers(text).next().is_none() {
            prompt +=
                &format!(" {}", nonce.format_marker(&format!("prompt{}", session.conversation.prompts.len() + 1)));
        }
        self.write_prompt(session, &prompt, wait).await?;
        let start_time = Instant::now();
        self.submit(session, &Submit::default(), Some(&prompt), wait).await?;
        let timeout = session.get_timeout();
        let received = check.performance.next_prompt(timeout).await;
        self.max_delivery_time = self.max_delivery_time.max(start_time.elapsed());
        received.map(drop).map_err(|_| {
            let timeout = understudy_scenarios::Duration(timeout);
            let symptom =
                format!("it was submitted, and the agent received no `session/prompt` within `timeout` ({timeout})");
            explain_undelivered_prompt(check, symptom)
        })
    }

    /// Fills the composer, repeatedly if the UI replaces it while it is still starting.
    async fn write_prompt(&mut self, session: &mut PageSession<'_>, prompt: &str, wait: Wait) -> StepResult {
        let start_time = Instant::now();
        // The last character is a real key, for UIs that enable their send button on key events.
        let (inserted_text, typed_text) = prompt.split_at(prompt.floor_char_boundary(prompt.len() - 1));
        let operation = WaitForDraft { text: prompt.to_owned() };
        let contains_prompt =
            |result: &ProbeResult<DraftState>| result.get_last_value().is_some_and(|state| state.contains_prompt);
        loop {
            self.clear(session, wait).await?;
            self.record_input(prompt);
            session.page.input().insert_text(inserted_text).await?;
            session.page.input().type_text(typed_text).await?;
            let mut result = session.call(&operation, Wait::Optional).await?;
            // A send button that is disabled although there is text means that the UI is not ready.
            if !result.is_passed() && contains_prompt(&result) {
                result = session.call(&operation, Wait::Required).await?;
            }
            if contains_prompt(&result) {
                return Ok(());
            }
            if start_time.elapsed() > session.get_timeout() {
                return Ok(result.into_result().map(drop)?);
            }
        }
    }

    /// Submits the draft. Until the UI's send method is known, each is tried while the draft stays in the composer.
    /// If the draft is `prompt`, it has to be sent, so even a known method is repeated.
    pub async fn submit(
        &mut self,
        session: &mut PageSession<'_>,
        step: &Submit,
        prompt: Option<&str>,
        wait: Wait,
    ) -> StepResult {
        let check = session.check;
        let mut state = begin_turn(session).await?;
        // A page that is still starting may take the focus at any moment, and discard the draft.
        if let Some(prompt) = prompt
            && !state.as_ref().is_some_and(|state| state.is_focused)
        {
            self.write_prompt(session, prompt, wait).await?;
            state = begin_turn(session).await?;
        }
        let mut focused_prompt = prompt.filter(|_| state.as_ref().is_some_and(|state| state.is_focused));
        let draft = state.map(|state| state.draft).unwrap_or_default();
        session.conversation.prompts.push(draft.trim().to_owned());
        let configured_method = check.config.ui.contains_key(&Control::Send).then_some(SendMethod::Button);
        let known_method = check.profile.send_method.get().or(configured_method);
        let methods = known_method.map_or(SEND_METHODS.to_vec(), |method| vec![method]);
        let prompt_count = check.performance.get_prompts().len();
        let start_time = Instant::now();
        for &method in methods.iter().cycle() {
            let must_exist = known_method.is_some() && prompt.is_some();
            let is_available = method != SendMethod::Button || must_exist || has_send_button(session).await?;
            match (method, focused_prompt.take()) {
                (SendMethod::Chord(chord), Some(prompt)) => self.press_send_chord(session, chord, prompt, wait).await?,
                _ if is_available => apply_send_method(session, method, step, wait).await?,
                _ => {}
            }
            if known_method.is_some() && prompt.is_none() {
                return Ok(());
            }
            if is_available && wait_until_sent(session, &draft, prompt_count, known_method.is_none()).await? {
                check.profile.send_method.set(Some(method));
                return Ok(());
            }
            if start_time.elapsed() > session.get_timeout() {
                break;
            }
        }
        let mut symptom = "it stays in the composer".to_owned();
        if known_method.is_none() {
            symptom += " after Enter, Control+Enter and any send button; name the button as `ui.send`";
        }
        Err(explain_undelivered_prompt(check, symptom))
    }

    /// Presses `chord` in a composer that has just been filled. If the page took the focus first, it starts over.
    async fn press_send_chord(
        &mut self,
        session: &mut PageSession<'_>,
        chord: &str,
        prompt: &str,
        wait: Wait,
    ) -> StepResult {
        for _ in 0..MAX_SEND_KEY_ATTEMPTS {
            session.call(&WatchEnterKey {}, Wait::NONE).await?;
            session.page.input().press_keys(&[chord]).await?;
            if !has_missed_target(session).await? {
                return Ok(());
            }
            self.write_prompt(session, prompt, wait).await?;
        }
        Err(StepError::failed("the composer to keep the focus", "the page moves it before every press of Enter"))
    }
}

/// Focuses `field` with the caret at its end, and returns its content.
async fn focus_field(session: &mut PageSession<'_>, field: &Target, wait: Wait) -> StepResult<String> {
    let FieldState { is_focused, draft, .. } = session.require(&GetFieldState { target: field.into() }, wait).await?;
    if !is_focused {
        click(session, field, ClickCount::Single, wait).await?;
        if !draft.is_empty() {
            session.page.input().move_caret_to_end().await?;
        }
    }
    Ok(draft)
}

async fn begin_turn(session: &mut PageSession<'_>) -> StepResult<Option<FieldState>> {
    Ok(session.call(&BeginTurn {}, Wait::NONE).await?.into_result().unwrap_or_default())
}

async fn has_send_button(session: &mut PageSession<'_>) -> StepResult<bool> {
    let result = session.call(&GetFieldState { target: Control::Send.into() }, Wait::NONE).await?;
    if result.is_inconclusive() { Ok(result.into_result().map(|_| true)?) } else { Ok(result.is_passed()) }
}

async fn apply_send_method(session: &mut PageSession<'_>, method: SendMethod, step: &Submit, wait: Wait) -> StepResult {
    match method {
        SendMethod::Chord(chord) => {
            if !step.keyboard {
                focus_field(session, &Control::Composer.into(), wait).await?;
            }
            Ok(session.page.input().press_keys(&vec![chord; if step.twice { 2 } else { 1 }]).await?)
        }
        SendMethod::Button if step.keyboard => activate(session, &Control::Send.into(), wait).await.map(drop),
        SendMethod::Button => {
            let count = if step.twice { ClickCount::Double } else { ClickCount::Single };
            click(session, &Control::Send.into(), count, wait).await.map(drop)
        }
    }
}

/// Whether `draft` reaches the agent, or at least leaves the composer. If `is_trial`, a line break that the key has
/// inserted is removed.
async fn wait_until_sent(
    session: &mut PageSession<'_>,
    draft: &str,
    prompt_count: usize,
    is_trial: bool,
) -> StepResult<bool> {
    let start_time = Instant::now();
    loop {
        if session.check.performance.wait_for_prompt_count(prompt_count + 1, POLL_INTERVAL).await {
            return Ok(true);
        }
        let result = session.call(&WaitForDraft { text: draft.to_owned() }, Wait::NONE).await?;
        let Some(state) = result.get_last_value().filter(|state| state.contains_prompt && state.is_enabled) else {
            return Ok(true);
        };
        if is_trial && state.draft.matches('\n').count() > draft.matches('\n').count() {
            session.page.input().press_keys(&["Backspace"]).await?;
            return Ok(false);
        }
        if start_time.elapsed() > session.get_grace() * SEND_GRACE_COUNT {
            return Ok(false);
        }
    }
}

/// Names the first step of the connection that did not happen, or else `symptom`.
fn explain_undelivered_prompt(check: &CheckContext<'_>, symptom: String) -> StepError {
    let stats = check.hub.get_stats();
    let mut cause = if stats.connected == 0 {
        format!("the app never connected to the agent. {CONNECTION_ADVICE}")
    } else if stats.initialized == 0 {
        "the app connected to the agent and never sent `initialize`".to_owned()
    } else if stats.sessions == 0 {
        "the app never opened a session; does a step under `open` have to start one?".to_owned()
    } else {
        symptom
    };
    if check.config.has_shared_agent_endpoint() && stats.open == 0 {
        cause += EXTERNAL_APP_ADVICE;
    }
    StepError::failed("the prompt to reach the agent", cause)
}
