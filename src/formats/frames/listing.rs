//! Which files are an object's frames.

use std::path::{Path, PathBuf};

use super::names;
use crate::Result;
use crate::formats::fault::Fault;
use crate::formats::meshes::extension;
use crate::formats::npy::{Array, Role};
use crate::formats::{is_mesh_file, npz};

pub(super) fn is_array(path: &Path) -> bool {
    extension(path) == "npy" || npz::split(path).is_some()
}

/// Whether `path` is in an `.npz` archive that also has an array for `role`.
pub(super) fn archive_has(path: &Path, role: Role) -> bool {
    npz::split(path).is_some_and(|(archive, _)| Array::open(archive, role).is_ok())
}

/// The files of `sources` in order. `others` have another role, though a folder may hold them too.
pub(super) fn list(
    sources: &[PathBuf],
    has_faces: bool,
    others: &[&PathBuf],
    warnings: &mut Vec<String>,
) -> Result<Vec<PathBuf>> {
    let others: Vec<PathBuf> = others.iter().filter_map(|path| npz::file(path).canonicalize().ok()).collect();
    let is_other =
        |path: &Path| !others.is_empty() && path.canonicalize().is_ok_and(|path| others.contains(&path));
    let mut sources = sources.to_vec();
    if sources.len() > 1 {
        sources.retain(|path| !(is_array(path) && is_other(path)));
    }
    warnings.extend(names::undo_glob(&mut sources));
    let mut paths = Vec::new();
    for source in sources {
        if !source.is_dir() {
            paths.push(source);
            continue;
        }
        let entries = source.read_dir().and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
        let mut found: Vec<PathBuf> = entries.map_err(|error| Fault::from(error).in_file(&source))?;
        // Hidden files include the `._` twins that macOS leaves on other file systems.
        let is_hidden =
            |path: &Path| path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."));
        found.retain(|path| !is_hidden(path) && !path.is_dir() && !is_other(path));
        let takes_arrays = has_faces || !found.iter().any(is_mesh_file);
        let ending = if found.iter().any(|path| extension(path) == "npy") { "npy" } else { "npz" };
        found.retain(|path| if takes_arrays { extension(path) == ending } else { is_mesh_file(path) });
        if found.is_empty() {
            let kinds =
                if has_faces { ".npy file or .npz archive" } else { "mesh and no .npy file or .npz archive" };
            return Err(Fault::new(format!("the folder holds no {kinds}")).in_file(&source));
        }
        warnings.extend(names::sort(&mut found));
        paths.append(&mut found);
    }
    Ok(paths)
}
