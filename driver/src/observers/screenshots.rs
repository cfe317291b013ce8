//! Takes screenshots for the record, and compares them with baselines.

use std::collections::BTreeSet;
use std::fs;
use std::io::{self, Read};
use std::path::Path;

use understudy_artifacts::{EventKind, Screenshot, Viewport, compare_pngs};
use understudy_scenarios::Short;
use understudy_scenarios::page::{ScreenshotOptions, Size, Target};

use crate::BrowserError;
use crate::executor::{Failure, FailureKind, StepError, StepResult};
use crate::interaction::PageSession;
use crate::probe::protocol::{PrepareScreenshot, ProbeResult, ScreenshotMasks, ViewportRect, WaitForStableAppearance};
use crate::wait::Wait;

/// The largest difference in a colour channel that is attributed to anti-aliasing.
const CHANNEL_TOLERANCE: u8 = 16;
/// Allows for a blinking caret.
const DEFAULT_TOLERANCE_PERCENT: f64 = 0.01;
const PNG_SIGNATURE: &[u8] = b"\x89PNG\r\n\x1a\n";

#[derive(Default)]
pub(crate) struct ScreenshotRecorder {
    has_screenshot: bool,
}

impl ScreenshotRecorder {
    /// Takes a screenshot with `numbered_rects` outlined, and without emitting it.
    pub async fn capture(
        &mut self,
        session: &mut PageSession<'_>,
        name: &str,
        numbered_rects: &[ViewportRect],
        masked_targets: &[Short<Target>],
    ) -> Result<Screenshot, BrowserError> {
        let mut masks = find_masks(session, numbered_rects, masked_targets).await?;
        session.latency.record_interference();
        let png = session.page.take_screenshot().await?;
        // While a reply streams, a secret may appear or move between the first read and the screenshot.
        if !numbered_rects.is_empty() || !masks.secret_rects.is_empty() || session.check.performance.is_turn_open() {
            masks.secret_rects.extend(find_masks(session, &[], &[]).await?.secret_rects);
        }
        if !masks.unreadable_rects.is_empty() && has_agent_sent_secret(session) {
            masks.secret_rects.append(&mut masks.unreadable_rects);
        }
        let to_rects =
            |rects: &[ViewportRect]| rects.iter().map(|edges| session.page.to_screenshot_rect(edges)).collect();
        let Size { width, height } = session.page.get_viewport();
        self.has_screenshot = true;
        Ok(Screenshot {
            name: name.to_owned(),
            png,
            viewport: Viewport { width, height },
            blackout: to_rects(&masks.secret_rects),
            ignore: to_rects(&masks.volatile_rects),
            ..Screenshot::default()
        })
    }

    pub async fn record_failure(
        &mut self,
        session: &mut PageSession<'_>,
        name: &str,
        failure: Option<&Failure>,
    ) -> Result<(), BrowserError> {
        let rects = failure.map_or(&[][..], |failure| &failure.rects);
        let is_ambiguous = failure.is_some_and(|failure| failure.kind == FailureKind::Ambiguous);
        let (numbered_rects, outlined_rects) = if is_ambiguous { (rects, &[][..]) } else { (&[][..], rects) };
        let mut screenshot = self.capture(session, name, numbered_rects, &[]).await?;
        screenshot.outline = outlined_rects.iter().map(|edges| session.page.to_screenshot_rect(edges)).collect();
        session.check.events.emit(EventKind::Screenshot(screenshot));
        Ok(())
    }

    /// Records a screenshot if the check has none yet.
    pub async fn record_end(&mut self, session: &mut PageSession<'_>) -> Result<(), BrowserError> {
        if !self.has_screenshot {
            let screenshot = self.capture(session, "end", &[], &[]).await?;
            session.check.events.emit(EventKind::Screenshot(screenshot));
        }
        Ok(())
    }

    /// Runs a `screenshot` step.
    pub async fn record_step(&mut self, session: &mut PageSession<'_>, step: &ScreenshotOptions) -> StepResult {
        if step.baseline.is_some() {
            session.call(&WaitForStableAppearance {}, Wait::Required).await?;
        }
        let screenshot = self.capture(session, &step.name, &[], &step.mask).await?;
        session.check.events.emit(EventKind::Screenshot(screenshot.clone()));
        step.baseline.as_ref().map_or(Ok(()), |baseline| compare_with_baseline(session, step, baseline, screenshot))
    }
}

fn has_agent_sent_secret(session: &PageSession<'_>) -> bool {
    let performance = &session.check.performance;
    let redactor = session.check.events.get_redactor();
    // The reply's text has its chunks joined, so a secret that is split over them is found too.
    [performance.get_reply_text(), performance.get_sent_text()]
        .iter()
        .any(|text| !redactor.find_secrets(text).is_empty())
}

/// Outlines `numbered_rects`, and returns the rectangles to mask. The redactor also learns the page's secrets here,
/// before a failure's reason can quote a truncated one.
async fn find_masks(
    session: &mut PageSession<'_>,
    numbered_rects: &[ViewportRect],
    masked_targets: &[Short<Target>],
) -> Result<ScreenshotMasks, BrowserError> {
    let mut request = PrepareScreenshot {
        numbered_rects: numbered_rects.to_vec(),
        secrets: Vec::new(),
        masked_targets: masked_targets.iter().map(|target| (&**target).into()).collect(),
    };
    let masks = request_masks(session, &request).await?;
    let redactor = session.check.events.get_redactor();
    // Only substrings of the page's own text are sent back, so the page receives no secret that it lacks.
    let secrets: BTreeSet<_> = masks
        .texts
        .iter()
        .flat_map(|text| redactor.select_spans_to_redact(text).into_iter().map(|span| text[span].to_owned()))
        .collect();
    request.secrets = Vec::from_iter(secrets);
    if request.secrets.is_empty() { Ok(masks) } else { request_masks(session, &request).await }
}

async fn request_masks(
    session: &mut PageSession<'_>,
    request: &PrepareScreenshot,
) -> Result<ScreenshotMasks, BrowserError> {
    match session.call(request, Wait::NONE).await {
        Ok(ProbeResult::Passed { value }) => Ok(value),
        Ok(ProbeResult::Failed { failure, .. }) => Err(BrowserError::Script(failure.actual)),
        Err(BrowserError::Navigated(_)) => Ok(ScreenshotMasks::default()),
        Err(error) => Err(error),
    }
}

fn compare_with_baseline(
    session: &PageSession<'_>,
    step: &ScreenshotOptions,
    baseline: &str,
    screenshot: Screenshot,
) -> StepResult {
    let check = session.check;
    let scenario_path = check.scenario.file.as_ref().map_or("", |file| file.name());
    let path = Path::new(scenario_path).parent().unwrap_or(Path::new("")).join(baseline);
    let expected = format!("the screenshot \"{}\" to equal {}", step.name, path.display());
    let to_error = |actual: String| StepError::inconclusive(&expected, actual);
    let png = screenshot.to_redacted_png().map_err(|error| to_error(error.to_string()))?;
    if check.options.update_baselines {
        write_baseline(&path, &png).map_err(|error| to_error(format!("it cannot be written: {error}")))?;
        check.emit_note(format!("{} was written as a new baseline, not compared.", path.display()));
        return Ok(());
    }
    let baseline_png = fs::read(&path)
        .map_err(|error| to_error(format!("it cannot be read ({error}); `--update-baselines` writes it")))?;
    let difference = compare_pngs(&png, &baseline_png, &screenshot.ignore, CHANNEL_TOLERANCE)
        .map_err(|error| to_error(error.to_string()))?;
    let different_percent = difference.ratio * 100.0;
    if different_percent <= step.tolerance.unwrap_or(DEFAULT_TOLERANCE_PERCENT) {
        return Ok(());
    }
    if let Some(png) = difference.png {
        let name = format!("{}-difference", step.name);
        check.events.emit(EventKind::Screenshot(Screenshot { name, png, ..screenshot }));
    }
    Err(StepError::failed(expected, format!("{different_percent:.3}% of its pixels differ")))
}

/// Writes `png` to `path`, unless that would overwrite content that is not a PNG image.
fn write_baseline(path: &Path, png: &[u8]) -> io::Result<()> {
    if path.is_file() {
        let mut signature = Vec::new();
        fs::File::open(path)?.take(PNG_SIGNATURE.len() as u64).read_to_end(&mut signature)?;
        if !signature.is_empty() && signature != PNG_SIGNATURE {
            return Err(io::Error::other("the file exists and is not a PNG image; remove it, or change `baseline`"));
        }
    }
    path.parent().map_or(Ok(()), fs::create_dir_all)?;
    fs::write(path, png)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_baseline_overwrites_only_a_png_image() {
        let directory = tempfile::TempDir::new().unwrap();
        let path = directory.path().join("baselines/card.png");
        for content in [b"old", b"new"] {
            let png = [PNG_SIGNATURE, content].concat();
            write_baseline(&path, &png).unwrap();
            assert_eq!(fs::read(&path).unwrap(), png);
        }
        fs::write(&path, "steps: []").unwrap();
        assert!(write_baseline(&path, PNG_SIGNATURE).unwrap_err().to_string().contains("not a PNG image"));
        assert_eq!(fs::read_to_string(&path).unwrap(), "steps: []");
    }
}
