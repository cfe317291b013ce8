//! Page steps that evaluate a condition.

use std::collections::HashMap;
use std::time::Duration;

use understudy_artifacts::Verdict;
use understudy_scenarios::PageStep;
use understudy_scenarios::page::Control;

use super::budget::assert_within_budget;
use super::{StepError, StepResult, StepRunner};
use crate::SetupStage;
use crate::interaction::PageSession;
use crate::interaction::choice::reveal_choice;
use crate::interaction::pointer::park_stray_pointer;
use crate::interaction::scroll::search_by_scrolling;
use crate::probe::protocol::{
    AnchorAssertion, Assertion, HasDroppedMarkers, PinnedPosition, ProbeResult, SavedAppearance, SavedValue,
    ValueAssertion,
};
use crate::wait::Wait;

/// How long a text is waited for, beyond the measured latency, before a virtualised list is scrolled for it.
const VIRTUALISED_RENDER_TIMEOUT: Duration = Duration::from_millis(150);

/// What `look` and `pin` steps have saved for later assertions.
#[derive(Debug, Default)]
pub(super) struct SavedValues {
    appearances: HashMap<String, String>,
    pinned: Option<PinnedPosition>,
}

impl SavedValues {
    /// The assertion that the probe evaluates for `step`. `None` for a step that is not evaluated in the page.
    fn build_assertion(&self, step: &PageStep) -> Option<Assertion> {
        use PageStep::*;
        let get_appearances = |names: &[String]| {
            let get =
                |name: &String| SavedAppearance { name: name.clone(), appearance: self.appearances.get(name).cloned() };
            names.iter().map(get).collect()
        };
        Some(match step {
            See(query) => Assertion::See((&**query).into()),
            NotSee(query) => Assertion::NotSee((&**query).into()),
            Announced(query) => Assertion::Announced((&**query).into()),
            Order(texts) => Assertion::Order { texts: texts.clone() },
            Styled(it) => Assertion::Styled { text: it.text.clone(), style: it.style, beside: it.beside.clone() },
            Contrast(texts) => Assertion::Contrast { texts: texts.to_vec() },
            Link(link) => Assertion::Link { text: link.text.clone(), to: link.to.clone() },
            Selected(text) => Assertion::Selected { text: text.clone() },
            Clipboard(text) => Assertion::Clipboard { text: text.clone() },
            Look(look) => Assertion::Look {
                texts: look.at.to_vec(),
                like: get_appearances(&look.like),
                unlike: get_appearances(&look.unlike),
            },
            Idle => Assertion::Idle,
            Present(target) => Assertion::Present { target: (&**target).into() },
            Enabled(target) => Assertion::Enabled { target: (&**target).into() },
            Named(target) => Assertion::Named { target: (&**target).into() },
            Focus(target) => Assertion::Focus { target: (&**target).into() },
            Value(value) => Assertion::Value(ValueAssertion {
                of: value.of.as_deref().map_or(Control::Composer.into(), Into::into),
                is: value.is.clone(),
                contains: value.contains.clone(),
            }),
            Measure(measure) => Assertion::Measure(measure.into()),
            Fits => Assertion::Fits,
            Pin(target) => Assertion::Pin { target: (&**target).into() },
            Anchored(it) => {
                Assertion::Anchored(AnchorAssertion { pinned: self.pinned.clone(), tolerance: it.tolerance })
            }
            Script(source) => Assertion::Script { source: source.clone() },
            Not(inner) => Assertion::Not { assertion: Box::new(self.build_assertion(inner)?) },

            Fetched(_) | WithinBudget | Advertised(_) | Passed(_) | Send(_) | Type(_) | Keys(_) | Press(_)
            | Compose(_) | Submit(_) | Clear | Choose(_) | Click(_) | Hover(_) | TabTo(_) | Wheel(_) | Select(_)
            | Reach(_) | Reload | Window(_) | Viewport(_) | Scheme(_) | Offline(_) | DenyClipboard | Screenshot(_)
            | Attend(_) | TurnShown | Need(_) | Skip(_) => return None,
        })
    }

    fn save(&mut self, step: &PageStep, value: SavedValue) {
        match value {
            SavedValue::Position(position) => self.pinned = Some(position),
            SavedValue::Appearance(appearance) => {
                if let PageStep::Look(look) = step {
                    self.appearances.extend(look.name.clone().map(|name| (name, appearance)));
                }
            }
        }
    }
}

pub(super) async fn evaluate_assertion(runner: &mut StepRunner<'_>, step: &PageStep, wait: Wait) -> StepResult {
    let (subject, is_negated) = if let PageStep::Not(inner) = step { (&**inner, true) } else { (step, false) };
    let Some(assertion) = runner.saved_values.build_assertion(step) else {
        return evaluate_outside_page(runner, subject, is_negated, wait).await;
    };
    let session = &mut runner.session;
    if matches!(subject, PageStep::Clipboard(_)) {
        session.page.grant_clipboard_access().await?;
    }
    if matches!(subject, PageStep::Look(_)) {
        park_stray_pointer(session).await?;
    }
    if let PageStep::Present(target) | PageStep::Enabled(target) = step {
        reveal_choice(session, target, wait).await?;
    }
    if let Some(value) = wait_for_assertion(session, &assertion, wait).await? {
        runner.saved_values.save(step, value);
    }
    if matches!(step, PageStep::See(_)) && session.conversation.has_reached_agent {
        session.check.options.hooks.on_stage_reached(SetupStage::Chunk, "the reply is shown");
    }
    Ok(())
}

/// A virtualised list renders only what is on screen, so a missing text is also searched for by scrolling.
pub(super) async fn wait_for_assertion(
    session: &mut PageSession<'_>,
    assertion: &Assertion,
    wait: Wait,
) -> StepResult<Option<SavedValue>> {
    let depends_on_view = matches!(assertion, Assertion::See(query) if query.in_view || query.keeps_up_ms.is_some());
    let may_scroll = !depends_on_view && !matches!(wait, Wait::AtMost(_));
    let profile = session.check.profile;
    if may_scroll && profile.is_virtualised.get() {
        let timeout = VIRTUALISED_RENDER_TIMEOUT + session.latency.get_max_latency().unwrap_or_default();
        let result = session.assert(assertion, Wait::AtMost(timeout)).await?;
        if result.is_passed() {
            return Ok(result.into_result()?);
        }
        if result.is_missing_text() && search_by_scrolling(session, assertion).await? {
            return Ok(None);
        }
    }
    let result = session.assert(assertion, wait).await?;
    if !(may_scroll && result.is_missing_text() && search_by_scrolling(session, assertion).await?) {
        return Ok(result.into_result()?);
    }
    // The text may only have been late.
    if let ProbeResult::Passed { value: true } = session.call(&HasDroppedMarkers {}, Wait::NONE).await? {
        profile.is_virtualised.set(true);
    }
    Ok(None)
}

/// Evaluates `fetched`, `advertised`, `passed` and `within_budget`.
async fn evaluate_outside_page(
    runner: &mut StepRunner<'_>,
    step: &PageStep,
    is_negated: bool,
    wait: Wait,
) -> StepResult {
    if let PageStep::Fetched(text) = step {
        return assert_fetched(&runner.session, text, is_negated, wait).await;
    }
    if let PageStep::Advertised(need) = step
        && runner.session.check.performance.advertises(*need) != Some(true)
    {
        return Err(StepError::failed(format!("the client to advertise `{}`", need.capability()), "it does not"));
    }
    if let PageStep::Passed(part) = step
        && !runner.parts.iter().any(|(name, check_result)| name == part && check_result.verdict == Verdict::Pass)
    {
        return Err(StepError::failed(format!("the part `{part}` to have passed"), "it has not"));
    }
    if matches!(step, PageStep::WithinBudget) {
        return assert_within_budget(&mut runner.session, runner.composer.get_key_latencies()).await;
    }
    Ok(())
}

async fn assert_fetched(session: &PageSession<'_>, text: &str, is_negated: bool, wait: Wait) -> StepResult {
    let policy = session.get_wait_policy();
    // A browser requests a resource as soon as it is rendered, so half the grace period covers an absence.
    let timeout = if is_negated { policy.get_grace() / 2 } else { policy.get_limit(wait) };
    match (session.check.fetch_listener.wait_for_request(text, timeout).await, is_negated) {
        (true, true) => {
            Err(StepError::failed(format!("nothing to fetch \"{text}\""), "the bot's listener was asked for it"))
        }
        (false, false) => {
            Err(StepError::failed(format!("\"{text}\" to be fetched"), "the bot's listener was not asked for it"))
        }
        (true, false) | (false, true) => Ok(()),
    }
}
