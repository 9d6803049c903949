//! Gradle, through an init script.

use crate::model::Runner;
use crate::runners::driver::{
    Abilities, AttemptContext, Driver, Launch, Obstacle, Takes, WayIn, WithoutTests,
    report_of_hook, review_notes, select_by_hook,
};

const HOOK: &str = "McpQa.gradle";
/// In the folder that all attempts share: the tasks that a failure has kept from running.
const PENDING: &str = "pending.txt";

pub const DRIVER: Driver = Driver {
    name: "gradle",
    way_in: WayIn::Path(&["gradle", "gradlew"]),
    recognise: |words| matches!(words, ["gradle" | "gradlew", ..]).then_some(1),
    idle_flags: &[
        "--version",
        "-v",
        "--help",
        "-h",
        "--stop",
        "--status",
        "--dry-run",
        "-m",
        "--test-dry-run",
        "--foreground",
    ],
    // Only the build knows whether its tasks hold any tests.
    without_tests: WithoutTests::MayBeUnseen,
    failure_codes: 1..=1,
    endless_flags: &["--continuous", "-t"],
    prepare,
    select: select_by_hook,
    reprint: |_, _| None,
    abilities: Abilities::NONE,
    after_tests,
    translate: Some(|context, _, _| report_of_hook(Runner::Gradle, context)),
    review: review_notes,
};

fn prepare(launch: &mut Launch, context: AttemptContext) -> Result<(), Obstacle> {
    launch.add_hook(HOOK, include_str!("McpQa.gradle"), context);
    let arguments = &mut launch.arguments;
    // A build from that cache runs no init script. Ours has a new path each time, so it would only fill it.
    arguments.remove(&["--configuration-cache"], Takes::Nothing);
    let off = ["configuration-cache", "unsafe.configuration-cache", "unsafe.isolated-projects"];
    arguments.own.splice(..0, off.map(|name| format!("-Dorg.gradle.{name}=false")));
    arguments.own.splice(..0, ["--init-script".into(), context.path(HOOK)]);
    if context.options.to_the_end && !arguments.has(&["--continue"]) {
        // The script then lets only tests go on.
        arguments.own.insert(0, "--continue".into());
        launch.add_file("only-tests-go-on", "");
    }
    Ok(())
}

fn after_tests(launch: &mut Launch, context: AttemptContext) -> bool {
    launch.add_file("after-tests", String::new());
    let pending = context.folder.with_file_name(PENDING);
    !context.machine.read_large(&pending).trim().is_empty()
}
