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

#[test]
fn links_lead_to_a_page_and_a_heading() {
    let samples = Project::samples();
    let docs = glob::glob(samples.path("../docs/*.md").to_str().unwrap()).unwrap().flatten();
    for page in docs.chain([samples.path("../README.md")]) {
        let text = std::fs::read_to_string(&page).unwrap();
        for link in text.split("](").skip(1).filter_map(|rest| rest.split(')').next()) {
            let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { page.clone() } else { page.with_file_name(file) };
            let is_there = match anchor {
                "" => target.exists(),
                _ => {
                    std::fs::read_to_string(target).unwrap().lines().any(|l| anchor_of(l) == anchor)
                }
            };
            assert!(is_there, "{}: {link}", page.display());
        }
    }
}

/// As GitHub makes it of a heading. Empty for any other line.
fn anchor_of(line: &str) -> String {
    let words =
        line.split_once("# ").filter(|_| line.starts_with('#')).map_or("", |(_, words)| words);
    let kept = words.chars().filter(|c| c.is_alphanumeric() || "-_ ".contains(*c));
    kept.collect::<String>().to_lowercase().replace(' ', "-")
}
