//! What `sim` and `balance` share: their flags, their progress bar, and how they show a rate.

use std::num::NonZeroUsize;
use std::ops::ControlFlow;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};
use skillforge::lab::Estimate;

use crate::cli::output::{BOLD, DIM, paint, say};

/// A run that ends sooner shows no progress bar.
const DELAY: Duration = Duration::from_millis(400);

/// Up to here, a count that is read as a float is exact.
const LARGEST_COUNT: f64 = 1e15;

#[derive(clap::Args)]
pub struct Threads {
    /// How many threads; no result depends on it [default: one for each core]
    #[arg(long, value_name = "T")]
    threads: Option<NonZeroUsize>,
}

impl Threads {
    /// As the library takes it, where 0 is one for each core.
    pub fn count(&self) -> usize {
        self.threads.map_or(0, usize::from)
    }
}

/// Reads `50000`, `50,000`, `50k`, `1.5M` or `1e6`.
pub fn parse_count(text: &str) -> Result<u64, &'static str> {
    let digits = text.replace(['_', ','], "").replace(['k', 'K'], "e3").replace(['m', 'M'], "e6");
    match digits.parse::<f64>() {
        Ok(count) if (1.0..=LARGEST_COUNT).contains(&count) && count.fract() == 0.0 => Ok(count as u64),
        _ => Err("write a whole number from 1 up, such as 50000, 50k or 1M"),
    }
}

/// Reads `55%` or `0.55`.
pub fn parse_share(text: &str) -> Option<f64> {
    match text.trim().strip_suffix('%') {
        // Dividing would make 0.07 of 7% only to within a rounding.
        Some(percentage) => format!("{}e-2", percentage.trim()).parse().ok(),
        None => text.trim().parse().ok(),
    }
}

/// A progress bar on stderr, if that is a terminal. It leaves no trace.
pub struct Meter(ProgressBar);

impl Meter {
    pub fn new(unit: &str) -> Meter {
        let template = format!("{{bar:30.cyan/dim}} {{human_pos}} of {{human_len}} {unit}, {{eta}} left  {{msg}}");
        let style = ProgressStyle::with_template(&template).expect("the template is well formed");
        Meter(ProgressBar::hidden().with_style(style.progress_chars("━╸─")))
    }

    pub fn listener(&self) -> impl Fn(u64, u64) -> ControlFlow<()> + Send + Sync + use<> {
        let bar = self.0.clone();
        let shown = std::sync::Once::new();
        move |done, total| {
            bar.update(|state| state.set_len(total));
            bar.set_position(done);
            if bar.elapsed() > DELAY {
                shown.call_once(|| bar.set_draw_target(ProgressDrawTarget::stderr()));
            }
            ControlFlow::Continue(())
        }
    }

    /// Shows a few words beside the bar.
    pub fn messages(&self) -> impl Fn(String) + Send + Sync + use<> {
        let bar = self.0.clone();
        move |message| bar.set_message(message)
    }

    /// Shows the figure that a run is for, beside the bar. `name` gives the words for it.
    pub fn estimates(&self, name: fn(f64) -> String) -> impl Fn(Estimate) -> ControlFlow<()> + Send + Sync + use<> {
        let show = self.messages();
        move |estimate| {
            show(format!("{} ±{:.2}", name(estimate.win), estimate.interval.error() * 100.0));
            ControlFlow::Continue(())
        }
    }
}

impl Drop for Meter {
    fn drop(&mut self) {
        self.0.finish_and_clear();
    }
}

/// A table's first row: its title, and then the names of its other columns.
pub fn titles(title: &str, columns: &[&str]) -> Vec<String> {
    [paint(BOLD, title)].into_iter().chain(columns.iter().map(|column| paint(DIM, column))).collect()
}

/// A section's title after an empty line, with a few words of explanation.
pub fn heading(title: &str, aside: &str) {
    let aside = if aside.is_empty() { String::new() } else { format!("  {}", paint(DIM, aside)) };
    say(format!("\n{}{aside}", paint(BOLD, title)));
}

/// A rate from 0 to 1. One that only rounds to never or always is marked, as in `<0.1%`.
pub fn percent(rate: f64, decimals: usize) -> String {
    let value = rate * 100.0;
    let least = 0.1f64.powi(decimals as i32);
    if rate > 0.0 && value < least / 2.0 {
        format!("<{least:.decimals$}%")
    } else if rate < 1.0 && value >= 100.0 - least / 2.0 {
        format!(">{:.decimals$}%", 100.0 - least)
    } else {
        format!("{value:.decimals$}%")
    }
}

pub fn win_words(rate: f64) -> String {
    format!("win {}", percent(rate, 2))
}

pub fn change_words(change: f64) -> String {
    format!("change {}", points(change, 2))
}

/// A change of a rate, in percentage points, with its sign unless it shows as 0.
pub fn points(change: f64, decimals: usize) -> String {
    let text = format!("{:+.decimals$}", change * 100.0);
    let shows_as_zero = !text.contains(|digit| ('1'..='9').contains(&digit));
    if shows_as_zero { text.trim_start_matches(['+', '-']).to_owned() } else { text }
}
