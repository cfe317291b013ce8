//! `comparison.html`: two runs side by side.

use askama::Template;

use super::page;
use crate::text::{escape_controls, format_count};
use crate::{Comparison, Error, Evidence, ScreenshotChange};

#[derive(Template)]
#[template(path = "comparison.html")]
struct ComparisonPage<'a> {
    comparison: &'a Comparison<'a>,
}

pub(crate) fn render_comparison(comparison: &Comparison) -> Result<String, Error> {
    ComparisonPage { comparison }.render().map_err(Error::render)
}

impl ComparisonPage<'_> {
    fn list_sides(&self) -> [(&'static str, &Evidence); 2] {
        [("Before", self.comparison.before), ("After", self.comparison.after)]
    }
}
