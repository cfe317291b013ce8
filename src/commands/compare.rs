//! `understudy compare`

use std::path::PathBuf;

use understudy_artifacts::text::{format_count, truncate_line};
use understudy_artifacts::{Comparison, Destination, Evidence, Standing};

use crate::exit::CommandResult;
use crate::reporter::{self, MAX_DETAIL_LENGTH, get_style, print_line, print_result};

/// The default of `--tolerance`: about 260 pixels of a 1440 × 900 screenshot.
const DEFAULT_TOLERANCE_PERCENT: f64 = 0.02;

#[derive(clap::Args)]
pub struct Arguments {
    /// The earlier record
    before: PathBuf,
    /// The later record
    after: PathBuf,
    /// Write the page and its screenshots in exactly this directory [default: a new one under evidence]
    #[arg(long = "out", value_name = "DIR")]
    output_directory: Option<PathBuf>,
    /// List a screenshot when more than this percentage of its pixels differ
    #[arg(long, value_name = "PERCENT", default_value_t = DEFAULT_TOLERANCE_PERCENT, value_parser = parse_percentage)]
    tolerance: f64,
}

fn parse_percentage(text: &str) -> Result<f64, &'static str> {
    let number = text.trim_end_matches('%').parse().ok();
    number.filter(|number| (0.0..=100.0).contains(number)).ok_or("expected a number from 0 to 100")
}

pub fn run(arguments: Arguments) -> CommandResult {
    let before = Evidence::open(&arguments.before)?;
    let after = Evidence::open(&arguments.after)?;
    let comparison = Comparison::new(&before, &after, arguments.tolerance);
    let page = comparison.write_page(&Destination::from_output_option(arguments.output_directory))?;
    let print_row = |standing, label: &str, text: String| {
        print_line(&format!(
            "{} {}",
            get_style(standing).apply_to(format!("{label:15}")),
            truncate_line(&text, MAX_DETAIL_LENGTH)
        ));
    };
    for change in &comparison.changes {
        print_row(
            change.kind.display_standing(),
            change.kind.label(),
            format!("{} ({}) {}", change.id, change.format_transition(), change.reason),
        );
    }
    for change in &comparison.parity {
        let standing = if change.is_regression() { Standing::Failed } else { Standing::Passed };
        print_row(
            standing,
            "parity",
            format!("{} ({} → {})", change.name, change.before.label(), change.after.label()),
        );
    }
    for shift in &comparison.latency {
        let old_p50 = shift.before.p50;
        let new_p50 = shift.after.p50;
        let (standing, label) =
            if new_p50 > old_p50 { (Standing::Advice, "slower") } else { (Standing::Passed, "faster") };
        print_row(standing, label, format!("{} (chunk to paint at p50: {old_p50:.1} → {new_p50:.1} ms)", shift.id));
    }
    for screenshot in &comparison.screenshots.changes {
        print_row(
            Standing::Skipped,
            "pixels differ",
            format!("{} ({:.2}% of its pixels)", screenshot.file, screenshot.percent),
        );
    }
    comparison.screenshots.errors.iter().for_each(|error| reporter::print_warning(&format!("not compared: {error}")));
    let headline = get_style(comparison.outcome().display_standing()).apply_to(comparison.format_headline());
    print_line(&format!(
        "{headline}; {} of {} differ",
        comparison.screenshots.changes.len(),
        format_count(comparison.screenshots.pair_count, "screenshot")
    ));
    print_result(&format!("Comparison: {}", reporter::format_path(&page)))?;
    Ok(comparison.outcome().into())
}
