//! Hashes of what a row depends on.

use std::env;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use xxhash_rust::xxh3::{Xxh3, xxh3_128};

use super::Entry;
use crate::{Mesh, Result};

pub(super) fn of_text(text: &str) -> String {
    format!("{:032x}", xxh3_128(text.as_bytes()))
}

/// The hash of the geometry and not of the file, whose content may lie in others, as a glTF's buffers do.
pub(super) fn of_mesh(mesh: &Result<Mesh>) -> String {
    let mesh = match mesh {
        Ok(mesh) => mesh,
        Err(error) => return of_text(&error.to_string()),
    };
    let mut hash = Xxh3::new();
    mesh.vertices().iter().for_each(|p| hash.update([p.x, p.y, p.z].map(f64::to_le_bytes).as_flattened()));
    mesh.faces().iter().for_each(|face| hash.update(face.map(u32::to_le_bytes).as_flattened()));
    format!("{:032x}", hash.digest128())
}

/// `None` unless `path` is a file that can be read.
pub(super) fn of_file(path: &Path) -> Option<String> {
    let mut file = path.is_file().then(|| File::open(path))?.ok()?;
    let (mut hash, mut buffer) = (Xxh3::new(), vec![0; 1 << 16]);
    loop {
        match file.read(&mut buffer).ok()? {
            0 => return Some(format!("{:032x}", hash.digest128())),
            length => hash.update(&buffer[..length]),
        }
    }
}

/// The hash of the code that an entry runs, so that a changed script or a rebuilt program is run again.
pub(super) fn of_code(entry: &Entry) -> String {
    match entry {
        Entry::Method(_) | Entry::Files { .. } => String::new(),
        Entry::Function { code, .. } => code.clone(),
        Entry::Packer(_) => env::current_exe().ok().and_then(|path| of_file(&path)).unwrap_or_default(),
        Entry::Command { arguments, .. } => {
            let program = Path::new(&arguments[0]).with_added_extension(env::consts::EXE_EXTENSION);
            let search = env::var_os("PATH").unwrap_or_default();
            let found = env::split_paths(&search).map(|folder| folder.join(&program)).find(|p| p.is_file());
            let files = arguments.iter().map(PathBuf::from).chain(found).filter_map(|path| of_file(&path));
            of_text(&files.chain(arguments.iter().cloned()).collect::<Vec<_>>().join("\0"))
        }
    }
}
