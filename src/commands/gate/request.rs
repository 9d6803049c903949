//! The gate's request, and the plan that it makes with the config file.

use std::path::PathBuf;

use schemars::JsonSchema;
use serde::Deserialize;

use crate::analysis::FEWEST_PASSES;
use crate::commands::{ConfigChoice, Context, Error, GivenBuild};
use crate::config::{AskedExcuse, Config, Paths, Settings, non_empty, one_or_many};
use crate::history::{Loader, Selection};
use crate::model::{Build, Code, Level, Positive, RunInfo};
use crate::policy::rules::RULES;
use crate::policy::{AskedExcuses, Limits, Needs, Policy};

#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default)]
pub struct GateRequest {
    /// A report, a directory of them, or a glob: one run, or successive runs of which
    /// the latest is judged.
    pub path: Paths,
    /// The reports are all one run: shards or matrix legs.
    pub one_run: bool,
    /// The reports are successive runs.
    pub runs: bool,
    /// The test runner's own exit codes. Some failures leave no trace in a report.
    #[serde(deserialize_with = "one_or_many")]
    pub exit_code: Vec<i64>,
    /// Reports from running the failures again on the same code. A pass there clears a failure.
    pub rerun: Paths,
    #[serde(flatten)]
    pub build: GivenBuild,
    /// Only the command line can set it, since the tools never write.
    #[serde(skip)]
    pub record: Option<RecordTo>,
    #[serde(flatten)]
    pub config: ConfigChoice,
    #[serde(flatten)]
    pub limits: Limits,
    #[serde(flatten)]
    pub settings: Settings,
}

#[derive(Debug)]
pub struct RecordTo {
    pub folder: PathBuf,
    pub keep: Option<Positive>,
}

pub struct Plan<'a> {
    pub request: &'a GateRequest,
    /// The request's settings over the file's.
    pub settings: Settings,
    pub policy: Policy,
    pub config: Option<String>,
    pub build: Build,
}

impl<'a> Plan<'a> {
    pub fn new(request: &'a GateRequest, context: &Context) -> Result<Self, Error> {
        let conflict = |flags: &str| {
            Err(Error::request(format!("{flags} contradict each other"), "Leave one of them out."))
        };
        let (name, Config { limits, settings, quarantine }) = request.config.read(context)?;
        let mut settings = request.settings.clone().or(settings);
        if let Some(RecordTo { folder, .. }) = &request.record {
            if request.runs {
                return conflict("--runs and --record");
            } else if folder.as_os_str().is_empty() {
                return Err(Error::request(
                    "--record is empty",
                    "Give it a folder, such as .mcp-qa.",
                ));
            } else if paths(&settings.history).is_empty() {
                settings.history = Some(Paths(vec![folder.clone()]));
            }
        }
        let codes = |list: &Option<Vec<Code>>| list.clone().unwrap_or_default();
        let (allow, deny) = (codes(&settings.allow), codes(&settings.deny));
        let excuses = settings.excuse.clone().unwrap_or_default();
        let is_strict = excuses.contains(&AskedExcuse::None);
        if request.runs && request.one_run {
            return conflict("--runs and --one-run");
        } else if request.runs && !paths(&settings.history).is_empty() {
            return Err(Error::request(
                "--history makes the paths one run, which contradicts --runs",
                "Leave one of them out. If the history comes from the config file, give --no-config.",
            ));
        } else if let Some(code) = allow.iter().find(|code| deny.contains(code)) {
            return conflict(&format!("--allow {code} and --deny {code}"));
        } else if let Some(other) =
            excuses.iter().find(|excuse| is_strict && **excuse != AskedExcuse::None)
        {
            return conflict(&format!("--excuse none and --excuse {other}"));
        }
        let allowed = allow.into_iter().map(|code| (code, Level::Warn));
        let policy = Policy {
            limits: request.limits.clone().or(limits),
            excuses: AskedExcuses {
                flaky: excuses.contains(&AskedExcuse::Flaky),
                preexisting: excuses.contains(&AskedExcuse::Preexisting),
            },
            quarantine: if is_strict { Vec::new() } else { quarantine },
            levels: allowed.chain(deny.into_iter().map(|code| (code, Level::Deny))).collect(),
        };
        let build = request.build.over(context.build.clone())?;
        Ok(Self { request, settings, policy, config: name, build })
    }

    pub fn loader<'l>(&'l self, context: &'l Context) -> Loader<'l> {
        let mut loader = context.loader(self.settings.repeats, self.variant());
        loader.reader.digests = !self.history().is_empty() || !self.baseline().is_empty();
        loader
    }

    /// Which build a judged run is of. A recording knows its own.
    pub fn with_build(&self, run: &RunInfo) -> RunInfo {
        let mut run = run.clone();
        if run.recorded.is_none() {
            run.set_build(&self.build);
        } else if let Some(branch) = non_empty(self.request.build.branch.as_deref()) {
            (run.branch, run.is_branch_local) = (Some(branch.to_owned()), false);
        }
        run.target = run.target.or(self.build.target.clone());
        run.ci_run = run.ci_run.or(self.build.ci_run.clone());
        run
    }

    /// The build whose recordings are to be judged, unless successive runs are asked for.
    pub fn own_run_id(&self) -> Option<&str> {
        self.build.ci_run.as_ref().map(|run| run.id.as_str()).filter(|_| !self.request.runs)
    }

    pub fn selection(&self) -> Selection<'_> {
        let Settings { order, last, .. } = self.settings;
        let branch = non_empty(self.settings.history_branch.as_deref());
        Selection { order, last, branch, default_branch: self.build.default_branch.as_deref() }
    }

    pub fn variant(&self) -> Option<&str> {
        non_empty(self.settings.variant.as_deref())
    }

    pub fn history(&self) -> &[PathBuf] {
        paths(&self.settings.history)
    }

    pub fn baseline(&self) -> &[PathBuf] {
        paths(&self.settings.baseline)
    }

    /// Whether the user has said that a build with nothing to test is fine, and that this is one.
    pub fn may_lack_reports(&self) -> bool {
        let codes = &self.request.exit_code;
        self.policy.levels.contains(&(Code::NoTests, Level::Warn))
            && !codes.is_empty()
            && codes.iter().all(|code| *code == 0)
    }

    /// Refuses a rule or an excuse that lacks its input.
    pub fn check_inputs(&self, has_earlier_runs: bool) -> Result<(), Error> {
        let lacks = |needs| match needs {
            Needs::Baseline if self.baseline().is_empty() => {
                Some(("--baseline", "the reports to compare with, usually the target branch's"))
            }
            Needs::History if self.history().is_empty() && !has_earlier_runs => {
                Some(("--history", "earlier reports, or a history folder"))
            }
            _ => None,
        };
        let Policy { excuses, limits, .. } = &self.policy;
        let mut asked =
            Vec::from_iter(excuses.flaky.then(|| ("excuse flaky".into(), Needs::History)));
        asked.extend(excuses.preexisting.then(|| ("excuse preexisting".into(), Needs::Baseline)));
        for needs in [Needs::Baseline, Needs::History] {
            let rules =
                RULES.iter().filter(|rule| rule.needs == needs && limits.get(rule).is_some());
            asked.extend(rules.map(|rule| (rule.name.replace('_', "-"), needs)));
        }
        // Among successive runs, the judged one is one of the last.
        let fewest_runs = FEWEST_PASSES + usize::from(has_earlier_runs);
        if let Some((flag, (input, what))) =
            asked.iter().find_map(|(flag, needs)| Some((flag, lacks(*needs)?)))
        {
            Err(Error::request(
                format!("--{flag} needs {input}"),
                format!("Give {input} with {what}."),
            ))
        } else if self.policy.needs_durations()
            && self.settings.last.is_some_and(|last| last.get() < fewest_runs)
        {
            let cause = format!(
                "--max-slowdowns needs {FEWEST_PASSES} earlier runs, which --last leaves out"
            );
            Err(Error::request(cause, format!("Give a --last of {fewest_runs} or more.")))
        } else {
            Ok(())
        }
    }
}

fn paths(paths: &Option<Paths>) -> &[PathBuf] {
    paths.as_ref().map_or(&[], |paths| &paths.0)
}
