//! Finds the meshes of a comparison, and names them.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

use super::at;
use crate::Result;
use crate::error::ensure;
use crate::formats::is_mesh_file;

/// Each mesh once, under a name that no other has. A folder stands for the mesh files in and below it.
pub fn find_meshes(sources: &[impl AsRef<Path>]) -> Result<Vec<(String, PathBuf)>> {
    ensure!(!sources.is_empty(), "there is no mesh to compare on");
    let mut found: Vec<([String; 3], PathBuf)> = Vec::new();
    for source in sources.iter().map(AsRef::as_ref) {
        if source.is_dir() {
            for path in files_below(source)? {
                found.push((names(path.strip_prefix(source).unwrap_or(&path), &path), path));
            }
        } else {
            found.push((names(source.file_name().map_or(source, Path::new), source), source.to_owned()));
        }
    }
    let mut seen = HashSet::new();
    found.retain(|(_, path)| seen.insert(path.canonicalize().unwrap_or_else(|_| path.clone())));

    let mut uses: HashMap<&str, usize> = HashMap::new();
    for (names, _) in &found {
        let distinct: HashSet<&str> = names.iter().map(String::as_str).collect();
        distinct.into_iter().for_each(|name| *uses.entry(name).or_default() += 1);
    }
    let named = found.iter().enumerate().map(|(index, (names, path))| {
        let own = names.iter().find(|name| uses[name.as_str()] == 1).cloned();
        (own.unwrap_or_else(|| format!("{} ({index})", names[2])), path.clone())
    });
    Ok(named.collect())
}

/// The name of a mesh that is given alone.
pub(super) fn short_name(source: &Path) -> String {
    let [short, ..] = names(source.file_name().map_or(source, Path::new), source);
    short
}

fn files_below(folder: &Path) -> Result<Vec<PathBuf>> {
    // Among the hidden files are the `._NAME.obj` that macOS leaves in archives.
    let is_shown = |entry: &DirEntry| entry.depth() == 0 || entry.file_name().as_encoded_bytes()[0] != b'.';
    let mut files = Vec::new();
    for entry in WalkDir::new(folder).sort_by_file_name().into_iter().filter_entry(is_shown) {
        let path = entry.map_err(|error| at(folder)(error.into()))?.into_path();
        // A broken link is kept, to be reported. A pipe would block.
        if is_mesh_file(&path) && (path.is_file() || !path.exists()) {
            files.push(path);
        }
    }
    ensure!(!files.is_empty(), "{}: there is no mesh file in this folder", folder.display());
    Ok(files)
}

/// The names that a mesh could go by, from the shortest.
fn names(short: &Path, full: &Path) -> [String; 3] {
    let text = |path: &Path| path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/");
    let stem = text(&short.with_extension(""));
    [stem.strip_prefix("builtin:").unwrap_or(&stem).to_owned(), text(short), text(full)]
}
