//! `report.html`: the interactive view of a record.

use std::cmp::Reverse;
use std::collections::HashMap;

use askama::Template;

use super::plot::Plot;
use super::{build_setup_rows, page, timeline};
use crate::text::{escape_controls, format_count, format_date, format_duration};
use crate::{Check, Error, Event, EventKind, ParityRow, Record, ScreenshotEntry, Standing, Support, Verdict};

/// Fewer chunks show no pattern.
const MIN_PLOTTED_CHUNKS: usize = 5;
/// How many checks' plots the timing section repeats.
const MAX_FEATURED_PLOTS: usize = 4;
/// A page can log an unbounded number of errors; `record.json` has every finding.
const MAX_LISTED_FINDINGS: usize = 200;

/// Paint times closer than this belong to one frame.
const SAME_PAINT_WINDOW_MS: f64 = 4.0;
/// With more chunks than this, full-size dots would overlap.
const MAX_LARGE_DOTS: usize = 200;

#[derive(Template)]
#[template(path = "report.html")]
struct Report<'a> {
    record: &'a Record,
    /// Whether the record was finalized, so that its other views exist.
    has_hashes: bool,
    /// Failures first.
    entries: Vec<Entry<'a>>,
}

/// A check, with the attempt that the report shows: the first with the worst verdict.
struct Entry<'a> {
    check: &'a Check,
    attempt: u32,
    /// The screenshot that best shows the verdict comes first.
    screenshots: Vec<&'a ScreenshotEntry>,
    /// The timeline as JSON that is safe inside a `script` element; `None` if it is empty.
    timeline_entries: Option<String>,
    chart: Option<Chart>,
}

struct Chart {
    plot: Plot,
    caption: String,
    chunk_count: usize,
}

pub(crate) fn render_report(record: &Record, events: &[Event], has_hashes: bool) -> Result<String, Error> {
    let mut by_attempt: HashMap<(&str, u32), Vec<&Event>> = HashMap::new();
    for event in events {
        if let Some(attempt) = &event.attempt {
            by_attempt.entry((&attempt.check, attempt.number)).or_default().push(event);
        }
    }
    let mut screenshots = record.group_screenshots_by_check();
    let entries = record.checks.iter().map(|check| {
        let screenshots = screenshots.remove(&Some(check.id())).unwrap_or_default();
        Entry::new(check, screenshots, &by_attempt, record.setup.budget_ms)
    });
    let mut entries = entries.collect::<Result<Vec<_>, _>>()?;
    entries.sort_by_key(|entry| entry.check.standing);
    Report { record, has_hashes, entries }.render().map_err(Error::render)
}

impl<'a> Entry<'a> {
    fn new(
        check: &'a Check,
        mut screenshots: Vec<&'a ScreenshotEntry>,
        events: &HashMap<(&str, u32), Vec<&Event>>,
        budget_ms: f64,
    ) -> Result<Self, Error> {
        let worst = check.attempts.iter().min_by_key(|attempt| Reverse(attempt.verdict));
        let (attempt, started_ms) = worst.map_or((1, 0.0), |attempt| (attempt.number, attempt.started_ms));
        let events = events.get(&(check.id(), attempt)).map_or(&[][..], Vec::as_slice);
        screenshots.retain(|screenshot| screenshot.attempt == Some(attempt));
        let failed_part =
            check.parts.iter().filter(|part| part.result.verdict >= Verdict::Fail).min_by_key(|part| part.standing);
        let part_index =
            screenshots.iter().position(|screenshot| failed_part.is_some_and(|part| part.name == screenshot.name));
        let last_index = screenshots.len().checked_sub(1).filter(|_| check.verdict() >= Verdict::Fail);
        if let Some(primary_index) = part_index.or(last_index) {
            screenshots[..=primary_index].rotate_right(1);
        }
        let timeline_entries = timeline::build_timeline(events, started_ms);
        let json = serde_json::to_string(&timeline_entries).map_err(Error::render)?.replace('<', "\\u003c");
        let chart = Chart::new(events, budget_ms);
        Ok(Self {
            check,
            attempt,
            screenshots,
            timeline_entries: (!timeline_entries.is_empty()).then_some(json),
            chart,
        })
    }

    /// Whether its `details` element is initially open.
    fn is_expanded(&self) -> bool {
        matches!(self.check.standing, Standing::Failed | Standing::Error)
    }
}

impl Chart {
    /// Plots each chunk's latency against its write time. Chunks that one paint renders together lie on a slope, so
    /// batching appears as a sawtooth whose period is the batch interval.
    fn new(events: &[&Event], budget_ms: f64) -> Option<Self> {
        let timed = events.iter().filter_map(|event| match event.kind {
            EventKind::ChunkTimed { written_ms, painted_ms, .. } => Some((written_ms, painted_ms?)),
            _ => None,
        });
        let mut chunks: Vec<_> = timed.collect();
        chunks.sort_by(|a, b| a.0.total_cmp(&b.0));
        let start = chunks.first().filter(|_| chunks.len() >= MIN_PLOTTED_CHUNKS)?.0;
        let points: Vec<_> = chunks.iter().map(|(written, painted)| (written - start, painted - written)).collect();
        let mut paints: Vec<_> = chunks.iter().map(|(_, painted)| painted - start).collect();
        paints.sort_by(f64::total_cmp);
        paints.dedup_by(|next, kept| *next - *kept < SAME_PAINT_WINDOW_MS);

        let mut caption = format!(
            "{} reached the screen in {}",
            format_count(chunks.len(), "chunk"),
            format_count(paints.len(), "paint")
        );
        let mut gaps: Vec<_> = paints.windows(2).map(|pair| pair[1] - pair[0]).collect();
        gaps.sort_by(f64::total_cmp);
        caption.extend(gaps.get(gaps.len() / 2).map(|gap| format!(", typically {} apart", format_duration(*gap))));
        let max_latency_ms = points.iter().map(|point| point.1).fold(0.0, f64::max);
        let mut plot = Plot::new(caption.clone(), *paints.last()?, max_latency_ms, budget_ms);
        plot.add_time_axis();
        plot.add_line("trace", &points);
        plot.add_dots(if points.len() > MAX_LARGE_DOTS { "dots small" } else { "dots" }, &points);
        plot.add_dots("paints", &paints.iter().map(|at| (at.max(0.0), 0.0)).collect::<Vec<_>>());
        Some(Self { plot, caption, chunk_count: chunks.len() })
    }
}

impl Report<'_> {
    /// The plots that have the most chunks.
    fn select_featured_charts(&self) -> Vec<(&Check, &Chart)> {
        let mut charts: Vec<_> =
            self.entries.iter().filter_map(|entry| Some((entry.check, entry.chart.as_ref()?))).collect();
        charts.sort_by_key(|(_, chart)| Reverse(chart.chunk_count));
        charts.truncate(MAX_FEATURED_PLOTS);
        charts
    }

    /// The run's own screenshots, then those of each check in the report's order.
    fn list_screenshots(&self) -> Vec<&ScreenshotEntry> {
        let run_wide = self.record.screenshots.iter().filter(|screenshot| screenshot.check.is_none());
        run_wide.chain(self.entries.iter().flat_map(|entry| entry.screenshots.iter().copied())).collect()
    }

    fn group_parity_rows(&self) -> indexmap::IndexMap<&str, Vec<&ParityRow>> {
        let mut groups = indexmap::IndexMap::<_, Vec<_>>::new();
        self.record.parity.iter().for_each(|row| groups.entry(row.group.as_str()).or_default().push(row));
        groups
    }

    fn support_class(&self, support: &Support) -> &'static str {
        page::status_class(&match support {
            Support::Native => Standing::Passed,
            Support::Fallback => Standing::Advice,
            Support::NotOffered => Standing::Skipped,
            Support::Gap => Standing::Failed,
        })
    }
}
