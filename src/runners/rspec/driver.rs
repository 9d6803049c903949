//! RSpec, through a file that `SPEC_OPTS` requires.

use crate::runners::driver::{
    Abilities, AttemptContext, Driver, Launch, Obstacle, WayIn, WithoutTests, review_notes,
    select_by_hook,
};

const HOOK: &str = "mcp_qa_rspec.rb";

pub const DRIVER: Driver = Driver {
    name: "rspec",
    way_in: WayIn::Ruby(&["rspec"]),
    recognise: |words| matches!(words, ["rspec", ..]).then_some(1),
    idle_flags: &["--version", "-v", "--help", "-h", "--init", "--dry-run", "--bisect"],
    without_tests: WithoutTests::Passes,
    failure_codes: 1..=1,
    endless_flags: &[],
    prepare,
    select: select_by_hook,
    reprint: |_, _| None,
    abilities: ABILITIES,
    after_tests: |_, _| false,
    translate: None,
    review: review_notes,
};

const ABILITIES: Abilities = Abilities {
    has_workers: false,
    own_arguments: |command| {
        let test = command.only_test_beside(&[])?;
        command.with([test.names.first()?])
    },
    ..Abilities::OF_HOOK
};

fn prepare(launch: &mut Launch, context: AttemptContext) -> Result<(), Obstacle> {
    launch.add_hook(HOOK, include_str!("mcp_qa_rspec.rb"), context);
    launch.add_file("mcp_qa_rspec_order.rb", include_str!("mcp_qa_rspec_order.rb"));
    let hook = context.path(HOOK);
    // RSpec splits the variable as a shell would, and it wins over the command's own options.
    let hook = shlex::try_quote(&hook).map_err(|error| error.to_string())?;
    let to_the_end = if context.options.to_the_end { " --no-fail-fast" } else { "" };
    launch.add_to("SPEC_OPTS", ' ', &format!("--require {hook}{to_the_end}"), context);
    Ok(())
}
