//! `history.html`: verdicts and latency over many runs.

use std::path::Path;

use askama::Template;

use super::page;
use super::plot::Plot;
use crate::text::{escape_controls, format_count, format_date, truncate_line};
use crate::{Check, CheckHistory, Error, Evidence, History, Standing};

/// With more runs than this, full-size dots would overlap.
const MAX_LARGE_DOTS: usize = 60;

#[derive(Template)]
#[template(path = "history.html")]
struct HistoryPage<'a> {
    history: &'a History<'a>,
    /// The page's output directory.
    directory: &'a Path,
}

/// Consecutive runs in which a check had the same standing.
struct RunSpan {
    run_count: usize,
    status_class: &'static str,
    title: String,
}

pub(crate) fn render_history(history: &History, directory: &Path) -> Result<String, Error> {
    HistoryPage { history, directory }.render().map_err(Error::render)
}

/// Whether `html` is the start of a history page. Pages written by earlier versions must keep matching.
pub(crate) fn is_history_page(html: &str) -> bool {
    html.trim_start_matches('\u{feff}').starts_with("<!doctype html>")
        && html.contains("<title>History: ")
        && html.contains(r##"<a class="brand" href="#top">Understudy</a>"##)
}

impl HistoryPage<'_> {
    fn status_class(&self) -> &'static str {
        page::status_class(if self.history.count_open_regressions() > 0 {
            &Standing::Failed
        } else {
            &Standing::Passed
        })
    }

    fn find_report_link(&self, run: &Evidence) -> Option<String> {
        let report = run.directory.join(crate::store::REPORT_FILE);
        let link = report.strip_prefix(self.directory).ok().filter(|link| link.is_relative() && report.exists())?;
        link.to_str().map(str::to_owned)
    }

    fn compute_spans(&self, check_history: &CheckHistory) -> Vec<RunSpan> {
        let standing = |entry: &Option<&Check>| entry.map(|check| (check.standing, check.unstable));
        let mut run_index = 0;
        let span = |entries: &[Option<&Check>]| {
            let start_date = format_date(&self.history.runs[run_index].record.setup.date);
            run_index += entries.len();
            let (status_class, label) = entries[0]
                .map_or(("absent", "absent".to_owned()), |check| (page::status_class(&check.standing), check.label()));
            RunSpan {
                run_count: entries.len(),
                status_class,
                title: format!("{label}: {} from {start_date}", format_count(entries.len(), "run")),
            }
        };
        check_history.entries.chunk_by(|a, b| standing(a) == standing(b)).map(span).collect()
    }

    fn create_latency_plot(&self) -> Option<Plot> {
        let runs = self.history.runs;
        let timed = runs
            .iter()
            .enumerate()
            .filter_map(|(index, run)| Some((index as f64, run.record.timing.chunk_to_paint_ms?)));
        let (p50, p95): (Vec<_>, Vec<_>) = timed.map(|(x, latency)| ((x, latency.p50), (x, latency.p95))).unzip();
        let max_latency_ms = p95.iter().map(|point| point.1).reduce(f64::max)?;
        let description = "Chunk to paint in each run, at p50 and p95".to_owned();
        let last = runs.len() - 1;
        let mut plot = Plot::new(description, last as f64, max_latency_ms, runs[last].record.setup.budget_ms);
        for index in indexmap::IndexSet::from([0, last / 2, last]) {
            plot.add_x_label(index as f64, runs[index].record.setup.date.strftime("%Y-%m-%d").to_string());
        }
        plot.add_line("trace p95", &p95);
        plot.add_line("trace", &p50);
        let has_few_runs = runs.len() <= MAX_LARGE_DOTS;
        plot.add_dots(if has_few_runs { "dots p95" } else { "dots small p95" }, &p95);
        plot.add_dots(if has_few_runs { "dots" } else { "dots small" }, &p50);
        Some(plot)
    }
}
