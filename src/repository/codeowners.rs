//! The rules of a CODEOWNERS file, as GitHub and GitLab each read them.

use std::collections::BTreeMap;

use foldhash::{HashMap, HashSet};
use glob::Pattern;

use super::globs::Globs;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Dialect {
    Github,
    Gitlab,
}

pub struct CodeOwners {
    rules: Vec<Rule>,
    /// The rules' paths, in the same order.
    globs: Globs,
}

struct Rule {
    /// Each section names owners by itself. GitHub's files are one section.
    section: usize,
    /// `None` for an exclusion: no rule of its section holds for its paths.
    owners: Option<Vec<String>>,
}

impl CodeOwners {
    /// A file with a section is GitLab's, whatever `dialect` says. A line that makes no sense is
    /// passed over, as both hosts do.
    pub fn parse(text: &str, dialect: Dialect) -> Self {
        let lines = || {
            text.split(['\n', '\r'])
                .map(str::trim)
                .filter(|line| !line.is_empty() && !line.starts_with('#'))
        };
        let has_sections = lines().any(|line| heading(line).is_some());
        let dialect = if has_sections { Dialect::Gitlab } else { dialect };
        let mut sections = HashMap::from_iter([(String::new(), 0)]);
        let (mut section, mut defaults) = (0, Vec::new());
        let (mut rules, mut globs) = (Vec::new(), Vec::new());
        for line in lines() {
            if let Some((name, rest)) = heading(line) {
                let next = sections.len();
                section = *sections.entry(name.trim().to_lowercase()).or_insert(next);
                defaults = owners(rest, dialect).unwrap_or_default();
                continue;
            }
            let (path, rest) = split_path(line);
            let (path, owners) = match (path.strip_prefix('!'), owners(rest, dialect)) {
                (Some(path), _) if dialect == Dialect::Gitlab => (path, None),
                (None, Some(named)) if named.is_empty() => (path, Some(defaults.clone())),
                (None, Some(named)) => (path, Some(named)),
                _ => continue,
            };
            rules.push(Rule { section, owners });
            globs.push(patterns(path, dialect));
        }
        Self { rules, globs: Globs::new(globs) }
    }

    /// `path` starts from the root of the repository. In each section, the last rule that matches wins.
    pub fn of(&self, path: &str) -> Vec<String> {
        let mut winners = BTreeMap::new();
        for rule in self.globs.matching(path).map(|index| &self.rules[index]) {
            let winner = winners.entry(rule.section).or_insert(rule);
            if winner.owners.is_some() {
                *winner = rule;
            }
        }
        let mut seen = HashSet::default();
        let owners = winners.into_values().flat_map(|rule| rule.owners.iter().flatten());
        owners.filter(|owner| seen.insert(*owner)).cloned().collect()
    }
}

/// The name in `^[Name][2] @owner`, and the owners' text.
fn heading(line: &str) -> Option<(&str, &str)> {
    let (name, rest) = line.trim_start_matches('^').strip_prefix('[')?.split_once(']')?;
    let approvals = rest.strip_prefix('[').and_then(|rest| rest.split_once(']'));
    let rest = approvals.map_or(rest, |(_, rest)| rest);
    // `[Tt]ests/` is a path.
    rest.chars().next().is_none_or(char::is_whitespace).then_some((name, rest))
}

/// At the first space that has no backslash ahead of it.
fn split_path(line: &str) -> (&str, &str) {
    let mut spaces = line.match_indices([' ', '\t']).map(|(at, _)| at);
    line.split_at(spaces.find(|at| !line[..*at].ends_with('\\')).unwrap_or(line.len()))
}

/// GitHub refuses a line with a word that is no owner. GitLab takes the owners that it finds, even
/// in a comment.
fn owners(text: &str, dialect: Dialect) -> Option<Vec<String>> {
    let is_owner = |word: &&str| word.contains('@') && !word.ends_with('@');
    let words = text.split_whitespace();
    let words: Vec<&str> = match dialect {
        Dialect::Github => words.take_while(|word| !word.starts_with('#')).collect(),
        Dialect::Gitlab => {
            words.map(|word| word.trim_matches(['#', ',', '.'])).filter(is_owner).collect()
        }
    };
    words.iter().all(is_owner).then(|| words.into_iter().map(Into::into).collect())
}

/// The globs for the files that a rule's `path` stands for.
fn patterns(path: &str, dialect: Dialect) -> Vec<Pattern> {
    let core = path.trim_matches('/');
    let is_from_root = path.starts_with('/') || dialect == Dialect::Github && core.contains('/');
    let mut parts: Vec<String> = core.split('/').map(|part| glob_part(part, dialect)).collect();
    parts.retain(|part| !part.is_empty());
    if !is_from_root {
        parts.insert(0, "**".into());
    }
    let itself = parts.join("/");
    parts.extend(["**".into(), "*".into()]);
    let inside = parts.join("/");
    let globs = match dialect {
        _ if path.ends_with('/') => vec![inside],
        // Only GitHub lets a name stand for a folder, and `docs/*` does not reach into one.
        Dialect::Github if !core.ends_with("/*") && path != "/*" => vec![itself, inside],
        _ => vec![itself],
    };
    globs.iter().filter_map(|glob| Pattern::new(glob).ok()).collect()
}

/// One component of a path, in the glob crate's spelling. GitHub has no ranges in brackets.
fn glob_part(part: &str, dialect: Dialect) -> String {
    let (mut glob, mut characters) = (String::new(), part.chars());
    while let Some(character) = characters.next() {
        match character {
            '*' if glob.ends_with('*') && part != "**" => {}
            '\\' => glob.extend(characters.next().map(|next| Pattern::escape(&next.to_string()))),
            '[' | ']' if dialect == Dialect::Github => glob.extend(['[', character, ']']),
            _ => glob.push(character),
        }
    }
    glob
}

#[cfg(test)]
mod tests {
    use super::Dialect::{Github, Gitlab};
    use super::*;

    fn of(text: &str, dialect: Dialect, path: &str) -> String {
        CodeOwners::parse(text, dialect).of(path).join(" ")
    }

    #[test]
    fn each_host_matches_paths_in_its_own_way() {
        // The rule, a file, and whether it matches on GitHub and on GitLab.
        for (rule, path, expected) in [
            ("*", "a/.b/c.py", [true, true]),
            ("*.py", "a/b.py", [true, true]),
            ("*.py", "a/b.PY", [false, false]),
            ("/pay/", "pay/a/b.py", [true, true]),
            ("/pay/", "a/pay/b.py", [false, false]),
            ("pay/", "a/pay/b.py", [true, true]),
            ("pay/", "a/pay", [false, false]),
            ("/pay", "pay/b.py", [true, false]),
            ("pay/*", "pay/b.py", [true, true]),
            ("pay/*", "pay/a/b.py", [false, false]),
            ("/*", "pay/b.py", [false, false]),
            ("pay/b.py", "a/pay/b.py", [false, true]),
            ("**/pay", "a/pay/c/b.py", [true, false]),
            ("/a/**/b.py", "a/b.py", [true, true]),
            ("/a/**/b.py", "a/c/d/b.py", [true, true]),
            ("/a/**.py", "a/b.py", [true, true]),
            ("/a\\ b/", "a b/c.py", [true, true]),
            ("/b.[ch]", "b.c", [false, true]),
            ("/app/\\[id\\]/", "app/[id]/a.ts", [true, true]),
        ] {
            let matches =
                [Github, Gitlab].map(|host| of(&format!("{rule} @a"), host, path) == "@a");
            assert_eq!(matches, expected, "{rule} and {path}");
        }
    }

    #[test]
    fn the_last_rule_wins_even_without_owners_unless_github_refuses_it() {
        let text = "* @all\r\n/a/ @x dev@example.com # not @y\n/a/old.py\n/a/b.py x\n!/a/c.py\n";
        assert_eq!(of(text, Github, "b.py"), "@all");
        assert_eq!(of(text, Github, "a/old.py"), "");
        assert_eq!(of(text, Github, "a/b.py"), "@x dev@example.com");
        assert_eq!(of(text, Github, "a/c.py"), "@x dev@example.com");
        assert_eq!(of(text, Gitlab, "a/d.py"), "@x dev@example.com @y");
    }

    #[test]
    fn a_line_may_end_in_a_lone_carriage_return() {
        assert_eq!(of("# Owners\r* @all\r/a/ @x\r", Github, "a/b.py"), "@x");
    }

    #[test]
    fn gitlabs_sections_add_up_and_have_defaults_and_exclusions() {
        let text = "* @all\n^[Pay][2] @pay @all\n/pay/\n!*.md\n*.md @docs\n\
                    [Other]\n*.rb @@developer\n[PAY]\n/pay/card.py @cards\n";
        assert_eq!(of(text, Github, "pay/a.rb"), "@all @pay @@developer");
        assert_eq!(of(text, Github, "pay/a.md"), "@all");
        assert_eq!(of(text, Github, "pay/card.py"), "@all @cards");
    }
}
