//! Reports a run's progress while it is running.

use std::time::Duration;

use console::style;
use indicatif::{ProgressBar, ProgressStyle};
use understudy_artifacts::text::{format_duration, truncate_line};
use understudy_artifacts::{Attempt, Check, Event, EventKind, Observer, Verdict};

use super::{MAX_DETAIL_LENGTH, MAX_ID_COLUMN_WIDTH, MAX_ID_LENGTH, MAX_TITLE_LENGTH, get_style, print_line};

/// How often the spinner advances.
const SPINNER_INTERVAL: Duration = Duration::from_millis(120);

/// Shows a progress bar, if standard error is a terminal, and prints a line for each check.
pub struct ProgressReporter {
    bar: ProgressBar,
    running: Vec<Attempt>,
    id_width: usize,
}

impl Default for ProgressReporter {
    fn default() -> Self {
        let bar_style = ProgressStyle::with_template("{spinner} {pos}/{len} {elapsed} {wide_msg:.dim}");
        let bar = ProgressBar::new(0).with_style(bar_style.expect("the template is a valid constant"));
        Self { bar, running: Vec::new(), id_width: 0 }
    }
}

impl Observer for ProgressReporter {
    fn on_event(&mut self, event: &Event) {
        match &event.kind {
            EventKind::RunStarted(start) => {
                self.id_width = start.plan.iter().map(|check| check.id.chars().count()).max().unwrap_or(0);
                self.bar.set_length(start.plan.len() as u64 * u64::from(start.setup.repeat.max(1)));
                self.bar.enable_steady_tick(SPINNER_INTERVAL);
            }
            EventKind::CheckStarted => self.running.extend(event.attempt.clone()),
            EventKind::CheckFinished(_) => {
                self.running.retain(|attempt| Some(attempt) != event.attempt.as_ref());
                self.bar.inc(1);
            }
            EventKind::Note { text } => {
                return self.bar.suspend(|| {
                    print_line(&format!("{} {}", style("note:").dim(), truncate_line(text, MAX_DETAIL_LENGTH)))
                });
            }
            _ => return,
        }
        let running: Vec<_> = self.running.iter().map(|attempt| truncate_line(&attempt.check, MAX_ID_LENGTH)).collect();
        self.bar.set_message(running.join(", "));
    }

    fn on_check_finished(&mut self, check: &Check) {
        // A check that never started is only counted in the summary.
        if check.attempts.is_empty() {
            return;
        }
        let description = if check.verdict() == Verdict::Skip { check.reason() } else { &check.plan.title };
        let text = format!(
            "{} {:width$}  {} {}",
            get_style(check.standing).apply_to(format!("{:7}", check.label())),
            truncate_line(check.id(), MAX_ID_LENGTH),
            truncate_line(description, MAX_TITLE_LENGTH),
            style(format!("({})", format_duration(check.duration_ms()))).dim(),
            width = self.id_width.min(MAX_ID_COLUMN_WIDTH),
        );
        self.bar.suspend(|| print_line(&text));
    }
}

impl Drop for ProgressReporter {
    fn drop(&mut self) {
        self.bar.finish_and_clear();
    }
}
