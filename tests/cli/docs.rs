//! The docs show what the binary really prints.

use crate::support::Project;

#[test]
fn console_examples_are_real_output() {
    let samples = Project::samples();
    let docs = glob::glob(samples.path("../docs/*.md").to_str().unwrap()).unwrap().flatten();
    let pages = docs.chain([samples.path("../README.md")]);
    let pages: String = pages.map(|page| std::fs::read_to_string(page).unwrap()).collect();
    let blocks = pages.split("```console\n").skip(1).filter_map(|rest| rest.split("```").next());
    let examples: Vec<_> = blocks.flat_map(|block| block.split("$ mcp-qa ").skip(1)).collect();
    assert!(!examples.is_empty());
    for (command, shown) in examples.iter().map(|example| example.split_once('\n').unwrap()) {
        let mut in_checkout = samples.command(&command.replace('\'', ""));
        let output = in_checkout.current_dir(samples.path("..")).output().unwrap();
        assert_eq!(String::from_utf8(output.stdout).unwrap().trim_end(), shown.trim_end());
    }
}
