//! Times chunks without markers, by the letters that the reply ends with once each has arrived.

use std::collections::HashSet;

use understudy_artifacts::{DetectedEnvironment, EventKind};
use understudy_peer::AgentFrame;

use crate::executor::StepResult;
use crate::interaction::PageSession;
use crate::probe::protocol::ReportEndingPaints;
use crate::wait::Wait;

/// This many consecutive letters are rarely in a page by chance.
const ENDING_LENGTH: usize = 12;

/// Every sequence of [`ENDING_LENGTH`] letters so far.
#[derive(Default)]
struct LetterSequences(HashSet<String>);

impl LetterSequences {
    /// Appends `text` to a stream whose last letters are `ending`, and returns whether the new ending is unique so far.
    fn append(&mut self, ending: &mut String, text: &str) -> bool {
        let mut is_unique = false;
        for letter in text.chars().filter(|character| character.is_alphanumeric()).flat_map(char::to_lowercase) {
            ending.push(letter);
            if ending.chars().count() > ENDING_LENGTH {
                ending.remove(0);
            }
            is_unique = ending.chars().count() == ENDING_LENGTH && self.0.insert(ending.clone());
        }
        is_unique
    }
}

pub(super) async fn report_chunk_timing(
    session: &mut PageSession<'_>,
    frames: &[AgentFrame],
    session_id: &str,
    turn_number: usize,
) -> StepResult {
    let check = session.check;
    let mut sequences = LetterSequences::default();
    let mut reply_ending = String::new();
    let mut other_ending = String::new();
    let mut timed_endings = Vec::new();
    let mut chunk_count = 0;
    sequences.append(&mut other_ending, &session.conversation.prompts.concat());
    for frame in frames {
        let Some(text) = frame.get_reply_text(session_id) else {
            sequences.append(&mut other_ending, &frame.display_text);
            continue;
        };
        chunk_count += 1;
        if sequences.append(&mut reply_ending, text) {
            timed_endings.push((reply_ending.clone(), check.events.to_elapsed_ms(frame.written_at)));
        }
    }
    let endings = timed_endings.iter().map(|(ending, _)| ending.clone()).collect();
    session.call(&ReportEndingPaints { endings }, Wait::NONE).await?;
    let mut clock_errors_ms = Vec::new();
    for (index, &(ref ending, written_ms)) in timed_endings.iter().enumerate() {
        // Letters that were painted before they were sent belong to an earlier turn.
        let paint = session.probe.get_paint(ending).filter(|paint| paint.at_ms + paint.error_ms >= written_ms);
        let Some(paint) = paint else { continue };
        clock_errors_ms.push(paint.error_ms);
        // The letters could be part of a secret, so they do not label the chunk.
        let marker = format!("turn {turn_number}, chunk {}", index + 1);
        let timing =
            EventKind::ChunkTimed { marker, written_ms, painted_ms: Some(paint.at_ms), error_ms: paint.error_ms };
        check.events.emit_at(paint.at_ms, timing);
    }
    let timed_count = clock_errors_ms.len();
    let clock_error_ms = clock_errors_ms.into_iter().reduce(f64::max);
    check
        .events
        .emit(EventKind::EnvironmentDetected(DetectedEnvironment { clock_error_ms, ..DetectedEnvironment::default() }));
    if timed_count < chunk_count {
        check.emit_note(format!(
            "In turn {turn_number} of {}, {timed_count} of {chunk_count} chunks were timed. The others added no \
             letters whose paint was observed.",
            check.scenario.id
        ));
    }
    Ok(())
}
