//! RSpec, through a file that `SPEC_OPTS` requires.

use crate::model::Selector;
use crate::runners::driver::{
    AttemptContext, Driver, Ended, Launch, Obstacle, Reporting, Review, review_notes,
};

const HOOK: &str = "mcp_qa_rspec.rb";

pub struct RspecDriver;

impl Driver for RspecDriver {
    fn name(&self) -> &'static str {
        "rspec"
    }

    fn recognise(&self, words: &[&str]) -> Option<usize> {
        matches!(words, ["rspec", ..]).then_some(1)
    }

    fn reporting(&self) -> Reporting {
        Reporting::ByVariables
    }

    fn prepare(&self, launch: &mut Launch, context: AttemptContext) -> Result<(), Obstacle> {
        launch.add_hook(HOOK, include_str!("mcp_qa_rspec.rb"), context);
        let hook = context.path(HOOK);
        // RSpec splits the variable as a shell would, and it wins over the command's own options.
        let hook = shlex::try_quote(&hook).map_err(|error| error.to_string())?;
        let to_the_end = if context.options.to_the_end { " --no-fail-fast" } else { "" };
        launch.add_to("SPEC_OPTS", ' ', &format!("--require {hook}{to_the_end}"), context);
        Ok(())
    }

    fn select(
        &self,
        launch: &mut Launch,
        tests: &[Selector],
        _: AttemptContext,
    ) -> Result<(), Obstacle> {
        launch.select(tests);
        Ok(())
    }

    fn review(&self, ended: Ended) -> Review {
        review_notes(ended)
    }
}
