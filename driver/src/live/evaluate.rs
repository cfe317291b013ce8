//! The `turn_shown` step: evaluates the page against the frames of the turn that has just ended.

use understudy_scenarios::page::{Control, ScreenshotOptions, Size};
use understudy_scenarios::{PageStep, Short, Step, StepKind};

use super::reply::{Reply, assert_markdown_rendered, assert_text_shown};
use super::timing::report_chunk_timing;
use super::tools::assert_tools_named;
use super::turn_summary::TurnSummary;
use crate::executor::{StepError, StepMode, StepResult, StepRunner};
use crate::probe::protocol::StartTextJournal;
use crate::wait::Wait;

/// The record shows the final conversation at a desktop's and at a phone's size.
const SCREENSHOT_VIEWPORTS: [Size; 2] = [Size { width: 1440, height: 900 }, Size { width: 390, height: 844 }];

/// How far a check has got through its `attend` and `turn_shown` steps.
#[derive(Debug, Default)]
pub(crate) struct LiveTurns {
    total_turn_count: usize,
    evaluated_turn_count: usize,
    evaluated_frame_count: usize,
    pub(super) last_request_index: Option<usize>,
}

/// If the check is going to evaluate a turn, makes the probe record when text without markers is painted.
pub(crate) async fn start_text_journal(runner: &mut StepRunner<'_>) -> StepResult {
    Step::walk(&runner.session.check.instance.steps, &mut |step| {
        let evaluates_turn = matches!(step.kind, StepKind::Page(PageStep::Attend(_) | PageStep::TurnShown));
        runner.live_turns.total_turn_count += usize::from(evaluates_turn);
    });
    if runner.live_turns.total_turn_count > 0 {
        runner.session.call(&StartTextJournal {}, Wait::NONE).await?;
    }
    Ok(())
}

pub(super) async fn run_page_step(runner: &mut StepRunner<'_>, step: PageStep) -> StepResult {
    runner.run_generated_step(StepKind::Page(step), StepMode::NORMAL).await
}

pub(crate) async fn evaluate_turn(runner: &mut StepRunner<'_>) -> StepResult {
    let check = runner.session.check;
    let frames = check
        .performance
        .read_agent_frames(runner.live_turns.evaluated_frame_count, runner.session.get_timeout())
        .await;
    let (session_id, _) = check.performance.get_session().unwrap_or_default();
    runner.live_turns.evaluated_frame_count += frames.len();
    runner.live_turns.evaluated_turn_count += 1;
    let turn_number = runner.live_turns.evaluated_turn_count;
    let get_part_name = |name: &str| if turn_number == 1 { name.to_owned() } else { format!("{name}-{turn_number}") };
    let turn = TurnSummary::from_frames(&frames, &session_id);
    let redactor = check.events.get_redactor();
    // Generated steps log truncated tool names, possibly before the recorder has received their frames.
    for text in [&turn.tool_text, &turn.other_text, &turn.messages.concat()] {
        redactor.find_secrets(text);
    }
    let reply = Reply::new(&turn, &runner.session.conversation.prompts, redactor);

    let result = assert_ended_once(runner, &turn).await;
    runner.finish_part(&get_part_name("ended"), false, result).await?;
    let result = assert_text_shown(runner, &turn, &reply).await;
    report_chunk_timing(&mut runner.session, &frames, &session_id, turn_number).await?;
    runner.finish_part(&get_part_name("text"), false, result).await?;
    let result = assert_markdown_rendered(runner, &reply).await;
    runner.finish_part(&get_part_name("markdown"), false, result).await?;
    let result = assert_tools_named(runner, &turn, &reply).await;
    runner.finish_part(&get_part_name("tools"), false, result).await?;
    runner.session.collect_page_errors().await?;
    let result = match runner.session.page_errors.take_script_errors().first() {
        Some(error) => Err(StepError::failed("no error in the page", format!("it reported: {error}"))),
        None => Ok(()),
    };
    runner.finish_part(&get_part_name("clean"), false, result).await?;
    if turn_number == runner.live_turns.total_turn_count {
        record_final_screenshots(runner).await?;
    }
    Ok(())
}

async fn assert_ended_once(runner: &mut StepRunner<'_>, turn: &TurnSummary) -> StepResult {
    if turn.end_count != 1 {
        return Err(StepError::failed("the turn to end once", format!("the agent ended it {} times", turn.end_count)));
    }
    if !turn.has_running_work() {
        run_page_step(runner, PageStep::Idle).await?;
    }
    run_page_step(runner, PageStep::Enabled(Short(Control::Composer.into()))).await?;
    match runner.session.check.performance.count_waiting_prompts() {
        0 => Ok(()),
        extra_count => Err(StepError::failed("one prompt to make one turn", format!("the UI sent {extra_count} more"))),
    }
}

async fn record_final_screenshots(runner: &mut StepRunner<'_>) -> StepResult {
    let original_viewport = runner.session.page.get_viewport();
    for viewport in SCREENSHOT_VIEWPORTS {
        let name = format!("conversation-{}", viewport.width);
        run_page_step(runner, PageStep::Viewport(viewport)).await?;
        run_page_step(runner, PageStep::Screenshot(Short(ScreenshotOptions { name, ..ScreenshotOptions::default() })))
            .await?;
    }
    run_page_step(runner, PageStep::Viewport(original_viewport)).await
}
