//! What `sim` and `balance` share: their flags, their progress bar, and how they show a rate.

use std::num::NonZeroUsize;
use std::ops::ControlFlow;
use std::time::Duration;

use anstyle::Style;
use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};
use skillforge::lab::Interval;
use skillforge::{Diagnostic, Engine, Severity};

use crate::cli::output::{BAD, BOLD, DIM, GOOD, PLAIN, paint, say};

/// A run that ends sooner shows no progress bar.
const PATIENCE: Duration = Duration::from_millis(400);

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
    let count = digits.parse::<f64>().ok().filter(|count| (1.0..=1e15).contains(count) && count.fract() == 0.0);
    count.map(|count| count as u64).ok_or("write a whole number from 1 up, such as 50000, 50k or 1M")
}

/// A progress bar on stderr, if that is a terminal. It leaves no trace.
pub struct Meter(ProgressBar);

impl Meter {
    pub fn new(unit: &str) -> Meter {
        let template = format!("{{bar:30.cyan/dim}} {{human_pos}} of {{human_len}} {unit}, {{eta}} left");
        let style = ProgressStyle::with_template(&template).expect("the template is well formed");
        Meter(ProgressBar::hidden().with_style(style.progress_chars("━╸─")))
    }

    pub fn listener(&self) -> impl Fn(u64, u64) -> ControlFlow<()> + Send + Sync + use<> {
        let (bar, shown) = (self.0.clone(), std::sync::Once::new());
        move |done, total| {
            bar.update(|state| state.set_len(total));
            bar.set_position(done);
            if bar.elapsed() > PATIENCE {
                shown.call_once(|| bar.set_draw_target(ProgressDrawTarget::stderr()));
            }
            ControlFlow::Continue(())
        }
    }
}

impl Drop for Meter {
    fn drop(&mut self) {
        self.0.finish_and_clear();
    }
}

/// What JSON lists under `diagnostics`: the problems of loading, and then those of the run.
pub fn all_problems(engine: &Engine, of_the_run: &[Diagnostic]) -> Vec<Diagnostic> {
    let of_loading = engine.diagnostics().into_iter().filter(|problem| problem.severity() > Severity::Note);
    of_loading.chain(of_the_run.iter().cloned()).collect()
}

/// A section's title after an empty line, with a few words of explanation.
pub fn heading(title: &str, aside: &str) {
    let aside = if aside.is_empty() { String::new() } else { format!("  {}", paint(DIM, aside)) };
    say(format!("\n{}{aside}", paint(BOLD, title)));
}

/// A rate from 0 to 1. One that only rounds to never or always is marked, as in `<0.1%`.
pub fn percent(rate: f64, decimals: usize) -> String {
    let (value, least) = (rate * 100.0, 0.1f64.powi(decimals as i32));
    match value {
        _ if rate > 0.0 && value < least / 2.0 => format!("<{least:.decimals$}%"),
        _ if rate < 1.0 && value >= 100.0 - least / 2.0 => format!(">{:.decimals$}%", 100.0 - least),
        _ => format!("{value:.decimals$}%"),
    }
}

/// A change of a rate, in percentage points.
pub fn points(change: f64, decimals: usize) -> String {
    let text = format!("{:+.decimals$}", change * 100.0);
    if text.contains(|digit| ('1'..='9').contains(&digit)) { text } else { text[1..].to_owned() }
}

/// Colours a change only if its interval leaves no doubt of its direction.
pub fn change_style(interval: Interval, higher_is_better: bool) -> Style {
    match interval.contains(0.0) {
        true => PLAIN,
        false if (interval.low > 0.0) == higher_is_better => GOOD.bold(),
        false => BAD.bold(),
    }
}
