//! What a command is given, beside its request.

use jiff::Timestamp;
use jiff::civil::Date;
use jiff::tz::Offset;

use super::Error;
use crate::assemble::Repeats;
use crate::config::non_empty;
use crate::history::Loader;
use crate::input::{Watch, Workspace};
use crate::model::Build;

pub struct Context<'a> {
    pub workspace: Workspace,
    pub now: Timestamp,
    pub build: Build,
    pub watch: &'a dyn Watch,
}

impl Context<'_> {
    pub(super) fn loader<'l>(
        &'l self,
        repeats: Option<Repeats>,
        variant: Option<&'l str>,
    ) -> Loader<'l> {
        Loader::new(&self.workspace, self.watch, repeats, non_empty(variant))
    }

    /// Does `work` on each item, unless the request is cancelled on the way.
    pub(super) fn each<I, T>(
        &self,
        items: impl IntoIterator<Item = I>,
        mut work: impl FnMut(I) -> T,
    ) -> Result<Vec<T>, Error> {
        let items = items.into_iter();
        let mut done = Vec::with_capacity(items.size_hint().0);
        for item in items {
            self.go_on()?;
            done.push(work(item));
        }
        Ok(done)
    }

    /// Fails if the request was cancelled.
    pub fn go_on(&self) -> Result<(), Error> {
        if self.watch.is_cancelled() { Err(Error::Cancelled) } else { Ok(()) }
    }

    /// In UTC, so that a quarantine ends at the same moment on every machine.
    pub(super) fn today(&self) -> Date {
        Offset::UTC.to_datetime(self.now).date()
    }
}
