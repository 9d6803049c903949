//! minitest, through a file that Ruby requires first.

use crate::model::Runner;
use crate::runners::driver::{
    Abilities, AttemptContext, Driver, Launch, Obstacle, WayIn, WithoutTests, report_of_hook,
    review_notes, select_by_hook,
};

/// minitest is a library, and these are the scripts that load it. `-e` is how Minitest::TestTask does.
const SCRIPTS: [&str; 7] = [
    "rake_test_loader.rb",
    "*_test.rb",
    "test_*.rb",
    "*_spec.rb",
    "minitest",
    "rails",
    "minitest/autorun",
];

pub const DRIVER: Driver = Driver {
    name: "minitest",
    way_in: WayIn::Ruby(&SCRIPTS),
    recognise: |words| match words {
        ["rails", task, ..] => {
            (*task == "t" || task.split(':').next() == Some("test")).then_some(2)
        }
        [script, ..] => (SCRIPTS.contains(script) && *script != "rails").then_some(1),
        [] => None,
    },
    idle_flags: &["--help", "-h"],
    // The same scripts load test-unit.
    without_tests: WithoutTests::MayBeUnseen,
    failure_codes: 1..=1,
    endless_flags: &[],
    prepare,
    select: select_by_hook,
    reprint: |_, _| None,
    abilities: Abilities::OF_HOOK,
    after_tests: |_, _| false,
    translate: Some(|context, _, _| report_of_hook(Runner::Minitest, context)),
    review: review_notes,
};

fn prepare(launch: &mut Launch, context: AttemptContext) -> Result<(), Obstacle> {
    launch.variables.extend(context.random_seed().map(|seed| ("SEED", seed.to_string())));
    launch.variables.extend(context.is_exact().then(|| ("MT_CPU", "1".into())));
    launch.add_hook("mcp_qa_minitest.rb", include_str!("mcp_qa_minitest.rb"), context);
    // As a flag of the interpreter, it reaches no Ruby that a test starts.
    launch.start.insert(1, format!("-r{}", context.path("mcp_qa_minitest.rb")));
    Ok(())
}
