//! Finding and reading the config file, for any command.

use std::path::Path;

use super::{Context, Error};
use crate::config::{self, Config};

/// The config that is `given`, or else the usual one if there is one, with the name of its file.
pub fn read(given: Option<&Path>, context: &Context) -> Result<Option<(String, Config)>, Error> {
    let usual = Path::new(config::FILE_NAME);
    let exists = || context.workspace.dir.join(usual).symlink_metadata().is_ok();
    let Some(path) = given.or_else(|| exists().then_some(usual)) else { return Ok(None) };
    let (text, name) = (context.workspace.read_text(path)?, path.display().to_string());
    match config::parse(&text, path) {
        Ok(config) => Ok(Some((name, config))),
        Err(error) => Err(Error::Config { path: name, error }),
    }
}
