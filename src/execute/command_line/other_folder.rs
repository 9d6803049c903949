//! A package manager that is told to work in another folder, as by `npm --prefix web test`.

use std::path::{Path, PathBuf};

use super::wrappers::bare_name;
use crate::runners::driver::Machine;

const FLAGS: [&str; 4] = ["--prefix", "-C", "--dir", "--cwd"];

/// The machine as that package manager sees it.
pub struct OtherFolder<'a> {
    machine: &'a dyn Machine,
    folder: PathBuf,
}

impl<'a> OtherFolder<'a> {
    /// The folder that `words` name, and the words without that flag.
    pub fn named_by(words: &[String], machine: &'a dyn Machine) -> Option<(Self, Vec<String>)> {
        if !["npm", "pnpm", "yarn", "bun"].contains(&&*bare_name(words.first()?)) {
            return None;
        }
        let is_flag = |word: &String| FLAGS.contains(&word.split('=').next().unwrap_or(word));
        let at = words.iter().take_while(|word| *word != "--").position(is_flag)?;
        let (folder, length) = match words[at].split_once('=') {
            Some((_, folder)) => (folder, 1),
            None => (words.get(at + 1)?.as_str(), 2),
        };
        let folder = machine.working_directory().join(folder);
        Some((Self { machine, folder }, [&words[..at], &words[at + length..]].concat()))
    }
}

impl Machine for OtherFolder<'_> {
    fn working_directory(&self) -> &Path {
        &self.folder
    }

    fn variable(&self, name: &str) -> Option<String> {
        self.machine.variable(name)
    }

    fn read(&self, file: &Path) -> Option<String> {
        self.machine.read(&self.folder.join(file))
    }

    fn read_lines(&self, file: &Path, take: &mut dyn FnMut(&str)) {
        self.machine.read_lines(&self.folder.join(file), take);
    }

    fn list(&self, folder: &Path) -> Vec<PathBuf> {
        self.machine.list(&self.folder.join(folder))
    }
}
