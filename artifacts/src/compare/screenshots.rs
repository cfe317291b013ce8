//! Compares the screenshots of two records, outside their masks.

use indexmap::IndexMap;
use rayon::prelude::*;

use crate::{Error, EventKind, Evidence, Screenshot, compare_pngs};

/// Anti-aliasing changes a colour channel by less than this, out of 255.
const CHANNEL_TOLERANCE: u8 = 24;

/// The result of comparing each pair of screenshots with the same check and name.
#[derive(Debug, Default)]
pub struct ScreenshotComparison {
    /// The screenshots that differ, most different first.
    pub changes: Vec<ScreenshotChange>,
    /// How many pairs were compared.
    pub pair_count: usize,
    /// A message for each screenshot or event log that could not be read.
    pub errors: Vec<String>,
}

/// A screenshot that differs.
#[derive(Clone, Debug)]
pub struct ScreenshotChange {
    /// The file's path in the later record.
    pub file: String,
    /// The percentage of unmasked pixels that differ.
    pub percent: f64,
    /// The PNG for each of [`Self::SIDES`].
    pub(super) pngs: [Vec<u8>; 3],
}

impl ScreenshotChange {
    pub(crate) const SIDES: [&str; 3] = ["before", "after", "difference"];
}

pub(super) fn compare_screenshots(before: &Evidence, after: &Evidence, tolerance_percent: f64) -> ScreenshotComparison {
    let mut result = ScreenshotComparison::default();
    let (earlier, later) = rayon::join(|| read_screenshots(before), || read_screenshots(after));
    let [earlier, later] = [earlier, later]
        .map(|read| read.inspect_err(|error| result.errors.push(error.to_string())).unwrap_or_default());
    let pairs: Vec<_> = later.iter().filter_map(|(key, new)| Some((earlier.get(key)?, new))).collect();
    let compare_pair = |old: &Screenshot, new: &Screenshot| -> Result<_, Error> {
        let old_png = before.read_file(&old.file)?;
        let new_png = after.read_file(&new.file)?;
        let difference = compare_pngs(&new_png, &old_png, &[&old.ignore[..], &new.ignore].concat(), CHANNEL_TOLERANCE)?;
        let percent = 100.0 * difference.ratio;
        let difference_png = difference.png.filter(|_| percent > tolerance_percent);
        Ok(difference_png.map(|png| ScreenshotChange {
            file: new.file.clone(),
            percent,
            pngs: [old_png, new_png, png],
        }))
    };
    let changes: Vec<_> = pairs.par_iter().map(|(old, new)| compare_pair(old, new)).collect();
    for ((_, new), change) in pairs.into_iter().zip(changes) {
        match change {
            Ok(change) => {
                result.pair_count += 1;
                result.changes.extend(change);
            }
            Err(error) => result.errors.push(format!("{}: {error}", new.file)),
        }
    }
    result.changes.sort_by(|left, right| right.percent.total_cmp(&left.percent));
    result
}

/// The first screenshot for each check and name. Masks are stored only in the events, since they are numerous.
fn read_screenshots(evidence: &Evidence) -> Result<IndexMap<(Option<String>, String), Screenshot>, Error> {
    let mut screenshots = IndexMap::new();
    for event in evidence.read_events()? {
        if let EventKind::Screenshot(screenshot) = event.kind {
            let check = event.attempt.map(|attempt| attempt.check);
            screenshots.entry((check, screenshot.name.clone())).or_insert(screenshot);
        }
    }
    Ok(screenshots)
}
