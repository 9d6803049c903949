//! The docs show what the binary really prints.

use crate::support::Project;

#[test]
fn console_examples_are_real_output() {
    let samples = Project::samples();
    let pages = ["../README.md", "../docs/cli.md"].map(|page| samples.read(page)).concat();
    let blocks = pages.split("```console\n").skip(1).filter_map(|rest| rest.split("```").next());
    let examples: Vec<_> = blocks.flat_map(|block| block.split("$ mcp-qa ").skip(1)).collect();
    assert!(!examples.is_empty());
    for (command, shown) in examples.iter().map(|example| example.split_once('\n').unwrap()) {
        let mut in_checkout = samples.command(&command.replace('\'', ""));
        let output = in_checkout.current_dir(samples.path("..")).output().unwrap();
        assert_eq!(String::from_utf8(output.stdout).unwrap().trim_end(), shown.trim_end());
    }
}
