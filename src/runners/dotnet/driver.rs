//! `dotnet test` on VSTest, through its TRX reports.

use std::collections::BTreeSet;
use std::path::Path;

use crate::model::{Completion, Selector};
use crate::runners::driver::{
    Abilities, AttemptContext, Discovery, Driver, Ended, LONGEST_PATTERN, Launch, Listen, Obstacle,
    Review, Takes, WayIn, WithoutTests,
};

/// How the names of the reports start that only mcp-qa asked for.
const PREFIX: &str = "mcp-qa";

pub const DRIVER: Driver = Driver {
    name: "dotnet",
    way_in: WayIn::Path(&["dotnet"]),
    recognise: |words| matches!(words, ["dotnet", "test", ..]).then_some(2),
    idle_flags: &["--help", "-h", "-?", "--list-tests", "-t"],
    // A project on Microsoft.Testing.Platform writes no such report.
    without_tests: WithoutTests::MayBeUnseen,
    failure_codes: 1..=1,
    endless_flags: &[],
    prepare,
    select,
    reprint: |_, _| None,
    abilities: ABILITIES,
    after_tests: |_, _| false,
    translate: None,
    review,
};

const ABILITIES: Abilities = Abilities {
    discovery: Discovery::Id(|id| {
        let method = id.split(['(', '<', ' ']).next().unwrap_or(id).replace("::", ".");
        vec![Selector { shared_code: Some(method), ..Selector::default() }]
    }),
    ..Abilities::NONE
};

fn prepare(launch: &mut Launch, context: AttemptContext) -> Result<(), Obstacle> {
    let folders = context.machine.working_directory().ancestors();
    let settings =
        folders.filter_map(|folder| context.machine.read(&folder.join("global.json"))).next();
    if settings.is_some_and(|text| text.contains("Microsoft.Testing.Platform")) {
        // It would refuse VSTest's flags.
        return Ok(());
    }
    let arguments = &mut launch.arguments;
    let has_own = arguments
        .all()
        .flat_map(|word| word.split([':', '=', ';']))
        .any(|part| part.eq_ignore_ascii_case("trx"));
    // A second logger of the kind would replace the user's. Another folder would take their coverage too.
    let prefix = if has_own { "" } else { PREFIX };
    let folder =
        arguments.value(&["--results-directory"]).map_or("**".into(), glob::Pattern::escape);
    launch.reports.push(Path::new(&folder).join(format!("{prefix}*.trx")));
    if !has_own {
        arguments.own.extend(["--logger".into(), format!("trx;LogFilePrefix={PREFIX}")]);
        launch.removes_reports = true;
    }
    if context.options.is_rerun() && !arguments.has(&["--no-build"]) {
        arguments.add("--no-build");
    }
    // A project that does not build shows only there.
    launch.listen = Listen::Output;
    Ok(())
}

fn select(launch: &mut Launch, tests: &[Selector], _: AttemptContext) -> Result<(), Obstacle> {
    let methods = BTreeSet::from_iter(tests.iter().flat_map(|test| &test.shared_code));
    // NUnit's full names go on with a row's arguments, so this asks for those that hold the method's.
    let filter =
        Vec::from_iter(methods.into_iter().map(|it| format!("FullyQualifiedName~{it}"))).join("|");
    if filter.len() > LONGEST_PATTERN {
        return Err("the names are too long for one command".into());
    }
    let theirs =
        launch.arguments.value(&["--filter"]).map(|theirs| format!("({theirs})&({filter})"));
    launch.arguments.remove(&["--filter", "--collect"], Takes::Value);
    launch.arguments.own.extend([
        "--filter".into(),
        theirs.unwrap_or(filter),
        "-p:CollectCoverage=false".into(),
    ]);
    Ok(())
}

fn review(ended: Ended) -> Review {
    let is_name = |name: &str| {
        !name.is_empty() && name.chars().all(|it| it.is_alphanumeric() || "_.+".contains(it))
    };
    let selectors = ended.run.cases_by_report().map(|(report, case)| {
        let (scope, name) = (report.scope(case), case.name(ended.ids));
        // A display name selects nothing, so its whole class is run.
        let method = name.split(['(', '<']).next().map(str::trim_end).filter(|it| is_name(it));
        let shared_code = Some(format!("{}.{}", scope.owner(), method.unwrap_or("")));
        let selector = Selector {
            task: scope.suites.to_string(),
            shared_code,
            ..Selector::new(scope.owner(), &[name])
        };
        is_name(scope.owner()).then_some(selector)
    });
    let mut has_other_error = false;
    ended.read_console(&mut |line| {
        has_other_error |= line.contains(": error ") && !line.contains("TESTERROR")
    });
    // Coverlet checks its threshold only after a green run.
    let has_threshold = ended.launch.arguments.all().any(|word| word.contains("Threshold"));
    let doubt = (ended.has_failure() && (has_other_error || has_threshold))
        .then_some("the build may fail for more than its tests");
    let own_files = ended.run.reports.iter().map(|report| report.source.as_str().into());
    let own_files = own_files.filter(|_| !ended.launch.removes_reports);
    Review {
        own_files: own_files.collect(),
        ..Review::new(Completion::Complete.or_left_out(doubt), selectors.collect())
    }
}
