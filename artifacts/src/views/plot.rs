//! A plot of milliseconds, as SVG that fits any width. Positions are percentages of the plotting area.

use std::fmt::Write;

use askama::Template;

use crate::text::format_duration;

/// With a smaller range, the wait for the next frame would itself look like batching.
const MIN_Y_RANGE_MS: f64 = 100.0;
/// The maximum number of intervals between ticks on an axis.
const MAX_TICK_STEPS: u32 = 5;

#[derive(Template)]
#[template(path = "plot.html")]
pub(super) struct Plot {
    description: String,
    x_end: f64,
    y_end: f64,
    x_ticks: Vec<(f64, String)>,
    y_ticks: Vec<(f64, String)>,
    /// A CSS class and SVG path data.
    paths: Vec<(&'static str, String)>,
    budget: Option<f64>,
}

impl Plot {
    /// An empty plot from the origin to `x_end` and a round number above `y_max`. The budget is drawn if it fits.
    pub fn new(description: String, x_end: f64, y_max: f64, budget_ms: f64) -> Self {
        let step = compute_tick_step(y_max.max(MIN_Y_RANGE_MS));
        let y_end = (y_max.max(MIN_Y_RANGE_MS) / step).ceil() * step;
        let y_ticks = generate_ticks(y_end, step).map(|ms| (100.0 - 100.0 * ms / y_end, format_duration(ms))).collect();
        let budget = (budget_ms > 0.0 && budget_ms <= y_end).then(|| 100.0 - 100.0 * budget_ms / y_end);
        Self { description, x_end: x_end.max(1.0), y_end, x_ticks: Vec::new(), y_ticks, paths: Vec::new(), budget }
    }

    /// Labels the x axis as a time.
    pub fn add_time_axis(&mut self) {
        generate_ticks(self.x_end, compute_tick_step(self.x_end))
            .for_each(|ms| self.add_x_label(ms, format_duration(ms)));
    }

    pub fn add_x_label(&mut self, x: f64, label: String) {
        self.x_ticks.push((100.0 * x / self.x_end, label));
    }

    pub fn add_line(&mut self, class: &'static str, points: &[(f64, f64)]) {
        let data = self.format_path(points, "L", "");
        self.paths.push((class, data.replacen('L', "M", 1)));
    }

    /// A dot is a line of no length with round ends, so it stays round when the plot is stretched.
    pub fn add_dots(&mut self, class: &'static str, points: &[(f64, f64)]) {
        self.paths.push((class, self.format_path(points, "M", "h0")));
    }

    fn format_path(&self, points: &[(f64, f64)], before: &str, after: &str) -> String {
        points.iter().fold(String::new(), |mut data, (x, y)| {
            let x = 100.0 * x / self.x_end;
            let y = 100.0 - 100.0 * y.clamp(0.0, self.y_end) / self.y_end;
            let _ = write!(data, "{before}{x:.2} {y:.2}{after}");
            data
        })
    }
}

/// The 1, 2 or 5 times a power of ten that cuts `span` into at most [`MAX_TICK_STEPS`] steps.
fn compute_tick_step(span: f64) -> f64 {
    let power = 10_f64.powf((span / f64::from(MAX_TICK_STEPS)).log10().floor());
    [1.0, 2.0, 5.0]
        .map(|digit| digit * power)
        .into_iter()
        .find(|step| span / step <= f64::from(MAX_TICK_STEPS))
        .unwrap_or(10.0 * power)
}

fn generate_ticks(end: f64, step: f64) -> impl Iterator<Item = f64> {
    (0..=MAX_TICK_STEPS).map(move |index| f64::from(index) * step).filter(move |tick| *tick <= end)
}
