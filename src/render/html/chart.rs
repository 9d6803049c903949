//! Bars over the runs of a history, in the same columns as the grid's cells.

use askama::Template;

use super::cells::{FAILED, Look, MOST_WITH_GAPS, PASSED, RETRIED, TIME};
use crate::analysis::{BuildResult, median};
use crate::answer::HealthRun;
use crate::render::phrases;

/// More would be narrower than three pixels each.
const MOST_RUNS: usize = 200;
/// With fewer columns, each bar would be too wide.
const FEWEST_COLUMNS: usize = 12;
const HEIGHT: usize = 60;

/// The runs that a page shows.
pub struct Window<'a> {
    pub runs: &'a [HealthRun],
    /// How many older ones it leaves out.
    pub older: usize,
    pub columns: usize,
    /// Beside each of `runs`.
    pub outages: Vec<bool>,
}

#[derive(Template)]
#[template(path = "chart.html")]
pub struct Chart {
    title: &'static str,
    pub note: String,
    columns: usize,
    height: usize,
    bar_width: usize,
    bars: Vec<Bars>,
    /// Each label of the vertical axis, at its distance from the top.
    ticks: Vec<(usize, String)>,
    /// Each label of the horizontal axis, at its percent from the left and with its anchor.
    days: Vec<(usize, &'static str, String)>,
    /// For the script's tips: what was timed, and its time in each run, between commas.
    times: Option<(&'static str, String)>,
}

struct Bars {
    look: Look,
    path: String,
    title: Option<String>,
}

impl<'a> Window<'a> {
    pub fn of(all: &'a [HealthRun]) -> Self {
        let older = all.len().saturating_sub(MOST_RUNS);
        let runs = &all[older..];
        let outages = runs.iter().map(|run| run.is_outage).collect();
        Self { runs, older, columns: runs.len().max(FEWEST_COLUMNS), outages }
    }

    /// Each result has a lane of its own. The titles are also what the script tells of a cell.
    pub fn builds(&self) -> Chart {
        let lanes = [
            (BuildResult::Red, "red", FAILED, 8),
            (BuildResult::Rescued, "rescued", RETRIED, 28),
            (BuildResult::Green, "green", PASSED, 48),
        ];
        let bars = self.runs.iter().enumerate().map(|(column, run)| {
            let lane = lanes.into_iter().find(|lane| lane.0 == run.result);
            let (word, look) = lane.map_or(("a hunt", PASSED), |(_, word, look, _)| (word, look));
            let path = lane.map(|(.., y)| bar(column, y + 8, y - 8)).unwrap_or_default();
            Bars { look, path, title: Some(self.describe(column, word)) }
        });
        let note = "A rescued build is green only through a retry or an excuse.".into();
        let ticks = lanes.map(|(_, word, _, y)| (y, word.into())).into();
        self.chart("Builds", note, bars.collect(), ticks)
    }

    pub fn suite_durations(&self) -> Option<Chart> {
        let seconds: Vec<_> = self.runs.iter().map(|run| run.seconds).collect();
        self.durations("Duration of the suite", "Suite", &seconds)
    }

    /// `seconds` has an entry for each run, the older ones included.
    pub fn test_durations(&self, seconds: &[Option<f64>]) -> Option<Chart> {
        self.durations("Its duration", "Test", seconds.get(self.older..)?)
    }

    /// `None` if no time is known.
    fn durations(
        &self,
        title: &'static str,
        subject: &'static str,
        seconds: &[Option<f64>],
    ) -> Option<Chart> {
        let longest = seconds.iter().flatten().copied().fold(0.0, f64::max);
        let top = Some(round_up(longest)).filter(|top| longest > 0.0 && top.is_finite())?;
        let bars = seconds.iter().enumerate().filter_map(|(column, seconds)| {
            let height = ((*seconds)? / top * HEIGHT as f64).round() as usize;
            Some(bar(column, HEIGHT, HEIGHT - height.clamp(1, HEIGHT)))
        });
        let label = |seconds| {
            phrases::duration(seconds).replace(".0s", "s").replace(" 00s", "").replace(" 00m", "")
        };
        let ticks = vec![(0, label(top)), (HEIGHT / 2, label(top / 2.0)), (HEIGHT, "0".into())];
        let mut known: Vec<f64> = seconds.iter().flatten().copied().collect();
        let [newest, usual] = [*known.last()?, median(&mut known)?].map(phrases::duration);
        let note = format!("Last {newest}, usually {usual}.");
        let bars = vec![Bars { look: TIME, path: bars.collect(), title: None }];
        let times =
            seconds.iter().map(|seconds| seconds.map(phrases::duration).unwrap_or_default());
        let times = Some((subject, Vec::from_iter(times).join(",")));
        Some(Chart { times, ..self.chart(title, note, bars, ticks) })
    }

    fn chart(
        &self,
        title: &'static str,
        note: String,
        bars: Vec<Bars>,
        ticks: Vec<(usize, String)>,
    ) -> Chart {
        let (columns, runs) = (self.columns, self.runs.len());
        // Labels that stand too close would run into each other.
        let places = [
            (0, "start", 0),
            (runs / 2, "middle", FEWEST_COLUMNS),
            (runs, "end", FEWEST_COLUMNS / 2),
        ];
        let days =
            places.into_iter().filter(|(.., fewest)| runs > *fewest).map(|(edge, anchor, _)| {
                let column = edge.min(runs - 1);
                let day =
                    self.runs[column].run.timestamp.as_ref().map(|time| format!("{time:.10}"));
                (
                    edge * 100 / columns,
                    anchor,
                    day.unwrap_or(format!("run {}", self.older + column + 1)),
                )
            });
        let bar_width = if columns <= MOST_WITH_GAPS { 8 } else { 10 };
        Chart {
            title,
            note,
            columns,
            height: HEIGHT,
            bar_width,
            bars,
            ticks,
            days: days.collect(),
            times: None,
        }
    }

    fn describe(&self, column: usize, result: &str) -> String {
        let HealthRun { run, is_outage, .. } = &self.runs[column];
        let name = [
            Some(format!("Run {}", self.older + column + 1)),
            run.timestamp.as_ref().map(|time| format!("{time:.16} UTC").replacen('T', " ", 1)),
            run.commit.as_ref().map(|commit| format!("commit {commit:.8}")),
            (!run.is_recorded).then(|| run.source.to_string()),
        ];
        let build = [
            Some(format!(
                "Build {}{result}",
                run.run_id.as_ref().map(|id| format!("{id}: ")).unwrap_or_default()
            )),
            is_outage.then(|| "an outage".into()),
        ];
        [&name[..], &build]
            .map(|line| line.iter().flatten().cloned().collect::<Vec<_>>().join(" · "))
            .join("\n")
    }
}

fn bar(column: usize, from: usize, to: usize) -> String {
    format!("M{} {from}V{to}", column * 10 + 5)
}

/// Rounds up so that half of the result is a round time too, for the label in the middle.
fn round_up(seconds: f64) -> f64 {
    let unit = [3600.0, 60.0].into_iter().find(|unit| seconds > *unit).unwrap_or(1.0);
    let step = 10_f64.powf((seconds / unit).log10().floor()) * unit;
    let mut tops = [1.0, 2.0, 4.0, 6.0, 8.0].map(|steps| steps * step).into_iter();
    tops.find(|top| *top >= seconds).unwrap_or(10.0 * step)
}
