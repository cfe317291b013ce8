//! The search for content behind disclosures.

use std::collections::BTreeSet;
use std::time::Duration;

use understudy_scenarios::page::Reach;

use super::PageSession;
use super::keyboard::{finish_trial, press_trial_key};
use super::pointer::click_point;
use super::scroll::scroll_into_view;
use crate::executor::StepResult;
use crate::probe::protocol::{Assertion, DisclosureStep, FinishDisclosureClick, LocateDisclosure};
use crate::wait::Wait;

/// How long an expanded row is given to render before the next is expanded.
pub(crate) const EXPANSION_TIMEOUT: Duration = Duration::from_millis(120);
/// Enough for a turn with two dozen tool calls, each in a group.
pub(crate) const MAX_DISCLOSURES: usize = 60;
/// For content whose row is known: the row, its group, and one disclosure inside it.
pub(crate) const MAX_NESTED_DISCLOSURES: usize = 3;

/// Expands one disclosure at a time, the most promising first. The caller evaluates its condition in between.
pub(crate) struct DisclosureSearch {
    remaining_count: usize,
    is_first_round: bool,
    has_clicked: bool,
    /// The accessible names of the controls whose writes were blocked.
    writing_controls: Vec<String>,
}

impl DisclosureSearch {
    /// A search that expands at most `max_count` disclosures, including those that an update has collapsed again.
    pub fn new(max_count: usize) -> Self {
        Self { remaining_count: max_count, is_first_round: true, has_clicked: false, writing_controls: Vec::new() }
    }

    /// Like [`DisclosureSearch::new`], but leaves out the controls that earlier searches have clicked.
    pub fn among_untried(max_count: usize) -> Self {
        Self { is_first_round: false, ..Self::new(max_count) }
    }

    /// Expands the next disclosure that may contain `text`, preferring those in the row of `near`. Returns whether
    /// there was one.
    pub async fn expand_next(
        &mut self,
        session: &mut PageSession<'_>,
        text: &str,
        near: Option<&str>,
    ) -> StepResult<bool> {
        let profile = session.check.profile;
        let sent_text = session.check.performance.get_sent_text().to_lowercase();
        let agent_words: BTreeSet<_> = sent_text.split(|character: char| !character.is_ascii_alphabetic()).collect();
        let operation = LocateDisclosure {
            text: text.to_owned(),
            near: near.map(str::to_owned),
            is_first_round: std::mem::take(&mut self.is_first_round),
            reviews_last_click: std::mem::take(&mut self.has_clicked),
            may_click: self.remaining_count > 0,
            agent_words: agent_words.into_iter().map(str::to_owned).collect(),
            excluded_names: profile.writing_controls.borrow().clone(),
        };
        loop {
            match scroll_into_view(session, &operation, Wait::Optional).await? {
                DisclosureStep::Stop => return Ok(false),
                DisclosureStep::Click { point, is_trial } => {
                    session.latency.record_interference();
                    if is_trial {
                        session.collect_page_errors().await?;
                    }
                    click_point(session, point, false).await?;
                    finish_trial(session, &FinishDisclosureClick {}).await?;
                    self.remaining_count -= 1;
                    self.has_clicked = true;
                    return Ok(true);
                }
                DisclosureStep::Undo { key, writing_control_name } => {
                    profile.writing_controls.borrow_mut().extend(writing_control_name.clone());
                    self.writing_controls.extend(writing_control_name);
                    if let Some(key) = key {
                        press_trial_key(session, &key).await?;
                    }
                }
            }
        }
    }
}

pub(crate) enum Reachability {
    Shown,
    NotShown {
        /// The accessible names of the controls whose writes were blocked.
        writing_controls: Vec<String>,
    },
}

/// Expands disclosures until the text of `step` is shown.
pub(crate) async fn reveal_text(session: &mut PageSession<'_>, step: &Reach) -> StepResult<Reachability> {
    let assertion = Assertion::see(&step.text);
    let mut writing_controls = Vec::new();
    // The first round does not wait; a row that has not been rendered yet gets a second round.
    for mut wait in [Wait::NONE, Wait::Optional] {
        let mut search = DisclosureSearch::new(MAX_DISCLOSURES);
        loop {
            if session.assert(&assertion, wait).await?.is_passed() {
                return Ok(Reachability::Shown);
            }
            if !search.expand_next(session, &step.text, step.near.as_deref()).await? {
                break;
            }
            wait = Wait::AtMost(EXPANSION_TIMEOUT);
        }
        writing_controls.extend(search.writing_controls);
    }
    Ok(Reachability::NotShown { writing_controls })
}
