//! unittest, through a hook that follows its text runner.

use crate::model::Runner;
use crate::runners::driver::{
    Abilities, AttemptContext, Driver, Launch, Obstacle, WayIn, WithoutTests, report_of_hook,
    review_notes, select_by_hook,
};

pub const DRIVER: Driver = Driver {
    name: "unittest",
    way_in: WayIn::Python(&["unittest", "manage.py", "django", "django-admin"]),
    recognise: |words| match words {
        ["unittest", ..] => Some(1),
        ["manage.py" | "django" | "django-admin", "test", ..] => Some(2),
        _ => None,
    },
    idle_flags: &["--help", "-h", "--version"],
    // Django may be set up with any runner.
    without_tests: WithoutTests::MayBeUnseen,
    failure_codes: 1..=1,
    endless_flags: &[],
    prepare,
    select: select_by_hook,
    reprint: |_, _| None,
    abilities: ABILITIES,
    after_tests: |_, _| false,
    translate: Some(|context, _, _| report_of_hook(Runner::Unittest, context)),
    review: review_notes,
};

const ABILITIES: Abilities = Abilities {
    has_hash_seed: true,
    own_arguments: |mut command| {
        let test = command.only_test_beside(&["discover"])?;
        command.arguments.own.retain(|word| word != "discover");
        command.with([&format!("{}.{}", test.container, test.names.first()?)])
    },
    ..Abilities::OF_HOOK
};

fn prepare(launch: &mut Launch, context: AttemptContext) -> Result<(), Obstacle> {
    launch.add_python_hook(include_str!("mcp_qa_unittest.py"), context);
    Ok(())
}
