//! What only Unix has. Elsewhere this crate still builds, and the tests that need it are skipped.

#[cfg(not(unix))]
pub use self::other::*;
#[cfg(unix)]
pub use self::unix::*;

#[cfg(unix)]
mod unix {
    use std::fs::{self, Permissions};
    use std::io;
    use std::os::unix::fs::{MetadataExt, PermissionsExt, chown};
    use std::os::unix::process::CommandExt;
    use std::path::Path;
    use std::process::Command;

    pub fn belongs_to_root(path: &Path) -> bool {
        path.metadata().is_ok_and(|metadata| metadata.uid() == 0)
    }

    /// Closes a file or a folder to all but its `owner`, who by default is this user.
    pub fn reserve(path: &Path, owner: Option<u32>) -> io::Result<()> {
        fs::set_permissions(path, Permissions::from_mode(if path.is_dir() { 0o700 } else { 0o600 }))?;
        chown(path, owner, owner)
    }

    pub fn run_as(command: &mut Command, user: u32) {
        command.uid(user).gid(user);
    }

    /// Keeps a terminal's Ctrl-C from the command, which then outlives the tests to clean up.
    pub fn detach(command: &mut Command) -> &mut Command {
        command.process_group(0)
    }
}

#[cfg(not(unix))]
mod other {
    use std::io;
    use std::path::Path;
    use std::process::Command;

    pub fn belongs_to_root(_: &Path) -> bool {
        false
    }

    pub fn reserve(_: &Path, _: Option<u32>) -> io::Result<()> {
        Ok(())
    }

    pub fn run_as(_: &mut Command, _: u32) {}

    pub fn detach(command: &mut Command) -> &mut Command {
        command
    }
}
