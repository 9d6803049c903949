//! TeamCity names a build's branches only in its parameters, which lie in two Java properties files.

use std::path::Path;

#[derive(Default)]
pub struct Parameters(Vec<(String, String)>);

impl Parameters {
    /// The `build_file` names the other.
    pub fn read(build_file: &str) -> Self {
        let mut parameters = Self(entries(build_file));
        let other_file = parameters.get("teamcity.configuration.properties.file");
        parameters.0.extend(other_file.iter().flat_map(|file| entries(file)));
        parameters
    }

    /// A `name` that ends in a dot stands for all that start with it.
    pub fn get(&self, name: &str) -> Option<String> {
        let is_meant = |key: &str| key == name || name.ends_with('.') && key.starts_with(name);
        let (_, value) = self.0.iter().find(|(key, _)| is_meant(key))?;
        // A pull request calls its target by its real name.
        Some(value.clone()).filter(|value| !value.is_empty() && value != "<default>")
    }
}

fn entries(file: &str) -> Vec<(String, String)> {
    let bytes = Path::new(file).is_file().then(|| std::fs::read(file).ok()).flatten();
    let text = String::from_utf8_lossy(&bytes.unwrap_or_default()).into_owned();
    let entries = text.lines().filter_map(|line| line.split_once('='));
    entries.map(|(key, value)| (key.to_owned(), unescaped(value))).collect()
}

fn unescaped(value: &str) -> String {
    Vec::from_iter(value.split(r"\\").map(|piece| piece.replace('\\', ""))).join(r"\")
}
