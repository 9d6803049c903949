//! Messages between the host and a stand-in, which take turns. They are files, since a sandbox may forbid
//! every kind of socket.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::time::Instant;
use std::{io, thread};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use tempfile::TempDir;

use super::ways_in::Variables;
use crate::execute::process::{Job, nap};

/// In the meeting's folder. It has a folder for each stand-in.
const MAIL: &str = "mail";
/// Each side holds a lock on such a file for as long as it listens.
const PRESENT: &str = "present";
const TO_HOST: &str = "to-host";
const TO_STAND_IN: &str = "to-stand-in";

/// A stand-in's first message. After that it answers each job with its exit, or with why it did not start.
#[derive(Serialize, Deserialize)]
pub struct Hello {
    pub program: String,
    pub words: Vec<String>,
    /// How many of the words start the program.
    pub length: usize,
    pub directory: PathBuf,
    pub variables: Variables,
    /// That of the process in whose place it stands.
    pub process_id: u32,
}

#[derive(Serialize, Deserialize)]
pub enum Order {
    Execute(Job),
    ExitWith(i64),
}

pub struct Channel {
    incoming: PathBuf,
    outgoing: PathBuf,
    peer: File,
}

impl Channel {
    /// For a stand-in, which is present for as long as it keeps the other two.
    pub fn to_host(meeting: &Path) -> io::Result<(Self, File, TempDir)> {
        let peer = File::open(meeting.join(MAIL).join(PRESENT))?;
        let folder = tempfile::tempdir_in(meeting.join(MAIL))?;
        let [incoming, outgoing] = [TO_STAND_IN, TO_HOST].map(|name| folder.path().join(name));
        Ok((Self { incoming, outgoing, peer }, be_present(folder.path())?, folder))
    }

    pub fn send(&self, message: &impl Serialize) -> io::Result<()> {
        let unfinished = self.outgoing.with_extension("partial");
        fs::write(&unfinished, serde_json::to_vec(message)?)?;
        fs::rename(unfinished, &self.outgoing)
    }

    /// `None` if the other side has gone, or this one `gives_up`.
    pub fn receive<T: DeserializeOwned>(&self, gives_up: impl Fn() -> bool) -> Option<T> {
        let started = Instant::now();
        loop {
            // Asked first, since it may send its last message just before it goes.
            let is_gone = self.is_peer_gone();
            if let Ok(bytes) = fs::read(&self.incoming) {
                fs::remove_file(&self.incoming).ok()?;
                return serde_json::from_slice(&bytes).ok();
            } else if is_gone || gives_up() {
                return None;
            }
            thread::sleep(nap(started.elapsed()));
        }
    }

    pub fn is_peer_gone(&self) -> bool {
        self.peer.try_lock_shared().is_ok()
    }
}

/// Where the host finds new stand-ins. They see it gone once this is dropped.
pub struct Mailbox {
    folder: PathBuf,
    known: foldhash::HashSet<PathBuf>,
    _present: File,
}

impl Mailbox {
    pub fn new(meeting: &Path) -> io::Result<Self> {
        let (folder, mut builder) = (meeting.join(MAIL), fs::DirBuilder::new());
        // A stand-in's variables pass through it.
        #[cfg(unix)]
        std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
        builder.create(&folder)?;
        Ok(Self { _present: be_present(&folder)?, folder, known: Default::default() })
    }

    /// One for each stand-in that has said hello since the last call.
    pub fn arrivals(&mut self) -> Vec<Channel> {
        let folders = fs::read_dir(&self.folder).into_iter().flatten().flatten();
        let folders = folders.map(|entry| entry.path());
        let new = folders.filter(|it| it.join(TO_HOST).exists() && self.known.insert(it.clone()));
        let open = |folder: PathBuf| {
            let [incoming, outgoing] = [TO_HOST, TO_STAND_IN].map(|name| folder.join(name));
            Some(Channel { incoming, outgoing, peer: File::open(folder.join(PRESENT)).ok()? })
        };
        new.filter_map(open).collect()
    }
}

fn be_present(folder: &Path) -> io::Result<File> {
    let file = File::create(folder.join(PRESENT))?;
    file.lock()?;
    Ok(file)
}
