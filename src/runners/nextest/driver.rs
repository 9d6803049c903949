//! cargo-nextest, through its JUnit report.

use std::path::{Path, PathBuf};

use toml::Table;

use crate::model::{Completion, Selector};
use crate::runners::driver::{
    Abilities, Arguments, AttemptContext, Discovery, Driver, Ended, Launch, Obstacle, Review,
    Takes, WayIn, WithoutTests, ends_of_id, literal,
};

const CONFIG: &str = "nextest.toml";
const REPORT: &str = "nextest.xml";

pub const DRIVER: Driver = Driver {
    name: "nextest",
    way_in: WayIn::Path(&["cargo", "cargo-nextest"]),
    recognise,
    idle_flags: &["--no-run", "--help", "-h"],
    without_tests: WithoutTests::Fails { own_code: Some(4) },
    failure_codes: 100..=100,
    endless_flags: &["--debugger"],
    prepare,
    select,
    reprint: |_, _| None,
    abilities: ABILITIES,
    after_tests: |_, _| false,
    translate: None,
    review,
};

const ABILITIES: Abilities =
    Abilities { has_workers: true, discovery: Discovery::Id(ends_of_id), ..Abilities::NONE };

fn recognise(words: &[&str]) -> Option<usize> {
    let ["cargo" | "cargo-nextest", rest @ ..] = words else { return None };
    let flags = rest.iter().take_while(|word| word.starts_with(['+', '-'])).count();
    // Flags such as --profile may come ahead of `run`, so that stays among the arguments.
    let ["nextest", arguments @ ..] = &rest[flags..] else { return None };
    arguments.iter().any(|word| matches!(*word, "run" | "r")).then_some(flags + 2)
}

fn prepare(launch: &mut Launch, context: AttemptContext) -> Result<(), Obstacle> {
    // A JSON string is a TOML string too.
    let path = serde_json::json!(context.path(REPORT));
    launch.add_file(CONFIG, format!("[profile.default.junit]\npath = {path}\n"));
    launch.arguments.add(format!("--tool-config-file=mcp-qa:{}", context.path(CONFIG)));
    launch.reports.push(context.folder.join(REPORT));
    // A path in the user's own config wins over ours.
    launch
        .reports
        .extend(Profile::find(&launch.arguments, context).and_then(|profile| profile.report()));
    if context.options.to_the_end {
        launch
            .arguments
            .remove(&["--fail-fast", "--ff", "--no-fail-fast", "--nff"], Takes::Nothing);
        launch.arguments.remove(&["--max-fail"], Takes::Value);
        launch.arguments.add("--no-fail-fast");
    }
    Ok(())
}

fn select(
    launch: &mut Launch,
    tests: &[Selector],
    context: AttemptContext,
) -> Result<(), Obstacle> {
    launch.variables.extend(context.is_exact().then(|| ("NEXTEST_TEST_THREADS", "1".into())));
    launch.arguments.remove(&["-E", "--filterset", "--filter-expr", "--partition"], Takes::Value);
    let exactly = |name: &str| literal(name, |code| format!("\\u{{{code:x}}}"));
    for Selector { container, names, .. } in tests {
        let (binary, test) = (exactly(container), exactly(&names.concat()));
        let binary =
            if binary.is_empty() { "all()".into() } else { format!("binary_id(={binary})") };
        launch.arguments.add(format!("--filterset={binary} & test(={test})"));
    }
    Ok(())
}

fn review(ended: Ended) -> Review {
    let profile = Profile::find(&ended.launch.arguments, ended.context);
    let setting = |key| profile.as_ref().and_then(|profile| profile.setting(&[key]));
    let goes_on = ended.launch.arguments.has(&["--no-fail-fast", "--nff"])
        || setting("fail-fast").and_then(toml::Value::as_bool) == Some(false)
            && !ended.launch.arguments.has(&["--fail-fast", "--ff", "--max-fail"]);
    // Its report has no trace of the tests that it never reached.
    let completion = match () {
        _ if !ended.has_failure() => Completion::Complete,
        _ if !goes_on => Completion::left_out("nextest stops at a failure"),
        _ if setting("global-timeout").is_some() => {
            Completion::left_out("nextest's global-timeout may have stopped it")
        }
        _ => Completion::Complete,
    };
    let selectors = ended.selectors(|binary, name| Selector::new(binary, &[name]));
    let own_files = Vec::from_iter(profile.as_ref().and_then(Profile::report));
    Review { own_files, ..Review::new(completion, selectors) }
}

/// The profile that the command uses, in the user's own config.
struct Profile {
    name: String,
    config: Table,
    workspace: PathBuf,
}

impl Profile {
    fn find(arguments: &Arguments, context: AttemptContext) -> Option<Self> {
        let machine = context.machine;
        let manifest =
            arguments.value(&["--manifest-path"]).and_then(|path| Path::new(path).parent());
        let start = arguments.value(&["--workspace-remap"]).map(Path::new).or(manifest);
        let start = machine.working_directory().join(start.unwrap_or(Path::new("")));
        let manifests = || {
            start
                .ancestors()
                .filter_map(|folder| Some((folder, machine.read(&folder.join("Cargo.toml"))?)))
        };
        let (workspace, _) = manifests()
            .find(|(_, text)| text.contains("[workspace"))
            .or_else(|| manifests().next())?;
        let config = arguments
            .value(&["--config-file"])
            .map_or(workspace.join(".config/nextest.toml"), Into::into);
        let name = arguments
            .value(&["-P", "--profile"])
            .map(Into::into)
            .or_else(|| machine.variable("NEXTEST_PROFILE"));
        Some(Self {
            name: name.unwrap_or_else(|| "default".into()),
            config: machine.read(&config)?.parse().ok()?,
            workspace: workspace.to_owned(),
        })
    }

    /// Its own value, or else that of a profile that it inherits from.
    fn setting(&self, keys: &[&str]) -> Option<&toml::Value> {
        let profiles = self.config.get("profile")?.as_table()?;
        let parent = |name: &&str| profiles.get(*name)?.get("inherits")?.as_str();
        // Profiles that inherit in a circle must not hang us.
        let names = std::iter::successors(Some(&*self.name), parent).take(profiles.len());
        names
            .chain(["default"])
            .find_map(|name| keys.iter().try_fold(profiles.get(name)?, |table, key| table.get(key)))
    }

    fn report(&self) -> Option<PathBuf> {
        let store = self.config.get("store").and_then(|store| store.get("dir")?.as_str());
        let folder = self.workspace.join(store.unwrap_or("target/nextest")).join(&self.name);
        Some(folder.join(self.setting(&["junit", "path"])?.as_str()?))
    }
}
