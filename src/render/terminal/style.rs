//! The colours of tones, classes and strips.

use owo_colors::Style;

use super::page::{DIM, GREEN, PLAIN, Page, RED, YELLOW};
use crate::analysis::Class;
use crate::render::document::Tone;
use crate::render::phrases;

pub fn of(tone: Tone) -> Style {
    match tone {
        Tone::Bad => RED,
        Tone::Doubtful => YELLOW,
        Tone::Good => GREEN,
        Tone::Quiet => DIM,
        Tone::Plain => PLAIN,
    }
}

/// A test's strip, and its class.
pub fn past(page: &Page, history: &str, class: Class) -> String {
    format!("{}  {}", strip(page, history), page.paint(&phrases::class(class), of(class.into())))
}

pub fn strip(page: &Page, history: &str) -> String {
    let marks: Vec<char> = phrases::strip(history).chars().collect();
    let stretches = marks.chunk_by(|a, b| a == b).map(|stretch| {
        let style = match stretch[0] {
            'F' => RED,
            'R' => YELLOW,
            '.' => GREEN,
            _ => DIM,
        };
        page.paint(&String::from_iter(stretch), style)
    });
    stretches.collect()
}
