//! Where the files that a URDF names may be.

use std::collections::BTreeMap;
use std::env;
use std::path::{Path, PathBuf};

use crate::formats::decode_text;

/// ROS's variables that list folders, and where the packages are in each.
const VARIABLES: [(&str, &str); 4] = [
    ("ROS_PACKAGE_PATH", ""),
    ("AMENT_PREFIX_PATH", "share"),
    ("COLCON_PREFIX_PATH", "share"),
    ("CMAKE_PREFIX_PATH", "share"),
];

/// Levels of a source tree in `ROS_PACKAGE_PATH` that are searched for a package.
const DEPTH: usize = 4;

/// The `PACKAGE/PATH` in a name of ROS's or of Gazebo's.
pub(super) fn in_a_package(name: &str) -> Option<&str> {
    name.strip_prefix("package://").or(name.strip_prefix("model://"))
}

pub(super) fn is_relative(name: &str) -> bool {
    in_a_package(name).is_none() && Path::new(name.strip_prefix("file://").unwrap_or(name)).is_relative()
}

/// The first place where the file `name` is, or all that were tried.
pub(in crate::robot) fn find(
    name: &str,
    urdf: &Path,
    packages: &BTreeMap<String, PathBuf>,
) -> Result<PathBuf, Vec<PathBuf>> {
    let urdf = urdf.canonicalize().ok().filter(|_| !urdf.is_symlink()).or(std::path::absolute(urdf).ok());
    let folder = urdf.as_deref().and_then(Path::parent).unwrap_or(Path::new("."));
    let decoded = percent_encoding::percent_decode_str(name).decode_utf8_lossy();
    let mut tried = Vec::new();
    for name in [name.trim(), &decoded.trim().replace('\\', "/")] {
        let places: Box<dyn Iterator<Item = PathBuf>> = match in_a_package(name) {
            Some(rest) => in_package(rest, folder, packages),
            None => {
                Box::new([folder.join(name.strip_prefix("file://").map_or(name, without_host))].into_iter())
            }
        };
        for place in places {
            if place.is_file() {
                return Ok(place);
            } else if !tried.contains(&place) {
                tried.push(place);
            }
        }
    }
    tried.iter().find_map(|place| in_any_case(place)).filter(|place| place.is_file()).ok_or(tried)
}

/// The one entry that Windows would open for `path`.
fn in_any_case(path: &Path) -> Option<PathBuf> {
    if path.exists() {
        return Some(path.to_owned());
    }
    let (folder, name) = (in_any_case(path.parent()?)?, path.file_name()?);
    let mut alike =
        folder.read_dir().ok()?.flatten().filter(|entry| entry.file_name().eq_ignore_ascii_case(name));
    alike.next().filter(|_| alike.next().is_none()).map(|entry| entry.path())
}

/// The package in `name`, if nothing shows that the file `found` belongs to it.
pub(super) fn guessed_package<'a>(
    name: &'a str,
    found: &Path,
    packages: &BTreeMap<String, PathBuf>,
) -> Option<&'a str> {
    let (package, _) = in_a_package(name)?.split_once('/')?;
    let is_known = found.ancestors().any(|above| above.ends_with(package) || is_package(above, package));
    (!is_known && !packages.contains_key(package)).then_some(package)
}

/// The path in `localhost/a` or `/C:/a`.
fn without_host(rest: &str) -> &str {
    let path = rest.strip_prefix("localhost").filter(|path| path.starts_with('/')).unwrap_or(rest);
    path.strip_prefix('/').filter(|path| cfg!(windows) && path.get(1..2) == Some(":")).unwrap_or(path)
}

fn in_package<'a>(
    rest: &'a str,
    folder: &'a Path,
    packages: &BTreeMap<String, PathBuf>,
) -> Box<dyn Iterator<Item = PathBuf> + 'a> {
    let (package, inside) = rest.split_once('/').unwrap_or(("", rest));
    let inside = inside.trim_start_matches('/');
    if let Some(given) = packages.get(package) {
        return Box::new([given.join(inside)].into_iter());
    }
    let upward = folder.ancestors().flat_map(move |above| {
        [is_package(above, package).then(|| above.to_owned()), Some(above.join(package))]
    });
    let listed = |variable| Vec::from_iter(env::var_os(variable).iter().flat_map(env::split_paths));
    let installed = VARIABLES.into_iter().flat_map(move |(variable, below)| {
        listed(variable).into_iter().flat_map(move |entry| {
            let apart =
                (variable == "COLCON_PREFIX_PATH").then(|| entry.join(package).join(below).join(package));
            [Some(entry.join(below).join(package)), apart]
        })
    });
    let nested = listed(VARIABLES[0].0).into_iter().map(move |entry| search(&entry, package, DEPTH));
    // A download is often unpacked under another name, with no manifest.
    let renamed = folder
        .ancestors()
        .take(2)
        .map(|above| (!above.join("package.xml").exists()).then(|| above.to_owned()));
    Box::new(
        upward.chain(installed).chain(nested).chain(renamed).flatten().map(move |root| root.join(inside)),
    )
}

fn is_package(folder: &Path, package: &str) -> bool {
    let manifest = Some(folder.join("package.xml")).filter(|manifest| manifest.is_file());
    let manifest = manifest.and_then(|manifest| std::fs::read(manifest).ok());
    let is_named = |after: &str| after.split('<').next().is_some_and(|name| name.trim() == package);
    manifest.is_some_and(|bytes| decode_text(&bytes).split("<name>").skip(1).any(is_named))
}

fn search(folder: &Path, package: &str, depth: usize) -> Option<PathBuf> {
    if depth == 0 || folder.join("package.xml").exists() {
        return is_package(folder, package).then(|| folder.to_owned());
    }
    let mut below: Vec<PathBuf> = folder.read_dir().ok()?.flatten().map(|entry| entry.path()).collect();
    below.sort();
    below.iter().find_map(|below| search(below, package, depth - 1))
}
