//! A progress bar, for a terminal, once reading has taken more than a moment.

use std::io::{self, IsTerminal};
use std::sync::Once;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};

use crate::input::Watch;

const MOMENT: Duration = Duration::from_millis(400);
const TEMPLATE: &str = "Reading {wide_bar} {bytes}/{total_bytes}";

pub struct Progress {
    bar: Option<ProgressBar>,
    shown: Once,
}

impl Progress {
    pub fn new() -> Self {
        let bar = io::stderr().is_terminal().then(|| {
            let style =
                ProgressStyle::with_template(TEMPLATE).unwrap_or(ProgressStyle::default_bar());
            ProgressBar::with_draw_target(Some(0), ProgressDrawTarget::hidden()).with_style(style)
        });
        Self { bar, shown: Once::new() }
    }

    /// Clears the bar, since `result` is in.
    pub fn after<T>(&self, result: T) -> T {
        self.bar.iter().for_each(ProgressBar::finish_and_clear);
        result
    }
}

impl Watch for Progress {
    fn expect(&self, bytes: &dyn Fn() -> u64) {
        self.bar.iter().for_each(|bar| bar.inc_length(bytes()));
    }

    fn advance(&self, bytes: u64) {
        let Some(bar) = &self.bar else { return };
        if !self.shown.is_completed() && bar.elapsed() > MOMENT {
            self.shown.call_once(|| bar.set_draw_target(ProgressDrawTarget::stderr()));
        }
        bar.inc(bytes);
    }
}
