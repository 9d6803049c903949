//! Finding and reading the config file, for any command.

use std::path::{Path, PathBuf};

use schemars::JsonSchema;
use serde::Deserialize;

use super::{Context, Error};
use crate::config::{self, Config};
use crate::text::secrets;

/// Which config file to use.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default)]
pub struct ConfigChoice {
    /// The config file. Default: mcp-qa.toml in the working directory, if there is one.
    pub config: Option<PathBuf>,
    /// Use no config file, and so no quarantine.
    pub no_config: bool,
}

/// For a command that takes nothing else from the config, and so works beside a broken one.
pub(super) fn learn_secrets(context: &Context) {
    let _ = ConfigChoice::default().read(context);
}

impl ConfigChoice {
    /// The name of the file, if one is used, and its settings.
    pub(super) fn read(&self, context: &Context) -> Result<(Option<String>, Config), Error> {
        if self.config.is_some() && self.no_config {
            let cause = "--config and --no-config contradict each other";
            return Err(Error::request(cause, "Leave one of them out."));
        }
        let usual = Path::new(config::FILE_NAME);
        let exists =
            || !self.no_config && context.workspace.dir.join(usual).symlink_metadata().is_ok();
        let Some(path) = self.config.as_deref().or_else(|| exists().then_some(usual)) else {
            return Ok((None, Config::default()));
        };
        let (text, name) = (context.workspace.read_text(path)?, path.display().to_string());
        let advice = "Correct the file, or give --no-config to go without it.";
        let config = config::parse(&text, path)
            .map_err(|error| Error::request(format!("{name}: {error}"), advice))?;
        secrets::learn_named(&config.settings.mask);
        Ok((Some(name), config))
    }
}
