//! Writing files without losing any.

use std::fs::{self, File, OpenOptions};
use std::io::{self, BufWriter, ErrorKind, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use super::fault::Fault;
use crate::{Error, Result};

/// Writes a file whole or not at all: `write` fills a temporary file, which then takes its place.
///
/// A file that is replaced keeps its permissions, and a symbolic link keeps pointing at it. A device
/// or a pipe, such as `/dev/null`, is written directly. The folder must exist.
pub fn write_atomic(
    path: impl AsRef<Path>,
    write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> Result<()> {
    let path = path.as_ref();
    let fill = |file: &File| {
        let mut out = BufWriter::with_capacity(1 << 16, file);
        write(&mut out)?;
        out.flush()
    };
    let written = stage(path).and_then(|staged| match staged {
        None => fill(&OpenOptions::new().append(true).open(path)?),
        Some((temporary, target)) => {
            fill(temporary.as_file())?;
            temporary.as_file().sync_all()?;
            temporary.persist(target).map(drop).map_err(|failure| failure.error)
        }
    });
    written.map_err(|source| Error::Io { path: path.to_owned(), source })
}

/// Fails now if [`write_atomic`] could not write `path`, so that no long work is lost. Changes nothing.
pub fn check_output(path: impl AsRef<Path>) -> Result<()> {
    let path = path.as_ref();
    stage(path).map(drop).map_err(|source| Error::Io { path: path.to_owned(), source })
}

/// Fails if `output` is one of the `inputs`, under any spelling or through any link.
pub fn ensure_not_input(
    output: impl AsRef<Path>,
    inputs: impl IntoIterator<Item = impl AsRef<Path>>,
) -> Result<()> {
    let output = output.as_ref();
    for input in inputs {
        let input = input.as_ref();
        // Comparing opens both, which would block on a pipe.
        if output.is_file() && input.is_file() && same_file::is_same_file(output, input).unwrap_or(false) {
            let cause =
                format!("writing here would replace the input {}: choose another name", input.display());
            return Err(Fault::new(cause).in_file(output));
        }
    }
    Ok(())
}

/// A temporary file and the path that it is to take, or nothing if `path` is a stream.
fn stage(path: &Path) -> io::Result<Option<(NamedTempFile, PathBuf)>> {
    let existing = match fs::metadata(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => None,
        other => Some(other?),
    };
    let names_no_file =
        path.file_name().is_none() || path.to_string_lossy().ends_with(std::path::is_separator);
    if names_no_file || existing.as_ref().is_some_and(fs::Metadata::is_dir) {
        return Err(io::Error::new(ErrorKind::IsADirectory, "this names a folder, not a file"));
    }
    if let Some(existing) = &existing {
        // A descriptor may lead to a regular file that the shell has open, which must stay in place.
        let is_descriptor =
            ["/dev/stdout", "/dev/stderr", "/dev/fd"].iter().any(|name| path.starts_with(name));
        if is_descriptor || !existing.is_file() {
            return Ok(None);
        }
        if existing.permissions().readonly() {
            return Err(io::Error::new(ErrorKind::PermissionDenied, "the file is read-only"));
        }
    }

    // This ends, since `metadata` fails on a cycle of links.
    let mut target = path.to_owned();
    while let Ok(next) = fs::read_link(&target) {
        target.pop();
        target.push(next);
    }
    let folder = target.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    if !folder.is_dir() {
        let cause = format!("the folder {} does not exist", folder.display());
        return Err(io::Error::new(ErrorKind::NotFound, cause));
    }
    // Opened like any new file, it gets ordinary permissions and not a temporary file's private ones.
    let temporary =
        tempfile::Builder::new().prefix(".osculate-").make_in(folder, |path| File::create_new(path))?;
    if let Some(existing) = existing {
        // Some file systems have no permissions to set.
        temporary.as_file().set_permissions(existing.permissions()).ok();
    }
    Ok(Some((temporary, target)))
}
