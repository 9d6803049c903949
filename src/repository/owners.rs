//! Finding the repository's CODEOWNERS file, and a test's owners in it.

use std::path::Path;

use foldhash::HashMap;

use super::codeowners::{CodeOwners, Dialect};
use crate::input::{Error, Workspace};
use crate::text::{is_absolute, tidy_path};

/// In the order in which the hosts look. The first is only GitHub's, and the last only GitLab's.
const PLACES: [&str; 4] =
    [".github/CODEOWNERS", "CODEOWNERS", "docs/CODEOWNERS", ".gitlab/CODEOWNERS"];

pub struct Owners {
    rules: CodeOwners,
    /// The way from the repository's root down to the checkout: empty, or ending in `/`.
    prefix: String,
    by_file: HashMap<String, Vec<String>>,
}

impl Owners {
    /// `None` if the repository has no such file.
    pub fn read(workspace: &Workspace) -> Result<Option<Self>, Error> {
        let checkout = &workspace.checkout;
        // A developer may work in one project of a larger repository.
        let mut above = checkout.ancestors().take_while(|folder| workspace.resolve(folder).is_ok());
        let repository = above.find(|folder| folder.join(".git").exists());
        let places = repository
            .into_iter()
            .chain([&**checkout])
            .flat_map(|root| PLACES.map(|place| (root, place)));
        let Some((root, place)) =
            places.into_iter().find(|(root, place)| root.join(place).is_file())
        else {
            return Ok(None);
        };
        let path = root.join(place);
        let text = workspace.read_text(path.strip_prefix(&workspace.dir).unwrap_or(&path))?;
        let below = checkout.strip_prefix(root).unwrap_or(Path::new(""));
        Ok(Some(Self {
            rules: CodeOwners::parse(&text, dialect(root, place)),
            prefix: below.iter().map(|part| format!("{}/", part.display())).collect(),
            by_file: HashMap::default(),
        }))
    }

    /// `file` starts from the checkout. One that lies elsewhere has no owners.
    pub fn of(&mut self, file: &str) -> Vec<String> {
        if is_absolute(file) || file.starts_with("..") {
            return Vec::new();
        }
        let find = || self.rules.of(&format!("{}{}", self.prefix, tidy_path(file)));
        self.by_file.entry(file.to_owned()).or_insert_with(find).clone()
    }
}

fn dialect(root: &Path, place: &str) -> Dialect {
    let is_on_gitlab = root.join(".gitlab-ci.yml").exists() && !place.starts_with(".github");
    if is_on_gitlab || place.starts_with(".gitlab") { Dialect::Gitlab } else { Dialect::Github }
}
