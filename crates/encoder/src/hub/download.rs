//! One file's download, which goes on from whatever is on disk.

use std::fs::{self, File};
use std::io::{Read, Write};
use std::path::Path;
use std::thread;
use std::time::Duration;

use ureq::http::StatusCode;
use ureq::http::header::RANGE;

use super::{Hub, Listed};
use crate::error::{Error, InFile, Result};

/// How many tries in a row may bring nothing new.
const TRIES: u32 = 3;
const PAUSE: Duration = Duration::from_millis(500);
const BUFFER_BYTES: usize = 256 << 10;

struct Download<'a> {
    hub: &'a Hub,
    listed: &'a Listed,
    path: &'a Path,
    file: File,
    /// The length of `file`.
    done: u64,
    report: &'a mut dyn FnMut(u64),
}

impl Hub {
    /// Makes `path` hold the listed file. `report` hears how many of its bytes are there.
    pub(crate) fn download(&self, listed: &Listed, path: &Path, report: &mut dyn FnMut(u64)) -> Result<()> {
        path.parent().map_or(Ok(()), fs::create_dir_all).in_file(path)?;
        let file = File::options().create(true).append(true).open(path).in_file(path)?;
        let done = file.metadata().in_file(path)?.len();
        let mut download = Download { hub: self, listed, path, file, done, report };
        // What was on disk may be of an older version, or spoilt by a crash, so it earns a second download.
        let is_sound = download.complete()? || (done > 0 && download.complete()?);
        if is_sound { download.file.sync_all().in_file(path) } else { Err(Error::Checksum(listed.path)) }
    }
}

impl Download<'_> {
    /// Gets the rest of the file, and says whether it is sound. If not, it is emptied.
    fn complete(&mut self) -> Result<bool> {
        (self.report)(self.done.min(self.listed.size));
        let (mut furthest, mut failures) = (self.done, 0);
        while self.done < self.listed.size {
            match self.receive() {
                Err(Error::Download { .. }) if self.done > furthest => (furthest, failures) = (self.done, 0),
                Err(Error::Download { .. }) if failures + 1 < TRIES => {
                    failures += 1;
                    thread::sleep(PAUSE * failures);
                }
                other => other?,
            }
        }
        let is_sound = self.listed.checksum.matches(self.path).in_file(self.path)?;
        if !is_sound {
            self.empty()?;
        }
        Ok(is_sound)
    }

    fn receive(&mut self) -> Result<()> {
        let (hub, listed) = (self.hub, self.listed);
        let failed = |problem: &dyn ToString| hub.failed(listed.path, problem.to_string());
        let mut request = hub.agent.get(listed.address.as_str());
        if self.done > 0 {
            request = request.header(RANGE, format!("bytes={}-", self.done));
        }
        let reply = request.call().map_err(|error| failed(&error))?;
        match reply.status() {
            StatusCode::PARTIAL_CONTENT => {}
            // Not every mirror takes ranges.
            StatusCode::OK => self.empty()?,
            status => return Err(failed(&format!("the answer was {status}"))),
        }
        let mut body = reply.into_body().into_reader().take(listed.size - self.done);
        let mut buffer = vec![0; BUFFER_BYTES];
        while self.done < listed.size {
            let length = body.read(&mut buffer).map_err(|error| failed(&error))?;
            if length == 0 {
                return Err(failed(&"it ended too soon"));
            }
            self.file.write_all(&buffer[..length]).in_file(self.path)?;
            self.done += length as u64;
            (self.report)(self.done);
        }
        Ok(())
    }

    fn empty(&mut self) -> Result<()> {
        self.done = 0;
        self.file.set_len(0).in_file(self.path)
    }
}
