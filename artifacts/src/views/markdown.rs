//! `record.md`: the record as a page to commit, or to paste into a pull request.

use std::collections::HashMap;

use askama::Template;

use super::build_setup_rows;
use crate::text::{escape_markdown, format_date};
use crate::{Check, Error, Record, ScreenshotEntry, Standing, Verdict};

/// A page can log an unbounded number of errors; `record.json` has every finding.
const MAX_LISTED_FINDINGS: usize = 30;

#[derive(Template)]
#[template(path = "record.md", escape = "none")]
struct MarkdownSummary<'a> {
    record: &'a Record,
    /// Whether the page is in the record's directory, and so can link to the other files.
    has_links: bool,
    screenshots: HashMap<Option<&'a str>, Vec<&'a ScreenshotEntry>>,
}

pub(crate) fn render_markdown(record: &Record) -> Result<String, Error> {
    MarkdownSummary { record, has_links: true, screenshots: record.group_screenshots_by_check() }
        .render()
        .map_err(Error::render)
}

pub(crate) fn render_summary(record: &Record) -> Result<String, Error> {
    MarkdownSummary { record, has_links: false, screenshots: record.group_screenshots_by_check() }
        .render()
        .map_err(Error::render)
}

impl<'a> MarkdownSummary<'a> {
    /// The checks that get a section of their own.
    fn list_unsuccessful_checks(&self) -> Vec<&Check> {
        let is_unsuccessful = |check: &&Check| check.standing == Standing::Failed || check.verdict() >= Verdict::Fail;
        let mut checks: Vec<_> = self.record.checks.iter().filter(is_unsuccessful).collect();
        checks.retain(|check| check.standing != Standing::NotRun);
        checks.sort_by_key(|check| check.standing);
        checks
    }

    fn format_verdict(&self, check: &Check) -> String {
        match check.standing {
            Standing::Passed | Standing::Skipped if !check.reason().is_empty() => {
                format!("{}: {}", check.label(), escape_markdown(check.reason()))
            }
            standing if standing.is_blocking() => format!("**{}**", check.label()),
            _ => check.label(),
        }
    }

    fn format_screenshot_links(&self, check: Option<&'a str>) -> String {
        let screenshots = self.screenshots.get(&check).into_iter().flatten();
        let name = |name: &str| if name.is_empty() { "screenshot".to_owned() } else { escape_markdown(name) };
        screenshots
            .map(|screenshot| self.format_link(&name(&screenshot.name), &screenshot.file))
            .collect::<Vec<_>>()
            .join(", ")
    }

    fn format_link(&self, text: &str, file: &str) -> String {
        if self.has_links { format!("[{text}]({file})") } else { escape_markdown(file) }
    }

    /// Formats `command` as an indented code block, which its content cannot terminate.
    fn format_code_block(&self, command: &str) -> String {
        format!("    {}", crate::text::escape_controls(command).replace('\n', "\n    "))
    }
}
