//! The first page of help, with the commands grouped by task. clap can only list them under one heading.

use std::fmt::Write;

use clap::Command;

const TASKS: [(&str, &[&str]); 4] = [
    ("Judge a build", &["run", "gate", "parse", "lookup"]),
    ("Find and fix flaky tests", &["flaky", "health", "explain", "diagnose", "hunt", "quarantine"]),
    ("Keep and use a history", &["record", "split"]),
    ("Get started", &["demo", "mcp", "completions"]),
];

pub fn grouped_by_task(program: Command) -> Command {
    let styles = program.get_styles();
    let (heading, literal) = (styles.get_header(), styles.get_literal());
    let mut page = String::from("{about-with-newline}\n{usage-heading} {usage}\n");
    for (task, names) in TASKS {
        let _ = writeln!(page, "\n{heading}{task}:{heading:#}");
        for command in names.iter().filter_map(|name| program.find_subcommand(name)) {
            let (name, about) = (command.get_name(), command.get_about().unwrap_or_default());
            let _ = writeln!(page, "  {literal}{name:<11}{literal:#}  {about}");
        }
    }
    let _ = write!(page, "\n{heading}Options:{heading:#}\n{{options}}{{after-help}}");
    program.help_template(page)
}

#[cfg(test)]
mod tests {
    use clap::CommandFactory;

    use super::*;
    use crate::cli::args::Cli;

    #[test]
    fn every_command_is_listed_once_on_a_line_of_80_columns() {
        let page = grouped_by_task(Cli::command()).render_help().to_string();
        for command in Cli::command().get_subcommands() {
            let start = format!("  {:<13}", command.get_name());
            let lines: Vec<_> = page.lines().filter(|line| line.starts_with(&start)).collect();
            assert!(matches!(lines[..], [line] if line.len() <= 80), "{start}: {lines:?}");
        }
    }
}
